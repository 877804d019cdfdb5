//! Ginkgo v1: specs between rules of thirty hyphens, their nodes (`[It] …`), and the steps in those (`STEP: …`).

use logpleat_model::{
    LineNo,
    SectionKind::{Body, Fixture, Step, Test},
    Status,
};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "[It] ",
        "[BeforeEach] ",
        "[JustBeforeEach] ",
        "[JustAfterEach] ",
        "[AfterEach] ",
        "STEP: ",
        "------------------------------",
        "•",
        "+ Failure ",
        "S [SKIPPING]",
        "P [PENDING]",
    ],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "[BeforeEach] Oven\n  oven_test.go:9\nSTEP: heating\nhot\nSTEP: greasing\n[It] bakes\n\
             \x20 oven_test.go:20\n• Failure [1.5 seconds]\nno crust\n------------------------------\n\
             [It] cools\n•\n------------------------------\nRan 2 of 2 Specs",
            "1-10 bakes (failed, 1500 ms); >1-5 [BeforeEach] Oven; >>3-4 STEP: heating; >>5-5 STEP: greasing; \
             >6-7 [It] bakes; 11-13 cools (passed); >11-11 [It] cools",
        ),
        (
            "------------------------------\n• Failure [2 seconds]\nOven\n/oven_test.go:3\n  browns [It]\n\
             \x20 /oven_test.go:7\n\n  pale\n------------------------------\n[It] browns\n•\n\
             ------------------------------",
            "2-9 browns (failed, retried, 2000 ms); 10-12 browns (passed); >10-10 [It] browns",
        ),
        ("[It] bakes\nSTEP: heating\nhot", "1-3 [It] bakes; >2-3 STEP: heating"),
        ("STEP: one step\nis not a test run\n• a bullet", ""),
    ],
};

pub(super) const RULE: &str = "------------------------------";
const MAX_TITLE_LINES: LineNo = 20;

fn verdict(text: &str) -> Option<Status> {
    match groups!(
        text,
        r"^(?:([•+](?: Failure|! Panic|\.\.\. Timeout) )|(S \[SKIPPING|P \[PENDING)|• \[SLOW TEST:|•[•SP]*$)"
    )? {
        ["", ""] => Some(Status::Passed),
        ["", _] => Some(Status::Skipped),
        _ => Some(Status::Failed),
    }
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for spec in markers.split_inclusive(|marker| marker.text.trim() == RULE) {
        let end = spec.last().filter(|last| last.text.trim() == RULE).map_or(builder.last, |rule| rule.line);
        let found_verdict = spec.iter().find_map(|marker| Some((marker, verdict(marker.text.trim())?)));
        // Steps outside any node are not evidence enough.
        let nodes = &spec[spec.iter().position(|marker| marker.text.trim().starts_with('[')).unwrap_or(spec.len())..];
        let body = nodes.iter().find_map(|marker| marker.text.trim().strip_prefix("[It] "));
        // A results page shows nodes without a verdict, under its own headings.
        if let Some((marker, status)) =
            found_verdict.filter(|(marker, _)| !nodes.is_empty() || marker.text.ends_with(" seconds]"))
        {
            let start = nodes.first().map_or(marker.line, |node| node.line.min(marker.line));
            let title = body.map_or_else(|| title_under(marker.line, end, builder), str::to_owned);
            let took = groups!(marker.text, r"([\d.]+) seconds\]$").and_then(|[took]| seconds(took));
            let name = format!(
                "{} {title}",
                nodes.first().filter(|node| !node.text.contains("[It] ")).map_or("", |node| node.text)
            );
            let test = builder.add(Test, &title, start, end).named(&name).keep_first_line().set_result(status, took);
            test.failure_line = (status == Status::Failed).then_some(marker.line);
        }
        for &MarkerLine { line, text } in nodes {
            match text.trim() {
                step if step.starts_with("STEP: ") => _ = builder.open_at(1, Step, step, line),
                node if node.starts_with('[') => {
                    _ = builder.open_at(0, if node.starts_with("[It] ") { Body } else { Fixture }, node, line)
                }
                other if other == RULE || verdict(other).is_some() => _ = builder.close_to(0, line - 1),
                _ => {}
            }
        }
    }
    builder.exempt_retries();
}

/// Under a verdict, each container and then the spec has a line of text and a line that says where it is.
fn title_under(verdict: LineNo, end: LineNo, builder: &SectionBuilder) -> String {
    let names =
        (verdict + 1..end.min(verdict + MAX_TITLE_LINES)).take_while(|&line| !builder.lines.is_blank(line)).step_by(2);
    names.last().map_or("Spec".to_owned(), |line| builder.lines.text(line).trim_end_matches(" [It]").to_owned())
}
