//! What a detector proposes: typed facts, features and evidence lines. A candidate holds no sentence and no weight.
//!
//! Every `String` in the facts is the log's own text.

use logpleat_model::{FindingKind, LineNo, Millis, Rhythm, Section, SectionKind, Severity};

use super::limits::MAX_EVIDENCE;
use crate::analysis::{
    message::{CrashKind, RunOutcome},
    pattern::{PatternId, template_of},
};

/// What the ranker's model weighs: a name, and a value of about 0 to 1.
pub type Feature = (&'static str, f32);

#[derive(Clone, Debug)]
pub struct Candidate {
    pub facts: Facts,
    pub severity: Severity,
    /// It has none if a build's own verdict decides how serious it is.
    pub features: Vec<Feature>,
    /// How likely this is what went wrong, by the ranker's model or by the line model.
    pub probability: f32,
    /// Best first.
    pub evidence: Vec<LineNo>,
    /// Patterns covered. A lower candidate is dropped if its first pattern is here.
    pub patterns: Vec<PatternId>,
    /// The time of the first evidence line. The ranker sets it.
    pub time: Option<Millis>,
    pub is_in_good_run: bool,
}

impl Candidate {
    /// A notice with the first distinct `lines` as its evidence.
    pub fn new(facts: Facts, lines: impl IntoIterator<Item = LineNo>) -> Self {
        let (features, probability, patterns, time, is_in_good_run) = Default::default();
        let (severity, evidence) = (Severity::Notice, first_distinct(lines, MAX_EVIDENCE));
        Self { facts, severity, features, probability, evidence, patterns, time, is_in_good_run }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<f32>) -> Self {
        self.features.push((name, value.into()));
        self
    }

    pub fn problem_if(self, is_problem: bool) -> Self {
        Self { severity: if is_problem { Severity::Problem } else { Severity::Notice }, ..self }
    }

    pub fn covering(self, patterns: impl IntoIterator<Item = PatternId>) -> Self {
        Self { patterns: patterns.into_iter().collect(), ..self }
    }

    /// The test, task or step that failed.
    pub fn work(&self) -> Option<&Work> {
        if let Facts::Failure(facts) = &self.facts { facts.work.as_ref() } else { None }
    }

    pub fn line(&self) -> LineNo {
        self.evidence[0]
    }
}

/// Maps a count to a feature's value, so that each tenfold adds as much. `most` and more give 1.
pub fn magnitude(count: impl Into<f64>, most: u32) -> f32 {
    (count.into().max(0.0).ln_1p() / f64::from(most).ln_1p()).min(1.0) as f32
}

pub fn first_distinct(lines: impl IntoIterator<Item = LineNo>, most: usize) -> Vec<LineNo> {
    let mut seen = foldhash::HashSet::default();
    lines.into_iter().filter(|&line| seen.insert(line)).take(most).collect()
}

#[derive(Clone, Debug)]
pub enum Facts {
    Failure(FailureFacts),
    /// Trouble in a failed run, apart from the likeliest reason.
    OtherTrouble(Reason),
    Flaky {
        first_test: String,
        count: u32,
    },
    Crash {
        kind: CrashKind,
        first: LineNo,
        count: u32,
    },
    /// `first` and `last` are the first lines of the first and the last restart.
    Restarts {
        count: u32,
        first: LineNo,
        last: LineNo,
    },
    Stuck {
        state: ObjectState,
        stay: Millis,
        repeats: Option<u32>,
        usual: UsualStay,
    },
    FailedState(ObjectState),
    Changed(ChangeFacts),
    /// `peers` is their number and median length. `errors` is their number and the first.
    Slow {
        label: String,
        start: LineNo,
        took: Millis,
        peers: Option<(u32, Millis)>,
        errors: Option<(u32, LineNo)>,
    },
    Twice {
        lines: [LineNo; 2],
        step: RepeatedStep,
    },
    Http(HttpFacts),
    Incident(IncidentFacts),
    Silence {
        gap: Millis,
        next_longest: Millis,
        last: LineNo,
        next: LineNo,
    },
    /// The good run has no such message.
    New {
        first: LineNo,
        count: u32,
    },
}

impl Facts {
    /// All of the log's text that the facts hold.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Failure(facts) => Vec::from_iter(facts.work.as_mut().map(|work| &mut work.title)),
            Self::Stuck { state, .. } | Self::FailedState(state) => {
                state.object.iter_mut().chain([&mut state.phase]).collect()
            }
            Self::Changed(change) => vec![&mut change.path, &mut change.before, &mut change.after],
            Self::Twice { step: RepeatedStep::StateChange { object, from, to, .. }, .. } => vec![object, from, to],
            Self::Flaky { first_test: text, .. } | Self::Slow { label: text, .. } => vec![text],
            Self::OtherTrouble(_)
            | Self::Crash { .. }
            | Self::Restarts { .. }
            | Self::Twice { .. }
            | Self::Http(_)
            | Self::Incident(_)
            | Self::Silence { .. }
            | Self::New { .. } => Vec::new(),
        }
    }

    pub fn kind(&self) -> FindingKind {
        match self {
            Self::Failure(_) | Self::FailedState(_) => FindingKind::Failure,
            Self::Flaky { .. } => FindingKind::Flaky,
            Self::Crash { .. } => FindingKind::Crash,
            Self::Restarts { .. } => FindingKind::Restarts,
            Self::Stuck { .. } => FindingKind::Stuck,
            Self::Changed(_) => FindingKind::Changed,
            Self::Slow { .. } => FindingKind::Slow,
            Self::Twice { .. } => FindingKind::Twice,
            Self::Http(_) => FindingKind::Http,
            Self::Incident(IncidentFacts { end: IncidentEnd::EndedRuns { ended: 3.., .. }, .. }) => {
                FindingKind::Restarts
            }
            Self::Incident(IncidentFacts { is_crash: true, .. }) => FindingKind::Crash,
            Self::Incident(IncidentFacts { replaces: Some(_), .. }) => FindingKind::Replaced,
            Self::Incident(IncidentFacts { is_retry: true, .. }) => FindingKind::Retries,
            Self::Incident(_) | Self::OtherTrouble(_) => FindingKind::Errors,
            Self::Silence { .. } => FindingKind::Silence,
            Self::New { .. } => FindingKind::New,
        }
    }
}

