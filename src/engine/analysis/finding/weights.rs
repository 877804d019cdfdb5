//! The weights and thresholds of the detectors and the ranker.
//!
//! These are set by hand. Two tables are fitted: `evidence/weights.tsv` for the lines of a failed build, and
//! `incident/weights.tsv` for a program's errors.

use logpleat_model::Millis;

pub const MAX_FINDINGS: usize = 20;
pub const MAX_EVIDENCE: usize = 8;

/// What a candidate's score is made of. A candidate has one of the kinds, and any of the adjustments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    // Kinds
    Failure,
    /// A failed step whose failed tests have findings of their own.
    StepSummary,
    /// An error in plain output that has no verdict.
    ErrorWithoutVerdict,
    Crash,
    Stuck,
    Replaced,
    FailedState,
    RepeatedStateChange,
    OverdueAmongManyPeers,
    FrequentServerErrors,
    Changed,
    RepeatedMessage,
    Slow,
    Stopped,
    Silence,
    ServerErrors,
    OverdueAmongFewPeers,
    /// An incident that is a problem.
    Incident,
    MinorIncident,
    Restarts,
    OtherTrouble,
    ClientErrors,
    Flood,
    Flaky,
    NewMessage,
    // Adjustments
    /// The value is the line model's probability for the best evidence line.
    CauseProbability,
    /// The error is in output with no clock, which the line model knows better than the incident model does.
    ToolOutput,
    /// A failure that comes after [`failure::BEFORE_STEP_SUMMARY`] likelier ones.
    LaterFailure,
    /// The value is the incident model's probability that this is what went wrong.
    IncidentProbability,
    /// The value is the message's share of the log, from 0 to 1.
    ShareOfLog,
    JustBeforeWorstProblem,
    NotInGoodRun,
    InGoodRun,
}

impl Feature {
    pub fn weight(self) -> f32 {
        match self {
            Self::Failure => 120.0,
            Self::StepSummary => 115.0,

            Self::Crash => 92.0,

            Self::Stuck => 90.0,
            Self::Replaced => 88.0,
            Self::FailedState => 85.0,
            Self::RepeatedStateChange => 80.0,
            Self::OverdueAmongManyPeers => 78.0,
            Self::Incident => 68.0,
            Self::FrequentServerErrors => 72.0,
            Self::ErrorWithoutVerdict => 66.0,
            Self::Changed => 60.0,
            Self::RepeatedMessage => 58.0,
            Self::Slow => 55.0,
            Self::Stopped => 50.0,
            Self::Silence => 48.0,
            Self::ServerErrors => 46.0,
            Self::OverdueAmongFewPeers => 45.0,
            Self::MinorIncident | Self::Restarts | Self::OtherTrouble => 40.0,
            Self::ClientErrors => 36.0,
            Self::Flood | Self::Flaky => 30.0,
            Self::NewMessage => 0.0,
            Self::CauseProbability => 1.0,
            Self::LaterFailure => -10.0,
            Self::IncidentProbability => 16.0,
            Self::JustBeforeWorstProblem | Self::ToolOutput => 20.0,
            Self::ShareOfLog => 50.0,
            Self::NotInGoodRun => 200.0,
            Self::InGoodRun => -200.0,
        }
    }
}

pub mod rank {
    use super::Millis;

    /// A candidate this close before the worst problem may bear on it.
    pub const NEAR_TIME: Millis = 60_000;
    pub const NEAR_LINES: u32 = 200;
    /// How many messages that the good run lacks become findings.
    pub const MAX_NEW_MESSAGES: usize = 3;
}

pub mod failure {
    use super::Millis;

    /// Failures past this many are not read.
    pub const MAX_EXAMINED: usize = 400;
    pub const MAX_STEPS: usize = 3;
    /// The summary of a failed step ranks after this many of the failures inside it.
    pub const BEFORE_STEP_SUMMARY: usize = 4;
    /// A section this short only announces a failure that another section explains.
    pub const BRIEF_LINES: u32 = 2;
    /// Lines this close together are one passage.
    pub const PASSAGE_LINES: u32 = 15;
    /// Evidence includes the likeliest line that is farther than this from the best.
    pub const NEIGHBOUR_LINES: u32 = 3;
    /// A line is evidence if its probability is at least this share of the best line's.
    pub const MIN_EVIDENCE_RATIO: f32 = 0.1;
    /// A line with no sign of trouble is quoted as the reason only if it is far likelier than every line with one.
    pub const PLAIN_LINE_FACTOR: f32 = 0.1;
    /// The same for a line that only has a word of failure, as a count of errors does.
    pub const FAILURE_WORD_FACTOR: f32 = 0.3;
    /// A runner's report of a failed test lies within this many lines after it says so.
    pub const REPORT_LINES: u32 = 30;
    /// Trouble that a failed test prints this often is evidence, however far from its report.
    pub const MIN_TROUBLE_REPEATS: usize = 3;
    pub const MAX_OTHER_TROUBLE: usize = 4;
    /// Another error is shown if the line model gives it this probability. A vaguer line needs more.
    pub const MIN_OTHER_PROBABILITY: f32 = 0.004;
    pub const MIN_VAGUE_PROBABILITY: f32 = 0.03;
    /// A shorter silence before the end of a step is not reported.
    pub const MIN_SILENCE: Millis = 60_000;
}

