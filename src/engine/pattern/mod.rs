//! Repetition: patterns over the whole log, and the stretches of it that fold.

mod common;
mod folds;
mod group;
mod rhythm;
pub mod traces;

use logpleat_model::{Level, LineNo, Run, Style};

pub use common::common_fields;
pub use folds::{Fold, FoldFinder};
pub use rhythm::Beats;

use crate::index::{Index, ShapeId, Shapes, shaped_words};

/// Patterns are numbered from the most frequent down.
pub type PatternId = u32;

/// Shapes that say the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The shape of its first line.
    pub shape: ShapeId,
    /// A bit for each word that differs between its lines.
    varying_words: u64,
    pub level: Option<Level>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
}

impl Pattern {
    /// One of its messages, with the words that vary marked.
    pub fn mark(&self, message: &str) -> Vec<Run> {
        let (mut runs, mut done) = (Vec::new(), 0);
        for (_, word) in shaped_words(message).enumerate().filter(|(index, _)| self.varying_words >> index & 1 == 1) {
            runs.push(Run::new(&message[done..word.range.start], Style::PLAIN));
            done = word.range.end;
            runs.push(Run::new(&message[word.range], Style::Variable));
        }
        runs.push(Run::new(&message[done..], Style::PLAIN));
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    /// Its first line, marked. Lines without a message are told by their fields.
    pub fn example(&self, shapes: &Shapes) -> Vec<Run> {
        let shape = shapes.get(self.shape);
        let mut runs = self.mark(shape.example.trim());
        if runs.is_empty() {
            for (index, (key, value)) in shape.fields.iter().enumerate() {
                runs.push(Run::new(format!("{}{key}=", if index == 0 { "" } else { " " }), Style::PLAIN));
                runs.push(Run::new(value, shape.constant_field(index).map_or(Style::Variable, |_| Style::PLAIN)));
            }
        }
        runs.extend(shape.clipped.then(|| Run::new("…", Style::Clipped)));
        runs
    }

    /// Its wording, with `blank` for each part that varies.
    pub fn template(&self, shapes: &Shapes, blank: &str) -> String {
        let runs = self.example(shapes);
        runs.iter().map(|run| if run.style == Style::Variable { blank } else { &run.text }).collect()
    }
}

#[derive(Debug, Default)]
pub struct Patterns {
    pub all: Vec<Pattern>,
    of_shape: Vec<PatternId>,
}

impl Patterns {
    pub fn get(&self, id: PatternId) -> &Pattern {
        &self.all[id as usize]
    }

    /// `None` for a blank line, and for one that continues a record.
    pub fn of_line(&self, index: &Index, line: LineNo) -> Option<PatternId> {
        index.columns.shape(line).filter(|_| !index.columns.continues(line)).map(|shape| self.of_shape[shape as usize])
    }
}
