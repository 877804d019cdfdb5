//! Line formats, one to a file. Each file exports a [`Format`], and [`read`] tries those in [`FORMATS`] in order.

mod access;
pub mod ci_command;
mod dmesg;
mod dotnet;
mod e2e;
pub mod header;
pub mod json;
pub mod junit;
mod jvm;
mod klog;
mod logcat;
mod logfmt;
mod logrus;
mod php;
mod postgres;
mod redis;
mod server_error;
mod zap_console;

use std::sync::LazyLock;

use super::{
    LineStart, OpenConstruct, Record, Value, custom, infer,
    line_start::ByLineStart,
    parser::ParseContext,
    table,
    time::{DateOptions, Timestamp},
};

/// All formats, in the order in which they are tried. Plain text comes last and accepts any line.
///
/// The constants of [`FormatId`] are positions in this list, counted from its ends. Insert a new format before `infer`.
pub(super) static FORMATS: [Format; 23] = [
    custom::FORMAT,
    table::FORMAT,
    json::FORMAT,
    klog::FORMAT,
    ci_command::FORMAT,
    junit::FORMAT,
    e2e::FORMAT,
    logrus::FORMAT,
    logfmt::FORMAT,
    logcat::FORMAT,
    dotnet::FORMAT,
    zap_console::FORMAT,
    access::FORMAT,
    server_error::NGINX,
    server_error::APACHE,
    postgres::FORMAT,
    redis::FORMAT,
    php::FORMAT,
    jvm::FORMAT,
    infer::FORMAT,
    dmesg::FORMAT,
    header::FORMAT,
    TEXT,
];

static BY_LINE_START: LazyLock<ByLineStart> =
    LazyLock::new(|| ByLineStart::new(FORMATS.iter().map(|format| format.starts)));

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
            record.time = announced_time(line, context.parser.dates);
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

/// The time in a line that says when the program or its log began, such as `Session started at TIME`.
fn announced_time(line: &str, dates: DateOptions) -> Option<Timestamp> {
    if !contains!(crate::read::text::head(line, 60), " at ") {
        return None;
    }
    let [time] = groups!(
        line,
        r"^[-=*# ]*(?:(?:Log|Logging|Start|Starting|Started)(?: \w+){0,2}|(?:\w+ ){1,2}(?:started|opened)) at (.+)"
    )?;
    Timestamp::parse(time, dates).map(|(time, _)| time).filter(|time| time.date().is_some())
}

/// A position in [`FORMATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatId(u8);

impl Default for FormatId {
    fn default() -> Self {
        Self::TEXT
    }
}

impl FormatId {
    pub const COUNT: usize = FORMATS.len();
    const CUSTOM: Self = Self(0);
    pub const TABLE: Self = Self(1);
    pub const JSON: Self = Self(2);
    pub(super) const CI: Self = Self(4);
    pub const JUNIT: Self = Self(5);
    pub(super) const INFERRED: Self = Self(Self::TEXT.0 - 3);
    pub(super) const DMESG: Self = Self(Self::TEXT.0 - 2);
    pub(super) const HEADER: Self = Self(Self::TEXT.0 - 1);
    pub const TEXT: Self = Self(Self::COUNT as u8 - 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Whether a line in this format may be a section marker. Build tools and test runners write little or no header.
    pub fn may_hold_markers(self) -> bool {
        [Self::TEXT, Self::HEADER, Self::INFERRED, Self::CI, Self::JUNIT].contains(&self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        FORMATS[self.index()].name
    }
}

/// Parses `line` with the first format that accepts it. `record` must be empty.
pub(super) fn read<'a>(line: &'a str, start: LineStart, record: &mut Record<'a>, context: &ParseContext<'a>) {
    let parser = context.parser;
    let unused = u32::from(parser.custom.is_none()) << FormatId::CUSTOM.0
        | u32::from(parser.tables.is_empty()) << FormatId::TABLE.0
        | u32::from(parser.layouts.is_empty()) << FormatId::INFERRED.0;
    for position in BY_LINE_START.positions(start, unused) {
        if (FORMATS[position].parse)(line, record, context).is_some() {
            record.format = FormatId(position as u8);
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
