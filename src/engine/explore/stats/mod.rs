//! Answers questions about the filtered records: counts, sums and percentiles by group, and what sets them apart.
//!
//! [`StatsJob`] reads the filtered records in steps, and holds only their groups. [`facets`] gives the side panel's
//! lists for the same records.

mod accumulator;
mod differences;
mod facets;
mod keys;
mod leaders;
mod locator;
mod number_parser;
mod totals;

use logpleat_model::{Axis, AxisKind, LineNo, Pipeline, StatsTable};

pub use facets::{FacetLines, facets};

use self::{keys::KeyReader, totals::Totals};
use crate::{
    analysis::{
        pattern::slots,
        timeline::{BINS, Slices},
    },
    explore::{query::LineSet, view::LogRef},
    read::{
        index::{Index, StepStatus},
        source::ReadError,
    },
};

const STEP_BYTES: u64 = 2 << 20;
const STEP_LINES: LineNo = 50_000;

pub struct StatsJob {
    /// Reads the keys of the groups, and then the measured fields.
    key_reader: KeyReader,
    totals: Totals,
    chart_axis: Option<(AxisKind, Axis, Slices)>,
    /// The chart is by line, although another axis was asked for, or none.
    has_own_axis: bool,
    next_line: LineNo,
}

impl StatsJob {
    /// `axis` is used only by a chart.
    pub fn new(pipeline: Pipeline, axis: Option<(AxisKind, Axis)>) -> Self {
        let with_slices = |(kind, axis): (AxisKind, Axis)| (kind, axis.clone(), Slices::new(&axis, BINS));
        let (chart_axis, totals) = (axis.filter(|_| pipeline.is_chart).map(with_slices), Totals::new(pipeline));
        Self { key_reader: KeyReader::new(totals.keys()), totals, chart_axis, has_own_axis: false, next_line: 1 }
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.totals.pipeline
    }

    pub fn percent(&self, log_ref: LogRef) -> u8 {
        let of_pass = f64::from(self.next_line - 1) / f64::from(log_ref.index.columns.len().max(1));
        (self.totals.progress(of_pass) * 99.0) as u8
    }

    /// Returns whether the next step would not have to wait for the disk.
    pub fn is_ready(&self, index: &Index, shown: &LineSet) -> bool {
        let (columns, range) = (&index.columns, self.next_range(index, shown));
        range.filter(|&(first, last)| self.reads_whole(shown, first, last)).is_none_or(|(first, last)| {
            index.text.source.poll_range(columns.offset(first)..columns.offset(last + 1), columns.end())
        })
    }

    fn next_range(&self, index: &Index, shown: &LineSet) -> Option<(LineNo, LineNo)> {
        let (columns, first) = (&index.columns, shown.select(shown.rank(self.next_line))?);
        Some((
            first,
            columns.line_at(columns.offset(first) + STEP_BYTES, first..=columns.len().min(first + STEP_LINES)),
        ))
    }

    /// A few scattered lines are read where they lie.
    fn reads_whole(&self, shown: &LineSet, first: LineNo, last: LineNo) -> bool {
        self.key_reader.needs_text() && shown.count_in(first, last) * 50 > last - first
    }

    /// Adds the next few megabytes of the records among `shown`.
    pub fn step(&mut self, log_ref: LogRef, shown: &LineSet) -> Result<StepStatus, ReadError> {
        let (index, columns) = (log_ref.index, &log_ref.index.columns);
        if self.totals.pipeline.is_chart && (self.chart_axis.is_none() || self.lacks_times(index, shown)) {
            let by_line = (AxisKind::Lines, Axis::of_lines(columns.len()));
            *self = Self { has_own_axis: true, ..Self::new(self.totals.pipeline.clone(), Some(by_line)) };
        }
        let Some((first, last)) = self.next_range(index, shown) else {
            self.next_line = 1;
            return Ok(StepStatus::ended_if(self.totals.end_pass()));
        };
        let mut reader = index.reader();
        if self.reads_whole(shown, first, last) {
            reader
                .bytes(columns.offset(first)..columns.offset(last + 1).min(columns.offset(first) + 2 * STEP_BYTES))?;
        }
        for line in index.records(first..=last).filter(|&line| shown.contains(line)) {
            let bin = match &mut self.chart_axis {
                None => Some(0),
                Some((kind, axis, slices)) => match if kind.is_time() { columns.time(line) } else { Some(line.into()) }
                {
                    Some(value) if !(axis.start()..=axis.end()).contains(&value) => continue,
                    value => value.map(|value| slices.of(value)),
                },
            };
            self.key_reader.read(log_ref, &mut reader, line, |values| self.totals.add(line, bin, values))?;
        }
        self.next_line = last + 1;
        Ok(StepStatus::InProgress)
    }

    /// Whether a pass has ended that found most of the chart's numbers on lines with no time.
    fn lacks_times(&self, index: &Index, shown: &LineSet) -> bool {
        self.totals.is_mostly_untimed() && self.next_range(index, shown).is_none()
    }

    /// Does all the steps.
    pub fn complete(mut self, log_ref: LogRef, shown: &LineSet) -> Result<StatsTable, ReadError> {
        while self.step(log_ref, shown)? != StepStatus::Ended {}
        self.finish(log_ref)
    }

    pub fn finish(self, log_ref: LogRef) -> Result<StatsTable, ReadError> {
        let key = self.totals.pipeline.measures[0].key.clone();
        let mut table = self.totals.into_table();
        let line = table.rows.iter().find(|row| row.values[0].is_some()).map(|row| row.line);
        table.subject = match line.zip(log_ref.analysis) {
            Some((line, analysis)) => slots::label_on(&mut log_ref.index.reader(), &analysis.patterns, line, &key)?,
            None => key,
        };
        table.own_axis = self.chart_axis.filter(|_| self.has_own_axis).map(|axis| axis.1);
        let reason = log_ref.index.truncation_reason();
        table.notes.extend(reason.map(|reason| format!("These figures are of a part of the log. {reason}")));
        Ok(table)
    }
}
