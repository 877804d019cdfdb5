//! A step that happens once for each object happening twice.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo};

use crate::{
    finding::{
        Candidate, Facts, FindingContext,
        candidate::RepeatedStep,
        weights::{Feature, twice::*},
    },
    lexicon,
    pattern::PatternId,
    phase::{Transition, keys},
};

/// Verbs for what cannot be done again to no effect.
const ONCE_ONLY: &str = "creat provision charg bill paid refund ship deliver allocat issu register insert launch";

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let by_state = context.transitions.objects.iter().find_map(|(object, steps)| same_change(context, object, steps));
    let is_once_only = |id: PatternId| {
        let (pattern, is_verb) = (context.patterns.get(id), |word: &str| {
            lexicon::is_participle(word) && ONCE_ONLY.split(' ').any(|verb| lexicon::stem(verb) == lexicon::stem(word))
        });
        let text = context.log.example(pattern.first);
        OBJECTS.contains(&pattern.count)
            && pattern.level < Some(Level::Warn)
            && lexicon::plain_words(text).take(6).any(is_verb)
            && !lexicon::mentions_failure(text)
    };
    let candidates = context.patterns.iter().map(|(id, _)| id).filter(|&id| is_once_only(id)).take(MAX_PATTERNS);
    by_state.into_iter().chain(candidates.into_iter().find_map(|id| same_key(context, id))).collect()
}

/// From A to B, and then from A to B again.
fn same_change(context: &FindingContext, object: &str, steps: &[Transition]) -> Option<Candidate> {
    let is_again =
        |pair: &&[Transition]| (&pair[0].from, &pair[0].to) == (&pair[1].from, &pair[1].to) && pair[0].is_declared;
    // Two messages may tell of one change, and one message that always repeats is just how it is logged.
    let mut again =
        steps.windows(2).filter(is_again).filter(|pair| context.pattern(pair[0].line) == context.pattern(pair[1].line));
    let ([first, second], None) = (again.next()?, again.next()) else { return None };
    let twin = |line: LineNo| {
        let pattern = context.patterns.get(context.pattern(line)?);
        (pattern.count == 2
            && pattern.first == line
            && (second.line.saturating_sub(LEAD_LINES)..second.line).contains(&pattern.last))
        .then_some([line, pattern.last])
    };
    let twins: Vec<[LineNo; 2]> = (first.line.saturating_sub(LEAD_LINES).max(1)..first.line).filter_map(twin).collect();
    let message = twins.first().map(|twin| twin[0]);
    let step = RepeatedStep::StateChange {
        object: object.to_owned(),
        from: first.from.clone(),
        to: first.to.clone(),
        message,
    };
    let facts = Facts::Twice { lines: twins.first().copied().unwrap_or([first.line, second.line]), step };
    let lines = twins.into_iter().take(3).chain([[first.line, second.line]]).flatten();
    Some(Candidate::new(facts, Feature::RepeatedStateChange, lines).problem_if(true))
}

/// A message that names each object once, but for one or two.
fn same_key(context: &FindingContext, id: PatternId) -> Option<Candidate> {
    let (mut first_lines, mut repeats) = (HashMap::<String, LineNo>::default(), Vec::new());
    for line in context.patterns.lines(context.index, id) {
        let key = context.log.read(line, |record| keys(record, &record.plain_message()).join(" "))?;
        repeats.extend(first_lines.insert(key, line).map(|first| [first, line]));
        if repeats.len() > 2 {
            return None;
        }
    }
    let &lines = repeats.first().filter(|_| repeats.len() * 8 <= first_lines.len())?;
    let step = RepeatedStep::Message { others: (first_lines.len() - repeats.len()) as u32 };
    Some(Candidate::new(Facts::Twice { lines, step }, Feature::RepeatedMessage, repeats.into_iter().flatten()))
}
