//! Masks the picked lines and writes them in one share format.

use std::{borrow::Cow, io, rc::Rc};

use logpleat_model::{
    BROWSER_LINK_LIMIT, LineNo, Link, Origin, ParseOptions, ShareFormat, ShareOutput, ShareScope, format,
};

use super::{
    digest::{self, WholeDigest},
    error::ShareError,
    mask::Masker,
    masked_view::MaskedLink,
    packed::{MAX_LINK_BYTES, MAX_PAGE_BYTES, Packer, excerpt_table},
    secret::SecretScan,
};
use crate::{
    explore::view::PickedLines,
    read::{
        index::Index,
        record::time::date_of,
        source::ReadError,
        text::{self, boundary_before, escapes},
    },
};

/// Steps are small because the best compression does about a megabyte a second.
const STEP_BYTES: usize = 32 << 10;
/// A larger log seldom fits in a comment, however well it is packed.
const MAX_BEST_COMPRESSION_BYTES: u64 = 1 << 20;
/// After this many bytes, the compression ratio so far predicts whether a link can fit.
const MIN_ESTIMATE_BYTES: u64 = 1 << 20;
const PART_BYTES: usize = 1 << 20;
/// How much of a long line's start and end is kept in a chat link.
const CLIPPED_HEAD_BYTES: usize = 340;
const CLIPPED_TAIL_BYTES: usize = 140;
/// A longer line is clipped to about this length.
pub const MAX_UNCLIPPED_BYTES: usize = CLIPPED_HEAD_BYTES + CLIPPED_TAIL_BYTES + 40;
const CLIPPING_FORMAT: ShareFormat = ShareFormat::Link(ShareScope::Chat);

enum OutputSink {
    Packed(Box<Packer>),
    Text(String),
}

/// All that a writer needs apart from its lines.
#[derive(Clone)]
pub struct WriterSetup {
    pub format: ShareFormat,
    pub masked: MaskedLink,
    pub digest: Option<Rc<WholeDigest>>,
    pub base: String,
    /// A link's limit, if it is below the browser's.
    pub max_chars: Option<usize>,
}

pub struct ShareWriter {
    picked: PickedLines,
    share_format: ShareFormat,
    masked: MaskedLink,
    base: String,
    max_chars: usize,
    sink: OutputSink,
    /// The JSON that the table carries.
    digest: Option<String>,
    has_table: bool,
    has_clipped: bool,
    /// The index of the range in `picked` that is being written.
    range_index: usize,
    last_written: LineNo,
    bytes: u64,
    bytes_done: u64,
}

impl ShareWriter {
    pub fn new(index: &Index, mut picked: PickedLines, setup: WriterSetup) -> Result<Self, ShareError> {
        let WriterSetup { format: share_format, masked, digest, base, max_chars } = setup;
        let columns = &index.columns;
        // An excerpt of a table needs the row that names its columns.
        let heading = table_heading(index)?.filter(|_| !picked.ranges.is_empty());
        picked.include(index, heading.into_iter());
        let bytes = picked.ranges.iter().map(|&(start, end)| columns.offset(end + 1) - columns.offset(start)).sum();
        let digest =
            digest.map(|whole| digest::restricted(&whole, index, &picked, share_format == CLIPPING_FORMAT).json());
        let has_table = picked.count() < columns.len() || digest.is_some();
        let mut sink = match share_format {
            _ if picked.lines().all(|line| columns.shape(line).is_none()) => {
                return Err(ShareError::NoText);
            }
            ShareFormat::Page(_) | ShareFormat::Link(_) => OutputSink::Packed(
                Packer::new(bytes, bytes <= MAX_BEST_COMPRESSION_BYTES).map_err(ShareError::Compression)?.into(),
            ),
            ShareFormat::Lines(_) | ShareFormat::Pointer | ShareFormat::Summary => OutputSink::Text(String::new()),
        };
        let mut table = String::new();
        if let (OutputSink::Packed(packer), true) = (&mut sink, has_table) {
            table = excerpt_table(&picked, columns.len(), digest.as_deref());
            packer.write(table.as_bytes()).map_err(ShareError::Compression)?;
        }
        let (bytes_done, bytes) = (table.len() as u64, table.len() as u64 + bytes);
        let writer = Self {
            picked,
            share_format,
            masked,
            base,
            max_chars: max_chars.unwrap_or(BROWSER_LINK_LIMIT),
            sink,
            digest,
            has_table,
            has_clipped: false,
            range_index: 0,
            last_written: 0,
            bytes,
            bytes_done,
        };
        writer.check_size(if writer.clips_lines() { 0 } else { bytes }).map(|()| writer)
    }

