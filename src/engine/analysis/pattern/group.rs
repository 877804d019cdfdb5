//! Merges shapes into patterns, by learning which plain words are values too.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, Hash},
    ops::Range,
};

use foldhash::{HashMap, quality::FixedState};

use logpleat_model::SortOn;

use super::{
    PatternEntry, PatternId, Patterns, SlotWords,
    phrases::phrases,
    terms::{TermToken, terms},
};
use crate::{
    analysis::message::word,
    read::index::{Shape, ShapeId, Shapes, shaped_words},
};

/// A shape is compared with at most this many earlier groups that have its signature. This keeps grouping linear.
const MAX_COMPARISONS: usize = 64;
/// A plain word counts as a value once this many otherwise equal messages differ in it.
const MIN_VARIANTS: usize = 4;
/// Messages that differ in phrases are one statement only if they share this many other words.
const MIN_FIXED_WORDS: usize = 3;

struct ShapeGroup<'a> {
    /// A hash of the level, the call site and the number of terms. Only groups with equal signatures can merge.
    signature: u64,
    has_call_site: bool,
    tokens: Vec<TermToken<'a>>,
    /// Each member shape, with the range of its words that makes up each term.
    shapes: Vec<(ShapeId, Vec<Range<u8>>)>,
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn is_outcome_word(token: &TermToken) -> bool {
    matches!(token, TermToken::Word(word) if word::is_outcome(word))
}

impl<'a> ShapeGroup<'a> {
    fn of(id: ShapeId, shape: &'a Shape) -> Self {
        let (tokens, words): (Vec<TermToken>, _) =
            terms(&shape.example).into_iter().map(|term| (term.token, term.words)).unzip();
        // Lines without words must have the same punctuation to match. Lines without a message must have the same keys.
        let is_wordless = !tokens.iter().any(|token| matches!(token, TermToken::Word(_)));
        let punctuation: String =
            shape.example.chars().filter(|character| is_wordless && "{}[]()<>|=*#\"".contains(*character)).collect();
        let keys: Vec<&str> =
            if tokens.is_empty() { shape.fields.iter().map(|field| field.0.as_str()).collect() } else { Vec::new() };
        let separator = tokens.is_empty().then(|| shape.example.trim());
        let signature = hash((
            shape.level,
            (&shape.origin, &shape.request),
            word::starts_with_cross(&shape.example),
            shape.clipped,
            shape.is_overflow,
            tokens.len(),
            punctuation,
            keys,
            separator,
        ));
        Self { signature, has_call_site: !shape.origin.is_empty(), tokens, shapes: vec![(id, words)] }
    }

    fn resembles(&self, other: &Self) -> bool {
        let (mut same, mut names, mut words) = (0, 0, 0);
        for pair in self.tokens.iter().zip(&other.tokens) {
            match pair {
                (TermToken::Value, TermToken::Value) => {}
                (one, other) if one == other => same += 1,
                // One call site is good evidence of one message, so there a plain word may differ too.
                (TermToken::Word(_), TermToken::Word(_)) if !self.has_call_site => return false,
                (TermToken::Word(_), TermToken::Word(_)) => words += 1,

                _ => names += 1,
            }
        }
        let differs_in_outcome = || {
            let mut pairs = self.tokens.iter().zip(&other.tokens);
            pairs.any(|(one, other)| one != other && (is_outcome_word(one) || is_outcome_word(other)))
        };
        names + words == 0 || (same > names && words * 4 <= same && (self.has_call_site || !differs_in_outcome()))
    }

    fn merge(&mut self, other: &mut Self) {
        for (token, other) in self.tokens.iter_mut().zip(&other.tokens) {
            if token != other {
                *token = TermToken::Value;
            }
        }
        self.shapes.append(&mut other.shapes);
    }

    /// Makes one term of each range of terms. The ranges must be sorted.
    fn join_terms(&mut self, phrases: &[Range<usize>]) {
        for phrase in phrases.iter().rev() {
            self.tokens.splice(phrase.clone(), [TermToken::Value]);
            for (_, terms) in &mut self.shapes {
                let words = terms[phrase.start].start..terms[phrase.end - 1].end;
                terms.splice(phrase.clone(), [words]);
            }
        }
    }

    /// Returns the words that vary, for each member shape. A run of values with the same length in all members gives a
    /// slot for each word that varies. Any other run is one slot.
    fn slot_words(&self, shapes: &Shapes) -> Vec<SlotWords> {
        let hash_words =
            |shape: &Shape| shaped_words(&shape.example).map(|word| hash(&shape.example[word.range])).collect();
        let word_hashes: Vec<Vec<u64>> = self.shapes.iter().map(|(id, _)| hash_words(shapes.get(*id))).collect();
        let mut slot_words = vec![SlotWords::new(); self.shapes.len()];
        for (term, first_words) in self.shapes[0].1.iter().enumerate() {
            if self.shapes.iter().any(|(_, terms)| terms[term].len() != first_words.len()) {
                for (slots, (_, terms)) in slot_words.iter_mut().zip(&self.shapes) {
                    slots.push(terms[term].clone());
                }
                continue;
            }
            for offset in 0..first_words.len() as u8 {
                let word = |member: usize| self.shapes[member].1[term].start + offset;
                let word_hash = |member: usize| word_hashes[member][usize::from(word(member))];
                let varies = |member: usize| {
                    word_hash(member) != word_hash(0)
                        || shapes.get(self.shapes[member].0).word_varies(word(member).into())
                };
                if (0..slot_words.len()).any(varies) {
                    for (member, slots) in slot_words.iter_mut().enumerate() {
                        slots.push(word(member)..word(member) + 1);
                    }
                }
            }
        }
        slot_words
    }

