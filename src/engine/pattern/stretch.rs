//! Finds how far the repetition that starts on a line goes, through any rare lines that interrupt it.

use logpleat_model::{FoldKind, Level, LineNo};
use smallvec::SmallVec;

use super::{Beats, Fold, PatternId, Patterns};
use crate::index::{Index, Shapes};

const MIN_RUN_LINES: u32 = 4;
const MIN_ROUNDS: u32 = 3;
const MAX_CYCLE_LINES: u32 = 32;

const MIN_MIX_LINES: u32 = 16;
const MAX_PATTERNS: usize = 12;
/// A mix starts with few patterns: at most this many in so many lines, for either pair.
const MIX_STARTS: [(usize, u32); 2] = [(8, MIN_MIX_LINES), (MAX_PATTERNS, 3 * MAX_PATTERNS as u32)];
/// A mix's patterns are those that come back [`MIN_ROUNDS`] times in this many lines.
const MIX_WINDOW: u32 = 128;

const MAX_STRAYS: usize = 12;
const MAX_STRAYS_IN_A_ROW: u32 = 3;
/// A fold has at least this many lines for each stray, and goes on for as many after it.
const LINES_PER_STRAY: u32 = 4;

const BLANK: PatternId = PatternId::MAX;
/// Lines past the cap on shapes have a pattern in name only, and never fold.
const UNKNOWN: PatternId = PatternId::MAX - 1;

/// The log as a sequence of patterns, with the part being searched at hand.
pub struct Sequence<'a> {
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
    /// The fewest and the most records from one of its lines to the next.
    spacing: Option<(u32, u32)>,
    last_record: u32,
    beats: Beats,
}

type Members = SmallVec<[Member; MAX_PATTERNS]>;
type Set = SmallVec<[PatternId; MAX_PATTERNS]>;

impl<'a> Sequence<'a> {
    pub fn new(index: &'a Index, patterns: &'a Patterns, from: LineNo, to: LineNo) -> Self {
        let mut sequence = Self { index, patterns, cached_from: from, cached: Vec::new() };
        sequence.cached =
            (from..=index.columns.len().min(to + MIX_WINDOW)).map(|line| sequence.look_up(line)).collect();
        sequence
    }

    fn look_up(&self, line: LineNo) -> PatternId {
        match self.index.columns.record_shape(line) {
            Some(shape) if Shapes::is_overflow(shape) => UNKNOWN,
            shape => shape.map_or(BLANK, |shape| self.patterns.of_shape(shape)),
        }
    }

    fn at(&self, line: LineNo) -> PatternId {
        self.cached.get((line - self.cached_from) as usize).copied().unwrap_or_else(|| self.look_up(line))
    }

    pub fn repeat(&self, start: LineNo, limit: LineNo) -> Option<Fold> {
        if self.at(start) >= UNKNOWN {
            return None;
        }
        let cycle = self.cycle_length(start, limit).map(|length| self.cycle(start, length, limit));
        let mut set = self.recurring(start, limit);
        if let Some(FoldKind::Cycle { length }) = cycle.as_ref().map(|cycle| cycle.kind).filter(|_| set.is_empty()) {
            set = self.members(start..start + length).iter().map(|member| member.pattern).collect();
        }
        let cycle_lines = cycle.as_ref().map_or(0, Fold::lines);
        // A cycle says more than a mix, so it wins unless the mix is clearly longer.
        let mix = self.mix(start, limit, set).filter(|mix| mix.lines() > cycle_lines + cycle_lines / 8 + 2);
        let mut fold = mix.or(cycle)?;
        self.describe(&mut fold);
        fold.end = limit.min(self.index.columns.record_end(fold.end));
        Some(fold)
    }

    /// The length of the unbroken cycle from `start` that covers most; of near equals, the shortest.
    fn cycle_length(&self, start: LineNo, limit: LineNo) -> Option<u32> {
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
        (best.0 > 0).then_some(best.0)
    }

