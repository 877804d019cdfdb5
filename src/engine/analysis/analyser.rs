//! Runs the analyses of an indexed log in order, and collects their results.
//!
//! [`Analyser`] is a state machine that does one step at a time: patterns, errors, states, events, chapters,
//! documents, habits, charts and findings. Its result is an [`Analysis`].

use std::collections::BTreeSet;

use logpleat_model::{
    CauseNote, Chart, FoldKind, LineNo, Overview, RowKey, Section, SectionKind, Severity, SortOn, Span, Timeline,
    TimelineRequest, WorkTally,
};

use super::overview::{
    coarseness::{self, Coarse},
    error_list, excerpt, parse_notes, pattern_lists,
};
use crate::{
    analysis::{
        chapter::{
            boundary::{ChapterModels, Survey},
            outline::{LogKind, MAX_SECTIONS, Outline, ProgramStructure, fail_last_steps},
            part::PartFinder,
            phase::{self, EventFinder, OperationLane, PhaseLane, StateFinder, Transitions},
            run::{self, Run},
            split,
        },
        errors::{self, Cause, ErrorFinder, ErrorGroups},
        finding::{Candidate, DetectorRun, FindingContext, LogText, evidence::LineModel},
        fold::{self, Block, DocumentFinder, HabitFinder, novelty},
        message::RunOutcome,
        pattern::Patterns,
        timeline::{self, ChartBuilder, PatternSeries, SpanSources},
    },
    read::{
        dialect::SectionDraft,
        index::{Index, StepStatus},
        source::ReadError,
    },
};

/// The lines in one step of a pass that uses only the index's columns. Such a step takes a few milliseconds.
const COLUMN_STEP_LINES: u32 = 32 << 12;
/// The causes of this many stack traces are read, the last ones. The row of any other names its root cause.
const MAX_CHAINS: usize = 300;
/// A partial analysis lists only this many frequent patterns, and as many rare ones.
const PARTIAL_PATTERNS: usize = 15;
/// A failure's reason counts as just under a section's header if it is within this many lines.
const MAX_LINES_TO_REASON: u32 = 10;

/// Everything that is known about a log beyond its index.
#[derive(Debug, Default)]
pub struct Analysis {
    /// How many lines were analysed. A growing log may have more by now.
    pub lines: LineNo,
    pub patterns: Patterns,
    /// Sorted. They never overlap, and each is wholly inside or outside any section.
    pub blocks: Vec<Block>,
    /// The exceptions of the traces that are in sight, sorted.
    pub causes: Vec<(LineNo, CauseNote)>,
    /// The marker lines that have no row outside raw mode, sorted.
    pub hidden_markers: Vec<LineNo>,
    /// The lines that keep their rows whatever is folded around them, sorted.
    pub kept_lines: Vec<LineNo>,
    /// A line of each record or document that is new, besides the first of each pattern.
    pub new_lines: Vec<LineNo>,
    /// The log names its sections itself, so they can be matched with those of another log.
    pub has_named_sections: bool,
    /// The outline, less what has moved to `hidden_markers`.
    outline: Outline,
    pub errors: ErrorGroups,
    pub runs: Vec<Run>,
    /// The parts of the runs.
    parts: Vec<SectionDraft>,
    /// The words of the lines at which the reader has split the log, or nothing.
    pub split: String,
    /// `kept_lines` without those that depend on the findings.
    pub(super) always_kept: Vec<LineNo>,
    /// All that the detectors proposed.
    pub(super) proposed: Vec<Candidate>,
    /// The facts behind the findings, ranked without a good run.
    pub candidates: Vec<Candidate>,
    /// The best line of each finding that the reader has dismissed or hidden.
    pub set_aside: BTreeSet<LineNo>,
    lanes: Vec<PhaseLane>,
    operations: Vec<OperationLane>,
    transitions: Transitions,
    pub spans: Vec<Span>,
    charts: Vec<Chart>,
    pattern_series: Vec<PatternSeries>,
    coarse: Vec<Coarse>,
    pub overview: Overview,
}

impl Analysis {
    pub fn timeline(&self, index: &Index, request: &TimelineRequest) -> Option<Timeline> {
        // A partial analysis has no patterns for the shapes that were read after it.
        let request =
            TimelineRequest { pattern: if self.overview.is_partial { None } else { request.pattern }, ..*request };
        timeline::window(index, &self.patterns, &self.charts, &self.spans, &request)
    }

    /// Whether the times say when the lines were written, and are not just dates that the log quotes.
    pub fn has_clock(&self) -> bool {
        self.outline.has_clock
    }

    pub fn is_of_program(&self) -> bool {
        self.outline.kind == LogKind::Program
    }

    pub fn sections(&self) -> &[Section] {
        &self.overview.sections
    }
}

