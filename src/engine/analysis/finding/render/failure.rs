//! The sentences about failed builds.

use logpleat_model::{SectionKind, format};

use super::sentence::{Phrase, list, message, name, words};
use crate::analysis::{
    finding::{
        LogText,
        candidate::{Cause, FailureFacts, Reason},
    },
    message::RunOutcome,
};

/// A shorter duration is left out of the sentence.
const MIN_DURATION: i64 = 1000;

/// The headline and the detail.
pub fn failure(facts: &FailureFacts, log: &LogText) -> (Phrase, Phrase) {
    let noun = match facts.work.as_ref().map(|work| work.kind) {
        Some(SectionKind::Test) => "test",
        Some(SectionKind::Stage) => "step",
        Some(_) => "task",
        None => "run",
    };
    if let Some(work) = &facts.work
        && facts.count > 1
    {
        let at_least = if facts.is_count_partial { "At least " } else { "" };
        let all = words(format!("{at_least}{} failed", format::count(facts.count, noun)));
        let names = name(&work.title) + words(format!(" and {} more", format::number(facts.count - 1)));
        return match &facts.cause {
            Cause::Stated { reason: stated, .. } => (all + " alike", names + ", with " + reason(stated, log)),
            _ => (all, names),
        };
    }
    let title = facts.work.as_ref().map(|work| words(" ") + name(&work.title)).unwrap_or_default();
    let duration = facts.work.as_ref().and_then(|work| work.duration).filter(|&duration| duration >= MIN_DURATION);
    let after = duration.map(|duration| format!(" after {}", format::duration(duration))).unwrap_or_default();
    let ended = |how: &str| words(format!("The {noun}")) + title.clone() + words(format!(" {how}{after}"));
    let headline = match facts.outcome {
        Some(RunOutcome::Failed | RunOutcome::Passed) => ended("failed"),
        Some(RunOutcome::Cancelled) => ended("was cancelled"),
        Some(RunOutcome::TimedOut) => ended("timed out"),
        Some(RunOutcome::Unfinished) => words(format!("The log ends before the {noun}")) + title.clone() + " does",
        None => words("The output has an error"),
    };
    let limit = facts.limit_line.map(|line| name(&log.text(line)));
    let cause = match &facts.cause {
        Cause::Stated { reason: stated, alike } => {
            let lead = if facts.outcome == Some(RunOutcome::Unfinished) { "it has printed " } else { "" };
            let more = (*alike > 0).then(|| words(format!("{} more like it", format::number(*alike))));
            Some(list(vec![Some(words(lead) + reason(stated, log)), more]))
        }
        Cause::LastOutput { line, silence } => {
            let lead =
                if facts.outcome == Some(RunOutcome::Failed) { "no line stands out as the cause · " } else { "" };
            let silence = silence.map(|silence| words(format!("then {} of silence", format::duration(silence))));
            Some(list(vec![Some(words(format!("{lead}its last output is ")) + message(&log.text(*line))), silence]))
        }
        Cause::NoOutput => None,
    };
    (headline, list(vec![limit, cause]))
}

pub fn reason(reason: &Reason, log: &LogText) -> Phrase {
    let line_text = |&line: &u32| {
        let text = log.text(line);
        // The message comes out of a dump of the error, or from behind a runner's mark.
        let bare = groups!(&text, r#"^(?:\w+: "(.*)",$|E +(.*))"#).map(|[dumped, marked]| [dumped, marked].concat());
        bare.unwrap_or(text)
    };
    let text = message(&reason.message.iter().map(line_text).collect::<Vec<_>>().join(" "));
    match reason.subject {
        Some(subject) => name(&log.text(subject)) + ", with " + text,
        None => text,
    }
}
