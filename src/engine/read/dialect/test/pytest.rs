//! pytest: titles centred in `=` for the parts of a session, in `_` for tests, and in `-` for what they captured.

use foldhash::HashMap;
use logpleat_model::{
    Exemption, LineNo,
    SectionKind::{Fixture, Group, Heading, Task, Test},
    Status,
};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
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

/// The title in a line such as `=== title ===`.
fn centred(text: &str, sign: char) -> Option<&str> {
    text.strip_prefix(sign)?.strip_suffix(sign)?.trim_matches(sign).strip_prefix(' ')?.strip_suffix(' ')
}

/// The test that a line of verbose output starts with, and whether its result follows. Its parameters may have spaces.
fn test_id(text: &str) -> Option<(&str, bool)> {
    let name_start = text.split_ascii_whitespace().next()?.find(".py::")? + ".py::".len();
    let name_end = text[name_start..].find([' ', '\t', '[']).map_or(text.len(), |length| name_start + length);
    let parameters = text[name_end..].strip_prefix('[').and_then(|rest| rest.find(']'));
    let (id, rest) = text.split_at(parameters.map_or(name_end, |length| name_end + length + 2));
    Some((id, is_match!(rest, r"^ (?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|RERUN)\b")))
}

/// The name and the result of a test that needs no report, from its line in verbose output.
fn result_line(text: &str) -> Option<(&str, &str)> {
    if text.starts_with("[gw") {
        return groups!(text, r"^\[gw\d+\] \[ *\d+%\] (PASSED|SKIPPED|XFAIL|RERUN) (.*)")
            .map(|[word, name]| (name, word));
    }
    let word = find!(text, r" (?:PASSED|SKIPPED|XFAIL|RERUN)\b")?;
    let name = &text[..word.start];
    name.split(' ').next()?.contains("::").then(|| (name, &text[word.start + 1..word.end]))
}

/// Maps each test in verbose output to the lines between whose times it ran, or to `None` if several have its name.
///
/// pytest prints a test's name when it starts and ends the line when it has finished. Buildkite gives a line the time of
/// its first character, and other systems that of its last.
fn running_lines(markers: &[MarkerLine], is_timed_at_start: bool) -> HashMap<String, Option<(LineNo, LineNo)>> {
    let is_edge =
        |marker: &&MarkerLine| is_match!(&marker.text, r"^\S+\.py::\S") || centred(marker.text, '=').is_some();
    let edges: Vec<&MarkerLine> = markers.iter().filter(is_edge).collect();
    let (mut running_lines, mut is_running) = (HashMap::default(), true);
    for pair in edges.windows(2) {
        // The later parts of a session name tests too.
        is_running = if pair[0].text.starts_with('=') { pair[0].text.contains("session starts") } else { is_running };
        if !is_running {
            continue;
        }
        let Some((id, has_result)) = test_id(pair[0].text) else { continue };
        let (line, next) = (pair[0].line, pair[1].line);
        let lines =
            if is_timed_at_start { (line, next) } else { (line.max(2) - 1, if has_result { line } else { next - 1 }) };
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
        if let Some(title) = centred(text, '=') {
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
        } else if let Some(name) = centred(text, '_').filter(|name| !name.trim_matches(['_', ' ']).is_empty())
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
        } else if let Some(title) = centred(text, '-')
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
        } else if builder.depth() == 1
            && let Some((name, word)) = result_line(text)
        {
            let status = [("PASSED", Status::Passed), ("RERUN", Status::Failed)]
                .into_iter()
                .find(|known| known.0 == word)
                .map_or(Status::Skipped, |known| known.1);
            let test = builder.add(Test, name, line, line).set_result(status, None);
            test.exemption = (word == "RERUN").then_some(Exemption::Retried);
            // The times around a parallel worker's line are those of other tests.
            test.timed_by_lines = if text.starts_with("[gw") { None } else { timed_by(name) };
        }
    }
}