    fn pattern(&self, shapes: &Shapes) -> Option<PatternEntry> {
        let members = || self.shapes.iter().map(|(id, _)| shapes.get(*id));
        let shape = self.shapes.iter().map(|(id, _)| *id).min_by_key(|&id| shapes.get(id).first)?;
        let (count, last) = (members().map(|shape| shape.count).sum(), members().map(|shape| shape.last).max()?);
        Some(PatternEntry { shape, level: shapes.get(shape).level, count, first: shapes.get(shape).first, last })
    }
}

impl Patterns {
    pub fn of(shapes: &Shapes) -> Self {
        let mut groups = merge_resembling(shapes);
        merge_variants(&mut groups);
        merge_phrases(&mut groups, shapes);
        let mut patterns: Vec<(PatternEntry, &ShapeGroup)> =
            groups.iter().filter_map(|group| Some((group.pattern(shapes)?, group))).collect();
        patterns.sort_on(|(pattern, _)| (Reverse(pattern.count), pattern.first));
        let (mut of_shape, mut slot_words) = (vec![0; shapes.all.len()], vec![SlotWords::new(); shapes.all.len()]);
        for (id, (_, group)) in patterns.iter().enumerate() {
            for (&(shape, _), own) in group.shapes.iter().zip(group.slot_words(shapes)) {
                (of_shape[shape as usize], slot_words[shape as usize]) = (id as PatternId, own);
            }
        }
        Self { all: patterns.into_iter().map(|(pattern, _)| pattern).collect(), of_shape, slot_words }
    }
}

#[inline(never)]
fn merge_resembling(shapes: &Shapes) -> Vec<ShapeGroup<'_>> {
    let mut groups: Vec<ShapeGroup> = Vec::new();
    let mut by_signature: HashMap<u64, Vec<usize>> = HashMap::default();
    let mut by_tokens: HashMap<u64, usize> = HashMap::default();
    for (id, shape) in (0..).zip(&shapes.all).filter(|(_, shape)| shape.count > 0) {
        let mut group = ShapeGroup::of(id, shape);
        let same_signature = by_signature.entry(group.signature).or_default();
        let target = *by_tokens.entry(hash((group.signature, &group.tokens))).or_insert_with(|| {
            let mut recent = same_signature.iter().rev().take(MAX_COMPARISONS).copied();
            recent.find(|&known| groups[known].resembles(&group)).unwrap_or(groups.len())
        });
        match groups.get_mut(target) {
            Some(known) => known.merge(&mut group),
            None => {
                same_signature.push(target);
                groups.push(group);
            }
        }
    }
    groups
}

/// Merges groups that differ in only one word, if there are enough of them. A group that is merged away is left with no
/// shapes. The first word never counts, because it usually says what happened.
fn merge_variants(groups: &mut [ShapeGroup]) {
    let mut variants: Vec<(usize, u64, usize)> = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        if group.tokens.iter().filter(|token| **token != TermToken::Value).count() < 2 {
            continue;
        }
        let hashes: Vec<u64> = group.tokens.iter().enumerate().map(hash).collect();
        let whole = hashes.iter().fold(group.signature, |sum, hash| sum ^ hash);
        variants.extend(hashes.iter().enumerate().skip(1).map(|(position, hash)| (position, whole ^ hash, index)));
    }
    variants.sort_unstable();
    for alike in
        variants.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)).filter(|alike| alike.len() >= MIN_VARIANTS)
    {
        let members: Vec<usize> =
            alike.iter().map(|variant| variant.2).filter(|&at| !groups[at].shapes.is_empty()).collect();
        let outcomes = members.iter().filter(|&&at| is_outcome_word(&groups[at].tokens[alike[0].0])).count();
        if members.len() < MIN_VARIANTS || outcomes * 2 >= members.len() {
            continue;
        }
        for &member in &members[1..] {
            let (earlier, later) = groups.split_at_mut(member);
            earlier[members[0]].merge(&mut later[0]);
        }
    }
}

/// Merges groups that differ only in phrases of any length, if there are enough of them.
fn merge_phrases(groups: &mut [ShapeGroup], shapes: &Shapes) {
    let mut variants: Vec<(u64, usize, Vec<Range<usize>>)> = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let Some((id, words)) = group.shapes.first() else { continue };
        let shape = shapes.get(*id);
        let phrases = phrases(&shape.example, &group.tokens, words);
        let is_fixed = |at: &usize| !phrases.iter().any(|phrase| phrase.contains(at));
        let fixed: Vec<(bool, TermToken)> =
            (0..words.len()).filter(is_fixed).map(|at| (is_fixed(&(at + 1)), group.tokens[at])).collect();
        if fixed.len() >= MIN_FIXED_WORDS && !phrases.is_empty() {
            variants.push((hash((shape.level, &shape.origin, &shape.request, is_fixed(&0), fixed)), index, phrases));
        }
    }
    variants.sort_on(|variant| (variant.0, variant.1));
    for alike in variants.chunk_by(|one, next| one.0 == next.0).filter(|alike| alike.len() >= MIN_VARIANTS) {
        alike.iter().for_each(|(_, member, phrases)| groups[*member].join_terms(phrases));
        for (_, member, _) in &alike[1..] {
            let (earlier, later) = groups.split_at_mut(*member);
            earlier[alike[0].1].merge(&mut later[0]);
        }
    }
}
