//! Which steps, tests and tasks of the outline failed.

use foldhash::HashMap;
use logpleat_model::{LineNo, Section, SectionKind, SortOn};

use crate::analysis::finding::{
    FindingContext,
    limits::failure::{BRIEF_LINES, MAX_EXAMINED, MAX_STEPS},
};

/// A task's output names a failed test within this many lines, if at all.
const HEAD_LINES: usize = 10;

pub struct FailedWork<'a> {
    /// The innermost failed steps, in order, and then the step that was stopped.
    pub steps: Vec<&'a Section>,
    /// The innermost failed tests and tasks, in order.
    pub tests: Vec<FailedTest<'a>>,
    /// More tests failed than are listed.
    pub is_partial: bool,
}

/// One test or task that failed. A runner may report it in several sections.
pub struct FailedTest<'a> {
    /// The section with the best title.
    pub named: &'a Section,
    /// The section with the most output.
    pub fullest: &'a Section,
    /// The lines of brief sections that only announce the failure.
    pub announcements: Vec<LineNo>,
}

fn is_failed_work(section: &Section) -> bool {
    use SectionKind::{Body, Fixture, Object, Phase, Step};
    section.has_failed() && !matches!(section.kind, Body | Fixture | Step | Phase | Object)
}

impl<'a> FailedWork<'a> {
    pub fn of(context: &FindingContext<'a>) -> Self {
        let sections = context.sections;
        let inner = |at: usize| sections[at + 1..].iter().take_while(move |inner| inner.depth > sections[at].depth);
        let is_stage = |section: &Section| section.kind == SectionKind::Stage;
        let (mut steps, mut leaves) = (Vec::new(), Vec::new());
        for (at, section) in sections.iter().enumerate().filter(|(_, section)| is_failed_work(section)) {
            if is_stage(section) && !inner(at).any(|inner| inner.has_failed() && is_stage(inner)) {
                steps.push(section);
            } else if !inner(at).any(is_failed_work) {
                leaves.push(section);
            }
        }
        // In a merge, other files cut a step into segments.
        steps.retain(|step| step.interleave_id.is_none() || step.failure_line.is_some());
        steps.truncate(MAX_STEPS);
        let open_step = context.verdict.and_then(|verdict| verdict.open_step).map(|at| &sections[at]);
        steps.extend(open_step.filter(|open| steps.last().is_none_or(|failed| failed.end < open.start)));
        // A test that is interleaved with its subtests may lie beside them.
        let parents: foldhash::HashSet<&str> =
            leaves.iter().filter_map(|leaf| Some(leaf.title.rsplit_once('/')?.0)).collect();
        leaves.retain(|leaf| !parents.contains(leaf.title.as_str()));
        let is_partial = leaves.len() > MAX_EXAMINED;
        leaves.truncate(MAX_EXAMINED);
        Self { steps, tests: merge_reports(context, &leaves), is_partial }
    }
}

fn merge_reports<'a>(context: &FindingContext, leaves: &[&'a Section]) -> Vec<FailedTest<'a>> {
    let is_brief = |section: &Section| section.lines() <= BRIEF_LINES;
    let (brief, full): (Vec<&Section>, Vec<&Section>) = leaves.iter().partition(|leaf| is_brief(leaf));
    let mut tests: Vec<FailedTest> = Vec::new();
    // Each section's first lines are read once, however many announcements are looked for in them.
    let mut heads: HashMap<LineNo, Vec<String>> = HashMap::default();
    for section in full.into_iter().chain(brief) {
        let is_same_test = |known: &&mut FailedTest| {
            let other = known.fullest;
            let read_head = || (other.start..=other.end).take(HEAD_LINES).map(|line| context.log.text(line)).collect();
            let mut is_mentioned =
                || heads.entry(other.start).or_insert_with(read_head).iter().any(|text| text.contains(&section.title));
            let is_announcement = is_brief(section)
                && !is_brief(other)
                && (section.title.replace("::", ".").ends_with(&other.title)
                    || (other.kind != SectionKind::Test && is_mentioned()));
            other.title == section.title || is_announcement
        };
        match tests.iter_mut().find(is_same_test) {
            Some(known) if is_brief(section) => {
                if known.named.kind != SectionKind::Test {
                    known.named = section;
                }
                known.announcements.push(section.start);
            }
            Some(known)
                if section.resumes && section.failure_line.is_some() && section.lines() > known.fullest.lines() =>
            {
                known.fullest = section
            }
            Some(_) => {}
            None => tests.push(FailedTest { named: section, fullest: section, announcements: Vec::new() }),
        }
    }
    tests.sort_on(|test| test.fullest.start);
    tests
}
