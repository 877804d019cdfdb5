//! What folds, what stays in sight, and what a fold's row says.

use expect_test::expect;
use logpleat_model::{FoldKind, LineNo, RowBody, RowKey, RowTarget};
use proptest::prelude::*;

use super::{
    Page,
    logs::{self, java, klog, line, lines},
    properties::{any_log, seeded},
    read, summary,
};
use crate::explore::view::with_open_sections;

#[test]
fn runs_and_cycles_fold_with_their_period() {
    Page::open(logs::oven()).check(expect![[r#"
        1 Lighting
        2 Reading recipes
        3 Weighing flour
        4 Greasing trays
        5 Opening the shop
        6 Checking the crust
        7 Crust is 1 mm
        + 8-44 19× Checking the crust [37 lines in all, every 10 s, over 3 min]
        45 Crust is 20 mm
        - 46-76 # Oven is cold
          46 Gas valve closed
          47 Oven is cold
          + 48-75 28× Oven is cold [every 5 s, over 2 min 15 s]
          76 Oven is cold
    "#]]);
}

#[test]
fn irregular_times_claim_no_period() {
    let repeats = summary(lines(0..12, |n| line(n * n * n, "info", "tick", ""))).repeats;
    assert_eq!(repeats.iter().map(|run| (run.rounds, run.period_seconds)).collect::<Vec<_>>(), [(12, None)]);
}

#[test]
fn what_was_seen_folds_in_any_order() {
    let mixed = lines(0..70, |n| ["knead\n", "rest\n", "fold\n"][n.count_ones() as usize % 3].to_owned());
    Page::open(format!("{mixed}dropped the dough\n{mixed}")).check(expect![[r#"
        1 knead
        2 rest
        3 rest
        4 fold
        + 5-70 23× fold [66 lines in all]
        71 dropped the dough
        + 72-139 23× knead [68 lines in all]
        140 fold
        141 knead
    "#]]);
}

#[test]
fn a_document_printed_line_by_line_folds() {
    let log = "order is\n{\n  \"size\": 1,\n  \"kinds\": [\n    \"rye\"\n  ]\n}\ndone\n";
    Page::open(log).check(expect![[r#"
        1 order is
        + 2-7 { "size": 1, "kinds": [ "rye" ] } [document, 6 lines]
        8 done
    "#]]);
}

#[test]
fn a_document_that_comes_again_is_still_a_document() {
    let document = format!("{{\n{}  \"size\": 1\n}}\n", lines(0..12, |n| format!("  \"tray{n}\": {n},\n")));
    let rows = Page::open(format!("order is\n{document}once more\n{document}done\n")).rows();
    assert_eq!(rows.iter().filter(|row| super::describe(row).contains("[document, 15 lines")).count(), 2);
}

#[test]
fn rounds_of_varying_length_fold_up_to_each_new_state() {
    let round = |n: u32| {
        lines(0..1 + n.count_ones() % 3, |tray| line(5 * n, "info", &format!("Tray {tray} is pale"), ""))
            + &line(5 * n, "info", &format!("Loaves ready: {}", [0, 2, 5][n as usize / 14]), "")
    };
    Page::open(lines(0..42, round)).check(expect![[r#"
        1 Tray 0 is pale
        2 Loaves ready: 0
        + 3-45 30× Tray 0 is pale [43 lines in all, over 1 min 5 s]
        46 Loaves ready: 2
        + 47-85 26× Tray 0 is pale [39 lines in all, over 1 min 5 s]
        86 Loaves ready: 5
        + 87-124 26× Tray 0 is pale [38 lines in all, over 55 s]
        125 Tray 0 is pale
        126 Loaves ready: 5
    "#]]);
    let round = |n: u32| {
        java(30 * n, "info", "Sounding the channel")
            + &lines(0..2 + n.count_ones() % 3, |buoy| java(30 * n, "info", &format!("Buoy {buoy} answers")))
    };
    Page::open(
        lines(0..30, round)
            + &java(900, "info", "Sounding the channel")
            + &lines(0..4, |buoy| java(900, "info", &format!("Buoy {buoy} answers"))),
    )
    .check(expect![[r#"
        1 Sounding the channel
        2 Buoy 0 answers
        + 3-123 91× Buoy 1 answers [121 lines in all, over 15 min]
        124 Buoy 3 answers
    "#]]);
}

#[test]
fn a_new_message_and_a_broken_habit_stay_in_sight() {
    let tide = |n: u32| match n {
        14 => klog(n, 9, "Gull on the radar") + &klog(n, 5, "Gauge reads low"),
        30 => klog(n, 5, "Gauge reads low, code 7"),
        _ => klog(n, 5, "Gauge reads low"),
    };
    Page::open(lines(0..50, tide)).check(expect![[r#"
        1 Gauge reads low
        + 2-14 13× Gauge reads low [every 1 s, over 12 s]
        15 Gull on the radar
        + 16-31 16× Gauge reads low [every 1 s, over 15 s]
        32 Gauge reads low, code 7
        + 33-50 18× Gauge reads low [every 1 s, over 17 s]
        51 Gauge reads low
    "#]]);
    let sale = |n: u32| line(n, "info", "Sold", if n == 17 { "paid=cheque" } else { "paid=cash" });
    Page::open(lines(0..35, sale)).check(expect![[r#"
        1 Sold
        + 2-17 16× Sold [every 1 s, over 15 s]
        18 Sold
        + 19-34 16× Sold [every 1 s, over 15 s]
        35 Sold
    "#]]);
}

#[test]
fn a_new_warning_starts_a_new_repeat() {
    let log = lines(0..30, |n| line(n, "info", "Stirring", ""))
        + &lines(30..60, |n| line(n, "info", "Stirring", "") + &line(n, "warn", "Too thick", ""));
    assert_eq!(summary(log).repeats.iter().map(|fold| fold.start).collect::<Vec<_>>(), [1, 32]);
}

#[test]
fn yaml_and_struct_dumps_are_shown_as_differences() {
    let yaml = |berths: u32| {
        format!(
            "kind: Harbour\nspec:\n  berths: {berths}\n  depth: 9\n  lights:\n    - red\n    - green\nstatus:\n  open: true\n  tide: low\n"
        )
    };
    Page::open(yaml(4) + &yaml(6) + "and again\n" + &yaml(6)).check(expect![[r#"
        + 1-10 kind: Harbour spec: berths: 4 depth: 9 lights: - red - green status: open: true tide: low [document, 10 lines]
        + 11-20 kind: Harbour spec: berths: 6 depth: 9 lights: - red - green status: open: true tide: low (spec.berths: 4 → 6) [document, 10 lines, 1 difference from line 1]
        13   berths: 6
        21 and again
        + 22-31 kind: Harbour spec: berths: 6 depth: 9 lights: - red - green status: open: true tide: low [document, 10 lines, same as line 11]
    "#]]);
    let dump = |kind: &str| {
        format!(
            "&shop.Order{{\n Count: 2,\n Loaf: shop.Loaf{{\n  Kind: \"{kind}\",\n  Grams: 800,\n  Sliced: false,\n }},\n Paid: true,\n Till: 3,\n}}\n"
        )
    };
    Page::open(dump("rye") + "changed to\n" + &dump("spelt")).check(expect![[r#"
        + 1-10 &shop.Order{ Count: 2, Loaf: shop.Loaf{ Kind: "rye", Grams: 800, Sliced: false, }, Paid: true, Till: 3, } [document, 10 lines]
        4   Kind: "rye",
        11 changed to
        + 12-21 &shop.Order{ Count: 2, Loaf: shop.Loaf{ Kind: "spelt", Grams: 800, Sliced: false, }, Paid: true, Till: 3, } (Loaf.Kind: rye → spelt) [document, 10 lines, 1 difference from line 1]
        15   Kind: "spelt",
    "#]]);
}

#[test]
fn code_in_braces_is_no_document() {
    let code =
        "fn bake() {\n let a = 1;\n mix(a);\n if hot {\n  wait();\n }\n knead();\n rest();\n shape();\n score();\n}\n";
    assert_eq!(summary(code).folded_rows, 11);
}

/// Routine work, long enough for short stretches to fold.
fn routine(range: std::ops::Range<u32>) -> String {
    lines(range, |n| line(n, "info", "Stirring", ""))
}

#[test]
fn a_fold_is_led_by_its_commonest_message_and_then_its_gravest() {
    let record = |n: u32| match n % 10 {
        0 => line(n, "error", "Lid jammed", ""),
        1..4 => line(n, "info", "Tasting", ""),
        _ => line(n, "info", "Stirring", ""),
    };
    let mut page = Page::open(lines(0..100, record));
    page.check(expect![[r#"
        1 Lid jammed
        2 Tasting
        3 Tasting
        4 Tasting
        5 Stirring
        + 6-99 58× Stirring / 9× Lid jammed [94 lines in all, over 1 min 33 s]
        100 Stirring
    "#]]);
    let fold = page
        .rows()
        .into_iter()
        .filter(|row| row.key == RowKey::fold(row.key.line))
        .max_by_key(|row| row.end - row.key.line)
        .unwrap();
    page.view.folds.set_open(fold.key, true);
    let opened: Vec<String> =
        page.rows().iter().skip_while(|row| row.key != fold.key).skip(1).take(5).map(super::describe).collect();
    expect![[r#"
            58× Stirring
            9× Lid jammed
            27× Tasting
          6 Stirring
          7 Stirring"#]]
    .assert_eq(&opened.join("\n"));
}

#[test]
fn the_names_in_a_repeated_failure_are_listed() {
    let keys = ["oven", "till", "shop", "van", "mill", "yard", "well"];
    let missing: String =
        keys.map(|key| line(300, "error", &format!("Key /keys/{key}/latest was not found"), "")).concat();
    Page::open(routine(0..300) + &missing + &line(301, "info", "Closing", "")).check(expect![[r#"
        1 Stirring
        + 2-300 299× Stirring [every 1 s, over 4 min 58 s]
        - 301-307 # Key … was not found
          301 Key /keys/oven/latest was not found
          + 302-306 5× Key /keys/till/latest was not found (till, shop, van, mill, yard) []
          307 Key /keys/well/latest was not found
        308 Closing
    "#]]);
}

#[test]
fn the_lines_before_a_crash_and_before_the_end_stay_in_sight() {
    let work = |range| lines(range, |n| line(n, "info", ["Weighing", "Mixing", "Baking"][n as usize % 3], ""));
    Page::open(work(0..150) + "panic: the oven is gone\n" + &work(150..300)).check(expect![[r#"
        1 Weighing
        2 Mixing
        3 Baking
        + 4-147 48× Weighing [144 lines in all, every 3 s, over 2 min 23 s]
        148 Weighing
        149 Mixing
        150 Baking
        151 panic: the oven is gone
        + 152-298 49× Weighing [147 lines in all, every 3 s, over 2 min 26 s]
        299 Weighing
        300 Mixing
        301 Baking
    "#]]);
}

#[test]
fn alike_runs_fold_and_the_one_that_differs_stays_out() {
    let run = |n: u32| {
        let steps = ["Starting bakery 2.1", "Reading recipes", "Weighing flour", "Greasing trays", "Lighting the oven"];
        let last = if n == 20 { "Out of flour" } else { "Cannot bind port 80" };
        steps.map(|step| java(60 * n, "info", step)).concat() + &java(60 * n + 1, "error", last)
    };
    let mut page = Page::open(lines(0..40, run));
    page.view.folds = with_open_sections(read(lines(0..40, run)).log_ref(), &page.view);
    page.check(expect![[r#"
        - 1-120 # Runs 1 to 20 · 00:00 · all 20 ended in “Cannot bind port 80” (failed)
          - 1-6 # Run 1 · 00:00 · ended in “Cannot bind port 80” (failed)
            1 Starting bakery 2.1
            2 Reading recipes
            3 Weighing flour
            4 Greasing trays
            5 Lighting the oven
            6 Cannot bind port 80
          + 7-120 19 more runs like those above [114 lines in all, every 1 min, over 18 min 1 s]
        - 121-126 # Run 21 · 00:20 · last logged “Out of flour”
          121 Starting bakery 2.1
          122 Reading recipes
          123 Weighing flour
          124 Greasing trays
          125 Lighting the oven
          126 Out of flour
        - 127-240 # Runs 22 to 40 · 00:21 · all 19 ended in “Cannot bind port 80” (failed)
          + 127-234 18 more runs like those above [108 lines in all, every 1 min, over 17 min 1 s]
          - 235-240 # Run 40 · 00:39 · ended in “Cannot bind port 80” (failed)
            235 Starting bakery 2.1
            236 Reading recipes
            237 Weighing flour
            238 Greasing trays
            239 Lighting the oven
            240 Cannot bind port 80
    "#]]);
}

#[test]
fn a_stack_trace_folds_to_its_causes() {
    let frames = |own: &str, library: usize| {
        "\tat java.util.List.get(List.java:4)\n".repeat(library)
            + &format!("\tat shop.{own}(Shop.java:7)\n\tat shop.Main.run(Main.java:2)\n")
    };
    let trace = format!(
        "java.lang.IllegalStateException: no bread\n{}Caused by: java.io.IOException: no gas\n{}\t... 9 more\n",
        frames("Oven.bake", 3),
        frames("Gas.open", 2)
    );
    Page::open(java(0, "error", "Order failed") + &trace + &java(1, "info", "Closing")).check(expect![[r#"
        1 Order failed
        + 2-13 [stack trace, 12 lines]
        2 java.lang.IllegalStateException: no bread [3 library frames]
        6 	at shop.Oven.bake(Shop.java:7)
        8 Caused by: java.io.IOException: no gas [root cause, 2 library frames]
        11 	at shop.Gas.open(Shop.java:7)
        12 	at shop.Main.run(Main.java:2)
        14 Closing
    "#]]);
}

#[test]
fn a_filter_folds_its_own_result() {
    let mut page =
        Page::open(lines(0..900, |n| line(n, "info", "Sold", &format!("till=t{} shop=s{}", n % 300, n % 3))));
    page.view.filter.queries.push("till=t7".to_owned());
    page.check(expect![[r#"
        8 Sold
        308 Sold
        608 Sold
    "#]]);
    page.view.filter.queries = vec!["shop=s1".to_owned()];
    page.check(expect![[r#"
        2 Sold
        + 3-898 298× Sold [every 3 s, over 14 min 51 s]
        899 Sold
    "#]]);
}

#[test]
fn a_link_opens_at_its_lines_wherever_its_folds_began() {
    let mut page = Page::open(routine(0..300));
    page.view.folds.set_open(RowKey::fold(1), true);
    assert_eq!(page.window(RowTarget::Index(0)).total_rows, 301);
    page.view.folds.set_open(RowKey::fold(2), false);
    assert_eq!(page.window(RowTarget::Index(0)).total_rows, 3);

    let window = Page::open(routine(0..300)).window(RowTarget::Linked(RowKey::line(150)));
    assert_eq!(window.row(window.target).map(|row| row.key), Some(RowKey::line(150)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_first_of_each_pattern_is_in_sight_and_each_figure_on_a_fold_is_true(bytes in any_log(), rounds in 1..5_usize) {
        let bytes = bytes.repeat(rounds);
        let (log, mut page) = (read(&bytes), Page::open(&bytes));
        let (index, patterns) = (&log.index, &log.log_ref().analysis.unwrap().patterns);
        page.view.folds = with_open_sections(log.log_ref(), &page.view);
        let rows = page.rows();
        let lines: Vec<LineNo> = rows.iter().filter(|row| matches!(row.body, RowBody::Line(_))).map(|row| row.key.line).collect();
        prop_assert!(lines.is_sorted_by(|one, next| one < next));
        for row in rows {
            let RowBody::Fold(fold) = &row.body else { continue };
            let range = row.key.line..=row.end;
            if fold.kind != FoldKind::Stretch {
                prop_assert_eq!(fold.counts.total() as usize, range.count());
                continue;
            }
            prop_assert!(patterns.all.iter().all(|pattern| !range.contains(&pattern.first)));
            prop_assert!(lines.iter().all(|line| !range.contains(line)));
            prop_assert_eq!(fold.counts.total() as usize, range.clone().count());
            let mut ids: Vec<_> = range.clone().filter_map(|line| patterns.of_line(index, line)).collect();
            for part in &fold.parts {
                let own = patterns.of_line(index, part.line);
                prop_assert_eq!(part.count as usize, ids.iter().filter(|&&id| Some(id) == own).count());
            }
            let times: Vec<_> = index.records(range).filter_map(|line| index.columns.time(line)).collect();
            prop_assert!(row.times.is_none() || row.times == times.iter().copied().min().zip(times.iter().copied().max()));
            ids.sort_unstable();
            ids.dedup();
            prop_assert!(fold.parts.len() <= ids.len());
        }
    }
}
