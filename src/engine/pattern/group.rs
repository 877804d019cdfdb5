//! Merges shapes into patterns, by learning which plain words are values too.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, Hash},
};

use foldhash::{HashMap, quality::FixedState};

use super::{Pattern, PatternId, Patterns};
use crate::index::{Shape, ShapeId, Shapes, shaped_words};

/// How many earlier groups with the same frame a shape is compared with. It keeps grouping linear.
const MAX_COMPARISONS: usize = 24;
/// One word is a value once this many otherwise equal messages differ in it.
const MIN_VARIANTS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token<'a> {
    Value,
    /// Quoted, assigned, or made of several parts: likely the name of something.
    Name(&'a str),
    Word(&'a str),
}

struct Group<'a> {
    /// A hash of all but the words: level, call site and punctuation.
    frame: u64,
    has_origin: bool,
    tokens: Vec<Token<'a>>,
    shapes: Vec<ShapeId>,
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Group<'a> {
    fn of(id: ShapeId, shape: &'a Shape) -> Self {
        let (text, mut done) = (shape.example.as_str(), 0);
        let mut frame = hash((shape.level, &shape.origin, shape.clipped, Shapes::is_overflow(id)));
        let mut tokens = Vec::new();
        for word in shaped_words(text) {
            let (before, spelling) = (&text[done..word.range.start], &text[word.range.clone()]);
            frame = hash((frame, before.split_ascii_whitespace().collect::<String>()));
            done = word.range.end;
            tokens.push(match () {
                () if word.is_value => Token::Value,
                () if before.ends_with(['=', '"', '\'']) || spelling.contains(['-', '/', '.', '_', '@']) => {
                    Token::Name(spelling)
                }
                () => Token::Word(spelling),
            });
        }
        // Lines without a message are alike only if their keys are.
        let keys: Vec<&str> = shape.fields.iter().filter(|_| tokens.is_empty()).map(|field| field.0.as_str()).collect();
        frame = hash((frame, text[done..].trim(), keys));
        Self { frame, has_origin: !shape.origin.is_empty(), tokens, shapes: vec![id] }
    }

    fn resembles(&self, other: &Self) -> bool {
        let (mut same, mut names, mut words) = (0, 0, 0);
        for pair in self.tokens.iter().zip(&other.tokens) {
            match pair {
                (Token::Value, Token::Value) => {}
                (one, other) if one == other => same += 1,
                (Token::Word(_), Token::Word(_)) => words += 1,
                _ => names += 1,
            }
        }
        // One call site is good evidence of one message, so there a plain word may differ too.
        names + words == 0 || (same > names && if self.has_origin { words * 4 <= same } else { words == 0 })
    }

    fn absorb(&mut self, other: &mut Self) {
        for (token, other) in self.tokens.iter_mut().zip(&other.tokens) {
            if token != other {
                *token = Token::Value;
            }
        }
        self.shapes.append(&mut other.shapes);
    }

    fn into_pattern(self, shapes: &Shapes) -> Option<Pattern> {
        let first = *self.shapes.iter().min()?;
        let spell = |shape: &'_ Shape| {
            shaped_words(&shape.example).map(|word| hash(&shape.example[word.range])).collect::<Vec<_>>()
        };
        let (example, example_words) = (shapes.get(first), spell(shapes.get(first)));
        let mut pattern =
            Pattern { shape: first, varying_words: 0, level: example.level, count: 0, first: example.first, last: 0 };
        for shape in self.shapes.iter().map(|&id| shapes.get(id)) {
            pattern.count += shape.count;
            pattern.last = pattern.last.max(shape.last);
            for (index, (word, expected)) in spell(shape).iter().zip(&example_words).enumerate() {
                pattern.varying_words |= u64::from(word != expected || shape.word_varies(index)) << index;
            }
        }
        Some(pattern)
    }
}

impl Patterns {
    pub fn of(shapes: &Shapes) -> Self {
        let mut groups = merge_resembling(shapes);
        merge_variants(&mut groups);
        let with_members = |group: Group| Some((group.shapes.clone(), group.into_pattern(shapes)?));
        let mut patterns: Vec<(Vec<ShapeId>, Pattern)> = groups.into_iter().filter_map(with_members).collect();
        patterns.sort_by_key(|(_, pattern)| (Reverse(pattern.count), pattern.first));
        let mut of_shape = vec![0; shapes.all.len()];
        for (id, (members, _)) in patterns.iter().enumerate() {
            members.iter().for_each(|&shape| of_shape[shape as usize] = id as PatternId);
        }
        Self { all: patterns.into_iter().map(|(_, pattern)| pattern).collect(), of_shape }
    }
}

fn merge_resembling(shapes: &Shapes) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_frame: HashMap<u64, Vec<usize>> = HashMap::default();
    let mut by_tokens: HashMap<u64, usize> = HashMap::default();
    for (id, shape) in (0..).zip(&shapes.all).filter(|(_, shape)| shape.count > 0) {
        let mut group = Group::of(id, shape);
        let framed = by_frame.entry(group.frame).or_default();
        let home = *by_tokens.entry(hash((group.frame, &group.tokens))).or_insert_with(|| {
            let mut recent = framed.iter().rev().take(MAX_COMPARISONS).copied();
            recent.find(|&known| groups[known].resembles(&group)).unwrap_or(groups.len())
        });
        match groups.get_mut(home) {
            Some(known) => known.absorb(&mut group),
            None => {
                framed.push(home);
                groups.push(group);
            }
        }
    }
    groups
}

/// Leaves the groups that it merges away without shapes. The first word is exempt: it usually says what happened.
fn merge_variants(groups: &mut [Group]) {
    let mut variants: Vec<(usize, u64, usize)> = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        if group.tokens.iter().filter(|token| **token != Token::Value).count() < 2 {
            continue;
        }
        let hashes: Vec<u64> = group.tokens.iter().enumerate().map(hash).collect();
        let whole = hashes.iter().fold(group.frame, |sum, hash| sum ^ hash);
        variants.extend(hashes.iter().enumerate().skip(1).map(|(position, hash)| (position, whole ^ hash, index)));
    }
    variants.sort_unstable();
    for alike in
        variants.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)).filter(|alike| alike.len() >= MIN_VARIANTS)
    {
        let members: Vec<usize> =
            alike.iter().map(|variant| variant.2).filter(|&at| !groups[at].shapes.is_empty()).collect();
        for &member in members.iter().skip(1).filter(|_| members.len() >= MIN_VARIANTS) {
            let (earlier, later) = groups.split_at_mut(member);
            earlier[members[0]].absorb(&mut later[0]);
        }
    }
}
