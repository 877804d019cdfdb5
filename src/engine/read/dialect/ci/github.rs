//! GitHub Actions. `##[group]Run …` encloses only a step's script; its output comes after the `##[endgroup]`.
//! Other groups, which Azure writes too, end at the next one.

use logpleat_model::{
    Exemption, LineNo,
    SectionKind::{Group, Stage},
    Status,
};

use super::is_preparation;
use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &[
        "##[",
        "::group::",
        "::endgroup::",
        "Post job cleanup.",
        "Cleaning up orphan processes",
        "Current runner version: ",
        SHELL,
    ],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "##[group]Run set -x\nset -x\ncd shop\nmake rye \\\n  buns\nshell: bash\n##[endgroup]\nbaking",
            "1-8 Run make rye (unfinished); >2-7 Command and environment",
        ),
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

/// The first step of each job.
const SET_UP: &str = "Set up job";

/// A failed step is taken as allowed to fail if this many `Run` steps passed between it and a later failure. The log
/// does not say which steps have `continue-on-error`.
const STEPS_AFTER_ALLOWED_FAILURE: usize = 3;

/// Only this many lines of a script are searched for a telling command.
const MAX_SCRIPT_LINES: LineNo = 30;

/// The job and the step that `gh run view` has put before a line.
fn named_step(line: LineNo, builder: &SectionBuilder) -> Option<(String, String)> {
    let field = |key: &str| builder.lines.gh_run_field(line, key);
    field("step").filter(|name| name != "UNKNOWN STEP").and_then(|name| Some((field("job")?, name)))
}

