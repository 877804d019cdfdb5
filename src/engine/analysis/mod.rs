//! Runs the analyses in order, a short step at a time, and gathers what they find.

mod parse_notes;

use std::cell::RefCell;

use logpleat_model::{
    Chart, Finding, FindingKind, LineNo, Overview, Pattern, RowKey, Section, SectionKind, SortOn, Span, Timeline,
    TimelineRequest, format,
};

use crate::{
    dialect::DialectSections,
    finding::{
        Candidate, DetectorRun, FindingContext, LogText,
        evidence::LineModel,
        rank::{GoodRunMatches, rank_with_good_run},
        render,
    },
    fold::{self, Fold, FoldFinder, FoldInspector},
    index::{Index, StepStatus},
    lexicon::Outcome,
    outline::{self, RunVerdict},
    pattern::{self, PatternId, Patterns},
    phase::{self, EventFinder, Operations, PhaseLane, StateFinder, Transitions},
    source::ReadError,
    timeline::{self, ChartBuilder, PatternSeries},
};

/// Each of these takes a few milliseconds.
const COLUMN_STEP_LINES: u32 = 32 << 12;
const READING_STEP_LINES: u32 = 10_000;
const PARTIAL_PATTERNS: usize = 15;
const MAX_RARE_PATTERNS: usize = 500;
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
    starts: Vec<LineNo>,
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
    /// With whether the outline is final.
    Folds(FoldFinder, bool),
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
            AnalysisStage::Folds(finder, _) => {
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

/// The lines that no fold may reach from above.
fn borders(index: &Index, sections: &[Section]) -> Vec<u32> {
    let edges = |section: &Section| [section.start, section.start + u32::from(section.titled_by_line), section.end + 1];
    let mut borders: Vec<u32> = sections.iter().flat_map(edges).chain(index.gaps.iter().map(|gap| gap.start)).collect();
    borders.sort_unstable();
    borders
}

impl Analysis {
    /// Takes in what a stage has found, and gives the next.
    #[inline(never)]
    fn conclude(&mut self, index: &Index, stage: AnalysisStage) -> Option<AnalysisStage> {
        let find_folds = |found: &Self, is_final| {
            AnalysisStage::Folds(FoldFinder::new(index, borders(index, found.sections())), is_final)
        };
        Some(match stage {
            AnalysisStage::Patterns if self.overview.is_partial => {
                self.patterns = Patterns::of(&index.shapes);
                self.outline(index);
                if !self.has_outline() {
                    self.outline_by_time(index);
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
                self.outline(index);
                find_folds(self, self.has_outline())
            }
            AnalysisStage::Folds(finder, is_final) => {
                self.folds = finder.folds;
                if !is_final && self.outline_by_time(index) {
                    find_folds(self, true)
                } else {
                    AnalysisStage::Closeup(FoldInspector::default())
                }
            }
            AnalysisStage::Closeup(inspector) => {
                self.keep(inspector.kept);
                self.find_traces(index);
                self.chart(index)
            }
            AnalysisStage::Charts(chart_builder) => {
                self.describe(index, &chart_builder.pattern_series);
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

    fn has_outline(&self) -> bool {
        self.sections().iter().any(|section| section.kind != SectionKind::Surround)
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
        let Self { patterns, starts, hidden, folds, traces, lanes, operations, transitions, .. } = self;
        FindingContext {
            index,
            log: LogText::new(index),
            patterns,
            pattern_series,
            sections: self.sections(),
            verdict: self.verdict,
            starts,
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

    /// A document inside a record is folded as a document, and the rest of the record around it.
    fn find_traces(&mut self, index: &Index) {
        let documents = || self.folds.iter().filter(|fold| fold.is_document());
        let mut borders = borders(index, self.sections());
        borders.extend(self.folds.iter().flat_map(|fold| [fold.start, fold.end + 1]));
        borders.sort_unstable();
        let mut documents = documents().peekable();
        let is_outside = |trace: &Fold| {
            while documents.next_if(|document| document.end < trace.start).is_some() {}
            documents.peek().is_none_or(|document| document.start > trace.start)
        };
        self.traces = fold::traces::find(index, &borders).into_iter().filter(is_outside).collect();
    }

    /// A tool's markers say most. Then come phases, headings and restarts.
    fn outline(&mut self, index: &Index) {
        let lines = RefCell::new(index.reader());
        let DialectSections { mut drafts, mut hidden } = index.markers.sections(&lines);
        if drafts.is_empty() {
            drafts = phase::sections(&self.lanes, index);
        }
        if drafts.is_empty() {
            let headings = index.markers.plain_sections(&lines);
            let restarts = outline::breaks::restarts_unless_headings(&headings, index, &self.patterns);
            self.starts = restarts.iter().map(|run| run.start).collect();
            drafts = if restarts.is_empty() { headings } else { restarts };
        }
        let mut sections = outline::build(drafts, index);
        if !self.overview.is_partial {
            self.verdict = outline::run_verdict::decide(index, &sections);
        }
        if self.verdict.is_some_and(|verdict| verdict.outcome == Outcome::Passed) {
            outline::run_verdict::excuse_failures(&mut sections);
        }
        // A section's own first line must stay, because its header stands for it.
        hidden.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        hidden.sort_unstable();
        (self.hidden, self.overview.failure, self.overview.sections) =
            (hidden, outline::first_failure(&sections), sections);
    }

    /// Regimes begin and end with folds. Failing those, other sections may cut through some: it says whether they do.
    fn outline_by_time(&mut self, index: &Index) -> bool {
        self.is_outlined_by_time = true;
        self.lanes.extend(phase::steady_periods(index, &self.patterns, &self.folds));
        let drafts = Some(phase::sections(&self.lanes, index)).filter(|drafts| !drafts.is_empty());
        self.overview.sections =
            outline::build(drafts.unwrap_or_else(|| outline::breaks::by_time(index, &self.patterns)), index);
        let is_cut = |border: &LineNo| {
            self.folds[..self.folds.partition_point(|fold| fold.start < *border)]
                .last()
                .is_some_and(|fold| fold.end >= *border)
        };
        borders(index, self.sections()).iter().any(is_cut)
    }

    fn describe(&mut self, index: &Index, pattern_series: &[PatternSeries]) {
        let in_documents = self.lines_in_documents(index);
        let has_words = |&(id, pattern): &(PatternId, &pattern::PatternEntry)| {
            pattern.count > in_documents[id as usize]
                && self.patterns.template(id, &index.shapes, "").contains(char::is_alphanumeric)
        };
        let describe = |(id, pattern): (PatternId, &pattern::PatternEntry)| {
            let (pattern::PatternEntry { level, count, first, last, .. }, series) =
                (*pattern, pattern_series.get(id as usize));
            Pattern {
                example: self.patterns.example(id, &index.shapes),
                level,
                count,
                first,
                last,
                times: series.and_then(|series| series.gaps.times()),
                rhythm: series.and_then(|series| series.gaps.rhythm()),
                sparkline: series.map(|series| series.sparkline.to_vec()).unwrap_or_default(),
            }
        };
        let is_frequent = |&(id, pattern): &(PatternId, &pattern::PatternEntry)| {
            pattern.count > 1 && (id as usize) < pattern_series.len()
        };
        let mut rare: Vec<_> = self.patterns.iter().filter(|pattern| !is_frequent(pattern)).collect();
        rare.sort_on(|(_, pattern)| (pattern.count, std::cmp::Reverse(pattern.level)));
        self.overview.rare_patterns =
            rare.into_iter().filter(has_words).take(MAX_RARE_PATTERNS).map(describe).collect();
        self.overview.patterns = self.patterns.iter().filter(is_frequent).filter(has_words).map(describe).collect();
        self.overview.repeating_patterns =
            self.patterns.iter().filter(|(_, pattern)| pattern.count > 1).filter(has_words).count() as u32;
        self.overview.common_fields = pattern::common_fields(&index.shapes);
        parse_notes::describe(index, &mut self.overview);
    }

    /// By pattern.
    fn lines_in_documents(&self, index: &Index) -> Vec<u32> {
        let mut counts = vec![0; self.patterns.all.len()];
        let documents = self.folds.iter().filter(|fold| fold.is_document());
        let lines = documents.flat_map(|fold| fold.start..=fold.end);
        lines.filter_map(|line| self.patterns.of_line(index, line)).for_each(|id| counts[id as usize] += 1);
        counts
    }
}
