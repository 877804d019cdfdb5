//! Samples a log for the facts that every chunk's scan needs: its line ends, formats and dates.

use logpleat_model::{ParseOptions, format};

use super::{PARSE_LIMIT, routes::Routes, time_profile::TimeProfile};
use crate::read::{
    record::{LineBuffer, RecordParser, UserOption},
    source::{ReadError, Source},
    text::{self, content},
};

/// A log up to this size is sampled whole. A larger log is sampled in evenly spaced pieces.
pub const SAMPLE_BYTES: u64 = 1 << 20;
const SAMPLE_PIECES: u64 = 8;
const PIECE_BYTES: u64 = 48 << 10;
const BOM: &[u8] = b"\xef\xbb\xbf";

/// Why a file could not be opened as a log. `Display` gives a message for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// The file is empty, binary or an archive.
    #[error(transparent)]
    NotText(#[from] content::NotText),
    /// The file could not be read, or the parse options are invalid.
    #[error(transparent)]
    Read(#[from] ReadError),
}

#[derive(Clone, Debug)]
pub struct Profile {
    /// The offset of the first line, after any byte order mark.
    pub start: u64,
    pub terminator: u8,
    pub parser: RecordParser,
    pub timing: TimeProfile,
    pub routes: Routes,
    /// The user's overrides.
    pub options: ParseOptions,
    pub matches: Vec<OptionMatch>,
}

/// How many lines of the sample one of the user's options matches.
#[derive(Clone, Debug)]
pub struct OptionMatch {
    option: UserOption,
    pub lines: u32,
    sampled: u32,
}

impl OptionMatch {
    pub fn sentence(&self) -> String {
        let (name, sampled) = (self.option.name(), format::count(self.sampled, "line"));
        match self.lines {
            0 => format!("The {name} matches none of the {sampled} tried. Check it."),
            lines => format!("The {name} matches {} of the {sampled} tried.", format::number(lines)),
        }
    }
}

impl Profile {
    pub fn sniff(pieces: &Sample, options: &ParseOptions) -> Result<Self, OpenError> {
        let head = pieces[0].strip_prefix(BOM).unwrap_or(&pieces[0]);
        if head.is_empty() {
            return Err(content::NotText::Empty.into());
        }
        let has = |byte: u8| pieces.iter().any(|piece| memchr::memchr(byte, piece).is_some());
        let terminator = if has(b'\r') && !has(b'\n') { b'\r' } else { b'\n' };
        // The later pieces start in the middle of a line.
        let later = pieces[1..].iter().flat_map(|piece| text::split_lines(piece, terminator).skip(1));
        let lines: Vec<LineBuffer> = text::split_lines(head, terminator)
            .chain(later)
            .map(|(_, line)| LineBuffer::decode(&line[..line.len().min(PARSE_LIMIT)]))
            .filter(|line| !line.plain().trim_ascii().is_empty())
            .collect();

        let mut parser = RecordParser::new(options).map_err(|error| ReadError(error.to_string()))?;
        parser.learn(&lines);
        let timing = TimeProfile::sniff(&mut parser, &lines, options);
        let routes = Routes::learn(&lines, &parser);
        let count = |option| {
            let matching = lines.iter().filter(|line| parser.parse(line).used_options.contains(option));
            OptionMatch { option, lines: matching.count() as u32, sampled: lines.len() as u32 }
        };
        let (start, matches) =
            ((pieces[0].len() - head.len()) as u64, parser.given_options().iter().map(count).collect());
        Ok(Self { start, terminator, parser, timing, routes, options: options.clone(), matches })
    }
}

/// Evenly spaced pieces of a log. The first is its start.
pub type Sample = Vec<Vec<u8>>;

pub fn sample(source: &dyn Source) -> Result<Sample, ReadError> {
    let size = source.size();
    let (count, length) = if size <= SAMPLE_BYTES { (1, size) } else { (SAMPLE_PIECES, PIECE_BYTES) };
    let read = |index: u64| {
        let (start, mut piece) = ((size - length) * index / (count - 1).max(1), Vec::new());
        source.read_range(start..start + length, &mut piece).map(|()| piece)
    };
    (0..count).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sniff(log: &str) -> Profile {
        Profile::sniff(&vec![log.into()], &ParseOptions::default()).unwrap()
    }

    #[test]
    fn a_quote_is_seen_through_only_when_it_is_one() {
        let (line, quote_of) = ("I0102 03:04:05.000006 1 a.go:1] up", |log: &str| sniff(log).parser.quote);
        for quote in [">", "> ", "> > ", "| ", "  # "] {
            assert_eq!(quote_of(&format!("Hello,\n{quote}{line}\n{}\n{quote}  {line}\nBye", quote.trim_end())), quote);
        }
        assert_eq!(quote_of("> only\n> text\n"), "> ");
        for unquoted in ["< old\n> new\n> newer\n", &format!("{line}\n{line}\n> {line}\n"), "# a\n# b\n"] {
            assert_eq!(quote_of(unquoted), "");
        }
    }

    #[test]
    fn a_lone_cr_ends_lines_only_in_a_file_without_lf() {
        assert_eq!([sniff("a\rb\r").terminator, sniff("a\rb\n").terminator], *b"\r\n");
    }
}
