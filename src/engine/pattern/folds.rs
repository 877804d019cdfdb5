//! Finds the stretches that fold to one row: documents, cycles and mixes. One pass, left to right.

use logpleat_model::{FoldKind, LineNo, Rhythm};
use smallvec::SmallVec;

use super::{Beats, PatternId, Patterns};
use crate::index::{Index, Nesting, Shapes};

const MIN_RUN_LINES: u32 = 4;
const MIN_ROUNDS: u32 = 3;
const MAX_CYCLE_LINES: u32 = 32;

const MIN_MIX_LINES: u32 = 16;
const MAX_MIX_PATTERNS: usize = 8;
/// A mix's patterns are those that come back [`MIN_ROUNDS`] times in this many lines. Any other line ends it, and so
/// stays in sight.
const MIX_WINDOW: u32 = 128;

const MIN_DOCUMENT_LINES: u32 = 6;
const MAX_DOCUMENT_LINES: u32 = 2000;

const BLANK: PatternId = PatternId::MAX;
/// Lines past the cap on shapes have a pattern in name only, and never fold.
const UNKNOWN: PatternId = PatternId::MAX - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub start: LineNo,
    pub end: LineNo,
    pub kind: FoldKind,
    pub rounds: u32,
    pub rhythm: Option<Rhythm>,
    /// The pattern that best says what it is.
    pub lead: PatternId,
}

impl Fold {
    pub fn lines(&self) -> u32 {
        self.end - self.start + 1
    }
}

pub struct FoldFinder {
    /// The lines that a fold may start on but not reach from above, last first.
    borders: Vec<LineNo>,
    nesting: Vec<Nesting>,
    next: LineNo,
    /// No document starts before this line.
    documents_from: LineNo,
    pub folds: Vec<Fold>,
}

impl FoldFinder {
    /// `borders` are sorted.
    pub fn new(index: &Index, mut borders: Vec<LineNo>) -> Self {
        borders.reverse();
        let nesting = index.shapes.all.iter().map(|shape| shape.nesting()).collect();
        Self { borders, nesting, next: 1, documents_from: 1, folds: Vec::new() }
    }

    /// Looks at about `lines` more, and says whether that was the end.
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let last = index.columns.len();
        let stop = last.min(self.next.saturating_add(lines));
        let sequence = Sequence::new(index, patterns, self.next, last.min(stop + MIX_WINDOW));
        while self.next <= stop {
            while self.borders.pop_if(|border| *border <= self.next).is_some() {}
            let (start, limit) = (self.next, self.borders.last().map_or(last, |border| last.min(border - 1)));
            let mut fold = self.document(&sequence, start, limit).or_else(|| sequence.repeat(start, limit));
            if let Some(fold) = &mut fold {
                fold.end = limit.min(index.columns.record_end(fold.end));
            }
            self.next = fold.as_ref().map_or(start, |fold| fold.end) + 1;
            self.folds.extend(fold);
        }
        self.next > last
    }

    fn document(&mut self, sequence: &Sequence, start: LineNo, limit: LineNo) -> Option<Fold> {
        let shape = |line: LineNo| sequence.index.columns.shape(line).map(|shape| shape as usize);
        // A line with words before its bracket may be code or a test's explanation, which should stay open.
        let opens = |shape: usize| {
            self.nesting[shape] == Nesting::Opens && sequence.index.shapes.all[shape].example.trim().len() == 1
        };
        if start < self.documents_from || sequence.index.columns.continues(start) || !opens(shape(start)?) {
            return None;
        }
        let limit = limit.min(start + MAX_DOCUMENT_LINES);
        let mut depth = 0;
        let closing = (start..=limit).find(|&line| {
            depth += shape(line).map_or(0, |shape| match self.nesting[shape] {
                Nesting::Opens => 1,
                Nesting::Closes => -1,
                Nesting::Keeps => 0,
            });
            depth == 0
        });
        // Without this, a log of brackets that never close would be read over and over.
        self.documents_from = closing.unwrap_or(start + (limit - start) / 8);
        let end = closing.filter(|end| end - start + 1 >= MIN_DOCUMENT_LINES)?;
        let one_level =
            (start..=end).all(|line| sequence.index.columns.level(line) <= sequence.index.columns.level(start));
        one_level.then(|| Fold {
            start,
            end,
            kind: FoldKind::Document,
            rounds: 1,
            rhythm: None,
            lead: sequence.at(start),
        })
    }
}

