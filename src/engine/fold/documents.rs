//! Finds documents that were printed line by line: JSON, YAML and dumps of structs.

use logpleat_model::LineNo;

use super::Fold;
use crate::{
    index::{Index, Shape},
    pattern::Patterns,
    record::LineKind,
};

const MIN_LINES: u32 = 6;
/// Without a lone bracket to start it, a short one may be an explanation that should stay open.
const MIN_LINES_IF_LESS_SURE: u32 = 10;
const MAX_LINES: u32 = 2000;

/// What a line could be in a document.
#[derive(Clone, Copy, Default)]
pub struct DocumentRole {
    /// How it changes the depth of brackets.
    pub depth: i8,
    is_lone_bracket: bool,
    /// A key with or without its value, or an item of a list.
    is_entry: bool,
}

impl DocumentRole {
    pub fn of(shape: &Shape) -> Self {
        let text = shape.example.trim();
        let (closes, opens) = (text.starts_with(['}', ']']), text.ends_with(['{', '[']) && !shape.clipped);
        let is_entry = entry(text).is_some() || text.starts_with("- ") || closes || text == "{";
        Self { depth: i8::from(opens) - i8::from(closes), is_lone_bracket: opens && text.len() == 1, is_entry }
    }
}

/// The key and the value of `"key": value,` and its like.
pub fn entry(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().trim_start_matches("- ");
    let (key, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => text.split_at(text.find(|sign: char| !sign.is_alphanumeric() && !"_-./".contains(sign))?),
    };
    let value = [":", " :", " =>", " ="].iter().find_map(|sign| rest.strip_prefix(sign))?;
    let is_apart = value.is_empty() || value.starts_with(' ') || text.ends_with([',', '{', '[']);
    (key.starts_with(|first: char| !first.is_numeric()) && is_apart).then(|| (key, value.trim().trim_end_matches(',')))
}

pub struct DocumentFinder {
    /// By shape.
    roles: Vec<DocumentRole>,
    /// No document starts before this line. Without it, brackets that never close would be read over and over.
    from: LineNo,
}

impl DocumentFinder {
    pub fn new(index: &Index) -> Self {
        Self { roles: index.shapes.all.iter().map(DocumentRole::of).collect(), from: 1 }
    }

    fn role(&self, index: &Index, line: LineNo) -> DocumentRole {
        index.columns.shape(line).map_or(DocumentRole::default(), |shape| self.roles[shape as usize])
    }

    /// The last line of the document that begins on `start`, if one does.
    #[inline]
    pub fn end(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let (role, columns) = (self.role(index, start), &index.columns);
        if start < self.from || !(role.depth > 0 || role.is_entry) {
            return None;
        }
        let limit = limit.min(start + MAX_LINES);
        let end =
            if role.depth > 0 { self.bracketed(index, start, limit) } else { self.indented(index, start, limit) }?;
        let count = |test: &dyn Fn(LineNo) -> bool| (start..=end).filter(|&line| test(line)).count() as u32;
        let (lines, entries) = (end - start + 1, count(&|line| self.role(index, line).is_entry));
        let is_document = if role.is_lone_bracket {
            lines >= MIN_LINES
        } else {
            lines >= MIN_LINES_IF_LESS_SURE && entries * 4 >= lines * 3
        };
        let is_apart = |line: LineNo| columns.level(line) > columns.level(start) || columns.kind(line).is_frame();
        (is_document && count(&is_apart) == 0).then_some(end)
    }

    fn bracketed(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let mut depth = 0;
        let closing = (start..=limit).find(|&line| {
            depth += i32::from(self.role(index, line).depth);
            depth == 0
        });
        self.from = closing.unwrap_or(start + (limit - start) / 8);
        closing
    }

    /// Keys at the margin, two or more of which have others indented under them.
    fn indented(&mut self, index: &Index, start: LineNo, limit: LineNo) -> Option<LineNo> {
        let is_indented = |line: LineNo| index.columns.kind(line) == LineKind::Indented;
        if is_indented(start) || self.role(index, start).depth < 0 {
            return None;
        }
        // The same first key again starts the next document.
        let is_next = |line: LineNo| !is_indented(line) && index.columns.shape(line) == index.columns.shape(start);
        let belongs = |&line: &LineNo| (self.role(index, line).is_entry || is_indented(line)) && !is_next(line);
        let end = (start + 1..=limit).take_while(belongs).last()?;
        self.from = end;
        let is_bare_key = |line: LineNo| {
            index.columns.shape(line).is_some_and(|shape| index.shapes.get(shape).example.trim_end().ends_with(':'))
        };
        ((start..end).filter(|&line| is_bare_key(line) && is_indented(line + 1)).count() >= 2).then_some(end)
    }
}

/// Returns how many of each pattern's lines lie inside a document, indexed by pattern.
pub fn count_document_lines(folds: &[Fold], index: &Index, patterns: &Patterns) -> Vec<u32> {
    let mut counts = vec![0; patterns.all.len()];
    let lines = folds.iter().filter(|fold| fold.is_document()).flat_map(|fold| fold.start..=fold.end);
    for id in lines.filter_map(|line| patterns.of_line(index, line)) {
        counts[id as usize] += 1;
    }
    counts
}
