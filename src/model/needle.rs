//! Something to look for in text: plain text, or a regular expression between slashes. Both ignore case.

use regex_lite::{Regex, RegexBuilder};

pub(crate) const MAX_LENGTH: usize = 2000;
const UNIQUE_ID_BYTES: usize = 16;
/// The alphabets beyond ASCII that put spaces between words, for a character class.
const LETTERS: &str = r"\x{c0}-\x{1fff}";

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
    /// The part of `matcher` that is the match itself, if that also takes the characters around it.
    core: Option<Regex>,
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
        let bounded = with_word_edges(pattern, &format!("[^0-9a-z_{LETTERS}]"));
        let core = (bounded != pattern).then(|| compile(&with_word_edges(pattern, ""))).transpose()?;
        Ok(Self { matcher: compile(&bounded)?, core })
    }

    /// Builds a needle that matches `id` where it is not part of a longer id.
    pub fn id(id: &str) -> Result<Self, NeedleError> {
        // A long id is unique, so a longer name that holds it is still about the same thing.
        let joiners = if id.len() < UNIQUE_ID_BYTES { r"_\-" } else { "" };
        let other = format!("[^0-9a-z{LETTERS}{joiners}]");
        let before =
            if id.starts_with(char::is_alphanumeric) { format!(r"(?:^|{other}|(?:^|\W)-+)") } else { String::new() };
        let after =
            if id.ends_with(char::is_alphanumeric) { format!(r"(?:$|{other}|-+(?:$|\W))") } else { String::new() };
        let escaped = regex_lite::escape(id);
        Ok(Self { matcher: compile(&format!("{before}{escaped}{after}"))?, core: Some(compile(&escaped)?) })
    }

    /// Returns the expression that every match holds, and that is highlighted.
    pub fn core(&self) -> &Regex {
        self.core.as_ref().unwrap_or(&self.matcher)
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

fn compile(pattern: &str) -> Result<Regex, NeedleError> {
    let built = RegexBuilder::new(&expand_non_ascii_cases(pattern)).case_insensitive(true).build();
    built.map_err(|error| NeedleError::Syntax(error.to_string()))
}

/// `\b` knows only ASCII letters. Beside another letter, it becomes the start or end of the text, or the class `edge`.
fn with_word_edges(pattern: &str, edge: &str) -> String {
    let is_letter = |character: char| !character.is_ascii() && character.is_alphabetic();
    let (mut rewritten, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once(r"\b") {
        rewritten += before;
        rewritten += &match (rewritten.ends_with(is_letter), after.starts_with(is_letter) && !before.ends_with('\\')) {
            (false, false) => r"\b".to_owned(),
            _ if edge.is_empty() => String::new(),
            (true, _) => format!("(?:$|{edge})"),
            (_, true) => format!("(?:^|{edge})"),
        };
        rest = after;
    }
    rewritten + rest
}

/// Rewrites `\w`, `\d`, `\s` and `\b` to their ASCII forms, because the `regex` crate applies them to all of Unicode.
/// A class is negated last, because ignoring case in a class of nearly all characters takes milliseconds to compile.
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
            Some('S') => pattern.push_str("[^[:space:]]"),
            Some('w') => pattern.push_str("[[:word:]]"),
            Some('W') => pattern.push_str("[^[:word:]]"),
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
    fn a_word_edge_holds_beside_any_alphabet() {
        let is_found = |text| finds(r"/\bпечь\b/", text);
        assert_eq!(["Печь", "«печь» 4", "испечь", "печька"].map(is_found), [true, true, false, false]);
    }

    #[test]
    fn an_id_is_not_found_in_a_longer_one() {
        let is_found = |text| Needle::id("job-7").unwrap().matcher().is_match(text);
        assert_eq!(["job-7", "run/job-7.", "--job-7-- x"].map(is_found), [true; 3]);
        assert_eq!(["job-70", "job-7-retry", "old-job-7", "job-7_b"].map(is_found), [false; 4]);
    }

    #[test]
    fn bad_and_empty_searches_are_told_apart() {
        assert!(Needle::parse("  ").unwrap().is_none());
        assert!(matches!(Needle::parse("/(/"), Err(NeedleError::Syntax(_))));
        assert!(matches!(Needle::parse(&"a".repeat(2001)), Err(NeedleError::TooLong)));
    }
}
