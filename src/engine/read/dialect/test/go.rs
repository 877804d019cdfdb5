//! go test, plain, verbose or as JSON. Parallel tests take turns, and each marker says whose lines follow.

use logpleat_model::{
    LineNo,
    SectionKind::{Task, Test},
    Status,
};

use crate::read::{
    dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, duration, seconds},
    record::Record,
};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "=== ",
        "--- PASS: ",
        "--- FAIL: ",
        "--- SKIP: ",
        "ok  ",
        "ok \t",
        "FAIL",
        "PASS",
        "event\t",
        "panic: ",
        "fatal error: ",
    ],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "=== RUN   TestRye\n=== PAUSE TestRye\n=== RUN   TestBuns\n=== RUN   TestBuns/small\n\
             \x20   buns_test.go:9: flat\n--- FAIL: TestBuns (0.20s)\n    --- FAIL: TestBuns/small (0.10s)\n\
             === CONT  TestRye\n    rye_test.go:4: dark\n--- PASS: TestRye (1.50s)\nFAIL\nFAIL\tshop/oven\t1.7s\n\
             ok  \tshop/till\t(cached)\n=== RUN   TestHangs\npanic: test timed out\nFAIL\tshop/door\t600s",
            "1-12 shop/oven (failed, 1700 ms); >1-2 TestRye (passed, 1500 ms); >3-7 TestBuns (failed, 200 ms); \
             >>4-5 TestBuns/small (failed, 100 ms); >>7-7 TestBuns/small (failed, resumed); >8-10 TestRye \
             (passed, resumed); 13-13 shop/till (passed); 14-16 shop/door (failed, 600000 ms); >14-15 TestHangs \
             (failed)",
        ),
        (
            "{\"Action\":\"run\",\"Package\":\"shop\",\"Test\":\"TestA\"}\n\
             {\"Action\":\"run\",\"Package\":\"shop\",\"Test\":\"TestB\"}\n\
             {\"Action\":\"output\",\"Package\":\"shop\",\"Test\":\"TestA\",\"Output\":\"flat\\n\"}\n\
             {\"Action\":\"fail\",\"Package\":\"shop\",\"Test\":\"TestA\",\"Elapsed\":0.5}\n\
             {\"Action\":\"pass\",\"Package\":\"shop\",\"Test\":\"TestB\",\"Elapsed\":0}\n\
             {\"Action\":\"fail\",\"Package\":\"shop\",\"Elapsed\":1}",
            "1-6 shop (failed, 1000 ms); >1-1 TestA (failed, 500 ms); >2-2 TestB (passed, 0 ms); >3-4 TestA \
             (failed, resumed); >5-5 TestB (passed, resumed)",
        ),
        (
            "--- FAIL: TestRye (0.00s)\n    sour\nFAIL\tshop\t0.1s\n--- PASS: TestRye (0.00s)\nok  \tshop\t0.1s",
            "1-3 shop (failed, retried, 100 ms); >1-2 TestRye (failed, retried, 0 ms); 4-5 shop (passed, 100 ms); \
             >4-4 TestRye (passed, 0 ms)",
        ),
        (
            "--- PASS: TestRye (0.00s)\nfatal error: burnt\nFAIL\tshop\t1s",
            "1-3 shop (failed, 1000 ms); >1-1 TestRye (passed, 0 ms)",
        ),
        ("--- a/recipe\n=== Results ===\nFAIL\nPASS", ""),
    ],
};

/// Converts a line of `go test -json` to a marker's text: `event` and four fields, separated by tabs.
pub fn event(record: &Record) -> Option<String> {
    let field = |key: &str| record.fields.iter().find(|field| field.key == key).map(|field| field.value.raw);
    let (action, package) = (field("Action")?, field("Package").or_else(|| field("ImportPath")?.split(' ').next())?);
    Some(["event", action, package, field("Test").unwrap_or("-"), field("Elapsed").unwrap_or("-")].join("\t"))
}

fn status(word: &str) -> Option<Status> {
    let known = [("pass", Status::Passed), ("ok", Status::Passed), ("fail", Status::Failed), ("skip", Status::Skipped)];
    known.into_iter().find(|known| known.0.eq_ignore_ascii_case(word)).map(|known| known.1)
}

/// A pattern's groups would be several times slower, and a log may have a million of these markers.
fn first_words<const N: usize>(text: &str) -> [&str; N] {
    let mut words = text.split_ascii_whitespace();
    [(); N].map(|()| words.next().unwrap_or_default())
}