enum AnalysisStage {
    Patterns,
    Errors(Box<ErrorFinder>),
    States(StateFinder),
    Events(Box<EventFinder>),
    Documents(Box<DocumentFinder>),
    Habits(HabitFinder),
    Charts(Box<ChartBuilder>),
    Findings(DetectorRun),
}

pub struct Analyser {
    stage: AnalysisStage,
    analysis: Analysis,
}

impl Analyser {
    pub fn new() -> Self {
        Self { stage: AnalysisStage::Patterns, analysis: Analysis::default() }
    }

    /// Returns an analyser for a log that is still being read. It finds only what is quick: patterns, charts, and the
    /// outline from markers or times.
    pub fn partial() -> Self {
        let mut analyser = Self::new();
        analyser.analysis.overview.is_partial = true;
        analyser
    }

    /// Does one step. After an error, the next call goes on without the stage's unread lines.
    pub fn step(&mut self, index: &Index) -> Result<StepStatus, ReadError> {
        let analysis = &mut self.analysis;
        let status = match &mut self.stage {
            AnalysisStage::Patterns => Ok(StepStatus::Ended),
            AnalysisStage::Errors(finder) => {
                Ok(StepStatus::ended_if(finder.step(index, &analysis.patterns, COLUMN_STEP_LINES)))
            }
            AnalysisStage::States(finder) => finder.step(index),
            AnalysisStage::Events(finder) => finder.step(index),
            AnalysisStage::Documents(finder) => finder.step(index, COLUMN_STEP_LINES).map(StepStatus::ended_if),
            AnalysisStage::Habits(finder) => finder.step(index, &analysis.patterns),
            AnalysisStage::Charts(chart_builder) => {
                Ok(StepStatus::ended_if(chart_builder.step(index, &analysis.patterns, COLUMN_STEP_LINES)))
            }
            AnalysisStage::Findings(detectors) => {
                let candidates = detectors.step(&analysis.finding_context(index));
                let has_ended = candidates.is_some();
                analysis.proposed = candidates.unwrap_or_default();
                Ok(StepStatus::ended_if(has_ended))
            }
        };
        if matches!(status, Ok(StepStatus::InProgress | StepStatus::Waiting)) {
            return status;
        }
        match analysis.finish_stage(index, std::mem::replace(&mut self.stage, AnalysisStage::Patterns)) {
            Some(next) => self.stage = next,
            None => return Ok(StepStatus::Ended),
        }
        status.map(|_| StepStatus::InProgress)
    }

    /// Returns the result. Call it once [`Self::step`] has returned [`StepStatus::Ended`].
    pub fn take(&mut self) -> Box<Analysis> {
        Box::new(std::mem::take(&mut self.analysis))
    }
}

