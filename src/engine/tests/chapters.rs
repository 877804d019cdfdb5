//! A program's phases and other changes in logs that mark none, and the chapters that the reader asks for.

use expect_test::expect;

use super::{
    Page,
    logs::{self, java, lines},
    read,
};
use crate::analysis::{
    chapter::{
        boundary::{ChapterKind, ChapterModels, Describer, Features, Survey},
        part::PartFinder,
    },
    finding::FindingContext,
};

/// Each section's lines and title. The timeline must have a bar for each.
pub(super) fn chapters(log: &str) -> String {
    let summary = read(log).summary();
    for section in &summary.sections {
        assert!(summary.spans.iter().any(|span| (span.start, span.end) == (section.start, section.end)), "{section:?}");
    }
    let describe = |section: &logpleat_model::report::Section| {
        format!("{}{}-{} {}\n", "  ".repeat(section.depth.into()), section.start, section.end, section.title)
    };
    summary.sections.iter().map(describe).collect()
}

pub(super) fn say(second: u32, messages: &[&str]) -> String {
    messages.iter().map(|message| java(second, "info", message)).collect()
}

pub(super) fn sales(from: u32, count: u32) -> String {
    lines(from..from + count, |n| java(n, "info", &format!("Sold loaf {n}")))
}

pub(super) const SET_UP: [&str; 5] =
    ["Starting shop 2.1", "Loading recipes", "Opened the till", "Found 3 ovens", "Using gas"];

#[test]
fn the_models_were_fitted_to_the_features_that_the_engine_gives() {
    let failures = lines(70..90, |n| java(n, "error", "Cannot reach the mill"));
    let log =
        read(say(0, &SET_UP) + &say(2, &["Ready"]) + &sales(3, 60) + &failures + &say(90, &["Shutting down", "Bye"]));
    let FindingContext { index, patterns, errors, runs, .. } = log.analysis().unwrap().finding_context(&log.index);
    let (survey, models) = (&Survey::of(index, patterns), &ChapterModels::fitted().0);
    let mut features = models.each_ref().map(|_| Features { names: Some(Vec::new()), ..Features::default() });
    let of_run = &mut features[ChapterKind::Run as usize];
    Describer::new(index, patterns, survey, false).describe(&survey.candidates[0], ChapterKind::Run, of_run);
    PartFinder { index, patterns, errors, survey, marked: &[], operations: &[], is_build: false }.propose(
        runs,
        &mut features,
        |_, _| {},
    );
    assert_eq!(features.map(|features| features.names.unwrap()), models.each_ref().map(|model| model.names.clone()));
}

