//! Writes every sentence of the findings, from a candidate's facts. Nothing reads the sentences back.

mod failure;
mod incident;
mod sentence;

use logpleat_model::{Evidence, Finding, LineNo, format};

pub use self::sentence::Sentence;
use self::sentence::{FACT_SEPARATOR, Phrase, list, message, name, words};
use super::{
    Candidate, Facts, LogText,
    candidate::{ChangeFacts, HttpFacts, ObjectState, RepeatedStep, UsualStay},
};
use crate::{
    analysis::{
        message::{CrashKind, quote},
        pattern::{Patterns, template_of},
    },
    read::{index::DigestFinding, text},
};

const MAX_EVIDENCE_BYTES: usize = 400;
/// A quote of this length takes about three lines of the panel.
const MAX_SHORT_QUOTE_CHARS: usize = 120;
const MAX_LISTED_STATUSES: usize = 4;

pub fn findings(candidates: &[Candidate], log: &LogText, patterns: &Patterns) -> Vec<Finding> {
    let describe = |candidate: &Candidate| {
        let (Sentence { headline, detail }, quoted) = (sentence(candidate, log), &mut |text: &str| format!("“{text}”"));
        let written = DigestFinding {
            kind: candidate.facts.kind(),
            severity: candidate.severity,
            headline: headline.write(quoted),
            detail: detail.write(quoted),
            lines: candidate.evidence.clone(),
        };
        let mut finding = Finding { time: candidate.time, ..finding(written, log, patterns) };
        if let Some(work) = candidate.work() {
            finding.subject = format!("{}: {}", work.title, finding.subject);
            finding.template = format!("{}: {}", work.template(), finding.template);
        }
        finding
    };
    candidates.iter().map(describe).collect()
}

/// Completes a finding whose sentence is written. It must have a line.
pub fn finding(written: DigestFinding, log: &LogText, patterns: &Patterns) -> Finding {
    let DigestFinding { kind, severity, headline, detail, lines } = written;
    let (columns, subject) = (&log.index.columns, log.text(lines[0]));
    let slots = columns.record_shape(lines[0]).map(|shape| patterns.places(shape, &subject)).unwrap_or_default();
    let shorten = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.to_owned(),
        _ => format!("“{}”", quote::shorten(piece, MAX_SHORT_QUOTE_CHARS)),
    };
    Finding {
        kind,
        severity,
        short_headline: headline.split(['“', '”']).enumerate().map(shorten).collect(),
        headline,
        detail,
        evidence: lines.iter().map(|&line| evidence(line, log)).collect(),
        time: columns.time(lines[0]),
        template: template_of(&subject, &slots),
        subject,
    }
}

pub fn evidence(line: LineNo, log: &LogText) -> Evidence {
    Evidence { line, text: text::shorten(&log.text(line), MAX_EVIDENCE_BYTES) }
}

