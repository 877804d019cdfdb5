//! Stream filters for input that would otherwise be one huge line: NUL padding, a JSON array, or minified XML.

use std::io::{self, BufRead, Read};

/// A shorter run of NULs needs no filter, because `escapes::strip` removes it from its line.
const LONG_NUL_RUN: [u8; 4096] = [0; 4096];

pub fn has_long_nul_run(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, &LONG_NUL_RUN).is_some()
}

/// Drops NUL bytes. Rotating a log that is still being written leaves them where its old lines were.
pub struct WithoutNuls(pub Box<dyn Read>);

impl Read for WithoutNuls {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (read, mut kept) = (self.0.read(buffer)?, 0);
            for at in 0..read {
                buffer[kept] = buffer[at];
                kept += usize::from(buffer[at] != 0);
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

pub fn is_one_line_array(head: &[u8]) -> bool {
    let text = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii();
    text.strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{\"")) && !text.contains(&b'\n')
}

/// Turns each comma between an array's elements into a line end.
pub struct ElementLines {
    array: Box<dyn Read>,
    nesting: JsonNesting,
}

impl ElementLines {
    pub fn new(array: Box<dyn Read>) -> Self {
        Self { array, nesting: JsonNesting::default() }
    }
}

impl Read for ElementLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.array.read(buffer)?;
        for byte in &mut buffer[..read] {
            if self.nesting.add(*byte) && *byte == b',' {
                *byte = b'\n';
            }
        }
        Ok(read)
    }
}

pub fn is_one_line_report(head: &[u8]) -> bool {
    let first_lines = head.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
    head.starts_with(b"<") && memchr::memmem::find(&head[..first_lines], b"><testcase ").is_some()
}

/// Starts a line at each element of a JUnit report that is written without line ends.
pub struct ReportLines {
    report: io::BufReader<Box<dyn Read>>,
    ready: io::Cursor<Vec<u8>>,
}

impl ReportLines {
    pub fn new(report: Box<dyn Read>) -> Self {
        Self { report: io::BufReader::new(report), ready: io::Cursor::default() }
    }
}

impl Read for ReportLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            let mut piece = Vec::new();
            self.report.by_ref().take(1 << 20).read_until(b'>', &mut piece)?;
            let is_at_tag = piece.ends_with(b">") && self.report.fill_buf()?.starts_with(b"<");
            piece.extend((is_at_tag && !self.report.fill_buf()?.starts_with(b"<!")).then_some(b'\n'));
            self.ready = io::Cursor::new(piece);
        }
        self.ready.read(buffer)
    }
}

/// Tracks the brace depth of JSON, one byte at a time.
#[derive(Default)]
pub struct JsonNesting {
    open: i32,
    in_string: bool,
    escaped: bool,
}

impl JsonNesting {
    /// Consumes `byte`, and returns whether the position after it is outside every object and string.
    pub fn add(&mut self, byte: u8) -> bool {
        match (self.in_string, std::mem::take(&mut self.escaped), byte) {
            (true, false, b'\\') => self.escaped = true,
            (_, false, b'"') => self.in_string ^= true,
            (false, _, b'{') => self.open += 1,
            (false, _, b'}') => self.open -= 1,
            _ => {}
        }
        self.open <= 0 && !self.in_string
    }

    pub fn add_all(&mut self, text: &str) -> bool {
        text.bytes().fold(false, |_, byte| self.add(byte))
    }
}
