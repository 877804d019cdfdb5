//! A [`HeaderLayout`] says where the time and the level stand in a header, and parses lines by that.

use std::ops::{Range, RangeInclusive};

use logpleat_model::Level;
use smallvec::SmallVec;

use super::{
    columns::ColumnEnd,
    token::{SPACE, Token, header_part, tokens},
};
use crate::read::record::{
    Record, Value,
    format::header,
    keys::is_call_site,
    level,
    pairs::{is_number, key},
    time::{DateOptions, Day, Timestamp},
};

/// Padding may indent a header by this much. A line that is indented further is code or a continuation.
pub const MAX_INDENT: usize = 3;
const NAME_KEYS: [&str; 6] = ["name", "name2", "name3", "name4", "name5", "name6"];
const OPENERS: [char; 4] = ['[', '(', '<', '{'];
const CLOSERS: [char; 4] = [']', ')', '>', '}'];

#[derive(Clone, Debug, Default)]
pub struct HeaderLayout {
    /// Where the first time stands.
    pub time: Option<TimePosition>,
    /// The column of the last time, in a header that has several.
    pub last_time_column: u8,
    pub level: Option<LevelPosition>,
    /// The columns between the time or level and the message.
    pub ends: Vec<ColumnEnd>,
    /// The time stands in a sentence, which stays whole as the message.
    pub is_prose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimePosition {
    pub column: u8,
    is_bracketed: bool,
    has_year: bool,
    has_day: bool,
}

impl TimePosition {
    pub fn of(token: &Token) -> Option<Self> {
        let time = token.time?;
        let has_year = matches!(time.day, Day::Dated(_));
        Some(Self { column: token.column, is_bracketed: token.depth > 0, has_year, has_day: time.has_day() })
    }
}

#[derive(Clone, Debug)]
pub struct LevelPosition {
    pub style: LevelStyle,
    pub columns: RangeInclusive<u8>,
}

/// How a level is written: the delimiters around it, and its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LevelStyle {
    pub before: u8,
    pub after: u8,
    pub case: LevelCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LevelCase {
    /// A name in brackets, where loggers mix cases: `[ERROR]`, `[Warning]`.
    Any,
    Upper,
    Capitalised,
    Lower,
    /// An abbreviation of one or two letters.
    Letter,
}

impl LevelStyle {
    /// The level that `token` could name, and how it is written.
    pub fn of(line: &str, token: &Token) -> Option<(Level, Self)> {
        let word = &line[token.range.clone()];
        let level = level::from_level_column(word)?;
        let (before, after) = (token.before(line), token.after(line));
        let is_in_brackets = OPENERS.contains(&before.into()) && CLOSERS.contains(&after.into());
        let case = match word {
            _ if word.len() <= 2 => LevelCase::Letter,
            _ if is_in_brackets => LevelCase::Any,
            _ if !word.contains(char::is_lowercase) => LevelCase::Upper,
            _ if word.starts_with(char::is_uppercase) => LevelCase::Capitalised,
            _ => LevelCase::Lower,
        };
        // These are parts of a file name or a path: `error.log`, `D:\build`.
        let rest = &line[token.range.end..];
        let is_in_path = after == b'\\' || after == b'.' || rest.starts_with(":\\") || rest.starts_with(":/");
        (!is_in_path).then_some((level, Self { before, after, case }))
    }

    pub fn is_delimited(self) -> bool {
        self.before != SPACE && self.after != SPACE
    }
}

/// The time and the level that a layout found in a line.
#[derive(Default)]
pub struct HeaderMatch {
    pub time: Option<Timestamp>,
    pub level: Option<Level>,
    /// The bytes of each time and of the level, in order.
    ranges: SmallVec<[Range<usize>; 3]>,
    /// How many brackets are open after the last of those.
    depth: u8,
}

impl HeaderMatch {
    pub fn end(&self) -> usize {
        self.ranges.last().map_or(0, |range| range.end)
    }
}

impl HeaderLayout {
    pub fn find(&self, line: &str, dates: DateOptions) -> Option<HeaderMatch> {
        if line.starts_with('\t') || line.bytes().take_while(|&byte| byte == b' ').count() > MAX_INDENT {
            return None;
        }
        let last_column = self.last_time_column.max(self.level.as_ref().map_or(0, |level| *level.columns.end()));
        let mut found = HeaderMatch::default();
        for token in
            tokens(header_part(line), dates, self.last_time_column).take_while(|token| token.column <= last_column)
        {
            match (token.time, &self.level) {
                (Some(_), _) if found.time.is_none() && TimePosition::of(&token) != self.time => return None,
                // Of several times, the first with a fraction of a second is the best.
                (Some(time), _) => {
                    found.time = found.time.filter(|first| first.is_precise() || !time.is_precise()).or(Some(time));
                }
                (None, Some(position)) if found.level.is_none() && position.columns.contains(&token.column) => {
                    match LevelStyle::of(line, &token) {
                        Some((level, style)) if style == position.style => found.level = Some(level),
                        _ => continue,
                    }
                }
                _ => continue,
            }
            found.ranges.push(token.range);
            found.depth = token.depth;
            if self.is_complete(&found) && token.column >= self.last_time_column {
                break;
            }
        }
        self.is_complete(&found).then_some(found)
    }

