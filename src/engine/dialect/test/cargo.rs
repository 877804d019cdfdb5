//! cargo test: a line for each test, and then the output of those that failed.

use logpleat_model::{
    SectionKind::{Task, Test},
    Status,
};

use crate::dialect::{Dialect, Marker, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    starts: &["running ", "test ", "---- ", "failures:"],
    also: None,
    sections,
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

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    for &Marker { line, ref text } in markers {
        let base = usize::from(tree.innermost(Task).is_some());
        if let Some([count]) = groups!(text, r"^running (\d+ tests?)$") {
            let start = line.saturating_sub(2).max(tree.first);
            let above = tree.lines.text(start);
            let named = groups!(&above, r"^(?:Running (.*?)(?: \(.*\))?|(Doc-tests .*))$")
                .map(|names: [&str; 2]| names.concat());
            tree.close_to(0, start - 1);
            tree.forget_all();
            tree.open(Task, named.as_deref().unwrap_or(count), if named.is_some() { start } else { line });
        } else if let Some([word, took]) = groups!(text, r"^test result: (\w+)\.(?:.* finished in (\S+))?") {
            tree.close_to(base, line - 1);
            tree.close(Task, line)
                .map(|run| run.ended(if word == "ok" { Status::Passed } else { Status::Failed }, duration(took)));
        } else if let Some([name, word]) = groups!(text, r"^test (.+) \.\.\. (ok|FAILED|ignored)") {
            tree.forget(name);
            let status = [("ok", Status::Passed), ("FAILED", Status::Failed)].into_iter().find(|known| known.0 == word);
            tree.switch(base, Test, name, name, line)
                .map(|test| test.ended(status.map_or(Status::Skipped, |known| known.1), None));
            tree.close_to(base, line);
        } else if let Some([name]) = groups!(text, r"^---- (.+) stdout ----$") {
            tree.switch(base, Test, name, name, line);
            tree.interleaved(name).map(|test| test.status.get_or_insert(Status::Failed));
        } else if &**text == "failures:" {
            tree.close_to(base, line - 1);
        }
    }
}
