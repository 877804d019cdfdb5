//! Buildkite: a group runs from `--- TITLE`, `+++ TITLE` or `~~~ TITLE` to the next. Diffs and go test start lines that
//! way too, so these count only in a log that has other signs of Buildkite's agent.

use logpleat_model::SectionKind::Stage;

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["--- ", "+++ ", "~~~ ", "^^^ +++", "🚨 Error: "],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "~~~ Preparing\nok\n--- :bread: Bake\n--- a/recipe\n+++ b/recipe\n+++ Taste\nsour\n^^^ +++\n\
             🚨 Error: The command exited with status 1\n~~~ Cleaning up",
            "1-2 Preparing (passed); 3-5 Bake (passed); 6-9 Taste (failed); 10-10 Cleaning up (unfinished)",
        ),
        ("--- old.txt\n+++ new.txt\n--- Bake\nno agent here", ""),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    if !builder.lines.is_from_buildkite()
        && !markers
            .iter()
            .any(|marker| marker.text.starts_with("~~~ ") && !marker.text.ends_with('~') || marker.text == "^^^ +++")
    {
        return;
    }
    for (index, &MarkerLine { line, text }) in markers.iter().enumerate() {
        let is_pair = |old: Option<&MarkerLine>, new: Option<&MarkerLine>| {
            old.zip(new).is_some_and(|(old, new)| {
                old.line + 1 == new.line
                    && old.text.starts_with("--- ")
                    && new.text.starts_with("+++ ")
                    && new.text.contains(['/', '.'])
            })
        };
        let is_diff = is_pair(markers.get(index), markers.get(index + 1))
            || is_pair(markers.get(index.wrapping_sub(1)), markers.get(index));
        match groups!(text, r"^(?:---|\+\+\+|~~~) (?::[\w+-]+: *)*(.*)") {
            Some([title])
                if is_diff
                    || title.ends_with("---")
                    || ["PASS: ", "FAIL: ", "SKIP: ", "BENCH: "].iter().any(|go| title.starts_with(go)) => {}
            Some([title]) => {
                if let Some(before) = builder.close_to(0, line - 1) {
                    before.ended_cleanly = true;
                }
                builder.open(Stage, if title.is_empty() { &text[4..] } else { title }, line);
            }
            None if text.starts_with("^^^") => builder.hide(line),
            None if text.starts_with('🚨') => {
                if let Some(group) = builder.at(0) {
                    group.fail(line);
                }
            }
            None => {}
        }
    }
}
