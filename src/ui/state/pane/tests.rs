use leptos::prelude::*;
use logpleat_model::{Hits, RowKey, View};

use super::Pane;
use crate::{
    test_data::{line_row, row_window},
    worker_handle::WorkerHandle,
};

/// A pane 40 rows high that has its first 200 rows. Its next request gets ticket 1.
fn pane() -> Pane {
    let pane = Pane::new(WorkerHandle::new());
    pane.on_rows(0, row_window(0..200, 0));
    pane
}

#[test]
fn a_reply_to_an_older_request_is_ignored() {
    let pane = pane();
    pane.restore(View::default(), Some(RowKey::line(301)));
    pane.restore(View::default(), Some(RowKey::line(701)));
    pane.on_rows(1, row_window(200..400, 300));
    assert_eq!(pane.window.read_untracked().first, 0);
    pane.on_rows(2, row_window(600..800, 700));
    assert_eq!((pane.window.read_untracked().first, pane.position.get_untracked()), (600, 700.0));
}

#[test]
fn scrolling_stops_at_both_ends() {
    let pane = pane();
    pane.scroll_to(-5.0);
    assert_eq!(pane.position.get_untracked(), 0.0);
    pane.scroll_to(f64::MAX);
    assert_eq!(pane.position.get_untracked(), 960.0);
}

#[test]
fn the_rows_on_screen_stay_in_the_window_until_new_rows_arrive() {
    let pane = pane();
    pane.scroll_to(500.0);
    assert_eq!(pane.on_screen.get_untracked(), 159..200);
    pane.on_rows(1, row_window(400..600, 500));
    assert_eq!(pane.on_screen.get_untracked(), 500..541);
}

#[test]
fn a_change_of_view_keeps_the_cursor_at_its_height_on_screen() {
    let pane = pane();
    pane.scroll_to(100.0);
    pane.cursor.set(Some(RowKey::line(111)));
    pane.change(|view| view.raw = true);
    pane.on_rows(1, row_window(200..400, 300));
    assert_eq!(pane.position.get_untracked(), 290.0);
}

#[test]
fn a_selection_extends_both_ways_and_a_second_click_clears_it() {
    let pane = pane();
    let select = |line, extend| {
        pane.select(&line_row(line), extend);
        pane.view.read_untracked().selection
    };
    assert_eq!(select(5, false), Some((5, 5)));
    assert_eq!(select(9, true), Some((5, 9)));
    assert_eq!(select(2, true), Some((2, 5)));
    assert_eq!(select(7, false), Some((7, 7)));
    assert_eq!(select(7, false), None);
}

#[test]
fn typing_a_search_is_one_history_step_and_old_hits_are_ignored() {
    let pane = pane();
    pane.search("ov".to_owned());
    pane.search("oven".to_owned());
    assert_eq!(pane.history_steps.get_untracked(), 1);
    let hits = |search: &str| Hits { search: search.to_owned(), lines: 3, ..Hits::default() };
    pane.on_hits(hits("ov"));
    assert_eq!(pane.hits.get_untracked(), None);
    pane.on_hits(hits("oven"));
    assert_eq!(pane.hits.get_untracked(), Some(hits("oven")));
}
