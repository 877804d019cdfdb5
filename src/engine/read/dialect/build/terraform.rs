//! Terraform: the plan with a block for each resource, the resources as they are applied, and errors.

use logpleat_model::{
    SectionKind::{Group, Task},
    Status,
};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, duration};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "Terraform will perform the following",
        "OpenTofu will perform the following",
        "# ",
        "Plan: ",
        "Apply complete!",
        "Destroy complete!",
        "│ Error: ",
        "Error: ",
        "╵",
    ],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Pair(b".."), Hint::Pair(b"ft")],
        accepts: |text| contains!(text, ": ") && (contains!(text, "ing...") || contains!(text, " complete after ")),
    }),
    build_sections,
    samples: &[
        (
            "Terraform will perform the following actions:\n  # oven.main will be created\n  + size = 2\n\
             Plan: 1 to add, 0 to change, 0 to destroy.\noven.main: Creating...\ntill.main: Creating...\n\
             oven.main: Still creating... [10s elapsed]\noven.main: Creation complete after 1m2s [id=7]\n\
             │ Error: no power\n│   with till.main\n╵",
            "1-4 Plan: 1 to add, 0 to change, 0 to destroy (passed); >2-3 oven.main will be created; 5-11 Apply \
             (failed); >8-8 oven.main (passed, 62000 ms); >9-11 Error: no power (failed)",
        ),
        (
            "oven.main: Creating...\nError: no power\n  with oven.main",
            "1-3 Apply (failed); >2-3 Error: no power (failed)",
        ),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let text = text.trim();
        if text.contains(" will perform the following") {
            builder.open_at(0, Task, "Plan", line).keep_first_line();
        } else if let Some([change]) = groups!(text, r"^# (\S+ (?:will be|must be|is tainted|has) .*)")
            && builder.depth() > 0
        {
            builder.open_at(1, Group, change, line);
        } else if text.starts_with("Plan: ") {
            builder.close_to(1, line - 1);
            if let Some(plan) = builder.close_named("Plan", line) {
                plan.set_result(Status::Passed, None).title = text.trim_end_matches('.').to_owned();
            }
        } else if let Some([resource, took]) = groups!(
            text,
            r"^(\S+\.\S+): (?:(?:Creating|Modifying|Destroying)\.\.\.|(?:Creation|Modifications|Destruction) complete after (\w+))"
        ) {
            if builder.depth_of(|draft| draft.name == "Apply").is_none() {
                builder.open_at(0, Task, "Apply", line).keep_first_line();
            }
            if let Some(took) = duration(took) {
                builder.add(Task, resource, line, line).set_result(Status::Passed, Some(took));
            }
        } else if text.starts_with("Apply complete!") || text.starts_with("Destroy complete!") {
            if let Some(apply) = builder.close_named("Apply", line) {
                apply.status = Some(Status::Passed);
            }
        } else if let Some(error) = text.strip_prefix("│ Error: ") {
            builder.open(Group, &format!("Error: {error}"), line).named("Error").status = Some(Status::Failed);
        } else if let Some(error) = text.strip_prefix("Error: ").filter(|_| builder.depth() > 0) {
            // Without colour an error has no frame, so it lasts until the next one.
            builder.open_at(1, Group, &format!("Error: {error}"), line).status = Some(Status::Failed);
        } else if text == "╵" {
            builder.close_named("Error", line);
        }
    }
}
