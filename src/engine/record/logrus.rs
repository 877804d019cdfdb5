//! What logrus writes to a terminal: `LEVL[TIME] MESSAGE  key=value`, where `TIME` may be seconds since the start.

use super::{
    Field, Format, Record, level_named,
    pairs::{Value, key, read_pairs},
    time::Stamp,
};

/// How many places in a message may be tried as the start of its pairs.
const MAX_TRIES: usize = 4;

pub(super) const FORMAT: Format = Format {
    name: "logrus",
    parse,
    samples: &[
        (r#"ERRO[0012] set n=1 failed      tray=2 why="too wet""#, "| error |  | set n=1 failed | tray=2,why=too wet"),
        ("INFO[2024-03-01T10:00:00+01:00] proofing", "2024-03-01T09:00:00Z | info |  | proofing |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>) -> Option<()> {
    let (time, rest) = line.get(4..)?.strip_prefix('[')?.split_once("] ")?;
    record.level = Some(level_named(&line[..4])?);
    if !time.bytes().all(|byte| byte.is_ascii_digit()) {
        record.time = Some(Stamp::parse_iso(time)?.0);
    }
    let mut starts =
        rest.match_indices(' ').map(|(at, _)| at + 1).filter(|&at| key(&rest[at..]).is_some()).take(MAX_TRIES);
    let pairs_at = starts.find(|&at| read_pairs(&rest[at..], |_, _| {}).is_some()).unwrap_or(rest.len());
    record.message = Value::plain(rest[..pairs_at].trim_end());
    read_pairs(&rest[pairs_at..], |key, value| record.fields.push(Field { key, value })).map(drop)
}
