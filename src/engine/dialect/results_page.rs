//! The text of a test results page, such as Gubernator's: under a label like "Test Failures", each test is a
//! paragraph that ends in its duration, followed by its output and the JUnit file that it came from.

use logpleat_model::{LineNo, SectionKind, Status};

use super::{Dialect, Draft, Lines, Mark, Marker, Role, go_duration};

/// Without a JUnit line to vouch for it, a heading needs this much under it. An index of headings has nothing.
const MIN_BODY_LINES: usize = 2;

pub(super) const DIALECT: Dialect = Dialect {
    recognise,
    sections,
    samples: &[
        (
            "Test Failures\n\nrye rises 1m5s\n\ntoo flat\n\tfrom junit_02.xml\n\nlinks\n\nrolls brown 2.5s\n\nburnt\n\
             See outputfrom junit_02.xml\n\nTest Failures\n\nrye rises 1m5s\n\nrolls brown 2.5s\n\nPassed",
            "3-9 rye rises (failed) 65000 ms; 10-13 rolls brown (failed) 2500 ms",
        ),
        ("Passed\n\nbuns cool 3s\n\non the rack\nand done", "3-6 buns cool (passed) 3000 ms"),
        ("\nfinished in 3s\n\nno label\nabove this\nso no test", ""),
    ],
};

fn recognise(text: &str) -> Option<Mark> {
    match text {
        "Test Failures" | "Failures" | "Failed Tests" => return Some(Mark::new(Role::Verdict(Status::Failed), "")),
        "Passed" | "Passed Tests" => return Some(Mark::new(Role::Verdict(Status::Passed), "")),
        "Skipped" | "Skipped Tests" => return Some(Mark::new(Role::Verdict(Status::Skipped), "")),
        _ => {}
    }
    let (title, last_word) = text.rsplit_once(' ')?;
    if title.ends_with("from") && last_word.starts_with("junit") && last_word.ends_with(".xml") {
        return Some(Mark::new(Role::Closes, ""));
    }
    let stated = Some(go_duration(last_word)?);
    Some(Mark { stated, ..Mark::new(Role::Opens(SectionKind::Test), title) })
}

fn sections(markers: &[&Marker], lines: &dyn Lines) -> Vec<Draft> {
    let is_paragraph = |line: LineNo| lines.is_blank(line - 1) && lines.is_blank(line + 1);
    let markers: Vec<&Marker> = markers
        .iter()
        .copied()
        .filter(|marker| marker.mark.role == Role::Closes || is_paragraph(marker.line))
        .collect();
    let mut tests = Vec::new();
    let mut label = None;
    for (index, marker) in markers.iter().enumerate() {
        let Role::Opens(kind) = marker.mark.role else {
            if let Role::Verdict(status) = marker.mark.role {
                label = Some(status);
            }
            continue;
        };
        let before = |next: Option<&&Marker>| next.map_or(lines.count(), |next| next.line - 1);
        let (next, after_next) = (markers.get(index + 1), markers.get(index + 2));
        let end = match next.filter(|next| next.mark.role == Role::Closes) {
            // The links between two tests belong to the first.
            Some(_) if after_next.is_some_and(|heading| heading.mark.role == marker.mark.role) => before(after_next),
            Some(junit) => junit.line,
            None => {
                let mut body = (marker.line + 1..=before(next)).filter(|&line| !lines.is_blank(line));
                if label.is_none() || body.nth(MIN_BODY_LINES - 1).is_none() {
                    continue;
                }
                before(next)
            }
        };
        // Such a page prints the output of failed tests only, unless a label says otherwise.
        tests.push(Draft { status: label.or(Some(Status::Failed)), ..Draft::from_marker(kind, marker, end) });
    }
    tests
}
