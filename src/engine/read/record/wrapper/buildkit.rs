//! What Docker BuildKit puts before a step's output: `#STEP SECONDS `.

use super::Wrapper;
use crate::read::record::{LineStart, Record, pairs::is_number, parser::ParseContext};

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "BuildKit steps",
    starts: &[LineStart::Sign],
    peel,
    samples: &[("#12 3.456 [WARN] low", "| warn |  | low | step=#12")],
};

#[inline]
fn peel<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let (step, rest) = line.strip_prefix('#')?.split_once(' ')?;
    let (seconds, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let (whole, fraction) = seconds.split_once('.')?;
    [step, whole, fraction].into_iter().all(is_number).then(|| {
        record.add_source("step", &line[..=step.len()]);
        rest
    })
}