pub fn sentence(candidate: &Candidate, log: &LogText) -> Sentence {
    let (headline, detail) = SentenceWriter { log }.phrases(&candidate.facts);
    let as_in_good_run = candidate.is_in_good_run.then(|| words("as in the good run"));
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

fn others(count: u32) -> Option<Phrase> {
    (count > 0).then(|| words(format!("{} too", format::count(count, "other"))))
}

fn rhythm(rhythm: Option<logpleat_model::Rhythm>) -> Option<Phrase> {
    rhythm.map(|rhythm| words(format::rhythm(rhythm)))
}

fn subject(state: &ObjectState) -> Phrase {
    state.object.as_deref().map_or(words("The program"), name)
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
            Facts::OtherTrouble(reason) => (failure::reason(reason, self.log), Phrase::default()),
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
                list(vec![self.period(first, last)]),
            ),
            Facts::Stuck { state, stay, repeats, usual } => {
                let usual = match *usual {
                    UsualStay::OfPeers(stay) => format!("others left it within {}", duration(stay)),
                    UsualStay::OfOtherPhases(count, took) => {
                        format!("its {} took {}", format::count(count, "other phase"), duration(took))
                    }
                };
                let stay = words(format!("for {}", duration(*stay)));
                let repeats = repeats.map(|count| words(format!("logged {}", how_often(count))));
                let headline = subject(state) + " is still in " + name(&state.phase) + " when the log ends";
                (
                    headline,
                    list(vec![
                        Some(stay),
                        Some(words(format!("since {}", self.time_or_line(state.start)))),
                        repeats,
                        Some(words(usual)),
                        others(state.others),
                    ]),
                )
            }
            Facts::FailedState(state) => {
                let since = words(format!("since {}", self.time_or_line(state.start)));
                (subject(state) + " ends in " + name(&state.phase), list(vec![Some(since), others(state.others)]))
            }
            Facts::Changed(change) => self.changed(change),
            Facts::Slow { label, start, took, peers, errors } => {
                let usual = peers.map(|(count, median)| {
                    words(format!("{} like it usually took {}", format::number(count), duration(median)))
                });
                let errors = errors.map(|(count, first)| {
                    words(format!("{} meanwhile, first ", format::count(count, "error"))) + self.quote(first)
                });
                (
                    message(label) + words(format!(" took {}", duration(*took))),
                    list(vec![self.period(*start, *start), usual, errors]),
                )
            }
            Facts::Twice { lines, step } => self.twice(*lines, step),
            Facts::Http(facts) => self.http(facts),
            Facts::Incident(facts) => self.incident(facts),
            &Facts::Silence { gap, next_longest, last, next } => (
                words(format!("Nothing is logged for {} from {}", duration(gap), self.time_or_line(last.min(next)))),
                words("after ")
                    + self.quote(last)
                    + FACT_SEPARATOR
                    + words(format!("the next longest gap is {}", duration(next_longest))),
            ),
            &Facts::New { first, count } => (
                words("The good run has no such message"),
                self.quote(first) + FACT_SEPARATOR + words(format::count(count, "line")),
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
        let lead = change
            .lead
            .map(|(lead, line)| words(format!("{} before the trouble on line {line}", format::duration(lead))));
        let detail = list(vec![Some(words(format!("{which} in a document of {size}"))), lead]);
        (headline + words(format!(" at {}", self.time_or_line(change.line))), detail)
    }

    fn twice(&self, [one, other]: [LineNo; 2], step: &RepeatedStep) -> (Phrase, Phrase) {
        let apart = self.log.time_between(one, other).map_or(format::count(other - one, "line"), format::duration);
        let detail = match step {
            RepeatedStep::StateChange { object, from, to, message } => {
                let lead = message.map(|line| self.quote(line) + FACT_SEPARATOR).unwrap_or_default();
                lead + name(object) + " went from " + name(from) + " to " + name(to) + " both times"
            }
            RepeatedStep::Message { others } => {
                self.quote(one) + FACT_SEPARATOR + words(format!("only once for {} others", format::number(*others)))
            }
        };
        (words(format!("One step happened twice, {apart} apart")), detail)
    }

    fn http(&self, facts: &HttpFacts) -> (Phrase, Phrase) {
        let count = format::number(facts.statuses.iter().map(|status| status.1).sum::<u32>());
        let headline = format!("{count} of {} got a server error", format::count(facts.requests, "HTTP request"));
        let statuses = facts.statuses.iter().take(MAX_LISTED_STATUSES);
        let statuses = statuses.map(|&(status, count)| Some(words(format!("{status} ×{}", format::number(count)))));
        (words(headline), list(statuses.chain([self.period(facts.first, facts.last)]).collect()))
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

    /// `at 10:04:00`, or `10:04:00 to 10:42:10`. A single line with no time gets nothing, because it is the evidence.
    fn period(&self, first: LineNo, last: LineNo) -> Option<Phrase> {
        let Some((from, to)) = self.log.time(first).zip(self.log.time(last)) else {
            return (first != last).then(|| words(format!("lines {first} to {last}")));
        };
        let start = self.time_or_line(first);
        let end = if format::same_day(from, to) { format::clock(to) } else { self.time_or_line(last) };
        Some(words(if start.ends_with(&end) { format!("at {start}") } else { format!("{start} to {end}") }))
    }
}
