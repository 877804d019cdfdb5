//! Azure Pipelines: `##[section]Starting: NAME` to `##[section]Finishing: NAME`, in whatever language.

use logpleat_model::SectionKind::Stage;

use crate::dialect::{Dialect, Marker, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    starts: &["##[section]", "##[error]"],
    also: None,
    sections,
    samples: &[(
        "##[section]Starting: Job\n##[section]Starting: Mix\nok\n##[section]Finishing: Mix\n\
             ##[section]Async Command Start: x\n##[section]Démarrage : Bake\n\
             ##[error]Bash exited with code '1'.\n##[section]Finalisation : Bake\n##[section]Finishing: Job",
        "1-9 Job (failed); >2-4 Mix (passed); >6-8 Bake (failed)",
    )],
};

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    for &Marker { line, ref text } in markers {
        let Some([verb, name]) = groups!(text, r"^##\[section\]([^:]+): (.+)") else {
            text.starts_with("##[error]").then(|| tree.innermost(Stage).map(|step| step.fail(line)));
            continue;
        };
        // The two verbs differ, and the first one seen opens.
        let opens =
            verb == "Starting" || (verb != "Finishing" && tree.depth_of(|draft| draft.name == name.trim()).is_none());
        if verb.starts_with("Async") {
            tree.hide(line);
        } else if opens {
            tree.open(Stage, name, line);
        } else {
            if let Some(step) = tree.close_named(name.trim(), line) {
                step.is_quiet = true;
            }
            tree.hide(line);
        }
    }
}
