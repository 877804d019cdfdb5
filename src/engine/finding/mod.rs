//! What stands out. Each kind proposes findings with a weight; here they are ranked, and those about one event merged.

mod changed;
mod clues;
mod crash;
mod errors;
mod failure;
mod flood;
mod http;
mod operations;
mod replaced;
mod scene;
mod silence;
mod stuck;
mod twice;

use logpleat_model::{Evidence, Finding, FindingKind, LineNo, Millis, Severity, SortOn};

pub use scene::Scene;

pub use scene::quote;

use crate::{pattern::PatternId, text::shorten};

type Kind = fn(&Scene) -> Vec<Proposal>;

/// Where tools give verdicts, only the first two of these are looked for: a test that passes may print anything.
const KINDS: [Kind; 12] = [
    failure::find,
    crash::find,
    crash::restarts,
    stuck::find,
    replaced::find,
    changed::find,
    operations::find,
    twice::find,
    http::find,
    errors::find,
    flood::find,
    silence::find,
];
const KINDS_WITH_VERDICTS: usize = 2;

const MAX_FINDINGS: usize = 20;
pub const MAX_EVIDENCE: usize = 8;
const MAX_EVIDENCE_BYTES: usize = 400;
/// What comes this soon before the worst problem may bear on it.
const NEAR: (Millis, u32) = (60_000, 200);
const NEARNESS_WEIGHT: u32 = 20;

pub struct Proposal {
    kind: FindingKind,
    severity: Severity,
    /// From about 10 for a curiosity to 100 for a failure.
    weight: u32,
    headline: String,
    detail: String,
    evidence: Vec<LineNo>,
    /// The patterns that it tells of. A weaker finding about the first of its own is then dropped.
    about: Vec<PatternId>,
}

impl Proposal {
    fn new(
        kind: FindingKind,
        weight: u32,
        headline: String,
        detail: String,
        lines: impl IntoIterator<Item = LineNo>,
    ) -> Self {
        Self {
            kind,
            severity: Severity::Notice,
            weight,
            headline,
            detail,
            evidence: first_distinct(lines, MAX_EVIDENCE),
            about: Vec::new(),
        }
    }

    fn problem_if(self, is_problem: bool) -> Self {
        Self { severity: if is_problem { Severity::Problem } else { Severity::Notice }, ..self }
    }

    fn about(self, patterns: impl IntoIterator<Item = PatternId>) -> Self {
        Self { about: patterns.into_iter().collect(), ..self }
    }
}

fn first_distinct(lines: impl IntoIterator<Item = LineNo>, most: usize) -> Vec<LineNo> {
    let mut seen = foldhash::HashSet::default();
    lines.into_iter().filter(|&line| seen.insert(line)).take(most).collect()
}

#[derive(Default)]
pub struct Inquiry {
    kinds_done: usize,
    proposals: Vec<Proposal>,
}

impl Inquiry {
    /// Looks for one kind, and gives the findings after the last.
    pub fn step(&mut self, scene: &Scene) -> Option<Vec<Finding>> {
        let Some(kind) =
            KINDS[..if scene.has_verdicts() { KINDS_WITH_VERDICTS } else { KINDS.len() }].get(self.kinds_done)
        else {
            return Some(rank(std::mem::take(&mut self.proposals), scene));
        };
        self.proposals.extend(kind(scene).into_iter().filter(|proposal| !proposal.evidence.is_empty()));
        self.kinds_done += 1;
        None
    }
}

fn rank(mut proposals: Vec<Proposal>, scene: &Scene) -> Vec<Finding> {
    let order = |proposal: &Proposal| (proposal.severity, std::cmp::Reverse(proposal.weight), proposal.evidence[0]);
    proposals.sort_on(order);
    let worst =
        proposals.first().filter(|worst| worst.severity == Severity::Problem && worst.kind != FindingKind::Failure);
    if let Some((onset, weight)) = worst.map(|worst| (worst.evidence[0], worst.weight)) {
        for proposal in &mut proposals[1..] {
            let line = proposal.evidence[0];
            let before =
                scene.between(line, onset).filter(|&before| before <= NEAR.0 && line < onset && onset - line <= NEAR.1);
            let Some(before) = before else { continue };
            proposal.weight = (proposal.weight + NEARNESS_WEIGHT).min(weight - 1);
            if proposal.kind == FindingKind::Changed {
                proposal.severity = Severity::Problem;
                proposal.detail += &format!(", {} before line {onset}", logpleat_model::wording::duration(before));
            }
        }
    }
    proposals.sort_on(order);

    let mut chosen: Vec<Proposal> = Vec::new();
    for proposal in proposals {
        let tells_of_it = |known: &Proposal| {
            proposal.about.first().is_some_and(|own| known.about.contains(own))
                || (known.evidence.contains(&proposal.evidence[0]) && proposal.kind != FindingKind::Failure)
        };
        if chosen.len() < MAX_FINDINGS && !chosen.iter().any(tells_of_it) {
            chosen.push(proposal);
        }
    }
    let evidence = |&line: &LineNo| Evidence { line, text: shorten(&scene.text(line), MAX_EVIDENCE_BYTES) };
    let finding = |Proposal { kind, severity, headline, detail, evidence: lines, .. }| Finding {
        kind,
        severity,
        headline,
        detail,
        time: scene.time_in_section(lines[0]),
        evidence: lines.iter().map(evidence).collect(),
    };
    chosen.into_iter().map(finding).collect()
}
