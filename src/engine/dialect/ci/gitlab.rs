//! GitLab: `section_start:SECONDS:NAME` and `section_end:SECONDS:NAME`, several to a line, each followed by a CR.

use logpleat_model::{Millis, SectionKind::Stage};

use crate::dialect::{Dialect, Marker, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    starts: &["Job succeeded", "ERROR: Job failed"],
    also: Some(|text| {
        contains!(text, "section_") && (text.contains("section_start:") || text.contains("section_end:"))
    }),
    sections,
    samples: &[
        (
            "\x1b[0Ksection_start:100:get_sources\r\x1b[0KGetting source\ncloned\n\
             section_end:103:get_sources\r\x1b[0Ksection_start:103:step_script[collapsed=true]\r\x1b[0K\n\
             $ make rye\nburnt\nsection_end:160:step_script\r\x1b[0K\nsection_end:1:never_opened\n\
             section_start:160:cleanup_file_variables\r\nsection_end:161:cleanup_file_variables\r\n\
             ERROR: Job failed: exit code 2",
            "1-2 Getting source (3000 ms); 3-6 step script (failed, 57000 ms); 8-9 cleanup file variables (1000 \
             ms)",
        ),
        (
            "section_start:1:step_script\rRunning\n--- FAIL: TestFlaky (0.10s)\n\
             section_end:3:step_script\rJob succeeded",
            "1-2 Running (passed, 2000 ms); >2-2 TestFlaky (failed, allowed to fail, 100 ms)",
        ),
    ],
};

/// The runner's own sections after the script, which run whether or not that failed.
const AFTERWARDS: [&str; 5] = ["after_script", "archive_cache", "upload_artifacts", "cleanup", "resolve_secrets_after"];

fn sections(markers: &[Marker], tree: &mut SectionBuilder) {
    for &Marker { line, ref text } in markers {
        let (mut rest, mut has_text) = (&**text, false);
        while let Some([before, edge, time, name, after]) =
            groups!(rest, r"^(.*?)section_(start|end):(\d+):([\w.-]+)(?:\[[^\]]*\])?\r?(.*)$")
        {
            let (time, header) = (
                time.parse::<Millis>().unwrap_or(0).min(1 << 40),
                after.split("section_").next().unwrap_or_default().trim(),
            );
            has_text |= edge == "start" || !before.trim().is_empty() || !header.is_empty();
            if edge == "start" {
                let title = if header.is_empty() { name.replace('_', " ") } else { header.to_owned() };
                tree.open(Stage, &title, line).named(name).stated = Some(-time * 1000);
            } else if let Some(section) = tree.close_named(name, line - u32::from(!after.trim().is_empty())) {
                section.stated = section.stated.map(|minus_start| minus_start + time * 1000);
            }
            rest = after;
        }
        if rest.trim().starts_with("Job succeeded") {
            tree.pass_all();
        } else if rest.trim().starts_with("ERROR: Job failed") {
            let is_script = |draft: &&mut SectionDraft| {
                draft.name.ends_with("_script") && !["after_script", "prepare_script"].contains(&draft.name.as_str())
            };
            let has_script = tree.drafts.iter_mut().any(|draft| is_script(&draft));
            let is_culprit = |draft: &&mut SectionDraft| {
                if has_script { is_script(draft) } else { !AFTERWARDS.iter().any(|name| draft.name.starts_with(name)) }
            };
            if let Some(script) = tree.drafts.iter_mut().rfind(is_culprit) {
                script.fail(script.end.min(line));
            }
        } else if !has_text {
            tree.hide(line);
        }
    }
    // One that never ended has only its start.
    tree.drafts.iter_mut().for_each(|draft| _ = draft.stated.take_if(|stated| *stated < 0));
}
