//! GitLab: `section_start:SECONDS:NAME` and `section_end:SECONDS:NAME`, several to a line, each followed by a CR.

use logpleat_model::{
    Exemption, Millis,
    SectionKind::{Stage, Step},
    Status,
};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder, SectionDraft};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Ci,
    prefixes: &["Job succeeded", "ERROR: Job failed", "$ ", "WARNING: after_script failed"],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Pair(b"n_")],
        accepts: |text| {
            contains!(text, "section_") && (text.contains("section_start:") || text.contains("section_end:"))
        },
    }),
    build_sections,
    samples: &[
        (
            "section_start:1:step_script\rScript\nsection_end:2:step_script\rsection_start:2:after_script\rAfter\nWARNING: after_script failed, but job will continue\nsection_end:3:after_script\rsection_start:3:upload_artifacts_on_success\rUpload\ntoo large\nsection_end:4:upload_artifacts_on_success\rERROR: Job failed: exit code 1",
            "1-1 Script (passed, 1000 ms); 2-3 After (failed, ignored, 1000 ms); 4-5 Upload (failed, 1000 ms)",
        ),
        (
            "\x1b[0Ksection_start:100:get_sources\r\x1b[0KGetting source\ncloned\n\
             section_end:103:get_sources\r\x1b[0Ksection_start:103:step_script[collapsed=true]\r\x1b[0K\n\
             $ make rye\nburnt\nsection_end:160:step_script\r\x1b[0K\nsection_end:1:never_opened\n\
             section_start:160:cleanup_file_variables\r\nsection_end:161:cleanup_file_variables\r\n\
             ERROR: Job failed: exit code 2",
            "1-2 Getting source (3000 ms); 3-6 step script (failed, 57000 ms); >4-6 $ make rye (failed); 8-9 cleanup file variables (1000 \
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
const POST_SCRIPT_SECTIONS: [&str; 5] =
    ["after_script", "archive_cache", "upload_artifacts", "cleanup", "resolve_secrets_after"];

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    for &MarkerLine { line, text } in markers {
        let (mut rest, mut has_text) = (text, false);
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
                // The duration holds the negated start time until the end time is added to it.
                builder.open(Stage, &title, line).named(name).stated_duration = Some(-time * 1000);
            } else if let Some(section) = builder.close_named(name, line - u32::from(!after.trim().is_empty())) {
                section.stated_duration = section.stated_duration.map(|minus_start| minus_start + time * 1000);
            }
            rest = after;
        }
        if rest.starts_with("$ ") {
            if builder.at(0).is_some_and(|script| script.name.ends_with("_script")) {
                let depth = builder.depth() - usize::from(builder.current().is_some_and(|open| open.kind == Step));
                builder.open_at(depth, Step, rest.trim_end_matches(" # collapsed multi-line command"), line);
            }
        } else if rest.trim().starts_with("WARNING: after_script failed") {
            if let Some(script) = builder.drafts.iter_mut().rfind(|draft| draft.name == "after_script") {
                script.fail(line);
                script.exemption = Some(Exemption::Ignored);
            }
        } else if rest.trim().starts_with("Job succeeded") {
            builder.pass_all();
        } else if rest.trim().starts_with("ERROR: Job failed") {
            let is_script = |draft: &&mut SectionDraft| {
                draft.name.ends_with("_script") && !["after_script", "prepare_script"].contains(&draft.name.as_str())
            };
            let has_script = builder.drafts.iter_mut().any(|draft| is_script(&draft));
            let may_have_failed = |draft: &&mut SectionDraft| {
                if has_script {
                    is_script(draft)
                } else {
                    !POST_SCRIPT_SECTIONS.iter().any(|name| draft.name.starts_with(name))
                }
            };
            let Some(at) = builder.drafts.iter_mut().rposition(|draft| draft.kind == Stage && may_have_failed(&draft))
            else {
                continue;
            };
            // The runner starts this upload only after a script that passed.
            let upload = builder.drafts[at..].iter().position(|draft| draft.name == "upload_artifacts_on_success");
            builder.drafts[at].status = Some(Status::Passed);
            let failed = &mut builder.drafts[at + upload.unwrap_or(0)];
            failed.fail(failed.end.min(line));
            let lines = failed.start..=failed.end;
            if let Some(command) =
                builder.drafts.iter_mut().rfind(|draft| draft.kind == Step && lines.contains(&draft.start))
            {
                command.status = Some(Status::Failed);
            }
        } else if !has_text {
            builder.hide(line);
        }
    }
    // A section that never ended still holds its negated start time, which is no duration.
    builder
        .drafts
        .iter_mut()
        .for_each(|draft| _ = draft.stated_duration.take_if(|stated_duration| *stated_duration < 0));
}
