//! Jenkins pipelines: blocks from `[Pipeline] { (NAME)` to `[Pipeline] }`. Parallel branches close in no known order,
//! so a line belongs to a branch if it has the branch's prefix or follows its opening.

use logpleat_model::{
    LineNo,
    SectionKind::{Group, Stage, Task},
    Status,
};

use super::is_preparation;
use crate::read::{
    dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder},
    text::cut,
};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["[", "Finished: ", "Stage \"", "Failed in branch "],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "[Pipeline] node\n[Pipeline] {\n[Pipeline] stage\n[Pipeline] { (Mix)\n[Pipeline] sh\n+ make dough\n\
             sticky\n[Pipeline] }\n[Pipeline] // stage\n[Pipeline] { (Bake)\n[Pipeline] sh\n+ make rye\nburnt\n\
             [Pipeline] }\n[Pipeline] { (Sell)\nStage \"Sell\" skipped due to earlier failure(s)\n[Pipeline] }\n\
             [Pipeline] }\nFinished: FAILURE",
            "4-8 Mix (passed); >5-7 + make dough; 10-14 Bake (failed); >11-13 + make rye (failed); 15-17 Sell \
             (skipped)",
        ),
        (
            "[Pipeline] { (Bake)\n[Pipeline] parallel\n[Pipeline] { (Branch: rye)\n[Pipeline] { (Branch: buns)\n\
             [rye] dark\n[buns] burnt\n[rye] done\n[Pipeline] }\nFailed in branch buns\n[Pipeline] }\n\
             [Pipeline] // parallel\n[Pipeline] }\nFinished: FAILURE",
            "1-12 Bake (failed); >3-3 rye; >4-4 buns (failed); >5-5 rye (resumed); >6-6 buns (failed, resumed); \
             >7-10 rye (resumed)",
        ),
        (
            "[Pipeline] { (Mix)\nsticky\n[Pipeline] }\n[Pipeline] { (Bake)\nStage \"Bake\" skipped due to earlier failure(s)\n\
             [Pipeline] parallel\n[Pipeline] { (Branch: rye)\n[Pipeline] }\nFailed in branch rye\n[Pipeline] // parallel\n\
             [Pipeline] }\nFinished: ABORTED",
            "1-3 Mix (failed); 4-11 Bake (skipped); >7-9 rye (skipped)",
        ),
    ],
};

/// Only this many lines of a script's output are searched for a telling command.
const MAX_SCRIPT_LINES: LineNo = 20;

/// Shortens a line that can only be a branch's output to its prefix. Many other tools start each line with a bracket.
pub fn needed_part(text: &str) -> &str {
    match cut(text, b']') {
        Some((name, rest)) if name.starts_with('[') && name != "[Pipeline" && rest.starts_with(' ') => {
            &text[..name.len() + 2]
        }
        _ => text,
    }
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // For each open brace, whether it opened a section; and the depth of the branches, inside `parallel`.
    let (mut braces, mut branch_depth) = (Vec::new(), None);
    for &MarkerLine { line, text } in markers {
        let Some([step]) = groups!(text, r"^\[Pipeline\] (?:\[[^\]]+\] )?(.*)") else {
            other_line(text, line, branch_depth, builder);
            continue;
        };
        builder.close(Group, line - 1);
        match (groups!(step, r"^\{ \((?:Branch: )?(.*)\)$"), step, branch_depth) {
            (Some([name]), _, Some(depth)) => {
                if builder.switch(depth, Task, name, name, line).is_none() {
                    builder.hide(line);
                }
            }
            (Some([name]), ..) => {
                braces.push(true);
                builder.open(Stage, name, line);
            }
            (_, "sh" | "bat" | "powershell" | "pwsh", _)
                if !builder.lines.text(line + 1).starts_with("[Pipeline]") && !builder.lines.is_blank(line + 1) =>
            {
                let output = (line + 1..=line + MAX_SCRIPT_LINES).map(|line| builder.lines.text(line));
                let mut output = output.take_while(|text| !text.starts_with("[Pipeline]"));
                let command =
                    output.find(|text| text.strip_prefix("+ ").is_some_and(|command| !is_preparation(command)));
                builder.open(Group, &command.unwrap_or_else(|| builder.lines.text(line + 1)), line);
            }
            _ => {
                match (step, branch_depth) {
                    ("parallel", None) => branch_depth = Some(builder.depth()),
                    ("// parallel", Some(depth)) => {
                        builder.close_to(depth, line - 1);
                        builder.forget_all();
                        branch_depth = None;
                    }
                    ("{", None) => braces.push(false),
                    ("}", None) if braces.pop() == Some(true) => {
                        if let Some(stage) = builder.close(Stage, line) {
                            stage.ended_cleanly = true;
                        }
                    }
                    _ => {}
                }
                builder.hide(line);
            }
        }
    }
}

fn other_line(text: &str, line: LineNo, branch_depth: Option<usize>, builder: &mut SectionBuilder) {
    if let Some(depth) = branch_depth
        && let Some([name]) = groups!(text, r"^\[([^\]]+)\] ").filter(|[name]| builder.first_segment(name).is_some())
    {
        if let Some(segment) = builder.switch(depth, Task, name, name, line) {
            segment.keep_first_line();
        }
    } else if let Some(name) = text.strip_prefix("Failed in branch ") {
        // Jenkins says this of each branch of a stage that it has skipped, too.
        let is_skipped = builder.innermost(Stage).is_some_and(|stage| stage.status == Some(Status::Skipped));
        if let Some(branch) = builder.first_segment(name) {
            branch.status = Some(if is_skipped { Status::Skipped } else { Status::Failed });
        }
    } else if text.starts_with("Stage \"") && text.contains("\" skipped due to ") {
        if let Some(stage) = builder.innermost(Stage) {
            stage.status = Some(Status::Skipped);
        }
    } else if text == "Finished: SUCCESS" {
        builder.pass_all();
    } else if ["Finished: FAILURE", "Finished: ABORTED"].contains(&text)
        && builder.drafts.iter().all(|draft| draft.status != Some(Status::Failed))
    {
        // Jenkins names no stage, but none runs after the one that failed.
        let Some(stage) = builder
            .drafts
            .iter_mut()
            .rfind(|draft| draft.kind == Stage && draft.status.is_none() && !draft.title.contains("Post Actions"))
        else {
            return;
        };
        let lines = stage.start..=stage.end;
        stage.fail(stage.end);
        if let Some(command) =
            builder.drafts.iter_mut().rfind(|draft| draft.kind == Group && lines.contains(&draft.start))
        {
            command.fail(command.end);
        }
    }
}
