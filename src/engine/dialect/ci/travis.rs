//! Travis: folds, and timers around each command, several markers to a line.

use logpleat_model::{Millis, SectionKind::Stage, Status};

use crate::dialect::{Dialect, Draft, Marker, Tree};

pub const DIALECT: Dialect = Dialect {
    starts: &["The command \"", "Done. Your build exited with 0"],
    also: Some(|text| holds!(text, "travis_") && (text.contains("travis_fold:") || text.contains("travis_time:"))),
    sections,
    samples: &[(
        "travis_fold:start:install\r\x1b[0Ktravis_time:start:0a\r\x1b[0K$ get flour\nfetched\n\
             travis_time:end:0a:start=1,finish=2,duration=2500000000\r\x1b[0Ktravis_fold:end:install\r\x1b[0K\n\
             travis_time:start:0b\r\x1b[0K$ make rye\nburnt\n\
             travis_time:end:0b:start=1,finish=2,duration=7000000000\r\x1b[0K\n\
             The command \"make rye\" exited with 2.",
        "1-3 $ get flour (2500 ms); 4-7 $ make rye (failed, 7000 ms)",
    )],
};

fn sections(markers: &[Marker], tree: &mut Tree) {
    for &Marker { line, ref text } in markers {
        if let Some([command, code]) = groups!(text, r#"^The command "(.*)" (?:failed and )?exited with (\d+)"#) {
            let is_it = |draft: &&mut Draft| {
                draft.title.starts_with(&format!("$ {}", command.get(..20).unwrap_or(command))) || draft.end + 3 > line
            };
            if let Some(ran) = tree.drafts.iter_mut().rev().take(3).find(is_it) {
                ran.end = ran.end.max(line);
                if code == "0" { ran.status = Some(Status::Passed) } else { ran.fail(line) }
            }
            continue;
        } else if text.starts_with("Done. Your build exited with 0") {
            tree.drafts.iter_mut().for_each(|draft| draft.is_quiet = true);
            continue;
        }
        let Some([shown]) = groups!(text, r"^.*travis_(?:fold|time):\w+:[^\r$]*\r*(.*)$") else { continue };
        let mut rest = &**text;
        while let Some([what, edge, name, took, after]) =
            groups!(rest, r"travis_(fold|time):(start|end):([\w.-]+)(?::\S*?duration=(\d+))?(.*)$")
        {
            let end = line - u32::from(!shown.is_empty() || after.contains(":start:"));
            match (what, edge) {
                ("fold", "start") => {
                    _ = tree.open(Stage, if shown.is_empty() { name } else { shown }, line).named(name)
                }
                (_, "start") if tree.depth() == 0 && !shown.is_empty() => _ = tree.open(Stage, shown, line).named(name),
                (_, "start") => {}
                _ => {
                    let took = took.parse::<Millis>().ok().map(|nanos| nanos / 1_000_000);
                    if let Some((open, took)) = tree.innermost(Stage).zip(took) {
                        *open.stated.get_or_insert(0) += took;
                    }
                    tree.close_named(name, end);
                }
            }
            rest = after;
        }
        if shown.is_empty() {
            tree.hide(line);
        }
    }
}
