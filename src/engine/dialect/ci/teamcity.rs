//! TeamCity's service messages: `##teamcity[NAME key='value' …]`. Tests of different flows interleave.

use logpleat_model::{
    Millis,
    SectionKind::{Stage, Task, Test},
    Status,
};

use crate::dialect::{Dialect, Marker, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    starts: &["##teamcity["],
    also: None,
    sections,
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
    let mut characters = text.split_once(&format!(" {key}='")).map_or("", |(_, rest)| rest).chars();
    let next = || match characters.next()? {
        '\'' => None,
        '|' => characters.next().map(|escaped| if "nr".contains(escaped) { ' ' } else { escaped }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    for &Marker { line, ref text } in markers {
        let Some([message]) = groups!(text, r"##teamcity\[(\w+)") else { continue };
        let title = attribute(text, "name") + &attribute(text, "compiler");
        let (test, depth) = (
            format!("{} {title}", attribute(text, "flowId")),
            tree.depth_of(|draft| draft.kind == Test).unwrap_or(tree.depth()),
        );
        match message {
            "blockOpened" => _ = tree.open_at(depth, Stage, &title, line),
            "testSuiteStarted" | "compilationStarted" => _ = tree.open_at(depth, Task, &title, line),
            "blockClosed" | "testSuiteFinished" | "compilationFinished" => {
                if let Some(block) = tree.close_named(title.trim(), line) {
                    block.is_quiet = true;
                }
                tree.hide(line);
            }
            "testStarted" => {
                tree.forget(&test);
                tree.switch(depth, Test, &test, &title, line);
            }
            "testFailed" | "testIgnored" | "testStdOut" | "testStdErr" => {
                tree.switch(depth, Test, &test, &title, line).map(SectionDraft::keep_first_line);
                let status = [("testFailed", Status::Failed), ("testIgnored", Status::Skipped)]
                    .into_iter()
                    .find(|known| known.0 == message);
                if let Some((test, (_, status))) = tree.interleaved(&test).zip(status) {
                    test.status = Some(status);
                }
            }
            "testFinished" => {
                tree.interleaved(&test).map(|test| {
                    test.ended(
                        test.status.unwrap_or(Status::Passed),
                        attribute(text, "duration").parse::<u32>().ok().map(Millis::from),
                    )
                });
                tree.close_named(&test, line);
                tree.hide(line);
            }
            "buildProblem" => _ = tree.innermost(Stage).map(|block| block.fail(line)),
            "message" if attribute(text, "status") == "ERROR" => {
                _ = tree.at(tree.depth().wrapping_sub(1)).map(|open| open.fail(line))
            }
            _ => {}
        }
    }
}
