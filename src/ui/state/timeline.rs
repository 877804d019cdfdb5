//! The timeline's zoom and choices, and the worker's latest answer to them.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Request, Timeline, TimelineRequest};

use crate::worker_handle::WorkerHandle;

const MIN_WINDOW_WIDTH: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct TimelineState {
    worker: WorkerHandle,
    pub request: RwSignal<TimelineRequest>,
    /// The timeline that is drawn, and the request that it answers.
    pub shown: RwSignal<Option<(TimelineRequest, Arc<Timeline>)>>,
}

impl TimelineState {
    pub(super) fn new(worker: WorkerHandle) -> Self {
        Self { worker, request: RwSignal::default(), shown: RwSignal::new(None) }
    }

    pub(super) fn reset(self, timeline: Option<Timeline>) {
        self.request.set(TimelineRequest::default());
        self.shown.set(timeline.map(|timeline| (TimelineRequest::default(), Arc::new(timeline))));
    }

    /// Takes up a newer analysis of the same log, keeping the zoom.
    pub(super) fn refresh(self, timeline: Option<Timeline>) {
        let request = self.request.get_untracked();
        if request != TimelineRequest::default()
            && timeline.as_ref().is_some_and(|timeline| request.axis < timeline.kinds.len())
        {
            self.worker.send(Request::Timeline(request));
        } else {
            self.reset(timeline);
        }
    }

    pub fn change(self, edit: impl FnOnce(&mut TimelineRequest)) {
        let mut request = self.request.get_untracked();
        edit(&mut request);
        if request != *self.request.read_untracked() {
            self.worker.send(Request::Timeline(request.clone()));
            self.request.set(request);
        }
    }

    /// Narrows the window by `factor`. The point at `around`, from 0 to 1 of the width, stays still.
    pub fn zoom(self, factor: f64, around: f64) {
        self.change(|request| {
            let (left, right) = request.window;
            let width = ((right - left) / factor).clamp(MIN_WINDOW_WIDTH, 1.0);
            request.window = clamp_window(left + (right - left - width) * around, width);
        });
    }

    /// Moves the window by this many of its own widths.
    pub fn pan(self, widths: f64) {
        self.change(|request| {
            let (left, right) = request.window;
            request.window = clamp_window(left + (right - left) * widths, right - left);
        });
    }
}

fn clamp_window(left: f64, width: f64) -> (f64, f64) {
    let left = left.min(1.0 - width).max(0.0);
    (left, left + width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_holds_a_point_still_and_panning_stops_at_the_ends() {
        let timeline = TimelineState::new(WorkerHandle::new());
        let window = || timeline.request.read_untracked().window;
        timeline.zoom(4.0, 0.5);
        assert_eq!(window(), (0.375, 0.625));
        timeline.pan(9.0);
        assert_eq!(window(), (0.75, 1.0));
        timeline.zoom(0.0, 0.5);
        assert_eq!(window(), (0.0, 1.0));
    }
}
