//! Turns repeated reads of a growing file into its new lines. The command and the page do the reading.

use std::mem;

use crate::{
    framing::{Framing, Head},
    served::{FeedStatus, Restart},
};

/// A file that was truncated may have grown past its old size by the next look, so its last bytes are compared.
const COMPARED_BYTES: usize = 256;

/// How far one file has been read. It gives whole lines, so that the lines of several files can be mixed.
#[derive(Default)]
pub struct Tail {
    offset: u64,
    /// The bytes just before `offset`.
    last_bytes: Vec<u8>,
    head: Head,
    half_line: Vec<u8>,
    progress: LineProgress,
    /// The file's byte order mark would land in the middle of the log.
    skips_byte_order_mark: bool,
    /// The file took the name of another, which is reported before its first bytes.
    is_new_at_path: bool,
}

/// A log with no line feed, such as one JSON array, is split by the engine. So its bytes are not held back.
#[derive(Clone, Copy, Default, PartialEq)]
enum LineProgress {
    #[default]
    NothingGiven,
    InFirstLine,
    WholeLines,
}

impl Tail {
    /// Where the next read must start.
    pub fn read_offset(&self) -> u64 {
        self.offset - self.last_bytes.len() as u64
    }

    /// How much of the file has been taken.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn has_half_line(&self) -> bool {
        !self.half_line.is_empty()
    }

    /// Takes what a read at [`Tail::read_offset`] gave, and returns the bytes to add to the log.
    pub fn take(&mut self, read: &[u8], status: &mut FeedStatus) -> Vec<u8> {
        let Some(new) = read.strip_prefix(&self.last_bytes[..]) else { return self.start_again(status) };
        if new.is_empty() {
            return Vec::new();
        }
        if mem::take(&mut self.is_new_at_path) {
            status.restart = Some((Restart::Rotated, status.lines));
        }
        // A later hole must not make the text look like UTF-16.
        if status.lines == 0 {
            self.head.extend(new);
        }
        let framing = self.head.framing();
        let new = &new[..new.len() - new.len() % framing.line_feed().len()];
        let taken = &read[..self.last_bytes.len() + new.len()];
        self.last_bytes = taken[taken.len().saturating_sub(COMPARED_BYTES)..].to_vec();
        self.offset += new.len() as u64;

        let text = match mem::take(&mut self.skips_byte_order_mark) {
            true => new.strip_prefix(framing.byte_order_mark()).unwrap_or(new),
            false => new,
        };
        let lines = self.whole_lines(without_nuls(text, framing), framing);
        status.count_lines(framing.count_lines(&lines));
        lines
    }

    fn whole_lines(&mut self, mut text: Vec<u8>, framing: Framing) -> Vec<u8> {
        match framing.lines_end(&text) {
            Some(end) => {
                self.progress = LineProgress::WholeLines;
                let rest = text.split_off(end);
                [mem::replace(&mut self.half_line, rest), text].concat()
            }
            None if self.progress == LineProgress::WholeLines || text.is_empty() => {
                self.half_line.extend(text);
                Vec::new()
            }
            None => {
                self.progress = LineProgress::InFirstLine;
                text
            }
        }
    }

    /// Returns the half-written line with a line end, because the rest of it is not going to come.
    pub fn end_line(&mut self, status: &mut FeedStatus) -> Vec<u8> {
        let was_in_first_line = self.progress == LineProgress::InFirstLine;
        if !was_in_first_line && !self.has_half_line() {
            return Vec::new();
        }
        self.progress = LineProgress::WholeLines;
        status.count_lines(1);
        [&mem::take(&mut self.half_line)[..], self.head.framing().line_feed()].concat()
    }

    /// Starts on the file that has taken this one's name. Also returns bytes that must be added to the log first.
    pub fn successor(&mut self, status: &mut FeedStatus) -> (Self, Vec<u8>) {
        let line_end = if self.progress == LineProgress::InFirstLine { self.end_line(status) } else { Vec::new() };
        self.progress = LineProgress::WholeLines;
        (Self { is_new_at_path: true, ..self.rewound() }, line_end)
    }

    fn start_again(&mut self, status: &mut FeedStatus) -> Vec<u8> {
        let last_line = self.end_line(status);
        status.restart = Some((Restart::Truncated, status.lines));
        *self = self.rewound();
        last_line
    }

    fn rewound(&self) -> Self {
        Self {
            head: self.head.clone(),
            progress: self.progress,
            skips_byte_order_mark: self.offset > 0 || self.skips_byte_order_mark,
            ..Self::default()
        }
    }
}

/// A writer that does not append goes on at its old offset after a truncation, which leaves a hole of NULs.
fn without_nuls(text: &[u8], framing: Framing) -> Vec<u8> {
    if framing == Framing::Compressed || !text.contains(&0) {
        return text.to_vec();
    }
    let units = text.chunks_exact(framing.line_feed().len());
    units.filter(|unit| unit.iter().any(|&byte| byte != 0)).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Follows a file through these contents, a few bytes at a time.
    fn follow(contents: &[&[u8]]) -> (Vec<u8>, FeedStatus) {
        let (mut tail, mut status, mut log) = (Tail::default(), FeedStatus::default(), Vec::new());
        for content in contents {
            for _ in 0..content.len() / 10 + 3 {
                let rest = content.get(tail.read_offset() as usize..).unwrap_or_default();
                log.extend(tail.take(&rest[..rest.len().min(COMPARED_BYTES + 11)], &mut status));
            }
        }
        (log, status)
    }

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn the_hole_that_a_truncation_leaves_is_never_fed() {
        let holed = |hole: usize, text: &str| [&vec![0; hole][..], text.as_bytes()].concat();
        let (log, status) = follow(&[&holed(701, "one\n"), b"", &holed(705, "two\n"), &holed(709, "three\n")]);
        assert_eq!((&log[..], status.restart), (&b"one\ntwo\nthree\n"[..], Some((Restart::Truncated, 2))));
    }

    #[test]
    fn a_half_line_waits_for_its_end_or_for_a_truncation() {
        assert_eq!(follow(&[b"one\ntw"]).0, b"one\n");
        assert_eq!(follow(&[b"one\ntw", b"one\ntwo\n"]).0, b"one\ntwo\n");
        assert_eq!(follow(&[b"one\ntw", b"three, and longer\n"]).0, b"one\ntw\nthree, and longer\n");
    }

    #[test]
    fn utf_16_stays_aligned_and_has_one_byte_order_mark() {
        let (first, second) = (utf16("\u{feff}one\ntw"), utf16("\u{feff}上\n"));
        let holed = [vec![0; second.len()], utf16("four\n")].concat();
        let (log, status) = follow(&[&first[..9], &first, &second, &holed]);
        assert_eq!((log, status.lines), (utf16("\u{feff}one\ntw\n上\nfour\n"), 4));
    }

    #[test]
    fn a_compressed_file_and_one_without_line_feeds_are_given_whole() {
        for content in [&b"\x1f\x8b\x08\0\0\nrest\0\0"[..], br#"[{"a":1},{"a":2}]"#] {
            assert_eq!(follow(&[&content[..4], content]).0, content);
        }
    }
}
