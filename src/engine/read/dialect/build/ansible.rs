//! Ansible: plays and tasks under banners of asterisks, each running to the next.

use logpleat_model::{
    Exemption, Level,
    SectionKind::{Heading, Task},
    Status,
};

use crate::read::{
    dialect::{Dialect, DialectKind, MarkerLine, SectionBuilder},
    record::Record,
};

pub const DIALECT: Dialect = Dialect {
    kind: DialectKind::Tool,
    prefixes: &[
        "PLAY ",
        "TASK [",
        "RUNNING HANDLER [",
        "fatal: [",
        "failed: [",
        "...ignoring",
        "skipping: [",
        "ok: [",
        "changed: [",
    ],
    candidate_test: None,
    build_sections,
    samples: &[
        (
            "PLAY [shop] ****\nTASK [light] ****\nok: [a]\nTASK [probe] ****\nfatal: [a]: FAILED! => {}\n\
             ...ignoring\nTASK [paint] ****\nskipping: [a]\nTASK [bake] ****\nchanged: [b]\n\
             fatal: [a]: UNREACHABLE! => {}\nPLAY RECAP ****\na : ok=2 unreachable=1 failed=0",
            "1-11 Play: shop (failed); >2-3 light (passed); >4-6 probe (failed, ignored); >7-8 paint (skipped); \
             >9-11 bake (failed); 12-13 Play recap",
        ),
        (
            "TASK [try] ***\nfatal: [a]: FAILED! => {}\nTASK [rescue] ***\nok: [a]\nPLAY RECAP ***\n\
             a : ok=1 unreachable=0 failed=0 rescued=1",
            "1-2 try (failed, ignored); 3-4 rescue (passed); 5-6 Play recap",
        ),
        (
            "2024-03-01 10:00:00.0 | TASK [mix] ***\n2024-03-01 10:00:00.0 | ok: [a]\n\
             2024-03-01 10:00:00.0 | TASK [bake] ***\n2024-03-01 10:00:00.0 | fatal: [a]: FAILED! => {}",
            "1-2 mix (passed); 3-4 bake (failed)",
        ),
        (
            "2024-03-01T10:00:00Z TASK [mix] ***\n2024-03-01T10:00:00Z ok: [a]\n\
             2024-03-01T10:00:00Z TASK [bake] ***\n2024-03-01T10:00:00Z fatal: [a]: FAILED! => {}",
            "1-2 mix (passed); 3-4 bake (failed)",
        ),
    ],
};

/// The whole text of a `fatal:` line. After a time, its first words are read as a level and a thread.
pub fn failure<'a>(record: &Record<'a>) -> Option<&'a str> {
    (record.level == Some(Level::Fatal)).then_some(())?;
    let header = record.body.get(..record.body.len().checked_sub(record.message.raw.len())?)?;
    Some(&record.body[header.find("fatal: [")?..])
}

fn build_sections(markers: &[MarkerLine], builder: &mut SectionBuilder) {
    // The failures of the open task that no "...ignoring" has followed.
    let mut failures = 0;
    for &MarkerLine { line, text } in markers {
        if let Some([what, name]) = groups!(text, r"^(PLAY|TASK|RUNNING HANDLER) \[(.*?)(?:\] *\**)?$") {
            let depth = usize::from(what != "PLAY" && builder.at(0).is_some_and(|play| play.name == "PLAY"));
            let title = if what == "PLAY" { format!("Play: {name}") } else { name.to_owned() };
            builder.open_at(depth, Task, &title, line).named(what).ended_cleanly = true;
            failures = 0;
        } else if text.starts_with("PLAY RECAP") {
            let end = builder.paragraph_end(line + 1, None).min(line + 500).max(line);
            let recap: Vec<String> =
                (line + 1..=end).map(|line| builder.lines.text(line)).filter(|host| host.contains("failed=")).collect();
            if !recap.is_empty() && recap.iter().all(|host| host.contains("failed=0") && host.contains("unreachable=0"))
            {
                let failed = builder.drafts.iter_mut().filter(|draft| draft.status == Some(Status::Failed));
                failed.for_each(|rescued| rescued.exemption = Some(Exemption::Ignored));
            }
            builder.close_to(0, line - 1);
            builder.add(Heading, "Play recap", line, end);
        } else if let Some(task) = builder.innermost(Task) {
            match (text.split(':').next().unwrap_or_default(), task.status) {
                ("fatal" | "failed", _) => {
                    failures = if text.starts_with("failed") { 1 } else { failures + 1 };
                    task.fail(line);
                }
                ("...ignoring", _) => failures -= 1,
                ("skipping", None) => task.status = Some(Status::Skipped),
                ("ok" | "changed", None | Some(Status::Skipped)) => task.status = Some(Status::Passed),
                _ => {}
            }
            task.exemption = (task.status == Some(Status::Failed) && failures <= 0).then_some(Exemption::Ignored);
        }
    }
}
