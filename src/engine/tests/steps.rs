//! Named steps in logs that mark none.

use expect_test::expect;
use logpleat_model::SectionKind;

use super::{
    chapters::{SET_UP, chapters, sales, say},
    logs::{java, lines},
    read,
};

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
fn a_passing_remark_does_not_name_all_that_follows_it() {
    let packages: String = (0..20).map(|n| format!("+ tray_{n} 1.{n}.0\n")).collect();
    let tests: String =
        (0..120).map(|n| format!("00:0{} +{n}: test/oven_test.dart: bakes loaf {n}\n", n / 30)).collect();
    let log =
        format!("Resolving dependencies...\nDownloading packages...\n{packages}{tests}00:04 +120: All tests passed!\n");
    assert_eq!(read(log).overview().sections, []);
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
