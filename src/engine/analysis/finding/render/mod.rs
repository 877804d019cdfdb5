//! Writes every sentence of the findings, from a candidate's facts. Nothing reads the sentences back.

mod failure;
mod incident;
mod quote;
mod sentence;

use logpleat_model::{Evidence, Finding, LineNo, format};

pub use self::sentence::Sentence;
use self::sentence::{Phrase, list, message, name, words};
use super::{
    Candidate, Facts, LogText,
    candidate::{ChangeFacts, HttpFacts, MessageSeries, ObjectState, RepeatedStep, SteadyMessage, UsualStay},
    weights::Feature,
};
use crate::{analysis::message::CrashKind, read::text};

const MAX_EVIDENCE_BYTES: usize = 400;
const MAX_LISTED_STATUSES: usize = 4;

pub fn findings(candidates: &[Candidate], log: &LogText) -> Vec<Finding> {
    let finding = |candidate: &Candidate| {
        let (Sentence { headline, detail }, quoted) = (sentence(candidate, log), &mut |text: &str| format!("“{text}”"));

        Finding {
            kind: candidate.facts.kind(),
            severity: candidate.severity,
            headline: headline.write(quoted),
            detail: detail.write(quoted),
            evidence: candidate.evidence.iter().map(|&line| evidence(line, log)).collect(),
            time: candidate.time,
        }
    };
    candidates.iter().map(finding).collect()
}

pub fn evidence(line: LineNo, log: &LogText) -> Evidence {
    Evidence { line, text: text::shorten(&log.text(line), MAX_EVIDENCE_BYTES) }
}

pub fn sentence(candidate: &Candidate, log: &LogText) -> Sentence {
    let (headline, detail) = SentenceWriter { log }.phrases(&candidate.facts);
    let as_in_good_run = candidate.has(Feature::InGoodRun).then(|| words("as in the good run"));
    Sentence::new(headline, list(vec![Some(detail).filter(|detail| !detail.0.is_empty()), as_in_good_run]))
}

/// `once`, `twice`, `3 times`
fn how_often(count: u32) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{} times", format::number(count)),
    }
}

/// `and so is 1 other`
fn and_others(count: u32) -> Option<Phrase> {
    (count > 0)
        .then(|| words(format!("and so {} {}", if count == 1 { "is" } else { "are" }, format::count(count, "other"))))
}

fn rhythm(rhythm: Option<logpleat_model::Rhythm>) -> Option<Phrase> {
    rhythm.map(|rhythm| words(format::rhythm(rhythm)))
}

fn subject(state: &ObjectState) -> Phrase {
    state.object.as_deref().map_or(words("The program"), name)
}

fn history(steady: &SteadyMessage) -> Phrase {
    let lasted = words(format!("for {}", format::duration(steady.lasted)));
    list(vec![Some(words(how_often(steady.count))), rhythm(steady.rhythm), Some(lasted)])
}

struct SentenceWriter<'l, 'a> {
    log: &'l LogText<'a>,
}

impl SentenceWriter<'_, '_> {
    /// The headline and the detail.
    fn phrases(&self, facts: &Facts) -> (Phrase, Phrase) {
        let duration = format::duration;
        match facts {
            Facts::Failure(facts) => failure::failure(facts, self.log),
            Facts::OtherTrouble(reason) => (words("The run also printed"), failure::reason(reason, self.log)),
            Facts::Flaky { first_test, count } => {
                let more = if *count > 1 { format!(" and {} more", format::number(count - 1)) } else { String::new() };
                (
                    words(format!("{} passed only when tried again", format::count(*count, "test"))),
                    name(first_test) + words(more),
                )
            }
            &Facts::Crash { kind, first, count } => {
                let what = match kind {
                    CrashKind::OutOfMemory => "Out of memory",
                    CrashKind::Crash => "A crash",
                    CrashKind::CrashLoop => "A container in a crash loop",
                    CrashKind::Fatal => "A fatal error",
                };
                let how_often = if count == 1 { " at".to_owned() } else { format!(", {} from", how_often(count)) };
                (words(format!("{what}{how_often} {}", self.time_or_line(first))), self.quote(first))
            }
            &Facts::Restarts { count, first, last } => (
                words(format!("The program restarted {} in a row", how_often(count))),
                list(vec![self.since(first), self.over(first, last)]),
            ),
            Facts::Stuck { state, stay, repeats, usual } => {
                let usual = match *usual {
                    UsualStay::OfPeers(stay) => format!("when others left it within {}", duration(stay)),
                    UsualStay::OfOtherPhases(count, took) => {
                        format!("when its {} took {}", format::count(count, "other phase"), duration(took))
                    }
                };
                let stay = words(format!("{} from {}", duration(*stay), self.time_or_line(state.start)));
                let repeats = repeats.map(|count| words(format!("logged {}", how_often(count))));
                let headline = subject(state) + " is still in " + name(&state.phase) + " when the log ends";
                (headline, list(vec![Some(stay), repeats, Some(words(usual)), and_others(state.others)]))
            }
            Facts::FailedState(state) => {
                let since = words(format!("it is in that state from {}", self.time_or_line(state.start)));
                (subject(state) + " ends in " + name(&state.phase), list(vec![Some(since), and_others(state.others)]))
            }
            Facts::Replaced { new, first, lasts_to_the_end, old_title } => {
                let until = if *lasts_to_the_end { " to the end of the log" } else { "" };
                let headline =
                    message(&new.title) + words(format!(" repeats{until} from {}", self.time_or_line(*first)));
                (headline, history(new) + ", in place of " + message(old_title) + ", which never returns")
            }
            Facts::Stopped { old, last, remaining } => (
                message(&old.title) + words(format!(" stops at {}", self.time_or_line(*last))),
                words("it came ") + history(old) + words(format!(", and the log goes on for {}", duration(*remaining))),
            ),
            Facts::Changed(change) => self.changed(change),
            Facts::Unfinished { label, start, open_for, peers, longest_peer, others } => {
                let age = words(format!(
                    "it began at {}, {} before the last line",
                    self.time_or_line(*start),
                    duration(*open_for)
                ));
                // The times may be in whole seconds.
                let longest = if *longest_peer == 0 {
                    "under 1 s".to_owned()
                } else {
                    format!("at most {}", duration(*longest_peer))
                };
                let usual = words(format!("when {} like it took {longest}", format::number(*peers)));
                (message(label) + " has no end in the log", list(vec![Some(age), Some(usual), and_others(*others)]))
            }
            Facts::Slow { label, start, took, peers, errors } => {
                let usual = peers.map(|(count, median)| {
                    words(format!("when the median of {} like it is {}", format::number(count), duration(median)))
                });
                let errors = errors.map(|(count, first)| {
                    words(format!("with {} meanwhile, first ", format::count(count, "error"))) + self.quote(first)
                });
                (
                    message(label) + words(format!(" took {}", duration(*took))),
                    list(vec![self.since(*start), usual, errors]),
                )
            }
            Facts::Twice { lines, step } => self.twice(*lines, step),
            Facts::Http(facts) => self.http(facts),
            Facts::Incident(facts) => self.incident(facts),
            Facts::Flood { title, series } => {
                let share = format!(
                    "{} of {}",
                    format::number(series.count),
                    format::count(self.log.index.columns.len(), "line")
                );
                (
                    message(title),
                    list(vec![Some(words(share)), rhythm(series.rhythm), self.since(series.first), self.until(series)]),
                )
            }
            &Facts::Silence { gap, next_longest, last, next } => (
                words(format!("Nothing is logged for {} after {}", duration(gap), self.time_or_line(last.min(next)))),
                words(format!("the next longest gap is {}, and the last line before is ", duration(next_longest)))
                    + self.quote(last),
            ),
            &Facts::New { first, count } => (
                words("The good run has no such message"),
                self.quote(first) + words(format!(", on {}", format::count(count, "line"))),
            ),
        }
    }

