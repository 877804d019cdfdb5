//! Everything that is known about a log when the detectors run.

use logpleat_model::{LineNo, Millis, Section, SectionKind};

use super::{LogText, evidence::LineModel};
use crate::{
    analysis::{
        chapter::{
            outline::{LogKind, RunVerdict},
            phase::{OperationLane, PhaseLane, Transitions},
            run::Run,
        },
        errors::ErrorGroups,
        fold::{Block, traces},
        pattern::{PatternId, Patterns},
        timeline::PatternSeries,
    },
    read::index::Index,
};

pub struct FindingContext<'a> {
    pub index: &'a Index,
    pub log: LogText<'a>,
    pub patterns: &'a Patterns,
    /// The series of the most frequent patterns.
    pub pattern_series: &'a [PatternSeries],
    pub sections: &'a [Section],
    pub kind: LogKind,
    pub verdict: Option<RunVerdict>,
    /// The log's times say when its lines were written.
    pub has_clock: bool,
    pub runs: &'a [Run],
    pub errors: &'a ErrorGroups,
    /// The markers that have no row, in order.
    pub hidden_markers: &'a [LineNo],
    pub blocks: &'a [Block],
    pub lanes: &'a [PhaseLane],
    pub operations: &'a [OperationLane],
    pub transitions: &'a Transitions,
    pub line_model: &'a LineModel,
    pub ranker: &'a LineModel,
}

impl FindingContext<'_> {
    pub fn pattern(&self, line: LineNo) -> Option<PatternId> {
        self.patterns.of_line(self.index, line)
    }

    /// The tests of a log need not be in order of time, so a line without a time does not take one from the test above.
    pub fn time_in_section(&self, line: LineNo) -> Option<Millis> {
        let test = self.sections.iter().rfind(|section| section.kind == SectionKind::Test && section.contains(line));
        let in_test =
            |test: &Section| (test.start..=line).rev().find_map(|line| self.index.columns.time(line)).or(test.time);
        test.and_then(in_test).or(self.log.time(line))
    }

    /// The key lines of the trace under a line, or else the first line under it.
    pub fn explanation(&self, line: LineNo) -> Vec<LineNo> {
        let end = self.index.columns.record_end(line);
        let trace = self.blocks[self.blocks.partition_point(|block| block.start <= line)..]
            .iter()
            .take_while(|block| block.start <= end)
            .find(|block| !block.is_document());
        let first = || (line + 1..=end).filter(|&line| self.index.columns.shape(line).is_some()).take(1).collect();
        trace.map_or_else(first, |trace| traces::key_lines(self.index, trace))
    }
}
