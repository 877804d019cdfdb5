//! The limits and thresholds of the detectors. They decide what is proposed, and never what comes first.

use logpleat_model::Millis;

pub const MAX_FINDINGS: usize = 20;
pub const MAX_EVIDENCE: usize = 8;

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
    /// A line with no sign of trouble is quoted as the reason only if it is clearly likelier than every line with one.
    pub const PLAIN_LINE_FACTOR: f32 = 0.3;
    /// A runner's report of a failed test lies within this many lines after it says so.
    pub const REPORT_LINES: u32 = 30;
    /// Trouble that a failed test prints this often is evidence, however far from its report.
    pub const MIN_TROUBLE_REPEATS: usize = 3;
    pub const MAX_OTHER_TROUBLE: usize = 3;
    /// Another error is shown if the line model gives it this probability.
    pub const MIN_OTHER_PROBABILITY: f32 = 0.01;
    /// A shorter silence before the end of a step is not reported.
    pub const MIN_SILENCE: Millis = 60_000;
}

pub mod changed {
    use super::Millis;

    /// A change may bear on trouble that begins this soon after it, and has this many records.
    pub const NEAR_TIME: Millis = 60_000;
    pub const NEAR_LINES: u32 = 200;
    pub const MIN_LASTING_RECORDS: u32 = 10;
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

pub mod http {
    pub const LINES_OF_STATUS: usize = 3;
    /// An error may explain failing requests that begin within this many records.
    pub const LEAD_RECORDS: usize = 10;
}

pub mod operations {
    use super::Millis;

    pub const MIN_PEERS: usize = 3;
    /// An operation stands out if it takes this many times as long as its peers.
    pub const MIN_TIMES_LONGER: i64 = 10;
    pub const MIN_SLOW: Millis = 5000;
    /// With no peers, an operation must take this long and have errors inside.
    pub const MIN_SLOW_WITH_ERRORS: Millis = 30_000;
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
