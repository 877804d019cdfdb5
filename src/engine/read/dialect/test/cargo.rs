//! cargo test: a line for each test, and then the output of those that failed.

use logpleat_model::{
    SectionKind::{Task, Test},
    Status,
};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["running ", "test ", "---- ", "failures:"],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "     Running unittests src/lib.rs (target/debug/deps/oven-1a)\n\nrunning 3 tests\n\
             test mixes ... ok\ntest bakes ... FAILED\ntest glazes ... ignored, no sugar\n\nfailures:\n\n\
             ---- bakes stdout ----\nburnt\n\nfailures:\n    bakes\n\n\
             test result: FAILED. 1 passed; 1 failed; finished in 0.25s",
            "1-16 unittests src/lib.rs (failed, 250 ms); >4-4 mixes (passed); >5-5 bakes (failed); >6-6 glazes \
             (skipped); >10-12 bakes (failed, resumed)",
        ),
        ("test the oven first\n---- notes ----", ""),
    ],
};

/// Parses `test NAME ... ok`. Most markers are such lines, and a regular expression's groups are slow to find.
fn test_result(text: &str) -> Option<(&str, Status)> {
    let text = text.strip_prefix("test ")?;
    let words = [("ok", Status::Passed), ("FAILED", Status::Failed), ("ignored", Status::Skipped)];
    text.rmatch_indices(" ... ").filter(|&(at, _)| at > 0).find_map(|(at, dots)| {
        let (_, status) = words.into_iter().find(|(word, _)| text[at + dots.len()..].starts_with(word))?;
        Some((&text[..at], status))
    })
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let base = usize::from(builder.innermost(Task).is_some());
        if let Some([count]) = groups!(text, r"^running (\d+ tests?)$") {
            let start = line.saturating_sub(2).max(builder.first);
            let above = builder.lines.text(start);
            let named = groups!(&above, r"^(?:Running (.*?)(?: \(.*\))?|(Doc-tests .*))$")
                .map(|names: [&str; 2]| names.concat());
            builder.close_to(0, start - 1);
            builder.forget_all();
            builder.open(Task, named.as_deref().unwrap_or(count), if named.is_some() { start } else { line });
        } else if let Some([word, took]) = groups!(text, r"^test result: (\w+)\.(?:.* finished in (\S+))?") {
            builder.close_to(base, line - 1);
            if let Some(run) = builder.close(Task, line) {
                run.set_result(if word == "ok" { Status::Passed } else { Status::Failed }, duration(took));
            }
        } else if let Some((name, status)) = test_result(text) {
            builder.forget(name);
            if let Some(test) = builder.switch(base, Test, name, name, line) {
                test.set_result(status, None).is_report = true;
            }
            builder.close_to(base, line);
        } else if let Some([name]) = groups!(text, r"^---- (.+) stdout ----$") {
            if let Some(output) = builder.switch(base, Test, name, name, line) {
                output.is_report = true;
            }
            if let Some(test) = builder.first_segment(name) {
                test.status.get_or_insert(Status::Failed);
            }
        } else if text == "failures:" {
            builder.close_to(base, line - 1);
        }
    }
}
