//! Maven's Surefire and Failsafe: a class runs from `Running NAME` to its counts, and its failures follow those.

use logpleat_model::{
    SectionKind::{Task, Test},
    Status,
};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["Running ", "Tests run: ", "Results"],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Last("!")],
        accepts: |text| text.ends_with('!') && contains!(text, "<<< "),
    }),
    build_sections,
    samples: &[
        (
            "[INFO] Running shop.OvenTest\nlit\n\
             [ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 1.5 s <<< FAILURE! - in shop.OvenTest\n\
             [ERROR] shop.OvenTest.bakes  Time elapsed: 0.2 s  <<< FAILURE!\nburnt\n\n\
             [INFO] Running shop.OvenTest\n\
             [INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.5 s - in shop.OvenTest\n\
             [INFO] Results:",
            "1-6 shop.OvenTest (failed, retried, 1500 ms); >4-6 shop.OvenTest.bakes (failed, retried, 200 ms); \
             7-8 shop.OvenTest (passed, 500 ms)",
        ),
        ("Running shop.main\nno counts follow", ""),
    ],
};

/// The time, the mark of failure and the class's name in a line with a class's counts. The last two may be empty.
fn class_result(text: &str) -> Option<(&str, &str, &str)> {
    let (_, time) = text.strip_prefix("Tests run: ")?.rsplit_once("Time elapsed: ")?;
    let (result, class) = time.split_once("- in ").unwrap_or((time, ""));
    groups!(result, r"^([\d.]+) \w+( <<< \w+!)?").map(|[took, failure]| (took, failure, class))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    if !markers.iter().any(|marker| marker.text.contains("Time elapsed: ")) {
        return;
    }
    for &MarkerLine { line, text } in markers {
        if let Some(class) = text.strip_prefix("Running ").filter(|class| is_match!(class, r"^[\w.$]+$")) {
            builder.forget(class);
            builder.switch(0, Task, class, class, line);
        } else if let Some((took, failure, class)) = class_result(text) {
            let class = Some(class.to_owned())
                .filter(|class| !class.is_empty())
                .or(builder.at(0).map(|open| open.name.clone()))
                .unwrap_or_else(|| "Tests".to_owned());
            if let Some(segment) = builder.switch(0, Task, &class, &class, line) {
                segment.keep_first_line();
            }
            if let Some(class) = builder.first_segment(&class) {
                class.set_result(if failure.is_empty() { Status::Passed } else { Status::Failed }, seconds(took));
            }
            if failure.is_empty() {
                builder.close_to(0, line);
            }
        } else if let Some([name, took]) =
            groups!(text, r"^(\S.*?) +(?:-- )?Time elapsed: ([\d.]+) \w+ +<<< (?:FAILURE|ERROR)!")
        {
            let depth = usize::from(builder.innermost(Task).is_some());
            builder.open_at(depth, Test, name, line).set_result(Status::Failed, seconds(took));
        } else if text.starts_with("Results") || text.starts_with("Tests run: ") {
            builder.close_to(0, line - 1);
        }
    }
    builder.exempt_retries();
}
