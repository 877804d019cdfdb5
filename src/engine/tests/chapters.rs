//! Chapters in logs that mark none: those that the models find, and those that the reader asks for.

use expect_test::expect;
use logpleat_model::SectionKind;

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
fn chapters(log: &str) -> String {
    let summary = read(log).summary();
    for section in &summary.sections {
        assert!(summary.spans.iter().any(|span| (span.start, span.end) == (section.start, section.end)), "{section:?}");
    }
    let describe = |section: &logpleat_model::report::Section| {
        format!("{}{}-{} {}\n", "  ".repeat(section.depth.into()), section.start, section.end, section.title)
    };
    summary.sections.iter().map(describe).collect()
}

fn say(second: u32, messages: &[&str]) -> String {
    messages.iter().map(|message| java(second, "info", message)).collect()
}

fn sales(from: u32, count: u32) -> String {
    lines(from..from + count, |n| java(n, "info", &format!("Sold loaf {n}")))
}

const SET_UP: [&str; 5] = ["Starting shop 2.1", "Loading recipes", "Opened the till", "Found 3 ovens", "Using gas"];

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
fn a_message_that_returns_with_a_new_name_begins_a_step() {
    let step = |(n, name): (u32, &str)| {
        say(30 * n, &[&format!("Entering phase {name}")])
            + &lines(1..20, |at| java(30 * n + at, "info", &format!("Weighed {} sack {at}", name.to_lowercase())))
    };
    expect![[r#"
        1-20 MIX
        21-40 PROVE
        41-60 BAKE
    "#]]
    .assert_eq(&chapters(&(0..).zip(["MIX", "PROVE", "BAKE"]).map(step).collect::<String>()));
}

#[test]
fn trouble_that_sets_in_is_an_episode() {
    expect![[r#"
        46-76 Oven is cold
    "#]]
    .assert_eq(&chapters(&logs::oven()));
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
fn a_log_that_runs_newest_first_has_episodes() {
    let log = sales(0, 80) + &lines(80..200, |n| java(n, "error", "Cannot reach the mill: connection refused"));
    let sections = read(log.lines().rev().map(|line| format!("{line}\n")).collect::<String>()).summary().sections;
    assert_eq!(sections.first().map(|section| (section.start, section.end)), Some((1, 120)));
}

#[test]
fn things_that_are_ready_one_after_another_do_not_make_a_program_run() {
    let log = lines(0..80, |n| java(n, "info", &format!("Tray {n} is ready")) + &java(n, "info", "Door shut"));
    assert_eq!(chapters(&log), "");
}

#[test]
fn one_error_on_many_routes_is_one_episode() {
    let outline = chapters(include_str!("../../../public/examples/service-turns-bad.log"));
    assert!(outline.matches("timed out").count() == 1 && outline.contains(" 643-"), "{outline}");
}

#[test]
fn requests_name_a_chapter_only_if_they_fail() {
    let request = |n: u32| {
        let is_bad = (2400..2700).contains(&n) && n % 10 < 7;
        let (route, status) = if is_bad { ("cart", 502) } else { (["cart", "rye", "me"][n as usize % 3], 200) };
        format!(
            "10.0.0.1 - - [01/Mar/2024:10:{:02}:{:02} +0000] \"GET /{route} HTTP/1.1\" {status} 9\n",
            n / 70,
            n % 70 * 6 / 7
        )
    };
    let sections = read((0..4000).map(request).collect::<String>()).overview().sections;
    assert_eq!(sections.iter().map(|section| &section.title).collect::<Vec<_>>(), ["GET /cart 502"]);
}

#[test]
fn a_passing_remark_does_not_name_all_that_follows_it() {
    let packages: String = (0..20).map(|n| format!("+ tray_{n} 1.{n}.0\n")).collect();
    let tests: String =
        (0..120).map(|n| format!("00:0{} +{n}: test/oven_test.dart: bakes loaf {n}\n", n / 30)).collect();
    let log =
        format!("Resolving dependencies...\nDownloading packages...\n{packages}{tests}00:04 +120: All tests passed!\n");
    assert_eq!(read(log).overview().sections, []);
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
fn an_episode_begins_where_its_message_keeps_coming() {
    let fail = |n: u32| java(n, "error", "Cannot reach the mill: connection refused");
    let log = sales(0, 100) + &fail(100) + &sales(101, 240) + &lines(341..600, fail);
    assert!(chapters(&log).ends_with("342-600 Cannot reach the mill: connection refused\n"), "{}", chapters(&log));
}

#[test]
fn errors_that_come_together_are_one_episode() {
    let round = |n: u32| {
        let fails = |message| java(n, "error", message);
        fails("Cannot reach the mill")
            + &say(n, &["Door shut", "Till open", "Van out"])
            + &fails("Order was not delivered")
    };
    let outline = chapters(&(sales(0, 80) + &lines(80..140, round)));
    assert_eq!(outline.matches("Cannot reach").count() + outline.matches("not delivered").count(), 1, "{outline}");
}

#[test]
fn a_list_of_warnings_is_no_episode() {
    let warnings = lines(0..30, |n| java(1, "warn", &format!("The setting heat{n} is deprecated")));
    assert!(!chapters(&(say(0, &SET_UP) + &warnings + &sales(3, 60))).contains("deprecated"));
}

#[test]
fn a_step_holds_no_other_of_its_series() {
    let epoch = |n: u32| format!("Epoch: {n}\n") + &lines(0..200, |at| format!("batch {at} loss 0.{}\n", 900 - at - n));
    let sections = read(lines(1..7, epoch)).overview().sections;
    assert_eq!(Vec::from_iter(sections.iter().map(|section| section.lines())), [201; 6]);
}

#[test]
fn no_step_begins_where_several_jobs_write_in_turn() {
    let all = |message: &str| ["rye", "oat", "spelt"].map(|job| format!("{job}-1  | {message}\n")).concat();
    let step = |name: &str| all(name) + &lines(0..8, |n| all(&format!("  wrote {}_{n}.o", name.len())));
    let log = all("Weighing") + &["==> Compiling", "==> Linking", "==> Running tests"].map(step).concat();
    assert!(read(log).overview().sections.iter().all(|section| section.kind != SectionKind::Heading));
}

#[test]
fn work_that_resumes_after_trouble_is_a_chapter() {
    let log = sales(0, 80) + &lines(80..140, |n| java(n, "error", "Cannot reach the mill")) + &sales(140, 80);
    assert!(
        chapters(&log).ends_with("81-140 Cannot reach the mill\n141-220 From “Sold loaf 140”\n"),
        "{}",
        chapters(&log)
    );
}

#[test]
fn a_line_that_reports_on_work_begins_no_step() {
    let log = |heading: fn(&str) -> String| {
        let step = |name: &str| heading(name) + &lines(0..12, |n| format!("  wrote {}_{n}.o\n", name.len()));
        chapters(&["rye", "spelt", "barley"].map(step).concat())
    };
    assert_eq!(log(|name| format!("==> Building {name}\n")).lines().count(), 3);
    assert_eq!(log(|name| format!("==> Done building {name}\n")), "");
    assert_eq!(log(|name| format!("==> Building {name} (1.5s)\n")), "");
}

#[test]
fn a_loop_in_which_a_child_exits_is_no_shutdown() {
    let round = |n: u32, how: &str| say(n, &[&format!("spawned baker {n}"), &format!("baker exited, {how}")]);
    let rounds = |from: u32| lines(from..from + 20, |n| round(n, "as expected"));
    let log = say(0, &SET_UP) + &rounds(3) + &say(30, &["Received SIGTERM, shutting down"]) + &rounds(31);
    assert!(!chapters(&log).contains("Shutdown"), "{}", chapters(&log));
}

#[test]
fn work_that_is_said_to_be_over_is_a_step_that_ends_there() {
    let bake = |n: u32| {
        say(100 * n, &["==== Baking start ===="])
            + &lines(1..12, |at| java(100 * n + at, "info", &format!("Crust is {at} mm")))
            + &say(100 * n + 20, &["==== Baking stop ===="])
            + &sales(100 * n + 50, 10)
    };
    let sections = read(say(0, &SET_UP) + &lines(1..4, bake)).overview().sections;
    let steps = sections.iter().filter(|section| section.title == "Baking start");
    assert_eq!(Vec::from_iter(steps.map(|step| (step.lines(), step.duration))), [(13, Some(20_000)); 3]);
}

#[test]
fn a_failure_names_no_stretch_in_which_others_outnumber_it() {
    let fail = |message: &'static str| move |n: u32| java(n, "error", message);
    let round = |n: u32| lines(n..n + 9, fail("Order was not delivered")) + &fail("Cannot reach the mill")(n + 9);
    let log = sales(0, 80) + &lines(80..83, fail("Cannot reach the mill")) + &lines(0..8, |n| round(83 + 10 * n));
    let sections = read(log).overview().sections;
    assert!(sections.iter().any(|section| section.title == "Order was not delivered"), "{sections:?}");
    assert!(sections.iter().all(|section| !section.title.contains("mill") || section.lines() < 10), "{sections:?}");
}

#[test]
fn a_part_of_the_program_that_is_ready_does_not_make_it_run() {
    for message in ["Audio device initialized successfully", "Listening on Event Queue.", "Link is up"] {
        let outline = chapters(&(say(0, &SET_UP) + &say(2, &[message]) + &sales(3, 60)));
        assert!(!outline.contains("Running"), "{message}: {outline}");
    }
}

#[test]
fn a_title_keeps_the_reason_at_the_end_of_a_long_message() {
    let message = "Order sync went wrong for the northern shop: while reading the list of all the open orders for rye, spelt and barley \
         loaves that are due before noon on the day after tomorrow: access denied";
    let outline = chapters(&(sales(0, 80) + &lines(80..140, |n| java(n, "error", message))));
    assert!(outline.ends_with("81-140 Order sync went wrong for the … access denied\n"), "{outline}");
}

#[test]
fn a_title_keeps_the_end_of_a_long_path() {
    let path = "/srv/bakery/recipes/seasonal/winter/from-the-north/with-caraway-and-malt/rye.toml";
    let log = sales(0, 80) + &lines(80..140, |n| java(n, "error", &format!("Cannot open {path}")));
    assert!(chapters(&log).ends_with("81-140 Cannot open …/with-caraway-and-malt/rye.toml\n"), "{}", chapters(&log));
}

#[test]
fn work_that_runs_side_by_side_is_no_step() {
    let bake = |first: &str, second: &str| {
        let crusts = |from: u32| lines(from..from + 20, |n| java(n, "info", &format!("Crust is {n} mm")));
        let log = say(0, &SET_UP) + &say(1, &["Baking tray t-1"]) + &crusts(2) + &say(30, &[first]) + &crusts(31);
        let log = log + &say(60, &[second]) + &crusts(61) + &say(90, &["Tray t-2 baked"]) + &sales(91, 30);
        read(log).overview().sections.iter().filter(|section| section.kind == SectionKind::Heading).count()
    };
    assert_eq!(bake("Tray t-1 baked", "Baking tray t-2"), 2);
    assert_eq!(bake("Baking tray t-2", "Tray t-1 baked"), 0);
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
fn a_storm_goes_on_past_a_brief_episode() {
    let storm = |from: u32| lines(from..from + 80, |n| java(n, "error", "Cannot reach the mill"));
    let brief = lines(140..148, |n| java(n, "error", "The till is jammed"));
    expect![[r#"
        61-228 Cannot reach the mill
          141-148 The till is jammed
    "#]]
    .assert_eq(&chapters(&(sales(0, 60) + &storm(60) + &brief + &storm(148))));
}

#[test]
fn a_phase_that_is_over_at_once_does_not_hide_the_next() {
    let phase = |from: u32, name: &str, count: u32| {
        say(from, &[&format!("Entering phase {name}")])
            + &sales(from, count)
            + &say(from + count, &[&format!("Phase complete: {name} State: SUCCEEDED")])
    };
    let log = phase(0, "MIX", 30) + &phase(40, "REST", 0) + &phase(50, "BAKE", 40) + &phase(100, "PACK", 30);
    expect![[r#"
        1-32 MIX
        33-34 REST
        35-76 BAKE
        77-108 PACK
    "#]]
    .assert_eq(&chapters(&log));
}

#[test]
fn a_title_leaves_out_the_part_of_a_message_that_changes() {
    let failure = |n: u32| {
        format!(
            "{}java.io.IOException: tray {n} is not in the store\n\tat shop.Store.take(Store.java:7)\n",
            java(n, "error", "Order failed")
        )
    };
    expect![[r#"
        61-120 IOException: tray … is not in the store
    "#]]
    .assert_eq(&chapters(&(sales(0, 60) + &lines(60..80, failure))));
}

#[test]
fn an_episode_holds_the_errors_that_are_printed_under_its_last_record() {
    let storm = lines(80..140, |n| java(n, "error", "Cannot reach the mill"));
    let report = "\n\n\nProcess Baker-1:\nTraceback (most recent call last):\n  File \"oven.py\", line 3, in bake\n    \
                  order()\nOSError: no route to the mill\n";
    let outline = chapters(&(sales(0, 80) + &storm + report + &sales(140, 80)));
    assert!(outline.starts_with("81-148 Cannot reach the mill\n"), "{outline}");
}

#[test]
fn a_storm_that_returns_long_after_work_has_resumed_is_another_episode() {
    let storm = |from: u32| lines(from..from + 60, |n| java(n, "error", "Cannot reach the mill"));
    let outline = chapters(&(sales(0, 80) + &storm(80) + &sales(140, 80) + &storm(3000)));
    assert!(outline.starts_with("81-140 Cannot") && outline.ends_with("221-280 Cannot reach the mill\n"), "{outline}");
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
fn a_warning_that_goes_on_through_the_log_names_no_small_part_of_it() {
    let warning = |n: u32| java(n, "warn", "The setting heat is deprecated");
    let storm = lines(120..200, |n| java(n, "error", "Cannot reach the mill"));
    let outline = chapters(&(sales(0, 80) + &lines(80..120, warning) + &storm + &lines(200..400, warning)));
    assert!(!outline.contains("81-120 The setting") && outline.contains("121-200 Cannot reach"), "{outline}");
}

#[test]
fn a_title_does_not_repeat_an_error_that_is_also_an_object() {
    let record = |n: u32, level: &str, rest: &str| {
        format!("{{\"time\":\"2024-03-01T10:{:02}:{:02}Z\",\"level\":\"{level}\",{rest}}}\n", n / 60, n % 60)
    };
    let failure = r#""message":"Cannot reach the mill","error":{"message":"Cannot reach the mill","type":"Refused"}"#;
    let log = lines(0..80, |n| record(n, "info", r#""message":"Sold a loaf""#))
        + &lines(80..140, |n| record(n, "error", failure));
    assert_eq!(chapters(&log), "81-140 Cannot reach the mill\n");
}

#[test]
fn each_of_a_series_of_numbered_steps_is_a_chapter() {
    let steps = [("FETCH flour", 30), ("COPY recipe", 2), ("RUN bake", 60), ("WRAP loaves", 2), ("SEND van", 20)];
    let step = |(n, (name, count)): (u32, (&str, u32))| {
        format!("Step {n}/5 : {name}\n") + &lines(0..count, |at| format!("  tray {n}{at} of {count}\n"))
    };
    let log: String = (1..).zip(steps).map(step).collect();
    let sections = read(log + "BUILD SUCCESS\n").overview().sections;
    assert_eq!(Vec::from_iter(sections.iter().map(|section| &section.title)), steps.map(|step| step.0));
}

#[test]
fn a_program_that_has_been_idle_is_no_longer_starting() {
    let after = |second| chapters(&(say(0, &SET_UP) + &say(second, &["Server has started"]) + &sales(second, 60)));
    assert!(after(200).starts_with("1-5 Start-up\n6-66 Running"));
    assert!(!after(4000).contains("Start-up") && !after(4000).contains("Running"));
}

#[test]
fn the_last_step_of_a_failed_build_has_failed_if_it_holds_the_cause() {
    let statuses = |failing: &str| {
        let step = |name: &str| {
            let error = if name == failing { "rye.c:4:9: error: 'gas' undeclared\n" } else { "" };
            format!(">>> {name} source in /work ...\n") + &lines(0..20, |n| format!("{name} file {n}\n")) + error
        };
        let log = ["Unpacking", "Configuring", "Compiling"].map(step).concat() + "make: *** [rye] Error 1\n";
        Vec::from_iter(read(log).summary().sections.iter().map(|section| section.status))
    };
    assert_eq!(statuses("Compiling"), [None, None, Some(logpleat_model::Status::Failed)]);
    assert_eq!(statuses("Configuring"), [None; 3]);
}

#[test]
fn code_that_is_underlined_is_no_heading() {
    let offence = |n: u32| format!("Recipe:{n}:5: C: Prefer single quotes.\nuse \"rye flour\"\n    ^^^^^^^^^^^\n");
    let log = offence(1) + &lines(0..80, |n| format!("Checked recipe {n}\n")) + "make: *** [rye] Error 1\n";
    assert_eq!(chapters(&log), "");
}

#[test]
fn an_episode_begins_at_its_message_and_counts_it_if_most_lines_are_others() {
    let round = |n: u32| {
        say(5 * n, &["Dialling the mill", "Waiting for flour"]) + &java(5 * n, "error", "Cannot reach the mill")
    };
    assert_eq!(chapters(&(sales(0, 80) + &lines(20..50, round))), "83-170 30× Cannot reach the mill\n");
}

#[test]
fn a_script_holds_what_it_says_of_its_progress() {
    let log = "> shop@1.0.0 build\n> oven build\n\nOven 4.2\n\nCreating an optimized production build ...\n".to_owned()
        + &lines(0..40, |n| format!("recipe {n} is in order\n"))
        + "npm error code 1\n";
    assert!(chapters(&log).starts_with("2-47 oven build\n"), "{}", chapters(&log));
}

#[test]
fn a_command_that_a_report_quotes_is_no_step() {
    let steps = |lead_in: &str| {
        let log = "$ yarn run build\n".to_owned()
            + &lines(0..40, |n| format!("recipe {n} is in order\n"))
            + &format!("{lead_in}\n  $ yarn run bake\n")
            + &lines(0..30, |n| format!("tray {n} is free\n"))
            + "error Command failed with exit code 1.\n";
        chapters(&log).contains("yarn run bake")
    };
    assert_eq!(["All is ready", "It failed in this command:"].map(steps), [true, false]);
}
