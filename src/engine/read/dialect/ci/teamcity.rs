//! TeamCity's service messages: `##teamcity[NAME key='value' …]`. Tests of different flows interleave.

use logpleat_model::{
    Millis,
    SectionKind::{Stage, Task, Test},
    Status,
};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["##teamcity["],
    candidate_test: None,
    build_sections,
    samples: &[(
        "##teamcity[blockOpened name='Bake |'em|'']\n##teamcity[testSuiteStarted name='Oven']\n\
             ##teamcity[testStarted name='rye' flowId='1']\n##teamcity[testStarted name='buns' flowId='2']\n\
             ##teamcity[testFailed name='rye' message='burnt' flowId='1']\n\
             ##teamcity[testFinished name='rye' duration='40' flowId='1']\n\
             ##teamcity[testFinished name='buns' duration='5' flowId='2']\n\
             ##teamcity[blockClosed name='Bake |'em|'']\nafter",
        "1-8 Bake 'em' (failed); >2-8 Oven (failed); >>3-3 rye (failed, 40 ms); >>4-4 buns (passed, 5 ms); \
             >>5-6 rye (failed, resumed)",
    )],
};

fn attribute(text: &str, key: &str) -> String {
    crate::read::record::teamcity_attribute(text, key)
        .map(|value| value.text().replace(['\n', '\r'], " "))
        .unwrap_or_default()
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let Some([message]) = groups!(text, r"##teamcity\[(\w+)") else { continue };
        let title = attribute(text, "name") + &attribute(text, "compiler");
        let (test, depth) = (
            format!("{} {title}", attribute(text, "flowId")),
            builder.depth_of(|draft| draft.kind == Test).unwrap_or(builder.depth()),
        );
        match message {
            "blockOpened" => _ = builder.open_at(depth, Stage, &title, line),
            "testSuiteStarted" | "compilationStarted" => _ = builder.open_at(depth, Task, &title, line),
            "blockClosed" | "testSuiteFinished" | "compilationFinished" => {
                if let Some(block) = builder.close_named(title.trim(), line) {
                    block.ended_cleanly = true;
                }
                builder.hide(line);
            }
            "testStarted" => {
                builder.forget(&test);
                builder.switch(depth, Test, &test, &title, line);
            }
            "testFailed" | "testIgnored" | "testStdOut" | "testStdErr" => {
                if let Some(segment) = builder.switch(depth, Test, &test, &title, line) {
                    segment.keep_first_line();
                }
                let status = [("testFailed", Status::Failed), ("testIgnored", Status::Skipped)]
                    .into_iter()
                    .find(|known| known.0 == message);
                if let Some((test, (_, status))) = builder.first_segment(&test).zip(status) {
                    test.status = Some(status);
                }
            }
            "testFinished" => {
                if let Some(test) = builder.first_segment(&test) {
                    let took = attribute(text, "duration").parse::<u32>().ok().map(Millis::from);
                    test.set_result(test.status.unwrap_or(Status::Passed), took);
                }
                builder.close_named(&test, line);
                builder.hide(line);
            }
            "buildProblem" => {
                if let Some(block) = builder.innermost(Stage) {
                    block.fail(line);
                }
            }
            "message" if attribute(text, "status") == "ERROR" => {
                if let Some(open) = builder.current() {
                    open.fail(line);
                }
            }
            _ => {}
        }
    }
}
