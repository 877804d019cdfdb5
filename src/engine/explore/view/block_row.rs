//! Builds the row of a document or a stack trace.

use logpleat_model::{FoldPart, FoldRow, LineNo, Provenance, Row, RowBody, RowKey, Style, StyledText};

use super::line_row::{self, PARSED_CLIP};
use crate::{
    analysis::{
        Analysis,
        fold::{Block, DocumentChange, block_at, traces},
    },
    read::{index::LineReader, source::ReadError},
};

const DOCUMENT_PREVIEW_BYTES: usize = 200;
const MAX_LISTED_CHANGES: usize = 2;

/// Returns the value that the previous printing of a document had in place of this line's, if it changed.
pub fn previous_value(analysis: &Analysis, line: LineNo) -> Option<String> {
    let changes = &block_at(&analysis.blocks, line)?.difference.as_ref()?.changes;
    let change = changes.iter().find(|change| change.after.as_ref().is_some_and(|after| after.0 == line))?;
    Some(change.before.as_ref().map(|before| before.1.clone()).unwrap_or_default())
}

pub fn row(
    reader: &mut LineReader,
    analysis: &Analysis,
    block: &Block,
    open: bool,
    hidden_hits: u32,
) -> Result<Row, ReadError> {
    let (index, lines) = (reader.index, block.start..=block.end);
    let parts =
        if block.is_document() { vec![document_preview(reader, block)?] } else { key_lines(reader, analysis, block)? };
    let body = FoldRow {
        kind: block.kind,
        open,
        parts,
        rhythm: None,
        sections: None,
        counts: index.columns.stats(lines.clone()).counts,
        compared: block.difference.as_ref().map(|difference| (difference.earlier, difference.count)),
        file: provenance(reader, block.start, block.end)?,
        cells: Vec::new(),
        hidden_hits,
    };
    let row = Row::new(RowKey::fold(block.start), block.end, RowBody::Fold(body));
    if index.columns.continues(block.start) {
        return Ok(row);
    }
    Ok(Row { times: index.times_of(lines), level: index.columns.level(block.start), ..row })
}

/// The file that a fold's lines came from, in a merged log.
pub fn provenance(reader: &mut LineReader, start: LineNo, end: LineNo) -> Result<Option<Provenance>, ReadError> {
    let changes = |line: LineNo| reader.index.files.partition_point(|change| change.0 <= line);
    match (changes(start), changes(end)) {
        (_, 0) => Ok(None),
        (first, last) if first == last => reader.with_record(start, line_row::provenance),
        _ => Ok(Some(Provenance::default())),
    }
}

fn plain(text: String) -> FoldPart {
    FoldPart { text: vec![StyledText::new(text, Style::PLAIN)], ..FoldPart::default() }
}

/// A line that has a row of its own is not repeated.
fn key_lines(reader: &mut LineReader, analysis: &Analysis, trace: &Block) -> Result<Vec<FoldPart>, ReadError> {
    let mut lines = traces::key_lines(reader.index, trace);
    lines.retain(|line| analysis.kept_lines.binary_search(line).is_err());
    lines
        .into_iter()
        .map(|line| reader.with_record(line, |record| plain(line_row::message(record, PARSED_CLIP.head))))
        .collect()
}

fn document_preview(reader: &mut LineReader, document: &Block) -> Result<FoldPart, ReadError> {
    let mut preview = String::new();
    for line in document.start..=document.end {
        if preview.len() > DOCUMENT_PREVIEW_BYTES {
            preview.push('…');
            break;
        }
        preview += &reader.with_record(line, |record| line_row::message(record, DOCUMENT_PREVIEW_BYTES))?;
        preview.push(' ');
    }
    let changes = document.difference.iter().flat_map(|difference| &difference.changes).take(MAX_LISTED_CHANGES);
    Ok(FoldPart { values: changes.map(DocumentChange::to_string).collect::<Vec<_>>().join(", "), ..plain(preview) })
}
