//! A step that happens once for each object happening twice.

use foldhash::HashMap;
use logpleat_model::{FindingKind, Level, LineNo, wording};

use super::{Proposal, Scene, scene::quote};
use crate::{
    pattern::PatternId,
    phase::{Transition, keys},
    text::sense,
};

/// How far before a change of state the lines that led to it are looked for.
const LEAD_LINES: u32 = 8;
const OBJECTS: std::ops::RangeInclusive<u32> = 8..=5000;
const MAX_PATTERNS: usize = 12;
/// Verbs for what cannot be done again to no effect.
const ONCE_ONLY: &str = "creat provision charg bill paid refund ship deliver allocat issu register insert launch";

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let by_state = scene.transitions.objects.iter().find_map(|(object, steps)| same_change(scene, object, steps));
    let is_once_only = |id: PatternId| {
        let (pattern, is_verb) = (scene.patterns.get(id), |word: &str| {
            sense::is_participle(word) && ONCE_ONLY.split(' ').any(|verb| sense::stem(verb) == sense::stem(word))
        });
        let text = scene.example(pattern.first);
        OBJECTS.contains(&pattern.count)
            && pattern.level < Some(Level::Warn)
            && sense::wording(text).take(6).any(is_verb)
            && !sense::complains(text)
    };
    let candidates = scene.patterns.iter().map(|(id, _)| id).filter(|&id| is_once_only(id)).take(MAX_PATTERNS);
    by_state.into_iter().chain(candidates.into_iter().find_map(|id| same_key(scene, id))).collect()
}

fn headline(scene: &Scene, one: LineNo, other: LineNo) -> String {
    let apart = scene.between(one, other).map_or(wording::count(other - one, "line"), wording::duration);
    format!("One step happened twice, {apart} apart")
}

/// From A to B, and then from A to B again.
fn same_change(scene: &Scene, object: &str, steps: &[Transition]) -> Option<Proposal> {
    let is_again =
        |pair: &&[Transition]| (&pair[0].from, &pair[0].to) == (&pair[1].from, &pair[1].to) && pair[0].is_declared;
    // Two messages may tell of one change, and one message that always repeats is just how it is logged.
    let mut again =
        steps.windows(2).filter(is_again).filter(|pair| scene.pattern(pair[0].line) == scene.pattern(pair[1].line));
    let ([first, second], None) = (again.next()?, again.next()) else { return None };
    let twin = |line: LineNo| {
        let pattern = scene.patterns.get(scene.pattern(line)?);
        (pattern.count == 2
            && pattern.first == line
            && (second.line.saturating_sub(LEAD_LINES)..second.line).contains(&pattern.last))
        .then_some([line, pattern.last])
    };
    let twins: Vec<[LineNo; 2]> = (first.line.saturating_sub(LEAD_LINES).max(1)..first.line).filter_map(twin).collect();
    let change = format!("{} went from {} to {}", quote(object), quote(&first.from), quote(&first.to));
    let ([one, other], what) = match twins.first() {
        Some(&twin) => (twin, format!("{}, and each time {change}", scene.quote_line(twin[0]))),
        None => ([first.line, second.line], change),
    };
    let (headline, detail) = (headline(scene, one, other), format!("{what}, with no change back between"));
    let lines = twins.into_iter().take(3).chain([[first.line, second.line]]).flatten();
    Some(Proposal::new(FindingKind::Twice, 80, headline, detail, lines).problem_if(true))
}

/// A message that names each object once, but for one or two.
fn same_key(scene: &Scene, id: PatternId) -> Option<Proposal> {
    let (mut first_lines, mut repeats) = (HashMap::<String, LineNo>::default(), Vec::new());
    for line in scene.patterns.lines(scene.index, id) {
        let key = scene.read(line, |record| keys(record, &record.plain_message()).join(" "))?;
        repeats.extend(first_lines.insert(key, line).map(|first| [first, line]));
        if repeats.len() > 2 {
            return None;
        }
    }
    let &[one, other] = repeats.first().filter(|_| repeats.len() * 8 <= first_lines.len())?;
    let others = wording::number((first_lines.len() - repeats.len()) as u32);
    let (headline, detail) =
        (headline(scene, one, other), format!("{}, when for {others} others it happened once", scene.quote_line(one)));
    Some(Proposal::new(FindingKind::Twice, 58, headline, detail, repeats.into_iter().flatten()))
}
