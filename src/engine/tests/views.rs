use expect_test::expect;
use logpleat_model::{LevelClass, Reply, Request, RowBody, RowKey, RowTarget, StyledText};

use super::{Page, describe, logs};

#[test]
fn a_level_filter_keeps_the_sections_of_its_lines() {
    let mut page = Page::open(logs::SPECS);
    page.view.filter.levels.insert(LevelClass::Error);
    page.check(expect![[r#"
        - 9-14 # cools (failed)
          - 9-12 # [It] cools
            - 10-12 # STEP: waiting
              12 still hot
    "#]]);
}

#[test]
fn a_pattern_is_shown_alone_or_hidden_by_any_of_its_lines() {
    let mut page = Page::open(logs::oven());
    page.view.filter.show_only_like(9);
    assert_eq!(page.window(RowTarget::Index(0)).shown_lines, 20);
    page.view.filter.toggle_hide_like(9);
    assert_eq!(page.window(RowTarget::Index(0)).shown_lines, 56);
}

#[test]
fn a_line_without_a_time_goes_with_the_one_above() {
    let mut page =
        Page::open(logs::line(1, "info", "a", "") + "under a\n" + &logs::line(9, "info", "b", "") + "under b");
    let time = page.rows()[0].times.unwrap().0;
    page.view.filter.time = Some((time, time + 5000));
    assert_eq!(page.rows().iter().map(describe).collect::<Vec<_>>(), ["1 a", "2 under a"]);
}

#[test]
fn a_hit_opens_its_fold_and_the_search_wraps_round() {
    let mut page = Page::open(logs::oven());
    page.view.search = "/crust is 1[07] /".to_owned();
    let window = page.window(RowTarget::HitFrom(1));
    assert_eq!((window.arrived, window.opened), (Some(25), vec![RowKey::fold(8)]));
    assert_eq!(page.hits.as_ref().map(|hits| (hits.lines, hits.complete)), Some((2, true)));
    let arrivals = [RowTarget::HitFrom(26), RowTarget::HitFrom(40), RowTarget::HitBefore(25)]
        .map(|target| page.window(target).arrived);
    assert_eq!(arrivals, [Some(39), Some(25), Some(39)]);
}

#[test]
fn a_search_finds_text_as_the_page_shows_it() {
    let log = "\x1b[1mSTEP\x1b[0m: go\n{\"msg\":\"say \\\"when\\\"\",\"till\":4}\n";
    for (search, line) in [("step: go", 1), ("say \"when\"", 2), ("till=4", 2)] {
        let mut page = Page::open(log);
        page.view.search = search.to_owned();
        assert_eq!(page.window(RowTarget::HitFrom(1)).arrived, Some(line), "{search}");
    }
}

#[test]
fn hits_that_the_filter_hides_are_counted_apart() {
    let mut page = Page::open(logs::oven());
    page.view.search = "cold".to_owned();
    page.view.filter.levels.insert(LevelClass::Error);
    assert_eq!(page.window(RowTarget::HitFrom(1)).arrived, None);
    assert_eq!(page.hits.map(|hits| (hits.lines, hits.filtered_out)), Some((0, 30)));
}

#[test]
fn raw_rows_are_the_lines_as_written() {
    let mut page = Page::open(logs::SPECS);
    page.view.raw = true;
    let written: Vec<String> = (1..).zip(logs::SPECS.lines()).map(|(line, text)| format!("{line} {text}")).collect();
    assert_eq!(page.rows().iter().map(describe).collect::<Vec<_>>(), written);
}

#[test]
fn a_row_that_wraps_has_the_whole_of_a_long_message() {
    let message = format!("Could not save {}because the disk is full", "crumb ".repeat(200));
    let RowBody::Line(row) = Page::open(&message).rows().remove(0).body else { panic!("no line") };
    assert!(StyledText::plain_text(&row.text).len() < 500);
    assert_eq!(StyledText::plain_text(&row.whole_text.unwrap()), message);
}

#[test]
fn details_give_a_lines_fields_and_nothing_for_a_line_that_is_not_there() {
    let mut page = Page::open(logs::oven());
    page.service.handle(Request::Detail(46));
    let [Reply::Detail(detail)] = &page.settle()[..] else { panic!("no detail") };
    assert_eq!(detail.fields.iter().map(|field| (&*field.key, &*field.value)).collect::<Vec<_>>(), [("valve", "3")]);
    page.service.handle(Request::Detail(999));
    assert_eq!(page.settle(), []);
}
