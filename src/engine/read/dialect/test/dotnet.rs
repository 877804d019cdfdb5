//! `dotnet test`: `Failed NAME [18 ms]`, with the message and the stack trace under it.

use logpleat_model::{SectionKind::Test, Status};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["Passed", "Failed", "Skipped ", "Test Run ", "Total tests: ", "Results File: "],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "  Passed Shop.Oven.Mixes [< 1 ms]\n  Failed Shop.Oven.Bakes(tray: 2) [1 s]\n  Error Message:\n   cold\n\
             Failed!  - Failed:     1, Passed:     1, Skipped:     0, Total:     2",
            "1-1 Shop.Oven.Mixes (passed, 1 ms); 2-4 Shop.Oven.Bakes(tray: 2) (failed, 1000 ms)",
        ),
        ("Failed to light [3 s]\nno gas", ""),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        match groups!(text, r"^ +(Passed|Failed|Skipped) (.+) \[(?:< )?(\d[\d ms]*)\]$") {
            Some(["Failed", name, took]) => {
                _ = builder.open_at(0, Test, name, line).set_result(Status::Failed, duration(took))
            }
            Some([word, name, took]) => {
                builder.close_to(0, line - 1);
                let status = if word == "Passed" { Status::Passed } else { Status::Skipped };
                builder.add(Test, name, line, line).set_result(status, duration(took));
            }
            None if is_match!(text, r"^(?:Failed!|Passed!|Test Run |Total tests|Results File)") => {
                _ = builder.close_to(0, line - 1)
            }
            None => {}
        }
    }
}
