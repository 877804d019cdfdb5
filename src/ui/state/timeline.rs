//! The timeline's zoom and choices, and the worker's latest answer to them.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Request, Timeline, TimelineRequest};

use crate::worker_link::Line;

const NARROWEST_WINDOW: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct TimelineState {
    line: Line,
    pub request: RwSignal<TimelineRequest>,
    /// What is drawn, and the request that it answers.
    pub shown: RwSignal<Option<(TimelineRequest, Arc<Timeline>)>>,
}

impl TimelineState {
    pub(super) fn new(line: Line) -> Self {
        Self { line, request: RwSignal::default(), shown: RwSignal::new(None) }
    }

    pub(super) fn begin(self, timeline: Option<Timeline>) {
        self.request.set(TimelineRequest::default());
        self.shown.set(timeline.map(|timeline| (TimelineRequest::default(), Arc::new(timeline))));
    }

    pub fn change(self, edit: impl FnOnce(&mut TimelineRequest)) {
        let mut request = self.request.get_untracked();
        edit(&mut request);
        if request != *self.request.read_untracked() {
            self.line.send(&Request::Timeline(request.clone()));
            self.request.set(request);
        }
    }

    /// Narrows the window by `factor`, holding still what is at `around`, from 0 to 1 of its width.
    pub fn zoom(self, factor: f64, around: f64) {
        self.change(|request| {
            let (left, right) = request.window;
            let width = ((right - left) / factor).clamp(NARROWEST_WINDOW, 1.0);
            request.window = within(left + (right - left - width) * around, width);
        });
    }

    /// By this many of the window's widths.
    pub fn pan(self, widths: f64) {
        self.change(|request| {
            let (left, right) = request.window;
            request.window = within(left + (right - left) * widths, right - left);
        });
    }
}

fn within(left: f64, width: f64) -> (f64, f64) {
    let left = left.min(1.0 - width).max(0.0);
    (left, left + width)
}
