//! Every weight and threshold of the detectors and the ranker.
//!
//! These are set by hand. The weights of the lines in a failed build are fitted, and are in `evidence/weights.tsv`.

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
    FailingRestarts,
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
    Errors,
    Restarts,
    OtherTrouble,
    ClientErrors,
    Flood,
    Flaky,
    NewMessage,
    // Adjustments
    /// The value is the line model's probability for the best evidence line.
    CauseProbability,
    /// A failure that comes after [`failure::BEFORE_STEP_SUMMARY`] likelier ones.
    LaterFailure,
    /// The value is the count's logarithm to base 2, up to [`errors::MAX_COUNT_DOUBLINGS`].
    CountDoublings,
    HasTrace,
    ReachesEndOfLog,
    Retry,
    FirstOfManyErrors,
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
            Self::FailingRestarts => 94.0,
            Self::Crash => 92.0,
            Self::ErrorWithoutVerdict => 91.0,
            Self::Stuck => 90.0,
            Self::Replaced => 88.0,
            Self::FailedState => 85.0,
            Self::RepeatedStateChange => 80.0,
            Self::OverdueAmongManyPeers => 78.0,
            Self::FrequentServerErrors => 72.0,
            Self::Changed => 60.0,
            Self::RepeatedMessage => 58.0,
            Self::Slow => 55.0,
            Self::Stopped => 50.0,
            Self::Silence => 48.0,
            Self::ServerErrors => 46.0,
            Self::OverdueAmongFewPeers => 45.0,
            Self::Errors | Self::Restarts | Self::OtherTrouble => 40.0,
            Self::ClientErrors => 36.0,
            Self::Flood | Self::Flaky => 30.0,
            Self::NewMessage => 0.0,
            Self::CauseProbability => 1.0,
            Self::LaterFailure => -10.0,
            Self::CountDoublings => 3.0,
            Self::HasTrace => 8.0,
            Self::ReachesEndOfLog => 18.0,
            Self::Retry => 4.0,
            Self::FirstOfManyErrors | Self::JustBeforeWorstProblem => 20.0,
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
    /// A runner's report of a failed test lies within this many lines after it says so.
    pub const REPORT_LINES: u32 = 30;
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
    pub const MAX_MESSAGES: usize = 50;
}

pub mod restarts {
    use super::Millis;

    pub const MIN_COUNT: usize = 3;
    /// A run that ends sooner than this did not get going.
    pub const SHORT_RUN: Millis = 120_000;
}

pub mod errors {
    use super::Millis;

    pub const MAX_PATTERNS: usize = 200;
    pub const MAX_FINDINGS: usize = 8;
    pub const MIN_RETRIES: u32 = 3;
    pub const MIN_BURST: u32 = 10;
    /// Lines this close in time are one burst. Without times, lines this close in number are.
    pub const BURST_GAP_TIME: Millis = 10_000;
    pub const BURST_GAP_LINES: u32 = 5;
    pub const MAX_COUNTED_BURSTS: usize = 6;
    /// Errors that start this close together, and occur about as often, are one event.
    pub const EVENT_LINES: u32 = 6;
    pub const EVENT_TIME: Millis = 1000;
    pub const MAX_COUNT_DOUBLINGS: u32 = 5;
    /// With more events than this, the first may be what the rest follow from.
    pub const MANY_EVENTS: usize = 3;
    /// An error that spans less than this fraction of the log's time is brief.
    pub const BRIEF_FRACTION: Millis = 20;
}

pub mod flood {
    use super::Millis;

    pub const MIN_LINES: u32 = 100;
    pub const MIN_SHARE_OF_TROUBLE: f32 = 0.15;
    pub const MIN_SHARE_OF_OTHER: f32 = 0.7;
    /// A message that spans less than this fraction of the log's time is sudden.
    pub const SUDDEN_FRACTION: Millis = 10;
}

pub mod http {
    /// Only this many requests are read.
    pub const MAX_REQUESTS: usize = 200_000;
    pub const MIN_ERRORS: u32 = 3;
    /// Server errors are a problem from one request in this many.
    pub const SERVER_ERROR_RATE: u32 = 50;
}

pub mod operations {
    use super::Millis;

    pub const MIN_PEERS: usize = 3;
    pub const MANY_PEERS: usize = 10;
    pub const FACTOR: Millis = 10;
    pub const MIN_SLOW: Millis = 5000;
    /// With no peers, an operation must take this long and have errors inside.
    pub const MIN_SLOW_WITH_ERRORS: Millis = 30_000;
}

pub mod replaced {
    use super::Millis;

    pub const MIN_ROUNDS: u32 = 10;
    /// A message has stopped once it has missed this many periods. What starts within as many takes its place.
    pub const PERIODS: Millis = 5;
    /// A message that ran for less than this fraction of the log was never its normal state.
    pub const MIN_FRACTION: Millis = 5;
}

pub mod silence {
    use super::Millis;

    pub const MIN_GAP: Millis = 30_000;
    /// A longer gap is a clock being set, or logs of other days in one file.
    pub const MAX_GAP: Millis = 86_400_000;
    pub const MIN_LINES_ON_EACH_SIDE: u32 = 30;
    /// The gap is this many times as long as the next longest.
    pub const FACTOR: Millis = 10;
}

pub mod stuck {
    use super::Millis;

    pub const MIN_STAY: Millis = 60_000;
    pub const FACTOR: Millis = 5;
}

pub mod twice {
    /// How far before a change of state the lines that led to it are looked for.
    pub const LEAD_LINES: u32 = 8;
    pub const OBJECTS: std::ops::RangeInclusive<u32> = 8..=5000;
    pub const MAX_PATTERNS: usize = 12;
}
