//! What the tool that fits the models needs from the engine. It is not a stable interface.

use logpleat_model::{Finding, LineNo, Section, SectionKind, Severity};
use strum::VariantArray;

pub use crate::analysis::{
    chapter::boundary::{ChapterKind, ChapterModels, Trees},
    finding::evidence::LineModel,
    message::{
        announcement::{Announcement, EVENTS, Event},
        gravity::{GRADES, Grade, GravityModel, HELD_OUT_MODEL},
        terms::{Terms, WEIGHT_SCALE},
    },
};
use crate::{
    Log,
    analysis::{
        chapter::{
            boundary::{Describer, Features, Survey},
            outline::LogKind,
            part::PartFinder,
            phase, run,
        },
        finding::{Candidate, DetectorRun, FindingContext, detect, evidence::features, render},
        message::Role,
    },
};

/// A line that the model may choose as the cause of a failed run.
pub struct CandidateLine {
    /// The line's number.
    pub line: LineNo,
    /// The line's text.
    pub text: String,
    /// The line states an error or names a failed test by itself.
    pub is_self_contained: bool,
    /// The other lines that its finding would lead with.
    pub also: Vec<LineNo>,
    /// The names and the values of the line's features.
    pub features: Vec<(String, f32)>,
}

fn context(log: &Log) -> Option<FindingContext<'_>> {
    log.analysis().map(|analysis| analysis.finding_context(&log.index))
}

/// Returns the lines that the model chooses among, or none unless the run failed.
pub fn candidate_lines(log: &Log) -> Vec<CandidateLine> {
    let Some(output) = context(log).as_ref().and_then(detect::read_output) else { return Vec::new() };
    let mut candidates: Vec<CandidateLine> = Vec::new();
    features::describe(&output, &mut |at, feature| {
        let line = &output.lines[at];
        match candidates.last_mut().filter(|last| last.line == line.line) {
            Some(last) => last.features.push((feature.to_owned(), 1.0)),
            None => candidates.push(CandidateLine {
                line: line.line,
                text: line.text.clone(),
                is_self_contained: line.kind.is_error() || matches!(line.kind, Role::FailedTest | Role::Located),
                also: Vec::new(),
                features: vec![(feature.to_owned(), 1.0)],
            }),
        }
    });
    candidates
}

/// Returns the candidates that the ranker weighs, each by its best line.
pub fn ranker_candidates(log: &Log) -> Vec<CandidateLine> {
    let Some(context) = context(log) else { return Vec::new() };
    let all: Vec<Candidate> = detect::detectors(&context).iter().flat_map(|detector| detector(&context)).collect();
    // A failure that a verdict states leaves the ranker nothing to decide.
    let is_decided =
        all.iter().any(|candidate| candidate.features.is_empty() && candidate.severity == Severity::Problem);
    let describe = |candidate: Candidate| CandidateLine {
        line: candidate.line(),
        text: context.log.text(candidate.line()),
        is_self_contained: true,
        also: candidate.evidence.iter().copied().take(3).skip(1).collect(),
        features: candidate.features.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
    };
    let is_weighed =
        |candidate: &Candidate| !is_decided && !candidate.features.is_empty() && !candidate.evidence.is_empty();
    all.into_iter().filter(is_weighed).map(describe).collect()
}

/// The findings that `log` has with other models of a build's lines and of the ranker.
pub fn findings_with(log: &Log, line_model: &LineModel, ranker: &LineModel) -> Vec<Finding> {
    let Some(context) = context(log).map(|context| FindingContext { line_model, ranker, ..context }) else {
        return Vec::new();
    };
    let mut detectors = DetectorRun::default();
    loop {
        if let Some(candidates) = detectors.step(&context) {
            return render::findings(
                &crate::analysis::finding::rank::rank(candidates, &context),
                &context.log,
                context.patterns,
            );
        }
    }
}

/// The places where a chapter of one kind may begin.
#[derive(Default)]
pub struct BoundaryTable {
    /// The features' names.
    pub names: Vec<String>,
    /// Each place's run, line and values.
    pub rows: Vec<(usize, LineNo, Vec<f32>)>,
}

/// Returns a table for each kind of chapter. The parts are those of runs that begin on `run_starts`.
pub fn boundaries(log: &Log, run_starts: &[LineNo]) -> [BoundaryTable; ChapterKind::VARIANTS.len()] {
    let mut tables: [BoundaryTable; ChapterKind::VARIANTS.len()] = Default::default();
    let mut add = |kind: ChapterKind, run: usize, line: LineNo, features: &Features| {
        let table = &mut tables[kind as usize];
        if let Some(names) = features.names.as_ref().filter(|_| table.names.is_empty()) {
            table.names = names.clone();
        }
        table.rows.push((run, line, features.values.clone()));
    };
    let has_steps =
        |context: &FindingContext| context.sections.iter().any(|section| section.kind == SectionKind::Stage);
    if let Some(context) = context(log).filter(|context| !has_steps(context) && run::is_continuous(context.index)) {
        let FindingContext { index, patterns, errors, kind, operations, .. } = context;
        let (survey, is_build) = (&Survey::of(index, patterns), kind == LogKind::Build);
        let named = || Features { names: Some(Vec::new()), ..Features::default() };
        let (mut describer, mut features) = (Describer::new(index, patterns, survey, false), named());
        for candidate in survey.candidates.iter().filter(|_| !is_build && !index.profile.timing.is_newest_first) {
            describer.describe(candidate, ChapterKind::Run, &mut features);
            add(ChapterKind::Run, 0, run::after_downtime(index, 1, candidate.line), &features);
        }
        let finder = PartFinder {
            index,
            patterns,
            errors,
            survey,
            marked: &[],
            operations: &phase::nested(operations),
            is_build,
        };
        let mut features = Vec::from_iter(ChapterKind::VARIANTS.iter().map(|_| named()));
        finder.propose(&run::from_starts(index, errors, run_starts), &mut features, |part, features| {
            add(part.kind, part.run, part.candidate.line, features);
        });
    }
    tables
}

/// The first lines of the runs, and the outline, that `log` has with other models of chapters.
pub fn chapters_with(log: &Log, models: &ChapterModels) -> (Vec<LineNo>, Vec<Section>) {
    let (runs, sections) =
        log.analysis().map(|analysis| analysis.chapters_with(&log.index, models)).unwrap_or_default();
    (runs.iter().map(|run| run.start).collect(), sections)
}
