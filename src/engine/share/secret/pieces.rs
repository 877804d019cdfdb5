//! Puts together a record that was cut into several lines, because the cut may be in the middle of a secret.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::LineNo;

use super::line::Line;
use crate::read::{
    index::{Index, LineReader},
    record::{LineBuffer, OpenConstruct, Record, partial_content},
    source::ReadError,
    text,
};

/// Matches a line that a container runtime has cut short.
pub const PARTIAL_LINE: &str = r#" std(?:out|err) P[ :]|[^n]","stream":"#;

/// The lines of a cut record, each with the range of its plain text that belongs to the record.
pub type Pieces = Vec<(LineNo, Range<usize>)>;

#[derive(Default)]
pub struct PieceCollector {
    /// The records that are not finished, by their source and stream. Another stream's lines may come between.
    open: HashMap<u64, Pieces>,
    pub records: Vec<Pieces>,
}

impl PieceCollector {
    pub fn is_idle(&self) -> bool {
        self.open.is_empty()
    }

    pub fn read(&mut self, number: LineNo, line: &Line, record: &Record, index: &Index) {
        let stream = record.fields.iter().rfind(|field| field.key == "stream").map(|field| field.value.raw);
        let key = text::hash(record.file.into(), stream.unwrap_or_default().as_bytes());
        let is_wrapped =
            matches!(record.open, Some(OpenConstruct::Json | OpenConstruct::Wrapped | OpenConstruct::Appended))
                || self.open.contains_key(&0);
        let (key, content, goes_on) = if stream.is_some()
            && (record.open == Some(OpenConstruct::Partial) || self.open.contains_key(&key))
        {
            (key, partial_content(line.plain), record.open == Some(OpenConstruct::Partial))
        } else if is_wrapped {
            let is_cut_at_width = index.profile.parser.wrap_width.is_some();
            let content =
                if is_cut_at_width || record.wrappers == Default::default() { line.plain } else { record.body };
            let is_padded = !is_cut_at_width && record.open != Some(OpenConstruct::Appended);
            (0, content.strip_suffix(' ').filter(|_| is_padded).unwrap_or(content), index.columns.is_joined(number + 1))
        } else {
            return;
        };
        let mut pieces = self.open.remove(&key).unwrap_or_default();
        pieces.extend(line.range_of(content.as_bytes()).map(|range| (number, range)));
        if goes_on {
            self.open.insert(key, pieces);
        } else if pieces.len() > 1 {
            self.records.push(pieces);
        }
    }

    /// Ends the records that the log leaves unfinished.
    pub fn finish(&mut self) {
        self.records.extend(self.open.drain().map(|(_, pieces)| pieces));
    }
}

/// The text of a cut record, and where each part of it came from.
#[derive(Default)]
pub struct JoinedText {
    pub text: Vec<u8>,
    /// The hash of each line, the start of its piece there, and the piece's range in `text`.
    pieces: Vec<(u64, usize, Range<usize>)>,
}

impl JoinedText {
    pub fn of(pieces: &Pieces, reader: &mut LineReader) -> Result<Self, ReadError> {
        let mut joined = Self::default();
        for (number, range) in pieces {
            let (written, start) = (reader.head(*number, usize::MAX)?, joined.text.len());
            joined.text.extend(&LineBuffer::decode(written).plain().as_bytes()[range.clone()]);
            joined.pieces.push((text::hash(0, written), range.start, start..joined.text.len()));
        }
        Ok(joined)
    }

    /// Yields the hash of each line that has a part of `range`, and the part's place in that line.
    pub fn places(&self, range: Range<usize>) -> impl Iterator<Item = (u64, Range<usize>)> {
        let first = self.pieces.partition_point(|piece| piece.2.end <= range.start);
        self.pieces[first..].iter().take_while(move |piece| piece.2.start < range.end).map(
            move |(hash, start, piece)| {
                let in_line = |at: usize| start + at.clamp(piece.start, piece.end) - piece.start;
                (*hash, in_line(range.start)..in_line(range.end))
            },
        )
    }
}
