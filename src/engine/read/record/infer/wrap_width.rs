//! Finds the width at which a terminal broke the long lines of a log.

use foldhash::HashSet;

use crate::read::record::LineBuffer;

const WIDTHS: std::ops::RangeInclusive<usize> = 30..=300;
/// It takes this many words that a break has cut, and that stand whole elsewhere.
const MIN_CUT_WORDS: usize = 2;
const MIN_WORD_BYTES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct WrapWidth(pub usize);

/// PowerShell counts the characters of a colour code, and a terminal counts none of them.
fn widths(line: &LineBuffer) -> [usize; 2] {
    [line.plain().chars().count(), line.written.chars().count()]
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
}

impl WrapWidth {
    /// Rules, tables and lines that were cut off also fill one width, but their next lines do not finish their words.
    #[inline(never)]
    pub fn learn(lines: &[LineBuffer]) -> Option<Self> {
        let mut lengths: Vec<usize> = lines.iter().map(|line| widths(line)[0]).collect();
        lengths.sort_unstable();
        let up_to = |width: usize| lengths.partition_point(|&length| length <= width);
        let count = |width: usize| up_to(width) - up_to(width - 1);
        // Some lines may be longer, such as the command that was typed, or those that were edited.
        let is_limit = |&width: &usize| count(width) >= MIN_CUT_WORDS.max(2 * (lengths.len() - up_to(width)));
        let width = Self(WIDTHS.filter(is_limit).max_by_key(|&width| count(width))?);

        let is_cut = |pair: &&[LineBuffer]| width.is_filled_by(&pair[0]);
        let halves = |pair: &[LineBuffer]| {
            let (start, end) = (words(pair[0].plain()).next_back()?, words(pair[1].plain()).next()?);
            (!start.is_empty() && !end.is_empty()).then(|| start.to_owned() + end)
        };
        let cut_words: Vec<String> = lines.windows(2).filter(is_cut).filter_map(halves).collect();
        let known: HashSet<&str> =
            lines.iter().flat_map(|line| words(line.plain())).filter(|word| word.len() >= MIN_WORD_BYTES).collect();
        let is_known = |word: &&String| word.contains(char::is_alphabetic) && known.contains(word.as_str());
        let found = cut_words.iter().filter(is_known).count();
        (found >= MIN_CUT_WORDS.min(cut_words.len()).max(1) && found * 5 >= cut_words.len()).then_some(width)
    }

    pub fn is_filled_by(self, line: &LineBuffer) -> bool {
        line.written.len() >= self.0 && widths(line).contains(&self.0)
    }
}
