//! The columns between a header's time or level and its message, such as a logger or a thread.

use foldhash::HashSet;

use crate::read::record::{
    Record,
    pairs::{is_number, word},
};

const MAX_COLUMNS: usize = 3;
const MIN_LINES: usize = 4;

/// How a column is told from the text after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnEnd {
    Number,
    /// The column is in these brackets.
    Brackets(char, char),
    /// The column is one word, and a square bracket starts the next.
    BeforeBracket,
    /// This text follows, after at most this many words.
    Mark(&'static str, usize),
}

const COLUMN_ENDS: [ColumnEnd; 11] = [
    ColumnEnd::Mark("|", 1),
    ColumnEnd::Mark("\t", 1),
    ColumnEnd::Mark(";", 1),
    ColumnEnd::Mark(",", 1),
    ColumnEnd::Number,
    ColumnEnd::Brackets('[', ']'),
    ColumnEnd::Brackets('(', ')'),
    ColumnEnd::BeforeBracket,
    ColumnEnd::Mark("  ", 1),
    ColumnEnd::Mark(" - ", 2),
    ColumnEnd::Mark(": ", 2),
];

impl ColumnEnd {
    /// Splits `text` into the column and the rest.
    fn split(self, text: &str) -> Option<(&str, &str)> {
        let text = text.trim_ascii_start();
        let (name, rest) = match self {
            Self::Number => Some(word(text)).filter(|(number, _)| is_number(number.trim_start_matches('-')))?,
            Self::Brackets(open, close) => {
                let mut depth = 1;
                let is_last = |character: char| {
                    depth += i32::from(character == open) - i32::from(character == close);
                    depth == 0
                };
                let (name, rest) = text.strip_prefix(open)?.split_once(is_last)?;
                (name, rest.strip_prefix(':').unwrap_or(rest))
            }
            Self::BeforeBracket => Some(word(text)).filter(|(_, rest)| rest.starts_with('['))?,
            Self::Mark(mark, words) => {
                text.split_once(mark).filter(|(name, _)| name.trim_ascii().split(' ').count() <= words)?
            }
        };
        // A comma and a space are prose.
        let is_prose = matches!(self, Self::Mark("," | ";", _)) && rest.starts_with(' ');
        (!is_prose).then(|| (name.trim_ascii(), rest.trim_ascii_start()))
    }
}

/// Adds the columns that `text` starts with to `record` as fields, and returns the message after them.
pub fn take<'a>(ends: &[ColumnEnd], mut text: &'a str, record: &mut Record<'a>) -> &'a str {
    for end in ends {
        let Some((name, rest)) = end.split(text) else { break };
        record.add_name(name, matches!(end, ColumnEnd::Brackets(..)));
        text = rest;
    }
    text
}

/// Finds the columns that nine in ten of `messages` start with. The text after a column must vary, or else the column
/// is only the start of one repeated message.
pub fn learn(mut messages: Vec<&str>) -> Vec<ColumnEnd> {
    let mut ends = Vec::new();
    while ends.len() < MAX_COLUMNS {
        let split_all = |end: ColumnEnd| {
            let rests: Vec<&str> = messages.iter().filter_map(|message| Some(end.split(message)?.1)).collect();
            let first_words: HashSet<&str> =
                rests.iter().map(|rest| word(rest).0).filter(|first| !first.starts_with(char::is_numeric)).collect();
            let is_sure = matches!(end, ColumnEnd::Mark("|" | "\t", _));
            let is_varied = is_sure || first_words.len() >= MIN_LINES;
            (rests.len() * 10 >= messages.len() * 9 && rests.len() >= MIN_LINES && is_varied).then_some((end, rests))
        };
        let Some((end, rests)) = COLUMN_ENDS.into_iter().find_map(split_all) else { break };
        ends.push(end);
        messages = rests;
    }
    // Unless the brackets are a column too, the word before them begins the message.
    ends.pop_if(|last| *last == ColumnEnd::BeforeBracket);
    ends
}