/// The step's name if the log has it, or else the first command of its script that does real work.
fn step_title(title: &str, line: LineNo, builder: &SectionBuilder) -> String {
    if let Some((_, name)) = named_step(line, builder) {
        return name;
    }
    let script = (line + 1..=line + MAX_SCRIPT_LINES).map(|line| builder.lines.text(line));
    // A command under a condition may never have run.
    let mut script = script.take_while(|text| !text.starts_with(SHELL) && !is_match!(text, r"^(?:##\[|\s*if )"));
    let command =
        is_preparation(&title["Run ".len()..]).then(|| script.find(|command| !is_preparation(command))).flatten();
    // What follows `||` is run only on failure, and may read like one.
    let work = command.as_ref().and_then(|command| command.split(" || ").next());
    work.map_or(title.to_owned(), |work| format!("Run {}", work.trim_end_matches(['\\', ' '])))
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let (mut is_script, mut last_step) = (false, None);
    for (at, &MarkerLine { line, text }) in markers.iter().enumerate() {
        let text = text.trim();
        is_script =
            text.starts_with(SHELL) || (is_script && !text.starts_with("##[group]Run ") && text != "Post job cleanup.");
        let stage_at = |builder: &mut SectionBuilder, title: &str, start: LineNo| {
            if let Some(before) = builder.close_to(0, start - 1) {
                // The runner reports every step that fails, so one that ends without a report has passed.
                let has_passed = *before.status.get_or_insert(Status::Passed) == Status::Passed;
                // A step may work on after its last line. A log of the failed steps alone lacks those between them.
                before.timed_by_lines = (has_passed && title != SET_UP).then_some((before.start, start));
            }
            builder.open(Stage, title, start).titled_by_line = start == line && text.starts_with("##[group]Run ");
        };
        let stage = |builder: &mut SectionBuilder, title: &str| stage_at(builder, title, line);
        // Where each line names its step, that says where steps begin. An action may run several commands, or none.
        let step = named_step(line, builder);
        let is_in_step = step.is_some() && step == last_step;
        if let Some((_, name)) = step
            .as_ref()
            .filter(|_| !is_in_step && !is_match!(text, r"^(?:##\[group\]Run |Post job|Cleaning up|Current runner)"))
        {
            let first = at.checked_sub(1).map_or(builder.first, |before| markers[before].line + 1);
            let start = (first..line).rev().take_while(|&line| named_step(line, builder) == step).last();
            stage_at(builder, name, start.unwrap_or(line));
        }
        last_step = step;
        // The job's work is over, so a log that ends here is not cut short.
        let clean_up = |builder: &mut SectionBuilder, title: &str| {
            stage(builder, title);
            if let Some(step) = builder.at(0) {
                step.ended_cleanly = true;
            }
        };
        match (text.strip_prefix("##[group]").or(text.strip_prefix("::group::")), text) {
            (Some(title), _) if title.starts_with("Run ") && text.starts_with('#') && !is_in_step => {
                stage(builder, &step_title(title, line, builder));
                if let Some(step) = builder.at(0) {
                    step.named(title);
                }
                let is_echoed = line < builder.last
                    && markers
                        .get(at + 1)
                        .is_none_or(|next| next.line > line + 1 || next.text.trim().starts_with(SHELL));
                if is_echoed {
                    builder.open(Group, "Command and environment", line + 1).keep_first_line();
                }
            }
            (Some(title), _) => {
                builder.close(Group, line - 1);
                builder.open(Group, title, line);
            }
            (_, "##[endgroup]" | "::endgroup::") => {
                builder.close(Group, line);
                builder.hide(line);
            }
            (_, "Post job cleanup.") if is_in_step => {}
            (_, "Post job cleanup.") => clean_up(builder, "Post job cleanup"),
            (_, "Cleaning up orphan processes") if builder.innermost(Stage).is_some() => {
                clean_up(builder, "Complete job")
            }
            _ if text.starts_with("Current runner") => stage(builder, SET_UP),
            _ if text.starts_with("##[error]") => {
                // A script may print error annotations and pass. The runner's own verdict comes last.
                let is_verdict =
                    is_match!(text, r"(?i)exit code|\bcancell?ed\b|has timed out|exceeded the maximum|shutdown signal");
                if let Some(step) = builder.innermost(Stage) {
                    step.failure_line.get_or_insert(line);
                    if is_verdict || !is_script {
                        step.fail(line);
                    }
                }
            }
            _ if text.starts_with("##[start-action ") || text.starts_with("##[end-action ") => builder.hide(line),
            _ if text.starts_with("##[section]") => _ = builder.close(Group, line - 1),
            _ => {}
        }
    }
    builder
        .drafts
        .iter_mut()
        .filter(|draft| draft.status != Some(Status::Failed))
        .for_each(|draft| draft.failure_line = None);
    let mut steps_to_next_failure = None;
    for step in builder.drafts.iter_mut().rev().filter(|draft| draft.kind == Stage) {
        if !step.name.starts_with("Run ") {
            // One job's failure does not excuse another's.
            steps_to_next_failure.take_if(|_| step.name == SET_UP);
        } else if step.status != Some(Status::Failed) {
            steps_to_next_failure = steps_to_next_failure.map(|steps: usize| steps + 1);
        } else if steps_to_next_failure.is_some_and(|steps| steps >= STEPS_AFTER_ALLOWED_FAILURE) {
            step.exemption = Some(Exemption::Tolerated);
        } else {
            steps_to_next_failure = Some(0);
        }
    }
    add_jobs(builder);
}

/// Puts the steps under their jobs, in a log that has several.
fn add_jobs(builder: &mut SectionBuilder) {
    let steps = builder.drafts.iter().filter(|step| step.kind == Stage);
    let mut jobs: Vec<(LineNo, String, bool)> = steps
        .filter_map(|step| Some((step.start, builder.lines.gh_run_field(step.start, "job")?, step.name == SET_UP)))
        .collect();
    jobs.dedup_by(|(_, name, is_first), earlier| !*is_first && *name == earlier.1);
    let ends = jobs.iter().skip(1).map(|next| next.0 - 1).chain([builder.last]);
    for ((start, name, _), end) in jobs.iter().zip(ends).filter(|_| jobs.len() > 1) {
        if let Some(only) = builder.drafts.iter_mut().find(|step| (step.start, step.end) == (*start, end)) {
            only.title = format!("{name} · {}", only.title);
            continue;
        }
        let ended_cleanly =
            builder.drafts.iter().any(|step| step.name == "Complete job" && (*start..=end).contains(&step.start));
        builder.drafts.push(SectionDraft { ended_cleanly, ..SectionDraft::new(Stage, name, *start, end) });
    }
}
