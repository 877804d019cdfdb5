//! Collects a log's secrets before any line is exported. A value that is recognisable on one line, as in `password=x`,
//! may appear without context on another.

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;
use logpleat_model::LineNo;

use super::{
    DFA_CACHE_BYTES, MASK, SecretKind,
    blocks::{self, BlockReader},
    find_secrets, keys,
    known::{KnownSecrets, SecretId},
    line::{Line, Placed},
    line_filter::LineFilter,
    pem::{self, PemReader},
    pieces::{self, JoinedText, PieceCollector},
    rules, spellings,
    tables::{self, PrintedTableReader},
    vocabulary::is_ordinary,
};
use crate::read::{
    index::{Index, LineReader, PARSE_LIMIT},
    record::{LineBuffer, Record},
    source::ReadError,
    text,
};

/// An escape sequence, or a colour code that has lost its ESC.
const ESCAPE: &str = r"[\x00\x08\x1b]|\[[\d;]*[mK]";
const STEP_BYTES: u64 = 1 << 20;
const STEP_RECORDS: usize = 1000;
/// A shorter value would match too much unrelated text.
const MIN_SEARCHED_BYTES: usize = 4;

/// Matches the lines that are worth looking at. The first part has those that may say something of other lines.
fn line_patterns() -> [String; 2] {
    let openers = [keys::STEMS, "(?i:cookie|authorization)", blocks::MANIFEST_LINE, pem::BEGIN, pieces::PARTIAL_LINE];
    [openers.join("|"), [&rules::any(), MASK, ESCAPE].join("|")]
}

/// Runs the first part of the scan on chunks in any order, and so on any thread.
pub struct ChunkFilter(LineFilter);

/// The lines of a chunk that are worth looking at.
pub struct FilteredChunk {
    length: u64,
    line_starts: Vec<usize>,
}

/// The chunks that were filtered while the log was read, by start offset. They are a speed-up only.
pub type FilteredChunks = BTreeMap<u64, FilteredChunk>;

impl ChunkFilter {
    pub fn new() -> Self {
        Self(LineFilter::new(&line_patterns().join("|"), DFA_CACHE_BYTES))
    }

    /// `chunk` must have whole lines.
    pub fn filter(&mut self, chunk: &[u8]) -> FilteredChunk {
        FilteredChunk { length: chunk.len() as u64, line_starts: self.0.line_starts(chunk) }
    }
}

/// The secrets of one or more logs, collected a step at a time.
#[derive(Default)]
pub struct SecretScan {
    pub known: KnownSecrets,
    /// By a line's hash, the secrets in its plain text that a search for the known values would not find.
    places: HashMap<u64, Vec<(Range<usize>, SecretId)>>,
    /// The highest placeholder number that is already in the log. New placeholders start above it.
    pub last_number: u32,
    filter: Option<ChunkFilter>,
    log: LogProgress,
}

/// How far the current log has been scanned, and what its last lines have left open.
#[derive(Default)]
struct LogProgress {
    lines_done: LineNo,
    blocks: BlockReader,
    pem: PemReader,
    table: PrintedTableReader,
    pieces: PieceCollector,
    /// The cut records are read twice: for their own secrets, and then for all that are known.
    record_visits: usize,
    /// The secret that the next line may continue.
    last_placed: Option<SecretId>,
    is_complete: bool,
}

impl LogProgress {
    fn is_idle(&self) -> bool {
        self.blocks.is_idle() && self.pem.is_idle() && self.table.is_idle() && self.pieces.is_idle()
    }
}

impl SecretScan {
    pub fn is_complete(&self) -> bool {
        self.log.is_complete
    }

    /// Returns the progress from 0 to 1.
    pub fn progress(&self, index: &Index) -> f64 {
        f64::from(self.log.lines_done) / f64::from(index.columns.len().max(1))
    }

    /// Goes on to another log. The values of both are then masked in both.
    pub fn restart(&mut self) {
        self.log = LogProgress::default();
    }

    /// Adds values that are secret on someone's word. Returns whether any was new, which calls for a restart.
    pub fn add_given(&mut self, values: &[String]) -> bool {
        let is_new = |value: &&String| !self.known.id_of(value.as_bytes()).is_some_and(|id| self.known.is_searched(id));
        let new: Vec<&String> = values.iter().filter(|value| !value.is_empty()).filter(is_new).collect();
        new.iter().for_each(|value| _ = self.add(value.as_bytes(), SecretKind::Given, None));
        !new.is_empty()
    }

