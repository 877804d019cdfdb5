//! Finds the repeat that starts on a line, and how far it goes. A few other lines may interrupt it.
//!
//! A *cycle* is the same patterns in the same order, again and again. A *mix* is a few patterns that recur in any
//! order.

use logpleat_model::{FoldKind, Level, LineNo};
use smallvec::SmallVec;

use super::{
    Fold,
    sequence::{BLANK, PatternSequence, UNKNOWN},
};
use crate::analysis::pattern::{GapHistogram, PatternId};

const MIN_RUN_LINES: u32 = 4;
const MIN_ROUNDS: u32 = 3;
const MAX_CYCLE_LINES: u32 = 32;

const MIN_MIX_LINES: u32 = 16;
const MAX_PATTERNS: usize = 12;
/// A mix must start with few distinct patterns. Each pair is a number of patterns and a number of lines, and either
/// will do.
pub(super) const MIX_STARTS: [(usize, u32); 2] = [(8, MIN_MIX_LINES), (MAX_PATTERNS, 3 * MAX_PATTERNS as u32)];
/// A mix's patterns are those that come back [`MIN_ROUNDS`] times in this many lines.
pub(super) const MIX_WINDOW: u32 = 128;

const MAX_INTERRUPTIONS: usize = 12;
const MAX_INTERRUPTIONS_IN_A_ROW: u32 = 3;
/// A fold needs this many lines for each interruption, and must go on for as many after it.
const LINES_PER_INTERRUPTION: u32 = 4;

/// Statistics of one pattern within a repeat.
#[derive(Default)]
struct RepeatMember {
    pattern: PatternId,
    lines: u32,
    /// The number of separate runs of consecutive lines.
    runs: u32,
    last: LineNo,
    /// The fewest and the most records from one line of the pattern to the next.
    spacing: Option<(u32, u32)>,
    last_record: u32,
    gaps: GapHistogram,
}

type RepeatMembers = SmallVec<[RepeatMember; MAX_PATTERNS]>;
type PatternSet = SmallVec<[PatternId; MAX_PATTERNS]>;

