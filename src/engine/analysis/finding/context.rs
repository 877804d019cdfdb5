//! Everything that is known about a log when the detectors run.

use logpleat_model::{LineNo, Millis, Section, SectionKind};

use super::{LogText, evidence::LineModel, log_text::MAX_TEXT_BYTES};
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
    pub incident_model: &'a LineModel,
}

impl FindingContext<'_> {
    pub fn pattern(&self, line: LineNo) -> Option<PatternId> {
        self.patterns.of_line(self.index, line)
    }

    pub fn pattern_title(&self, pattern: PatternId) -> String {
        self.patterns.title(pattern, &self.index.shapes, MAX_TEXT_BYTES)
    }

    /// The tests of a log need not be in order of time, so a line without a time does not take one from the test above.
    pub fn time_in_section(&self, line: LineNo) -> Option<Millis> {
        let test = self.sections.iter().rfind(|section| section.kind == SectionKind::Test && section.contains(line));
        let in_test =
            |test: &Section| (test.start..=line).rev().find_map(|line| self.index.columns.time(line)).or(test.time);
        test.and_then(in_test).or(self.log.time(line))
    }

    /// Whether the pattern still occurs when the log ends, to judge by its usual gap.
    pub fn lasts_to_the_end(&self, id: PatternId) -> bool {
        let (pattern, own) =
            (self.patterns.get(id), self.pattern_series.get(id as usize).and_then(|series| series.gaps.times()));
        let by_lines = pattern.last + 3 * (pattern.last - pattern.first) / pattern.count >= self.index.body().1;
        own.zip(self.log.times).map_or(by_lines, |((from, to), (start, end))| {
            end - to <= (5 * (to - from) / Millis::from(pattern.count)).min((end - start) / 20)
        })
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
