//! The reader's corrections of the findings: dismissals, hidden lines and causes, in this log and in the next.

use logpleat_model::{Destination, ExportForm, FilterSet, Mark, ShareFormat, ShareScope, View};

use super::{
    logs::{java, lines},
    read,
    sharing::{TEXT, receive, request_form},
};
use crate::Log;

/// Line 41 is the first of the noise, and the last line is the real fault. `seed` changes the values.
fn noisy(seed: u32) -> String {
    let work = |n: u32| java(n, "info", &format!("Loaded crate {}", n * seed));
    let noise =
        |n: u32| java(n, "error", &format!("Cannot reach the weather feed at 10.0.{seed}.{n}: connection refused"));
    lines(0..40, work)
        + &lines(40..90, |n| noise(n) + &work(n))
        + &java(91, "error", "Failed to lower the crane: permission denied")
}

fn subjects(log: &Log) -> Vec<String> {
    log.overview().findings.into_iter().map(|finding| finding.subject).collect()
}

fn is_noise_shown(log: &Log) -> bool {
    subjects(log).iter().any(|subject| subject.contains("weather"))
}

fn dismissing_noise(log: &Log) -> View {
    let mut view = View::default();
    view.dismiss(&log.overview().findings.iter().find(|finding| finding.subject.contains("weather")).unwrap().template);
    view
}

#[test]
fn a_dismissed_finding_leaves_in_this_log_and_the_next_until_that_is_undone() {
    let (mut log, mut next) = (read(noisy(1)), read(noisy(2)));
    let (before, view) = (log.overview(), dismissing_noise(&log));
    for log in [&mut log, &mut next] {
        assert!(log.correct(&view));
        assert_eq!(subjects(log), ["Failed to lower the crane: permission denied"]);
        assert_eq!(log.overview().set_aside_note().unwrap(), "1 finding dismissed or hidden");
    }
    assert!(log.correct(&View::default()));
    assert_eq!(log.overview().findings, before.findings);
}

#[test]
fn findings_that_had_no_room_move_up() {
    let faults = [
        "Disk is full",
        "Cannot open the hatch",
        "Failed to weigh anchor",
        "Invalid manifest",
        "Tide table is corrupt",
    ];
    let work = |at: u32| lines(at * 100..at * 100 + 60, |n| java(n, "info", "Loaded a crate"));
    let mut log = read(lines(0..5, |at| work(at) + &java(at * 100 + 61, "error", faults[at as usize])) + &work(5));
    let (mut view, mut seen) = (View::default(), Vec::new());
    assert!(subjects(&log).len() < faults.len());
    while let Some(first) = log.overview().findings.first() {
        seen.push(first.subject.clone());
        view.dismiss(&first.template);
        assert!(log.correct(&view));
    }
    assert!(faults.iter().all(|fault| seen.iter().any(|subject| subject == fault)), "{seen:?}");
    assert_eq!(log.overview().preface(), Some("Nothing else stands out."));
}

#[test]
fn hiding_lines_hides_their_finding_and_picking_lines_does_not() {
    let mut log = read(noisy(1));
    let mut view = View::default();
    view.filter.hide_like.insert(41);
    log.correct(&view);
    assert!(!is_noise_shown(&log));
    for (query, is_shown) in [("-weather", false), ("-$error=41", false), ("crane", true), ("-weather crane", true)] {
        view.filter = Default::default();
        view.filter.queries.push(query.to_owned());
        log.correct(&view);
        assert_eq!(is_noise_shown(&log), is_shown, "{query}");
    }
}

#[test]
fn a_set_hides_the_same_messages_in_the_next_log_and_no_others() {
    let text = |seed| noisy(seed) + &java(92, "info", "Loaded crate labels from the crate office");
    let (overview, next) = (read(text(1)).overview(), read(text(2)));
    let mut view = View::default();
    view.filter.hide_like.insert(1);
    view.filter.queries.push("-$error=41".to_owned());
    let filters = FilterSet::of(String::new(), &view, &overview).filters;
    let left: Vec<u32> = next.find(&filters.join(" ")).unwrap().map(|line| line.unwrap().line).collect();
    assert_eq!(left, [141, 142], "{filters:?}");
}

#[test]
fn the_cause_leads_every_export_and_a_dismissed_finding_is_in_none() {
    let mut log = read(noisy(1).replace("Loaded crate 7\n", "Switched to password=hunter2222\n"));
    let mut view = dismissing_noise(&log);
    view.marks.push(Mark { note: "The switch did it".to_owned(), is_cause: true, ..Mark::new(8, 8) });
    log.correct(&view);
    let export = |form| log.export(request_form(form, view.clone())).unwrap();
    for text in [export(ExportForm::Comment(Destination::GitHub, 9000)).words, export(TEXT).text] {
        let at = |words: &str| text.find(words).unwrap_or_else(|| panic!("no “{words}” in {text}"));
        assert!(
            at("Cause, marked by the sender") < at("The switch did it")
                && at("The switch did it") < at("lower the crane")
        );
        assert!(
            !text[..at("1 finding dismissed or hidden by the sender")].contains("weather") && !text.contains("hunter")
        );
    }
    for scope in [ShareScope::Whole, ShareScope::Chat] {
        let mut page = receive(&export(ExportForm::Format(ShareFormat::Link(scope))).text);
        page.rows();
        let overview = page.overview.unwrap();
        assert_eq!((overview.causes[0].line, overview.findings.len(), overview.set_aside), (8, 1, 1));
    }
}

#[test]
fn an_edited_comment_is_masked_and_keeps_its_link() {
    let log = read(noisy(1) + "password=hunter2222\n");
    let edited =
        |words: String| log.export(request_form(ExportForm::EditedComment(Destination::Jira, words), View::default()));
    let output = edited("It took hunter2222.\nOdd!".to_owned()).unwrap();
    assert_eq!(output.words, "It took MASKED-1.\nOdd!");
    assert!(output.text.starts_with(&output.words) && output.text.contains("https://logs.example/#"));
    assert!(edited("word ".repeat(7000)).unwrap_err().to_string().contains("Shorten it"));
}