    fn cycle(&self, start: LineNo, length: u32, limit: LineNo) -> Fold {
        let mut walk = Walk::new(Fold::new(FoldKind::Cycle { length }, start, start));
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
    fn stray(&self, walk: &mut Walk, line: LineNo) -> bool {
        let strays = &mut walk.fold.strays;
        let in_a_row = strays.iter().rev().zip(1..).take_while(|&(&stray, back)| stray + back == line).count() as u32;
        let fits = in_a_row < MAX_STRAYS_IN_A_ROW
            && strays.len() < MAX_STRAYS
            && (strays.len() as u32 + 1) * LINES_PER_STRAY <= walk.lines;
        strays.push(line);
        walk.since_stray = 0;
        fits && self.at(line) < UNKNOWN && !self.index.columns.continues(line + 1)
    }

    /// The patterns that keep coming back from `start` on.
    fn recurring(&self, start: LineNo, limit: LineNo) -> Set {
        if !self.starts_with_few_patterns(start, limit) {
            return Set::new();
        }
        let window_end = limit.min(start + MIX_WINDOW - 1);
        let members = self.members(start..=window_end);
        // Where no earlier pattern comes back, something else has begun.
        let last_of = |line: LineNo| {
            members.iter().find(|member| member.pattern == self.at(line)).map_or(line, |member| member.last)
        };
        let mut reach = start;
        let parting = (start..=window_end).find(|&line| {
            reach = reach.max(last_of(line));
            reach == line
        });
        let recurs = |member: &&Member| {
            member.runs >= MIN_ROUNDS
                && !self.is_onset(member.pattern, start + MIN_RUN_LINES)
                && Some(member.last) <= parting
                && member.pattern != UNKNOWN
        };
        let set: Set = members.iter().filter(recurs).map(|member| member.pattern).collect();
        if set.len() <= MAX_PATTERNS && set.contains(&self.at(start)) { set } else { Set::new() }
    }

    fn starts_with_few_patterns(&self, start: LineNo, limit: LineNo) -> bool {
        let (mut seen, mut count) = ([BLANK; MAX_PATTERNS + 1], 0);
        for (lines, line) in (1..).zip(start..=limit) {
            if !seen.contains(&self.at(line)) {
                seen[count] = self.at(line);
                count += 1;
            }
            if count > MAX_PATTERNS || MIX_STARTS.iter().any(|&(most, within)| count <= most && lines == within) {
                break;
            }
        }
        count <= MAX_PATTERNS && limit - start + 1 >= MIN_MIX_LINES
    }

    fn mix(&self, start: LineNo, limit: LineNo, set: Set) -> Option<Fold> {
        let mut counts: SmallVec<[(PatternId, u32); MAX_PATTERNS]> = set.iter().map(|&pattern| (pattern, 0)).collect();
        let mut walk = Walk::new(Fold::new(FoldKind::Mix, start, start));
        for line in (start..=limit).take_while(|_| !set.is_empty()).filter(|&line| self.at(line) != BLANK) {
            let pattern = self.at(line);
            if counts.iter().all(|known| known.0 != pattern) && self.joins(line, limit, &counts, &walk) {
                counts.push((pattern, 0));
                walk.fold.strays.retain(|&stray| self.at(stray) != pattern);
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
    fn joins(&self, line: LineNo, limit: LineNo, counts: &[(PatternId, u32)], walk: &Walk) -> bool {
        let pattern = self.at(line);
        if pattern == UNKNOWN || counts.len() == MAX_PATTERNS || self.patterns.get(pattern).count < MIN_ROUNDS {
            return false;
        }
        let ahead = || line..=limit.min(line + MIX_WINDOW);
        let earlier = walk.fold.strays.iter().filter(|&&stray| self.at(stray) == pattern && stray + 1 < line).count();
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

    fn members(&self, lines: impl Iterator<Item = LineNo>) -> Members {
        self.tally(lines, |_, _| {})
    }

    fn tally(&self, lines: impl Iterator<Item = LineNo>, also: impl Fn(&mut Member, LineNo)) -> Members {
        let mut members = Members::new();
        for (record, line) in (1..).zip(lines.filter(|&line| self.at(line) != BLANK)) {
            let pattern = self.at(line);
            let at = members.iter().position(|member| member.pattern == pattern).unwrap_or_else(|| {
                members.push(Member { pattern, ..Member::default() });
                members.len() - 1
            });
            let member = &mut members[at];
            let gap = (member.lines > 0).then_some(record - member.last_record);
            member.spacing =
                gap.map(|gap| member.spacing.map_or((gap, gap), |known| (known.0.min(gap), known.1.max(gap))));
            member.runs += u32::from(member.lines == 0 || member.last + 1 != line);
            (member.lines, member.last, member.last_record) = (member.lines + 1, line, record);
            also(member, line);
        }
        members
    }

    /// Gives a fold its lead, its rounds and its rhythm.
    fn describe(&self, fold: &mut Fold) {
        let time = |line: LineNo| self.index.columns.time(line);
        let members = self.tally(fold.own_lines(), |member, line| member.beats.add(time(line)));
        let lines: u32 = members.iter().map(|member| member.lines).sum();
        // The most severe of the patterns that make up a fair part of it; of those, the first most frequent.
        let rank =
            |member: &&Member| (member.lines >= lines / 10, self.patterns.get(member.pattern).level, member.lines);
        fold.lead = members.iter().rev().max_by_key(rank).map_or(0, |member| member.pattern);

        if let FoldKind::Cycle { length } = fold.kind {
            let (mut beats, timed) = (Beats::default(), fold.own_lines().position(|line| time(line).is_some()));
            fold.own_lines().skip(timed.unwrap_or(0)).step_by(length as usize).for_each(|line| beats.add(time(line)));
            fold.rhythm = beats.rhythm();
            return;
        }
        // A pattern that comes once in each round marks rounds whose length varies.
        let as_anchor = |member: &Member| {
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
struct Walk {
    fold: Fold,
    lines: u32,
    since_stray: u32,
}

impl Walk {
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
        self.fold.strays.retain(|&stray| stray < self.fold.end);
        self.fold
    }
}
