//! Runs the analyses in order, a short step at a time, and gathers what they find.

mod parse_notes;
mod pattern_lists;

use logpleat_model::{
    Chart, Finding, FindingKind, LineNo, Overview, RowKey, Section, Span, Timeline, TimelineRequest, format,
};

use crate::{
    finding::{
        Candidate, DetectorRun, FindingContext, LogText,
        evidence::LineModel,
        rank::{GoodRunMatches, rank_with_good_run},
        render,
    },
    fold::{self, Fold, FoldFinder, FoldInspector},
    index::{Index, StepStatus},
    outline::{self, Outline, RunVerdict},
    pattern::Patterns,
    phase::{self, EventFinder, Operations, PhaseLane, StateFinder, Transitions},
    source::ReadError,
    timeline::{self, ChartBuilder, PatternSeries},
};

/// Each of these takes a few milliseconds.
const COLUMN_STEP_LINES: u32 = 32 << 12;
const READING_STEP_LINES: u32 = 10_000;
const PARTIAL_PATTERNS: usize = 15;
const MAX_LINES_TO_REASON: u32 = 16;

#[derive(Debug, Default)]
pub struct Analysis {
    pub patterns: Patterns,
    /// In order, never overlapping, and each wholly inside or outside any section.
    pub folds: Vec<Fold>,
    /// The same holds of these, which may also lie inside one of the `folds`.
    pub traces: Vec<Fold>,
    /// In order, the markers that have no row outside raw mode.
    pub hidden: Vec<LineNo>,
    /// In order, the lines that keep their rows when the fold around them is closed.
    pub kept: Vec<LineNo>,
    /// Its sections are only stretches of time, which another run would not share.
    pub is_outlined_by_time: bool,
    verdict: Option<RunVerdict>,
    /// The first line of each start of the program, if it started more than once.
    program_starts: Vec<LineNo>,
    /// The facts behind the findings, ranked without a good run.
    pub candidates: Vec<Candidate>,
    lanes: Vec<PhaseLane>,
    operations: Vec<Operations>,
    transitions: Transitions,
    pub spans: Vec<Span>,
    charts: Vec<Chart>,
    pub overview: Overview,
}

impl Analysis {
    pub fn timeline(&self, index: &Index, request: &TimelineRequest) -> Option<Timeline> {
        // A glimpse knows nothing of the shapes that came after it.
        let request = TimelineRequest { pattern: request.pattern.filter(|_| !self.overview.is_partial), ..*request };
        timeline::window(index, &self.patterns, &self.charts, &self.spans, &request)
    }

    pub fn sections(&self) -> &[Section] {
        &self.overview.sections
    }
}

enum AnalysisStage {
    Patterns,
    States(StateFinder),
    Events(Box<EventFinder>),
    /// Without a final outline, sections by time follow, and the folds may have to be found again.
    Folds {
        finder: FoldFinder,
        has_final_outline: bool,
    },
    Closeup(FoldInspector),
    Charts(Box<ChartBuilder>),
    Findings(DetectorRun, Vec<PatternSeries>),
}

pub struct Analyser {
    stage: AnalysisStage,
    found: Analysis,
}

impl Analyser {
    pub fn new() -> Self {
        Self { stage: AnalysisStage::Patterns, found: Analysis::default() }
    }

    /// One that finds only what is quick to find: patterns, the outline that markers or times give, and charts.
    pub fn partial() -> Self {
        let mut analyser = Self::new();
        analyser.found.overview.is_partial = true;
        analyser
    }

    /// After an error it can go on, without what it could not read.
    pub fn step(&mut self, index: &Index) -> Result<StepStatus, ReadError> {
        let found = &mut self.found;
        let status = match &mut self.stage {
            AnalysisStage::Patterns => Ok(StepStatus::Ended),
            AnalysisStage::States(finder) => finder.step(index),
            AnalysisStage::Events(finder) => finder.step(index),
            AnalysisStage::Folds { finder, .. } => {
                Ok(StepStatus::ended_if(finder.step(index, &found.patterns, COLUMN_STEP_LINES)))
            }
            AnalysisStage::Closeup(inspector) => {
                inspector.step(index, &found.patterns, &mut found.folds, READING_STEP_LINES).map(StepStatus::ended_if)
            }
            AnalysisStage::Charts(chart_builder) => {
                Ok(StepStatus::ended_if(chart_builder.step(index, &found.patterns, COLUMN_STEP_LINES)))
            }
            AnalysisStage::Findings(detectors, pattern_series) => {
                let candidates = detectors.step(&found.finding_context(index, pattern_series));
                Ok(StepStatus::ended_if(candidates.map(|candidates| found.candidates = candidates).is_some()))
            }
        };
        if matches!(status, Ok(StepStatus::InProgress | StepStatus::Waiting)) {
            return status;
        }
        match found.conclude(index, std::mem::replace(&mut self.stage, AnalysisStage::Patterns)) {
            Some(next) => self.stage = next,
            None => return Ok(StepStatus::Ended),
        }
        status.map(|_| StepStatus::InProgress)
    }

    /// Once it has ended.
    pub fn take(&mut self) -> Box<Analysis> {
        Box::new(std::mem::take(&mut self.found))
    }
}

