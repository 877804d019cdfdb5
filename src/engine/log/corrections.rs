//! Lets the reader's view change the analysis: where chapters begin, which findings are shown, and what the cause is.

use std::collections::BTreeSet;

use logpleat_model::{Finding, LineNo, Query, RowKey, View, template};

use super::{Log, LogStage};
use crate::{
    analysis::{
        finding::{LogText, render},
        overview::excerpt::is_present,
    },
    explore::query::Search,
};

/// The parts of a view that bear on the findings.
#[derive(Default, PartialEq)]
pub(super) struct Corrections {
    dismissed: Vec<String>,
    hide_like: BTreeSet<LineNo>,
    queries: Vec<String>,
    causes: Vec<LineNo>,
}

impl Corrections {
    fn of(view: &View) -> Self {
        Self {
            dismissed: view.dismissed.clone(),
            hide_like: view.filter.hide_like.clone(),
            queries: view.filter.queries.iter().filter(|query| query.starts_with('-')).cloned().collect(),
            causes: view.causes().map(|mark| mark.start).collect(),
        }
    }
}

impl Log {
    /// Applies the view's split, dismissals, hiding filters and causes. Returns whether that has changed the overview.
    pub fn correct(&mut self, view: &View) -> bool {
        let LogStage::Done(analysis) = &mut self.stage else { return false };
        let mut has_changed = analysis.split != view.split;
        if has_changed {
            analysis.set_split(&self.index, &view.split);
        }
        let corrections = Corrections::of(view);
        if corrections != self.corrections {
            self.corrections = corrections;
            has_changed |= self.choose_findings();
        }
        if has_changed {
            self.share_cache.get_mut().release_memory();
        }
        has_changed
    }

    /// Returns whether the findings or the causes have changed.
    pub(super) fn choose_findings(&mut self) -> bool {
        let (LogStage::Done(analysis), index, corrections) = (&mut self.stage, &self.index, &self.corrections) else {
            return false;
        };
        let hiding =
            corrections.queries.iter().filter(|query| Query::parse(query).is_some_and(|query| query.only_hides));
        let mut searches: Vec<Search> = hiding.filter_map(|query| Search::new(query, Default::default())).collect();
        let pattern = |line: LineNo| analysis.patterns.of_line(index, index.columns.record_start(line));
        let present = |lines: &mut dyn Iterator<Item = &LineNo>| -> Vec<LineNo> {
            lines.copied().filter(|&line| is_present(index, line)).collect()
        };
        let hidden_patterns: Vec<_> =
            present(&mut corrections.hide_like.iter()).into_iter().filter_map(pattern).collect();
        let good_run = self.comparison.as_ref().map(|comparison| &comparison.matches);
        let new_lines = good_run.into_iter().flat_map(|matches| &matches.new_messages).map(|new| new.0);
        let mut hidden: BTreeSet<LineNo> = analysis.candidate_lines(index).chain(new_lines).collect();
        hidden.retain(|&line| {
            pattern(line).is_some_and(|id| hidden_patterns.contains(&id))
                || searches.iter_mut().any(|search| search.accepts_record(index, analysis, line) == Ok(false))
        });
        let log = LogText::new(index);
        let causes = present(&mut corrections.causes.iter()).into_iter().map(|line| render::evidence(line, &log));
        let overview = &mut analysis.overview;
        let before =
            (std::mem::take(&mut overview.findings), std::mem::replace(&mut overview.causes, causes.collect()));
        analysis.choose_findings(index, good_run, &|finding: &Finding| {
            hidden.contains(&finding.line())
                || corrections.dismissed.iter().any(|dismissed| template::matches(dismissed, &finding.subject))
        });
        let overview = &mut analysis.overview;
        if !analysis.set_aside.is_empty() || !overview.causes.is_empty() {
            let first =
                overview.causes.first().map(|cause| cause.line).or(overview.findings.first().map(Finding::line));
            overview.failure = first.map(RowKey::line);
        }
        (&overview.findings, &overview.causes) != (&before.0, &before.1)
    }
}