/// The log as a sequence of patterns, with the part being searched at hand.
struct Sequence<'a> {
    index: &'a Index,
    patterns: &'a Patterns,
    cached_from: LineNo,
    cached: Vec<PatternId>,
}

/// One pattern of a stretch.
#[derive(Default)]
struct Member {
    pattern: PatternId,
    lines: u32,
    /// How many separate times it comes.
    runs: u32,
    last: LineNo,
    beats: Beats,
}

type Members = SmallVec<[Member; MAX_MIX_PATTERNS]>;

impl<'a> Sequence<'a> {
    fn new(index: &'a Index, patterns: &'a Patterns, from: LineNo, to: LineNo) -> Self {
        let mut sequence = Self { index, patterns, cached_from: from, cached: Vec::new() };
        sequence.cached = (from..=to).map(|line| sequence.look_up(line)).collect();
        sequence
    }

    fn look_up(&self, line: LineNo) -> PatternId {
        match self.index.columns.shape(line) {
            Some(shape) if Shapes::is_overflow(shape) => UNKNOWN,
            _ => self.patterns.of_line(self.index, line).unwrap_or(BLANK),
        }
    }

    fn at(&self, line: LineNo) -> PatternId {
        self.cached.get((line - self.cached_from) as usize).copied().unwrap_or_else(|| self.look_up(line))
    }

    fn repeat(&self, start: LineNo, limit: LineNo) -> Option<Fold> {
        if self.at(start) >= UNKNOWN {
            return None;
        }
        let cycle = self.cycle(start, limit);
        let cycle_lines = cycle.map_or(0, |(length, rounds)| length * rounds);
        // A cycle says more than a mix, so it wins unless the mix is clearly longer.
        match (self.mix_end(start, limit), cycle) {
            (Some(end), _) if end - start + 1 > cycle_lines + cycle_lines / 8 + 2 => Some(self.mix_fold(start, end)),
            (_, Some((length, rounds))) => Some(self.cycle_fold(start, length, rounds)),
            _ => None,
        }
    }

    /// The length and rounds of the cycle from `start` that covers most; of near equals, the shortest.
    fn cycle(&self, start: LineNo, limit: LineNo) -> Option<(u32, u32)> {
        let ahead = &self.cached[(start - self.cached_from) as usize..];
        let longest = MAX_CYCLE_LINES.min((limit - start + 1) / MIN_ROUNDS);
        let mut best = (0, 0);
        for length in (1..=longest).filter(|&length| ahead[length as usize] == ahead[0]) {
            if best.0 * best.1 > 2 * length && length % best.0 == 0 {
                continue;
            }
            let repeats = |&line: &LineNo| self.at(line) == self.at(line - length) && self.at(line) != UNKNOWN;
            let rounds = (start + length..=limit).take_while(repeats).count() as u32 / length + 1;
            if rounds >= MIN_ROUNDS && length * rounds >= MIN_RUN_LINES && length * rounds > best.0 * (best.1 + 1) {
                best = (length, rounds);
            }
        }
        (best.0 > 0).then_some(best)
    }

