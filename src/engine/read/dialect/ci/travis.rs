//! Travis: folds, and timers around each command, several markers to a line.

use logpleat_model::{LineNo, Millis, SectionKind::Stage, Status};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["The command \"", "Done. Your build exited with 0"],
    candidate_test: Some(CandidateTest { hints: &[Hint::Pair(b"s_"), Hint::Last(".")], accepts: is_marker }),
    build_sections,
    samples: &[
        (
            "travis_fold:start:install\r\x1b[0Ktravis_time:start:0a\r\x1b[0K$ get flour\nfetched\n\
             travis_time:end:0a:start=1,finish=2,duration=2500000000\r\x1b[0Ktravis_fold:end:install\r\x1b[0K\n\
             travis_time:start:0b\r\x1b[0K$ make rye\nburnt\n\
             travis_time:end:0b:start=1,finish=2,duration=7000000000\r\x1b[0K\n\
             The command \"make rye\" exited with 2.",
            "1-3 $ get flour (2500 ms); 4-7 $ make rye (failed, 7000 ms)",
        ),
        (
            "travis_time:start:0a\r\x1b[0K$ make rye\nburnt\n\
             travis_time:end:0a:start=1,finish=2,duration=2000000000\r\x1b[0KThe command \"make rye\" exited with 2.\n\
             travis_time:start:0b\r\x1b[0K$ make buns\n\
             travis_time:end:0b:start=1,finish=2,duration=1000000000\r\x1b[0KThe command \"make buns\" exited with 0.",
            "1-3 $ make rye (failed, 2000 ms); 4-5 $ make buns (passed, 1000 ms)",
        ),
    ],
};

/// The verdict on a command of several lines ends on the last of them.
fn is_marker(text: &str) -> bool {
    (contains!(text, "travis_") && (text.contains("travis_fold:") || text.contains("travis_time:")))
        || (text.ends_with('.') && contains!(text, "exited with "))
}

/// The text after the last fold or timer on a line, if it has one.
fn after_markers(text: &str) -> Option<&str> {
    let mut tails = memchr::memmem::rfind_iter(text.as_bytes(), "travis_").map(|at| &text[at..]);
    let last = tails.find(|tail| is_match!(tail, r"^travis_(?:fold|time):\w+:"))?;
    Some(last[memchr::memchr2(b'\r', b'$', last.as_bytes()).unwrap_or(last.len())..].trim_start_matches('\r'))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let shown = after_markers(text);
        if let Some(shown) = shown {
            folds_and_timers(text, shown, line, builder);
        }
        // A command's verdict may follow its timer on the same line.
        let text = shown.unwrap_or(text);
        if let Some([command, code]) =
            groups!(text, r#"^(?:The command "(.*)|.*)" (?:failed and )?exited with (\d+)(?: during .*|\.)$"#)
        {
            let title = format!("$ {}", command.get(..20).unwrap_or(command));
            let is_command = |draft: &&mut SectionDraft| draft.title.starts_with(&title) || draft.end + 3 > line;
            if let Some(section) = builder.drafts.iter_mut().rev().take(3).find(is_command) {
                section.end = section.end.max(line);
                if code == "0" { section.status = Some(Status::Passed) } else { section.fail(line) }
            }
        } else if text.starts_with("Done. Your build exited with 0") {
            builder.drafts.iter_mut().for_each(|draft| draft.ended_cleanly = true);
        }
    }
}

/// The duration among the details that follow a timer's name.
fn timer_duration(details: &str) -> Option<Millis> {
    let (_, nanos) = details[find!(details, r"^:\S*?duration=\d+")?].rsplit_once('=')?;
    nanos.parse::<Millis>().ok().map(|nanos| nanos / 1_000_000)
}

/// `shown` is the text after the markers on the line.
fn folds_and_timers(text: &str, shown: &str, line: LineNo, builder: &mut SectionBuilder) {
    let mut rest = text;
    while let Some(marker) = find!(rest, r"travis_(?:fold|time):(?:start|end):[\w.-]+") {
        let mut parts = rest[marker.start + "travis_".len()..marker.end].split(':');
        let ([what, edge, name], after) = ([(); 3].map(|()| parts.next().unwrap_or_default()), &rest[marker.end..]);
        let end = line - u32::from(!shown.is_empty() || after.contains(":start:"));
        match (what, edge) {
            ("fold", "start") => _ = builder.open(Stage, if shown.is_empty() { name } else { shown }, line).named(name),
            (_, "start") if builder.depth() == 0 && !shown.is_empty() => {
                _ = builder.open(Stage, shown, line).named(name)
            }
            (_, "start") => {}
            _ => {
                if let Some((open, took)) = builder.innermost(Stage).zip(timer_duration(after)) {
                    *open.stated_duration.get_or_insert(0) += took;
                }
                builder.close_named(name, end);
            }
        }
        rest = after;
    }
    if shown.is_empty() {
        builder.hide(line);
    }
}