    fn is_complete(&self, found: &HeaderMatch) -> bool {
        found.time.is_some() == self.time.is_some() && found.level.is_some() == self.level.is_some()
    }

    pub fn parse<'a>(&self, line: &'a str, record: &mut Record<'a>, dates: DateOptions) -> Option<()> {
        let found = self.find(line, dates)?;
        if self.is_prose {
            (record.time, record.message) = (found.time, Value::plain(line));
            return Some(());
        }
        let (in_brackets, rest) = split_after_brackets(&line[found.end()..], found.depth);
        // A time that follows at once is part of another header, which the "log lines" format reads.
        if found.time.is_none() && Timestamp::parse(rest.trim_start_matches([' ', '\t', '[', ':']), dates).is_some() {
            return None;
        }
        (record.time, record.level) = (found.time, found.level);
        let mut start = 0;
        for range in &found.ranges {
            add_names(&line[start..range.start], record);
            start = range.end;
        }
        add_names(in_brackets, record);
        // What is stuck to the level is punctuation, and the spaces after it are padding.
        let rest = rest.trim_start_matches(['!', ',', ';', '=', '"', '*', '>', '/']);
        let rest = rest.strip_prefix([':', '-', '\t']).unwrap_or(rest);
        let is_padded = found.depth == 0 && found.level.is_some();
        let rest = if is_padded { rest.trim_start_matches(' ') } else { rest };
        header::read_names_and_message(rest, record, &self.ends);
        Some(())
    }
}

/// Splits `text` after the bracket that closes the `depth` open ones.
fn split_after_brackets(text: &str, depth: u8) -> (&str, &str) {
    let mut open = i32::from(depth);
    let is_last = |character: char| {
        open += i32::from(OPENERS.contains(&character)) - i32::from(CLOSERS.contains(&character));
        open == 0
    };
    if depth == 0 { ("", text) } else { text.split_once(is_last).unwrap_or(("", text)) }
}

/// Names a value of a header after what it looks like, because the log does not say what it is.
fn add_by_form<'a>(value: &'a str, record: &mut Record<'a>) {
    let is_made_of = |others: &str, test: fn(&char) -> bool| {
        value.chars().all(|character| test(&character) || others.contains(character))
    };
    match value.split_once('-') {
        // `TID-4f2a` says what it is.
        Some((prefix, _)) if prefix.len() <= 4 && prefix.ends_with("ID") => record.add(prefix, value),
        _ if value.matches('.').count() == 3 && is_made_of(".:", char::is_ascii_digit) => {
            record.add_under_first_free(&["address", "address2"], value)
        }
        _ if value.len() >= 8 && is_made_of("-", char::is_ascii_hexdigit) => {
            record.add_under_first_free(&["id", "id2", "id3"], value)
        }
        _ if value.len() > 2 && is_made_of("_", char::is_ascii_uppercase) => {
            record.add_under_first_free(&["category", "category2"], value)
        }
        _ => record.add_under_first_free(&NAME_KEYS, value),
    }
}

/// Adds the words and bracketed groups of a part of a header as fields.
fn add_names<'a>(mut text: &'a str, record: &mut Record<'a>) {
    let is_punctuation = |character: char| " \t|-:,;/.=\"*#".contains(character) || CLOSERS.contains(&character);
    loop {
        text = text.trim_start_matches(is_punctuation);
        let is_bracketed = text.starts_with(OPENERS);
        let (written, rest) = match text {
            "" => return,
            // A bracket that is still open holds the level too, as in `[Server thread/INFO]`.
            _ if is_bracketed => match split_after_brackets(&text[1..], 1) {
                ("", rest) if rest.len() + 1 == text.len() => (rest, ""),
                parts => parts,
            },
            _ => text.split_at(text.find([' ', '\t', '|', ',', ';', '[', ']']).unwrap_or(text.len())),
        };
        let name = written.trim_matches([' ', '\t', '|', ':', '/', '.', '"']);
        // A name that is joined to the level is the logger: `shop.ERROR`, `Shop: Error:`.
        let is_before_level = rest.trim_ascii().is_empty() && written.ends_with(['.', ':']);
        match key(name) {
            Some((key, value)) if !value.contains(' ') => record.add(key, value),
            _ if is_number(name) => record.add_under_first_free(&["id", "id2", "id3"], name),
            _ if is_bracketed || is_before_level || is_call_site(name) || header::is_logger(name) => {
                record.add_name(name, is_bracketed);
            }
            _ => add_by_form(name, record),
        }
        text = rest;
    }
}