    fn mix_end(&self, start: LineNo, limit: LineNo) -> Option<LineNo> {
        if limit - start + 1 < MIN_MIX_LINES || !self.has_few_patterns(start, start + MIN_MIX_LINES - 1) {
            return None;
        }
        let window_end = limit.min(start + MIX_WINDOW - 1);
        let members = self.members(start, window_end, false);
        // Where no earlier pattern comes back, something else has begun.
        let last_of = |line: LineNo| {
            members.iter().find(|member| member.pattern == self.at(line)).map_or(line, |member| member.last)
        };
        let mut reach = start;
        let parting = (start..=window_end).find(|&line| {
            reach = reach.max(last_of(line));
            reach == line
        })?;
        let recurs =
            |member: &&Member| member.runs >= MIN_ROUNDS && member.last <= parting && member.pattern != UNKNOWN;
        let set: SmallVec<[PatternId; MAX_MIX_PATTERNS]> =
            members.iter().filter(recurs).map(|member| member.pattern).collect();
        let belongs = |&line: &LineNo| set.contains(&self.at(line)) || self.at(line) == BLANK;
        let end = (start..=limit).take_while(belongs).filter(|&line| self.at(line) != BLANK).last()?;
        (set.len() <= MAX_MIX_PATTERNS && end - start + 1 >= MIN_MIX_LINES.max(3 * set.len() as u32)).then_some(end)
    }

    fn has_few_patterns(&self, start: LineNo, end: LineNo) -> bool {
        let (mut seen, mut count) = ([BLANK; MAX_MIX_PATTERNS + 1], 0);
        (start..=end).all(|line| {
            if !seen.contains(&self.at(line)) {
                seen[count] = self.at(line);
                count += 1;
            }
            count <= MAX_MIX_PATTERNS
        })
    }

    fn members(&self, start: LineNo, end: LineNo, with_times: bool) -> Members {
        let mut members = Members::new();
        for line in (start..=end).filter(|&line| self.at(line) != BLANK) {
            let pattern = self.at(line);
            let at = members.iter().position(|member| member.pattern == pattern).unwrap_or_else(|| {
                members.push(Member { pattern, ..Member::default() });
                members.len() - 1
            });
            let member = &mut members[at];
            member.runs += u32::from(member.lines == 0 || member.last + 1 != line);
            (member.lines, member.last) = (member.lines + 1, line);
            if with_times {
                member.beats.add(self.index.columns.time(line));
            }
        }
        members
    }

    /// The most severe of the patterns that make up a fair part of the stretch; of those, the first most frequent.
    fn lead(&self, members: &Members) -> PatternId {
        let lines: u32 = members.iter().map(|member| member.lines).sum();
        let rank =
            |member: &&Member| (member.lines >= lines / 10, self.patterns.get(member.pattern).level, member.lines);
        members.iter().rev().max_by_key(rank).map_or(0, |member| member.pattern)
    }

    fn cycle_fold(&self, start: LineNo, length: u32, rounds: u32) -> Fold {
        let mut beats = Beats::default();
        for round in (0..rounds).map(|round| start + round * length) {
            beats.add((round..round + length).find_map(|line| self.index.columns.time(line)));
        }
        let lead = self.lead(&self.members(start, start + length - 1, false));
        let end = start + length * rounds - 1;
        Fold { start, end, kind: FoldKind::Cycle { length }, rounds, rhythm: beats.rhythm(), lead }
    }

    /// A mix has the rounds of a frequent pattern that keeps a beat, singly if one does and else in bursts.
    fn mix_fold(&self, start: LineNo, end: LineNo) -> Fold {
        let members = self.members(start, end, true);
        let frequent = members.iter().filter(|member| member.lines >= (end - start) / 10);
        let beat = frequent
            .filter_map(|member| member.beats.rounds())
            .max_by_key(|(rounds, rhythm)| (!rhythm.in_bursts, *rounds));
        let rounds = beat.map(|beat| beat.0).or(members.iter().map(|member| member.runs).max()).unwrap_or(1);
        Fold { start, end, kind: FoldKind::Mix, rounds, rhythm: beat.map(|beat| beat.1), lead: self.lead(&members) }
    }
}
