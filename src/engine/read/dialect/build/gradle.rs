//! Gradle: a task's output runs to the next header, and its header comes again whenever it has more to say.

use logpleat_model::{
    LineNo,
    SectionKind::{Group, Task, Test},
    Status,
};

use crate::read::dialect::{CandidateTest, Dialect, DialectKind, Hint, MarkerLine, SectionBuilder};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &["> Task :", "> Configure project :", "FAILURE: Build ", "BUILD SUCCESSFUL", "BUILD FAILED", ":"],
    candidate_test: Some(CandidateTest {
        hints: &[Hint::Last("D")],
        accepts: |text| {
            [" FAILED", " PASSED", " SKIPPED"].iter().any(|end| text.ends_with(end)) && text.contains(" > ")
        },
    }),
    build_sections,
    samples: &[
        (
            "> Task :mix UP-TO-DATE\n> Task :test\n\nOvenTest > bakes FAILED\n    burnt\n\n> Task :docs SKIPPED\n\
             > Task :test FAILED\n\nFAILURE: Build failed with an exception.\n* What went wrong:\nsour\n\
             BUILD FAILED in 2s",
            "1-1 :mix (passed); 2-6 :test (failed); >4-5 OvenTest > bakes (failed); 7-7 :docs (skipped); 8-9 \
             :test (failed, resumed); 10-12 FAILURE: Build failed with an exception (failed)",
        ),
        (":mix\n:bake UP-TO-DATE\nBUILD SUCCESSFUL", "1-1 :mix (passed); 2-2 :bake (passed)"),
        (":smile\n:wave", ""),
    ],
};

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    let has_verdict = markers.iter().any(|marker| marker.text.starts_with("BUILD "));
    for (index, &MarkerLine { line, text }) in markers.iter().enumerate() {
        if let Some([lead, path, outcome]) =
            groups!(text, r"^(> Task |> Configure project |)(:[\w:.-]*)(?: ([A-Z-]+))?$")
        {
            if lead.is_empty() && !has_verdict {
                continue;
            }
            let title = if lead.contains("project") { &text[2..] } else { path };
            if builder.switch(0, Task, title, title, line).is_none() {
                builder.hide(line);
            }
            let Some(task) = builder.first_segment(title) else { continue };
            task.ended_cleanly = true;
            task.status = task
                .status
                .or((outcome == "FAILED").then_some(Status::Failed))
                .or(["SKIPPED", "NO-SOURCE"].contains(&outcome).then_some(Status::Skipped));
        } else if let Some([name, outcome]) = groups!(text, r"^(\S.* > .*) (FAILED|PASSED|SKIPPED)$")
            && builder.depth() > 0
        {
            let end = builder.paragraph_end(line, markers.get(index + 1).map(|next| next.line));
            let status =
                [Status::Failed, Status::Passed].into_iter().find(|status| status.name().eq_ignore_ascii_case(outcome));
            builder.add(Test, name, line, end).set_result(status.unwrap_or(Status::Skipped), None).is_report = true;
        } else if text.starts_with("FAILURE: ") {
            builder.open_at(0, Group, text.trim_end_matches('.'), line).status = Some(Status::Failed);
        } else if text.starts_with("BUILD ") {
            builder.close_to(0, line - 1);
            builder.forget_all();
        }
    }
    // A header is printed when its task ends or first writes, so the silence since the task before is its own.
    let (lines, first) = (builder.lines, builder.first);
    let last_text = |line: LineNo| (first..=line).rev().take(4).find(|&line| !lines.is_blank(line));
    let mut previous_end = None;
    for task in builder.drafts.iter_mut().filter(|draft| draft.kind == Task) {
        let follows_task = previous_end.replace(task.end) == Some(task.start - 1);
        task.timed_by_lines = last_text(task.start - u32::from(follows_task)).zip(last_text(task.end));
        task.is_report = true;
    }
    builder.exempt_retries();
}
