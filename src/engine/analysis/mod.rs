//! Runs the analyses in order, a short step at a time, and gathers what they find.

mod remarks;

use std::cell::RefCell;

use logpleat_model::{Chart, FoldKind, LineNo, Overview, Pattern, Section, Span, Timeline, TimelineRequest};

use crate::{
    dialect::{Draft, Found},
    index::Index,
    outline,
    pattern::{self, Fold, FoldFinder, Patterns},
    phase::{self, Lane, StateFinder},
    source::ReadError,
    timeline::{self, Charter, Course},
};

/// Each of these takes a few milliseconds.
const COLUMN_STEP_LINES: u32 = 100_000;
const READING_STEP_LINES: u32 = 10_000;

#[derive(Debug, Default)]
pub struct Analysis {
    pub patterns: Patterns,
    /// In order, never overlapping, and each wholly inside or outside any section.
    pub folds: Vec<Fold>,
    /// The same holds of these, which may also lie inside one of the `folds`.
    pub traces: Vec<Fold>,
    /// In order, the markers that have no row outside raw mode.
    pub hidden: Vec<LineNo>,
    pub spans: Vec<Span>,
    charts: Vec<Chart>,
    pub overview: Overview,
}

impl Analysis {
    pub fn timeline(&self, index: &Index, request: &TimelineRequest) -> Option<Timeline> {
        timeline::window(index, &self.patterns, &self.charts, &self.spans, request)
    }

    pub fn sections(&self) -> &[Section] {
        &self.overview.sections
    }
}

enum Stage {
    Patterns,
    States(StateFinder),
    Folds(FoldFinder, Vec<Lane>),
    Charts(Box<Charter>),
}

pub struct Analyser {
    stage: Stage,
    found: Analysis,
}

impl Analyser {
    pub fn new() -> Self {
        Self { stage: Stage::Patterns, found: Analysis::default() }
    }

    /// Gives the analysis with its last step. After an error it can go on, without what it could not read.
    pub fn step(&mut self, index: &Index) -> Result<Option<Analysis>, ReadError> {
        let found = &mut self.found;
        match &mut self.stage {
            Stage::Patterns => {
                found.patterns = Patterns::of(&index.shapes);
                self.stage = Stage::States(StateFinder::new(index));
            }
            Stage::States(finder) => match finder.step(index, READING_STEP_LINES) {
                Ok(false) => {}
                ended => {
                    let lanes = if ended.is_ok() { finder.lanes(index) } else { Vec::new() };
                    found.outline(index, &lanes);
                    self.stage = Stage::Folds(FoldFinder::new(index, borders(index, found.sections())), lanes);
                    ended?;
                }
            },
            Stage::Folds(finder, lanes) => {
                if finder.step(index, &found.patterns, COLUMN_STEP_LINES) {
                    found.folds = std::mem::take(&mut finder.folds);
                    found.add_regimes(index, lanes);
                    found.traces = pattern::traces::find(index, &borders(index, found.sections()));
                    found.spans = timeline::spans(index, found.sections(), lanes);
                    self.stage =
                        Stage::Charts(Box::new(Charter::new(index, &found.patterns, &found.spans, found.sections())));
                }
            }
            Stage::Charts(charter) => {
                if charter.step(index, &found.patterns, COLUMN_STEP_LINES) {
                    found.describe(index, &charter.courses);
                    found.charts = charter.charts();
                    found.overview.timeline = found.timeline(index, &TimelineRequest::default());
                    return Ok(Some(std::mem::take(found)));
                }
            }
        }
        Ok(None)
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
    /// A tool's markers say most. Then come phases, headings and restarts.
    fn outline(&mut self, index: &Index, lanes: &[Lane]) {
        let lines = RefCell::new(index.reader());
        let Found { mut drafts, mut hidden } = index.markers.sections(&lines);
        let others: [&dyn Fn() -> Vec<Draft>; 3] =
            [&|| phase::sections(lanes, index), &|| index.markers.plain_sections(&lines), &|| {
                outline::breaks::restarts(index, &self.patterns)
            }];
        if drafts.is_empty() {
            drafts = others.iter().map(|find| find()).find(|drafts| !drafts.is_empty()).unwrap_or_default();
        }
        let sections = outline::build(drafts, index);
        // A section's own first line must stay, because its header stands for it.
        hidden.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        hidden.sort_unstable();
        (self.hidden, self.overview.failure, self.overview.sections) =
            (hidden, outline::first_failure(&sections), sections);
    }

    /// Regimes begin and end with folds, so the folds stand as they are.
    fn add_regimes(&mut self, index: &Index, lanes: &mut Vec<Lane>) {
        if self.sections().iter().all(|section| section.kind == logpleat_model::SectionKind::Surround) {
            lanes.extend(phase::regimes(index, &self.patterns, &self.folds));
            let drafts = Some(phase::sections(lanes, index)).filter(|drafts| !drafts.is_empty());
            self.overview.sections = outline::build(
                drafts.unwrap_or_else(|| outline::breaks::by_time(index, &self.patterns, &self.folds)),
                index,
            );
        }
    }

    fn describe(&mut self, index: &Index, courses: &[Course]) {
        let in_documents = self.lines_in_documents(index);
        let is_listed = |&(id, pattern): &(usize, &pattern::Pattern)| {
            pattern.count > in_documents[id].max(1)
                && pattern.template(&index.shapes, "").contains(char::is_alphanumeric)
        };
        let listed = || self.patterns.all.iter().enumerate().filter(is_listed);
        let describe = |(id, pattern): (usize, &pattern::Pattern)| {
            let course = courses.get(id)?;
            let pattern::Pattern { level, count, first, last, .. } = *pattern;
            let (times, rhythm, sparkline) = (course.beats.times(), course.beats.rhythm(), course.sparkline.to_vec());
            Some(Pattern {
                example: pattern.example(&index.shapes),
                level,
                count,
                first,
                last,
                times,
                rhythm,
                sparkline,
            })
        };
        self.overview.patterns = listed().map_while(describe).collect();
        self.overview.repeating_patterns = listed().count() as u32;
        self.overview.common_fields = pattern::common_fields(&index.shapes);
        remarks::describe(index, &mut self.overview);
    }

    /// By pattern.
    fn lines_in_documents(&self, index: &Index) -> Vec<u32> {
        let mut counts = vec![0; self.patterns.all.len()];
        let documents = self.folds.iter().filter(|fold| fold.kind == FoldKind::Document);
        let lines = documents.flat_map(|fold| fold.start..=fold.end);
        lines.filter_map(|line| self.patterns.of_line(index, line)).for_each(|id| counts[id as usize] += 1);
        counts
    }
}
