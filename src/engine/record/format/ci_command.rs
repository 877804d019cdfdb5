//! The levels that GitHub Actions and Azure Pipelines mark lines with: `##[error]MESSAGE`.

use super::Format;
use crate::record::{Record, Value, level, parser::ParseContext};

pub(super) const FORMAT: Format =
    Format { name: "CI annotation", parse, samples: &[("##[warning]Low on flour", "| warn |  | Low on flour |")] };

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let (name, message) = line.strip_prefix("##[")?.split_once(']')?;
    (record.level, record.message) = (Some(level::from_name(name)?), Value::plain(message));
    Some(())
}
