//! CTest: a line for each result, with a failed test's output under it.

use logpleat_model::{SectionKind::Test, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["Start "],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::DIGIT_FIRST],
        accepts: |text| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && (text.ends_with(" sec") || contains!(text, "% tests passed"))
        },
    }),
    build_sections,
    samples: &[(
        "    Start 1: mixes\n1/3 Test #1: mixes ......   Passed    0.02 sec\n    Start 2: bakes\n\
         2/3 Test #2: bakes ......***Exception: SegFault  1.50 sec\nlit\n\
         3/3 Test #3: glazes .....***Not Run (Disabled)   0.00 sec\n50% tests passed, 1 tests failed out of 2",
        "2-2 mixes (passed, 20 ms); 4-5 bakes (failed, 1500 ms); 6-6 glazes (skipped, 0 ms)",
    )],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        match groups!(text, r"^\s*\d+/\d+ Test +#\d+: (.+?) \.*(?: +|\*\*\*)([A-Z].*?) +([\d.]+) sec$") {
            Some([name, result, took]) => {
                let status = match result {
                    "Passed" => Status::Passed,
                    "Skipped" | "Not Run (Disabled)" => Status::Skipped,
                    _ => Status::Failed,
                };
                // The result says how the test failed, so its line is shown.
                builder.open_at(0, Test, name, line).set_result(status, seconds(took)).titled_by_line =
                    status != Status::Failed;
                if status != Status::Failed {
                    builder.close_to(0, line);
                }
            }
            None if is_match!(text, r"^\s*Start +\d+: |% tests passed") => _ = builder.close_to(0, line - 1),
            None => {}
        }
    }
    builder.exempt_retries();
}
