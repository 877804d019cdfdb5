//! The patterns of both runs together, so that a word which varies in either is a value in both.

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, PatternChange, SortOn};

use super::{BAD, GOOD, RunPair};
use crate::{
    analysis::{
        message::{Message, word},
        pattern::{PatternId, Patterns},
    },
    read::{
        index::{Index, Shape, ShapeId, Shapes},
        text::{self, english},
    },
};

/// A pattern has shifted if its count changes by this factor, both outright and relative to the median change, and by
/// at least [`MIN_SHIFT`] lines.
const SHIFT_FACTOR: f64 = 4.0;
const MIN_SHIFT: u32 = 10;
const MAX_LISTED: usize = 1000;

/// A pattern's lines in one run.
#[derive(Clone, Copy, Default)]
pub struct PatternLines {
    pub count: u32,
    pub first: LineNo,
    last: LineNo,
    shape: ShapeId,
}

pub struct MergedPatterns {
    /// The good run's shapes, then the bad run's.
    shapes: Shapes,
    /// The number of the good run's shapes.
    good_shapes: ShapeId,
    pub patterns: Patterns,
    /// Indexed by pattern, then by run.
    pub lines_by_run: Vec<[PatternLines; 2]>,
    /// Indexed by pattern. True if the pattern is in one run only, but the other run has it with another generated
    /// name, or has it inside a longer record.
    pub has_equivalent: Vec<bool>,
}

impl MergedPatterns {
    pub fn of(runs: RunPair) -> Self {
        // A call site moves from one version of a program to the next, and each log learns its own routes.
        let without_call_site = |shape: &Shape| {
            let mut shape = shape.clone();
            shape.origin.clear();
            shape.request.clear();
            shape
        };
        let shapes = Shapes::of(runs.iter().flat_map(|run| &run.index.shapes.all).map(without_call_site).collect());
        let (patterns, good_shapes) = (Patterns::of(&shapes), runs[GOOD].index.shapes.all.len() as ShapeId);
        let mut lines_by_run = vec![[PatternLines::default(); 2]; patterns.all.len()];
        for (id, shape) in (0..).zip(&shapes.all).filter(|(_, shape)| shape.count > 0) {
            let lines = &mut lines_by_run[patterns.of_shape(id) as usize][usize::from(id >= good_shapes)];
            if lines.count == 0 || shape.first < lines.first {
                (lines.first, lines.shape) = (shape.first, id);
            }
            (lines.count, lines.last) = (lines.count + shape.count, lines.last.max(shape.last));
        }
        let mut merged = Self { shapes, good_shapes, patterns, lines_by_run, has_equivalent: Vec::new() };
        merged.has_equivalent = merged.find_equivalents();
        for ids in runs[GOOD].index.shapes.shared_with(&runs[BAD].index.shapes) {
            let ids = [GOOD, BAD].map(|run| merged.shape(run, ids[run]));
            if let [(0, _), (1.., own)] | [(1.., own), (0, _)] = ids.map(|id| (merged.shapes.get(id).count, id)) {
                let pattern = merged.patterns.of_shape(own) as usize;
                merged.has_equivalent[pattern] |= merged.lines_by_run[pattern].iter().any(|lines| lines.count == 0);
            }
        }
        merged
    }

    fn find_equivalents(&self) -> Vec<bool> {
        let in_one_run =
            (0..self.lines_by_run.len()).filter(|&id| self.lines_by_run[id].iter().any(|lines| lines.count == 0));
        let mut alike: HashMap<(_, Vec<&str>), Vec<usize>> = HashMap::default();
        for id in in_one_run {
            let shape = self.shapes.get(self.patterns.get(id as PatternId).shape);
            let words: Vec<&str> = english::plain_words(&shape.example).filter(|word| !looks_generated(word)).collect();
            alike.entry(((shape.level, word::starts_with_cross(&shape.example)), words)).or_default().push(id);
        }
        let mut has_equivalent = vec![false; self.lines_by_run.len()];
        let is_in = |ids: &[usize], run: usize| ids.iter().any(|&id| self.lines_by_run[id][run].count > 0);
        let in_both = alike.iter().filter(|((_, words), ids)| !words.is_empty() && is_in(ids, GOOD) && is_in(ids, BAD));
        in_both.flat_map(|(_, ids)| ids).for_each(|&id| has_equivalent[id] = true);
        has_equivalent
    }

    /// Converts a run's shape id to the id in the merged shapes.
    pub fn shape(&self, run: usize, shape: ShapeId) -> ShapeId {
        if run == GOOD { shape } else { self.good_shapes + shape }
    }

    /// Returns the merged pattern of the record that holds `line`.
    pub fn pattern(&self, run: usize, index: &Index, line: LineNo) -> Option<PatternId> {
        let shape = index.columns.shape(index.columns.record_start(line))?;
        Some(self.patterns.of_shape(self.shape(run, shape)))
    }