    /// Scans all of another log in one call.
    pub fn scan_log(&mut self, index: &Index, filtered: &FilteredChunks) -> Result<(), ReadError> {
        self.restart();
        while !self.is_complete() {
            self.step(index, filtered)?;
        }
        Ok(())
    }

    /// Returns `None` unless the line, as written, has secrets that are known by their place.
    pub fn places(&self, written: &[u8]) -> Option<&[(Range<usize>, SecretId)]> {
        if self.places.is_empty() { None } else { self.places.get(&text::hash(0, written)).map(Vec::as_slice) }
    }

    /// The values that are masked wherever they stand, for another log's [`Masking`](logpleat_model::Masking).
    pub fn searched_values(&self, from: SecretId) -> impl Iterator<Item = String> {
        let known = &self.known;
        (from..known.ids().end).filter(|&id| known.is_searched(id)).map(|id| text::decode(known.value(id)).into_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.places.is_empty()
    }

    pub fn step(&mut self, index: &Index, filtered: &FilteredChunks) -> Result<(), ReadError> {
        if self.log.lines_done == index.columns.len() {
            return self.scan_cut_records(index);
        }
        let (columns, first) = (&index.columns, self.log.lines_done + 1);
        let start = columns.offset(first);
        let (known, next_known) = (filtered.get(&start), filtered.range(start + 1..).next());
        let end = match (known, next_known) {
            (Some(chunk), _) => start + chunk.length,
            (None, next) => (start + STEP_BYTES).min(next.map_or(u64::MAX, |(&next, _)| next)),
        };
        let last = columns.line_at(end - 1, first..=columns.len().max(first)).min(columns.len());
        // The filter knows only lines that end in LF, and judges each on its own.
        let reads_all = index.profile.terminator != b'\n' || tables::has_secret_column(&index.profile.parser);
        let mut reader = index.reader();
        let mut candidates = match known {
            _ if reads_all => Vec::new(),
            Some(chunk) => chunk.line_starts.clone(),
            None => self
                .filter
                .get_or_insert_with(ChunkFilter::new)
                .0
                .line_starts(reader.bytes(start..columns.offset(last + 1))?),
        }
        .into_iter()
        .map(|at| columns.line_at(start + at as u64, first..=last))
        .peekable();
        let mut line = first;
        while line <= last {
            let is_candidate = candidates.next_if(|&next| next <= line).is_some();
            if (is_candidate || reads_all || !self.log.is_idle() || columns.is_joined(line + 1))
                && !columns.is_absent(line)
            {
                self.scan_line(line, &mut reader)?;
            }
            let can_skip = !reads_all && self.log.is_idle() && !index.stats.has_rewritten_lines;
            line = if can_skip { candidates.peek().map_or(last + 1, |&next| next.max(line + 1)) } else { line + 1 };
        }
        self.log.lines_done = last;
        Ok(())
    }

    fn scan_line(&mut self, number: LineNo, reader: &mut LineReader) -> Result<(), ReadError> {
        let (index, parser) = (reader.index, &reader.index.profile.parser);
        let written = reader.head(number, usize::MAX)?;
        let (buffer, hash, mut found) = (LineBuffer::decode(written), text::hash(0, written), Vec::new());
        let plain = buffer.plain().as_bytes();
        // A secret may be inside an escape sequence, as in the address of a terminal's link.
        if plain != written {
            find_secrets(written, &mut found);
            if !std::mem::take(&mut found).is_empty() {
                self.places.entry(hash).or_default();
            }
        }
        find_secrets(plain, &mut found);
        for (range, kind) in found {
            let id = self.add(&plain[range.clone()], kind, None);
            self.add_place(hash, range, id, plain);
        }
        for number in bytes_regex!(format!(r"{MASK}-(?:[A-Z]+-)?(\d{{1,9}})")).captures_iter(plain) {
            self.last_number = self.last_number.max(text::decode(&number[1]).parse().unwrap_or(0));
        }
        let has_secret_column = tables::has_secret_column(parser);
        let is_opener = index.columns.is_joined(number + 1) || bytes_regex!(line_patterns()[0]).is_match(plain);
        if !(is_opener || has_secret_column || !self.log.is_idle()) {
            return Ok(());
        }
        let record = if plain.len() <= PARSE_LIMIT { parser.parse(&buffer) } else { Record::default() };
        let is_message = record.has_header() && record.fields.is_empty() && !record.message.escaped;
        let line =
            Line { hash, plain: buffer.plain(), printed: if is_message { record.message.raw } else { record.body } };
        let mut placed = Vec::new();
        self.log.pieces.read(number, &line, &record, index);
        self.log.pem.read(&line, &mut placed);
        self.log.blocks.read(&line, &mut placed);
        if !has_secret_column {
            self.log.table.read(&line, &mut placed);
        } else if index.columns.is_joined(number + 1) && !index.columns.is_joined(number) {
            read_joined_row(number, index, &mut placed)?;
        } else {
            tables::read_row(&record, parser, &[line], &mut placed);
        }
        placed.into_iter().for_each(|placed| self.add_placed(placed));
        Ok(())
    }

    fn scan_cut_records(&mut self, index: &Index) -> Result<(), ReadError> {
        self.log.pieces.finish();
        let (count, mut reader) = (self.log.pieces.records.len(), index.reader());
        let end = (self.log.record_visits + STEP_RECORDS).min(2 * count);
        for visit in self.log.record_visits..end {
            let joined = JoinedText::of(&self.log.pieces.records[visit % count], &mut reader)?;
            let (mut found, mut ids) = (Vec::new(), Vec::new());
            if visit < count {
                find_secrets(&joined.text, &mut found);
                ids.extend(
                    found.into_iter().map(|(range, kind)| (range.clone(), self.add(&joined.text[range], kind, None))),
                );
            } else {
                self.known.find(&joined.text, |range, id| ids.push((range, id)));
            }
            for (range, id) in ids {
                joined.places(range).for_each(|(hash, range)| self.add_place(hash, range, id, b""));
            }
        }
        (self.log.record_visits, self.log.is_complete) = (end, end == 2 * count);
        Ok(())
    }

    fn add_placed(&mut self, Placed { line_hash, range, value, kind, continues }: Placed) {
        let id = self.add(&value, kind, self.log.last_placed.filter(|_| continues));
        self.log.last_placed = Some(id);
        range.into_iter().for_each(|range| self.add_place(line_hash, range, id, b""));
    }

    /// `plain` is the line's text, if that is at hand. It saves a place that the search would find anyway.
    fn add_place(&mut self, line_hash: u64, range: Range<usize>, id: SecretId, plain: &[u8]) {
        const SURELY_FOUND_BYTES: usize = 16;
        if !(self.known.is_searched(id)
            && plain.get(range.clone()).is_some_and(|value| value.len() >= SURELY_FOUND_BYTES))
        {
            let places = self.places.entry(line_hash).or_default();
            if let Err(at) =
                places.binary_search_by_key(&(range.start, range.end), |(known, _)| (known.start, known.end))
            {
                places.insert(at, (range, id));
            }
        }
    }

    /// Adds a value with its other spellings. Only one that could be a secret is masked elsewhere too.
    fn add(&mut self, value: &[u8], kind: SecretKind, owner: Option<SecretId>) -> SecretId {
        if let Some(id) = self.known.id_of(value).filter(|&id| self.known.is_searched(id) || !kind.is_certain()) {
            self.known.recognise(id, kind);
            return id;
        }
        let could_be_secret = |value: &[u8]| value.len() >= MIN_SEARCHED_BYTES && !is_ordinary(value);
        let id = self.known.add(value, kind, owner, kind.is_certain() || could_be_secret(value));
        for spelling in
            spellings::of(kind, &text::decode(value)).iter().filter(|spelling| could_be_secret(spelling.as_bytes()))
        {
            self.known.add(spelling.as_bytes(), kind, Some(id), true);
        }
        id
    }
}

/// Reads a table's row in which a cell has line breaks.
fn read_joined_row(first: LineNo, index: &Index, placed: &mut Vec<Placed>) -> Result<(), ReadError> {
    let (mut reader, mut buffers) = (index.reader(), Vec::new());
    for number in first..=index.columns.last_joined(first) {
        let written = reader.head(number, usize::MAX)?;
        buffers.push((text::hash(0, written), LineBuffer::decode(written).into_owned()));
    }
    let lines: Vec<Line> =
        buffers.iter().map(|(hash, line)| Line { hash: *hash, plain: line.plain(), printed: "" }).collect();
    reader.with_record(first, |row| tables::read_row(row, &index.profile.parser, &lines, placed))
}
