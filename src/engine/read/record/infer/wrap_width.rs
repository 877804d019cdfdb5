//! Finds the width at which a terminal broke the long lines of a log.

use std::collections::BTreeSet;

use crate::read::record::LineBuffer;

const WIDTHS: std::ops::RangeInclusive<usize> = 30..=300;
/// It takes this many words that a break has cut, and that stand whole elsewhere.
const MIN_CUT_WORDS: usize = 2;
const MIN_WORD_BYTES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct WrapWidth(pub usize);

/// PowerShell counts the characters of a colour code after its ESC, and a terminal counts none of them.
fn widths(line: &LineBuffer) -> [usize; 2] {
    [line.plain().chars().count(), line.written.chars().filter(|&character| character != '\x1b').count()]
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
}

impl WrapWidth {
    /// Rules, tables and lines that were cut off also fill one width, but their next lines do not finish their words.
    pub fn learn(lines: &[LineBuffer]) -> Option<Self> {
        let mut lengths: Vec<usize> = lines.iter().map(|line| widths(line)[0]).collect();
        lengths.sort_unstable();
        // A few lines may be longer, such as the command that was typed or a note that was added.
        let longest = &lengths[lengths.len().saturating_sub(lengths.len() / 50 + 2)..];
        let count = |width: &&usize| {
            lengths.partition_point(|length| length <= width) - lengths.partition_point(|length| length < width)
        };
        let width = Self(
            *longest
                .iter()
                .max_by_key(count)
                .filter(|width| WIDTHS.contains(width) && count(width) >= MIN_CUT_WORDS)?,
        );

        let is_cut = |pair: &&[LineBuffer]| width.is_filled_by(&pair[0]);
        let halves = |pair: &[LineBuffer]| {
            let (start, end) = (words(pair[0].plain()).next_back()?, words(pair[1].plain()).next()?);
            (!start.is_empty() && !end.is_empty()).then(|| start.to_owned() + end)
        };
        let cut_words: Vec<String> = lines.windows(2).filter(is_cut).filter_map(halves).collect();
        let known: BTreeSet<&str> =
            lines.iter().flat_map(|line| words(line.plain())).filter(|word| word.len() >= MIN_WORD_BYTES).collect();
        let is_known = |word: &&String| word.contains(char::is_alphabetic) && known.contains(word.as_str());
        let found = cut_words.iter().filter(is_known).count();
        (found >= MIN_CUT_WORDS.min(cut_words.len()).max(1) && found * 5 >= cut_words.len()).then_some(width)
    }

    pub fn is_filled_by(self, line: &LineBuffer) -> bool {
        line.written.len() >= self.0 && widths(line).contains(&self.0)
    }
}
