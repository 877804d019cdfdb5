//! [`RecordParser`] holds what was learnt about one log, and parses its lines with that.

use logpleat_model::{LevelScale, ParseOptions};

use super::{
    LineBuffer, LineStart, Record, Value, WrapperSet,
    custom::{CustomLayout, LayoutError},
    format::{self, FormatId},
    infer::{HeaderLayout, columns::ColumnEnd},
    keys::{ChosenKeys, KeyRole},
    level,
    table::Table,
    time::DateOptions,
    wrapper::{self, WrapperId, stamp::LineStamps, task::TaskPrefixes},
};
use crate::read::text::escapes;

/// A line may have five wrappers or envelopes around it, and is itself the last layer.
const MAX_LAYERS: usize = 6;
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
    /// The log's records are JSON objects printed over several lines.
    pub(super) has_spread_json: bool,
    /// No line has a time in its header, so a line such as `Started at TIME` gives one.
    pub(super) has_announced_times: bool,
}

/// What a format or a wrapper may consult beside the line.
pub struct ParseContext<'a> {
    pub parser: &'a RecordParser,
    /// A bare timestamp came just before, which may have been the start of the logger's own header.
    pub after_time: bool,
    /// The text came out of another record's message, so it is no row of the log's table.
    pub in_envelope: bool,
}

impl RecordParser {
    /// Applies the user's options. Fails if their custom layout is invalid.
    pub fn new(options: &ParseOptions) -> Result<Self, LayoutError> {
        let keys = [
            (options.time_key.as_str(), KeyRole::Time),
            (&options.level_key, KeyRole::Level),
            (&options.message_key, KeyRole::Message),
        ];
        Ok(Self {
            dates: DateOptions { order: options.dates.unwrap_or_default(), accepts_epoch: false },
            keys: ChosenKeys(
                keys.into_iter().filter(|key| !key.0.is_empty()).map(|(key, role)| (key.to_owned(), role)).collect(),
            ),
            level_scale: options.level_scale,
            custom: (!options.layout.is_empty()).then(|| CustomLayout::new(&options.layout)).transpose()?,
            ..Self::default()
        })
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
        let mut outer = Record::default();
        wrapper::buildkite::peel(&line.written, &mut outer);
        let mut text = line.plain();
        if self.has_no_break_spaces && text.contains(NO_BREAK_SPACES) {
            text = line.keep(text.replace(NO_BREAK_SPACES, " ").into()).unwrap_or(text);
        }
        let (mut text, mut context) =
            (self.unquote(text), ParseContext { parser: self, after_time: false, in_envelope: false });
        if let Some((time, inside)) = self.stamps.and_then(|stamps| stamps.peel(text, self.dates)) {
            (outer.time, text) = (Some(time), inside);
            outer.wrappers = outer.wrappers.union(WrapperSet::only(WrapperId::Timestamp));
            context.after_time = true;
        }
        for layer in 1..=MAX_LAYERS {
            let start = LineStart::of(text);
            let is_custom = self.custom.as_ref().is_some_and(|custom| custom.matches(text));
            if layer < MAX_LAYERS
                && !is_custom
                && let Some((inside, id)) = wrapper::peel(text, start, record, &context)
            {
                (text, context.after_time) = (inside, id == WrapperId::Timestamp);
            } else {
                read(text, start, record, &context);
                // A collector such as CloudWatch gives no level, and puts the program's whole line in the message.
                let may_be_envelope =
                    record.format == FormatId::Json && record.level.is_none() && record.has_message_key;
                if !(record.is_envelope || may_be_envelope) || layer == MAX_LAYERS {
                    break;
                }
                let Some(inside) = open_envelope(record, line) else { break };
                context.in_envelope = true;
                if (record.level.is_some() || !record.is_envelope) && !has_header(inside, &context) {
                    record.message = Value::plain(inside);
                    break;
                }
                record.wrappers = WrapperSet::only(WrapperId::envelope(record.format));
                (text, context.after_time) = (inside, false);
            }
            record.move_out(&mut outer);
        }
        if outer.wrappers != WrapperSet::default() {
            record.wrap_in(&mut outer);
        }
    }
}

/// Parses the text inside the wrappers. If carriage returns redrew it, the message is the last state, and the header
/// may come from the first.
fn read<'a>(text: &'a str, start: LineStart, record: &mut Record<'a>, context: &ParseContext<'a>) {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        format::read(text, start, record, context);
    } else {
        let mut states = text.split('\r').filter(|state| !state.trim_ascii().is_empty());
        let (last, first) = (states.next_back().unwrap_or_default(), states.next());
        format::read(last, LineStart::of(last), record, context);
        if let Some(first) = first
            && record.format == FormatId::Text
        {
            *record = Record::default();
            format::read(first, LineStart::of(first), record, context);
            record.message = Value::plain(last);
        }
    }
    record.body = text;
}

fn has_header<'a>(text: &'a str, context: &ParseContext<'a>) -> bool {
    let (mut record, start) = (Record::default(), LineStart::of(text));
    wrapper::peel(text, start, &mut record, context).is_some() || {
        format::read(text, start, &mut record, context);
        record.has_header()
    }
}

/// Whether the text has a time in its header, or is a service's line.
pub(super) fn is_logged_line<'a>(text: &'a str, context: &ParseContext<'a>) -> bool {
    let mut record = Record::default();
    format::read(text, LineStart::of(text), &mut record, context);
    record.time.is_some() || wrapper::service(text).is_some_and(|(name, _)| level::from_name(name).is_none())
}

fn open_envelope<'a>(envelope: &Record<'a>, line: &'a LineBuffer) -> Option<&'a str> {
    let inside = match envelope.message.text() {
        std::borrow::Cow::Owned(inside) => escapes::strip(&inside).into_owned().into(),
        borrowed => borrowed,
    };
    line.keep(inside).map(|inside| inside.trim_end_matches(['\n', '\r']))
}
