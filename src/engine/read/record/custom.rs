//! The user's own layout: a regular expression whose named groups are the time, level, message and fields.

use logpleat_model::{Needle, NeedleError};
use regex::{Regex, RegexBuilder};

use super::{LineStart, Record, Value, format::Format, parser::ParseContext};

const MAX_BYTES: usize = 2000;

pub(super) const FORMAT: Format = Format { name: "your layout", starts: LineStart::ALL, parse, samples: &[] };

/// Why a layout was refused. `Display` gives a message for the user.
#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error("The layout is over {MAX_BYTES} characters long. Shorten it.")]
    TooLong,
    #[error("The layout is not a valid regular expression: {0}.")]
    Syntax(String),
    #[error(transparent)]
    Pattern(NeedleError),
    #[error("The layout is too complex, or uses syntax that is not supported. Simplify it.")]
    TooComplex,
    #[error(r"The layout has no named group. Name its parts, as in (?<time>\S+) (?<level>\w+) (?<message>.*).")]
    NoNamedGroup,
}

#[derive(Clone, Debug)]
pub struct CustomLayout(Regex);

impl CustomLayout {
    pub fn new(pattern: &str) -> Result<Self, LayoutError> {
        if pattern.len() > MAX_BYTES {
            return Err(LayoutError::TooLong);
        }
        let needle = Needle::parse(&format!("/{pattern}/")).map_err(|error| match error {
            NeedleError::Syntax(cause) => LayoutError::Syntax(cause.to_string()),
            other => LayoutError::Pattern(other),
        })?;
        let exact = needle.map(|needle| needle.engine_pattern()).unwrap_or_default();
        let regex = RegexBuilder::new(exact.trim_start_matches("(?i)")).size_limit(4 << 20).build();
        let regex = regex.map_err(|_| LayoutError::TooComplex)?;
        if regex.capture_names().flatten().next().is_none() {
            return Err(LayoutError::NoNamedGroup);
        }
        Ok(Self(regex))
    }

    pub fn matches(&self, line: &str) -> bool {
        self.0.is_match(line)
    }
}

#[inline]
fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<()> {
    let regex = &context.parser.custom.as_ref()?.0;
    let groups = regex.captures(line)?;
    for (name, value) in regex.capture_names().flatten().filter_map(|name| Some((name, groups.name(name)?))) {
        record.take_pair(name, Value::plain(value.as_str()), context);
    }
    record.finish_pairs(context);
    if record.message.raw.is_empty() {
        record.message = Value::plain(line[groups.get(0)?.end()..].trim_ascii_start());
    }
    record.is_envelope = false;
    Some(())
}
