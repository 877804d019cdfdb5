//! A step that happens once for each object happening twice.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo};

use crate::{
    analysis::{
        chapter::phase::{Transition, object_keys},
        finding::{Candidate, Facts, FindingContext, candidate::RepeatedStep, limits::twice::*},
        message::{Message, Says},
        pattern::PatternId,
    },
    read::text::english,
};

/// Verbs for actions that do harm when they are repeated.
const ONCE_ONLY_VERBS: &str = "create provision charge bill paid refund ship deliver allocate issue register insert launch mark approve confirm promote settle";

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let by_state =
        context.transitions.objects.all.iter().find_map(|(object, steps)| repeated_transition(context, object, steps));
    let is_once_only = |id: PatternId| {
        let (pattern, is_verb) = (context.patterns.get(id), |word: &str| {
            english::is_participle(word)
                && ONCE_ONLY_VERBS.split(' ').any(|verb| english::stem(verb) == english::stem(word))
        });
        let text = context.log.example(pattern.first);
        OBJECTS.contains(&pattern.count)
            && pattern.level < Some(Level::Warn)
            && english::plain_words(text).take(6).any(is_verb)
            && !Message::at(context.index, pattern.first).says(Says::Failure)
    };
    let candidates = context.patterns.iter().map(|(id, _)| id).filter(|&id| is_once_only(id)).take(MAX_PATTERNS);
    by_state.into_iter().chain(candidates.into_iter().find_map(|id| repeated_message(context, id))).collect()
}

/// Finds an object that goes from A to B, and then from A to B again.
fn repeated_transition(context: &FindingContext, object: &str, steps: &[Transition]) -> Option<Candidate> {
    let is_made_once_by_others = |step: &Transition| {
        let is_same = |other: &&Transition| (&other.from, &other.to) == (&step.from, &step.to);
        let counts = context.transitions.objects.all.iter().map(|(_, steps)| steps.iter().filter(is_same).count());
        let (once, more): (Vec<usize>, Vec<usize>) = counts.filter(|&count| count > 0).partition(|&count| count == 1);
        once.len() >= MIN_PEERS * more.len()
    };
    let is_again = |pair: &&[Transition]| {
        (&pair[0].from, &pair[0].to) == (&pair[1].from, &pair[1].to)
            && (pair[0].is_declared || (object.contains(char::is_numeric) && is_made_once_by_others(&pair[0])))
    };
    // Two different messages may report one change. A message that repeats more than once is just how the program logs.
    let mut again =
        steps.windows(2).filter(is_again).filter(|pair| context.pattern(pair[0].line) == context.pattern(pair[1].line));
    let ([first, second], None) = (again.next()?, again.next()) else { return None };
    let both_occurrences = |line: LineNo| {
        let pattern = context.patterns.get(context.pattern(line)?);
        (pattern.count == 2
            && pattern.first == line
            && (second.line.saturating_sub(LEAD_LINES)..second.line).contains(&pattern.last))
        .then_some([line, pattern.last])
    };
    let repeated_lines: Vec<[LineNo; 2]> =
        (first.line.saturating_sub(LEAD_LINES).max(1)..first.line).filter_map(both_occurrences).collect();
    let message = repeated_lines.first().map(|lines| lines[0]);
    let step = RepeatedStep::StateChange {
        object: object.to_owned(),
        from: first.from.clone(),
        to: first.to.clone(),
        message,
    };
    let facts = Facts::Twice { lines: repeated_lines.first().copied().unwrap_or([first.line, second.line]), step };
    let lines = repeated_lines.into_iter().take(3).chain([[first.line, second.line]]).flatten();
    Some(Candidate::new(facts, lines).with("state-changed-twice", true))
}

/// Finds a message that occurs once for each object, but twice for one or two of them.
fn repeated_message(context: &FindingContext, id: PatternId) -> Option<Candidate> {
    let (mut first_lines, mut repeats) = (HashMap::<String, LineNo>::default(), Vec::new());
    for line in context.patterns.lines(context.index, id) {
        let key = context.log.read(line, |record| {
            // Any field whose value looks like an id may name the object.
            let ids =
                record.fields.iter().map(|field| field.value.raw).filter(|value| is_match!(value, r"^[\da-f-]{6,}$"));
            object_keys(record, &record.plain_message()).into_iter().chain(ids).collect::<Vec<_>>().join(" ")
        })?;
        repeats.extend(first_lines.insert(key, line).map(|first| [first, line]));
        if repeats.len() > 2 {
            return None;
        }
    }
    if repeats.len() * 8 > first_lines.len() {
        return None;
    }
    let &lines = repeats.first()?;
    let step = RepeatedStep::Message { others: (first_lines.len() - repeats.len()) as u32 };
    Some(Candidate::new(Facts::Twice { lines, step }, repeats.into_iter().flatten()).with("done-twice", true))
}
