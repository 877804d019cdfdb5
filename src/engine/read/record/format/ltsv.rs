//! Labelled tab-separated values: `KEY:VALUE`, with tabs between.

use super::Format;
use crate::read::{
    record::{LineStart, Record, Value, parser::ParseContext},
    text::cut,
};

const MIN_PAIRS: usize = 3;

pub(super) const FORMAT: Format = Format {
    name: "LTSV",
    starts: &[LineStart::Word, LineStart::Name],
    parse,
    samples: &[(
        "host:shop\ttime:[01/Mar/2024:11:00:00 +0100]\tlevel:warn\tmessage:too hot",
        "2024-03-01T10:00:00Z | warn |  | too hot | host=shop",
    )],
};

fn pair(text: &str) -> Option<(&str, &str)> {
    let is_label =
        |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    cut(text, b':').filter(|(key, value)| is_label(key) && !value.starts_with(' '))
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    line.starts_with(char::is_alphabetic).then(|| pair(cut(line, b'\t')?.0))??;
    let mut count = 0;
    for text in line.split_terminator('\t') {
        let (key, value) = pair(text)?;
        let value = if key == "time" { value.trim_matches(['[', ']']) } else { value };
        record.take_pair(key, Value::plain(value), context);
        count += 1;
    }
    record.finish_pairs(context);
    record.is_envelope = false;
    (count >= MIN_PAIRS).then_some(())
}
