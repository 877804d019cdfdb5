//! The text and the time of any line, as findings use them.

use std::cell::RefCell;

use logpleat_model::{LineNo, Millis};

use crate::read::{
    index::{Index, LineReader},
    record::Record,
    text,
};

/// A line without a time takes that of a line at most this far above.
const TIME_REACH: usize = 300;

pub struct LogText<'a> {
    pub index: &'a Index,
    pub reader: RefCell<LineReader<'a>>,
    /// The earliest and the latest time in the log, if one clock wrote it all.
    pub times: Option<(Millis, Millis)>,
}

impl<'a> LogText<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, reader: RefCell::new(index.reader()), times: index.times() }
    }

    /// Returns `None` for a line that cannot be read. Its row reports the error.
    pub fn read<T>(&self, line: LineNo, then: impl FnOnce(&Record) -> T) -> Option<T> {
        self.reader.borrow_mut().with_record(line, then).ok()
    }

    /// A line's message, with the field that holds its error, or with all fields if it has no message.
    pub fn text(&self, line: LineNo) -> String {
        text::on_one_line(self.read(line, |record| record.message_with_error()).unwrap_or_default().trim())
    }

    /// The start of the first message with this line's shape. It needs no read, but its values may be another line's.
    pub fn example(&self, line: LineNo) -> &'a str {
        self.index.example(line)
    }

    /// The line's time, or else that of a line shortly above it.
    pub fn time(&self, line: LineNo) -> Option<Millis> {
        (1..=line).rev().take(TIME_REACH).find_map(|line| self.index.columns.time(line))
    }

    /// The time from the earlier of two lines to the later, whichever comes first in the log.
    pub fn time_between(&self, one: LineNo, other: LineNo) -> Option<Millis> {
        let has_break = self.index.clock.has_break_in(one.min(other)..=one.max(other));
        self.time(one).zip(self.time(other)).filter(|_| !has_break).map(|(one, other)| (other - one).abs())
    }
}
