//! Ginkgo v1: specs between rules of thirty hyphens, their nodes (`[It] …`), and the steps in those (`STEP: …`).

use logpleat_model::{LineNo, Millis, SectionKind, Status};

use super::{Dialect, Draft, Lines, Mark, Marker, Role};

const RULE: &str = "------------------------------";
const FIXTURES: [&str; 4] = ["[BeforeEach] ", "[JustBeforeEach] ", "[JustAfterEach] ", "[AfterEach] "];

pub(super) const DIALECT: Dialect = Dialect {
    recognise,
    sections,
    samples: &[
        (
            "[BeforeEach] Oven\n  oven_test.go:9\nSTEP: heating\nhot\nSTEP: greasing\n[It] bakes\n  oven_test.go:20\n\
             • Failure [1.5 seconds]\nno crust\n------------------------------\n[It] cools\n•\n\
             ------------------------------\nRan 2 of 2 Specs",
            "1-10 bakes (failed) 1500 ms; 1-5 [BeforeEach] Oven; 3-4 STEP: heating; 5-5 STEP: greasing; \
             6-7 [It] bakes; 11-13 cools (passed); 11-11 [It] cools",
        ),
        ("[It] bakes\nSTEP: heating\nhot", "1-3 [It] bakes; 2-3 STEP: heating"),
        ("STEP: one step\nis not a test run\n• a bullet", ""),
    ],
};

fn recognise(text: &str) -> Option<Mark> {
    let opens = |kind: SectionKind| Some(Mark::new(Role::Opens(kind), text));
    match text.bytes().next()? {
        b'[' if text.starts_with("[It] ") => opens(SectionKind::Body),
        b'[' if FIXTURES.iter().any(|fixture| text.starts_with(fixture)) => opens(SectionKind::Fixture),
        b'S' if text.starts_with("STEP: ") => opens(SectionKind::Step),
        b'-' if text == RULE => Some(Mark::new(Role::Closes, "")),
        _ => Some(Mark { stated: stated_duration(text), ..Mark::new(Role::Verdict(verdict(text)?), "") }),
    }
}

fn verdict(text: &str) -> Option<Status> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    if text == "•" || starts(&["• [SLOW TEST:"]) {
        Some(Status::Passed)
    } else if starts(&["• Failure ", "•! Panic ", "•... Timeout "]) {
        Some(Status::Failed)
    } else {
        starts(&["S [SKIPPING]", "P [PENDING]"]).then_some(Status::Skipped)
    }
}

fn stated_duration(text: &str) -> Option<Millis> {
    let seconds = text.strip_suffix(" seconds]")?.rsplit(['[', ':']).next()?;
    Some((seconds.parse::<f64>().ok()? * 1000.0).round() as Millis)
}

fn sections(markers: &[&Marker], lines: &dyn Lines) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for spec in markers.split_inclusive(|marker| marker.mark.role == Role::Closes) {
        // Steps outside any node are not evidence enough.
        let Some(first_node) = spec.iter().position(|marker| is_node(marker)) else { continue };
        let spec = &spec[first_node..];
        let end = spec.last().filter(|last| last.mark.role == Role::Closes).map_or(lines.count(), |rule| rule.line);
        drafts.extend(whole_spec(spec, end));
        for (index, marker) in spec.iter().enumerate() {
            let Role::Opens(kind) = marker.mark.role else { continue };
            let is_step = |marker: &Marker| marker.mark.role == Role::Opens(SectionKind::Step);
            let closer = spec[index + 1..].iter().find(|next| is_step(marker) || !is_step(next));
            drafts.push(Draft::from_marker(kind, marker, closer.map_or(end, |closer| closer.line - 1)));
        }
    }
    drafts
}

fn is_node(marker: &Marker) -> bool {
    matches!(marker.mark.role, Role::Opens(SectionKind::Body | SectionKind::Fixture))
}

/// A spec is a section once its verdict is printed. A results page shows nodes without one, under its own headings.
fn whole_spec(spec: &[&Marker], end: LineNo) -> Option<Draft> {
    let (status, stated) = spec.iter().find_map(|marker| match marker.mark.role {
        Role::Verdict(status) => Some((status, marker.mark.stated)),
        _ => None,
    })?;
    let named_by = spec.iter().find(|marker| marker.mark.role == Role::Opens(SectionKind::Body)).unwrap_or(&spec[0]);
    let (_, title) = named_by.mark.title.split_once("] ")?;
    Some(Draft { status: Some(status), stated, ..Draft::new(SectionKind::Test, title, spec[0].line, end) })
}
