//! The user's own options, and their layout: a regular expression whose named groups are the time, level, message and fields.

use enumset::EnumSet;
use logpleat_model::{Needle, NeedleError};
use regex::{Regex, RegexBuilder};

use super::{LineStart, Record, RecordParser, Value, format::Format, parser::ParseContext, time::Timestamp};

const MAX_BYTES: usize = 2000;

pub(super) const FORMAT: Format = Format { name: "your layout", starts: LineStart::ALL, parse, samples: &[] };

/// An option that says where a part of each record is. The lines that it matches are counted, so that a mistake shows.
#[derive(Debug, enumset::EnumSetType)]
pub enum UserOption {
    Layout,
    LayoutTime,
    TimeFormat,
    TimeKey,
    LevelKey,
    MessageKey,
}

/// Why an option was refused. `Display` gives a message for the user.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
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
    #[error("There is no zone called “{0}”. Write a name such as Europe/Berlin, or an offset such as +02:00.")]
    UnknownZone(String),
    #[error("The time format has no hour, or cannot be read. Write it as for strptime, such as %d.%m.%Y %H:%M:%S.")]
    TimeFormat,
}

#[derive(Clone, Debug)]
pub struct CustomLayout(Regex);

impl CustomLayout {
    pub fn new(pattern: &str) -> Result<Self, OptionError> {
        if pattern.len() > MAX_BYTES {
            return Err(OptionError::TooLong);
        }
        let needle = Needle::parse(&format!("/{pattern}/")).map_err(|error| match error {
            NeedleError::Syntax(cause) => OptionError::Syntax(cause.to_string()),
            other => OptionError::Pattern(other),
        })?;
        let exact = needle.map(|needle| needle.engine_pattern()).unwrap_or_default();
        let regex = RegexBuilder::new(exact.trim_start_matches("(?i)")).size_limit(4 << 20).build();
        let regex = regex.map_err(|_| OptionError::TooComplex)?;
        if regex.capture_names().flatten().next().is_none() {
            return Err(OptionError::NoNamedGroup);
        }
        Ok(Self(regex))
    }

    pub fn has_time(&self) -> bool {
        self.0.capture_names().any(|name| name == Some("time"))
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
    if record.time.is_none()
        && let Some((time, "")) = groups.name("time").and_then(|time| Timestamp::parse_elapsed(time.as_str().trim()))
    {
        record.time = Some(time);
        record.fields.retain(|field| field.key != "time");
    }
    record.used_options |= UserOption::Layout;
    record.used_options.extend(record.time.map(|_| UserOption::LayoutTime));
    if record.message.raw.is_empty() {
        record.message = Value::plain(line[groups.get(0)?.end()..].trim_ascii_start());
    }
    record.is_envelope = false;
    Some(())
}

impl RecordParser {
    /// The options that the user has given.
    pub fn given_options(&self) -> EnumSet<UserOption> {
        let layout = self
            .custom
            .iter()
            .flat_map(|layout| [Some(UserOption::Layout), layout.has_time().then_some(UserOption::LayoutTime)]);
        let keys = self.keys.0.iter().map(|(_, role)| role.option());
        let has_format = self.time_format.is_some();
        let all: EnumSet<UserOption> = layout.chain(keys).flatten().collect();
        if has_format { (all | UserOption::TimeFormat) - UserOption::LayoutTime - UserOption::TimeKey } else { all }
    }
}

impl UserOption {
    pub fn name(self) -> &'static str {
        match self {
            Self::Layout => "layout",
            Self::LayoutTime => "time in the layout",
            Self::TimeFormat => "time format",
            Self::TimeKey => "key of the time",
            Self::LevelKey => "key of the level",
            Self::MessageKey => "key of the message",
        }
    }
}
