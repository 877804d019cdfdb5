//! Several runs of one job, as JSON and as Markdown.

use std::collections::{BTreeMap, btree_map::Entry};

use logpleat_engine::{Bundle, LogMasker};
use logpleat_model::{
    JobRuns, SectionKind,
    format::{self, fenced, printable},
};
use serde::Serialize;

use crate::{
    error::CliError,
    verdict::{Place, masked_overview},
};

const MAX_LISTED_TESTS: usize = 20;

/// Each run is given by its path.
#[derive(Serialize)]
pub struct JobReport {
    #[serde(skip)]
    headline: String,
    passed: Vec<String>,
    /// The runs of a group failed alike.
    failed: Vec<Vec<String>>,
    unknown: Vec<String>,
    tests: Vec<FailedTest>,
}

#[derive(Serialize)]
struct FailedTest {
    title: String,
    failed_in: Vec<Place>,
    #[serde(skip)]
    how_often: String,
}

impl JobReport {
    pub fn of(runs: &JobRuns, bundle: &Bundle, mut masker: Option<&mut LogMasker>) -> Result<Self, CliError> {
        let (mut titles, mut masked) = (Vec::new(), BTreeMap::new());
        for (title, places) in &runs.tests {
            let ((member, line), Some(masker)) = (places[0], &mut masker) else {
                titles.push(title.clone());
                continue;
            };
            // A title may be cut inside a secret, so it is taken from the masked log.
            let sections = match masked.entry(member) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(masked_overview(bundle, member, masker)?.sections),
            };
            let test = sections.iter().find(|section| section.start == line && section.kind == SectionKind::Test);
            titles.push(test.map_or(format!("the test at line {line}"), |test| test.title.clone()));
        }
        let mut path = |&member: &u32| {
            let path = &bundle.members()[member as usize].path;
            masker.as_mut().map_or(path.clone(), |masker| masker.mask_text(path))
        };
        let describe = |(title, (_, places)): (String, &(_, Vec<_>))| FailedTest {
            title,
            how_often: runs.how_often(places.len()),
            failed_in: places.iter().map(|(member, line)| Place { path: path(member), line: *line }).collect(),
        };
        Ok(Self {
            tests: titles.into_iter().zip(&runs.tests).map(describe).collect(),
            headline: runs.headline(),
            passed: runs.passed.iter().map(&mut path).collect(),
            failed: runs.failed.iter().map(|group| group.iter().map(&mut path).collect()).collect(),
            unknown: runs.unknown.iter().map(&mut path).collect(),
        })
    }

    pub fn markdown(&self) -> String {
        let failed = self.failed.iter().map(|group| (JobRuns::label(group.len()), group));
        let groups = failed.chain([("Passed", &self.passed), ("No outcome", &self.unknown)]);
        let groups =
            groups.filter(|group| !group.1.is_empty()).map(|(label, paths)| format!("{label}: {}", paths.join(", ")));
        let tests = self.tests.iter().take(MAX_LISTED_TESTS).map(|test| format!("{}  {}", test.how_often, test.title));
        let more = self.tests.len().saturating_sub(MAX_LISTED_TESTS) as u32;
        let more = (more > 0).then(|| format!("and {}", format::count(more, "more test")));
        let lines: String = groups.chain(tests).chain(more).map(|line| printable(&line) + "\n").collect();
        format!("**{}**\n\n{}\n", self.headline, fenced(&lines))
    }
}