    fn clips_lines(&self) -> bool {
        self.share_format == CLIPPING_FORMAT
    }

    /// Refuses a log that is too large for the recipient's page to open.
    fn check_size(&self, bytes: u64) -> Result<(), ShareError> {
        match self.share_format {
            ShareFormat::Link(_) if bytes > MAX_LINK_BYTES => Err(ShareError::TooLargeForLink),
            ShareFormat::Page(_) if bytes > MAX_PAGE_BYTES => Err(ShareError::TooLargeForPage),
            _ => Ok(()),
        }
    }

    /// Returns the progress from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.bytes_done as f64 / self.bytes.max(1) as f64
    }

    /// Writes the next lines, and returns whether all have been written.
    pub fn step(&mut self, index: &Index, secret_scan: &SecretScan) -> Result<bool, ShareError> {
        let (mut reader, stop) = (index.reader(), self.bytes_done + STEP_BYTES as u64);
        while self.bytes_done < stop {
            let Some(&(start, end)) = self.picked.ranges.get(self.range_index) else { return Ok(true) };
            let line = start.max(self.last_written + 1);
            let whole = reader.bytes(index.columns.bytes(line))?;
            let (bytes, line_end) = whole.split_at(text::trim_line_end(whole, index.profile.terminator).len());
            let masked = self.masked.masker.mask(secret_scan, bytes, Some(line));
            let clipped = if self.clips_lines() { clip(&masked) } else { None };
            self.has_clipped |= clipped.is_some();
            let masked = clipped.map_or(masked, Cow::Owned);
            self.write(&masked, if self.has_table { b"\n" } else { line_end }).map_err(ShareError::Compression)?;
            self.bytes_done += (masked.len() + line_end.len()) as u64;
            (self.last_written, self.range_index) = (line, self.range_index + usize::from(line == end));
        }
        self.check_size(self.bytes_done)?;
        if let (OutputSink::Packed(packer), ShareFormat::Link(_), false) =
            (&self.sink, self.share_format, self.clips_lines())
        {
            let expected =
                if self.bytes_done < MIN_ESTIMATE_BYTES { 0.0 } else { packer.length() as f64 / self.progress() };
            if packer.length() > self.max_chars || expected > 2.0 * self.max_chars as f64 {
                return Err(ShareError::LinkTooLong);
            }
        }
        Ok(false)
    }

    fn write(&mut self, bytes: &[u8], line_end: &[u8]) -> io::Result<()> {
        match &mut self.sink {
            OutputSink::Packed(packer) => packer.write(bytes).and_then(|()| packer.write(line_end))?,
            OutputSink::Text(text) => text.extend([text::decode(bytes), text::decode(line_end)]),
        }
        Ok(())
    }

    /// Returns the plain text so far once it is long, so that a large export is never all in memory.
    pub fn take_part(&mut self) -> Option<String> {
        match &mut self.sink {
            OutputSink::Text(text) if text.len() >= PART_BYTES => Some(std::mem::take(text)),
            _ => None,
        }
    }

    pub fn finish(mut self, index: &Index, secret_scan: &SecretScan) -> Result<ShareOutput, ShareError> {
        let (lines, has_table) = (self.picked.count(), self.has_table);
        let is_excerpt = lines < index.columns.len() || self.has_clipped;
        if let Some(digest) = &self.digest {
            self.masked.masker.list_placeholders_in(digest);
        }
        let MaskedLink { mut link, masker, notes } = self.masked;
        link.masked = link.masked.saturating_add(masker.masked_values);
        let cut = index.truncation_reason().map(|reason| {
            format!("This is only a part of the log. {}", masker.clone().mask_text(secret_scan, &reason))
        });
        let text = match self.sink {
            OutputSink::Text(text) => match cut {
                Some(cut) => format!(
                    "{text}{}[{}]\n",
                    if text.ends_with('\n') || text.is_empty() { "" } else { "\n" },
                    format::printable(&cut)
                ),
                None => text,
            },
            OutputSink::Packed(packer) => {
                link.origin =
                    Origin::Carried { excerpt: has_table, data: packer.finish().map_err(ShareError::Compression)? };
                link.count = None;
                // The packed text is UTF-8, whatever the file was.
                link.parse_options.encoding.clear();
                if is_excerpt {
                    pin_time_options(&mut link.parse_options, index, &self.picked);
                    link.parse_options.level_scale = index.profile.parser.level_scale;
                }
                if let ShareFormat::Link(_) = self.share_format { link_url(&self.base, &link) } else { link.fragment() }
            }
        };
        if matches!(self.share_format, ShareFormat::Link(_)) && text.len() > self.max_chars {
            return Err(ShareError::LinkTooLong);
        }
        Ok(ShareOutput { text, lines, is_excerpt, notes, ..output_with_secrets(masker, link.name) })
    }
}

