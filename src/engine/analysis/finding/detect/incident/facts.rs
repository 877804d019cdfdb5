//! The facts and the evidence of a group of errors.

use logpleat_model::LineNo;

use super::scene::{Scene, Suspect};
use crate::{
    analysis::{
        errors::ErrorGroup,
        finding::{
            Candidate, Facts, FindingContext,
            candidate::{IncidentEnd, IncidentFacts},
        },
        message::{Grade, Message, Says},
        pattern::slots,
    },
    read::text::english,
};

/// Trouble is called a retry, or said to have recovered, from this many records.
const MIN_REPEATS: u32 = 3;
/// A message of one or two words, such as "Aborting", says this much of what a longer one does.
const TERSE_FACTOR: f32 = 0.1;
const MAX_LINES_BETWEEN: usize = 5000;
/// The log ends "there" if at most this many records follow.
const MAX_LAST_RECORDS: usize = 3;

impl Scene<'_, '_> {
    pub(super) fn candidate(&self, suspect: &Suspect) -> Candidate {
        let (context, index, group) = (self.context, self.context.index, suspect.group);
        let (cause, head) = (group.cause(), Message::at(index, group.first));
        let has_words = |line: LineNo| english::plain_words(index.example(line)).nth(2).is_some();
        // A message that only announces what follows is finished by the next line.
        let ends_in_colon = index.example(cause).trim_end().ends_with(':');
        let rest = (cause + 1..=index.columns.len())
            .take(3)
            .take_while(|&line| ends_in_colon || !(has_words(cause) || index.columns.has_header(line)))
            .find(|&line| has_words(line) && !index.columns.kind(line).is_frame());
        // A trace that is printed past the logger lies under whatever was logged last.
        let logs_it = group.first != cause && index.columns.has_header(group.first) && head.is_warning_or_failure();
        let (first, last) =
            if index.profile.timing.is_newest_first { (group.last, group.first) } else { (group.first, group.last) };
        let facts = IncidentFacts {
            group: suspect.id,
            outbreak: self.suspects[suspect.outbreak].group.first,
            words: suspect.words,
            specificity: suspect.gravity.at_least(Grade::Failure) * if has_words(cause) { 1.0 } else { TERSE_FACTOR },
            is_crash: group.is_crash(),
            is_retry: group.count >= MIN_REPEATS && head.says(Says::Retry),
            message: [cause].into_iter().chain(rest).collect(),
            logged_as: (logs_it && has_words(group.first)).then_some(group.first),
            first,
            last,
            count: group.count,
            is_identical: false,
            rhythm: if context.has_clock { group.gaps.rhythm() } else { None },
            replaces: suspect.replaces.map(|old| old.0),
            end: self.end(suspect),
        };
        let recovery = if let IncidentEnd::Recovered(line) = facts.end { Some(line) } else { None };
        let frame = group.trace.as_ref().and_then(|trace| trace.own_frames.first().copied());
        let heading = (logs_it || !index.columns.has_header(group.first)).then_some(group.first);
        // What is new between the last steady message and the trouble may be what changed.
        let last_steady = suspect.replaces.map(|old| old.1);
        let is_new = |&line: &LineNo| context.pattern(line).is_some_and(|id| context.patterns.get(id).first == line);
        let between = (last_steady.unwrap_or(group.first) + 1..group.first).take(MAX_LINES_BETWEEN).filter(is_new);
        let lines = [Some(cause), heading, rest, frame, last_steady].into_iter().flatten();
        let lines = lines.chain(between.filter(|&line| has_words(line)).take(1)).chain(recovery).chain([group.last]);
        // A pattern with several root causes does not stand for one of them.
        let pattern = group.is_whole_pattern.then_some(group.pattern);
        Candidate::new(Facts::Incident(facts), lines).covering(pattern)
    }

    fn end(&self, suspect: &Suspect) -> IncidentEnd {
        let (index, group, runs) = (self.context.index, suspect.group, self.context.runs);
        let ended = self.outbreak(suspect).map(|other| other.runs_ended).sum::<u32>().min(group.count);
        let includes_last = self.outbreak(suspect).any(|other| Some(other.id) == runs[runs.len() - 1].last_error());
        let is_last = index.records(group.last + 1..=index.columns.len()).nth(MAX_LAST_RECORDS).is_none();
        if group.has_ended(ended) && runs.len() > 1 {
            IncidentEnd::EndedRuns { ended, runs: runs.len() as u32, includes_last }
        } else if group.is_ongoing(index) && group.count as usize > runs.len() {
            IncidentEnd::Ongoing
        } else if includes_last && is_last {
            IncidentEnd::EndsLog
        } else {
            let is_over = group.count >= MIN_REPEATS && !group.is_due_again(index);
            suspect.recovery.filter(|_| is_over).map_or(IncidentEnd::Unknown, IncidentEnd::Recovered)
        }
    }
}

/// Adds the facts that take many reads, to a candidate that is shown.
pub fn complete(candidate: &mut Candidate, context: &FindingContext) {
    if let Facts::Incident(facts) = &mut candidate.facts {
        facts.is_identical = is_identical(context, &context.errors.all[facts.group]);
    }
}

/// Whether all records of a group are known to say the same.
fn is_identical(context: &FindingContext, group: &ErrorGroup) -> bool {
    let (index, id) = (context.index, context.errors.id_of(context.index, group.first));
    let (columns, offset) = (&index.columns, group.cause() - group.first);
    let is_member = |&line: &LineNo| context.errors.id_of(index, line) == id;
    let have_one_constant_shape = || {
        let shape = columns.shape(group.cause());
        let causes = columns.metas(group.cause()..=columns.len().min(group.last + offset)).flatten();
        let alike = (group.first..).zip(causes).filter(|(_, cause)| cause.shape() == shape).map(|(line, _)| line);
        shape.is_some_and(|shape| index.shapes.get(shape).has_constant_text())
            && alike.filter(is_member).count() == group.count as usize
    };
    let read_the_same = || {
        let text = |line: LineNo| context.log.text((line + offset).min(columns.record_end(line)));
        let (first, members) = (text(group.first), index.records(group.first..=group.last).filter(is_member));
        [group.last].into_iter().chain(members).all(|line| text(line) == first)
    };
    let are_cheap_to_read = slots::stride(index, group.count, group.first, group.last) == 1;
    have_one_constant_shape() || (are_cheap_to_read && read_the_same())
}
