//! Repetition: patterns over the whole log, and the stretches of it that fold.

mod common_fields;
mod group;
mod rhythm;
pub mod slots;
mod terms;

use std::ops::Range;

use logpleat_model::{Level, LineNo, Style, StyledText};
use smallvec::SmallVec;

pub use common_fields::common_fields;
pub use rhythm::GapHistogram;

use crate::{
    index::{Index, LineMeta, ShapeId, Shapes, shaped_words},
    text::shorten,
};

/// Patterns are numbered from the most frequent down.
pub type PatternId = u32;

/// The parts of a shape that vary within its pattern, as ranges of its words. All shapes of a pattern have as many.
type VaryingRanges = SmallVec<[Range<u8>; 8]>;

/// Shapes that say the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternEntry {
    /// The shape of its first line.
    pub shape: ShapeId,
    pub level: Option<Level>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
}

#[derive(Debug, Default)]
pub struct Patterns {
    pub all: Vec<PatternEntry>,
    of_shape: Vec<PatternId>,
    parts: Vec<VaryingRanges>,
}

impl Patterns {
    pub fn get(&self, id: PatternId) -> &PatternEntry {
        &self.all[id as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (PatternId, &PatternEntry)> + Clone {
        (0..).zip(&self.all)
    }

    pub fn of_shape(&self, shape: ShapeId) -> PatternId {
        self.of_shape[shape as usize]
    }

    /// `None` for a blank line, and for one that continues a record.
    pub fn of_line(&self, index: &Index, line: LineNo) -> Option<PatternId> {
        self.of_meta(index.columns.meta(line))
    }

    pub fn of_meta(&self, meta: LineMeta) -> Option<PatternId> {
        meta.record_shape().map(|shape| self.of_shape(shape))
    }

    pub fn lines<'a>(&'a self, index: &'a Index, id: PatternId) -> impl DoubleEndedIterator<Item = LineNo> + 'a {
        (self.get(id).first..=self.get(id).last).filter(move |&line| self.of_line(index, line) == Some(id))
    }

    /// Where the parts that vary lie in a message of this shape.
    pub fn places(&self, shape: ShapeId, message: &str) -> SmallVec<[Range<usize>; 8]> {
        let parts = &self.parts[shape as usize];
        let words: SmallVec<[Range<usize>; 32]> =
            shaped_words(message).take(parts.last().map_or(0, |part| part.end.into())).map(|word| word.range).collect();
        let place = |part: &Range<u8>| {
            let (start, end) = (words.get(usize::from(part.start))?.start, words.get(usize::from(part.end) - 1)?.end);
            let is_unclosed = message[start..end].contains('(') && message[end..].starts_with(')');
            Some(start..end + usize::from(is_unclosed))
        };
        parts.iter().map_while(place).collect()
    }

    /// A message of this shape, with the parts that vary marked.
    pub fn mark(&self, shape: ShapeId, message: &str) -> Vec<StyledText> {
        let (mut runs, mut done) = (Vec::new(), 0);
        for place in self.places(shape, message) {
            runs.push(StyledText::new(&message[done..place.start], Style::PLAIN));
            done = place.end;
            runs.push(StyledText::new(&message[place], Style::Variable));
        }
        runs.push(StyledText::new(&message[done..], Style::PLAIN));
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    /// A pattern's first line, marked. Lines without a message are told by their fields.
    pub fn example(&self, id: PatternId, shapes: &Shapes) -> Vec<StyledText> {
        let shape = shapes.get(self.get(id).shape);
        let mut runs = self.mark(self.get(id).shape, shape.example.trim());
        if runs.is_empty() {
            for (index, (key, value)) in shape.fields.iter().enumerate() {
                runs.push(StyledText::new(format!("{}{key}=", if index == 0 { "" } else { " " }), Style::PLAIN));
                runs.push(StyledText::new(
                    value,
                    shape.constant_field(index).map_or(Style::Variable, |_| Style::PLAIN),
                ));
            }
        }
        runs.extend(shape.clipped.then(|| StyledText::new("…", Style::Clipped)));
        runs
    }

    /// Its format, with `blank` for each part that varies.
    pub fn template(&self, id: PatternId, shapes: &Shapes, blank: &str) -> String {
        let runs = self.example(id, shapes);
        runs.iter().map(|run| if run.style == Style::Variable { blank } else { &run.text }).collect()
    }

    /// Its wording in at most about `bytes`, for a title or a sentence.
    pub fn title(&self, id: PatternId, shapes: &Shapes, bytes: usize) -> String {
        shorten(&crate::text::on_one_line(&self.template(id, shapes, "…")), bytes)
    }
}
