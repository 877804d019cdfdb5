//! The sentence about an incident. It leads with the log's own message, and then gives order and timing, never blame.

use logpleat_model::format;

use super::{
    SentenceWriter, how_often, rhythm,
    sentence::{Phrase, list, message, name, words},
};
use crate::analysis::{
    finding::candidate::{IncidentEnd, IncidentFacts},
    message,
};

impl SentenceWriter<'_, '_> {
    /// The headline and the detail.
    pub(super) fn incident(&self, facts: &IncidentFacts) -> (Phrase, Phrase) {
        let text = |&line: &u32| message::without_trace_prefix(&self.log.text(line)).to_owned();
        let headline = facts.message.iter().map(text).collect::<Vec<_>>().join(" ");
        let count = match facts.count {
            1 => None,
            count if facts.is_identical => Some(how_often(count)),
            count => Some(format!("{} similar messages", format::number(count))),
        };
        let when = match facts.end {
            IncidentEnd::Ongoing => Some(words(format!("{} to the end", self.time_or_line(facts.first)))),
            _ => self.period(facts.first, facts.last),
        };
        let outcome = match facts.end {
            IncidentEnd::EndedRuns { ended, runs, includes_last } => {
                let which = match (ended, includes_last) {
                    _ if ended == runs => "every run".to_owned(),
                    (1, true) => format!("the last of {runs} runs"),
                    (_, true) => format!("{ended} of {runs} runs"),
                    (1, false) => "an earlier run".to_owned(),
                    (_, false) => format!("{ended} earlier runs"),
                };
                Some(format!("ended {which}"))
            }
            IncidentEnd::EndsLog => Some("the log ends there".to_owned()),
            IncidentEnd::Recovered(line) => Some(format!("recovered at {}", self.time_or_line(line))),
            IncidentEnd::Ongoing | IncidentEnd::Unknown => None,
        };
        let says_more = |other: &String| {
            let reason = headline.split_once(": ").map_or(&*headline, |(_, reason)| reason);
            !other.contains(reason) && !headline.contains(other)
        };
        // There is room for one more quote.
        let replaces = facts.replaces.map(|line| words("in place of ") + name(&text(&line)));
        let logged_as =
            facts.logged_as.as_ref().map(text).filter(says_more).map(|text| words("logged as ") + name(&text));
        let rhythm = rhythm(facts.rhythm.filter(|_| !matches!(facts.end, IncidentEnd::EndedRuns { .. })));
        (message(&headline), list(vec![count.map(words), rhythm, when, outcome.map(words), replaces.or(logged_as)]))
    }
}
