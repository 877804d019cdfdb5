//! Something to look for in text: plain text, or a regular expression between slashes. Both ignore case.

use regex_lite::{Regex, RegexBuilder};

pub(crate) const MAX_LENGTH: usize = 2000;

/// Why a [`Needle`] could not be built. Its `Display` text is written for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NeedleError {
    /// The search has over 2,000 characters.
    #[error("The search is over {MAX_LENGTH} characters long. Search for a part of it.")]
    TooLong,
    /// The regular expression is invalid, for the given reason.
    #[error("Not a valid regular expression: {0}. Remove the slashes to search for it as text.")]
    Syntax(String),
}

impl NeedleError {
    /// Returns the message without the advice to remove the slashes.
    pub(crate) fn cause(&self) -> String {
        match self {
            Self::Syntax(cause) => format!("Not a valid regular expression: {cause}."),
            Self::TooLong => self.to_string(),
        }
    }
}

/// A validated, case-insensitive search pattern.
///
/// The page highlights with `regex-lite` and the engine searches with `regex`, so a needle holds only syntax that means
/// the same to both.
#[derive(Clone, Debug)]
pub struct Needle {
    matcher: Regex,
}

impl Needle {
    /// Parses plain text or a `/regex/`. Returns `None` for blank text.
    pub fn parse(search: &str) -> Result<Option<Self>, NeedleError> {
        if search.trim().is_empty() {
            return Ok(None);
        }
        if search.chars().count() > MAX_LENGTH {
            return Err(NeedleError::TooLong);
        }
        let pattern =
            search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).filter(|pattern| !pattern.is_empty());
        pattern.map_or_else(|| Self::literal(search), Self::regex).map(Some)
    }

    /// Builds a needle that matches `text` literally.
    pub fn literal(text: &str) -> Result<Self, NeedleError> {
        Self::regex(&regex_lite::escape(text))
    }

    /// Builds a needle from a regular expression, given without slashes.
    pub fn regex(pattern: &str) -> Result<Self, NeedleError> {
        let matcher = RegexBuilder::new(&expand_non_ascii_cases(pattern)).case_insensitive(true).build();
        matcher.map(|matcher| Self { matcher }).map_err(|error| NeedleError::Syntax(error.to_string()))
    }

    /// Returns the compiled `regex-lite` expression.
    pub fn matcher(&self) -> &Regex {
        &self.matcher
    }

    /// Returns the equivalent pattern for the `regex` crate.
    pub fn engine_pattern(&self) -> String {
        format!("(?i){}", with_ascii_classes(self.matcher.as_str()))
    }
}

/// Rewrites `\w`, `\d`, `\s` and `\b` to their ASCII forms, because the `regex` crate applies them to all of Unicode.
pub fn with_ascii_classes(original: &str) -> String {
    let (mut pattern, mut chars) = (String::new(), original.chars());
    while let Some(character) = chars.next() {
        if character != '\\' {
            pattern.push(character);
            continue;
        }
        match chars.next() {
            Some('d') => pattern.push_str("[0-9]"),
            Some('D') => pattern.push_str("[^0-9]"),
            Some('s') => pattern.push_str("[[:space:]]"),
            Some('S') => pattern.push_str("[[:^space:]]"),
            Some('w') => pattern.push_str("[[:word:]]"),
            Some('W') => pattern.push_str("[[:^word:]]"),
            Some(edge @ ('b' | 'B' | '<' | '>')) => pattern.push_str(&format!(r"(?-u:\{edge})")),
            other => pattern.extend(std::iter::once('\\').chain(other)),
        }
    }
    pattern
}

/// `regex-lite` ignores the case of ASCII letters only, so `é` becomes `[éÉ]`.
fn expand_non_ascii_cases(pattern: &str) -> String {
    let mut expanded = String::new();
    let (mut in_class, mut escaped) = (false, false);
    for character in pattern.chars() {
        if character.is_ascii() || in_class || escaped || !(character.is_lowercase() || character.is_uppercase()) {
            expanded.push(character);
        } else {
            let cases = character.to_lowercase().chain(character.to_uppercase()).filter(|case| !case.is_ascii());
            expanded.extend(['[', character].into_iter().chain(cases).chain([']']));
        }
        if !escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        escaped = !escaped && character == '\\';
    }
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(search: &str, text: &str) -> bool {
        Needle::parse(search).unwrap().unwrap().matcher().is_match(text)
    }

    #[test]
    fn plain_text_is_literal_and_ignores_case() {
        assert!(finds("[run] (a.b)", "x [RUN] (a.b) y"));
        assert!(!finds("a.b", "axb"));
        assert!(finds("/var/log", "in /var/log/x"));
        assert!(finds("[échec", "[ÉCHEC total"));
    }

    #[test]
    fn slashes_make_a_regular_expression() {
        assert!(finds(r"/status 5\d\d/", "Status 503"));
        assert!(!finds(r"/status 5\d\d/", "status 404"));
    }

    #[test]
    fn bad_and_empty_searches_are_told_apart() {
        assert!(Needle::parse("  ").unwrap().is_none());
        assert!(matches!(Needle::parse("/(/"), Err(NeedleError::Syntax(_))));
        assert!(matches!(Needle::parse(&"a".repeat(2001)), Err(NeedleError::TooLong)));
    }
}
