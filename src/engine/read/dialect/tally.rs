//! The counts of tests that runners print at their end. Most runners list only some of their tests, so the sections
//! cannot be counted in their place.

use logpleat_model::TestTally;

use super::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "Test",
        "test result: ",
        "==",
        "Summary [",
        "Ran ",
        "OK",
        "FAILED (",
        "FAIL! ",
        "SUCCESS! ",
        "Failed! ",
        "Passed! ",
    ],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::DIGIT_FIRST],
        accepts: |text| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && text.len() < 100
                && text.split(' ').nth(1).is_some_and(|word| {
                    ["pass", "fail", "pend", "exam", "test", "skip", "flak"].iter().any(|start| word.starts_with(start))
                })
        },
    }),
    build_sections,
    samples: &[("Tests: 1 failed, 2 passed, 3 total", "")],
};

/// The runners' forms of tally. One runner may quote another's, so only the form with the most tests counts.
const FORMS: usize = 9;

/// The sum of the numbers that stand before or after one of `words`.
fn count(text: &str, words: &str) -> u32 {
    let tokens: Vec<&str> =
        text.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|token| !token.is_empty()).collect();
    let is_number_first = !is_match!(text, r"(?i)(?:failures|failed|tests|run|errors|skipped)(?:: +|=)\d+(?:[,.)]|$)");
    let number = |pair: &[&str]| {
        let (number, word) = if is_number_first { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        if crate::read::text::english::is_among(word, words) { number.parse::<u32>().ok() } else { None }
    };
    tokens.windows(2).filter_map(number).fold(0, u32::saturating_add)
}

/// Returns the form of a line, and whether its first number is a total.
fn form(text: &str) -> Option<(usize, bool)> {
    Some(match () {
        () if is_match!(text, r"^=+ \d+ \w+.* in [\d.]+ ?s") => (0, false),
        () if is_match!(text, r"^Tests:? +\d+ (?:failed|passed|skipped)") => (1, false),
        () if text.starts_with("test result: ") => (2, false),
        () if is_match!(text, r"^Summary \[.* tests? run: ") => (3, false),
        () if is_match!(text, r"^Ran \d+ tests? in|^(?:OK|FAILED) \([a-z]") => (4, true),
        () if is_match!(text, r"^Tests(?: run)?: \d+, .*\d\.?$|^OK \(\d+ tests?,")
            && !text.contains("Time elapsed") =>
        {
            (5, true)
        }
        () if is_match!(text, r"^(?:FAIL|SUCCESS)! -- |^(?:Failed|Passed)! +- ") => (6, false),
        () if is_match!(text, r"^\d+ (?:examples?, \d+ failure|tests? completed, )") => (7, true),
        () if is_match!(
            text,
            r"^\d+ (?:passing|failing|pending|passed|failed|skipped|flaky)(?: \([\d.]+ ?m?[sm]\))?$"
        ) =>
        {
            (8, false)
        }
        () => return None,
    })
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // For each form, the total, and the numbers passed, failed and skipped.
    let mut sums = [[0_u32; 4]; FORMS];
    for marker in markers {
        let text = marker.text.trim();
        let Some((form, has_total)) = form(text) else { continue };
        let total = if has_total { count(text, "test tests run example examples") } else { 0 };
        let failed = count(text, "failed failing failure failures error errors");
        let counts = [total, count(text, "passed passing flaky"), failed, count(text, "skipped ignored pending")];
        sums[form].iter_mut().zip(counts).for_each(|(sum, count)| *sum = sum.saturating_add(count));
    }
    let tally = |[total, passed, failed, skipped]: [u32; 4]| TestTally {
        passed: passed.max(total.saturating_sub(failed).saturating_sub(skipped)),
        failed,
        skipped,
    };
    builder.tally = sums.map(tally).into_iter().filter(|tally| tally.total() > 0).max_by_key(TestTally::total);
}