#[derive(Clone, Debug)]
pub struct FailureFacts {
    /// The test, task or step. Without one, the failure is the whole run's.
    pub work: Option<Work>,
    /// `None` if the log has an error but no verdict.
    pub outcome: Option<RunOutcome>,
    /// The line that states a time limit that ran out.
    pub limit_line: Option<LineNo>,
    pub cause: Cause,
    /// How many tests or tasks failed for this reason.
    pub count: u32,
    /// More failed than were examined.
    pub is_count_partial: bool,
}

impl FailureFacts {
    /// Whether two runs failed in the same work and for the same reason, however long that took.
    pub fn matches(&self, other: &Self) -> bool {
        let key = |facts: &Self| {
            let signature = if let Cause::Stated { reason, .. } = &facts.cause { Some(reason.signature) } else { None };
            (facts.work.as_ref().map(|work| work.title.clone()), facts.outcome, signature)
        };
        key(self) == key(other)
    }
}

#[derive(Clone, Debug)]
pub struct Work {
    pub kind: SectionKind,
    pub title: String,
    pub duration: Option<Millis>,
}

impl Work {
    pub fn of(section: &Section) -> Self {
        Self { kind: section.kind, title: section.title.clone(), duration: section.duration }
    }

    /// The title, as another run would have it. A test keeps its numbers, which tell it from its siblings.
    pub fn template(&self) -> String {
        if self.kind == SectionKind::Test { self.title.clone() } else { template_of(&self.title, &[]) }
    }
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// `alike` counts the other lines of the step that give the same reason.
    Stated {
        reason: Reason,
        alike: u32,
    },
    /// No line gives a reason. `silence` is the time from the last output to the end.
    LastOutput {
        line: LineNo,
        silence: Option<Millis>,
    },
    NoOutput,
}

/// The lines that a sentence quotes.
#[derive(Clone, Debug)]
pub struct Reason {
    /// The line that names the failed test or the file, if the message does not.
    pub subject: Option<LineNo>,
    /// The message, and the lines that finish it.
    pub message: Vec<LineNo>,
    /// Equal for messages that differ only in their values.
    pub signature: u64,
}

#[derive(Clone, Debug)]
pub struct ObjectState {
    /// Without one, the state is the program's.
    pub object: Option<String>,
    pub phase: String,
    pub start: LineNo,
    /// How many other objects are in such a state.
    pub others: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum UsualStay {
    /// The longest that another object stayed in the phase.
    OfPeers(Millis),
    /// How many other phases the object had, and their total time.
    OfOtherPhases(u32, Millis),
}

#[derive(Clone, Debug)]
pub struct ChangeFacts {
    pub path: String,
    pub before: String,
    pub after: String,
    pub line: LineNo,
    pub differences: u32,
    pub document_lines: u32,
    /// How long after it lasting trouble began, and on which line.
    pub lead: Option<(Millis, LineNo)>,
}

#[derive(Clone, Debug)]
pub enum RepeatedStep {
    /// `message` led to the change both times.
    StateChange { object: String, from: String, to: String, message: Option<LineNo> },
    /// `others` objects had the message once.
    Message { others: u32 },
}

#[derive(Clone, Debug)]
pub struct HttpFacts {
    /// Each status with its count, the commonest first.
    pub statuses: Vec<(u32, u32)>,
    pub requests: u32,
    pub first: LineNo,
    pub last: LineNo,
}

#[derive(Clone, Debug)]
pub struct IncidentFacts {
    /// An index into the error groups.
    pub group: usize,
    /// The first line of the errors that began together with it. They are one incident.
    pub outbreak: LineNo,
    /// A hash of the message without its values.
    pub words: u64,
    /// How likely the message is to name a specific failure.
    pub specificity: f32,
    pub is_crash: bool,
    pub is_retry: bool,
    /// The line that says what went wrong, and any line that finishes it.
    pub message: Vec<LineNo>,
    /// The message above the stack trace, in the same record.
    pub logged_as: Option<LineNo>,
    /// The first lines of the earliest and the latest record.
    pub first: LineNo,
    pub last: LineNo,
    pub count: u32,
    /// The records have the same message, and not only the same pattern. It is known only for those that are shown.
    pub is_identical: bool,
    pub rhythm: Option<Rhythm>,
    /// The first line of a steady message that stopped for good when this began.
    pub replaces: Option<LineNo>,
    pub end: IncidentEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IncidentEnd {
    EndedRuns {
        ended: u32,
        runs: u32,
        includes_last: bool,
    },
    /// The records still come when the log ends.
    Ongoing,
    /// At most a few records follow the last.
    EndsLog,
    /// The work that failed succeeds on this line, after the last record.
    Recovered(LineNo),
    Unknown,
}
