//! Groups a log's lines into patterns: messages that are the same apart from their values.
//!
//! [`Patterns`] is the main type. It is built from the index's shapes, without reading the log again. [`slots`] reads
//! the values that vary within a pattern, and [`GapHistogram`] finds whether lines come at a regular interval.

mod common_fields;
mod group;
mod phrases;
mod rhythm;
pub mod slots;
mod template;
mod terms;

use std::ops::Range;

use logpleat_model::{Level, LineNo, Style, StyledText};
use smallvec::SmallVec;

pub use common_fields::common_fields;
pub use rhythm::GapHistogram;
pub use template::template_of;
pub use terms::fixed_words_hash;

use crate::read::{
    index::{Index, LineMeta, OTHER_ROUTE, ShapeId, Shapes, shaped_words},
    text::shorten,
};

/// Patterns are numbered from the most frequent down.
pub type PatternId = u32;

/// The slots of a shape, as ranges of its words. All shapes of one pattern have the same number of slots.
type SlotWords = SmallVec<[Range<u8>; 8]>;

/// One pattern: a group of shapes that are the same message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternEntry {
    /// The shape of the pattern's first line.
    pub shape: ShapeId,
    pub level: Option<Level>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
}

/// All patterns of a log, and the pattern of each shape.
#[derive(Debug, Default)]
pub struct Patterns {
    pub all: Vec<PatternEntry>,
    /// Indexed by shape.
    of_shape: Vec<PatternId>,
    /// Indexed by shape.
    slot_words: Vec<SlotWords>,
}

