//! Finds documents that were printed line by line: JSON, YAML and dumps of structs.

use logpleat_model::{FoldKind, LineNo, Section};

use super::{Block, DocumentComparer, borders};
use crate::{
    analysis::pattern::Patterns,
    read::{
        index::{Index, Shape},
        record::LineKind,
        source::ReadError,
    },
};

const MIN_LINES: u32 = 6;
/// A document that does not start with a lone bracket must be longer. A short one may be prose that should stay open.
const MIN_LINES_WITHOUT_LONE_BRACKET: u32 = 10;
const MAX_LINES: u32 = 2000;
/// Reading a line takes about as long as passing over this many.
const READING_COST: u32 = 12;

/// The syntax of a line, as far as it matters for finding documents.
#[derive(Clone, Copy, Default)]
pub struct LineSyntax {
    /// 1 if the line opens a bracket, -1 if it closes one, and 0 for both or neither.
    pub depth_change: i8,
    is_lone_bracket: bool,
    /// The line is a key, with or without a value, or an item of a list.
    is_entry: bool,
}

impl LineSyntax {
    pub fn of(shape: &Shape) -> Self {
        let text = shape.example.trim();
        let (closes, opens) = (text.starts_with(['}', ']']), text.ends_with(['{', '[']) && !shape.clipped);
        let is_entry = parse_entry(text).is_some() || text.starts_with("- ") || closes || text == "{";
        Self { depth_change: i8::from(opens) - i8::from(closes), is_lone_bracket: opens && text.len() == 1, is_entry }
    }

    fn may_begin_document(self) -> bool {
        self.depth_change > 0 || self.is_entry
    }
}

/// Returns the key and the value of `"key": value,` or a similar line.
pub fn parse_entry(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().trim_start_matches("- ");
    let (key, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => {
            text.split_at(text.find(|character: char| !character.is_alphanumeric() && !"_-./".contains(character))?)
        }
    };
    let value = [":", " :", " =>", " ="].iter().find_map(|separator| rest.strip_prefix(separator))?;
    // This rules out text such as `host:80`.
    let is_separated = value.is_empty() || value.starts_with(' ') || text.ends_with([',', '{', '[']);
    (key.starts_with(|first: char| !first.is_numeric()) && is_separated)
        .then(|| (key, value.trim().trim_end_matches(',')))
}

pub struct DocumentFinder {
    /// Indexed by shape.
    syntax_by_shape: Vec<LineSyntax>,
    /// No document starts before this line. Without it, a bracket that never closes would be scanned again and again.
    earliest_start: LineNo,
    /// The borders still ahead, the nearest last.
    borders: Vec<LineNo>,
    next_line: LineNo,
    comparer: DocumentComparer,
    pub documents: Vec<Block>,
}

impl DocumentFinder {
    pub fn new(index: &Index, sections: &[Section]) -> Self {
        let syntax_by_shape: Vec<LineSyntax> = index.shapes.all.iter().map(LineSyntax::of).collect();
        let may_have_any = syntax_by_shape.iter().any(|syntax| syntax.may_begin_document());
        Self {
            syntax_by_shape,
            earliest_start: 1,
            borders: borders(index, sections).into_iter().rev().collect(),
            next_line: if may_have_any { 1 } else { index.columns.len() + 1 },
            comparer: DocumentComparer::default(),
            documents: Vec::new(),
        }
    }

    /// Examines about `lines` more lines, and compares each document with the one before. Returns true at the end.
    #[inline(never)]
    pub fn step(&mut self, index: &Index, lines: u32) -> Result<bool, ReadError> {
        let (last, mut reader) = (index.columns.len(), index.reader());
        let mut stop = last.min(self.next_line.saturating_add(lines));
        while self.next_line <= stop {
            while self.borders.pop_if(|border| *border <= self.next_line).is_some() {}
            let (start, limit) = (self.next_line, self.borders.last().map_or(last, |border| last.min(border - 1)));
            let end = self.find_end(index, start, limit);
            self.next_line = end.unwrap_or(start) + 1;
            if let Some(end) = end {
                let document = Block::new(FoldKind::Document, start, end);
                reader.preload(start..=end)?;
                let difference = self.comparer.compare(&mut reader, &document)?.map(Box::new);
                stop = stop.saturating_sub(READING_COST * document.lines());
                self.documents.push(Block { difference, ..document });
            }
        }
        Ok(self.next_line > last)
    }

    fn syntax(&self, index: &Index, line: LineNo) -> LineSyntax {
        index.columns.shape(line).map_or(LineSyntax::default(), |shape| self.syntax_by_shape[shape as usize])
    }

    /// Returns the last line of the document that begins on `start`, if one does. It is at most `limit`.
    #[inline]
    fn find_end(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let (syntax, columns) = (self.syntax(index, start), &index.columns);
        if start < self.earliest_start || !syntax.may_begin_document() {
            return None;
        }
        let limit = limit.min(start + MAX_LINES);
        let end = if syntax.depth_change > 0 {
            self.bracketed_end(index, start, limit)
        } else {
            self.indented_end(index, start, limit)
        }?;
        let count = |test: &dyn Fn(LineNo) -> bool| (start..=end).filter(|&line| test(line)).count() as u32;
        let (lines, entries) = (end - start + 1, count(&|line| self.syntax(index, line).is_entry));
        let is_document = if syntax.is_lone_bracket {
            lines >= MIN_LINES
        } else {
            lines >= MIN_LINES_WITHOUT_LONE_BRACKET && entries * 4 >= lines * 3
        };
        // A line with a higher level, or a stack frame, shows that this is not one document.
        let is_foreign = |line: LineNo| columns.level(line) > columns.level(start) || columns.kind(line).is_frame();
        (is_document && count(&is_foreign) == 0).then_some(end)
    }

    fn bracketed_end(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let mut depth = 0;
        let closing = (start..=limit).find(|&line| {
            depth += i32::from(self.syntax(index, line).depth_change);
            depth == 0
        });
        self.earliest_start = closing.unwrap_or(start + (limit - start) / 8);
        closing
    }

    /// Finds the end of a YAML-like document: unindented keys, two or more of which have lines indented under them.
    fn indented_end(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let is_indented = |line: LineNo| index.columns.kind(line) == LineKind::Indented;
        if is_indented(start) || self.syntax(index, start).depth_change < 0 {
            return None;
        }
        // The same first key again starts the next document.
        let is_next = |line: LineNo| !is_indented(line) && index.columns.shape(line) == index.columns.shape(start);
        let belongs = |&line: &LineNo| (self.syntax(index, line).is_entry || is_indented(line)) && !is_next(line);
        let end = (start + 1..=limit).take_while(belongs).last()?;
        self.earliest_start = end;
        let is_bare_key = |line: LineNo| {
            index.columns.shape(line).is_some_and(|shape| index.shapes.get(shape).example.trim_end().ends_with(':'))
        };
        ((start..end).filter(|&line| is_bare_key(line) && is_indented(line + 1)).count() >= 2).then_some(end)
    }
}

/// Returns how many of each pattern's lines lie inside a document, indexed by pattern.
pub fn count_document_lines(blocks: &[Block], index: &Index, patterns: &Patterns) -> Vec<u32> {
    let mut counts = vec![0; patterns.all.len()];
    let lines = blocks.iter().filter(|block| block.is_document()).flat_map(|block| block.start..=block.end);
    for id in lines.filter_map(|line| patterns.of_line(index, line)) {
        counts[id as usize] += 1;
    }
    counts
}