/// Assigns the lines from `line` on to a test, inside a segment of each of its parents. `prefix` keeps packages apart.
fn switch(builder: &mut SectionBuilder, base: usize, prefix: &str, test: &str, line: LineNo, is_titled: bool) {
    let name = |title: &str| [prefix, title].concat();
    let parents = test.match_indices('/').map(|(at, _)| &test[..at]).take(8);
    let path: Vec<&str> =
        parents.filter(|parent| builder.first_segment(&name(parent)).is_some()).chain([test]).collect();
    for (depth, title) in path.iter().enumerate() {
        if let Some(segment) = builder.switch(base + depth, Test, &name(title), title, line) {
            segment.titled_by_line = is_titled;
        }
    }
    builder.close_to(base + path.len(), line - 1);
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let mut package_from = 0;
    for &MarkerLine { line, text } in markers {
        let text = text.trim_start_matches([' ', '\t', '\x16']);
        if let Some(event) = text.strip_prefix("event\t")
            && let [action, package, test, took] = event.split('\t').collect::<Vec<_>>()[..]
        {
            if let Some(segment) = builder.switch(0, Task, package, package, line) {
                segment.keep_first_line();
            }
            let name = if test == "-" { package.to_owned() } else { format!("{package} {test}") };
            if action == "run" {
                builder.forget(&name);
            }
            if test == "-" {
                _ = builder.close_to(1, line - 1)
            } else {
                switch(builder, 1, &format!("{package} "), test, line, action == "run")
            }
            if let Some((work, status)) = builder.first_segment(&name).zip(status(action)) {
                work.set_result(status, seconds(took));
            }
        } else if is_match!(text, r"^=== (?:RUN|CONT|NAME|PAUSE|ATTR) +\S") {
            let [_, verb, test] = first_words(text);
            if verb == "RUN" {
                builder.forget(test);
            }
            if verb != "PAUSE" {
                switch(builder, 0, "", test, line, true)
            }
            builder.hide(line);
        } else if is_match!(text, r"^--- (?:PASS|FAIL|SKIP): \S+ \([\d.]+ ?s") {
            let [_, word, test, took] = first_words(text);
            let (word, took) = (word.trim_end_matches(':'), took[1..].split('s').next().unwrap_or_default());
            // Without -v, a second result is the only sign of a second run.
            if builder.first_segment(test).is_some_and(|test| test.status.is_some()) {
                builder.forget(test);
            }
            switch(builder, 0, "", test, line, true);
            if let Some((test, status)) = builder.first_segment(test).zip(status(word)) {
                test.set_result(status, seconds(took));
            }
        } else if let Some([word, package, took]) =
            groups!(text, r"^(ok|FAIL)\s+([\w.]\S*)\s+(\d\S*s\b|\(cached\)|\[.* failed\])")
        {
            end_package(builder, package_from, package, line, status(word), took);
            package_from = builder.drafts.len();
        } else if text.starts_with("panic: ") || text.starts_with("fatal error: ") {
            // A crash does not belong to a test that has already passed.
            let current = builder.current().map(|test| test.name.clone());
            if current
                .and_then(|name| builder.first_segment(&name)?.status)
                .is_some_and(|status| status != Status::Failed)
            {
                builder.close_to(0, line - 1);
            }
        } else if matches!(text, "PASS" | "FAIL" | "=== NAME") && builder.close(Test, line - 1).is_some() {
            builder.close_to(0, line - 1);
        }
    }
    builder.exempt_retries();
}

/// The drafts from `from` on are the package's tests.
fn end_package(
    builder: &mut SectionBuilder,
    from: usize,
    package: &str,
    line: LineNo,
    status: Option<Status>,
    took: &str,
) {
    // A crash or a time-out leaves the running test without a result.
    if status == Some(Status::Failed)
        && let Some(running) = builder.current().map(|test| test.name.clone())
        && let Some(test) = builder.first_segment(&running)
    {
        test.status.get_or_insert(Status::Failed);
    }
    builder.close_to(0, line - 1);
    builder.forget_all();
    builder.drafts[from..].iter_mut().for_each(|test| test.name = format!("{package} {}", test.name));
    let start = builder.drafts.get(from).map_or(line, |first| first.start);
    let section = builder.add(Task, package, start, line);
    (section.status, section.stated_duration, section.titled_by_line) =
        (status, duration(took), start == line && !took.starts_with('['));
}
