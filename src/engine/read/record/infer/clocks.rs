//! Finds a clock in a log whose headers have no time of day: a column that counts up, or a time inside some of the lines.

use std::collections::BTreeMap;

use logpleat_model::Millis;

use super::{
    layout::TimePosition,
    token::{MAX_COLUMN, elapsed_at, tokens},
};
use crate::read::record::{
    level,
    time::{Calendar, DateOptions, ElapsedColumn, Timestamp},
};

const MAX_ELAPSED_COLUMN: u8 = 2;
const MIN_DISTINCT_TIMES: usize = 3;
/// Times inside lines are a clock only if one line in this many has one.
const TIMED_DIVISOR: usize = 20;

/// Whether the times advance. A few may step back, as they do when a program starts again.
pub fn advances(times: &[Millis]) -> bool {
    let count = |is_counted: fn(Millis) -> bool| times.windows(2).filter(|pair| is_counted(pair[1] - pair[0])).count();
    let (forward, back) = (count(|step| step > 0), count(|step| step < 0));
    forward + 1 >= MIN_DISTINCT_TIMES.min(times.len()) && back * 5 <= forward
}

fn millis(time: Timestamp) -> Millis {
    time.millis(&Calendar::default())
}

/// Finds the column of numbers that is a clock, as in `12.790 Error …` or `W (1015) …`.
#[inline(never)]
pub fn elapsed_column(lines: &[&str], dates: DateOptions) -> Option<ElapsedColumn> {
    let (mut columns, mut with_level) = (BTreeMap::<ElapsedColumn, Vec<Millis>>::new(), 0);
    for line in lines {
        let header: Vec<_> =
            tokens(line, dates, 0).take_while(|token| token.column <= MAX_ELAPSED_COLUMN + 1).collect();
        with_level +=
            usize::from(header.iter().any(|token| level::from_level_column(&line[token.range.clone()]).is_some()));
        for token in header.iter().filter(|token| token.column <= MAX_ELAPSED_COLUMN) {
            if let Some((time, _, is_ticks)) = elapsed_at(line, token.range.start) {
                columns.entry(ElapsedColumn { column: token.column, is_ticks }).or_default().push(millis(time));
            }
        }
    }
    let is_clock = |(column, times): &(ElapsedColumn, Vec<Millis>)| {
        // A count, an id or a line's number goes up by one.
        let steps = || times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step != 0);
        let is_count = column.is_ticks && steps().filter(|&step| step == 1).count() * 2 >= steps().count();
        // Without levels, only a fraction at the start of the line tells a clock from a measurement.
        let is_header = with_level * 3 >= times.len() || (!column.is_ticks && column.column == 0);
        times.len() * 2 > lines.len() && is_header && !is_count && advances(times) && times.first() != times.last()
    };
    columns.into_iter().find(is_clock).map(|(column, _)| column)
}

/// Where some lines have the time inside their text, which stays whole as the message.
#[derive(Clone, Debug)]
pub struct TextClock(TimePosition);

impl TextClock {
    /// The times must advance, and be spread over the log. The dates in a listing of files or commits are not.
    #[inline(never)]
    pub fn learn(lines: &[&str], dates: DateOptions) -> Option<Self> {
        let mut positions = BTreeMap::<TimePosition, (Vec<usize>, Vec<Millis>)>::new();
        for (number, line) in lines.iter().enumerate() {
            if let Some((position, time)) = first_time(line, dates, MAX_COLUMN) {
                let (numbers, times) = positions.entry(position).or_default();
                numbers.push(number);
                times.push(millis(time));
            }
        }
        let (position, (numbers, times)) = positions.into_iter().max_by_key(|(_, (numbers, _))| numbers.len())?;
        let is_spread = (numbers.last()? - numbers[0] + 1) * 3 >= lines.len() * 2;
        let is_frequent =
            numbers.len() * TIMED_DIVISOR >= lines.len() && numbers.len() >= MIN_DISTINCT_TIMES.min(lines.len());
        (is_spread && is_frequent && advances(&times)).then_some(Self(position))
    }

    pub fn time(&self, line: &str, dates: DateOptions) -> Option<Timestamp> {
        first_time(line, dates, self.0.column).filter(|(position, _)| *position == self.0).map(|(_, time)| time)
    }
}

/// Inside a text, a bare time of day is as likely a duration, and a Unix time as likely an id.
fn first_time(line: &str, dates: DateOptions, last_column: u8) -> Option<(TimePosition, Timestamp)> {
    let token = tokens(line, dates, last_column)
        .take_while(|token| token.column <= last_column)
        .find(|token| token.time.is_some())?;
    TimePosition::of(&token).zip(token.time.filter(|time| time.has_day() && line[token.range.clone()].contains(':')))
}
