//! Finds how far the repetition that starts on a line goes, through any rare lines that interrupt it.

use logpleat_model::{FoldKind, Level, LineNo};
use smallvec::SmallVec;

use super::{
    Fold,
    sequence::{BLANK, PatternSequence, UNKNOWN},
};
use crate::pattern::{GapHistogram, PatternId};

const MIN_RUN_LINES: u32 = 4;
const MIN_ROUNDS: u32 = 3;
const MAX_CYCLE_LINES: u32 = 32;

const MIN_MIX_LINES: u32 = 16;
const MAX_PATTERNS: usize = 12;
/// A mix starts with few patterns: at most this many in so many lines, for either pair.
pub(super) const MIX_STARTS: [(usize, u32); 2] = [(8, MIN_MIX_LINES), (MAX_PATTERNS, 3 * MAX_PATTERNS as u32)];
/// A mix's patterns are those that come back [`MIN_ROUNDS`] times in this many lines.
pub(super) const MIX_WINDOW: u32 = 128;

const MAX_INTERRUPTIONS: usize = 12;
const MAX_INTERRUPTIONS_IN_A_ROW: u32 = 3;
/// A fold has at least this many lines for each stray, and goes on for as many after it.
const LINES_PER_STRAY: u32 = 4;

/// One pattern of a stretch.
#[derive(Default)]
struct RepeatMember {
    pattern: PatternId,
    lines: u32,
    /// How many separate times it comes.
    runs: u32,
    last: LineNo,
    /// The fewest and the most records from one of its lines to the next.
    spacing: Option<(u32, u32)>,
    last_record: u32,
    beats: GapHistogram,
}

type RepeatMembers = SmallVec<[RepeatMember; MAX_PATTERNS]>;
type PatternSet = SmallVec<[PatternId; MAX_PATTERNS]>;

