//! Python's unittest: each failure under a rule of seventy `=`, and with -v a line for each test.

use logpleat_model::{SectionKind::Test, Status};

use crate::dialect::{Dialect, Marker, Tree};

pub const DIALECT: Dialect = Dialect {
    starts: &["======================================================================", "Ran "],
    also: Some(|text| holds!(text, ") ... ")),
    sections,
    samples: &[(
        "test_mix (shop.Oven) ... ok\ntest_rye (shop.Oven) ... FAIL\n\
             ======================================================================\nFAIL: test_rye (shop.Oven)\n\
             ----------------------------------------------------------------------\nAssertionError: burnt\n\
             ----------------------------------------------------------------------\nRan 2 tests in 0.1s\n\
             FAILED (failures=1)",
        "1-1 test_mix (shop.Oven) (passed); 3-6 test_rye (shop.Oven) (failed)",
    )],
};

fn sections(markers: &[Marker], tree: &mut Tree) {
    for &Marker { line, ref text } in markers {
        if text.len() == 70 && text.ends_with('=') {
            let next = tree.lines.text(line + 1);
            if let Some([name]) = groups!(&next, r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)") {
                tree.open_at(0, Test, name, line).ended(Status::Failed, None);
            }
        } else if text.starts_with("Ran ") && text.contains(" test") {
            tree.close_to(0, line.saturating_sub(2));
        } else if let Some([name, word]) =
            groups!(text, r"^(\w+ \([\w.]+\)) \.\.\. (ok|skipped)").filter(|_| tree.depth() == 0)
        {
            tree.add(Test, name, line, line).ended(if word == "ok" { Status::Passed } else { Status::Skipped }, None);
        }
    }
}
