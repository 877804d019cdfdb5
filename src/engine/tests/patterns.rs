//! Patterns, their slots, and folds.

use expect_test::expect;
use logpleat_model::{Query, Reply, Request};

use super::{
    Page,
    logs::{self, java, klog, line, lines},
    read, summary,
};

fn templates(log: &str) -> Vec<String> {
    summary(log).patterns.iter().map(|pattern| format!("{}× {}", pattern.count, pattern.template)).collect()
}

#[test]
fn only_values_that_differ_are_blanked() {
    let log = lines(0..3, |n| format!("sent {n} loaves to 10.0.0.7 in {}ms\n", 5 * n));
    assert_eq!(templates(&log), ["3× sent <*> loaves to 10.0.0.7 in <*>"]);
}

#[test]
fn a_plain_word_is_learnt_to_be_a_value_from_enough_variants() {
    let log = |kinds: &[&str]| kinds.iter().map(|kind| format!("baked some {kind} today\n")).collect::<String>();
    assert_eq!(templates(&log(&["rye", "spelt", "wheat", "corn"])), ["4× baked some <*> today"]);
    assert_eq!(templates(&log(&["rye", "spelt"])).len(), 2);
}

#[test]
fn one_message_at_two_levels_is_two_patterns() {
    assert_eq!(templates(&(line(0, "info", "door", "") + &line(1, "error", "door", ""))), ["1× door", "1× door"]);
}

#[test]
fn runs_and_cycles_fold_with_their_period() {
    Page::open(logs::oven()).check(expect![[r#"
        1 Lighting
        2 Reading recipes
        3 Weighing flour
        4 Greasing trays
        5 Opening the shop
        - 6-45 # Repeated message: Checking the crust
          + 6-45 Checking the crust / Crust is 1 mm [2 lines ×20, every 10 s, Crust: 1 → … → 20]
        46 Gas valve closed
        - 47-76 # Repeated warning: Oven is cold
          + 47-76 Oven is cold [×30, every 5 s]
          47 Oven is cold
    "#]]);
}

#[test]
fn irregular_times_claim_no_period() {
    let repeats = summary(lines(0..12, |n| line(n * n * n, "info", "tick", ""))).repeats;
    assert_eq!(repeats.iter().map(|run| (run.rounds, run.period_seconds)).collect::<Vec<_>>(), [(12, None)]);
}

#[test]
fn interleaved_patterns_fold_but_a_rare_line_among_them_does_not() {
    let mixed = lines(0..70, |n| ["knead\n", "rest\n", "fold\n"][n.count_ones() as usize % 3].to_owned());
    Page::open(format!("{mixed}dropped the dough\n{mixed}")).check(expect![[r#"
        + 1-141 knead / fold / rest [3 patterns in 140 lines]
        1 knead
        2 rest
        4 fold
        71 dropped the dough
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
fn a_field_that_never_changes_is_stated_once() {
    let log = read(lines(0..30, |n| line(n, "info", "sold", &format!("shop=corner till={}", n % 2))));
    assert_eq!(log.overview().common_fields, [("shop".to_owned(), "corner".to_owned())]);
}

#[test]
fn runs_of_values_may_differ_in_length() {
    let log = "moored at 10.0.0.1 (quay.north.example) on Fri Jun 17 with 46624 bytes (45.5 KB) aboard, empty:true\n\
               moored at 10.0.0.2 () on Sat Jul 2 with 9 bytes aboard, empty:false\n";
    assert_eq!(templates(log), ["2× moored at <*> on <*> <*> <*> with <*> aboard, empty:<*>"]);
}

#[test]
fn words_that_say_what_happened_keep_messages_apart() {
    for words in [["raised", "lowered", "locked", "freed", "dropped"], ["GET", "PUT", "POST", "DELETE", "PATCH"]] {
        assert_eq!(templates(&words.map(|word| format!("the crane {word} load 7 now\n")).concat()).len(), 5);
    }
}

#[test]
fn a_slot_gives_its_top_values_or_its_spread_and_filters_by_them() {
    let mut page = Page::open(lines(0..20, |n| {
        line(n, "info", &format!("answered {} in {}ms", [200, 200, 200, 409][n as usize % 4], n * 10), "till=1")
    }));
    page.service.handle(Request::Slots(Some(1)));
    let Some(Reply::Slots(_, found)) = page.settle().pop() else { panic!("no slots") };
    let [status, took] = &found.slots[..] else { panic!("{found:?}") };
    assert_eq!(status.top, [("200".to_owned(), 15), ("409".to_owned(), 5)]);
    assert_eq!(took.spread, Some(["0ms", "100ms", "190ms"].map(str::to_owned)));
    page.view.filter.only_like = Some(1);
    page.view.filter.queries.push(Query::for_field(&status.key, "409", true));
    assert_eq!(page.rows().iter().map(|row| row.key.line).collect::<Vec<_>>(), [4, 8, 12, 16, 20]);
}

#[test]
fn rounds_of_varying_length_fold_and_say_what_changed() {
    let round = |n: u32| {
        lines(0..1 + n.count_ones() % 3, |tray| line(5 * n, "info", &format!("Tray {tray} is pale"), ""))
            + &line(5 * n, "info", &format!("Loaves ready: {}", [0, 2, 5][n as usize / 14]), "")
    };
    Page::open(lines(0..42, round)).check(expect![[r#"
        + 1-126 Tray 0 is pale / Loaves ready: 0 [2 to 4 lines ×42, every 5 s, Loaves ready: 0 → 2 → 5]
        1 Tray 0 is pale
        2 Loaves ready: 0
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
        + 1-124 Buoy 0 answers / Sounding the channel [3 to 5 lines ×31, every 30 s]
        1 Sounding the channel
        2 Buoy 0 answers
        124 Buoy 3 answers
    "#]]);
}

#[test]
fn interruptions_and_outliers_stay_visible_under_a_closed_fold() {
    let tide = |n: u32| match n {
        12 => klog(n, 9, "Gull on the radar") + &klog(n, 5, "Gauge reads low"),
        20 => klog(n, 5, "Gauge reads low, code 7"),
        _ => klog(n, 5, "Gauge reads low"),
    };
    Page::open(lines(0..30, tide)).check(expect![[r#"
        + 1-31 Gauge reads low [×29, every 1 s]
        13 Gull on the radar
        22 Gauge reads low, code 7
    "#]]);
    let sale = |n: u32| line(n, "info", "Sold", if n == 17 { "paid=cheque" } else { "paid=cash" });
    Page::open(lines(0..30, sale)).check(expect![[r#"
        + 1-30 Sold [×30, every 1 s]
        18 Sold
    "#]]);
}

#[test]
fn a_new_warning_starts_a_new_fold() {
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
        + 11-20 kind: Harbour spec: berths: 6 depth: 9 lights: - red - green status: open: true tide: low [document, 10 lines, 1 difference from line 1, spec.berths: 4 → 6]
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
        11 changed to
        + 12-21 &shop.Order{ Count: 2, Loaf: shop.Loaf{ Kind: "spelt", Grams: 800, Sliced: false, }, Paid: true, Till: 3, } [document, 10 lines, 1 difference from line 1, Loaf.Kind: rye → spelt]
        15   Kind: "spelt",
    "#]]);
}

#[test]
fn code_in_braces_is_no_document() {
    let code =
        "fn bake() {\n let a = 1;\n mix(a);\n if hot {\n  wait();\n }\n knead();\n rest();\n shape();\n score();\n}\n";
    assert_eq!(summary(code).folded_rows, 11);
}
