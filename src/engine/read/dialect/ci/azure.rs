//! Azure Pipelines: `##[section]Starting: NAME` to `##[section]Finishing: NAME`, in whatever language.

use logpleat_model::SectionKind::Stage;

use crate::read::dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["##[section]", "##[error]"],
    candidate_test: None,
    build_sections,
    samples: &[(
        "##[section]Starting: Job\n##[section]Starting: Mix\nok\n##[section]Finishing: Mix\n\
             ##[section]Async Command Start: x\n##[section]Démarrage : Bake\n\
             ##[error]Bash exited with code '1'.\n##[section]Finalisation : Bake\n##[section]Finishing: Job",
        "1-9 Job (failed); >2-4 Mix (passed); >6-8 Bake (failed)",
    )],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let Some([verb, name]) = groups!(text, r"^##\[section\]([^:]+): (.+)") else {
            if text.starts_with("##[error]")
                && let Some(step) = builder.innermost(Stage)
            {
                step.fail(line);
            }
            continue;
        };
        // In another language, a marker opens a section unless one with its name is already open.
        let opens = verb == "Starting"
            || (verb != "Finishing" && builder.depth_of(|draft| draft.name == name.trim()).is_none());
        if verb.starts_with("Async") {
            builder.hide(line);
        } else if opens {
            builder.open(Stage, name, line);
        } else {
            if let Some(step) = builder.close_named(name.trim(), line) {
                step.ended_cleanly = true;
            }
            builder.hide(line);
        }
    }
}
