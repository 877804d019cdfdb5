//! A bit set of lines with fast rank and select.
//!
//! The `roaring` crate has the same operations, but is too slow for the ones that run for each line. In wasm, on sets
//! that hold 30% or all of 3.2 million lines, its `contains` took 7 to 10 times as long, appending a line 10 to 41
//! times, and counting a range over 20 times.

use logpleat_model::LineNo;

const WORDS_PER_COUNT: usize = 16;

/// A set of lines that is built by appending one bit for each line, in order.
#[derive(Clone, Debug, Default)]
pub struct LineSet {
    words: Vec<u64>,
    /// How many members come before each group of [`WORDS_PER_COUNT`] words.
    counts: Vec<u32>,
    len: LineNo,
    count: u32,
}

impl LineSet {
    /// Appends the next line.
    pub fn push(&mut self, is_member: bool) {
        self.push_bits(is_member.into(), 1);
    }

    pub fn push_many(&mut self, is_member: bool, mut lines: u32) {
        while lines > 0 {
            let count = lines.min(self.bits_left_in_word());
            self.push_bits(if is_member { u64::MAX >> (64 - count) } else { 0 }, count);
            lines -= count;
        }
    }

    /// Returns how many more lines fit in the current word.
    pub fn bits_left_in_word(&self) -> u32 {
        64 - self.len % 64
    }

    /// Appends `lines` lines, lowest bit first. They must [fit in the current word](Self::bits_left_in_word).
    #[inline]
    pub fn push_bits(&mut self, bits: u64, lines: u32) {
        let index = self.len as usize;
        if index.is_multiple_of(64) {
            if self.words.len().is_multiple_of(WORDS_PER_COUNT) {
                self.counts.push(self.count);
            }
            self.words.push(0);
        }
        self.words[index / 64] |= bits << (index % 64);
        self.len += lines;
        self.count += bits.count_ones();
    }

    /// Returns how many lines have been appended, whether or not they are members.
    pub fn len(&self) -> LineNo {
        self.len
    }

    /// Returns the number of members.
    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn contains(&self, line: LineNo) -> bool {
        (1..=self.len).contains(&line) && self.words[(line as usize - 1) / 64] >> ((line - 1) % 64) & 1 == 1
    }

    /// Returns how many members come before `line`.
    pub fn rank(&self, line: LineNo) -> u32 {
        if line > self.len {
            return self.count;
        }
        let index = line.saturating_sub(1) as usize;
        let (word, group) = (index / 64, index / 64 / WORDS_PER_COUNT);
        let whole: u32 = self.words[group * WORDS_PER_COUNT..word].iter().map(|word| word.count_ones()).sum();
        self.counts[group] + whole + (self.words[word] & ((1 << (index % 64)) - 1)).count_ones()
    }

    pub fn count_in(&self, start: LineNo, end: LineNo) -> u32 {
        self.rank(end + 1).saturating_sub(self.rank(start))
    }

    /// Returns the member that has `rank` members before it.
    pub fn select(&self, rank: u32) -> Option<LineNo> {
        let group = self.counts.partition_point(|&count| count <= rank).checked_sub(1)?;
        let mut left = rank - self.counts[group];
        for (index, &word) in self.words.iter().enumerate().skip(group * WORDS_PER_COUNT) {
            if left < word.count_ones() {
                let rest = (0..left).fold(word, |word, _| word & (word - 1));
                return Some(index as LineNo * 64 + rest.trailing_zeros() + 1);
            }
            left -= word.count_ones();
        }
        None
    }

    /// Returns the first member at or after `line`, or else the last member.
    pub fn nearest(&self, line: LineNo) -> Option<LineNo> {
        self.select(self.rank(line).min(self.count.checked_sub(1)?))
    }

    /// Returns the intersection from `start` to `end` as words, each with the number of the line before its first bit.
    fn intersection_words<'a>(
        &'a self,
        other: &'a Self,
        start: LineNo,
        end: LineNo,
    ) -> impl DoubleEndedIterator<Item = (LineNo, u64)> {
        let (from, to) = (start.saturating_sub(1), end.min(self.len).min(other.len));
        let words = if from < to { from / 64..to.div_ceil(64) } else { 0..0 };
        words.map(move |word| {
            let below =
                |line: LineNo| 1_u64.checked_shl(line.saturating_sub(word * 64)).map_or(u64::MAX, |bit| bit - 1);
            (word * 64, self.words[word as usize] & other.words[word as usize] & below(to) & !below(from))
        })
    }

    pub fn intersection_count_in(&self, other: &Self, start: LineNo, end: LineNo) -> u32 {
        self.intersection_words(other, start, end).map(|(_, word)| word.count_ones()).sum()
    }

    pub fn intersection_count(&self, other: &Self, end: LineNo) -> u32 {
        self.intersection_count_in(other, 1, end)
    }

    pub fn first_in_both(&self, other: &Self, start: LineNo) -> Option<LineNo> {
        let (base, word) = self.intersection_words(other, start, self.len).find(|(_, word)| *word != 0)?;
        Some(base + word.trailing_zeros() + 1)
    }

    pub fn last_in_both(&self, other: &Self, end: LineNo) -> Option<LineNo> {
        let (base, word) = self.intersection_words(other, 1, end).rfind(|(_, word)| *word != 0)?;
        Some(base + 64 - word.leading_zeros())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(len: LineNo, is_member: impl Fn(LineNo) -> bool) -> (LineSet, Vec<LineNo>) {
        let mut set = LineSet::default();
        (1..=len).for_each(|line| set.push(is_member(line)));
        (set, (1..=len).filter(|&line| is_member(line)).collect())
    }

    #[test]
    fn line_set_agrees_with_a_sorted_list() {
        let (thirds, members) = set(5000, |line| line % 3 == 0 && !(900..3300).contains(&line));
        let (evens, _) = set(4500, |line| line % 2 == 0);
        let in_both: Vec<LineNo> = members.iter().copied().filter(|&line| evens.contains(line)).collect();
        for line in 0..=5002 {
            assert_eq!(thirds.rank(line) as usize, members.partition_point(|&member| member < line));
            assert_eq!(thirds.select(line), members.get(line as usize).copied());
            assert_eq!(thirds.first_in_both(&evens, line), in_both.iter().copied().find(|&member| member >= line));
            assert_eq!(thirds.last_in_both(&evens, line), in_both.iter().copied().rfind(|&member| member <= line));
            let within = in_both.iter().filter(|member| (line..=line + 70).contains(member)).count();
            assert_eq!(thirds.intersection_count_in(&evens, line, line + 70) as usize, within);
        }
    }
}
