//! What the everyday words of logs mean. These are words of English, not of any one program.

use super::words::words;

/// `list` is lower-case words with spaces between.
pub fn is_among(word: &str, list: &str) -> bool {
    let Some(first) = word.bytes().next().map(|first| first.to_ascii_lowercase()) else { return false };
    let list = list.as_bytes();
    memchr::memchr_iter(first, list).any(|at| {
        list.get(at + word.len()).is_none_or(|&after| after == b' ')
            && (at == 0 || list[at - 1] == b' ')
            && list[at..]
                .get(..word.len())
                .is_some_and(|known| known.eq_ignore_ascii_case(word.as_bytes()) && !known.contains(&b' '))
    })
}

pub fn is_unit(word: &str) -> bool {
    is_among(
        word,
        "b kb mb gb tb kib mib gib tib byte bytes ns us ms s sec secs second seconds millis millisecond milliseconds \
         min mins minute minutes hour hours",
    )
}

/// A day or a month, as the date in a message has them.
pub fn is_calendar_word(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && is_among(word, "mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec utc gmt")
}

pub fn is_constant(word: &str) -> bool {
    is_among(word, "true false null nil")
}

/// The word after it is usually a name.
pub fn introduces_name(word: &str) -> bool {
    is_among(word, "user host node pod namespace table queue topic bucket tenant")
}

pub fn is_http_method(word: &str) -> bool {
    matches!(word, "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "OPTIONS")
}

/// It says what happened, so two messages that differ in it are about different things.
pub fn tells_outcome(word: &str) -> bool {
    is_participle(word)
        || is_http_method(word)
        || is_ending(word)
        || is_among(word, "up down on off online offline not no unknown unreachable unavailable healthy unhealthy")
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

pub fn is_beginning(word: &str) -> bool {
    is_among(word, "start starts starting started begin begins beginning wait waiting attempting trying enter entering")
}

pub fn is_ending(word: &str) -> bool {
    is_success(word) || is_failure(word) || is_among(word, "end ends ended exit exiting leave leaving")
}

pub fn is_success(word: &str) -> bool {
    is_among(word, "finish finished done complete completed succeeded success successful successfully ready ok passed")
}

pub fn is_failure(word: &str) -> bool {
    is_among(word, "fail fails failed failure failures error errors fatal panic exception aborted unable cannot")
}

/// Whether a text says that something failed. "Finished without error" and `errors=0` do not.
pub fn complains(text: &str) -> bool {
    let all: Vec<_> = words(text).take(80).map(|word| word.range).collect();
    let word = |at: usize| all.get(at).map_or("", |range| &text[range.clone()]);
    (0..all.len()).any(|at| {
        let (before, after) = (&text[..all[at].start], &text[all[at].end..]);
        let is_denied = (1..=2)
            .any(|back| is_among(word(at.wrapping_sub(back)), "no without ignoring ignore expected on if"))
            || word(at.wrapping_sub(1)) == "0"
            || (after.starts_with([':', '=', '"']) && is_among(word(at + 1), "0 false nil null none"))
            || (after.starts_with('=')
                && !after[1..].starts_with(|first: char| first.is_alphanumeric() || first == '"'))
            || after.starts_with("=\"\"");
        let is_mention =
            before.ends_with(['"', '\'', '`', '-']) && (after.starts_with(['"', '\'', '`']) || before.ends_with('-'));
        let is_phrase = matches!(
            [word(at), word(at + 1)].map(str::to_ascii_lowercase).each_ref().map(String::as_str),
            ["could" | "can", "not"] | ["couldn" | "can", "t"] | ["timed", "out"] | ["not", "found"] | ["no", "such"]
        );
        (is_failure(word(at)) || is_phrase || is_among(word(at), "refused denied")) && !is_denied && !is_mention
    })
}

/// It carries no meaning of its own.
pub fn is_filler(word: &str) -> bool {
    is_among(word, "a an the to for of in on at by with from is are was were be been has have had and after took now")
}

/// The same for `sync`, `syncs`, `syncing` and `synced`.
pub fn stem(word: &str) -> String {
    let lower = word.to_lowercase();
    let bare = ["ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|suffix| lower.strip_suffix(suffix).filter(|bare| bare.len() > 2));
    let mut letters: Vec<char> = bare.unwrap_or(&lower).chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}

/// The words of a text that are not values.
pub fn wording(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| !word.is_value).map(|word| &text[word.range])
}

/// Whether a key's last word is in `list`, as in `pod.phase`, `job_state` or `taskID`.
pub fn key_ends_in(key: &str, list: &str) -> bool {
    let Some(end) = key.bytes().last().map(|end| end.to_ascii_lowercase()) else { return false };
    list.split_ascii_whitespace().filter(|name| name.as_bytes().last() == Some(&end)).any(|name| {
        let Some((before, last)) = key.len().checked_sub(name.len()).and_then(|at| key.split_at_checked(at)) else {
            return false;
        };
        last.eq_ignore_ascii_case(name)
            && (!before.ends_with(char::is_alphabetic) || last.starts_with(char::is_uppercase))
    })
}

/// Whether a field with this key names the thing that its line is about.
pub fn names_object(key: &str) -> bool {
    key_ends_in(key, "name id object key pod job task instance resource")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_told_from_its_denial_and_from_a_mention() {
        for text in ["Error lighting the oven", "mix failed: too dry", "tray 4 timed out", "errors=2", "couldn't open"]
        {
            assert!(complains(text), "{text}");
        }
        for text in [
            "done without error",
            "errors=0",
            "9 passed, 0 failed",
            "clearing flag \"Failed\"",
            "run --fail",
            "error: nil",
        ] {
            assert!(!complains(text), "{text}");
        }
    }

    #[test]
    fn the_forms_of_a_verb_share_a_stem() {
        for forms in [["bake", "Baking", "baked"], ["stop", "stopping", "Stopped"], ["sync", "syncs", "synced"]] {
            assert!(forms.iter().all(|form| stem(form) == stem(forms[0])), "{forms:?}");
        }
        assert_ne!(stem("baking"), stem("making"));
    }
}
