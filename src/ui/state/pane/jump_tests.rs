//! Drives the pane with the real engine, to hold that a jump lands wherever the pane was.

use leptos::prelude::*;
use logpleat_engine::Service;
use logpleat_model::{FoldDefault, LevelClass, LineNo, OpenParams, Progress, Reply, RowKey, View};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::Pane;
use crate::worker_handle::WorkerHandle;

const LINES: LineNo = 660;

/// Three steps of nested groups, each with messages that are new and a long stretch that folds.
fn log() -> String {
    let word = |number: u32| {
        [number % 7, number / 7 % 7, number / 49]
            .map(|digit| ["rye", "oat", "bun", "pie", "tin", "jam", "fig"][digit as usize % 7])
            .concat()
    };
    let line = |number: u32| match (number / 220, number % 220) {
        (step, 0) => format!("##[section]Starting: Step {}", word(step)),
        (step, 219) => format!("##[section]Finishing: Step {}", word(step)),
        (_, 5) => "##[group]Mixing".to_owned(),
        (_, 60) => "##[endgroup]".to_owned(),
        (_, at) if !(24..=205).contains(&at) => format!("{} {}", word(number), "and so ".repeat(number as usize % 5)),
        (_, at) if at % 50 == 0 => format!("##[error]tray {number} is burnt"),
        _ => format!("Baking tray {number}"),
    };
    (0..LINES).map(|number| line(number) + "\n").collect()
}

#[derive(Clone, Debug)]
enum Step {
    Scroll(f64),
    Resize(f64),
    FoldAll(FoldDefault),
    ToggleErrors,
    GoTo(LineNo),
    Search(LineNo),
}

fn any_step() -> impl Strategy<Value = Step> {
    let folds = vec![FoldDefault::Suggested, FoldDefault::AllOpen, FoldDefault::AllClosed];
    prop_oneof![
        prop_oneof![Just(f64::MAX), -20.0..700.0].prop_map(Step::Scroll),
        (8.0..70.0).prop_map(Step::Resize),
        prop::sample::select(folds).prop_map(Step::FoldAll),
        Just(Step::ToggleErrors),
        (1..=LINES).prop_map(Step::GoTo),
        (71..99_u32).prop_map(Step::Search),
    ]
}

fn settle(pane: Pane, service: &mut Service) {
    loop {
        pane.worker.take_sent().into_iter().for_each(|request| service.handle(request));
        while service.step() {}
        let replies = service.take_replies();
        if replies.is_empty() {
            return;
        }
        for reply in replies {
            match reply {
                Reply::Rows { ticket, window } => pane.on_rows(ticket, window),
                Reply::Hits(hits) => pane.on_hits(hits),
                Reply::Analysed(overview) => pane.on_analysed(overview.failure),
                Reply::Overview(_) => pane.relayout(),
                _ => {}
            }
        }
    }
}

#[test]
fn a_link_outlasts_a_scroll_while_its_line_is_still_being_read() {
    let (pane, mut service) = (Pane::new(WorkerHandle::new()), Service::default());
    service.open(1, Box::new(log().into_bytes()), &OpenParams::default());
    while service.step() {}
    let key = RowKey::line(LINES + 100);
    pane.resize(8.0, 0.0);
    pane.restore(View { raw: true, ..View::default() }, Some(key));
    settle(pane, &mut service);
    pane.on_progress(&Progress { last_line: LINES, reading: true, ..Progress::default() });
    pane.scroll_to(pane.position.get_untracked() - 1.0);
    assert_eq!(untrack(|| pane.top_key()), Some(key));
    pane.scroll_to(0.0);
    assert_ne!(untrack(|| pane.top_key()), Some(key));
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_jump_ends_with_its_line_in_sight(steps in prop::collection::vec(any_step(), 1..14)) {
        let (pane, mut service) = (Pane::new(WorkerHandle::new()), Service::default());
        service.open(1, Box::new(log().into_bytes()), &OpenParams::default());
        while service.step() {}
        pane.restore(View::default(), None);
        for step in steps {
            settle(pane, &mut service);
            let mut wanted = None;
            match step {
                Step::Scroll(position) => pane.scroll_to(position),
                Step::Resize(height) => pane.resize(height, 0.0),
                Step::FoldAll(default) => pane.fold_all(default),
                Step::ToggleErrors => pane.filter(|filter| filter.levels = &filter.levels ^ &[LevelClass::Error].into()),
                Step::GoTo(line) => {
                    pane.show_line(line);
                    wanted = Some(line);
                }
                Step::Search(tray) => {
                    pane.search(format!("/tray {tray}$/"));
                    wanted = Some(tray + 1).filter(|_| !pane.view.read_untracked().is_filtered());
                }
            }
            settle(pane, &mut service);
            let Some(line) = wanted else { continue };
            let (index, row) = untrack(|| pane.cursor_index()).zip(pane.cursor_row()).expect("the cursor is off the screen");
            let (below_top, covered) = (f64::from(index) - pane.position.get_untracked(), untrack(|| pane.sticky_headers()).len());
            prop_assert_eq!(row.key.line, line);
            prop_assert!((covered as f64..=pane.height.get_untracked() - 1.0).contains(&below_top), "{below_top} under {covered}");
        }
    }
}