impl Analysis {
    /// Stores the results of a stage. Returns the next stage, or `None` after the last.
    #[inline(never)]
    fn finish_stage(&mut self, index: &Index, stage: AnalysisStage) -> Option<AnalysisStage> {
        Some(match stage {
            AnalysisStage::Patterns if self.overview.is_partial => {
                self.patterns = Patterns::of(&index.shapes);
                self.start_outline(index);
                self.finish_outline(index);
                AnalysisStage::Charts(self.chart_builder(index))
            }
            AnalysisStage::Patterns => {
                self.patterns = Patterns::of(&index.shapes);
                self.start_outline(index);
                AnalysisStage::Errors(Box::new(ErrorFinder::new(index)))
            }
            AnalysisStage::Errors(finder) => {
                self.errors = finder.finish();
                self.note_coarse(Coarse::Traces, self.errors.is_coarse);
                AnalysisStage::States(StateFinder::new(index))
            }
            AnalysisStage::States(finder) => {
                self.lanes = finder.lanes(index);
                self.note_coarse(Coarse::Objects, finder.is_coarse());
                AnalysisStage::Events(Box::new(EventFinder::new(index)))
            }
            AnalysisStage::Events(finder) => {
                self.note_coarse(Coarse::Objects, finder.is_coarse());
                (self.operations, self.transitions) = finder.finish(index, &self.patterns);
                self.lanes.extend(self.transitions.lanes(index));
                self.find_chapters(index, ChapterModels::fitted());
                phase::confine_to_runs(&mut self.lanes, &mut self.operations, &self.runs, index);
                self.finish_outline(index);
                AnalysisStage::Documents(Box::new(DocumentFinder::new(index, self.sections())))
            }
            AnalysisStage::Documents(finder) => {
                let new: Vec<&Block> = novelty::documents(&finder.documents).collect();
                self.new_lines = new.iter().map(|document| document.start).collect();
                self.keep_visible(new.iter().flat_map(|document| novelty::document_lines(index, document)));
                self.blocks = fold::traces::find(index, self.sections(), &finder.documents);
                self.blocks.extend(finder.documents);
                self.blocks.retain(|block| {
                    index.digest.as_ref().is_none_or(|digest| digest.folds_block(block.start, block.end))
                });
                self.blocks.sort_on(|block| block.start);
                self.read_chains(index);
                AnalysisStage::Habits(HabitFinder::new(index, &self.patterns))
            }
            AnalysisStage::Habits(finder) => {
                self.note_coarse(Coarse::Outliers, finder.is_coarse());
                self.new_lines.extend(finder.finish().chain(novelty::troubles(index, &self.patterns, &self.errors)));
                AnalysisStage::Charts(self.chart_builder(index))
            }
            AnalysisStage::Charts(chart_builder) => {
                let pattern_series = &chart_builder.pattern_series;
                pattern_lists::fill(&mut self.overview, index, &self.patterns, pattern_series, &self.blocks);
                parse_notes::fill(&mut self.overview, index);
                self.note_coarse(Coarse::Messages, index.shapes.has_overflowed());
                self.note_coarse(Coarse::Sections, index.markers.is_full() || self.sections().len() >= MAX_SECTIONS);
                coarseness::fill(&mut self.overview, &self.coarse);
                error_list::fill(&mut self.overview, index, &self.errors, self.outline.has_clock);
                self.charts = chart_builder.charts();
                self.overview.timeline = self.timeline(index, &TimelineRequest::default());
                if self.overview.is_partial {
                    // The page draws each partial overview while the user scrolls, so its lists must be short.
                    self.overview.patterns.truncate(PARTIAL_PATTERNS);
                    self.overview.rare_patterns.truncate(PARTIAL_PATTERNS);
                    return None;
                }
                self.pattern_series = chart_builder.pattern_series;
                AnalysisStage::Findings(DetectorRun::default())
            }
            AnalysisStage::Findings(..) => {
                if let Some(digest) = &index.digest {
                    excerpt::finish(&mut self.overview, digest, index);
                    self.keep_visible(digest.marked.iter().copied().filter(|&line| excerpt::is_present(index, line)));
                    self.spans.retain(|_| index.gaps.is_empty());
                }
                self.choose_findings(index, None, &|_| false);
                self.open_at_reason();
                self.mark_failed_step(index);
                return None;
            }
        })
    }

    /// Finds the runs and their parts, unless a CI service has marked the steps.
    fn find_chapters(&mut self, index: &Index, models: &ChapterModels) {
        let Some(marked) = self.outline.marked_lines().filter(|_| run::is_continuous(index)) else { return };
        let (patterns, survey, is_build) = (&self.patterns, &Survey::of(index, &self.patterns), !self.is_of_program());
        if !is_build && !index.profile.timing.is_newest_first {
            self.runs = run::from_starts(index, &self.errors, &run::starts(index, patterns, survey, models));
        }
        let (errors, operations) = (&self.errors, &phase::nested(&self.operations));
        self.parts = PartFinder { index, patterns, errors, survey, marked: &marked, operations, is_build }
            .find(&self.runs, models);
    }

    /// Begins a chapter at each line that has the words of `split`, in place of the chapters that were found.
    pub fn set_split(&mut self, index: &Index, split: &str) {
        let failure = self.overview.failure;
        split.clone_into(&mut self.split);
        // An excerpt's outline is its sender's.
        if !index.gaps.is_empty() {
            return;
        }
        self.finish_outline(index);
        self.overview.failure = failure.map(|key| RowKey::line(key.line));
        let mut charts = self.chart_builder(index);
        while !charts.step(index, &self.patterns, COLUMN_STEP_LINES) {}
        self.charts = charts.charts();
        self.overview.timeline = self.timeline(index, &TimelineRequest::default());
        self.mark_failed_step(index);
    }

