//! Groups a log's errors by their root cause.
//!
//! Records with a stack trace are grouped by their innermost exception and their first frame outside a library. Others
//! are grouped by pattern, and by the last cause in their error field. [`ErrorFinder`] makes one pass over the columns,
//! and reads only the first record of each shape or form of trace.

mod finder;
mod trace;

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, Millis};

pub use finder::ErrorFinder;
pub use trace::{Cause, Trace, chain};

use crate::{
    analysis::{
        message::{self, Trouble},
        pattern::{GapHistogram, PatternId},
    },
    read::{
        capacity::Claim,
        index::{Index, LineReader},
        text,
    },
};

pub const SPARKLINE_BINS: usize = 30;
/// A group has stopped once the rest of the log is this many times its average gap.
const GAPS_TO_STOP: i64 = 5;
/// It has also stopped if the rest is over one part in this many of the log.
const REST_DIVISOR: i64 = 20;
/// A group does not go on to the end if over one part in this many of the lines follow it.
const LINE_REST_DIVISOR: LineNo = 10;
const MIN_ONGOING_RECORDS: u32 = 3;
const MAX_SHORT_NAME_BYTES: usize = 70;

/// The records that have one root cause.
#[derive(Clone, Debug)]
pub struct ErrorGroup {
    pub kind: Trouble,
    pub level: Option<Level>,
    /// The pattern of the first record's first line.
    pub pattern: PatternId,
    /// The group is not one of several root causes that the pattern has.
    pub is_whole_pattern: bool,
    pub count: u32,
    /// The first lines of the first and the last record.
    pub first: LineNo,
    pub last: LineNo,
    /// The first record's trace.
    pub trace: Option<Trace>,
    pub gaps: GapHistogram,
    /// Counts in equal slices of the log's lines.
    pub sparkline: [u32; SPARKLINE_BINS],
}

impl ErrorGroup {
    /// Whether the group is an error, and not only a sign of trouble.
    pub fn is_error(&self) -> bool {
        self.kind >= Trouble::Error
    }

    pub fn is_crash(&self) -> bool {
        self.level == Some(Level::Fatal) || self.kind == Trouble::Crash
    }

    /// Whether the error ended the `runs` in which it came last. One that seldom comes last may do so by chance.
    pub fn has_ended(&self, runs: u32) -> bool {
        (runs > 0 && self.is_crash()) || (runs > 1 && runs * 2 > self.count)
    }

    pub fn claim(&self) -> Claim {
        let gravity = if self.level == Some(Level::Fatal) { Trouble::Crash } else { self.kind };
        Claim { gravity: gravity as u8, weight: self.count.into(), last: self.last }
    }

    /// The line that says what went wrong in the first record.
    pub fn cause(&self) -> LineNo {
        self.trace.as_ref().map_or(self.first, |trace| trace.cause)
    }

    /// The innermost exception or the message of the first record, on one line.
    pub fn title(&self, reader: &mut LineReader) -> String {
        let text = reader.with_record(self.cause(), |record| record.message_with_error()).unwrap_or_default();
        text::on_one_line(message::without_trace_prefix(&text))
    }

    /// The exception's class, such as `BindException`, or else the start of the message in quotes.
    pub fn short_name(&self, reader: &mut LineReader) -> String {
        let title = self.title(reader);
        match groups!(&title, r"^(?:[\w$]+(?:\.|::|\\))*([A-Z]\w+(?:Error|Exception))\b") {
            Some([class]) => class.to_owned(),
            None => format!("“{}”", text::shorten(&title, MAX_SHORT_NAME_BYTES)),
        }
    }

    /// Whether it may be said that the records go on to the end of the log.
    ///
    /// Being due again is not enough, because a log of days may have a third of its lines in its last hour.
    pub fn is_ongoing(&self, index: &Index) -> bool {
        let (start, end) = index.body();
        let rest = match index.profile.timing.is_newest_first {
            true => self.first.saturating_sub(start),
            false => end.saturating_sub(index.columns.record_end(self.last)),
        };
        self.is_due_again(index) && rest <= end.saturating_sub(start) / LINE_REST_DIVISOR
    }

    /// Whether more records could be expected when the log ends, to judge by their usual gap.
    pub fn is_due_again(&self, index: &Index) -> bool {
        let is_recent = |own: (Millis, Millis), all: (Millis, Millis)| {
            let usual_gap = (own.1 - own.0) / Millis::from(self.count - 1);
            all.1 - own.1 <= (usual_gap * GAPS_TO_STOP).min((all.1 - all.0) / REST_DIVISOR)
        };
        let (start, end) = index.body();
        let lines = (self.first.into(), index.columns.record_end(self.last).into());
        self.count >= MIN_ONGOING_RECORDS
            && match self.gaps.times().zip(index.times()).filter(|_| index.has_frequent_times()) {
                Some((own, all)) => own.0 < own.1 && is_recent(own, all),
                None => is_recent(lines, (start.into(), end.into())),
            }
    }
}

/// All groups of a log, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct ErrorGroups {
    pub all: Vec<ErrorGroup>,
    /// For each shape, the group of a record that starts with it and has no trace.
    of_shape: Vec<Option<u32>>,
    /// Maps the hash of a trace's shapes to its group.
    of_trace: HashMap<u64, Option<u32>>,
    /// Some traces are grouped by their exception alone, because there are too many forms of them.
    pub is_coarse: bool,
}

impl ErrorGroups {
    /// Returns the group of the record that starts on `line`, as an index into [`Self::all`].
    pub fn id_of(&self, index: &Index, line: LineNo) -> Option<usize> {
        let shape = index.columns.record_shape(line)?;
        let of_form = |hash: u64| {
            self.of_trace.get(&hash).or_else(|| self.of_trace.get(&trace::coarse_hash(index, line))).copied()?
        };
        trace::shapes_hash(index, line).and_then(of_form).or(*self.of_shape.get(shape as usize)?).map(|id| id as usize)
    }

    pub fn of(&self, index: &Index, line: LineNo) -> Option<&ErrorGroup> {
        self.id_of(index, line).map(|id| &self.all[id])
    }
}
