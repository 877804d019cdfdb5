//! The facts about the whole log that an excerpt carries, as JSON. An excerpt's own lines would give false counts,
//! durations and findings.
//!
//! Links store these types, so a member may be added but never changed. docs/links.md describes them.

use logpleat_model::{
    Exemption, Finding, FindingKind, Fingerprint, Level, LevelClass, LevelCounts, LineNo, Millis, Section, SectionKind,
    Severity, Status, TestTally, WorkTally,
};
use serde::{Deserialize, Serialize};

use super::DigestView;

const VERSION: u32 = 1;
/// Bounds on the numbers in a link, far from overflowing.
const MAX_MILLIS: Millis = 1 << 48;
const MAX_DEPTH: usize = 15;
/// The level of each of `Digest::records`.
const LEVELS: [Option<Level>; 5] = [Some(Level::Error), Some(Level::Warn), Some(Level::Info), Some(Level::Debug), None];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    #[serde(rename = "v")]
    pub version: u32,
    /// The size and the hash of the sender's file.
    pub file: (u64, String),
    /// The records by level: error, warn, info, debug and none.
    pub records: [u32; 5],
    pub times: Option<(Millis, Millis)>,
    /// Passed, failed and skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Option<[u32; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    pub work: Option<WorkTally>,
    /// The log says that its whole run passed.
    #[serde(skip_serializing_if = "is_default")]
    pub passed: bool,
    /// The filters that the link cannot hold, in words.
    #[serde(skip_serializing_if = "is_default")]
    pub filters: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    /// What the analysis of the whole log described coarsely.
    #[serde(skip_serializing_if = "is_default")]
    pub coarse: Option<String>,
    /// The first line and the count of each thing that the good run lacks.
    #[serde(rename = "new", skip_serializing_if = "is_default")]
    pub new_lines: Option<Vec<(LineNo, u32)>>,
    /// The first line of each mark. An excerpt's folds are not the sender's, and must not hide these.
    #[serde(skip_serializing_if = "is_default")]
    pub marked: Vec<LineNo>,
    #[serde(rename = "omitted", skip_serializing_if = "is_default")]
    pub omitted_findings: u32,
    /// How many findings the sender dismissed or hid.
    #[serde(rename = "dismissed", skip_serializing_if = "is_default")]
    pub set_aside: u32,
    pub findings: Vec<DigestFinding>,
    pub sections: Vec<DigestSection>,
    /// The first and last line of each document and trace that the excerpt has whole, sorted.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: Option<Vec<(LineNo, LineNo)>>,
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<DigestView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DigestFinding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub headline: String,
    pub detail: String,
    /// The evidence, best first.
    pub lines: Vec<LineNo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DigestSection {
    pub title: String,
    kind: SectionKind,
    pub lines: (LineNo, LineNo),
    /// The recipient works the depth out from the lines.
    #[serde(skip)]
    pub depth: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    status: Option<Status>,
    #[serde(default, skip_serializing_if = "is_default")]
    exemption: Option<Exemption>,
    #[serde(default, skip_serializing_if = "is_default")]
    millis: Option<Millis>,
    /// Errors and warnings.
    #[serde(default, skip_serializing_if = "is_default")]
    counts: (u32, u32),
    #[serde(default, skip_serializing_if = "is_default")]
    unfinished: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    resumes: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    titled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    open: bool,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Counts `lines` lines, of which as many as fit have these levels.
fn level_counts(lines: u32, records: impl IntoIterator<Item = u32>) -> LevelCounts {
    let mut counts = LevelCounts::default();
    LEVELS.into_iter().zip(records).for_each(|(level, count)| counts.add(level, count.min(lines - counts.total())));
    counts.add_continuations(lines - counts.total());
    counts
}

impl Digest {
    pub const MAX_NEW_LINES: usize = 50;

    pub fn new(
        file: &Fingerprint,
        counts: &LevelCounts,
        times: Option<(Millis, Millis)>,
        tally: Option<TestTally>,
    ) -> Self {
        Self {
            version: VERSION,
            file: (file.size, file.hash.clone()),
            records: LEVELS.map(|level| counts.get(LevelClass::of(level))),
            times,
            tests: tally.map(|tally| [tally.passed, tally.failed, tally.skipped]),
            ..Self::default()
        }
    }

    /// Returns `None` if the text is no digest. Anyone can write a link, so the times are checked.
    pub fn parse(json: &str) -> Option<Self> {
        let is_in_range = |(from, to): (Millis, Millis)| -MAX_MILLIS < from && from <= to && to < MAX_MILLIS;
        let is_valid = |digest: &Self| {
            digest.version == VERSION
                && digest.times.is_none_or(is_in_range)
                && digest.file.1.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        serde_json::from_str(json).ok().filter(is_valid)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint { size: self.file.0, hash: self.file.1.clone() }
    }

    pub fn counts(&self, lines: LineNo) -> LevelCounts {
        level_counts(lines, self.records)
    }

    pub fn tally(&self) -> Option<TestTally> {
        self.tests.map(|[passed, failed, skipped]| TestTally { passed, failed, skipped })
    }

    /// Whether a block may fold. A part of one would be given a false size.
    pub fn folds_block(&self, start: LineNo, end: LineNo) -> bool {
        self.blocks.as_ref().is_none_or(|blocks| blocks.binary_search(&(start, end)).is_ok())
    }

    /// Returns the sections that nest properly in a log of `lines` lines. `is_present` says whether the excerpt has a line.
    pub fn outline(&self, lines: LineNo, is_present: impl Fn(LineNo) -> bool) -> Vec<Section> {
        let (mut outline, mut parent_ends) = (Vec::<Section>::new(), Vec::new());
        for section in &self.sections {
            let (start, end) = section.lines;
            while parent_ends.pop_if(|parent_end| *parent_end < start).is_some() {}
            let is_nested = outline.last().map_or(1, |last| last.start) <= start
                && (start..=parent_ends.last().copied().unwrap_or(lines)).contains(&end);
            if is_nested && parent_ends.len() < MAX_DEPTH {
                outline.push(section.at_depth(parent_ends.len() as u8, is_present(start)));
                parent_ends.push(end);
            }
        }
        outline
    }
}

impl DigestSection {
    pub fn has_failed(&self) -> bool {
        self.status == Some(Status::Failed) && self.exemption.is_none()
    }

    fn at_depth(&self, depth: u8, has_first_line: bool) -> Section {
        let (start, end) = self.lines;
        Section {
            title: self.title.clone(),
            kind: self.kind,
            start,
            end,
            depth,
            status: self.status,
            exemption: self.exemption,
            failure_line: None,
            interleave_id: None,
            resumes: self.resumes,
            counts: level_counts(end - start + 1, [self.counts.0, self.counts.1]),
            time: None,
            duration: self.millis.filter(|millis| (0..MAX_MILLIS).contains(millis)),
            unfinished: self.unfinished,
            titled_by_line: self.titled && has_first_line,
            suggested_open: self.open,
        }
    }
}

impl From<&Section> for DigestSection {
    fn from(section: &Section) -> Self {
        Self {
            title: section.title.clone(),
            kind: section.kind,
            lines: (section.start, section.end),
            depth: section.depth,
            status: section.status,
            exemption: section.exemption,
            millis: section.duration,
            counts: (section.counts.errors(), section.counts.warnings()),
            unfinished: section.unfinished,
            resumes: section.resumes,
            titled: section.titled_by_line,
            open: section.suggested_open,
        }
    }
}

impl From<&Finding> for DigestFinding {
    fn from(finding: &Finding) -> Self {
        let Finding { kind, severity, headline, detail, evidence, .. } = finding.clone();
        Self { kind, severity, headline, detail, lines: evidence.iter().map(|evidence| evidence.line).collect() }
    }
}
