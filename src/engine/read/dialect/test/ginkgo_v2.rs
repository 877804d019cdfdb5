//! Ginkgo v2: specs between rules of thirty hyphens. A spec's text comes first in verbose output, and after its verdict
//! otherwise.

use logpleat_model::{
    Millis,
    SectionKind::{Body, Fixture, Step, Test},
    Status,
};

use super::ginkgo_v1::RULE;
use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, duration, seconds};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "------------------------------",
        "• [",
        "+ [",
        "S [SKIPPED]",
        "↺ [",
        "> Enter [",
        "< Exit [",
        "STEP: ",
        "[BeforeSuite] [",
        "[AfterSuite] [",
        "[SynchronizedBeforeSuite] [",
        "[SynchronizedAfterSuite] [",
    ],
    candidate_test: None,
    build_sections,
    samples: &[(
        "------------------------------\n• [FAILED] [1.25 seconds]\nOven [It] bakes\n/oven_test.go:7\n\
             \x20 Timeline >>\n  > Enter [It] bakes - /oven_test.go:7 @ 03/01/24 10:00:00\n\
             \x20 STEP: heating @ 03/01/24 10:00:00.1\n  cold\n\
             \x20 < Exit [It] bakes - /oven_test.go:7 @ 03/01/24 10:00:01 (1.2s)\n  << Timeline\n\
             \x20 [FAILED] no crust\n------------------------------\nOven cools\n/oven_test.go:9\n\
             \x20 STEP: waiting @ 03/01/24 10:00:02\n• [0.5 seconds]\n------------------------------",
        "2-12 Oven bakes (failed, 1250 ms); >6-9 [It] bakes (1200 ms); >>7-9 STEP: heating; 13-17 Oven cools \
             (passed, 500 ms); >15-15 STEP: waiting",
    )],
};

fn verdict(text: &str) -> Option<(Status, Option<Millis>)> {
    let [word, took] = groups!(text, r"^(?:[•+S↺]|\[\w+Suite\]) (?:\[([A-Z]+)[^\]]*\] ?)?(?:\[([\d.]+) seconds\])?$")?;
    let status = match word {
        "FAILED" | "PANICKED" | "TIMEDOUT" | "INTERRUPTED" | "ABORTED" => Status::Failed,
        "SKIPPED" => Status::Skipped,
        "FLAKEY" => Status::Passed,
        _ => (word.is_empty() && !took.is_empty()).then_some(Status::Passed)?,
    };
    Some((status, seconds(took)))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut after_rule = None;
    for spec in markers.split_inclusive(|marker| marker.text.trim() == RULE) {
        let rule = spec.last().filter(|last| last.text.trim() == RULE).map(|rule| rule.line);
        let start = std::mem::replace(&mut after_rule, rule.map(|rule| rule + 1));
        let Some((marker, (status, took))) =
            spec.iter().find_map(|marker| Some((marker, verdict(marker.text.trim())?)))
        else {
            continue;
        };
        let (start, end) = (start.unwrap_or(marker.line), rule.unwrap_or(builder.last));
        let (_, title) = builder.text_from(start + u32::from(start == marker.line));
        let title =
            title.replace("[It] ", "") + if marker.text.contains("[FLAKEY") { " (passed on retry)" } else { "" };
        builder.add(Test, &title, start, end).set_result(status, took).titled_by_line = start == marker.line;
        for &MarkerLine { line, text } in spec.iter().filter(|marker| marker.line > start) {
            let depth = usize::from(builder.at(0).is_some_and(|open| open.kind != Step));
            match groups!(text, r"^\s*(> Enter |< Exit |STEP: )(.*?)(?: - \S+:\d+)?(?: @ .*?(?: \((\S+)\))?)?$") {
                Some(["> Enter ", node, _]) => {
                    _ = builder.open_at(0, if node.starts_with("[It]") { Body } else { Fixture }, node, line)
                }
                Some(["< Exit ", _, took]) => {
                    if let Some(node) = builder.close_to(0, line) {
                        node.stated_duration = duration(took);
                    }
                    builder.hide(line);
                }
                Some([_, step, _]) => _ = builder.open_at(depth, Step, &format!("STEP: {step}"), line),
                None => _ = builder.close_to(0, line - 1),
            }
        }
        builder.close_to(0, end);
    }
}
