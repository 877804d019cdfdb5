//! GitHub Actions. `##[group]Run …` encloses only a step's script; its output comes after the `##[endgroup]`.
//! Other groups, which Azure writes too, end at the next one.

use logpleat_model::{
    Exemption,
    SectionKind::{Group, Stage},
    Status,
};

use crate::{
    dialect::{Dialect, Marker, SectionBuilder},
    lexicon::{Verdict, VerdictScope},
};

pub const DIALECT: Dialect = Dialect {
    starts: &[
        "##[",
        "::group::",
        "::endgroup::",
        "Post job cleanup.",
        "Cleaning up orphan processes",
        "Current runner version: ",
        SHELL,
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
            "##[group]Run ./advise\n./advise\nshell: bash\n##[endgroup]\n##[error]rye.txt:4: too salty\n\
             ##[group]Run bakers/lint@v1\n##[endgroup]\n##[error]2 recipes are wrong\nPost job cleanup.",
            "1-5 Run ./advise (passed); >2-4 Command and environment; 6-8 Run bakers/lint@v1 (failed); 9-9 Post job \
             cleanup (passed)",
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

/// The runner prints this under the script of a `run` step, and not for an action.
const SHELL: &str = "shell: ";

/// A job that goes on for this many steps and then fails again had allowed the first failure.
const STEPS_AFTER_ALLOWED_FAILURE: usize = 3;

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    let mut is_script = false;
    for (at, &Marker { line, ref text }) in markers.iter().enumerate() {
        let text = text.trim();
        is_script =
            text.starts_with(SHELL) || (is_script && !text.starts_with("##[group]Run ") && text != "Post job cleanup.");
        let stage = |tree: &mut SectionBuilder, title: &str| {
            if let Some(before) = tree.close_to(0, line - 1) {
                // The runner reports every step that fails, so one that ends without a report has passed.
                before.status.get_or_insert(Status::Passed);
            }
            tree.open(Stage, title, line).titled_by_line = text.starts_with('#');
        };
        // The job's work is over, so a log that ends here is not cut short.
        let clean_up = |tree: &mut SectionBuilder, title: &str| {
            stage(tree, title);
            if let Some(step) = tree.at(0) {
                step.is_quiet = true;
            }
        };
        match (text.strip_prefix("##[group]").or(text.strip_prefix("::group::")), text) {
            (Some(title), _) if title.starts_with("Run ") && text.starts_with('#') => {
                stage(tree, title);
                let is_echoed = line < tree.last
                    && markers
                        .get(at + 1)
                        .is_none_or(|next| next.line > line + 1 || next.text.trim().starts_with(SHELL));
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
            (_, "Post job cleanup.") => clean_up(tree, "Post job cleanup"),
            (_, "Cleaning up orphan processes") if tree.innermost(Stage).is_some() => clean_up(tree, "Complete job"),
            _ if text.starts_with("Current runner") => stage(tree, "Set up job"),
            _ if text.starts_with("##[error]") => {
                // A script may print error annotations and pass. The runner's own verdict comes last.
                let is_verdict =
                    Verdict::of(&text["##[error]".len()..]).is_some_and(|verdict| verdict.scope != VerdictScope::Tally);
                if let Some(step) = tree.innermost(Stage) {
                    step.focus.get_or_insert(line);
                    if is_verdict || !is_script {
                        step.fail(line);
                    }
                }
            }
            _ if text.starts_with("##[start-action ") || text.starts_with("##[end-action ") => tree.hide(line),
            _ if text.starts_with("##[section]") => _ = tree.close(Group, line - 1),
            _ => {}
        }
    }
    tree.drafts.iter_mut().filter(|draft| draft.status != Some(Status::Failed)).for_each(|draft| draft.focus = None);
    let mut steps_to_next_failure = None;
    for step in tree.drafts.iter_mut().rev().filter(|draft| draft.kind == Stage && draft.title.starts_with("Run ")) {
        if step.status != Some(Status::Failed) {
            steps_to_next_failure = steps_to_next_failure.map(|steps: usize| steps + 1);
        } else if steps_to_next_failure.is_some_and(|steps| steps >= STEPS_AFTER_ALLOWED_FAILURE) {
            step.excuse = Some(Exemption::Tolerated);
        } else {
            steps_to_next_failure = Some(0);
        }
    }
}
