use expect_test::expect;

use super::{
    Page,
    logs::{self, line, lines},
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
        - 1-5 # Beginning
          1 Lighting
          2 Reading recipes
          3 Weighing flour
          4 Greasing trays
          5 Opening the shop
        - 6-45 # Checking the crust
          + 6-45 Checking the crust / Crust is 1 mm [2 lines ×20, every 10 s]
        46 Gas valve closed
        - 47-76 # Oven is cold
          + 47-76 Oven is cold [×30, every 5 s]
    "#]]);
}

#[test]
fn irregular_times_claim_no_period() {
    let repeats = summary(lines(0..12, |n| line(n * n * n, "info", "tick", ""))).repeats;
    assert_eq!(repeats.iter().map(|run| (run.rounds, run.period_seconds)).collect::<Vec<_>>(), [(12, None)]);
}

#[test]
fn interleaved_patterns_fold_but_a_rare_line_among_them_does_not() {
    let mixed = lines(0..40, |n| ["knead\n", "rest\n", "fold\n"][n.count_ones() as usize % 3].to_owned());
    Page::open(format!("{mixed}dropped the dough\n{mixed}")).check(expect![[r#"
        + 1-40 knead / fold / rest [3 patterns in 40 lines]
        41 dropped the dough
        + 42-81 knead / fold / rest [3 patterns in 40 lines]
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
