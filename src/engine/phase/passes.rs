//! Passes: one line opens each, and any of a few others closes it. They share no key, so they are known by their counts.

use std::collections::VecDeque;

use logpleat_model::LineNo;

use super::{Operation, Operations};
use crate::{
    index::Index,
    lexicon,
    pattern::{PatternId, Patterns},
};

const MIN_PASSES: u32 = 5;
const MAX_OPENERS: usize = 8;
const MAX_CLOSERS: usize = 8;
/// Only this many lines from the first opening one are looked through, and this many patterns.
const MAX_LINES: usize = 500_000;
const MAX_PATTERNS: usize = 1000;
/// Passes between rulers may overlap, because their call sites vouch for them.
const MAX_OVERLAP: usize = 8;

struct Described {
    id: PatternId,
    count: u32,
    /// It has no words.
    ruler: Option<String>,
    begins: bool,
    ends: bool,
    subject: Vec<String>,
    /// The file and line of its call site.
    site: Option<(String, u32)>,
}

impl Described {
    fn may_close(&self, opener: &Self) -> bool {
        let is_further_down =
            self.site.as_ref().zip(opener.site.as_ref()).map(|(own, other)| own.0 == other.0 && own.1 > other.1);
        let is_its_kind = match opener.begins {
            true => {
                self.ends
                    && (is_further_down == Some(true) || self.subject.iter().any(|stem| opener.subject.contains(stem)))
            }
            false => self.ruler == opener.ruler && is_further_down == Some(true),
        };
        is_its_kind && self.count <= opener.count
    }
}

/// Of the patterns that are not `taken`.
pub fn passes(index: &Index, patterns: &Patterns, taken: &[Operations]) -> Vec<Operations> {
    let starts = taken.iter().flat_map(|lane| &lane.all).flat_map(|operation| [Some(operation.start), operation.end]);
    let mut taken: foldhash::HashSet<PatternId> = starts.filter_map(|line| patterns.of_line(index, line?)).collect();
    let describe = |(id, pattern): (PatternId, &crate::pattern::PatternEntry)| {
        let text = index.shapes.get(pattern.shape).example.trim();
        let words = || lexicon::plain_words(text).take(5);
        let ends = words().any(lexicon::is_ending);
        let ruler = (text.len() >= 8 && !text.contains(char::is_alphanumeric)).then(|| text.to_owned());
        let is_subject =
            |word: &&str| !lexicon::is_filler(word) && !lexicon::is_beginning(word) && !lexicon::is_ending(word);
        let site = index
            .shapes
            .get(pattern.shape)
            .origin
            .rsplit_once(':')
            .and_then(|(file, line)| Some((file.to_owned(), line.parse().ok()?)));
        let (begins, subject) = (
            !ends && words().take(3).any(lexicon::is_beginning),
            words().filter(is_subject).map(lexicon::stem).collect(),
        );
        Described { id, count: pattern.count, ruler, begins, ends, subject, site }
    };
    let all: Vec<Described> = patterns.iter().take(MAX_PATTERNS).map(describe).collect();
    let mut lanes = Vec::new();
    for opener in all
        .iter()
        .filter(|opener| opener.count >= MIN_PASSES && (opener.begins || opener.ruler.is_some()))
        .take(MAX_OPENERS)
    {
        let may_close = |closer: &&Described| closer.may_close(opener) && !taken.contains(&closer.id);
        let closers: Vec<&Described> = all.iter().filter(may_close).take(MAX_CLOSERS).collect();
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
            Some((walk(index, patterns, opener.id, &ids, if opener.begins { 1 } else { MAX_OVERLAP })?, ids))
        });
        if let Some((mut all, ids)) = found {
            taken.extend(ids.into_iter().chain([opener.id]));
            let name = if opener.begins { patterns.title(opener.id, &index.shapes, 40) } else { "Passes".to_owned() };
            all.iter_mut().filter(|_| opener.begins).for_each(|pass| pass.label.clone_from(&name));
            lanes.push(Operations { name, all });
        }
    }
    lanes
}

/// Pairs them first in, first out. `None` if a closer comes with nothing open, or the passes take no time to speak of.
fn walk(
    index: &Index,
    patterns: &Patterns,
    opener: PatternId,
    closers: &[PatternId],
    most_open: usize,
) -> Option<Vec<Operation>> {
    let (mut passes, mut open, mut complained) = (Vec::<Operation>::new(), VecDeque::new(), 0);
    let complains = |line: LineNo| {
        index.columns.shape(line).is_some_and(|shape| lexicon::mentions_failure(&index.shapes.get(shape).example))
    };
    for line in (patterns.get(opener).first..=index.columns.len()).take(MAX_LINES) {
        match patterns.of_line(index, line) {
            Some(pattern) if pattern == opener => {
                open.push_back(passes.len());
                passes.push(Operation {
                    label: format!("Pass {}", passes.len() + 1),
                    start: line,
                    end: None,
                    has_failed: false,
                });
            }
            Some(pattern) if closers.contains(&pattern) => {
                let pass = &mut passes[open.pop_front()?];
                (pass.end, pass.has_failed) = (Some(line), complains(line) || complains(line - 1));
                complained += usize::from(pass.has_failed);
            }
            _ => {}
        }
        if open.len() > most_open {
            return None;
        }
    }
    // A box drawn around a message has the same counts.
    let times = |pass: &Operation| index.columns.time(pass.start).zip(index.columns.time(pass.end?));
    let lasting = passes
        .iter()
        .filter(|pass| {
            times(pass).is_none_or(|(from, to)| to > from) && pass.end.is_some_and(|end| end > pass.start + 3)
        })
        .count();
    let is_cut = patterns.get(opener).count as usize > passes.len();
    passes.retain(|pass| pass.end.is_some() || !is_cut);
    (lasting + complained > passes.len() / 5).then_some(passes)
}