impl Patterns {
    pub fn get(&self, id: PatternId) -> &PatternEntry {
        &self.all[id as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (PatternId, &PatternEntry)> + Clone {
        (0..).zip(&self.all)
    }

    /// Gives each shape that has appeared since the grouping a pattern of its own.
    pub fn add_new_shapes(&mut self, shapes: &Shapes) {
        for (id, shape) in (0..).zip(&shapes.all).skip(self.of_shape.len()) {
            self.of_shape.push(self.all.len() as PatternId);
            self.slot_words.push(SlotWords::new());
            self.all.push(PatternEntry {
                shape: id,
                level: shape.level,
                count: shape.count,
                first: shape.first,
                last: shape.last,
            });
        }
    }

    pub fn of_shape(&self, shape: ShapeId) -> PatternId {
        self.of_shape[shape as usize]
    }

    /// Returns `None` for a blank line, and for a line that continues a record.
    pub fn of_line(&self, index: &Index, line: LineNo) -> Option<PatternId> {
        self.of_meta(index.columns.meta(line))
    }

    pub fn of_meta(&self, meta: LineMeta) -> Option<PatternId> {
        meta.record_shape().map(|shape| self.of_shape(shape))
    }

    pub fn lines<'a>(&'a self, index: &'a Index, id: PatternId) -> impl DoubleEndedIterator<Item = LineNo> + 'a {
        (self.get(id).first..=self.get(id).last).filter(move |&line| self.of_line(index, line) == Some(id))
    }

    /// Whether the pattern says anything, unlike a ruler or a lone bracket.
    pub fn has_words(&self, id: PatternId, shapes: &Shapes) -> bool {
        let shape = shapes.get(self.get(id).shape);
        shape.example.contains(char::is_alphanumeric) || (shape.example.trim().is_empty() && !shape.fields.is_empty())
    }

    pub fn slot_count(&self, shape: ShapeId) -> usize {
        self.slot_words[shape as usize].len()
    }

    /// Returns the byte range of each slot in a message of this shape.
    pub fn places(&self, shape: ShapeId, message: &str) -> SmallVec<[Range<usize>; 8]> {
        let slot_words = &self.slot_words[shape as usize];
        let words: SmallVec<[Range<usize>; 32]> = shaped_words(message)
            .take(slot_words.last().map_or(0, |slot| slot.end.into()))
            .map(|word| word.range)
            .collect();
        let range = |slot: &Range<u8>| {
            let (start, end) = (words.get(usize::from(slot.start))?.start, words.get(usize::from(slot.end) - 1)?.end);
            let is_unclosed = message[start..end].contains('(') && message[end..].starts_with(')');
            Some(start..end + usize::from(is_unclosed))
        };
        slot_words.iter().map_while(range).collect()
    }

    /// Returns a message of this shape with its slots styled as variables. A request has its method, route and status.
    pub fn mark(&self, shape: ShapeId, shapes: &Shapes, message: &str) -> Vec<StyledText> {
        let (mut runs, mut done) = (Vec::new(), 0);
        for range in self.places(shape, message) {
            runs.push(StyledText::new(&message[done..range.start], Style::PLAIN));
            done = range.end;
            runs.push(StyledText::new(&message[range], Style::Variable));
        }
        runs.push(StyledText::new(&message[done..], Style::PLAIN));
        runs.retain(|run| !run.text.is_empty());
        if !runs.is_empty() {
            add_request(&mut runs, &shapes.get(shape).request);
        }
        runs
    }

    /// Returns a pattern's first message with its slots marked. A line with no message shows its fields instead.
    pub fn example(&self, id: PatternId, shapes: &Shapes) -> Vec<StyledText> {
        let shape = shapes.get(self.get(id).shape);
        let mut runs = self.mark(self.get(id).shape, shapes, shape.example.trim());
        if runs.is_empty() && !shape.request.is_empty() {
            add_request(&mut runs, &shape.request);
        } else if runs.is_empty() {
            // Shapes with the same keys differ in a value that decides their meaning.
            let is_only_shape = shape.count == self.get(id).count;
            for (index, (key, value)) in shape.fields.iter().enumerate() {
                runs.push(StyledText::new(format!("{}{key}=", if index == 0 { "" } else { " " }), Style::PLAIN));
                // A value of several words is always a slot, or it would read as the line's message.
                let is_fixed = is_only_shape && shape.constant_field(index).is_some() && !value.contains(' ');
                runs.push(StyledText::new(value, if is_fixed { Style::PLAIN } else { Style::Variable }));
            }
        }
        runs.extend(shape.clipped.then(|| StyledText::new("…", Style::Clipped)));
        runs
    }

    /// Returns a pattern's text with `blank` in place of each slot.
    pub fn template(&self, id: PatternId, shapes: &Shapes, blank: &str) -> String {
        let runs = self.example(id, shapes);
        runs.iter().map(|run| if run.style == Style::Variable { blank } else { &run.text }).collect()
    }

    /// Returns a pattern's template on one line of at most about `bytes`, for a title or a sentence.
    pub fn title(&self, id: PatternId, shapes: &Shapes, bytes: usize) -> String {
        shorten(&crate::read::text::on_one_line(&self.template(id, shapes, "…")), bytes)
    }
}

/// Puts the route in place of the message's path, and adds those of the request's words that the message lacks.
fn add_request(runs: &mut Vec<StyledText>, request: &str) {
    let mut words = request.split(' ');
    let (Some(method), Some(route), status) = (words.next(), words.next(), words.next()) else { return };
    let (message, is_other) = (StyledText::plain_text(runs), route == OTHER_ROUTE);
    let route = if is_other { StyledText::new("…", Style::Variable) } else { StyledText::new(route, Style::PLAIN) };
    let is_path =
        |run: &&mut StyledText| run.style == Style::Variable && (run.text.starts_with('/') || run.text.contains("://"));
    if !message.contains(method) {
        runs.extend([
            StyledText::new(format!("{}{method} ", if message.is_empty() { "" } else { " " }), Style::PLAIN),
            route,
        ]);
    } else if let Some(path) =
        runs.iter_mut().skip_while(|run| !run.text.contains(method)).take(2).find(is_path).filter(|_| !is_other)
    {
        *path = route;
    }
    let text = StyledText::plain_text(runs);
    let status = status.filter(|status| !text.split(|sign: char| !sign.is_alphanumeric()).any(|word| word == *status));
    runs.extend(status.map(|status| StyledText::new(format!(" {status}"), Style::PLAIN)));
}