    fn changed(&self, change: &ChangeFacts) -> (Phrase, Phrase) {
        let headline = name(&change.path) + " changed from " + name(&change.before) + " to " + name(&change.after);
        let which = match change.differences {
            1 => "the only difference".to_owned(),
            count => format!("one of {count} differences"),
        };
        let size = format::count(change.document_lines, "line");
        let lead = change.lead.map(|(lead, line)| words(format!("{} before line {line}", format::duration(lead))));
        let detail = list(vec![Some(words(format!("{which} between two printings of a document of {size}"))), lead]);
        (headline + words(format!(" at {}", self.time_or_line(change.line))), detail)
    }

    fn twice(&self, [one, other]: [LineNo; 2], step: &RepeatedStep) -> (Phrase, Phrase) {
        let apart = self.log.time_between(one, other).map_or(format::count(other - one, "line"), format::duration);
        let detail = match step {
            RepeatedStep::StateChange { object, from, to, message } => {
                let lead = message.map(|line| self.quote(line) + ", and each time ").unwrap_or_default();
                lead + name(object) + " went from " + name(from) + " to " + name(to) + ", with no change back between"
            }
            RepeatedStep::Message { others } => {
                self.quote(one) + words(format!(", when for {} others it happened once", format::number(*others)))
            }
        };
        (words(format!("One step happened twice, {apart} apart")), detail)
    }

    fn http(&self, facts: &HttpFacts) -> (Phrase, Phrase) {
        let count = format::number(facts.statuses.iter().map(|status| status.1).sum::<u32>());
        let side = if facts.is_server_error { "server" } else { "client" };
        let headline = format!("{count} of {} got a {side} error", format::count(facts.requests, "HTTP request"));
        let statuses = facts.statuses.iter().take(MAX_LISTED_STATUSES);
        let statuses = statuses.map(|&(status, count)| Some(words(format!("{status} ×{}", format::number(count)))));
        (words(headline), list(statuses.chain([self.since(facts.first), self.over(facts.first, facts.last)]).collect()))
    }

    fn quote(&self, line: LineNo) -> Phrase {
        message(&self.log.text(line))
    }

    /// The line's time, such as `18:38:59`, with the day in a log of several days. Without a time, `line 40`.
    fn time_or_line(&self, line: LineNo) -> String {
        let Some(time) = self.log.time(line) else { return format!("line {line}") };
        let is_one_day = self.log.index.columns.total().times.is_none_or(|(from, to)| format::same_day(from, to));
        let day = if is_one_day { String::new() } else { self.log.index.stats.clock.date(time, false) };
        day + &format::clock(time)
    }

    fn since(&self, line: LineNo) -> Option<Phrase> {
        Some(words(format!("from {}", self.time_or_line(line))))
    }

    /// `over 5 min`, unless that is unknown or no time at all.
    fn over(&self, first: LineNo, last: LineNo) -> Option<Phrase> {
        self.log
            .time_between(first, last)
            .filter(|&time| time > 0)
            .map(|time| words(format!("over {}", format::duration(time))))
    }

    fn until(&self, series: &MessageSeries) -> Option<Phrase> {
        if series.lasts_to_the_end {
            Some(words("to the end of the log"))
        } else {
            self.over(series.first, series.last)
        }
    }
}