impl PatternSequence<'_> {
    #[inline]
    pub fn repeat(&self, start: LineNo, limit: LineNo) -> Option<Fold> {
        let may_mix = self.starts_with_few_patterns(start, limit);
        if self.at(start) >= UNKNOWN || (self.cycle_lengths(start) == 0 && !may_mix) {
            return None;
        }
        self.fold_from(start, limit, may_mix)
    }

    #[inline(never)]
    fn fold_from(&self, start: LineNo, limit: LineNo, may_mix: bool) -> Option<Fold> {
        let cycle = self.cycle_length(start, limit).map(|length| self.cycle(start, length, limit));
        let mut set = if may_mix { self.recurring(start, limit) } else { PatternSet::new() };
        if let Some(FoldKind::Cycle { length }) = cycle.as_ref().map(|cycle| cycle.kind).filter(|_| set.is_empty()) {
            for pattern in (start..start + length).map(|line| self.at(line)).filter(|&pattern| pattern != BLANK) {
                set.extend((!set.contains(&pattern)).then_some(pattern));
            }
        }
        let cycle_lines = cycle.as_ref().map_or(0, Fold::lines);
        // A cycle says more than a mix, so it wins unless the mix is clearly longer.
        let mix = (!set.is_empty())
            .then(|| self.mix(start, limit, set))
            .flatten()
            .filter(|mix| mix.lines() > cycle_lines + cycle_lines / 8 + 2);
        let mut fold = mix.or(cycle)?;
        self.describe(&mut fold);
        fold.end = limit.min(self.index.columns.record_end(fold.end));
        Some(fold)
    }

    /// A bit for each length that the first few lines leave possible.
    fn cycle_lengths(&self, start: LineNo) -> u32 {
        let again = &self.again[(start - self.cached_from) as usize..][..4];
        again[0] & again[1] & again[2] & (again[3] | 1)
    }

    /// The length of the unbroken cycle from `start` that covers most; of near equals, the shortest.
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
        let mut walk = GrowingFold::new(Fold::new(FoldKind::Cycle { length }, start, start));
        for line in start..=limit {
            if self.at(line) == self.at(start + walk.lines % length) {
                walk.take(line, (walk.lines + 1).is_multiple_of(length));
            } else if (start..start + length).any(|own| self.at(own) == self.at(line)) || !self.stray(&mut walk, line) {
                break;
            }
        }
        let fold = walk.finish();
        Fold { rounds: fold.lines() / length, ..fold }
    }

    /// Says whether the fold may go on past the line.
    fn stray(&self, walk: &mut GrowingFold, line: LineNo) -> bool {
        let interruptions = &mut walk.fold.interruptions;
        let in_a_row =
            interruptions.iter().rev().zip(1..).take_while(|&(&stray, back)| stray + back == line).count() as u32;
        let fits = in_a_row < MAX_INTERRUPTIONS_IN_A_ROW
            && interruptions.len() < MAX_INTERRUPTIONS
            && (interruptions.len() as u32 + 1) * LINES_PER_STRAY <= walk.lines;
        interruptions.push(line);
        walk.since_stray = 0;
        fits && self.at(line) < UNKNOWN && !self.index.columns.continues(line + 1)
    }

    /// The patterns that keep coming back from `start` on.
    fn recurring(&self, start: LineNo, limit: LineNo) -> PatternSet {
        let (from, window) = ((start - self.cached_from) as usize, MIX_WINDOW.min(limit - start + 1) as usize);
        let (ids, ahead) = (&self.cached[from..][..window], &self.ahead[from..][..window]);
        let next = |at: &usize| Some(at + usize::from(ahead[*at])).filter(|&next| next < window && ids[*at] != BLANK);
        let (mut set, mut reach) = (PatternSet::new(), 0);
        // Where no earlier pattern comes back, something else has begun.
        for at in (0..window).filter(|&at| usize::from(self.behind[from + at]) > at) {
            if at > reach || set.len() > MAX_PATTERNS {
                break;
            }
            let later = std::iter::successors(next(&at), next);
            let (runs, last) = later.fold((1, at), |(runs, last), at| (runs + u32::from(at > last + 1), at));
            reach = reach.max(last);
            if runs >= MIN_ROUNDS && ids[at] != UNKNOWN && !self.is_onset(ids[at], start + MIN_RUN_LINES) {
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
        let mut walk = GrowingFold::new(Fold::new(FoldKind::Mix, start, start));
        for line in (start..=limit).filter(|&line| self.at(line) != BLANK) {
            let pattern = self.at(line);
            if counts.iter().all(|known| known.0 != pattern) && self.joins(line, limit, &counts, &walk) {
                counts.push((pattern, 0));
                walk.fold.interruptions.retain(|&stray| self.at(stray) != pattern);
            }
            match counts.iter_mut().find(|known| known.0 == pattern) {
                Some(known) => {
                    known.1 += 1;
                    walk.take(line, true);
                }
                None if self.stray(&mut walk, line) => {}
                None => break,
            }
        }
        Some(walk.finish()).filter(|fold| fold.lines() >= MIN_MIX_LINES.max(3 * counts.len() as u32))
    }

    /// Whether a new pattern becomes part of a mix: it keeps coming back, the main ones go on beside it, and it is not
    /// the start of trouble.
    fn joins(&self, line: LineNo, limit: LineNo, counts: &[(PatternId, u32)], walk: &GrowingFold) -> bool {
        let pattern = self.at(line);
        if pattern == UNKNOWN || counts.len() == MAX_PATTERNS || self.patterns.get(pattern).count < MIN_ROUNDS {
            return false;
        }
        let ahead = || line..=limit.min(line + MIX_WINDOW);
        let earlier =
            walk.fold.interruptions.iter().filter(|&&stray| self.at(stray) == pattern && stray + 1 < line).count();
        let runs = ahead().filter(|&next| self.at(next) == pattern && self.at(next - 1) != pattern).count();
        let goes_on = |known: &(PatternId, u32)| {
            known.1 < walk.lines / 5 || ahead().take(MAX_CYCLE_LINES as usize).any(|next| self.at(next) == known.0)
        };
        earlier + runs >= MIN_ROUNDS as usize && !self.is_onset(pattern, walk.fold.start) && counts.iter().all(goes_on)
    }

    /// Whether it is a warning or an error that the log has for the first time after `line`.
    fn is_onset(&self, pattern: PatternId, line: LineNo) -> bool {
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
            member.beats.add(self.index.columns.time(line));
        }
        members
    }

    /// Gives a fold its lead, its rounds and its rhythm.
    fn describe(&self, fold: &mut Fold) {
        let time = |line: LineNo| self.index.columns.time(line);
        let members = self.members(fold.own_lines());
        let lines: u32 = members.iter().map(|member| member.lines).sum();
        // The most severe of the patterns that make up a fair part of it; of those, the first most frequent.
        let rank = |member: &&RepeatMember| {
            (member.lines >= lines / 10, self.patterns.get(member.pattern).level, member.lines)
        };
        fold.lead = members.iter().rev().max_by_key(rank).map_or(0, |member| member.pattern);

        if let FoldKind::Cycle { length } = fold.kind {
            let (mut beats, timed) = (GapHistogram::default(), fold.own_lines().position(|line| time(line).is_some()));
            fold.own_lines().skip(timed.unwrap_or(0)).step_by(length as usize).for_each(|line| beats.add(time(line)));
            fold.rhythm = beats.rhythm();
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
        if let Some((anchor, kind)) = anchors.max_by_key(|(member, _)| (member.beats.rhythm().is_some(), member.lines))
        {
            (fold.kind, fold.rounds, fold.rhythm) = (kind, anchor.lines, anchor.beats.rhythm());
            return;
        }
        // Any other mix has the rounds of a frequent pattern that keeps a beat, singly if one does and else in bursts.
        let beats =
            members.iter().filter(|member| member.lines >= lines / 10).filter_map(|member| member.beats.rounds());
        let beat = beats.max_by_key(|(rounds, rhythm)| (!rhythm.in_bursts, *rounds));
        fold.rounds = beat.map(|beat| beat.0).or(members.iter().map(|member| member.runs).max()).unwrap_or(1);
        fold.rhythm = beat.map(|beat| beat.1);
    }
}

/// A fold as it grows. Its end moves past a stray only once the repetition has clearly gone on.
struct GrowingFold {
    fold: Fold,
    lines: u32,
    since_stray: u32,
}

impl GrowingFold {
    fn new(fold: Fold) -> Self {
        Self { fold, lines: 0, since_stray: LINES_PER_STRAY }
    }

    fn take(&mut self, line: LineNo, ends_round: bool) {
        (self.lines, self.since_stray) = (self.lines + 1, self.since_stray + 1);
        if ends_round && self.since_stray >= LINES_PER_STRAY {
            self.fold.end = line;
        }
    }

    fn finish(mut self) -> Fold {
        self.fold.interruptions.retain(|&stray| stray < self.fold.end);
        self.fold
    }
}
