use leptos::prelude::*;

use crate::{state::Pane, worker_handle::WorkerHandle};

#[test]
fn a_component_calls_a_method_and_reads_a_signal() {
    // No worker is connected, so the pane's requests for rows are dropped.
    let pane = Pane::new(WorkerHandle::new());
    pane.filter(|filter| filter.toggle_query("level>=warn".to_owned()));

    assert!(pane.view.read_untracked().is_filtered());
    // The address bar adds a history entry whenever this count changes.
    assert_eq!(pane.history_steps.get_untracked(), 1);
}
