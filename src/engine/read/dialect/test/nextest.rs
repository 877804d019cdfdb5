//! cargo nextest: `STATUS [ 0.011s] BINARY TEST`, with a failed test's output under its line.

use logpleat_model::{SectionKind::Test, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["Summary ["],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Pair(b"s]")],
        accepts: |text| {
            text.starts_with(|first: char| first.is_ascii_uppercase())
                && contains!(text.get(..40).unwrap_or(text), "s] ")
        },
    }),
    build_sections,
    samples: &[
        (
            "    PASS [   0.011s] (1/3) shop mixes\n  TRY 1 FAIL [   1.000s] shop proves\n  stderr ───\n\
             \x20   flat\n  TRY 2 PASS [   1.000s] shop proves\n    FAIL [   2.500s] (3/3) shop::oven bakes\n\
             \x20   running 1 test\n    test bakes ... FAILED\n\
             \x20Summary [   4.5s] 3 tests run: 2 passed, 1 failed\n    FAIL [   2.500s] (3/3) shop::oven bakes",
            "1-1 shop mixes (passed, 11 ms); 2-4 shop proves (failed, retried, 1000 ms); \
         5-5 shop proves (passed, 1000 ms); 6-8 shop::oven bakes (failed, 2500 ms)",
        ),
        (
            " FAIL + LEAK [   0.300s] shop mixes\n   LEAK-FAIL [   0.200s] shop proves\n   TRY 2 TMT [   9.000s] shop bakes",
            "1-1 shop mixes (failed, 300 ms); 2-2 shop proves (failed, 200 ms); 3-3 shop bakes (failed, 9000 ms)",
        ),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut summary_line = None;
    for &MarkerLine { line, text } in markers {
        let Some([word, took, name]) = groups!(
            text,
            r"^\s*(?:TRY \d+ )?(Summary|PASS|LEAK|SKIP|FAIL(?: \+ LEAK)?|LEAK-FAIL|SIG[A-Z]+|TIMEOUT|TMT|ABORT|FLAKY \S+) \[ *([\d.]*)s?\] (?:\([^)]*\) )?(.+)"
        ) else {
            continue;
        };
        builder.close_to(0, line - 1);
        // The summary lists the failures again.
        if word == "Summary" || summary_line.is_some_and(|summary| summary + 1 == line) {
            summary_line = Some(line);
            continue;
        }
        match word {
            "PASS" | "LEAK" => builder.add(Test, name, line, line).set_result(Status::Passed, seconds(took)),
            "SKIP" => builder.add(Test, name, line, line).set_result(Status::Skipped, None),
            _ if word.starts_with("FLAKY") => continue,
            _ => builder.open(Test, name, line).set_result(Status::Failed, seconds(took)),
        };
    }
    builder.exempt_retries();
}
