//! Errors, crashes and lasting trouble in a program's log, ranked by the incident model.

use logpleat_model::{Level, LineNo, SortOn};

use crate::{
    analysis::{
        chapter::run::run_of,
        errors::ErrorGroup,
        finding::{
            Candidate, Facts, FindingContext,
            candidate::{IncidentEnd, IncidentFacts},
            incident::{self, Incident},
            weights::{Feature, incident::*},
        },
        message::{Message, Says, Trouble},
        pattern::slots,
    },
    read::text::english,
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let all = incident::find(context);
    let mut scored: Vec<(f32, &Incident)> =
        all.iter().map(|incident| (incident.score(&all, context, context.incident_model), incident)).collect();
    scored.sort_on(|(score, incident)| (-(score * 1e4) as i64, incident.first()));
    // "Nothing is wrong" has the score 0, and so the odds 1.
    let total_odds = 1.0 + scored.iter().map(|(score, _)| score.exp()).sum::<f32>();
    let is_wrong = 1.0 / total_odds < MAX_CALM_PROBABILITY;
    let propose = |(rank, &(score, incident)): (usize, &(f32, &Incident))| {
        let is_fatal_exception = incident.ends_last_run && incident.lead.kind >= Trouble::Exception;
        let is_problem =
            is_fatal_exception || (is_wrong && (rank == 0 || score.exp() / total_odds >= MIN_OTHER_PROBABILITY));
        let is_notable = incident.lead.is_error()
            || (incident.lead.kind == Trouble::Complaint && incident.lead.count >= MIN_NOTABLE_COMPLAINTS)
            || is_retry(context, incident);
        (is_problem || is_notable).then(|| {
            let candidate =
                candidate(context, incident, if is_problem { Feature::Incident } else { Feature::MinorIncident });
            candidate.with(Feature::IncidentProbability, score.exp() / total_odds).problem_if(is_problem)
        })
    };
    scored.iter().enumerate().filter_map(propose).take(MAX_FINDINGS).collect()
}

fn is_retry(context: &FindingContext, incident: &Incident) -> bool {
    incident.lead.count >= MIN_RETRIES && Message::at(context.index, incident.lead.first).says(Says::Retry)
}

fn candidate(context: &FindingContext, incident: &Incident, feature: Feature) -> Candidate {
    let (index, lead) = (context.index, incident.lead);
    let has_words = |line: LineNo| english::plain_words(index.example(line)).nth(2).is_some();
    // A message that only announces what follows is finished by the next line.
    let ends_in_colon = index.example(lead.cause()).trim_end().ends_with(':');
    let is_open = !has_words(lead.cause()) || ends_in_colon;
    let rest = (lead.cause() + 1..=index.columns.len())
        .take(3)
        .take_while(|&line| is_open && (ends_in_colon || !index.columns.has_header(line)))
        .find(|&line| has_words(line) && !index.columns.kind(line).is_frame());
    let later = incident
        .groups
        .iter()
        .map(|(_, group)| group)
        .filter(|group| group.first > lead.first && has_words(group.cause()));
    let followed_by =
        later.rev().max_by_key(|group| group.kind).map(|group| group.cause()).filter(|&line| Some(line) != rest);
    let earlier = Some(incident.groups[0].1).filter(|group| group.first < lead.first && has_words(group.cause()));
    let earlier = earlier.map(ErrorGroup::cause);
    // An exception with no header of its own belongs to the message above it.
    let (heading, earlier) =
        if index.columns.has_header(lead.first) { (Some(lead.first), earlier) } else { (earlier, None) };
    let change = change_before(context, incident.first()).or(earlier);
    let facts = IncidentFacts {
        is_crash: is_crash(incident),
        is_retry: is_retry(context, incident),
        message: [lead.cause()].into_iter().chain(rest).collect(),
        logged_as: heading.filter(|&line| line != lead.cause() && has_words(line)),
        first: lead.first,
        count: lead.count,
        is_identical: is_identical(context, lead),
        rhythm: if context.has_clock { lead.gaps.rhythm() } else { None },
        change,
        followed_by,
        end: end(context, incident),
    };
    let frames = lead.trace.iter().flat_map(|trace| trace.own_frames.first().copied());
    let others = incident.groups.iter().take(3).map(|(_, group)| group.cause());
    let lines = [lead.cause(), lead.first].into_iter().chain(rest).chain(frames).chain(followed_by).chain(others);
    // A pattern with several root causes does not stand for one of them.
    let patterns = incident.groups.iter().filter(|(_, group)| group.is_whole_pattern).map(|(_, group)| group.pattern);
    let lines = crate::analysis::finding::candidate::first_distinct(lines, 5)
        .into_iter()
        .chain(change)
        .chain(lead.second)
        .chain([lead.last]);
    Candidate::new(Facts::Incident(facts), feature, lines).covering(patterns)
}

fn is_crash(incident: &Incident) -> bool {
    incident.lead.level == Some(Level::Fatal) || incident.groups.iter().any(|(_, group)| group.kind == Trouble::Crash)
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

fn end(context: &FindingContext, incident: &Incident) -> IncidentEnd {
    let (index, lead, runs) = (context.index, incident.lead, context.runs.len() as u32);
    let goes_on = index.records(lead.last..=index.columns.len()).nth(MIN_RECORDS_AFTER_END).is_some();
    if incident.runs_ended > 0 && runs > 1 {
        let ended = incident.runs_ended;
        let is_likely_cause = is_crash(incident) || (ended > 1 && ended * 2 > lead.count);
        IncidentEnd::EndedRuns { ended, runs, includes_last: incident.ends_last_run, is_likely_cause }
    } else if lead.is_ongoing(index) {
        IncidentEnd::Ongoing
    } else if incident.ends_last_run {
        let last = incident.groups.iter().map(|(_, group)| group.last).max().unwrap_or(lead.last);
        IncidentEnd::EndsLog { is_last: index.records(last + 1..=index.columns.len()).nth(MAX_LAST_RECORDS).is_none() }
    } else {
        let latest = if index.profile.timing.is_newest_first { lead.first } else { lead.last };
        let rest = context
            .log
            .times
            .zip(lead.gaps.times())
            .map(|(all, own)| all.1 - own.1)
            .filter(|&rest| rest >= MIN_TIME_AFTER_END);
        let is_one_run = run_of(context.runs, lead.first).end == index.columns.len();
        IncidentEnd::Stopped {
            last: latest,
            rest: if goes_on && lead.count > 1 && is_one_run && context.has_clock { rest } else { None },
        }
    }
}

/// Finds a message shortly before `first` which says that something was changed, unless that is part of starting.
fn change_before(context: &FindingContext, first: LineNo) -> Option<LineNo> {
    let (index, run) = (context.index, run_of(context.runs, first));
    let before = index.records(run.start..=first - 1).rev().take(CHANGE_RECORDS);
    let mut recent =
        before.take_while(|&line| context.log.time_between(line, first).is_some_and(|time| time <= CHANGE_TIME));
    let is_rare = |line: LineNo| context.pattern(line).is_some_and(|id| context.patterns.get(id).count <= 3);
    recent.find(|&line| {
        Message::at(index, line).says(Says::Change) && is_rare(line) && context.errors.of(index, line).is_none()
    })
}