pub mod changed {
    pub const MAX_DIFFERENCES: usize = 3;
    pub const MAX_FINDINGS: usize = 2;
}

pub mod crash {
    pub const MAX_FINDINGS: usize = 3;
}

pub mod restarts {
    use super::Millis;

    pub const MIN_COUNT: usize = 3;
    /// A run that ends sooner than this did not get going.
    pub const SHORT_RUN: Millis = 120_000;
}

pub mod incident {
    use super::Millis;

    /// Only this many incidents are scored.
    pub const MAX_INCIDENTS: usize = 400;
    pub const MAX_FINDINGS: usize = 8;
    /// Groups of errors that start this close together, and occur about as often, are one incident.
    pub const JOIN_LINES: u32 = 6;
    pub const JOIN_TIME: Millis = 1000;
    /// The best incident is a problem if "nothing is wrong" is less likely than this.
    pub const MAX_CALM_PROBABILITY: f32 = 0.4;
    /// Another incident is a problem too from this probability.
    pub const MIN_OTHER_PROBABILITY: f32 = 0.15;
    /// Trouble below error level that is no problem is shown only if it repeats this often.
    pub const MIN_NOTABLE_COMPLAINTS: u32 = 10;
    pub const MIN_RETRIES: u32 = 3;

    /// A change is mentioned if it comes this soon before an incident.
    pub const CHANGE_RECORDS: usize = 30;
    pub const CHANGE_TIME: Millis = 60_000;
    /// An incident is said to have stopped only if the log goes on for this long without it.
    pub const MIN_RECORDS_AFTER_END: usize = 10;
    /// The log ends "there" if at most this many records follow.
    pub const MAX_LAST_RECORDS: usize = 3;
    pub const MIN_TIME_AFTER_END: Millis = 10_000;
}

pub mod flood {
    pub const MIN_LINES: u32 = 100;
    pub const MIN_SHARE_OF_TROUBLE: f32 = 0.15;
    pub const MIN_SHARE_OF_OTHER: f32 = 0.7;
    /// A message that spans less than one part in this many of the log's time is sudden.
    pub const SUDDEN_DIVISOR: i64 = 10;
}

pub mod http {
    pub const LINES_OF_STATUS: usize = 3;
    pub const MIN_ERRORS: u32 = 3;
    /// Server errors are a problem from one request in this many.
    pub const SERVER_ERROR_RATE: u64 = 50;
}

pub mod operations {
    use super::Millis;

    pub const MIN_PEERS: usize = 3;
    pub const MANY_PEERS: usize = 10;
    /// An operation stands out if it takes this many times as long as its peers.
    pub const MIN_TIMES_LONGER: i64 = 10;
    pub const MIN_SLOW: Millis = 5000;
    /// With no peers, an operation must take this long and have errors inside.
    pub const MIN_SLOW_WITH_ERRORS: Millis = 30_000;
}

pub mod replaced {
    pub const MIN_ROUNDS: u32 = 10;
    /// A message has stopped once it has missed this many periods. What starts within as many takes its place.
    pub const MISSED_PERIODS: i64 = 5;
    /// A message that ran for less than one part in this many of the log was never its normal state.
    pub const MIN_SHARE_DIVISOR: i64 = 5;
}

pub mod silence {
    use super::Millis;

    pub const MIN_GAP: Millis = 30_000;
    /// A longer gap is a clock being set, or logs of other days in one file.
    pub const MAX_GAP: Millis = 86_400_000;
    pub const MIN_LINES_ON_EACH_SIDE: u32 = 30;
    /// The gap is this many times as long as the next longest.
    pub const MIN_TIMES_LONGER: i64 = 10;
}

pub mod stuck {
    use super::Millis;

    pub const MIN_STAY: Millis = 60_000;
    /// An object is stuck if it stays this many times as long as is usual.
    pub const MIN_TIMES_LONGER: i64 = 5;
}

pub mod twice {
    /// How far before a change of state the lines that led to it are looked for.
    pub const LEAD_LINES: u32 = 8;
    /// Two words are taken as states if this many other objects go from one to the other once.
    pub const MIN_PEERS: usize = 3;
    pub const OBJECTS: std::ops::RangeInclusive<u32> = 8..=5000;
    pub const MAX_PATTERNS: usize = 12;
}
