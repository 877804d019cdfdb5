//! Finds the passes of a loop: one pattern opens each pass, and any of a few others closes it.
//!
//! The lines share no key, so the patterns are matched by their counts: the closers' counts add up to the opener's.

use std::collections::VecDeque;

use logpleat_model::LineNo;

use super::{Operation, OperationLane};
use crate::{
    analysis::{
        message::{Message, Says, word},
        pattern::{PatternId, Patterns},
    },
    read::{index::Index, text::english},
};

const MIN_PASSES: u32 = 5;
const MAX_OPENERS: usize = 8;
const MAX_CLOSERS: usize = 8;
/// Only this many of the most frequent patterns are considered.
const MAX_PATTERNS: usize = 1000;
/// This many passes between separator lines may be open at once, because their call sites confirm the match.
const MAX_OVERLAP: usize = 8;

/// A pattern that may open or close passes.
struct PassPattern {
    id: PatternId,
    count: u32,
    /// The text of a separator line, such as a row of hyphens.
    separator: Option<String>,
    begins: bool,
    ends: bool,
    /// The stems of the words that say what the message is about.
    subject: Vec<String>,
    /// The file and the line of the pattern's call site.
    call_site: Option<(String, u32)>,
}

impl PassPattern {
    fn may_close(&self, opener: &Self) -> bool {
        let is_further_down = self
            .call_site
            .as_ref()
            .zip(opener.call_site.as_ref())
            .map(|(own, other)| own.0 == other.0 && own.1 > other.1);
        let is_related = match opener.begins {
            true => {
                self.ends
                    && (is_further_down == Some(true) || self.subject.iter().any(|stem| opener.subject.contains(stem)))
            }
            false => self.separator == opener.separator && is_further_down == Some(true),
        };
        is_related && self.count <= opener.count
    }
}

/// Returns a lane for each kind of pass. Patterns that an operation in `paired` uses cannot close a pass or open one.
pub fn find_passes(index: &Index, patterns: &Patterns, paired: &[OperationLane]) -> Vec<OperationLane> {
    let paired_lines = paired.iter().flat_map(|lane| &lane.all).flat_map(|operation| [operation.start, operation.end]);
    let mut taken: foldhash::HashSet<PatternId> =
        paired_lines.filter_map(|line| patterns.of_line(index, line)).collect();
    let describe = |(id, pattern): (PatternId, &crate::analysis::pattern::PatternEntry)| {
        let text = index.shapes.get(pattern.shape).example.trim();
        let words = || english::plain_words(text).take(5);
        // The end of the program is not that of a pass.
        let ends =
            word::find_ending(&Vec::from_iter(words())).is_some() && !Message::of_text(text).says(Says::Shutdown);
        let separator = (text.len() >= 8 && !text.contains(char::is_alphanumeric)).then(|| text.to_owned());
        let is_subject = |word: &&str| !english::is_filler(word) && !word::is_beginning(word) && !word::is_ending(word);
        let call_site = index
            .shapes
            .get(pattern.shape)
            .origin
            .rsplit_once(':')
            .and_then(|(file, line)| Some((file.to_owned(), line.parse().ok()?)));
        let (begins, subject) =
            (!ends && words().take(3).any(word::is_beginning), words().filter(is_subject).map(english::stem).collect());
        PassPattern { id, count: pattern.count, separator, begins, ends, subject, call_site }
    };
    let all: Vec<PassPattern> = patterns.iter().take(MAX_PATTERNS).map(describe).collect();
    let mut lanes = Vec::new();
    for opener in all
        .iter()
        .filter(|opener| opener.count >= MIN_PASSES && (opener.begins || opener.separator.is_some()))
        .take(MAX_OPENERS)
    {
        let may_close = |closer: &&PassPattern| closer.may_close(opener) && !taken.contains(&closer.id);
        let closers: Vec<&PassPattern> = all.iter().filter(may_close).take(MAX_CLOSERS).collect();
        let subsets =
            (1_u32..1 << closers.len()).filter(|subset| subset.count_ones() <= 3 && !taken.contains(&opener.id));
        let chosen = subsets.map(|subset| {
            (0..closers.len()).filter(|at| subset >> at & 1 == 1).map(|at| closers[at]).collect::<Vec<_>>()
        });
        let balanced = chosen.filter(|chosen| {
            (opener.count - 1..=opener.count).contains(&chosen.iter().map(|closer| closer.count).sum())
        });
        let found = balanced.take(4).find_map(|chosen| {
            let ids: Vec<PatternId> = chosen.iter().map(|closer| closer.id).collect();
            Some((pair_lines(index, patterns, opener.id, &ids, if opener.begins { 1 } else { MAX_OVERLAP })?, ids))
        });
        if let Some((mut all, ids)) = found {
            taken.extend(ids.into_iter().chain([opener.id]));
            let name = if opener.begins { patterns.title(opener.id, &index.shapes, 40) } else { "Passes".to_owned() };
            if opener.begins {
                all.iter_mut().for_each(|pass| pass.label.clone_from(&name));
            }
            lanes.push(OperationLane { name, all });
        }
    }
    lanes
}

/// Pairs openers with closers, first in, first out. Returns `None` if a closer comes with nothing open, if more than
/// `max_open` are open at once, or if too few passes have any length.
fn pair_lines(
    index: &Index,
    patterns: &Patterns,
    opener: PatternId,
    closers: &[PatternId],
    max_open: usize,
) -> Option<Vec<Operation>> {
    let (mut passes, mut open, mut failed) = (Vec::<Operation>::new(), VecDeque::new(), 0);
    let mentions_failure = |line: LineNo| Message::at(index, line).says(Says::Failure);
    for line in patterns.get(opener).first..=index.columns.len() {
        match patterns.of_line(index, line) {
            Some(pattern) if pattern == opener => open.push_back(line),
            Some(pattern) if closers.contains(&pattern) => {
                let (label, start) = (format!("Pass {}", passes.len() + 1), open.pop_front()?);
                let has_failed = mentions_failure(line) || mentions_failure(line - 1);
                passes.push(Operation { label, start, end: line, has_failed, stated_duration: None });
                failed += usize::from(has_failed);
            }
            _ => {}
        }
        if open.len() > max_open {
            return None;
        }
    }
    // A box drawn around a message has matching counts too, but spans no time and few lines.
    let times = |pass: &Operation| index.columns.time(pass.start).zip(index.columns.time(pass.end));
    let lasting = passes
        .iter()
        .filter(|pass| times(pass).is_none_or(|(from, to)| to > from) && pass.end > pass.start + 3)
        .count();
    (lasting + failed > passes.len() / 5).then_some(passes)
}
