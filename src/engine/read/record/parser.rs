//! [`RecordParser`] holds what was learnt about one log, and parses its lines with that.

use logpleat_model::{LevelScale, ParseOptions};

use super::{
    LineBuffer, OpenConstruct, Record, WrapperSet,
    custom::{CustomLayout, OptionError},
    infer::{HeaderLayout, LearntMembers, TextClock, WrapWidth, columns::ColumnEnd},
    keys::{ChosenKeys, KeyRole},
    layers,
    table::Table,
    time::{DateOptions, Region, TimeFormat},
    wrapper::{WrapperId, names::PrefixColumns, stamp::LineStamps, task::TaskPrefixes},
};

/// Web pages, mail and word processors turn spaces into these.
pub(super) const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

#[derive(Clone, Debug, Default)]
pub struct RecordParser {
    /// The prefix that a mail or a ticket put before the lines, such as `> `.
    pub quote: String,
    /// The times were put before the lines of a command's output, and are no logger's headers.
    pub stamps: Option<LineStamps>,
    pub dates: DateOptions,
    pub(super) keys: ChosenKeys,
    pub(super) custom: Option<CustomLayout>,
    pub(super) time_format: Option<TimeFormat>,
    /// The zone that the user named for times that have none.
    pub region: Option<Region>,
    /// What levels that are written as numbers mean.
    pub level_scale: Option<LevelScale>,
    pub(super) tables: Vec<Table>,
    pub(super) layouts: Vec<HeaderLayout>,
    /// The columns before the message in lines that the general header reads.
    pub(super) header_ends: Vec<ColumnEnd>,
    /// The sample has no-break spaces, so each line is checked for them.
    pub(super) has_no_break_spaces: bool,
    /// The log is from Docker Compose, so any name before a bar is a service.
    pub(super) has_services: bool,
    pub(super) task_prefixes: TaskPrefixes,
    pub(super) prefix_columns: Option<PrefixColumns>,
    pub(super) members: LearntMembers,
    pub wrap_width: Option<WrapWidth>,
    /// The log's records are JSON objects printed over several lines.
    pub(super) has_spread_json: bool,
    /// No line has a time in its header, so a line such as `Started at TIME` gives one.
    pub(super) has_announced_times: bool,
    pub(super) text_clock: Option<TextClock>,
}

/// What a format or a wrapper may consult beside the line.
pub struct ParseContext<'a> {
    pub parser: &'a RecordParser,
    /// A bare timestamp came just before, which may have been the start of the logger's own header.
    pub after_time: bool,
    /// The wrappers that have been taken off the text.
    pub outer: WrapperSet,
}

fn given(option: &str) -> Option<&str> {
    Some(option).filter(|text| !text.is_empty())
}

impl RecordParser {
    /// Applies the user's options. Fails if one is invalid.
    pub fn new(options: &ParseOptions) -> Result<Self, OptionError> {
        let keys = [
            (options.time_key.as_str(), KeyRole::Time),
            (&options.level_key, KeyRole::Level),
            (&options.message_key, KeyRole::Message),
        ];
        let region = |name: &str| Region::named(name).ok_or_else(|| OptionError::UnknownZone(name.to_owned()));
        let time_format = |text: &str| TimeFormat::new(text).ok_or(OptionError::TimeFormat);
        Ok(Self {
            region: given(&options.region).map(region).transpose()?,
            time_format: given(&options.time_format).map(time_format).transpose()?,
            dates: DateOptions { order: options.dates.unwrap_or_default(), ..DateOptions::default() },
            keys: ChosenKeys(
                keys.into_iter().filter(|key| !key.0.is_empty()).map(|(key, role)| (key.to_owned(), role)).collect(),
            ),
            level_scale: options.level_scale,
            custom: given(&options.layout).map(CustomLayout::new).transpose()?,
            ..Self::default()
        })
    }

    /// Whether nothing that was given or learnt for this log comes before the formats, or changes their records.
    pub(super) fn reads_lines_as_written(&self) -> bool {
        let has_options = self.custom.is_some() || self.time_format.is_some() || self.region.is_some();
        let has_prefix = !self.quote.is_empty() || self.stamps.is_some() || self.prefix_columns.is_some();
        !(has_options || has_prefix || self.has_table() || self.has_no_break_spaces || self.wrap_width.is_some())
    }

    pub fn has_table(&self) -> bool {
        !self.tables.is_empty()
    }

    pub fn table_columns(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().flat_map(|table| &table.columns).map(String::as_str)
    }

    pub fn unquote<'a>(&self, line: &'a str) -> &'a str {
        if self.quote.is_empty() {
            return line;
        }
        // Editors trim the space from a quoted blank line, and the text around a log is quoted less deeply.
        let shared = line.bytes().zip(self.quote.bytes()).take_while(|(one, other)| one == other).count();
        if shared == self.quote.len() || shared == line.len() || self.quote.starts_with('>') {
            &line[shared..]
        } else {
            line
        }
    }

    pub fn parse<'a>(&'a self, line: &'a LineBuffer) -> Record<'a> {
        let mut record = Record::default();
        self.parse_into(line, &mut record);
        record
    }

    /// Parses into `record`, which must be empty. This saves the scan a copy of each record.
    pub fn parse_into<'a>(&'a self, line: &'a LineBuffer, record: &mut Record<'a>) {
        layers::read(line, record, self.context());
        if let Some(region) = &self.region {
            record.time = record.time.map(|time| time.in_region(region));
        }
        if record.open.is_none() {
            record.open = match self.wrap_width {
                _ if record.wrappers.contains(WrapperId::GitLab) => Some(OpenConstruct::Appended),
                Some(width) if width.is_filled_by(line) => Some(OpenConstruct::Wrapped),
                _ => None,
            };
        }
    }

    pub(super) fn context(&self) -> ParseContext<'_> {
        ParseContext { parser: self, after_time: false, outer: WrapperSet::default() }
    }
}
