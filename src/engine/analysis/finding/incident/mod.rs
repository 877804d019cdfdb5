//! Finds what went wrong in a program's log.
//!
//! An [`Incident`] is a group of errors, with any other groups that begin at the same moment. [`features`] describes
//! each, and a fitted [`LineModel`] weighs them against each other and against "nothing is wrong", whose score is 0.

pub mod features;

use logpleat_model::LineNo;

use super::{
    FindingContext,
    evidence::LineModel,
    weights::incident::{JOIN_LINES, JOIN_TIME, MAX_INCIDENTS},
};
use crate::{
    analysis::{chapter::run::Run, errors::ErrorGroup, message::Trouble},
    read::capacity::{self, Claim},
};

pub struct Incident<'a> {
    /// The group that the sentence is about: the earliest of the strongest kind.
    pub lead: &'a ErrorGroup,
    /// All its groups with their indices, in order of first appearance.
    pub groups: Vec<(usize, &'a ErrorGroup)>,
    /// How many runs ended in one of the groups.
    pub runs_ended: u32,
    pub ends_last_run: bool,
    /// In how many runs one of the groups is the very last record.
    pub last_words: u32,
}

impl Incident<'_> {
    pub fn first(&self) -> LineNo {
        self.groups[0].1.first
    }

    fn claim(&self) -> Claim {
        let claim = self.lead.claim();
        Claim { gravity: claim.gravity + u8::from(self.runs_ended > 0), ..claim }
    }

    pub fn score(&self, all: &[Self], context: &FindingContext, model: &LineModel) -> f32 {
        features::describe(self, all, context).iter().map(|feature| model.weight(feature)).sum()
    }
}

/// Returns the incidents in order of first appearance. Past [`MAX_INCIDENTS`], the grave, the frequent and the late stay.
pub fn find<'a>(context: &FindingContext<'a>) -> Vec<Incident<'a>> {
    let columns = &context.index.columns;
    let mut joined: Vec<Vec<(usize, &ErrorGroup)>> = Vec::new();
    // The rare messages that a full table has left over are many different things, and no incident.
    let is_left_over = |group: &ErrorGroup| {
        columns.shape(group.cause()).is_some_and(|shape| context.index.shapes.get(shape).is_overflow)
    };
    for (id, group) in
        context.errors.all.iter().enumerate().filter(|(_, group)| group.kind > Trouble::Routine && !is_left_over(group))
    {
        let begins_with = |known: &&mut Vec<(usize, &ErrorGroup)>| {
            let (first, before) = (known[0].1, known[known.len() - 1].1);
            group.first <= columns.record_end(before.first) + JOIN_LINES
                && (group.is_error() == first.is_error()
                    || (first.kind == Trouble::Complaint
                        && group.is_error()
                        && group.count == first.count
                        && group.first == columns.record_end(before.first) + 1))
                && group.count.max(first.count) <= 2 * group.count.min(first.count)
                && context.log.time_between(first.first, group.first).is_none_or(|time| time <= JOIN_TIME)
        };
        match joined.last_mut().filter(begins_with) {
            Some(known) => known.push((id, group)),
            None => joined.push(vec![(id, group)]),
        }
    }
    let last_group =
        |run: &Run| context.errors.id_of(context.index, context.index.records(run.start..=run.end).next_back()?);
    // For each group, how many runs ended in it, and in how many it is the very last record.
    let (mut runs_ended, mut last_words) = (vec![0; context.errors.all.len()], vec![0; context.errors.all.len()]);
    context.runs.iter().filter_map(Run::last_error).for_each(|group| runs_ended[group] += 1);
    context.runs.iter().filter_map(last_group).for_each(|group| last_words[group] += 1);
    let incident = |groups: Vec<(usize, &'a ErrorGroup)>| {
        let says_something = |group: &ErrorGroup| {
            crate::read::text::english::plain_words(context.index.example(group.cause())).nth(1).is_some()
        };
        // A line such as `Exception in thread "main"` only announces the exception under it.
        let strength = |group: &ErrorGroup| {
            let is_exit = group.trace.is_some() && context.index.example(group.cause()).starts_with("SystemExit");
            (!is_exit, group.trace.is_some() && group.is_error(), says_something(group), group.kind)
        };
        let &(_, lead) = groups.iter().rev().max_by_key(|(_, group)| strength(group))?;
        let total = |counts: &[u32]| groups.iter().map(|group| counts[group.0]).sum();
        let last_error = context.runs.last().and_then(Run::last_error);
        let (runs_ended, last_words) = (total(&runs_ended), total(&last_words));
        let ends_last_run = groups.iter().any(|group| Some(group.0) == last_error);
        Some(Incident { lead, groups, runs_ended, ends_last_run, last_words })
    };
    let mut incidents: Vec<Incident> = joined.into_iter().filter_map(incident).collect();
    // A program that was told to stop reports the work that it cuts short.
    incidents.retain(|incident| incident.lead.is_error() || !features::follows_shutdown(context, incident.lead));
    capacity::retain(&mut incidents, MAX_INCIDENTS, Incident::claim);
    incidents
}
