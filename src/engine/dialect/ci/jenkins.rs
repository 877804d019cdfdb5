//! Jenkins pipelines: blocks from `[Pipeline] { (NAME)` to `[Pipeline] }`. Parallel branches close in no known order, so
//! there a line is a branch's if it has the branch's prefix or follows its opening.

use logpleat_model::{
    LineNo,
    SectionKind::{Group, Stage, Task},
    Status,
};

use crate::dialect::{Dialect, Marker, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    starts: &["[", "Finished: ", "Stage \"", "Failed in branch "],
    also: None,
    sections,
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
    ],
};

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    // For each open brace, whether it opened a section; and the depth of the branches, inside `parallel`.
    let (mut braces, mut branch_depth) = (Vec::new(), None);
    for &Marker { line, ref text } in markers {
        let Some([step]) = groups!(text, r"^\[Pipeline\] (?:\[[^\]]+\] )?(.*)") else {
            other_line(text, line, branch_depth, tree);
            continue;
        };
        tree.close(Group, line - 1);
        match (groups!(step, r"^\{ \((?:Branch: )?(.*)\)$"), step, branch_depth) {
            (Some([name]), _, Some(depth)) => {
                _ = tree.switch(depth, Task, name, name, line).is_none().then(|| tree.hide(line))
            }
            (Some([name]), ..) => {
                braces.push(true);
                tree.open(Stage, name, line);
            }
            (_, "sh" | "bat" | "powershell" | "pwsh", _)
                if !tree.lines.text(line + 1).starts_with("[Pipeline]") && !tree.lines.is_blank(line + 1) =>
            {
                let command = tree.lines.text(line + 1);
                tree.open(Group, &command, line);
            }
            _ => {
                match (step, branch_depth) {
                    ("parallel", None) => branch_depth = Some(tree.depth()),
                    ("// parallel", Some(depth)) => {
                        tree.close_to(depth, line - 1);
                        tree.forget_all();
                        branch_depth = None;
                    }
                    ("{", None) => braces.push(false),
                    ("}", None) if braces.pop() == Some(true) => {
                        _ = tree.close(Stage, line).map(|stage| stage.is_quiet = true)
                    }
                    _ => {}
                }
                tree.hide(line);
            }
        }
    }
}

fn other_line(text: &str, line: LineNo, branch_depth: Option<usize>, tree: &mut SectionBuilder) {
    if let Some(([name], depth)) =
        groups!(text, r"^\[([^\]]+)\] ").zip(branch_depth).filter(|([name], _)| tree.interleaved(name).is_some())
    {
        tree.switch(depth, Task, name, name, line).map(SectionDraft::keep_first_line);
    } else if let Some(name) = text.strip_prefix("Failed in branch ") {
        if let Some(branch) = tree.interleaved(name) {
            branch.status = Some(Status::Failed);
        }
    } else if text.starts_with("Stage \"") && text.contains("\" skipped due to ") {
        if let Some(stage) = tree.innermost(Stage) {
            stage.status = Some(Status::Skipped);
        }
    } else if text == "Finished: SUCCESS" {
        tree.pass_all();
    } else if text == "Finished: FAILURE" && tree.drafts.iter().all(|draft| draft.status != Some(Status::Failed)) {
        // Jenkins names no stage, but none runs after the one that failed.
        let Some(stage) = tree
            .drafts
            .iter_mut()
            .rfind(|draft| draft.kind == Stage && draft.status.is_none() && !draft.title.contains("Post Actions"))
        else {
            return;
        };
        let lines = stage.start..=stage.end;
        stage.fail(stage.end);
        if let Some(command) = tree.drafts.iter_mut().rfind(|draft| draft.kind == Group && lines.contains(&draft.start))
        {
            command.fail(command.end);
        }
    }
}