fn table_heading(index: &Index) -> Result<Option<LineNo>, ReadError> {
    let (Some(heading), mut reader) = (index.profile.parser.table_heading(), index.reader()) else { return Ok(None) };
    for line in (1..=index.columns.len()).filter(|&line| index.columns.shape(line).is_some()).take(20) {
        if reader.line(line)?.plain().ends_with(heading) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// Stores the year, zone and date order in `options`, because an excerpt may lack the lines that they were inferred
/// from.
fn pin_time_options(options: &mut ParseOptions, index: &Index, picked: &PickedLines) {
    let (timing, stats) = (&index.profile.timing, &index.stats);
    let earliest = picked.lines().filter_map(|line| index.columns.time(line)).min();
    let local = earliest.and_then(|time| date_of(time + i64::from(timing.calendar.zone.unwrap_or(0)) * 60_000));
    let year_was_inferred = timing.calendar.year_known && stats.yearless_lines > 0;
    options.year = if year_was_inferred { local.map(|date| date.year()) } else { None };
    options.zone = timing.calendar.zone;
    options.dates =
        (stats.ordered_dates > 0 && timing.other_order.is_none()).then_some(index.profile.parser.dates.order);
}

pub fn link_url(base: &str, link: &Link) -> String {
    format!("{base}#{}", link.fragment())
}

pub fn output_with_secrets(masker: Masker, name: String) -> ShareOutput {
    ShareOutput { name, secrets: masker.listed, masked_values: masker.masked_values, ..ShareOutput::default() }
}

pub fn is_long(bytes: usize) -> bool {
    bytes > MAX_UNCLIPPED_BYTES
}

/// Removes the middle of a long line. It must run after masking, because the masker cannot recognise half a secret.
fn clip(bytes: &[u8]) -> Option<Vec<u8>> {
    let decoded = text::decode(bytes);
    let plain = escapes::strip(&decoded);
    if !is_long(plain.len()) {
        return None;
    }
    let (head, tail) =
        (text::head(&plain, CLIPPED_HEAD_BYTES), &plain[boundary_before(&plain, plain.len() - CLIPPED_TAIL_BYTES)..]);
    let left_out = format::size((plain.len() - head.len() - tail.len()) as u64);
    Some(format!("{head} […{left_out} left out…] {tail}").into_bytes())
}
