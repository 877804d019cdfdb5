//! Sniffing: what must be known about a whole log before any chunk of it can be scanned.

use std::collections::BTreeMap;

use super::{PARSE_LIMIT, year};
use crate::{
    record::{Record, time::Calendar},
    source::{ReadError, Source},
    text::{self, content, escapes},
};

/// A log up to this size is sampled whole; of a larger one, this much in even pieces.
const SAMPLE_BYTES: u64 = 1 << 20;
const SAMPLE_PIECES: u64 = 8;
const HEAD_BYTES: usize = 8192;
const PREFIX_SAMPLE_LINES: usize = 1000;
const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    NotText(#[from] content::NotText),
    #[error(transparent)]
    Read(#[from] ReadError),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The offset of the first line, after any byte order mark.
    pub start: u64,
    pub terminator: u8,
    /// What a mail or a ticket put before the lines, such as `> `.
    pub quote: String,
    pub calendar: Calendar,
}

impl Profile {
    pub(super) fn sniff(source: &dyn Source) -> Result<Self, OpenError> {
        let pieces = sample(source)?;
        let head = pieces[0].strip_prefix(BOM).unwrap_or(&pieces[0]);
        content::check(&head[..head.len().min(HEAD_BYTES)])?;

        let has = |byte: u8| pieces.iter().any(|piece| memchr::memchr(byte, piece).is_some());
        let terminator = if has(b'\r') && !has(b'\n') { b'\r' } else { b'\n' };
        // The later pieces start in the middle of a line.
        let later = pieces[1..].iter().flat_map(|piece| text::split_lines(piece, terminator).skip(1));
        let lines: Vec<String> = text::split_lines(head, terminator)
            .chain(later)
            .map(|(_, line)| escapes::strip(&text::decode(&line[..line.len().min(PARSE_LIMIT)])).into_owned())
            .filter(|line| !line.trim_ascii().is_empty())
            .collect();

        let start = (pieces[0].len() - head.len()) as u64;
        let mut profile = Self { start, terminator, quote: shared_quote(&lines), ..Self::default() };
        profile.calendar = year::calendar(lines.iter().map(|line| profile.unquote(line)));
        Ok(profile)
    }

    pub fn unquote<'a>(&self, line: &'a str) -> &'a str {
        if self.quote.is_empty() {
            return line;
        }
        // Editors trim the space from a quoted blank line.
        line.strip_prefix(&self.quote).unwrap_or(if line == self.quote.trim_end() { "" } else { line })
    }

    /// `line` is without escape sequences.
    pub fn record<'a>(&self, line: &'a str) -> Record<'a> {
        Record::parse(self.unquote(line))
    }
}

fn sample(source: &dyn Source) -> Result<Vec<Vec<u8>>, ReadError> {
    let count = if source.size() <= SAMPLE_BYTES { 1 } else { SAMPLE_PIECES };
    let length = SAMPLE_BYTES / count;
    let read = |index: u64| {
        let start = source.size().saturating_sub(length) * index / (count - 1).max(1);
        let mut piece = Vec::new();
        source.read_range(start..start + length, &mut piece).map(|()| piece)
    };
    (0..count).map(read).collect()
}

/// The punctuation that many lines start with, if they read better without it.
fn shared_quote(lines: &[String]) -> String {
    let lines: Vec<&String> = lines.iter().step_by(lines.len() / PREFIX_SAMPLE_LINES + 1).collect();
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for line in &lines {
        let lead = &line[..line.bytes().take(12).take_while(|byte| b">|#;:/ \t".contains(byte)).count()];
        let marks = lead.trim_end().len();
        // The lines' own indentation follows the quote, so it counts both with and without one space.
        for length in (marks..=lead.len().min(marks + 1)).filter(|_| marks > 0) {
            *votes.entry(&lead[..length]).or_default() += 1;
        }
    }
    let Some((&bare, &count)) = votes.iter().max_by_key(|&(quote, &count)| (count, usize::MAX - quote.len())) else {
        return String::new();
    };
    let spaced = format!("{bare} ");
    let is_spaced =
        lines.iter().filter_map(|line| line.strip_prefix(bare)).all(|rest| rest.is_empty() || rest.starts_with(' '));
    let quote = if is_spaced { &spaced } else { bare };

    let headed = |quote: &str| {
        lines.iter().filter(|line| Record::parse(line.strip_prefix(quote).unwrap_or(line)).has_header()).count()
    };
    let reads_better = count * 10 >= lines.len() && headed(quote) > headed("") * 2;
    let is_quoted_text = bare.starts_with('>') && count * 10 >= lines.len() * 9;
    if reads_better || is_quoted_text { quote.to_owned() } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sniff(log: &str) -> Profile {
        Profile::sniff(&log.as_bytes().to_vec()).unwrap()
    }

    #[test]
    fn a_quote_is_seen_through_only_when_it_is_one() {
        let line = "I0102 03:04:05.000006 1 a.go:1] up";
        for quote in [">", "> ", "> > ", "| ", "  # "] {
            assert_eq!(
                sniff(&format!("Hello,\n{quote}{line}\n{}\n{quote}  {line}\nBye", quote.trim_end())).quote,
                quote
            );
        }
        assert_eq!(sniff("> only\n> text\n").quote, "> ");
        assert_eq!(sniff("< old\n> new\n> newer\n").quote, "");
        assert_eq!(sniff(&format!("{line}\n{line}\n> {line}\n")).quote, "");
        assert_eq!(sniff("# a\n# b\n").quote, "");
    }

    #[test]
    fn a_lone_cr_ends_lines_only_in_a_file_without_lf() {
        assert_eq!([sniff("a\rb\r").terminator, sniff("a\rb\n").terminator], *b"\r\n");
    }
}
