//! Merges shapes into patterns, by learning which plain words are values too.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, Hash},
    ops::Range,
};

use foldhash::{HashMap, quality::FixedState};

use logpleat_model::SortOn;

use super::{
    PatternEntry, PatternId, Patterns, VaryingRanges,
    terms::{Token, terms},
};
use crate::{
    index::{Shape, ShapeId, Shapes, shaped_words},
    lexicon,
};

/// How many earlier groups with the same frame a shape is compared with. It keeps grouping linear.
const MAX_COMPARISONS: usize = 64;
/// One word is a value once this many otherwise equal messages differ in it.
const MIN_VARIANTS: usize = 4;

struct Group<'a> {
    /// A hash of the level, the call site and the number of terms.
    frame: u64,
    has_origin: bool,
    tokens: Vec<Token<'a>>,
    /// Each with the words of its terms.
    shapes: Vec<(ShapeId, Vec<Range<u8>>)>,
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn tells_outcome(token: &Token) -> bool {
    matches!(token, Token::Word(word) if lexicon::tells_outcome(word))
}

impl<'a> Group<'a> {
    fn of(id: ShapeId, shape: &'a Shape) -> Self {
        let (tokens, words): (Vec<Token>, _) =
            terms(&shape.example).into_iter().map(|term| (term.token, term.words)).unzip();
        // With no words to go by, lines are alike only if their signs are; with no message, only if their keys are.
        let is_wordless = !tokens.iter().any(|token| matches!(token, Token::Word(_)));
        let signs: String =
            shape.example.chars().filter(|sign| is_wordless && "{}[]()<>|=*#\"".contains(*sign)).collect();
        let keys: Vec<&str> = shape.fields.iter().filter(|_| tokens.is_empty()).map(|field| field.0.as_str()).collect();
        let ruler = tokens.is_empty().then(|| shape.example.trim());
        let frame =
            hash((shape.level, &shape.origin, shape.clipped, shape.is_overflow, tokens.len(), signs, keys, ruler));
        Self { frame, has_origin: !shape.origin.is_empty(), tokens, shapes: vec![(id, words)] }
    }

    fn resembles(&self, other: &Self) -> bool {
        let (mut same, mut names, mut words) = (0, 0, 0);
        for pair in self.tokens.iter().zip(&other.tokens) {
            match pair {
                (Token::Value, Token::Value) => {}
                (one, other) if one == other => same += 1,
                // One call site is good evidence of one message, so there a plain word may differ too.
                (Token::Word(_), Token::Word(_)) if !self.has_origin => return false,
                (Token::Word(_), Token::Word(_)) => words += 1,
                (one, other) if !self.has_origin && (tells_outcome(one) || tells_outcome(other)) => return false,
                _ => names += 1,
            }
        }
        names + words == 0 || (same > names && words * 4 <= same)
    }

    fn absorb(&mut self, other: &mut Self) {
        for (token, other) in self.tokens.iter_mut().zip(&other.tokens) {
            if token != other {
                *token = Token::Value;
            }
        }
        self.shapes.append(&mut other.shapes);
    }

    /// For each of its shapes, the words that vary. A run of values that is as long in all of them is taken word by
    /// word, and any other as a whole.
    fn parts(&self, shapes: &Shapes) -> Vec<VaryingRanges> {
        let spell = |shape: &Shape| shaped_words(&shape.example).map(|word| hash(&shape.example[word.range])).collect();
        let spellings: Vec<Vec<u64>> = self.shapes.iter().map(|(id, _)| spell(shapes.get(*id))).collect();
        let mut parts = vec![VaryingRanges::new(); self.shapes.len()];
        for (term, model) in self.shapes[0].1.iter().enumerate() {
            if self.shapes.iter().any(|(_, terms)| terms[term].len() != model.len()) {
                parts.iter_mut().zip(&self.shapes).for_each(|(parts, (_, terms))| parts.push(terms[term].clone()));
                continue;
            }
            for offset in 0..model.len() as u8 {
                let word = |member: usize| self.shapes[member].1[term].start + offset;
                let spelling = |member: usize| spellings[member][usize::from(word(member))];
                let varies = |member: usize| {
                    spelling(member) != spelling(0)
                        || shapes.get(self.shapes[member].0).word_varies(word(member).into())
                };
                if (0..parts.len()).any(varies) {
                    parts.iter_mut().enumerate().for_each(|(member, parts)| parts.push(word(member)..word(member) + 1));
                }
            }
        }
        parts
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
        let mut patterns: Vec<(PatternEntry, &Group)> =
            groups.iter().filter_map(|group| Some((group.pattern(shapes)?, group))).collect();
        patterns.sort_on(|(pattern, _)| (Reverse(pattern.count), pattern.first));
        let (mut of_shape, mut parts) = (vec![0; shapes.all.len()], vec![VaryingRanges::new(); shapes.all.len()]);
        for (id, (_, group)) in patterns.iter().enumerate() {
            for (&(shape, _), own) in group.shapes.iter().zip(group.parts(shapes)) {
                (of_shape[shape as usize], parts[shape as usize]) = (id as PatternId, own);
            }
        }
        Self { all: patterns.into_iter().map(|(pattern, _)| pattern).collect(), of_shape, parts }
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
        let outcomes = members.iter().filter(|&&at| tells_outcome(&groups[at].tokens[alike[0].0])).count();
        for &member in members.iter().skip(1).filter(|_| members.len() >= MIN_VARIANTS && outcomes * 2 < members.len())
        {
            let (earlier, later) = groups.split_at_mut(member);
            earlier[members[0]].absorb(&mut later[0]);
        }
    }
}
