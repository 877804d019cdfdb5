//! Counts records by level in even slices of an axis.

use std::ops::RangeInclusive;

use logpleat_model::{Axis, AxisKind, Bin, Chart, Level, LineNo, Millis};

use super::BINS;
use crate::{
    analysis::message::is_server_error,
    read::index::{Index, LineMeta, Shape},
};

/// Equal slices of an axis. Finding a value's slice by their edges is much quicker than computing its position.
pub struct Slices {
    /// The least value in each slice.
    starts: Vec<Millis>,
    /// The slice of the previous value, which is tried first.
    last: usize,
}

impl Slices {
    pub fn new(axis: &Axis, count: usize) -> Self {
        let start = |at: usize| {
            let (mut low, mut high) = (axis.start(), axis.end() + 1);
            while low < high {
                let middle = low + (high - low) / 2;
                if slice(axis.position(middle), count) < at { low = middle + 1 } else { high = middle }
            }
            low
        };
        Self { starts: [Millis::MIN].into_iter().chain((1..count).map(start)).chain([Millis::MAX]).collect(), last: 0 }
    }

    #[inline]
    pub fn of(&mut self, value: Millis) -> usize {
        if !(self.starts[self.last]..self.starts[self.last + 1]).contains(&value) {
            self.last = self.starts.partition_point(|&start| start <= value) - 1;
        }
        self.last
    }
}

pub struct Histogram {
    pub chart: Chart,
    slices: Slices,
    /// The earliest and latest time in each bin.
    pub extents: Vec<Option<(Millis, Millis)>>,
    /// For each shape, whether it counts among [`Bin::server_errors`]. It is empty if none does.
    server_errors: Vec<bool>,
}

impl Histogram {
    pub fn new(index: &Index, kind: AxisKind, axis: Axis) -> Self {
        let counts = |shape: &Shape| shape.level < Some(Level::Warn) && is_server_error(index, shape);
        let server_errors = Some(index.shapes.all.iter().map(counts).collect::<Vec<_>>());
        let server_errors = server_errors.filter(|shapes| shapes.contains(&true)).unwrap_or_default();
        let slices = Slices::new(&axis, BINS);
        Self {
            chart: Chart { kind, axis, bins: vec![Bin::default(); BINS] },
            slices,
            extents: vec![None; BINS],
            server_errors,
        }
    }

    fn is_server_error(&self, meta: LineMeta) -> bool {
        meta.shape().is_some_and(|shape| self.server_errors.get(shape as usize) == Some(&true))
    }

    #[inline]
    fn add_record(&mut self, line: LineNo, meta: LineMeta, value: Millis) {
        let (is_server_error, bin) = (self.is_server_error(meta), self.bin(line, (value, value)));
        bin.counts.add(meta.level(), 1);
        bin.server_errors += u32::from(is_server_error);
    }

    pub fn value(&self, line: LineNo, time: Option<Millis>) -> Option<Millis> {
        if self.chart.kind.is_time() { time } else { Some(line.into()) }
    }

    /// Returns the bin for one or more lines that start at `line` and whose values run from `from` to `to`.
    #[inline]
    fn bin(&mut self, line: LineNo, (from, to): (Millis, Millis)) -> &mut Bin {
        let at = self.slices.of(from);
        let extent = self.extents[at].get_or_insert((from, to));
        *extent = (extent.0.min(from), extent.1.max(to));
        self.chart.bins[at].first.get_or_insert(line);
        &mut self.chart.bins[at]
    }

    /// Adds one record, if the axis has a place for it.
    pub fn add(&mut self, line: LineNo, meta: LineMeta, time: Option<Millis>) {
        let values = self.chart.axis.start()..=self.chart.axis.end();
        if let Some(value) = self.value(line, time).filter(|value| values.contains(value)) {
            self.add_record(line, meta, value);
        }
    }

    /// Adds the records of `lines` that lie within `values`.
    pub fn add_all(&mut self, index: &Index, lines: RangeInclusive<LineNo>, values: &RangeInclusive<Millis>) {
        for (lines, stats) in index.columns.blocks(lines) {
            let ((first, last), is_time) = (lines.clone().into_inner(), self.chart.kind.is_time());
            let extent = if is_time { stats.times } else { Some((first.into(), last.into())) };
            let Some((from, to)) = extent.filter(|(from, to)| from <= values.end() && to >= values.start()) else {
                continue;
            };
            // In a long log, most blocks fall in one bin whole.
            let records = stats.counts.records();
            let is_whole = records == last - first + 1
                && records == stats.counts.total()
                && (stats.timed_lines == records || !is_time);
            if is_whole && values.contains(&from) && values.contains(&to) && self.slices.of(from) == self.slices.of(to)
            {
                let metas = (!self.server_errors.is_empty()).then(|| index.columns.metas(lines).flatten());
                let server_errors = metas.into_iter().flatten().filter(|&&meta| self.is_server_error(meta)).count();
                let bin = self.bin(first, (from, to));
                bin.counts.merge(&stats.counts);
                bin.server_errors += server_errors as u32;
                continue;
            }
            index.columns.for_each_line(lines, |line, meta, time| {
                if let Some(value) =
                    self.value(line, time).filter(|value| meta.starts_record() && values.contains(value))
                {
                    self.add_record(line, meta, value);
                }
            });
        }
    }
}

pub fn slice(position: f64, slices: usize) -> usize {
    ((position * slices as f64) as usize).min(slices - 1)
}
