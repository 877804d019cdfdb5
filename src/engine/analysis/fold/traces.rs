//! Folds the lines that continue a record, such as a stack trace, and picks the key lines to show for them.

use logpleat_model::{FoldKind, LineNo, Section};

use super::{Block, block_at, borders};
use crate::{
    analysis::message::{Message, Says},
    read::{index::Index, record::LineKind},
};

const MIN_TRACE_LINES: u32 = 3;
const MIN_OTHER_LINES: u32 = 8;

/// Returns the blocks of continuation lines, in order. None crosses the edge of a section.
///
/// A document inside a record stays a document, and the rest of the record is folded around it.
pub fn find(index: &Index, sections: &[Section], documents: &[Block]) -> Vec<Block> {
    let mut borders = borders(index, sections);
    borders.extend(documents.iter().flat_map(|document| [document.start, document.end + 1]));
    borders.sort_unstable();
    find_between(index, &borders).into_iter().filter(|trace| block_at(documents, trace.start).is_none()).collect()
}

/// `borders` must be sorted.
fn find_between(index: &Index, borders: &[LineNo]) -> Vec<Block> {
    let (columns, mut blocks) = (&index.columns, Vec::new());
    let counts = columns.total().counts;
    let mut line = if counts.records() == counts.total() { columns.len() } else { 0 };
    while line < columns.len() {
        line += 1;
        if !columns.continues(line) || columns.is_joined(line) {
            continue;
        }
        let limit =
            borders.get(borders.partition_point(|&border| border <= line)).map_or(LineNo::MAX, |border| border - 1);
        let (start, end) =
            (line, line + (line + 1..=limit).take_while(|&next| columns.continues(next)).count() as LineNo);
        let is_trace = (start..=end).any(|line| columns.kind(line).is_frame());
        if end - start + 1 >= if is_trace { MIN_TRACE_LINES } else { MIN_OTHER_LINES } {
            blocks.push(Block::new(FoldKind::Continuation { is_trace }, start, end));
        }
        line = end;
    }
    blocks
}

/// Returns one or two lines, sorted: the exception and its root cause. Failing those, it returns a panic's message or
/// the first frame of the program's own code.
pub fn key_lines(index: &Index, block: &Block) -> Vec<LineNo> {
    let columns = &index.columns;
    let lines = || (block.start..=block.end).filter(|&line| columns.shape(line).is_some());
    let of_kind = |kinds: &'static [LineKind]| lines().filter(move |&line| kinds.contains(&columns.kind(line)));
    if let Some(last_frame) = of_kind(&[LineKind::PythonFrame]).next_back() {
        let is_exception = |&line: &LineNo| line > last_frame && columns.kind(line) != LineKind::Indented;
        return vec![lines().find(is_exception).unwrap_or(last_frame)];
    }
    let is_program_frame = |&line: &LineNo| !Message::at(index, line).says(Says::LibraryFrame);
    // A report may open with a rule or a banner.
    let has_words = |&line: &LineNo| index.example(line).contains(char::is_alphabetic);
    let states_trouble = |&line: &LineNo| Message::at(index, line).says(Says::Failure);
    let is_report = block.kind == FoldKind::Continuation { is_trace: false };
    let telling = lines()
        .take(MIN_OTHER_LINES as usize)
        .filter(|line| is_report && states_trouble(line))
        .max_by_key(|&line| index.example(line).len());
    let first = telling.or(lines().find(has_words)).filter(|&line| {
        !columns.kind(line).is_frame() && !matches!(columns.kind(line), LineKind::Opener | LineKind::Call)
    });
    let cause = of_kind(&[LineKind::Cause]).next_back();
    let mut chosen: Vec<LineNo> = of_kind(&[LineKind::Exception]).next().or(first).into_iter().chain(cause).collect();
    if chosen.is_empty() {
        chosen.extend(of_kind(&[LineKind::Frame, LineKind::Call]).find(is_program_frame).or(lines().next()));
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
