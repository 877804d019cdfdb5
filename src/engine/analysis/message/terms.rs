//! Splits a message into words and word pairs, and adds up their fitted weights.

use foldhash::HashMap;
use regex_automata::Input;

use super::lexicon::Tag;
use crate::read::text::{head, words::words};

/// Only the start of a message is weighed.
const MAX_BYTES: usize = 300;
/// A message of fewer terms is weighed as if it had this many, so that one chance word does not decide.
const USUAL_TERMS: usize = 25;
const EARLY_WORDS: usize = 4;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What cancels a word of trouble: before it, and as its value.
const DENIALS: [&str; 5] = [" no ", " without ", " 0 ", " if ", " on "];
const EMPTY_VALUES: [&str; 5] = ["0 ", "none $", "nil ", "null ", "false "];
/// The table has whole numbers, which are this many times the weights.
pub const WEIGHT_SCALE: f32 = 10.0;

/// `N` logistic models of the same terms.
pub struct TermWeights<const N: usize>(HashMap<&'static str, [i8; N]>);

impl<const N: usize> TermWeights<N> {
    /// Each line of `table` is a term, a tab and its weights. The empty term is the bias. Other lines are comments.
    pub fn parse(table: &'static str) -> Self {
        let entry = |line: &'static str| {
            let (term, weights) = line.split_once('\t')?;
            let mut weights = weights.split(' ').map(|weight| weight.parse().unwrap_or(0));
            Some((term, std::array::from_fn(|_| weights.next().unwrap_or(0))))
        };
        Self(table.lines().filter_map(entry).collect())
    }

    /// Returns each model's probability. `terms` gives each term with how much it counts.
    pub fn probabilities<'a>(&self, terms: impl Iterator<Item = (&'a str, f32)>) -> [f32; N] {
        let mut scores = self.0.get("").map_or([0.0; N], |bias| bias.map(f32::from));
        for (weights, share) in terms.filter_map(|(term, share)| Some((self.0.get(term)?, share))) {
            scores.iter_mut().zip(weights).for_each(|(score, &weight)| *score += f32::from(weight) * share);
        }
        scores.map(|score| 1.0 / (1.0 + (-score / WEIGHT_SCALE).exp()))
    }
}

/// What a model sees of a message. Values are left out.
pub struct Terms {
    /// Lower-case words and some signs, between `^` and `$`, with `_` for each name and `~` for denied trouble.
    sentence: String,
    /// The parts of names, each after `_`: `onError` says less than "on error".
    parts: String,
    /// Whether the sentence has a word of trouble, and whether that is among its first. The model weighs these too, so
    /// that a word which it has seldom seen counts like the others of its class.
    classes: &'static [&'static str],
}

impl Terms {
    /// Splits a message.
    pub fn of(text: &str) -> Self {
        let (text, mut done) = (head(text.trim(), MAX_BYTES).replace("n't", " not"), 0);
        let (mut sentence, mut parts) = (String::with_capacity(2 * text.len() + 4) + "^", String::new());
        for word in words(&text) {
            let (signs, name, after) =
                (&text[done..word.range.start], &text[word.range.clone()], &text[word.range.end..]);
            for sign in signs.bytes().filter(|sign| b":=\"'(!?".contains(sign)) {
                sentence.extend([' ', sign.into()]);
            }
            done = word.range.end;
            if word.is_value || name.contains('/') {
                // A fraction is a measurement, and so no more a failure than a count of 0 is.
                let is_fraction = name.starts_with("0.") && name.parse::<f32>().is_ok();
                sentence += if name == "0" || is_fraction { " 0" } else { "" };
                continue;
            }
            let is_named = signs.ends_with('-') || (signs.ends_with(QUOTES) && after.starts_with(QUOTES));
            // Most words are plain, and need no splitting.
            if !is_named && name.bytes().skip(1).all(|letter| letter.is_ascii_lowercase()) {
                sentence.extend([" ", name]);
                continue;
            }
            let last = name.rsplit('.').next().unwrap_or(name);
            let is_class = last.len() > "Error".len() && (last.ends_with("Exception") || last.ends_with("Error"));
            let is_said = is_class || (last == name && !is_named && word_parts(name, &['_']).nth(1).is_none());
            sentence += if is_said { "" } else { " _" };
            let (list, separator) = if is_said { (&mut sentence, " ") } else { (&mut parts, " _") };
            list.extend(word_parts(last, &['_', '-', '@', '+', '~', '%']).flat_map(|part| [separator, part]));
        }
        sentence.make_ascii_lowercase();
        let (mut sentence, mut first_trouble, mut from) = (sentence + " $", None, 0);
        while let Some(trouble) =
            Tag::TroubleWord.regex().find(Input::new(&sentence).range(from..)).map(|found| found.range())
        {
            let (before, after) = (&sentence[..trouble.start], &sentence[trouble.end..]);
            let is_denied = DENIALS.iter().any(|denial| before.ends_with(denial))
                || (after.starts_with(" : ") || after.starts_with(" = "))
                    && EMPTY_VALUES.iter().any(|value| after[3..].starts_with(value));
            from = if is_denied { trouble.start + 1 } else { trouble.end };
            if is_denied {
                sentence.replace_range(trouble, "~");
            } else {
                first_trouble.get_or_insert_with(|| before.matches(' ').count());
            }
        }
        let classes: &[&str] = match first_trouble {
            Some(..=EARLY_WORDS) => &["%trouble", "%early"],
            Some(_) => &["%trouble"],
            None => &["%plain"],
        };
        Self { sentence, parts: parts.to_ascii_lowercase(), classes }
    }

    /// Returns each word, pair, part and class, with how much it counts. A word counts less in a long message.
    pub fn all(&self) -> impl Iterator<Item = (&str, f32)> {
        let spaces = || (0..).zip(self.sentence.bytes()).filter(|&(_, byte)| byte == b' ').map(|(at, _)| at);
        let words_and_pairs = spaces().skip(1).chain([self.sentence.len()]).scan([0, 2], |starts, end| {
            Some(std::mem::replace(starts, [starts[1], end + 1]).map(|start| &self.sentence[start..end]))
        });
        let terms = words_and_pairs.flatten().filter(|&term| term != "$").chain(self.parts.split(' ').skip(1));
        let share = 1.0 / ((2 * spaces().count()).max(USUAL_TERMS) as f32).sqrt().sqrt();
        terms.map(move |term| (term, share)).chain(self.classes.iter().map(|&class| (class, 1.0)))
    }
}

/// Splits a name at the separators, and where a capital begins a word: `OOMKilled` has two parts.
fn word_parts<'a>(name: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    name.split(separators).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
            let begins = |&at: &usize| bytes[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1));
            let part;
            (part, rest) = rest.split_at((1..bytes.len()).find(begins).unwrap_or(bytes.len()));
            Some(part).filter(|part| !part.is_empty())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_words_pairs_and_the_parts_of_names() {
        let terms = Terms::of("a.b.ColdError: onHeat 41 didn't");
        assert_eq!(terms.sentence, "^ cold error : _ did not $");
        assert_eq!(Terms::of("0 failed, errors=0, flag 'Failed'").sentence, "^ 0 ~ ~ = 0 flag ' _ $");
        assert_eq!(
            Vec::from_iter(Terms::of("OOMKilled: 0").all().map(|term| term.0)),
            ["^ _", "_", "_ :", ":", ": 0", "0", "0 $", "_oom", "_killed", "%plain"]
        );
    }
}
