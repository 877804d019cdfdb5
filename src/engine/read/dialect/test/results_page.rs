//! The text of a test results page, such as Gubernator's: under a label like "Test Failures", each test is a paragraph
//! that ends in its duration, followed by its output and the JUnit file that it came from.

use logpleat_model::{Millis, SectionKind::Test, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["Test Failures", "Failures", "Failed Tests", "Passed", "Skipped"],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Last("ls")],
        accepts: |text| is_junit_line(text) || heading(text).is_some(),
    }),
    build_sections,
    samples: &[
        (
            "Test Failures\n\nrye rises 1m5s\n\ntoo flat\n\tfrom junit_02.xml\n\nlinks\n\nrolls brown 2.5s\n\n\
             burnt\nSee outputfrom junit_02.xml\n\nTest Failures\n\nrye rises 1m5s\n\nrolls brown 2.5s\n\n\
             Passed",
            "3-9 rye rises (failed, 65000 ms); 10-13 rolls brown (failed, 2500 ms)",
        ),
        ("Passed\n\nbuns cool 3s\n\non the rack\nand done", "3-6 buns cool (passed, 3000 ms)"),
        ("\nfinished in 3s\n\nno label\nabove this\nso no test", ""),
    ],
};

/// A heading with no JUnit line needs this many lines of text under it. This rules out an index of headings.
const MIN_BODY_LINES: usize = 2;

fn is_junit_line(text: &str) -> bool {
    text.ends_with(".xml")
        && text.rsplit_once(' ').is_some_and(|(before, file)| before.ends_with("from") && file.starts_with("junit"))
}

fn heading(text: &str) -> Option<(&str, Millis)> {
    let (title, last_word) = text.ends_with('s').then(|| text.rsplit_once(' '))??;
    Some((title, duration(Some(last_word).filter(|word| !word.starts_with(char::is_alphabetic))?)?))
}

fn label(text: &str) -> Option<Status> {
    match text.trim() {
        "Test Failures" | "Failures" | "Failed Tests" => Some(Status::Failed),
        "Passed" | "Passed Tests" => Some(Status::Passed),
        "Skipped" | "Skipped Tests" => Some(Status::Skipped),
        _ => None,
    }
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let (lines, last, mut status) = (builder.lines, builder.last, None);
    let is_paragraph = |marker: &MarkerLine| lines.is_blank(marker.line - 1) && lines.is_blank(marker.line + 1);
    let is_known = |marker: &&MarkerLine| {
        is_junit_line(marker.text)
            || (is_paragraph(marker) && (label(marker.text).is_some() || heading(marker.text).is_some()))
    };
    let markers: Vec<&MarkerLine> = markers.iter().filter(is_known).collect();
    for (index, marker) in markers.iter().enumerate() {
        status = label(marker.text).or(status);
        let Some((title, took)) = heading(marker.text) else { continue };
        let before = |next: Option<&&MarkerLine>| next.map_or(last, |next| next.line - 1);
        let (next, after_next) = (markers.get(index + 1), markers.get(index + 2));
        let end = match next.filter(|next| is_junit_line(next.text)) {
            // The links between two tests belong to the first.
            Some(_) if after_next.is_some_and(|marker| heading(marker.text).is_some()) => before(after_next),
            Some(junit) => junit.line,
            None if status.is_some()
                && (marker.line + 1..=before(next))
                    .filter(|&line| !lines.is_blank(line))
                    .nth(MIN_BODY_LINES - 1)
                    .is_some() =>
            {
                before(next)
            }
            None => continue,
        };
        // Such a page prints the output of failed tests only, unless a label says otherwise.
        builder.add(Test, title, marker.line, end).set_result(status.unwrap_or(Status::Failed), Some(took));
    }
}
