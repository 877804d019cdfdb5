//! pytest: titles centred in `=` for the parts of a session, in `_` for tests, and in `-` for what they captured.

use foldhash::HashMap;
use logpleat_model::{
    Exemption, LineNo,
    SectionKind::{Fixture, Group, Heading, Task, Test},
    Status,
};

use crate::dialect::{CandidateTest, Dialect, Hint, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    prefixes: &["= ", "==", "_ ", "__", "- Captured ", "--", "FAILED ", "ERROR ", "[gw"],
    candidate_test: Some(CandidateTest { hints: &[Hint::Pair(b"::")], accepts: |text| contains!(text, ".py::") }),
    build_sections,
    samples: &[
        (
            "=== test session starts ===\noven.py::test_mix PASSED [ 33%]\noven.py::test_rye RERUN [ 66%]\n\
             oven.py::test_rye FAILED [100%]\n=== FAILURES ===\n_ test_rye _\n>  assert crust\n_ _ _ _ _ _ _\n\
             E  burnt\n--- Captured stdout call ---\nlit\n=== XFAILURES ===\n___ test_glaze ___\nknown\n\
             === short test summary info ===\nFAILED oven.py::test_rye - burnt\n\
             === 1 failed, 1 passed in 1.50s ===\nafter",
            "1-17 pytest: 1 failed, 1 passed (failed, 1500 ms); >2-2 oven.py::test_mix (passed); >3-3 \
             oven.py::test_rye (failed, retried); >5-11 FAILURES (failed); >>6-11 test_rye (failed); >>>10-11 \
             Captured stdout call; >12-14 XFAILURES; >>13-14 test_glaze (failed, ignored); >15-16 short test \
             summary info",
        ),
        (
            "=== test session starts ===\n=== short test summary info ===\nFAILED oven.py::test_rye - burnt\n\
             === 1 failed in 0.1 seconds ===",
            "1-4 pytest: 1 failed (failed, 100 ms); >2-3 short test summary info (failed); >>3-3 \
             oven.py::test_rye (failed)",
        ),
        ("___ not pytest ___\n=== nor this ===", ""),
    ],
};

/// A test's name as the report of its failure gives it: `Oven.test_rye` for `shop.py::Oven::test_rye`.
fn test_name(id: &str) -> String {
    id.split_once(".py::").map_or(id, |(_, name)| name).replace("::", ".")
}

/// Maps each test in verbose output to the lines between whose times it ran, or to `None` if several have its name.
///
/// pytest prints a test's name when it starts and ends the line when it has finished. Buildkite gives a line the time of
/// its first character, and other systems that of its last.
fn running_lines(markers: &[MarkerLine], is_timed_at_start: bool) -> HashMap<String, Option<(LineNo, LineNo)>> {
    let is_edge = |marker: &&MarkerLine| is_match!(&marker.text, r"^\S+\.py::\S|^=+ .* =+$");
    let edges: Vec<&MarkerLine> = markers.iter().filter(is_edge).collect();
    let (mut running_lines, mut is_running) = (HashMap::default(), true);
    for pair in edges.windows(2) {
        // The later parts of a session name tests too.
        is_running = if pair[0].text.starts_with('=') { pair[0].text.contains("session starts") } else { is_running };
        if !is_running {
            continue;
        }
        let Some([id, result]) = groups!(
            &pair[0].text,
            r"^(\S+\.py::[^\s\[]+(?:\[.*?\])?)(?: (PASSED|FAILED|ERROR|SKIPPED|XFAIL|RERUN)\b)?"
        ) else {
            continue;
        };
        let (line, next) = (pair[0].line, pair[1].line);
        let lines = if is_timed_at_start {
            (line, next)
        } else {
            (line.max(2) - 1, if result.is_empty() { next - 1 } else { line })
        };
        running_lines.entry(test_name(id)).and_modify(|known| *known = None).or_insert(Some(lines));
    }
    running_lines
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // The title of the session's current part, and whether failures had parts of their own.
    let (mut part, mut has_details) = ("", false);
    let running_lines = running_lines(markers, builder.lines.is_from_buildkite());
    let timed_by = |name: &str| running_lines.get(&test_name(name)).copied().flatten();
    for &MarkerLine { line, text } in markers {
        let (text, base) = (text.trim(), usize::from(builder.innermost(Task).is_some()));
        if let Some([title]) = groups!(text, r"^=+ (.*) =+$") {
            if title == "test session starts" {
                builder.open_at(0, Task, "pytest", line);
                has_details = false;
            } else if let Some([counts, took]) = groups!(title, r"^(\d+ \w+.*|no tests ran) in ([\d.]+) ?s") {
                let has_failed = counts.contains(" failed") || counts.contains(" error");
                builder.close_to(base, line - 1);
                if let Some(session) = builder.close(Task, line) {
                    session.set_result(if has_failed { Status::Failed } else { Status::Passed }, seconds(took)).title =
                        format!("pytest: {counts}");
                }
            } else if base == 1 || ["FAILURES", "ERRORS"].contains(&title) || builder.depth() > 0 {
                builder
                    .open_at(base, if title.starts_with("short") { Heading } else { Group }, title, line)
                    .is_report = true;
            }
            part = title;
        } else if let Some([name]) = groups!(text, r"^_+ (.*?[^_ ].*?) _+$")
            && builder.depth() > base
        {
            let has_passed = part.ends_with("PASSES");
            if has_passed || part.ends_with("FAILURES") || part == "ERRORS" {
                let test = builder
                    .open_at(base + 1, Test, name, line)
                    .set_result(if has_passed { Status::Passed } else { Status::Failed }, None);
                (test.is_report, test.timed_by_lines) = (true, timed_by(name));
                test.exemption = (part == "XFAILURES").then_some(Exemption::Ignored);
                has_details |= !has_passed && part != "XFAILURES";
            }
        } else if let Some([title]) = groups!(text, r"^-+ (.*) -+$")
            && builder.innermost(Test).is_some()
        {
            if title.starts_with("Captured ") {
                builder.open_at(base + 2, Fixture, title, line).is_report = true
            } else if title.starts_with("generated ") || title.starts_with("coverage") {
                builder.close_to(base, line - 1);
            }
        } else if let Some([name]) = groups!(text, r"^(?:FAILED|ERROR) (\S+\.py\S*)")
            && part.starts_with("short")
            && !has_details
            && builder.depth() > 0
        {
            builder.add(Test, name, line, line).keep_first_line().set_result(Status::Failed, None);
        } else if let Some([name, word, other_word, other_name]) = groups!(
            text,
            r"^(?:(\S+::.*?) (PASSED|SKIPPED|XFAIL|RERUN)\b|\[gw\d+\] \[ *\d+%\] (PASSED|SKIPPED|XFAIL|RERUN) (.*))"
        ) && builder.depth() == 1
        {
            let word = [word, other_word].concat();
            let status = [("PASSED", Status::Passed), ("RERUN", Status::Failed)]
                .into_iter()
                .find(|known| known.0 == word)
                .map_or(Status::Skipped, |known| known.1);
            let test = builder.add(Test, &[name, other_name].concat(), line, line).set_result(status, None);
            (test.exemption, test.timed_by_lines) = ((word == "RERUN").then_some(Exemption::Retried), timed_by(name));
        }
    }
}
