//! GitHub Actions. `##[group]Run …` encloses only a step's script; its output comes after the `##[endgroup]`.
//! Other groups, which Azure writes too, end at the next one.

use logpleat_model::{
    Excuse,
    SectionKind::{Group, Stage},
    Status,
};

use crate::dialect::{Dialect, Marker, Tree};

pub const DIALECT: Dialect = Dialect {
    starts: &[
        "##[",
        "::group::",
        "::endgroup::",
        "Post job cleanup.",
        "Cleaning up orphan processes",
        "Current runner version: ",
    ],
    also: None,
    sections,
    samples: &[
        (
            "Current runner version: '2.1'\n##[group]Image\nlinux\n##[endgroup]\n##[group]Run make rye\n\
             shell: bash\n##[endgroup]\nbaked\n##[group]Run make buns\n##[endgroup]\n::group::Dough\nsticky\n\
             ::group::Oven\ncold\n::endgroup::\n##[error]Process completed with exit code 2.\nPost job cleanup.\n\
             swept\nCleaning up orphan processes",
            "1-4 Set up job (passed); >2-4 Image; 5-8 Run make rye (passed); >6-7 Command and environment; 9-16 \
             Run make buns (failed); >11-12 Dough; >13-15 Oven; 17-18 Post job cleanup (passed); 19-19 Complete \
             job (passed)",
        ),
        (
            "cut short above\n##[endgroup]\n##[group]Run make rye\n##[endgroup]\nstill baking",
            "3-5 Run make rye (unfinished)",
        ),
        (
            "##[group]Run lint\n##[error]Process completed with exit code 1.\n##[group]Run a\n##[group]Run b\n\
             ##[group]Run c\n##[group]Run test\n##[error]Process completed with exit code 1.",
            "1-2 Run lint (failed, allowed to fail); 3-3 Run a (passed); 4-4 Run b (passed); 5-5 Run c (passed); \
             6-7 Run test (failed)",
        ),
    ],
};

/// A job that goes on for this many steps and then fails again had allowed the first failure.
const STEPS_AFTER_ALLOWED_FAILURE: usize = 3;

fn sections(markers: &[Marker], tree: &mut Tree) {
    for &Marker { line, ref text } in markers {
        let text = text.trim();
        let stage = |tree: &mut Tree, title: &str| {
            if let Some(before) = tree.close_to(0, line - 1) {
                before.is_quiet = true;
            }
            tree.open(Stage, title, line).titled_by_line = text.starts_with('#');
        };
        match (text.strip_prefix("##[group]").or(text.strip_prefix("::group::")), text) {
            (Some(title), _) if title.starts_with("Run ") && text.starts_with('#') => {
                stage(tree, title);
                let is_echoed =
                    line < tree.last && markers.binary_search_by_key(&(line + 1), |marker| marker.line).is_err();
                is_echoed.then(|| tree.open(Group, "Command and environment", line + 1).keep_first_line());
            }
            (Some(title), _) => {
                tree.close(Group, line - 1);
                tree.open(Group, title, line);
            }
            (_, "##[endgroup]" | "::endgroup::") => {
                tree.close(Group, line);
                tree.hide(line);
            }
            (_, "Post job cleanup.") => stage(tree, "Post job cleanup"),
            (_, "Cleaning up orphan processes") if tree.innermost(Stage).is_some() => {
                stage(tree, "Complete job");
                if let Some(last) = tree.at(0) {
                    last.is_quiet = true;
                }
            }
            _ if text.starts_with("Current runner") => stage(tree, "Set up job"),
            _ if text.starts_with("##[error]") => _ = tree.innermost(Stage).map(|step| step.fail(line)),
            _ if text.starts_with("##[start-action ") || text.starts_with("##[end-action ") => tree.hide(line),
            _ if text.starts_with("##[section]") => _ = tree.close(Group, line - 1),
            _ => {}
        }
    }
    let mut steps_to_next_failure = None;
    for step in tree.drafts.iter_mut().rev().filter(|draft| draft.kind == Stage && draft.title.starts_with("Run ")) {
        if step.status != Some(Status::Failed) {
            steps_to_next_failure = steps_to_next_failure.map(|steps: usize| steps + 1);
        } else if steps_to_next_failure.is_some_and(|steps| steps >= STEPS_AFTER_ALLOWED_FAILURE) {
            step.excuse = Some(Excuse::Tolerated);
        } else {
            steps_to_next_failure = Some(0);
        }
    }
}
