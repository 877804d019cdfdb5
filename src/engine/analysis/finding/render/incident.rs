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
        let count = if facts.is_identical {
            how_often(facts.count)
        } else {
            format!("{} like it", format::number(facts.count))
        };
        let first = self.time_or_line(facts.first);
        let when = words(if facts.count == 1 { format!("at {first}") } else { format!("{count} from {first}") });
        let (before, after) = match facts.end {
            IncidentEnd::EndedRuns { ended, runs, includes_last, is_likely_cause } => {
                let which = match (ended, includes_last) {
                    (1, true) => format!("the last of {runs} runs"),
                    _ if ended == runs => format!("all {runs} runs"),
                    (_, true) => format!("{ended} of {runs} runs"),
                    (_, false) => format!("{ended} of {runs} runs, but not the last"),
                };
                (Some(format!("{} {which}", if is_likely_cause { "ended" } else { "at the end of" })), None)
            }
            IncidentEnd::Ongoing => (None, Some("to the end of the log".to_owned())),
            IncidentEnd::EndsLog { is_last: true } => (None, Some("and the log ends there".to_owned())),
            IncidentEnd::EndsLog { .. } => (None, Some("and the log ends soon after".to_owned())),
            IncidentEnd::Stopped { last, rest } => {
                let over = self
                    .log
                    .time_between(facts.first, last)
                    .filter(|&time| time > 0)
                    .map(|time| format!("over {}", format::duration(time)));
                let rest = rest.map(|rest| format!("and not in the last {}", format::duration(rest)));
                (None, over.into_iter().chain(rest).reduce(|over, rest| format!("{over}, {rest}")))
            }
        };
        let is_new = |line: &u32| {
            let other = text(line);
            !other.contains(&headline) && !headline.contains(&other)
        };
        let change = facts
            .change
            .map(|line| words(if facts.count == 1 { "after " } else { "starting after " }) + name(&text(&line)));
        // There is room for one more quote.
        let context = change
            .or(facts.logged_as.filter(is_new).map(|line| words("logged as ") + name(&text(&line))))
            .or(facts.followed_by.filter(is_new).map(|line| words("followed by ") + name(&text(&line))));
        let parts = if matches!(facts.end, IncidentEnd::EndsLog { .. }) {
            vec![Some(when), context, after.map(words)]
        } else {
            vec![before.map(words), Some(when), rhythm(facts.rhythm), after.map(words), context]
        };
        (message(&headline), list(parts))
    }
}