#[test]
fn a_server_starts_runs_and_shuts_down() {
    let log = say(0, &SET_UP)
        + &say(2, &["Ready to accept connections"])
        + &sales(3, 60)
        + &say(70, &["Received SIGTERM", "Closing the till"])
        + &say(71, &["Stopped"]);
    expect![[r#"
        1-5 Start-up
        6-66 Running
        67-69 Shutdown
    "#]]
    .assert_eq(&chapters(&log));
}

#[test]
fn a_program_that_never_got_ready_is_not_running() {
    let log = say(0, &SET_UP) + &lines(1..60, |n| java(5 * n, "warn", "Cannot reach the mill, retrying"));
    assert!(!chapters(&log).contains("Running"));
}

#[test]
fn a_warning_or_a_faint_hint_is_no_sign_of_readiness() {
    let after = |level, message| chapters(&(say(0, &SET_UP) + &java(2, level, message) + &sales(3, 60)));
    assert!(after("info", "Oven is listening on port 80").contains("Running"));
    assert!(!after("warn", "Oven is listening on port 80 without a password").contains("Running"));
    let letter = |n: u32| char::from_digit(10 + n % 26, 36).unwrap();
    let notes = lines(80..280, |n| format!("{}{} and so on\n", letter(n / 26), letter(n)));
    assert_eq!(chapters(&notes), "");
}

#[test]
fn a_program_that_does_one_thing_has_no_outline() {
    assert_eq!(chapters(&sales(0, 300)), "");
    assert_eq!(chapters(&(say(0, &["Lighting", "Reading recipes", "Weighing flour"]) + &sales(3, 90))), "");
}

#[test]
fn the_reader_splits_a_log_at_lines_with_the_same_words() {
    let batch = |n: u32| say(10 * n, &[&format!("Tray {n} of rye goes in"), "Door shut"]);
    let mut page = Page::open(lines(1..4, batch));
    page.view.split = "Tray <*> goes in".to_owned();
    page.check(expect![[r#"
        - 1-2 # Tray 1 of rye goes in
          1 Tray 1 of rye goes in
          2 Door shut
        - 3-4 # Tray 2 of rye goes in
          3 Tray 2 of rye goes in
          4 Door shut
        - 5-6 # Tray 3 of rye goes in
          5 Tray 3 of rye goes in
          6 Door shut
    "#]]);
    page.view.split.clear();
    assert!(page.rows().iter().all(|row| !super::describe(row).contains('#')));
}

#[test]
fn things_that_are_ready_one_after_another_do_not_make_a_program_run() {
    let log = lines(0..80, |n| java(n, "info", &format!("Tray {n} is ready")) + &java(n, "info", "Door shut"));
    assert_eq!(chapters(&log), "");
}

#[test]
fn readiness_and_a_stop_are_known_in_other_words() {
    let log = say(0, &SET_UP)
        + &say(2, &["Shop is up and open for business"])
        + &sales(3, 60)
        + &say(70, &["Preparing to exit", "Closing the till"])
        + &say(71, &["Closed the door"]);
    assert_eq!(chapters(&log), "1-5 Start-up\n6-66 Running\n67-69 Shutdown\n");
}

#[test]
fn a_program_that_goes_on_working_has_not_shut_down() {
    let log = say(0, &SET_UP) + &sales(3, 60) + &say(70, &["Shutting down the grill"]) + &sales(71, 90);
    assert!(!chapters(&log).contains("Shutdown"));
}

#[test]
fn a_loop_in_which_a_child_exits_is_no_shutdown() {
    let round = |n: u32, how: &str| say(n, &[&format!("spawned baker {n}"), &format!("baker exited, {how}")]);
    let rounds = |from: u32| lines(from..from + 20, |n| round(n, "as expected"));
    let log = say(0, &SET_UP) + &rounds(3) + &say(30, &["Received SIGTERM, shutting down"]) + &rounds(31);
    assert!(!chapters(&log).contains("Shutdown"), "{}", chapters(&log));
}

#[test]
fn a_part_of_the_program_that_is_ready_does_not_make_it_run() {
    for message in ["Audio device initialized successfully", "Listening on Event Queue.", "Link is up"] {
        let outline = chapters(&(say(0, &SET_UP) + &say(2, &[message]) + &sales(3, 60)));
        assert!(!outline.contains("Running"), "{message}: {outline}");
    }
}

#[test]
fn a_message_that_opens_each_round_begins_a_chapter_that_its_field_names() {
    let round = |(n, name): (u32, &str)| {
        logs::line(600 * n, "info", "order taken", &format!("loaf={name}"))
            + &logs::line(600 * n, "info", "scale zeroed", "")
            + &lines(1..30, |at| logs::line(600 * n + at, "info", &format!("added {at} g"), ""))
            + &logs::line(600 * n + 31, "info", "bowl rinsed", "")
    };
    let set_up = SET_UP
        .iter()
        .chain(&["Lit the lamps", "Swept the floor", "Unlocked the door"])
        .map(|message| logs::line(0, "info", message, ""))
        .collect::<String>();
    let rounds: String = (1..).zip(["rye", "spelt", "barley", "oat"]).map(round).collect();
    expect![[r#"
        9-40 From “order taken loaf=rye”
        41-72 From “order taken loaf=spelt”
        73-104 From “order taken loaf=barley”
        105-136 From “order taken loaf=oat”
    "#]]
    .assert_eq(&chapters(&(set_up + &rounds)));
}

#[test]
fn a_title_has_no_request_id_or_name_of_a_logger() {
    let message = "[5f0c2a91-77d3] Cannot reach the mill (org.bakery.mill.Client)";
    let outline = chapters(&(sales(0, 80) + &lines(80..140, |n| java(n, "error", message))));
    assert_eq!(outline, "81-140 Cannot reach the mill\n");
}

#[test]
fn a_change_does_not_last_through_the_silence_after_it() {
    let storm = |from: u32, message| lines(from..from + 60, |n| java(n, "error", message));
    let log = sales(0, 80) + &storm(80, "Cannot reach the mill") + &sales(140, 80) + &storm(500, "The till is jammed");
    let sections = read(log).summary().sections;
    let resumed = sections.iter().find(|section| section.start == 141).expect("work resumes");
    assert_eq!((resumed.end, resumed.seconds), (220, Some(79.0)));
}

#[test]
fn a_program_that_has_been_idle_is_no_longer_starting() {
    let after = |second| chapters(&(say(0, &SET_UP) + &say(second, &["Server has started"]) + &sales(second, 60)));
    assert!(after(200).starts_with("1-5 Start-up\n6-66 Running"));
    assert!(!after(4000).contains("Start-up") && !after(4000).contains("Running"));
}