impl Analysis {
    /// Takes in what a stage has found, and gives the next.
    #[inline(never)]
    fn conclude(&mut self, index: &Index, stage: AnalysisStage) -> Option<AnalysisStage> {
        let find_folds = |found: &Self, has_final_outline| AnalysisStage::Folds {
            finder: FoldFinder::new(index, found.sections()),
            has_final_outline,
        };
        Some(match stage {
            AnalysisStage::Patterns if self.overview.is_partial => {
                self.patterns = Patterns::of(&index.shapes);
                self.build_outline(index);
                if !outline::divides_log(self.sections()) {
                    self.build_outline_by_time(index);
                }
                self.chart(index)
            }
            AnalysisStage::Patterns => {
                self.patterns = Patterns::of(&index.shapes);
                AnalysisStage::States(StateFinder::new(index))
            }
            AnalysisStage::States(finder) => {
                self.lanes = finder.lanes(index);
                AnalysisStage::Events(Box::new(EventFinder::new(index)))
            }
            AnalysisStage::Events(finder) => {
                let remark = |line| format!("beginnings and ends paired up to line {}", format::number(line));
                self.overview.remarks.extend(finder.stopped_at(index).map(remark));
                (self.operations, self.transitions) = finder.finish(index, &self.patterns);
                self.lanes.extend(self.transitions.lanes(index));
                self.build_outline(index);
                find_folds(self, outline::divides_log(self.sections()))
            }
            AnalysisStage::Folds { finder, has_final_outline } => {
                self.folds = finder.folds;
                if !has_final_outline {
                    self.build_outline_by_time(index);
                    if fold::any_crosses_border(&self.folds, index, self.sections()) {
                        return Some(find_folds(self, true));
                    }
                }
                AnalysisStage::Closeup(FoldInspector::default())
            }
            AnalysisStage::Closeup(inspector) => {
                self.keep(inspector.kept);
                self.traces = fold::traces::find(index, self.sections(), &self.folds);
                self.chart(index)
            }
            AnalysisStage::Charts(chart_builder) => {
                let pattern_series = &chart_builder.pattern_series;
                pattern_lists::fill(&mut self.overview, index, &self.patterns, pattern_series, &self.folds);
                parse_notes::fill(&mut self.overview, index);
                self.charts = chart_builder.charts();
                self.overview.timeline = self.timeline(index, &TimelineRequest::default());
                if self.overview.is_partial {
                    // The page draws each glimpse while the reader scrolls.
                    self.overview.patterns.truncate(PARTIAL_PATTERNS);
                    self.overview.rare_patterns.truncate(PARTIAL_PATTERNS);
                    return None;
                }
                AnalysisStage::Findings(DetectorRun::default(), chart_builder.pattern_series)
            }
            AnalysisStage::Findings(..) => {
                self.show_findings(index, None);
                self.open_at_reason();
                return None;
            }
        })
    }

    fn chart(&mut self, index: &Index) -> AnalysisStage {
        self.spans = timeline::spans(index, self.sections(), &self.lanes, &self.operations);
        AnalysisStage::Charts(Box::new(ChartBuilder::new(index, &self.patterns, &self.spans, self.sections())))
    }

    /// The line that says why a run failed is a better place to open than one that says that it did. A short section's
    /// header stays the place if the reason is just under it.
    fn open_at_reason(&mut self) {
        let Overview { findings, failure, .. } = &mut self.overview;
        let Some(first) = findings.first().filter(|first| first.kind == FindingKind::Failure && self.verdict.is_some())
        else {
            return;
        };
        let is_just_under = |key: RowKey| {
            key != RowKey::line(key.line) && (key.line..key.line + MAX_LINES_TO_REASON).contains(&first.line())
        };
        if !failure.is_some_and(is_just_under) {
            *failure = Some(RowKey::line(first.line()));
        }
    }

    pub fn finding_context<'a>(&'a self, index: &'a Index, pattern_series: &'a [PatternSeries]) -> FindingContext<'a> {
        let Self { patterns, program_starts, hidden, folds, traces, lanes, operations, transitions, .. } = self;
        FindingContext {
            index,
            log: LogText::new(index),
            patterns,
            pattern_series,
            sections: self.sections(),
            verdict: self.verdict,
            program_starts,
            hidden,
            folds,
            traces,
            lanes,
            operations,
            transitions,
            line_model: LineModel::fitted(),
        }
    }

    /// The candidates in the order shown, which a comparison with a good run changes.
    pub fn ranked(&self, index: &Index, good_run: Option<&GoodRunMatches>) -> Vec<Candidate> {
        good_run.map_or_else(|| self.candidates.clone(), |matches| rank_with_good_run(&self.candidates, matches, index))
    }

    pub fn show_findings(&mut self, index: &Index, good_run: Option<&GoodRunMatches>) {
        self.overview.findings = render::findings(&self.ranked(index, good_run), &LogText::new(index));
        self.keep(self.overview.findings.iter().map(Finding::line).collect::<Vec<_>>());
    }

    fn keep(&mut self, lines: impl IntoIterator<Item = LineNo>) {
        self.kept.extend(lines);
        self.kept.sort_unstable();
        self.kept.dedup();
    }

    fn build_outline(&mut self, index: &Index) {
        let outline = Outline::of(index, &self.patterns, &self.lanes, self.overview.is_partial);
        self.overview.sections = outline.sections;
        self.overview.failure = outline.first_failure;
        self.hidden = outline.hidden_markers;
        self.program_starts = outline.program_starts;
        self.verdict = outline.verdict;
    }

    fn build_outline_by_time(&mut self, index: &Index) {
        self.is_outlined_by_time = true;
        self.lanes.extend(phase::steady_periods(index, &self.patterns, &self.folds));
        self.overview.sections = outline::sections_by_time(index, &self.patterns, &self.lanes);
    }
}