    /// Shows in which step a build failed. This follows the findings, which must not rest on a guess at the steps.
    fn mark_failed_step(&mut self, index: &Index) {
        let has_failed = self.outline.verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Failed);
        let Overview { findings, sections, .. } = &mut self.overview;
        let Some(first) = findings.first().filter(|first| has_failed && first.severity == Severity::Problem) else {
            return;
        };
        fail_last_steps(sections, first.line());
        for step in sections.iter().filter(|step| step.kind == SectionKind::Heading && step.has_failed()) {
            let bars = self.spans.iter_mut().filter(|span| (span.start, span.end) == (step.start, step.end));
            bars.for_each(|span| span.status = step.status);
        }
        self.overview.timeline = self.timeline(index, &TimelineRequest::default());
    }

    /// Returns the runs and the outline that other models give.
    #[cfg(feature = "fitting")]
    pub fn chapters_with(&self, index: &Index, models: &ChapterModels) -> (Vec<Run>, Vec<Section>) {
        let (patterns, errors, lanes) = (Patterns::of(&index.shapes), self.errors.clone(), self.lanes.clone());
        let mut analysis = Self { patterns, errors, lanes, operations: self.operations.clone(), ..Self::default() };
        analysis.start_outline(index);
        analysis.find_chapters(index, models);
        analysis.finish_outline(index);
        (analysis.runs, analysis.overview.sections)
    }

    fn chart_builder(&mut self, index: &Index) -> Box<ChartBuilder> {
        let outline = &self.outline;
        let (lanes, operations) =
            if outline.has_clock { (&self.lanes[..], &self.operations[..]) } else { Default::default() };
        let lanes = if self.is_of_program() { &self.lanes } else { lanes };
        self.spans = timeline::spans(index, &SpanSources { sections: self.sections(), lanes, operations });
        Box::new(ChartBuilder::new(index, &self.patterns, &self.spans, self.sections(), self.has_clock()))
    }

    /// Makes the log open at the first problem's evidence, not at the line that says that the run failed. It still opens
    /// at a section's header if the reason is just under that.
    fn open_at_reason(&mut self) {
        let Overview { findings, failure, .. } = &mut self.overview;
        let Some(first) = findings.first().filter(|first| first.severity == Severity::Problem) else {
            return;
        };
        let is_just_under = |key: RowKey| {
            key != RowKey::line(key.line) && (key.line..key.line + MAX_LINES_TO_REASON).contains(&first.line())
        };
        if !failure.is_some_and(is_just_under) {
            *failure = Some(RowKey::line(first.line()));
        }
    }

    pub fn finding_context<'a>(&'a self, index: &'a Index) -> FindingContext<'a> {
        let Self {
            pattern_series, patterns, runs, errors, hidden_markers, blocks, lanes, operations, transitions, ..
        } = self;
        FindingContext {
            index,
            log: LogText::new(index),
            patterns,
            pattern_series,
            sections: self.sections(),
            kind: self.outline.kind,
            verdict: self.outline.verdict,
            runs,
            errors,
            hidden_markers,
            blocks,
            lanes,
            operations,
            transitions,
            line_model: LineModel::fitted(),
            ranker: LineModel::ranker(),
            has_clock: self.has_clock(),
        }
    }

    /// Keeps in sight the causes in the first stack trace of each group of errors, with the program's own frames.
    fn read_chains(&mut self, index: &Index) {
        let is_folded = |line: LineNo| {
            let trace = fold::block_at(&self.blocks, index.columns.record_end(line));
            trace.is_some_and(|trace| trace.kind == FoldKind::Continuation { is_trace: true })
        };
        let firsts = self.errors.all.iter().rev().map(|group| group.first).filter(|&line| is_folded(line));
        let mut reader = index.reader();
        let causes: Vec<Cause> = firsts.take(MAX_CHAINS).flat_map(|line| errors::chain(&mut reader, line)).collect();
        self.keep_visible(causes.iter().flat_map(|cause| cause.own_frames.iter().copied().chain([cause.line])));
        self.causes = causes.iter().map(|cause| (cause.line, cause.note)).collect();
        self.causes.sort_on(|cause| cause.0);
    }

    fn note_coarse(&mut self, part: Coarse, is_coarse: bool) {
        if is_coarse && !self.coarse.contains(&part) {
            self.coarse.push(part);
        }
    }

    fn keep_visible(&mut self, lines: impl IntoIterator<Item = LineNo>) {
        self.always_kept.extend(lines);
    }

    fn start_outline(&mut self, index: &Index) {
        self.lines = index.columns.len();
        self.outline = Outline::of_markers(index, self.overview.is_partial);
        if let Some(digest) = index.digest.as_ref().filter(|_| !index.gaps.is_empty()) {
            self.outline.adopt(excerpt::outline(digest, index), digest.tally(), digest.times.is_some());
        }
        self.hidden_markers = std::mem::take(&mut self.outline.hidden_markers);
        self.runs = vec![Run::whole(index)];
    }

    /// Copies the sections to the overview. A program's are built anew from what is known by now.
    fn finish_outline(&mut self, index: &Index) {
        let split = split::drafts(index, &self.patterns, &self.split, &self.runs, &self.blocks);
        let Self { errors, runs, lanes, parts, outline, overview, .. } = self;
        self.has_named_sections = outline.add_chapters(index, &ProgramStructure { errors, runs, lanes, parts, split });
        overview.has_passed = outline.verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed);
        overview.work = WorkTally::of(&outline.sections, outline.tally, outline.are_counts_partial);
        (overview.sections, overview.failure, overview.tally) =
            (outline.sections.clone(), outline.first_failure, outline.tally);
    }
}
