//! A message with wildcards for its values. Dismissals and saved filters use one to name a message in any log.

use crate::{Style, StyledText};

/// Stands for a value without spaces.
const WORD: &str = "<*>";
/// Stands for any text.
const TEXT: &str = "<**>";

/// Writes a message with a wildcard for each variable part, and for what was clipped.
pub fn of(message: &[StyledText]) -> String {
    let piece = |run: &StyledText| match run.style {
        Style::Text { .. } => run.text.clone(),
        Style::Variable if !run.text.contains(char::is_whitespace) => WORD.to_owned(),
        Style::Variable | Style::Clipped => TEXT.to_owned(),
    };
    message.iter().map(piece).collect()
}

/// Returns whether all of `message` fits `template`.
pub fn matches(template: &str, message: &str) -> bool {
    // Following every possible end at once keeps the time linear in the template, which may come from a link.
    let (mut rest, mut ends) = (template, vec![0]);
    while !rest.is_empty() && !ends.is_empty() {
        if let Some(wildcard) = [WORD, TEXT].into_iter().find(|wildcard| rest.starts_with(wildcard)) {
            let (mut starts, mut is_inside) = (ends.iter().peekable(), false);
            let reached = message.char_indices().chain([(message.len(), ' ')]).filter_map(|(at, next)| {
                let is_reached = starts.next_if_eq(&&at).is_some() || is_inside;
                is_inside = is_reached && (wildcard == TEXT || !next.is_whitespace());
                is_reached.then_some(at)
            });
            (rest, ends) = (&rest[wildcard.len()..], reached.collect());
        } else {
            let length = [WORD, TEXT].iter().filter_map(|wildcard| rest.find(wildcard)).min().unwrap_or(rest.len());
            ends.retain(|&at| message[at..].starts_with(&rest[..length]));
            ends.iter_mut().for_each(|at| *at += length);
            rest = &rest[length..];
        }
    }
    ends.contains(&message.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_takes_one_value_and_no_other_words() {
        let fits = |message| matches("tray <*> is <*>", message);
        assert_eq!(
            ["tray é7 is hot", "tray 7 is not hot", "no tray 7 is hot", "tray 7 of 9 is hot"].map(fits),
            [true, false, false, false]
        );
        assert!(matches("<**>: a<*>a", "x: y: aaa") && !matches("a <**> b", "a b c"));
    }
}