impl PatternSequence<'_> {
    #[inline]
    /// Returns the cycle or the mix that starts on `start` and ends by `limit`, if there is one.
    pub fn find_repeat(&self, start: LineNo, limit: LineNo) -> Option<Fold> {
        let may_mix = self.starts_with_few_patterns(start, limit);
        if self.at(start) >= UNKNOWN || (self.cycle_lengths(start) == 0 && !may_mix) {
            return None;
        }
        self.fold_from(start, limit, may_mix)
    }

    #[inline(never)]
    fn fold_from(&self, start: LineNo, limit: LineNo, may_mix: bool) -> Option<Fold> {
        let cycle = self.cycle_length(start, limit).map(|length| self.cycle(start, length, limit));
        let mut set = if may_mix { self.recurring_patterns(start, limit) } else { PatternSet::new() };
        if set.is_empty()
            && let Some(Fold { kind: FoldKind::Cycle { length }, .. }) = cycle
        {
            for pattern in (start..start + length).map(|line| self.at(line)).filter(|&pattern| pattern != BLANK) {
                if !set.contains(&pattern) {
                    set.push(pattern);
                }
            }
        }
        let cycle_lines = cycle.as_ref().map_or(0, Fold::lines);
        // A cycle is more informative than a mix, so it wins unless the mix is clearly longer.
        let mix = (!set.is_empty())
            .then(|| self.mix(start, limit, set))
            .flatten()
            .filter(|mix| mix.lines() > cycle_lines + cycle_lines / 8 + 2);
        let mut fold = mix.or(cycle)?;
        self.set_summary(&mut fold);
        fold.end = limit.min(self.index.columns.record_end(fold.end));
        Some(fold)
    }

    /// Returns a mask in which bit `n` is set if the first few lines allow a cycle of length `n + 1`.
    fn cycle_lengths(&self, start: LineNo) -> u32 {
        let repeat_masks = &self.repeat_masks[(start - self.cached_from) as usize..][..4];
        repeat_masks[0] & repeat_masks[1] & repeat_masks[2] & (repeat_masks[3] | 1)
    }

    /// Returns the length of the uninterrupted cycle from `start` that covers most lines. Near ties go to the shorter.
    fn cycle_length(&self, start: LineNo, limit: LineNo) -> Option<u32> {
        let lengths = self.cycle_lengths(start);
        let longest = MAX_CYCLE_LINES.min((limit - start + 1) / MIN_ROUNDS);
        let mut best = (0, 0);
        for length in (1..=longest).filter(|length| lengths >> (length - 1) & 1 == 1) {
            if best.0 * best.1 > 2 * length && length % best.0 == 0 {
                continue;
            }
            let repeats = |&line: &LineNo| self.at(line) == self.at(line - length) && self.at(line) != UNKNOWN;
            let rounds = (start + length..=limit).take_while(repeats).count() as u32 / length + 1;
            if rounds >= MIN_ROUNDS && length * rounds >= MIN_RUN_LINES && length * rounds > best.0 * (best.1 + 1) {
                best = (length, rounds);
            }
        }
        (best.0 > 0).then_some(best.0)
    }

    fn cycle(&self, start: LineNo, length: u32, limit: LineNo) -> Fold {
        let mut growing = GrowingFold::new(Fold::new(FoldKind::Cycle { length }, start, start));
        for line in start..=limit {
            if self.at(line) == self.at(start + growing.lines % length) {
                growing.add_line(line, (growing.lines + 1).is_multiple_of(length));
            } else if (start..start + length).any(|own| self.at(own) == self.at(line))
                || !self.add_interruption(&mut growing, line)
            {
                break;
            }
        }
        let fold = growing.finish();
        Fold { rounds: fold.lines() / length, ..fold }
    }

    /// Records `line` as an interruption. Returns whether the fold may go on past it.
    fn add_interruption(&self, growing: &mut GrowingFold, line: LineNo) -> bool {
        let interruptions = &mut growing.fold.interruptions;
        let in_a_row = interruptions
            .iter()
            .rev()
            .zip(1..)
            .take_while(|&(&interruption, back)| interruption + back == line)
            .count() as u32;
        let fits = in_a_row < MAX_INTERRUPTIONS_IN_A_ROW
            && interruptions.len() < MAX_INTERRUPTIONS
            && (interruptions.len() as u32 + 1) * LINES_PER_INTERRUPTION <= growing.lines;
        interruptions.push(line);
        growing.lines_since_interruption = 0;
        fits && self.at(line) < UNKNOWN && !self.index.columns.continues(line + 1)
    }

    /// Returns the patterns that keep recurring from `start` on, or none if there are too many.
    fn recurring_patterns(&self, start: LineNo, limit: LineNo) -> PatternSet {
        let (from, window) = ((start - self.cached_from) as usize, MIX_WINDOW.min(limit - start + 1) as usize);
        let (ids, to_next) = (&self.cached[from..][..window], &self.to_next[from..][..window]);
        let next = |at: &usize| Some(at + usize::from(to_next[*at])).filter(|&next| next < window && ids[*at] != BLANK);
        let (mut set, mut reach) = (PatternSet::new(), 0);
        // If no earlier pattern recurs after this line, the repeat has ended.
        for at in (0..window).filter(|&at| usize::from(self.to_previous[from + at]) > at) {
            if at > reach || set.len() > MAX_PATTERNS {
                break;
            }
            let later = std::iter::successors(next(&at), next);
            let (runs, last) = later.fold((1, at), |(runs, last), at| (runs + u32::from(at > last + 1), at));
            reach = reach.max(last);
            if runs >= MIN_ROUNDS && ids[at] != UNKNOWN && !self.is_new_problem(ids[at], start + MIN_RUN_LINES) {
                set.push(ids[at]);
            } else if at == 0 {
                break;
            }
        }
        if set.len() <= MAX_PATTERNS { set } else { PatternSet::new() }
    }

    fn starts_with_few_patterns(&self, start: LineNo, limit: LineNo) -> bool {
        let (at, lines) = ((start - self.cached_from) as usize, limit - start + 1);
        let is_few = |&(most, within): &(usize, u32)| self.patterns_in(at, within.min(lines) as usize) <= most;
        lines >= MIN_MIX_LINES
            && if lines >= MIX_STARTS[1].1 { self.has_few_patterns[at] } else { MIX_STARTS.iter().any(is_few) }
    }

    fn mix(&self, start: LineNo, limit: LineNo, set: PatternSet) -> Option<Fold> {
        let mut counts: SmallVec<[(PatternId, u32); MAX_PATTERNS]> = set.iter().map(|&pattern| (pattern, 0)).collect();
        let mut growing = GrowingFold::new(Fold::new(FoldKind::Mix, start, start));
        for line in (start..=limit).filter(|&line| self.at(line) != BLANK) {
            let pattern = self.at(line);
            if counts.iter().all(|known| known.0 != pattern) && self.joins_mix(line, limit, &counts, &growing) {
                counts.push((pattern, 0));
                growing.fold.interruptions.retain(|&interruption| self.at(interruption) != pattern);
            }
            match counts.iter_mut().find(|known| known.0 == pattern) {
                Some(known) => {
                    known.1 += 1;
                    growing.add_line(line, true);
                }
                None if self.add_interruption(&mut growing, line) => {}
                None => break,
            }
        }
        Some(growing.finish()).filter(|fold| fold.lines() >= MIN_MIX_LINES.max(3 * counts.len() as u32))
    }

    /// Whether the pattern of `line` joins a mix. It must keep recurring, the mix's main patterns must go on beside it,
    /// and it must not be a new warning or error.
    fn joins_mix(&self, line: LineNo, limit: LineNo, counts: &[(PatternId, u32)], growing: &GrowingFold) -> bool {
        let pattern = self.at(line);
        if pattern == UNKNOWN || counts.len() == MAX_PATTERNS || self.patterns.get(pattern).count < MIN_ROUNDS {
            return false;
        }
        let upcoming = || line..=limit.min(line + MIX_WINDOW);
        let earlier = growing
            .fold
            .interruptions
            .iter()
            .filter(|&&interruption| self.at(interruption) == pattern && interruption + 1 < line)
            .count();
        let runs = upcoming().filter(|&next| self.at(next) == pattern && self.at(next - 1) != pattern).count();
        let goes_on = |known: &(PatternId, u32)| {
            known.1 < growing.lines / 5
                || upcoming().take(MAX_CYCLE_LINES as usize).any(|next| self.at(next) == known.0)
        };
        earlier + runs >= MIN_ROUNDS as usize
            && !self.is_new_problem(pattern, growing.fold.start)
            && counts.iter().all(goes_on)
    }

    /// Whether the pattern is a warning or an error that first occurs after `line`.
    fn is_new_problem(&self, pattern: PatternId, line: LineNo) -> bool {
        pattern != UNKNOWN
            && self.patterns.get(pattern).level >= Some(Level::Warn)
            && self.patterns.get(pattern).first > line
    }

    fn members(&self, lines: impl Iterator<Item = LineNo>) -> RepeatMembers {
        let mut members = RepeatMembers::new();
        for (record, line) in (1..).zip(lines.filter(|&line| self.at(line) != BLANK)) {
            let pattern = self.at(line);
            let at = members.iter().position(|member| member.pattern == pattern).unwrap_or_else(|| {
                members.push(RepeatMember { pattern, ..RepeatMember::default() });
                members.len() - 1
            });
            let member = &mut members[at];
            let gap = (member.lines > 0).then_some(record - member.last_record);
            member.spacing =
                gap.map(|gap| member.spacing.map_or((gap, gap), |known| (known.0.min(gap), known.1.max(gap))));
            member.runs += u32::from(member.lines == 0 || member.last + 1 != line);
            (member.lines, member.last, member.last_record) = (member.lines + 1, line, record);
            member.gaps.add(self.index.columns.time(line));
        }
        members
    }

    /// Sets a fold's main pattern, rounds and rhythm. A mix with regular rounds becomes [`FoldKind::Rounds`].
    fn set_summary(&self, fold: &mut Fold) {
        let time = |line: LineNo| self.index.columns.time(line);
        let members = self.members(fold.own_lines());
        let lines: u32 = members.iter().map(|member| member.lines).sum();
        // Of the patterns with a tenth of the lines, the most severe wins, then the most frequent, then the first.
        let rank = |member: &&RepeatMember| {
            (member.lines >= lines / 10, self.patterns.get(member.pattern).level, member.lines)
        };
        fold.main_pattern = members.iter().rev().max_by_key(rank).map_or(0, |member| member.pattern);

        if let FoldKind::Cycle { length } = fold.kind {
            let (mut gaps, timed) = (GapHistogram::default(), fold.own_lines().position(|line| time(line).is_some()));
            fold.own_lines().skip(timed.unwrap_or(0)).step_by(length as usize).for_each(|line| gaps.add(time(line)));
            fold.rhythm = gaps.rhythm();
            return;
        }
        // A pattern that comes once in each round marks rounds whose length varies.
        let as_anchor = |member: &RepeatMember| {
            let (shortest, longest) = member.spacing?;
            let is_even = shortest > 1 && longest <= MAX_CYCLE_LINES.min(3 * shortest);
            (is_even && member.lines >= MIN_ROUNDS && (member.lines + 1) * longest >= lines)
                .then_some(FoldKind::Rounds { shortest, longest })
        };
        let anchors = members.iter().filter_map(|member| Some((member, as_anchor(member)?)));
        if let Some((anchor, kind)) = anchors.max_by_key(|(member, _)| (member.gaps.rhythm().is_some(), member.lines)) {
            (fold.kind, fold.rounds, fold.rhythm) = (kind, anchor.lines, anchor.gaps.rhythm());
            return;
        }
        // Any other mix takes its rounds from a frequent pattern with a regular period, preferably one without bursts.
        let periodic =
            members.iter().filter(|member| member.lines >= lines / 10).filter_map(|member| member.gaps.rounds());
        let (rounds, rhythm) = periodic.max_by_key(|(rounds, rhythm)| (!rhythm.in_bursts, *rounds)).unzip();
        fold.rounds = rounds.or(members.iter().map(|member| member.runs).max()).unwrap_or(1);
        fold.rhythm = rhythm;
    }
}

/// A fold that is being extended. Its end moves past an interruption only once the repeat has clearly gone on.
struct GrowingFold {
    fold: Fold,
    lines: u32,
    lines_since_interruption: u32,
}

impl GrowingFold {
    fn new(fold: Fold) -> Self {
        Self { fold, lines: 0, lines_since_interruption: LINES_PER_INTERRUPTION }
    }

    fn add_line(&mut self, line: LineNo, ends_round: bool) {
        (self.lines, self.lines_since_interruption) = (self.lines + 1, self.lines_since_interruption + 1);
        if ends_round && self.lines_since_interruption >= LINES_PER_INTERRUPTION {
            self.fold.end = line;
        }
    }

    fn finish(mut self) -> Fold {
        self.fold.interruptions.retain(|&interruption| interruption < self.fold.end);
        self.fold
    }
}
