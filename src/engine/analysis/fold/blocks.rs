//! Blocks: the documents and the continuation lines that fold to one row.

use logpleat_model::{FoldKind, LineNo, Section};

use super::DocumentDiff;
use crate::read::index::Index;

/// Both ends are included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: LineNo,
    pub end: LineNo,
    pub kind: FoldKind,
    /// For a document, the differences from the previous similar document.
    pub difference: Option<Box<DocumentDiff>>,
}

impl Block {
    pub fn new(kind: FoldKind, start: LineNo, end: LineNo) -> Self {
        Self { start, end, kind, difference: None }
    }

    pub fn lines(&self) -> u32 {
        self.end - self.start + 1
    }

    pub fn is_document(&self) -> bool {
        self.kind == FoldKind::Document
    }
}

/// Returns the one of `blocks`, which must be sorted, that has `line`.
pub fn block_at(blocks: &[Block], line: LineNo) -> Option<&Block> {
    blocks[..blocks.partition_point(|block| block.start <= line)].last().filter(|block| block.end >= line)
}

/// Returns the lines that nothing continues into, sorted: the edges of the sections, and the starts of an excerpt's gaps.
pub fn borders(index: &Index, sections: &[Section]) -> Vec<LineNo> {
    let edges = |section: &Section| [section.start, section.start + u32::from(section.titled_by_line), section.end + 1];
    let mut borders: Vec<LineNo> =
        sections.iter().flat_map(edges).chain(index.gaps.iter().map(|gap| gap.start)).collect();
    borders.sort_unstable();
    borders
}
