//! What the worker has worked out about the filtered lines: the side panel's lists, and the breakdown or the chart.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{
    Axis, AxisKind, ExploreReply, ExploreRequest, ExploreScope, Facets, Pipeline, Request, StatsTable,
};

use super::{LogState, Pane, TimelineState};
use crate::worker_handle::WorkerHandle;

#[derive(Clone, PartialEq)]
pub struct StatsResult {
    /// The pipeline that the table answers, whose order and limit may have changed since.
    pub pipeline: Pipeline,
    pub table: Arc<StatsTable>,
}

#[derive(Clone, Copy)]
pub struct ExploreState {
    worker: WorkerHandle,
    last_ticket: StoredValue<u32>,
    facets_ticket: StoredValue<u32>,
    stats_request: StoredValue<Option<(u32, Pipeline)>>,
    /// `None` while no filter is on.
    pub facets: RwSignal<Option<Arc<Facets>>>,
    /// The last result stays while the next is computed.
    pub stats: RwSignal<Option<StatsResult>>,
    /// The progress of the table in percent, while it is computed.
    pub stats_percent: RwSignal<Option<u8>>,
}

impl ExploreState {
    pub(super) fn new(worker: WorkerHandle) -> Self {
        let (last_ticket, facets_ticket, stats_request, facets, stats, stats_percent) = Default::default();
        Self { worker, last_ticket, facets_ticket, stats_request, facets, stats, stats_percent }
    }

    /// Asks the worker again whenever the filters, the pipeline or the axis change. Call it for each log that is shown.
    pub fn bind(self, log: LogState, pane: Pane, timeline: TimelineState) {
        self.facets.set(None);
        self.stats.set(None);
        let filters = Memo::new(move |_| pane.view.read().filters());
        let axis = Memo::new(move |_| {
            timeline.shown.read().as_ref().map(|(_, shown)| (shown.chart.kind, shown.chart.axis.clone()))
        });
        let pipeline = Memo::new(move |_| {
            pane.view.read().pipeline().map(|pipeline| Pipeline { sort: None, limit: None, ..pipeline })
        });
        // The page sorts a table itself, unless another order would list other groups.
        let (sort, other_order) = (Memo::new(move |_| pane.view.read().pipeline()?.sort), Trigger::new());
        Effect::new(move || {
            if self.stats.read().as_ref().is_some_and(|last| last.table.is_cut() && last.pipeline.sort != sort.get()) {
                other_order.notify();
            }
        });
        let scope = move |axis: Option<(AxisKind, Axis)>| {
            *self.last_ticket.write_value() += 1;
            Box::new(ExploreScope { ticket: self.last_ticket.get_value(), view: pane.view.get_untracked(), axis })
        };
        Effect::new(move || {
            let scope = scope(axis.get());
            self.facets_ticket.set_value(scope.ticket);
            if filters.read().is_filtered() && log.is_analysed() {
                self.worker.send(Request::Explore(ExploreRequest::Facets(scope)));
            } else {
                self.facets.set(None);
            }
        });
        Effect::new(move || {
            let Some(pipeline) = pipeline.get() else {
                self.stop_stats();
                return self.stats.set(None);
            };
            filters.track();
            other_order.track();
            let pipeline = Pipeline { sort: sort.get_untracked(), ..pipeline };
            self.stats_percent.set(Some(0));
            if log.is_analysed() {
                let scope = scope(pipeline.is_chart.then(|| axis.get()).flatten());
                self.stats_request.set_value(Some((scope.ticket, pipeline.clone())));
                self.worker.send(Request::Explore(ExploreRequest::Stats(scope, pipeline)));
            }
        });
    }

    fn stop_stats(self) {
        self.stats_percent.set(None);
        if self.stats_request.write_value().take().is_some() {
            self.worker.send(Request::Explore(ExploreRequest::StopStats));
        }
    }

    pub(super) fn on_reply(self, reply: ExploreReply) {
        let pipeline_of =
            |ticket: u32| self.stats_request.get_value().filter(|request| request.0 == ticket).map(|request| request.1);
        match reply {
            ExploreReply::Facets(ticket, facets) if ticket == self.facets_ticket.get_value() => {
                self.facets.set(Some(facets.into()))
            }
            ExploreReply::StatsProgress(ticket, percent) if pipeline_of(ticket).is_some() => {
                self.stats_percent.set(Some(percent))
            }
            ExploreReply::Stats(ticket, table) => {
                if let Some(pipeline) = pipeline_of(ticket) {
                    self.stats_percent.set(None);
                    self.stats.set(table.map(|table| StatsResult { pipeline, table: table.into() }));
                }
            }
            _ => {}
        }
    }
}
