//! Jest and Vitest: a line for each file, with the failures under it or at the end.

use logpleat_model::{
    SectionKind::{Fixture, Task, Test},
    Status,
};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "PASS ",
        "FAIL ",
        "● ",
        "✓ ",
        "√ ",
        "❯ ",
        "↓ ",
        "⎯",
        "Test Suites: ",
        "Test Files ",
        "Summary of all failing tests",
    ],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "PASS src/till.test.js\nFAIL shop src/oven.test.ts (5.2 s)\n    ✓ mixes (3 ms)\n  ● Console\n\
             \x20   lit\n  ● Oven › bakes\n    burnt\nSummary of all failing tests\n\
             FAIL shop src/oven.test.ts (5.2 s)\n  ● Oven › bakes\nTest Suites: 1 failed, 1 passed",
            "1-1 src/till.test.js (passed); 2-7 src/oven.test.ts (failed, 5200 ms); >3-3 mixes (passed, 3 ms); \
             >4-5 Console; >6-7 Oven › bakes (failed)",
        ),
        (
            " ✓ src/till.test.ts (2 tests) 5ms\n ❯ src/oven.test.ts (3 tests | 1 failed) 9ms\n\
             ⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n FAIL  src/oven.test.ts > Oven > bakes\nAssertionError: burnt\n\
             \x20❯ src/oven.test.ts:4:9\n⎯⎯⎯[1/1]⎯\n Test Files  1 failed",
            "1-1 src/till.test.ts (2 tests) (passed, 5 ms); 2-2 src/oven.test.ts (3 tests | 1 failed) (failed, 9 \
             ms); 4-6 src/oven.test.ts > Oven > bakes (failed)",
        ),
        ("✓ Compiled\n● a bullet", ""),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut is_repeating = false;
    for &MarkerLine { line, text } in markers {
        let text = text.trim();
        if text.starts_with("Summary of all") || text.starts_with("Test ") || text.starts_with('⎯') {
            builder.close_to(0, line - 1);
            is_repeating = text.starts_with("Summary") && !builder.drafts.is_empty();
        } else if is_repeating {
            continue;
        } else if let Some([name]) = groups!(text, r"^FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx? [>\[] .*)") {
            builder.open_at(0, Test, name, line).set_result(Status::Failed, None).is_report = true;
        } else if let Some([word, file, took]) =
            groups!(text, r"^(PASS|FAIL) +(?:\S+ +)*?(\S+\.[cm]?[jt]sx?)(?: \(([\d.]+ ?m?s).*\))?$")
        {
            builder
                .open_at(0, Task, file, line)
                .set_result(if word == "PASS" { Status::Passed } else { Status::Failed }, duration(took))
                .is_report = true;
        } else if let Some([sign, file, took]) =
            groups!(text, r"^([✓❯↓]) +(?:\S+ +)?(\S+\.[cm]?[jt]sx? +\(\d+ tests?[^)]*\))(?: +(\d+ ?m?s))?")
        {
            let status = [("✓", Status::Passed), ("❯", Status::Failed)].into_iter().find(|known| known.0 == sign);
            builder.close_to(0, line - 1);
            builder
                .add(Task, file, line, line)
                .set_result(status.map_or(Status::Skipped, |known| known.1), duration(took));
        } else if let Some(has_failed) = builder.innermost(Task).map(|file| file.status == Some(Status::Failed)) {
            match groups!(text, r"^([●✓√]) (.*?)(?: \((\d+ ?ms)\))?$") {
                Some(["●", name, _]) if name == "Console" || !has_failed => {
                    _ = builder.open_at(1, Fixture, name, line)
                }
                Some(["●", name, _]) => {
                    builder.open_at(1, Test, name, line).set_result(Status::Failed, None).is_report = true
                }
                Some([_, name, took]) if builder.depth() == 1 => {
                    _ = builder.add(Test, name, line, line).set_result(Status::Passed, duration(took))
                }
                _ => {}
            }
        }
    }
}
