//! Line formats, one to a file. Each file exports a [`Format`], and [`read`] tries them in the order of [`FormatId`].

mod access;
mod audit;
pub mod ci_command;
mod cisco;
mod cmtrace;
mod dmesg;
mod dotnet;
mod e2e;
mod eclipse;
pub mod header;
pub mod json;
pub mod junit;
mod jvm;
pub mod klog;
mod logcat;
mod logfmt;
mod logrus;
mod ltsv;
mod php;
mod postgres;
mod redis;
mod server_error;
mod zap_console;

use std::sync::LazyLock;

use enumset::EnumSet;

use super::{
    LineStart, OpenConstruct, Record, RecordParser, Value, custom, infer,
    line_start::ByLineStart,
    parser::ParseContext,
    table,
    time::{DateOptions, Timestamp},
};

registry! {
    /// All formats, in the order in which they are tried.
    #[derive(Default)]
    pub enum FormatId: Format {
        Custom => custom::FORMAT,
        Table => table::FORMAT,
        Json => json::FORMAT,
        Klog => klog::FORMAT,
        CiCommand => ci_command::FORMAT,
        Junit => junit::FORMAT,
        E2e => e2e::FORMAT,
        Logrus => logrus::FORMAT,
        Audit => audit::FORMAT,
        Ltsv => ltsv::FORMAT,
        Logfmt => logfmt::FORMAT,
        Logcat => logcat::FORMAT,
        Dotnet => dotnet::FORMAT,
        ZapConsole => zap_console::FORMAT,
        Access => access::FORMAT,
        NginxError => server_error::NGINX,
        ApacheError => server_error::APACHE,
        Postgres => postgres::FORMAT,
        Redis => redis::FORMAT,
        Php => php::FORMAT,
        Jvm => jvm::FORMAT,
        Cisco => cisco::FORMAT,
        CmTrace => cmtrace::FORMAT,
        Eclipse => eclipse::FORMAT,
        // The formats from here on are general, and would take the lines of a more exact one.
        Inferred => infer::FORMAT,
        Dmesg => dmesg::FORMAT,
        Header => header::FORMAT,
        #[default]
        Text => TEXT,
    }
}

static BY_LINE_START: LazyLock<ByLineStart<FormatId>> =
    LazyLock::new(|| ByLineStart::new(|format: FormatId| format.entry().starts));

pub(super) struct Format {
    /// The name that the status bar shows.
    pub name: &'static str,
    /// The format is offered only lines that start in one of these ways.
    pub starts: &'static [LineStart],
    /// Fills the record from the line, or returns `None` if the line is not in this format. It need not undo its changes.
    pub parse: for<'a> fn(&'a str, &mut Record<'a>, &ParseContext<'a>) -> Option<()>,
    /// Test cases: a line, and the `time | level | origin | message | fields` that it parses to. A time with a zone is
    /// in UTC, and the fields are `key=value` with commas between, in the order added. A format that is inferred from
    /// the whole log has none.
    #[cfg_attr(not(test), expect(dead_code))]
    pub samples: &'static [(&'static str, &'static str)],
}

const TEXT: Format = Format {
    name: "text",
    starts: LineStart::ALL,
    parse: |line, record, context| {
        let start = line.trim_ascii_start().trim_start_matches(['[', ',']);
        record.open = (context.parser.has_spread_json && start.starts_with('{')).then_some(OpenConstruct::Json);
        record.message = Value::plain(line);
        if context.parser.has_announced_times {
            let learnt = context.parser.text_clock.as_ref().and_then(|clock| clock.time(line, context.parser.dates));
            record.time = learnt.or_else(|| announced_time(line, context.parser.dates));
        }
        Some(())
    },
    samples: &[
        ("OVEN=on MODE=fan", "|  |  | OVEN=on MODE=fan |"),
        (r#"{"a": 1},"#, r#"|  |  | {"a": 1}, |"#),
        ("I1301 00:00:00.0 1 a.go:1] no such month", "|  |  | I1301 00:00:00.0 1 a.go:1] no such month |"),
        ("I/O error: no tray", "|  |  | I/O error: no tray |"),
        ("Error rate is fine", "|  |  | Error rate is fine |"),
        ("rye | 12 loaves", "|  |  | rye | 12 loaves |"),
        ("Started: 2024-03-01 10:00:00", "|  |  | Started: 2024-03-01 10:00:00 |"),
        ("    2024-03-01 10:00:00 expected", "|  |  |     2024-03-01 10:00:00 expected |"),
    ],
};

/// The time in a line that says when it was written, such as `Session started at TIME` or `Date: TIME`.
fn announced_time(line: &str, dates: DateOptions) -> Option<Timestamp> {
    let head = crate::read::text::head(line, 60);
    if !contains!(head, " at ") && !contains!(head, "e: ") {
        return None;
    }
    let [time] = groups!(
        line,
        r"^[-=*# ]*(?:(?:(?:Log|Logging|Start|Starting|Started)(?: \w+){0,2}|(?:\w+ ){1,2}(?:started|opened)) at|(?:Current |Start |Local )?(?:[Tt]ime|[Dd]ate):) +(.+)"
    )?;
    Timestamp::parse(time, dates).map(|(time, _)| time).filter(|time| time.date().is_some())
}

impl FormatId {
    pub const COUNT: usize = EnumSet::<Self>::variant_count() as usize;

    /// Whether a line in this format may be a section marker. Build tools and test runners write little or no header.
    pub fn may_hold_markers(self) -> bool {
        matches!(self, Self::Text | Self::Header | Self::Inferred | Self::CiCommand | Self::Junit)
    }

    /// The format's place in an array of [`Self::COUNT`] counters.
    pub fn index(self) -> usize {
        self as usize
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }
}

/// The formats that are given or learnt for each log, and that this log does not have.
#[inline]
fn unused(parser: &RecordParser) -> EnumSet<FormatId> {
    let only_if = |is_unused: bool, format| if is_unused { EnumSet::only(format) } else { EnumSet::empty() };
    only_if(parser.custom.is_none(), FormatId::Custom)
        | only_if(parser.tables.is_empty(), FormatId::Table)
        | only_if(parser.layouts.is_empty(), FormatId::Inferred)
}

/// Parses `line` with the first format that accepts it. `record` must be empty.
pub(super) fn read<'a>(line: &'a str, start: LineStart, record: &mut Record<'a>, context: &ParseContext<'a>) {
    for format in BY_LINE_START.accepting(start) - unused(context.parser) {
        if (format.entry().parse)(line, record, context).is_some() {
            record.format = format;
            return;
        }
        // Most formats reject a line before they write to the record, so it seldom needs a reset.
        if record.time.is_some()
            || record.level.is_some()
            || !record.fields.is_empty()
            || !record.message.raw.is_empty()
            || !record.origin.is_empty()
            || record.numeric_level.is_some()
            || record.open.is_some()
        {
            *record = Record::default();
        }
    }
}
