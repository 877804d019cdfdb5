//! Maven: modules, the goals in each, and the report at the end.

use logpleat_model::SectionKind::{Group, Task};

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["---", "Reactor Summary", "BUILD ", "Failed to execute goal ", "Scanning for projects"],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "[INFO] -------< shop:oven >-------\n[INFO] Building Oven 1.0    [1/2]\n\
             [INFO] --- compiler:3.1:compile (default) @ oven ---\n[INFO] fine\n\
             [INFO] <<< source:1:jar < generate @ oven <<<\n[INFO] --- taste:1.0:check (default) @ oven ---\n\
             [ERROR] sour\n[INFO] BUILD FAILURE\n\
             [ERROR] Failed to execute goal shop:taste-maven-plugin:1.0:check (default) on project oven: sour\n\
             [ERROR] Re-run",
            "1-7 Oven 1.0 (failed); >3-5 compiler:3.1:compile (default) @ oven (passed); >6-7 taste:1.0:check \
             (default) @ oven (failed); 9-10 Build failure (failed)",
        ),
        (
            "[INFO] -------< shop:oven >-------\n[INFO] Building Oven 1.0\n[INFO] BUILD FAILURE\n\
             [ERROR] Failed to execute goal on project oven: no flour",
            "1-2 Oven 1.0 (failed); 4-4 Build failure (failed)",
        ),
        ("[ERROR] Failed to execute goal on project oven: sour\n[ERROR] Re-run\nafter", "1-2 Build failure (failed)"),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // A failure names its module by the artifact, which the title may not have.
    let mut modules = Vec::new();
    for &MarkerLine { line, text } in markers {
        if is_match!(text, r"^-+< \S+:\S+ >-+$") {
            let artifact = text.split(' ').nth(1).unwrap_or_default();
            let next = builder.lines.text(line + 1);
            let [name] = groups!(&next, r"Building (.*?)(?: +\[\d+/\d+\])?$").unwrap_or([artifact]);
            builder.open_at(0, Task, name, line).ended_cleanly = true;
            modules.push((artifact.rsplit(':').next(), line));
        } else if is_match!(text, r"^--- \S+:\S+:\S+ (?:\(.*\) )?@ \S+ ---$") {
            let title = &text["--- ".len()..text.len() - " ---".len()];
            let depth = usize::from(builder.at(0).is_some_and(|module| !module.title.contains(" @ ")));
            builder.open_at(depth, Task, title, line).ended_cleanly = true;
        } else if let Some([goal, project]) =
            groups!(text, r"^Failed to execute goal (?:\S+(:\S+ )\(.*?\) )?on project ([^:]+)")
        {
            let module = modules.iter().rfind(|module| module.0 == Some(project)).map(|module| module.1);
            let has_failed = |draft: &&mut SectionDraft| {
                Some(draft.start) == module
                    || (!goal.is_empty()
                        && draft.title.contains(goal)
                        && draft.title.ends_with(&format!("@ {project}")))
            };
            if let Some(task) = builder.drafts.iter_mut().rfind(has_failed) {
                task.fail(task.end);
            }
            let below = (line + 1..=builder.last).take(200);
            let end = below.take_while(|&line| builder.lines.text(line).starts_with("[ERROR]")).last().unwrap_or(line);
            builder.add(Group, "Build failure", line, end).keep_first_line().fail(line);
        } else if !text.starts_with('-') {
            builder.close_to(0, line - 1);
        }
    }
}