    pub fn example(&self, id: PatternId, run: usize) -> String {
        let shape = self.shapes.get(self.lines_by_run[id as usize][run].shape);
        let fields = || shape.fields.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ");
        text::on_one_line(&if shape.example.trim().is_empty() { fields() } else { shape.example.trim().to_owned() })
    }

    pub fn is_only_in(&self, id: PatternId, run: usize) -> bool {
        self.lines_by_run[id as usize][1 - run].count == 0 && !self.has_equivalent[id as usize]
    }

    /// False for separator lines and progress bars, which are left out of the comparison.
    pub fn has_words(&self, id: PatternId) -> bool {
        let shape = self.shapes.get(self.patterns.get(id).shape);
        !shape.is_overflow && (english::plain_words(&shape.example).next().is_some() || !shape.fields.is_empty())
    }

    /// Returns whether each shape of the bad run is new. Lines past the cap on shapes count as new.
    pub fn new_shapes(&self) -> Vec<bool> {
        let is_new = |(id, shape): (ShapeId, &Shape)| {
            shape.is_overflow || (shape.count > 0 && self.is_only_in(self.patterns.of_shape(id), BAD))
        };
        (0..).zip(&self.shapes.all).skip(self.good_shapes as usize).map(is_new).collect()
    }

    pub fn only_in(&self, run: usize) -> Vec<PatternChange> {
        let mut changes = self.changes(run, |id| self.is_only_in(id, run));
        // Missing patterns stay in line order, because the first thing that did not happen explains the rest.
        changes.sort_on(|change| (Reverse(if run == BAD { trouble_rank(change) } else { 0 }), change.first));
        changes.truncate(MAX_LISTED);
        changes
    }

    pub fn shifted(&self) -> Vec<PatternChange> {
        let factor = |[good, bad]: &[PatternLines; 2]| f64::from(bad.count) / f64::from(good.count);
        let mut factors: Vec<f64> =
            self.lines_by_run.iter().filter(|runs| runs.iter().all(|run| run.count > 0)).map(factor).collect();
        factors.sort_on(|factor| factor.to_bits());
        let usual = factors.get(factors.len() / 2).copied().unwrap_or(1.0);
        let has_shifted = |id: PatternId| {
            let runs @ [good, bad] = &self.lines_by_run[id as usize];
            let is_far = |factor: f64| !(1.0 / SHIFT_FACTOR..SHIFT_FACTOR).contains(&factor);
            good.count.min(bad.count) > 0
                && good.count.abs_diff(bad.count) >= MIN_SHIFT
                && is_far(factor(runs))
                && is_far(factor(runs) / usual)
        };
        let mut changes = self.changes(BAD, has_shifted);
        changes.sort_on(|change| Reverse((trouble_rank(change), change.count.abs_diff(change.good_count))));
        changes.truncate(MAX_LISTED);
        changes
    }

    fn changes(&self, run: usize, is_wanted: impl Fn(PatternId) -> bool) -> Vec<PatternChange> {
        let change = |id: PatternId| {
            let (PatternLines { count, first, last, .. }, good) =
                (self.lines_by_run[id as usize][run], self.lines_by_run[id as usize][GOOD]);
            let (template, example) = (self.patterns.template(id, &self.shapes, "<*>"), self.example(id, run));
            PatternChange {
                id,
                template,
                example,
                level: self.patterns.get(id).level,
                count,
                first,
                last,
                good_count: good.count,
            }
        };
        (0..self.lines_by_run.len() as PatternId)
            .filter(|&id| is_wanted(id) && self.has_words(id))
            .map(change)
            .collect()
    }

    pub fn remark(&self) -> Option<String> {
        let remark =
            "A run has too many kinds of message to tell them all apart, so some that are called new may not be.";
        self.shapes.has_overflowed().then(|| remark.to_owned())
    }
}

/// Returns 2 for an error or a message that mentions a failure, 1 for a warning, and 0 otherwise.
pub fn trouble_rank(change: &PatternChange) -> u8 {
    let is_error = Message::of_text(&change.example).with_level(change.level).is_failure();
    if is_error { 2 } else { u8::from(change.level == Some(Level::Warn)) }
}

/// Whether a word looks like a temporary file's name, a run of random letters, or part of a date.
pub fn looks_generated(word: &str) -> bool {
    let is_vowel = |letter: &u8| b"aeiouyAEIOUY".contains(letter) || !letter.is_ascii_alphabetic();
    let letters = word.as_bytes();
    let case_changes =
        letters.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    word.contains("tmp")
        || english::is_calendar_word(word)
        || case_changes * 4 > letters.len()
        || letters.split(is_vowel).any(|run| run.len() >= 6)
}
