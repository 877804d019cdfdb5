//! The job and the step that `gh run view --log` puts before each line of a GitHub Actions log.

use super::Wrapper;
use crate::read::{
    record::{LineStart, Record, parser::ParseContext, time::Timestamp},
    text::cut,
};

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "GitHub CLI prefixes",
    starts: LineStart::ALL,
    peel,
    samples: &[(
        "bake (rye)\tLight the oven\t\u{feff}2024-03-01T10:00:00.5000000Z lit",
        "2024-03-01T10:00:00.5000000Z |  |  | lit | job=bake (rye),step=Light the oven",
    )],
};

/// The runner writes seven decimals, which tells its lines from a table's rows.
const TIME_BYTES: usize = "2024-03-01T10:00:00.5000000Z".len();

fn peel<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let (job, rest) = cut(line, b'\t')?;
    let (step, rest) = cut(rest, b'\t')?;
    let rest = rest.trim_start_matches('\u{feff}');
    let (_, after_time) = Timestamp::parse_rfc3339(rest)?;
    (rest.len() - after_time.len() == TIME_BYTES && !after_time.starts_with('\t')).then(|| {
        record.add_source("job", job);
        record.add("step", step);
        rest
    })
}
