//! Python's unittest: each failure under a rule of seventy `=`, and with -v a line for each test.

use logpleat_model::{SectionKind::Test, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["======================================================================", "Ran "],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Pair(b".."), Hint::Last("kLR")],
        accepts: |text| contains!(text, ") ...") || ["ok", "FAIL", "ERROR"].contains(&text),
    }),
    build_sections,
    samples: &[
        (
            "test_mix (shop.Oven) ... ok\ntest_rye (shop.Oven) ... FAIL\n\
             ======================================================================\nFAIL: test_rye (shop.Oven)\n\
             ----------------------------------------------------------------------\nAssertionError: burnt\n\
             ----------------------------------------------------------------------\nRan 2 tests in 0.1s\n\
             FAILED (failures=1)",
            "1-1 test_mix (shop.Oven) (passed); 3-6 test_rye (shop.Oven) (failed)",
        ),
        (
            "test_mix (shop.Oven) ... \nstirring\nok\ntest_rye (shop.Oven) ... lit\nFAIL\nok\ntest_wait (shop.Oven) ...\nwaiting",
            "1-3 test_mix (shop.Oven) (passed)",
        ),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // A test that prints has its verdict on a line of its own.
    let mut running = None;
    for &MarkerLine { line, text } in markers {
        if ["ok", "FAIL", "ERROR"].contains(&text) {
            if let Some((name, start)) = running.take()
                && text == "ok"
            {
                builder.add(Test, name, start, line).set_result(Status::Passed, None);
            }
        } else if text.len() == 70 && text.ends_with('=') {
            let next = builder.lines.text(line + 1);
            if let Some([name]) = groups!(&next, r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)") {
                builder.open_at(0, Test, name, line).set_result(Status::Failed, None).is_report = true;
            }
        } else if text.starts_with("Ran ") && text.contains(" test") {
            builder.close_to(0, line.saturating_sub(2));
        } else if let Some([name, word]) = groups!(text, r"^(\w+ \([\w.]+\)) \.\.\.(?: (ok|skipped|FAIL$|ERROR$))?")
            && builder.depth() == 0
        {
            running = word.is_empty().then_some((name, line));
            let verdicts = [("ok", Status::Passed), ("skipped", Status::Skipped)];
            if let Some((_, status)) = verdicts.into_iter().find(|verdict| verdict.0 == word) {
                builder.add(Test, name, line, line).set_result(status, None);
            }
        }
    }
}
