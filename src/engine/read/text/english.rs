//! Everyday English: units, verb forms, and the words that name things.

use rust_stemmers::{Algorithm, Stemmer};

pub use super::word_lists::{is_among, is_identifier_key, key_ends_in};
use super::words::words;

pub fn is_unit(word: &str) -> bool {
    is_among(
        word,
        "b kb mb gb tb kib mib gib tib byte bytes ns us ms s sec secs second seconds millis millisecond milliseconds \
         min mins minute minutes hour hours",
    )
}

/// Whether the word is a day, a month or a zone, as a date in a message spells them.
pub fn is_calendar_word(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && is_among(word, "mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec utc gmt")
}

pub fn is_constant(word: &str) -> bool {
    is_among(word, "true false null nil")
}

/// Whether the next word is usually a name, as after "user".
pub fn introduces_name(word: &str) -> bool {
    is_among(word, "user host node pod namespace table queue topic bucket tenant")
}

pub fn is_http_method(word: &str) -> bool {
    matches!(word, "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "OPTIONS")
}

pub fn is_participle(word: &str) -> bool {
    is_past(word) || is_ongoing(word)
}

pub fn is_past(word: &str) -> bool {
    has_suffix(word, "ed") && !has_suffix(word, "eed")
}

pub fn is_ongoing(word: &str) -> bool {
    has_suffix(word, "ing") && !is_among(word, "string nothing something during warning missing")
}

fn has_suffix(word: &str, suffix: &str) -> bool {
    word.len() > suffix.len() + 2
        && word.as_bytes()[word.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
}

/// Whether the word is an article, a preposition or the like, with no meaning of its own.
pub fn is_filler(word: &str) -> bool {
    is_among(word, "a an the to for of in on at by with from is are was were be been has have had and after took now")
}

/// Returns the same stem for `sync`, `syncs`, `syncing` and `synced`.
pub fn stem(word: &str) -> String {
    // The language is a constant here, so a release build links no other.
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// The words of a text that are not values.
pub fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| !word.is_value).map(|word| &text[word.range])
}

/// Whether a field with this key names the thing that its line is about.
pub fn names_object(key: &str) -> bool {
    key_ends_in(key, "name id object key pod job task instance resource")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_verb_share_a_stem() {
        for forms in [
            ["bake", "Baking", "baked"],
            ["stop", "stopping", "Stopped"],
            ["sync", "syncs", "synced"],
            ["retry", "retrying", "retried"],
            ["deploying", "deployed", "Deployment"],
        ] {
            assert!(forms.iter().all(|form| stem(form) == stem(forms[0])), "{forms:?}");
        }
        assert_ne!(stem("baking"), stem("making"));
    }
}
