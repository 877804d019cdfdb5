//! logfmt, which logrus also writes to files: a line of `key=value` pairs.

use super::Format;
use crate::read::record::{
    Field, LineStart, Record, Value,
    keys::{KeyRole, role_in},
    pairs::{key, quoted, read_pairs},
    parser::ParseContext,
};

pub(super) const FORMAT: Format = Format {
    name: "logfmt",
    starts: &[LineStart::Word, LineStart::Name, LineStart::Sign],
    parse,
    samples: &[
        (
            r#"time="2024-03-01T10:00:00Z" level=warning msg="low \"flour\"" bin-id=4 note= owner="the baker""#,
            r#"2024-03-01T10:00:00Z | warn |  | low "flour" | bin-id=4,note=,owner=the baker"#,
        ),
        ("at=till method=GET status=200", "|  |  |  | at=till,method=GET,status=200"),
        ("level=error msg=burnt to a crisp tray=2", "| error |  | burnt to a crisp | tray=2"),
        (r#"level=warn msg="too hot" retried tray=2"#, "| warn |  | too hot | retried=,tray=2"),
        ("ts=2024-03-01T10:00:00Z level=info oven is lit", "2024-03-01T10:00:00Z | info |  | oven is lit |"),
        ("at=error code=H12 status=503", "| error |  |  | code=H12,status=503"),
        ("date=2024-03-01 time=10:00:00 level=notice tray=2", "2024-03-01T10:00:00 | info |  |  | tray=2"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let pairs = read_pairs(line, |key, value| record.take_pair(key, value, context));
    if pairs.is_none() {
        key(line.trim_ascii_start())?;
        let mut loose = Record::default();
        if read_loosely(line, &mut loose, context) {
            *record = Record { is_envelope: false, ..loose };
            return Some(());
        }
    }
    record.is_envelope = false;
    record.finish_pairs(context);
    // One or two bare assignments are more likely from a shell script.
    pairs.filter(|&pairs| pairs > 2 || (pairs == 2 && record.fields.len() < 2)).map(drop)
}

/// Parses pairs leniently: the message may lack quotes, and bare words may lie between pairs. Returns whether that
/// gave a level and a message.
fn read_loosely<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> bool {
    let up_to_pair = |text: &'a str| {
        let mut spaces = text.match_indices(char::is_whitespace);
        text.split_at(
            spaces.find(|&(at, space)| key(&text[at + space.len()..]).is_some()).map_or(text.len(), |space| space.0),
        )
    };
    let (mut rest, mut loose_words) = (line.trim(), Vec::new());
    while !rest.is_empty() {
        let Some((key, text)) = key(rest) else {
            let (words, after) = up_to_pair(rest);
            loose_words.push((record.fields.len(), words.trim_end()));
            rest = after.trim_start();
            continue;
        };
        let (value, after) = quoted(text).unwrap_or_else(|| {
            let (value, after) = match role_in(key, context) {
                Some(KeyRole::Message) => up_to_pair(text),
                _ => text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())),
            };
            (Value::plain(value.trim_end()), after)
        });
        record.take_pair(key, value, context);
        rest = after.trim_start();
    }
    record.finish_pairs(context);
    // The first words are the message, if no key names one. The others are keys with no value.
    let mut loose_words = loose_words.into_iter();
    if record.message.raw.is_empty() {
        record.message = Value::plain(loose_words.next().map_or("", |(_, words)| words));
    }
    loose_words.rev().for_each(|(at, key)| record.fields.insert(at, Field { key, value: Value::default() }));
    record.level.is_some() && !record.message.raw.is_empty()
}
