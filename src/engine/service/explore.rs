//! Answers the requests about the filtered lines, once the log is analysed and the view's queries have run.

use logpleat_model::{ErrorGroup, ExploreReply, ExploreRequest, ExploreScope, Pipeline, Reply, StatsTable, View};

use crate::{
    explore::{
        query::{LineSet, filter_part},
        stats::{self, FacetLines, StatsJob},
        view::{LogRef, Viewer},
    },
    read::{
        index::{Index, StepStatus},
        source::ReadError,
    },
};

/// Progress is reported in steps of this many percent.
const PROGRESS_STEP: u8 = 4;

const NOT_IN_EXCERPT: &str = "This excerpt may lack records that would count. Ask the sender for the whole log.";

#[derive(Default)]
pub struct Explorer {
    facets: Option<ExploreScope>,
    /// The job's lines are found at its first step.
    stats: Option<(ExploreScope, StatsJob, Option<LineSet>)>,
}

impl Explorer {
    pub fn handle(&mut self, request: ExploreRequest) {
        match request {
            ExploreRequest::Facets(scope) => self.facets = Some(*scope),
            ExploreRequest::Stats(scope, pipeline) => {
                let job = StatsJob::new(pipeline, scope.axis.clone());
                self.stats = Some((*scope, job, None));
            }
            ExploreRequest::StopStats => self.stats = None,
        }
    }

    /// Drops a table whose lines are those of a log that has been replaced.
    pub fn cancel_started_stats(&mut self) {
        self.stats.take_if(|(_, _, lines)| lines.is_some());
    }

    /// Returns false if there is nothing to do for now.
    pub fn step(&mut self, log_ref: LogRef, viewer: &Viewer, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        let mut send = |reply: ExploreReply| replies.push(Reply::Explore(reply));
        let Some(analysis) = log_ref.analysis.filter(|_| !viewer.is_searching(log_ref.index)) else { return Ok(false) };
        // A request waits for the rows of its view. If they never come, a newer request does.
        if let Some(scope) = self.facets.take_if(|scope| viewer.has_filters_of(&scope.view)) {
            let for_patterns = viewer.lines_without(log_ref, |view| {
                view.filter.stop_only_like();
                view.filter.hide_like.clear();
            });
            let is_of_errors = |query: &String| query.trim_start_matches('-').starts_with(ErrorGroup::QUERY_KEY);
            let for_errors = viewer
                .lines_without(log_ref, |view: &mut View| view.filter.queries.retain(|query| !is_of_errors(query)));
            let lines = FacetLines {
                shown: &viewer.lines_without(log_ref, |_| {}),
                for_patterns: &for_patterns,
                for_errors: &for_errors,
            };
            send(ExploreReply::Facets(scope.ticket, Box::new(stats::facets(log_ref.index, analysis, lines, &scope)?)));
            return Ok(true);
        }
        let is_ready = |(scope, _, lines): &mut (ExploreScope, _, Option<_>)| {
            lines.is_some() || viewer.has_filters_of(&scope.view)
        };
        let Some((scope, mut job, lines)) = self.stats.take_if(is_ready) else { return Ok(false) };
        if lines.is_none() && filter_part(&scope.view.search, log_ref.index) == scope.view.search {
            send(ExploreReply::Stats(scope.ticket, None));
            return Ok(true);
        }
        if let Some(table) = answer_of_excerpt(log_ref.index, &scope.view, job.pipeline()) {
            send(ExploreReply::Stats(scope.ticket, Some(Box::new(table))));
            return Ok(true);
        }
        let before = job.percent(log_ref) / PROGRESS_STEP;
        let lines = lines.unwrap_or_else(|| viewer.lines_without(log_ref, |_| {}).into_owned());
        let status = if job.is_ready(log_ref.index, &lines) { job.step(log_ref, &lines)? } else { StepStatus::Waiting };
        if status == StepStatus::Ended {
            send(ExploreReply::Stats(scope.ticket, Some(Box::new(job.finish(log_ref)?))));
            return Ok(true);
        }
        if job.percent(log_ref) / PROGRESS_STEP > before {
            send(ExploreReply::StatsProgress(scope.ticket, job.percent(log_ref)));
        }
        self.stats = Some((scope, job, Some(lines)));
        Ok(status != StepStatus::Waiting)
    }
}

/// Returns the sender's table, or a refusal, unless the log has all the records that the view's filters leave.
fn answer_of_excerpt(index: &Index, view: &View, pipeline: &Pipeline) -> Option<StatsTable> {
    let (sent, absent) = (index.senders_view(view), index.absent_lines(view));
    let has_all =
        absent.is_some_and(|gaps| gaps.iter().all(|&lines| lines == 0)) && sent.is_none_or(|sent| !sent.clipped);
    let carried = sent.and_then(|sent| sent.table.as_ref()?.answer(pipeline));
    // An excerpt from a release that wrote no digest says that its counts are its own.
    let may_count = has_all || index.digest.is_none();
    carried
        .filter(|table| !may_count || !table.is_cut())
        .or_else(|| (!may_count).then(|| StatsTable::refusal(NOT_IN_EXCERPT)))
}
