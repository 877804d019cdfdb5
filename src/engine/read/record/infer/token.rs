//! Splits the start of a line into times and words, each with its column and the punctuation around it.

use std::ops::Range;

use crate::read::record::time::{DateOptions, Timestamp};

const MAX_BYTES: usize = 300;
/// No header has more columns than this.
pub const MAX_COLUMN: u8 = 12;
/// Stands for any neighbour that is not a delimiter.
pub const SPACE: u8 = b' ';
pub const LINE_START: u8 = b'^';

/// A time, or a run of letters and digits.
#[derive(Clone, Debug)]
pub struct Token {
    pub range: Range<usize>,
    /// Columns are parted by white space and bars. A time or a bracketed group is one column, whatever it holds.
    pub column: u8,
    /// How many brackets are open around the token.
    pub depth: u8,
    pub time: Option<Timestamp>,
}

impl Token {
    /// The delimiter on the token's left, looking past padding.
    pub fn before(&self, line: &str) -> u8 {
        let before = &line.as_bytes()[..self.range.start];
        let is_padded = before.ends_with(b" ");
        match before.iter().rfind(|&&byte| byte != b' ') {
            None => LINE_START,
            Some(&byte @ (b'[' | b'(' | b'<' | b'{' | b'|' | b':' | b'\t' | b';')) => byte,
            Some(&byte @ (b'/' | b'.' | b'=' | b'-' | b',' | b'"' | b'*' | b'#')) if !is_padded => byte,
            Some(_) => SPACE,
        }
    }

    /// The delimiter on the token's right, looking past padding.
    pub fn after(&self, line: &str) -> u8 {
        let after = &line.as_bytes()[self.range.end..];
        let is_padded = after.starts_with(b" ");
        match after.iter().find(|&&byte| byte != b' ') {
            Some(&byte @ (b']' | b')' | b'>' | b'}' | b'|' | b':' | b'\t' | b';')) => byte,
            Some(&byte @ (b'/' | b'.' | b'=' | b'-' | b',' | b'"' | b'*' | b'!' | b'\\')) if !is_padded => byte,
            _ => SPACE,
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Yields the tokens of `line` as far as a header could reach. Times are looked for up to `last_time_column`.
pub fn tokens(line: &str, dates: DateOptions, last_time_column: u8) -> impl Iterator<Item = Token> {
    let bytes = line.as_bytes();
    let (mut at, mut column, mut depth) = (bytes.len() - line.trim_ascii_start().len(), 0, 0_u8);
    // The column has ended, so the next token or bracket starts a new one.
    let mut has_ended = false;
    std::iter::from_fn(move || {
        while at < bytes.len().min(MAX_BYTES) {
            let (start, byte) = (at, bytes[at]);
            if is_in_word(byte) || b"[(<{".contains(&byte) {
                column += u8::from(std::mem::take(&mut has_ended));
            }
            if column > MAX_COLUMN {
                return None;
            }
            if is_in_word(byte) {
                let time = if column <= last_time_column { time_at(line, start, column, dates) } else { None };
                at = time.map_or_else(
                    || start + bytes[start..].iter().take_while(|&&byte| is_in_word(byte)).count(),
                    |(_, rest)| line.len() - rest.len(),
                );
                return Some(Token { range: start..at, column, depth, time: time.map(|(time, _)| time) });
            }
            match byte {
                b'[' | b'(' | b'<' | b'{' => depth = depth.saturating_add(1),
                b']' | b')' | b'>' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            has_ended |= depth == 0 && b" \t|])>}".contains(&byte);
            at += 1;
        }
        None
    })
}

fn time_at(line: &str, at: usize, column: u8, dates: DateOptions) -> Option<(Timestamp, &str)> {
    let (before, text) = line.split_at(at);
    if before.trim_ascii_end() == "["
        && let Some(uptime) = Timestamp::parse_uptime(text).filter(|(_, rest)| rest.starts_with(']'))
    {
        return Some(uptime);
    }
    if let Some(elapsed) = dates.elapsed.filter(|elapsed| elapsed.column == column) {
        return elapsed_at(line, at)
            .filter(|&(_, _, is_ticks)| is_ticks == elapsed.is_ticks)
            .map(|(time, rest, _)| (time, rest));
    }
    let (time, rest) = Timestamp::parse(text, dates.accepting_epoch())?;
    // The end of a MAC or IPv6 address looks like a time of day, and the end of a name may look like a Unix time.
    let is_formatted = !text[..text.len() - rest.len()].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let is_in_name = before.ends_with([':', '.', '-']) && !(time.has_day() && is_formatted);
    (!is_in_name && !rest.starts_with(char::is_alphanumeric)).then_some((time, rest))
}

/// The part of a line in which a header could be. None reaches into a JSON object.
pub fn header_part(line: &str) -> &str {
    let head = &line.as_bytes()[..line.len().min(MAX_BYTES)];
    memchr::memchr_iter(b'{', head).find(|&at| line[at + 1..].starts_with('"')).map_or(line, |at| &line[..at])
}

/// Reads a number that stands by itself as an elapsed time. Also returns whether it is whole.
pub fn elapsed_at(line: &str, at: usize) -> Option<(Timestamp, &str, bool)> {
    let (before, text) = line.split_at(at);
    let (time, rest) = Timestamp::parse_elapsed(text)?;
    let is_whole = !text[..text.len() - rest.len()].contains('.');
    let rest = rest.strip_prefix(if is_whole { "ms" } else { "s" }).unwrap_or(rest);
    let is_alone = (before.is_empty() || before.ends_with([' ', '\t', '[', '(', '<', '|', '+']))
        && (rest.starts_with([' ', '\t', ']', ')', '>', '|']) || rest.starts_with(": "));
    is_alone.then_some((time, rest, is_whole))
}

/// The first time among the columns that `text` starts with, and its place.
pub fn first_time(text: &str, dates: DateOptions) -> Option<(Timestamp, Range<usize>)> {
    tokens(text, dates, MAX_COLUMN).find_map(|token| Some((token.time?, token.range)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_or_a_bracketed_group_is_one_column() {
        let line = "[Mar 1 10:00:00][tray 2/WARN ] - oven|INFO  lit";
        let describe = |token: Token| {
            let (before, after) = (char::from(token.before(line)), char::from(token.after(line)));
            format!("{}:{before}{}{after}", token.column, &line[token.range])
        };
        assert_eq!(
            tokens(line, DateOptions::default(), MAX_COLUMN).map(describe).collect::<Vec<_>>(),
            ["0:[Mar 1 10:00:00]", "1:[tray ", "1: 2/", "1:/WARN]", "2: oven|", "3:|INFO ", "4: lit "]
        );
    }
}
