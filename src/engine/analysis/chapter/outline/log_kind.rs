//! Decides what kind of log this is. All that treats builds and programs differently asks the answer given here.

use logpleat_model::{Section, SectionKind};

use super::RunVerdict;
use crate::read::index::Index;

/// A log is a build's if its steps, tasks and tests have at least one line in this many.
const WORK_DIVISOR: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LogKind {
    /// The output of CI, a build or tests. Work that passes may print anything, so the verdict and the line model judge it.
    Build,
    /// What a program logged while it ran. It has runs, phases and incidents.
    #[default]
    Program,
}

impl LogKind {
    pub(super) fn of(index: &Index, sections: &[Section], verdict: Option<RunVerdict>) -> Self {
        let is_work = |section: &&Section| {
            matches!(section.kind, SectionKind::Stage | SectionKind::Task | SectionKind::Test | SectionKind::Batch)
        };
        let work = || sections.iter().filter(is_work);
        let work_lines: u32 = work().filter(|section| section.depth == 0).map(Section::lines).sum();
        let is_mostly_work = work_lines >= index.columns.len() / WORK_DIVISOR && work().next().is_some();
        if is_mostly_work || verdict.is_some_and(|verdict| verdict.line.is_some()) {
            Self::Build
        } else {
            Self::Program
        }
    }
}
