//! Packs and unpacks the log inside a link, as xz in base64url. An excerpt starts with a table of the lines that it
//! includes and omits.

use std::io::{self, Read, Write};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use logpleat_model::{LineNo, LinkError, Packing, format};
use lzma_rust2::{CheckType, XzOptions, XzReader, XzWriter};

use crate::{
    explore::view::PickedLines,
    read::{
        index::{Digest, Gap, MAX_LINES},
        source::ReadError,
        text,
    },
};

/// The most bytes that the log in a link may unpack to.
pub const MAX_LINK_BYTES: u64 = 64_000_000;
/// The most bytes that the log in an HTML file may unpack to.
pub const MAX_PAGE_BYTES: u64 = 256_000_000;

/// The encoder needs twelve times this in memory.
const MAX_DICTIONARY_BYTES: u64 = 8 << 20;
/// Enough for `xz -9`.
const MAX_DECODER_KB: u32 = 70 << 10;
const MAX_NOTE_BYTES: usize = 120;

pub struct Packer(XzWriter<Vec<u8>>);

impl Packer {
    /// Creates a packer for about `bytes` of text. `best_compression` packs like `xz -9`, which is many times slower.
    pub fn new(bytes: u64, best_compression: bool) -> io::Result<Self> {
        let mut options = XzOptions::with_preset(if best_compression { 9 } else { 2 });
        let lzma = &mut options.lzma_options;
        lzma.dict_size = bytes.next_power_of_two().clamp(1 << 16, MAX_DICTIONARY_BYTES) as u32;
        // Text has no alignment to exploit.
        lzma.pb = 0;
        options.set_check_sum_type(CheckType::Crc32);
        XzWriter::new(Vec::new(), options).map(Self)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    /// Returns a lower bound on the number of characters in the output so far.
    pub fn length(&self) -> usize {
        self.0.inner().len() / 3 * 4
    }

    pub fn finish(self) -> io::Result<String> {
        self.0.finish().map(|packed| URL_SAFE_NO_PAD.encode(packed))
    }
}

/// Builds an excerpt's table, with one line for each range: `+12` for included lines, and `-300 note` for omitted ones.
/// An empty line ends the table. The `digest` is the note of the first included range, where older releases ignore it.
pub fn excerpt_table(picked: &PickedLines, last_line: LineNo, mut digest: Option<&str>) -> String {
    let (mut table, mut next) = (String::new(), 1);
    for &(start, end) in picked.ranges.iter().chain([&(last_line + 1, last_line)]) {
        if next < start {
            table += format!("-{} {}", start - next, picked.note(next, start - 1)).trim_end();
            table.push('\n');
        }
        if start <= end {
            let note = digest.take().map(|digest| format!(" {digest}"));
            table += &format!("+{}{}\n", end - start + 1, note.unwrap_or_default());
        }
        next = end + 1;
    }
    table + "\n"
}

#[derive(Debug, Default)]
pub struct Unpacked {
    pub text: Vec<u8>,
    pub gaps: Vec<Gap>,
    pub digest: Option<Digest>,
}

/// Decodes a link's data. Fails if the data is damaged or too large.
pub fn unpack(data: &[u8], packing: Packing) -> Result<Unpacked, ReadError> {
    let damaged = || ReadError(LinkError::Damaged.to_string());
    let limit = if packing.in_page { MAX_PAGE_BYTES } else { MAX_LINK_BYTES };
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    let mut text = Vec::new();
    let reader = XzReader::new_mem_limit(&packed[..], false, MAX_DECODER_KB);
    reader.take(limit + 1).read_to_end(&mut text).map_err(|_| damaged())?;
    if text.len() as u64 > limit {
        return Err(ReadError(format!(
            "The log in this link unpacks to over {}, the limit. Ask for the log as a file.",
            format::size(limit)
        )));
    }
    if packing.excerpt {
        split_excerpt_table(text).ok_or_else(damaged)
    } else {
        Ok(Unpacked { text, ..Unpacked::default() })
    }
}

fn split_excerpt_table(mut text: Vec<u8>) -> Option<Unpacked> {
    let table_end = memchr::memmem::find(&text, b"\n\n")?;
    let (table, body) = (std::str::from_utf8(&text[..table_end]).ok()?, &text[table_end + 2..]);
    let mut line_ends = memchr::memchr_iter(b'\n', body);
    let (mut gaps, mut last_line, mut offset) = (Vec::<Gap>::new(), 0, 0);
    let digest = table
        .split('\n')
        .find(|entry| entry.starts_with('+'))?
        .split_once(' ')
        .and_then(|(_, json)| Digest::parse(json));
    for entry in table.split('\n') {
        let (count, note) = entry.split_once(' ').unwrap_or((entry, ""));
        let lines: LineNo = count.get(1..)?.parse().ok().filter(|lines| (1..=MAX_LINES - last_line).contains(lines))?;
        let (start, end) = (last_line + 1, last_line + lines);
        match count.as_bytes()[0] {
            b'+' => offset = line_ends.nth(lines as usize - 1)? as u64 + 1,
            b'-' => gaps.push(Gap { start, end, offset, note: text::shorten(note, MAX_NOTE_BYTES) }),
            _ => return None,
        }
        last_line = end;
    }
    (offset == body.len() as u64).then(|| {
        text.drain(..table_end + 2);
        Unpacked { text, gaps, digest }
    })
}
