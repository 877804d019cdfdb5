//! Buildkite writes each line's time inside an escape sequence, so it is read before those are stripped.

use super::{WrapperId, WrapperSet};
use crate::read::record::{
    Record,
    time::{DateOptions, Timestamp},
};

pub fn peel(written: &str, record: &mut Record) {
    if let Some(millis) = written.strip_prefix("\x1b_bk;t=").and_then(|rest| rest.get(..13)) {
        (record.time, record.wrappers) =
            (Timestamp::parse_value(millis, DateOptions::default()), WrapperSet::only(WrapperId::Buildkite));
    }
}
