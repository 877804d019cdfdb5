//! Runs a pipeline over a whole log in one call.

use logpleat_model::{Axis, AxisKind, Pipeline, StatsTable, View};

use super::Log;
use crate::{
    explore::{stats::StatsJob, view::ShownLines},
    read::source::ReadError,
};

impl Log {
    /// Computes a pipeline over the records that `query` finds. The rows are sorted and limited as it says.
    ///
    /// A chart's rows are slices of [`Log::linear_axis`], unless it has an axis of its own.
    pub fn stats(&self, query: &str, pipeline: &Pipeline) -> Result<StatsTable, ReadError> {
        let mut view = View::default();
        view.filter.queries.push(query.to_owned());
        let (shown, job) =
            (ShownLines::complete(&view, self.log_ref())?, StatsJob::new(pipeline.clone(), Some(self.linear_axis())));
        let mut table = job.complete(self.log_ref(), &shown.lines)?;
        table.arrange(pipeline);
        Ok(table)
    }

    /// Returns the log's times as an even axis, or its line numbers if it has no clock.
    pub fn linear_axis(&self) -> (AxisKind, Axis) {
        let times =
            self.index.columns.total().times.filter(|_| self.analysis().is_some_and(|analysis| analysis.has_clock()));
        let lines = || (AxisKind::Lines, Axis::of_lines(self.index.columns.len()));
        times.map_or_else(lines, |(from, to)| (AxisKind::Linear, Axis::linear(from, to)))
    }
}
