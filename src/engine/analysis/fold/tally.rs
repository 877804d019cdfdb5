//! Counts the records of a range of lines by pattern.

use std::{cmp::Reverse, ops::RangeInclusive};

use logpleat_model::{LineNo, Rhythm, SortOn};

use crate::{
    analysis::{
        message::Message,
        pattern::{GapHistogram, PatternId, Patterns},
    },
    read::index::{Index, RangeStats},
};

/// A member is frequent if it has one in this many of the records.
const FREQUENT_DIVISOR: u32 = 10;

/// The records of one pattern.
#[derive(Debug)]
pub struct Member {
    pub pattern: PatternId,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    pub gaps: GapHistogram,
}

#[derive(Debug, Default)]
pub struct Tally {
    /// The commonest first.
    pub members: Vec<Member>,
    /// It has no times if the clock breaks within the lines.
    pub stats: RangeStats,
}

impl Tally {
    pub fn of(
        index: &Index,
        patterns: &Patterns,
        lines: RangeInclusive<LineNo>,
        is_shown: impl Fn(LineNo) -> bool,
    ) -> Self {
        let (mut tally, mut positions) = (Self::default(), foldhash::HashMap::default());
        let has_one_clock = !index.clock.has_break_in(lines.clone());
        index.columns.for_each_line(lines, |line, meta, time| {
            if !is_shown(line) {
                return;
            }
            // A time inside a record is one that its message quotes.
            let time = time.filter(|_| has_one_clock && !meta.continues());
            tally.stats.add(meta, time);
            let Some(pattern) = patterns.of_meta(meta) else { return };
            let at = *positions.entry(pattern).or_insert_with(|| {
                tally.members.push(Member {
                    pattern,
                    count: 0,
                    first: line,
                    last: line,
                    gaps: GapHistogram::default(),
                });
                tally.members.len() - 1
            });
            let member = &mut tally.members[at];
            (member.count, member.last) = (member.count + 1, line);
            member.gaps.add(time);
        });
        tally.members.sort_on(|member| (Reverse(member.count), member.first));
        tally
    }

    pub fn frequent(&self) -> impl Iterator<Item = &Member> + Clone {
        let records: u32 = self.members.iter().map(|member| member.count).sum();
        self.members.iter().take_while(move |member| member.count >= records / FREQUENT_DIVISOR)
    }

    /// Returns the members in the order that a reader wants them: the commonest, the gravest, and then the others.
    /// Those with no words, such as rulers, come last.
    pub fn leading(&self, index: &Index, patterns: &Patterns) -> Vec<&Member> {
        let shape = |member: &Member| index.shapes.get(patterns.get(member.pattern).shape);
        let mut members: Vec<&Member> = self.members.iter().collect();
        members.sort_on(|member| !patterns.has_words(member.pattern, &index.shapes));
        let gravity = |at: &usize| Message::of(shape(members[*at])).urgency();
        if let Some(gravest) = (0..members.len()).rev().max_by_key(gravity).filter(|&at| at > 0) {
            members[1..=gravest].rotate_right(1);
        }
        members
    }

    /// Returns how many rounds the lines make, and their rhythm. A frequent member that comes regularly counts them.
    pub fn rounds(&self) -> (u32, Option<Rhythm>) {
        let regular = self.frequent().filter_map(|member| member.gaps.rounds());
        match regular.max_by_key(|(rounds, rhythm)| (!rhythm.in_bursts, *rounds)) {
            Some((rounds, rhythm)) => (rounds, Some(rhythm)),
            None => (self.frequent().last().map_or(1, |member| member.count), None),
        }
    }
}
