//! Runners that list their failures at the end as `1) NAME`: Mocha and Cypress, RSpec, PHPUnit and Playwright.

use logpleat_model::{Exemption, LineNo, SectionKind::Test, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "Failures:",
        "Pending:",
        "There was ",
        "There were ",
        "Finished in ",
        "FAILURES!",
        "ERRORS!",
        "OK, but ",
        "(Results)",
    ],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::DIGIT_FIRST],
        accepts: |text| {
            let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
            rest.len() < text.len()
                && [") ", " failing", " passing", " failed", " flaky", " passed"]
                    .iter()
                    .any(|start| rest.starts_with(start))
        },
    }),
    build_sections,
    samples: &[
        (
            "  Oven\n    1) bakes\n  1 passing (9ms)\n  2 failing\n\n  1) Oven\n       bakes:\n     Error: cold\n\
             \x20     at oven.js:3:1\n\n  2) Till adds:\n     Error: short\n      at till.js:9:1\nnpm ERR! Test failed.",
            "6-10 Oven bakes (failed); 11-13 Till adds (failed)",
        ),
        (
            "Pending:\n  1) Oven glazes\nFailures:\n\n  1) Oven bakes\n     Failure/Error: heat\n\nFinished in 0.1 seconds",
            "5-7 Oven bakes (failed)",
        ),
        (
            "There was 1 error:\n\n1) OvenTest::testBakes\nno gas\n\nThere was 1 skipped test:\n\n1) OvenTest::testGlazes\nERRORS!",
            "3-5 OvenTest::testBakes (failed)",
        ),
        (
            "  1) [firefox] › shop.spec.ts:4:5 › sells ─────\n    Error: closed\n  2) shop.spec.ts:9:5 › counts ─────\n\
             \x20   Error: slow\n  1 failed\n    [firefox] › shop.spec.ts:4:5 › sells ───\n  1 flaky\n    shop.spec.ts:9:5 › counts ───",
            "1-2 [firefox] › shop.spec.ts:4:5 › sells (failed); 3-4 shop.spec.ts:9:5 › counts (failed, retried)",
        ),
        ("To bake:\n1) light the oven\n2) wait", ""),
    ],
};

/// Mocha gives a line to each enclosing suite.
const MAX_TITLE_LINES: LineNo = 8;
/// Nothing closes Mocha's last failure, so it ends with its stack trace, which is looked for in this many lines.
const MAX_REPORT_LINES: LineNo = 200;

/// The list of failures that is being read.
#[derive(Clone, Copy)]
struct FailureList {
    next_number: u32,
    /// Mocha says how many failures follow.
    mocha_count: Option<u32>,
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut list: Option<FailureList> = None;
    for &MarkerLine { line, text } in markers {
        let text = text.trim();
        let Some((number, name)) =
            groups!(text, r"^(\d+)\) +(.*)").and_then(|[number, name]| Some((number.parse().ok()?, name)))
        else {
            builder.close_to(0, line - 1);
            let mocha_count = groups!(text, r"^(\d+) failing$").and_then(|[count]| count.parse().ok());
            let has_failures =
                mocha_count.is_some() || is_match!(text, r"^Failures:$|^There (?:was|were) \d+ (?:failure|error)s?:$");
            list = has_failures.then_some(FailureList { next_number: 1, mocha_count });
            if let Some([count]) = groups!(text, r"^(\d{1,3}) flaky$") {
                exempt_flaky(builder, line, count.parse().unwrap_or(0));
            }
            continue;
        };
        let is_playwright = is_match!(name, r"\.[cm]?[jt]sx?:\d+:\d+ › ");
        let is_next = list.is_some_and(|list| list.next_number == number);
        if !is_playwright && !is_next {
            continue;
        }
        let mocha_count = list.and_then(|list| list.mocha_count);
        let title = if mocha_count.is_some() {
            mocha_title(builder, name, line)
        } else {
            name.trim_end_matches([' ', '─', '=']).to_owned()
        };
        builder.open_at(0, Test, &title, line).set_result(Status::Failed, None).is_report = true;
        list = list.map(|list| FailureList { next_number: number + 1, ..list });
        if mocha_count == Some(number) {
            builder.close_to(0, trace_end(builder, line));
            list = None;
        }
    }
}

/// Joins the lines of a name, of which the last ends in a colon.
fn mocha_title(builder: &SectionBuilder, first: &str, line: LineNo) -> String {
    let below = (line + 1..line + MAX_TITLE_LINES).map(|line| builder.lines.text(line));
    let parts: Vec<String> =
        std::iter::once(first.to_owned()).chain(below).take_while(|part| !part.is_empty()).collect();
    let count = parts.iter().position(|part| part.ends_with(':')).map_or(1, |last| last + 1);
    parts.get(..count).unwrap_or_default().join(" ").trim_end_matches(':').to_owned()
}

fn trace_end(builder: &SectionBuilder, start: LineNo) -> LineNo {
    let is_frame = |line: &LineNo| builder.lines.text(*line).starts_with("at ");
    let frames = (start..=builder.last.min(start + MAX_REPORT_LINES)).skip_while(|line| !is_frame(line));
    frames.take_while(is_frame).last().unwrap_or_else(|| builder.paragraph_end(start, None))
}

/// Playwright lists the tests that passed on a retry under their count.
fn exempt_flaky(builder: &mut SectionBuilder, line: LineNo, count: u32) {
    for name in (line + 1..=line + count).map(|line| builder.lines.text(line)) {
        if let Some(test) = builder.drafts.iter_mut().rfind(|test| name.starts_with(&test.title)) {
            test.exemption = Some(Exemption::Retried);
        }
    }
}
