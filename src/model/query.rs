//! The query language. docs/queries.md describes it.

mod parse;

use std::cmp::Ordering;

pub(crate) use self::parse::quoted;
use crate::{ErrorGroup, Level, Needle, TimeSpec, quantity, template};

/// The engine keeps one bit of a `u64` for each term.
pub const MAX_TERMS: usize = 64;

/// A parsed query: a list of terms, and a Boolean expression over them.
#[derive(Clone, Debug)]
pub struct Query {
    /// The leaves of the expression. Other methods refer to them by index.
    pub terms: Vec<Term>,
    root: QueryNode,
    /// The whole query as literal text, which is highlighted as one match where a line contains it.
    whole: Needle,
    /// The syntax error, if any. An invalid query is searched for as plain text.
    pub error: Option<String>,
    /// Whether the query only leaves records out, as `-healthy` does.
    pub only_hides: bool,
}

/// One condition of a [`Query`].
#[derive(Clone, Debug)]
pub enum Term {
    /// A word, a `"phrase"` or a `/regex/`.
    Text(Needle),
    /// A test such as `level>=warn`.
    Level(Comparison, Level),
    /// A test such as `time<10:05`.
    Time(Comparison, TimeSpec),
    /// A test such as `status=503` or `took>2s`.
    Field(FieldTest),
}

#[derive(Clone, Debug)]
enum QueryNode {
    Term(usize),
    Not(Box<QueryNode>),
    All(Vec<QueryNode>),
    Any(Vec<QueryNode>),
}

/// A comparison operator such as `>=`, stored as whether it accepts less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison([bool; 3]);

impl Comparison {
    const EQUAL: Self = Self([false, true, false]);
    const UNEQUAL: Self = Self([true, false, true]);
    const AT_LEAST: Self = Self([false, true, true]);
    const AT_MOST: Self = Self([true, true, false]);

    /// Returns whether the operator is true when its left side has this `order` relative to its right side.
    pub fn accepts(self, order: Ordering) -> bool {
        self.0[(order as i8 + 1) as usize]
    }
}

/// A comparison of a field with a value.
#[derive(Clone, Debug)]
pub struct FieldTest {
    /// The field's name or dotted path, or `$2` for the second variable part of the message.
    pub key: String,
    comparison: Comparison,
    /// The right side of the comparison.
    pub value: String,
    /// In a quoted value, `*` is not a wildcard.
    is_quoted: bool,
    /// The operator is `==`, for which case counts too.
    is_exact: bool,
}

impl FieldTest {
    /// Returns whether a field with the value `found` passes the test.
    pub fn accepts(&self, found: &str) -> bool {
        let numbers = || Some(self.number(found)?.total_cmp(&quantity(&self.value)?));
        match self.comparison {
            Comparison::EQUAL | Comparison::UNEQUAL => {
                // Only values with a unit compare as numbers, because a float cannot tell long numeric ids apart.
                let is_same_amount = || self.value.ends_with(char::is_alphabetic) && numbers() == Some(Ordering::Equal);
                (self.matches_text(found) || is_same_amount()) == (self.comparison == Comparison::EQUAL)
            }
            comparison if quantity(&self.value).is_some() => numbers().is_some_and(|order| comparison.accepts(order)),
            comparison => comparison.accepts(found.cmp(&self.value)),
        }
    }

    /// Returns whether the test compares with a duration.
    pub fn is_of_duration(&self) -> bool {
        quantity(&self.value).is_some()
            && self.value.ends_with(['s', 'c', 'm', 'n', 'h', 'd'])
            && !self.value.ends_with("bytes")
    }

    /// Returns whether `found` would be taken as milliseconds only because nothing gives its unit.
    pub fn assumes_unit(&self, found: &str) -> bool {
        self.is_of_duration() && found.parse::<f64>().is_ok() && self.unit_of_key().is_none()
    }

    fn unit_of_key(&self) -> Option<f64> {
        quantity(&format!("1{}", self.key.rsplit(['_', '.', '-']).next()?))
    }

    fn matches_text(&self, found: &str) -> bool {
        if [Query::PATTERN_KEY, Query::CAUSE_KEY].contains(&self.key.as_str()) {
            return template::matches(&self.value, found);
        }
        // The page has only the start of a long value.
        if self.is_quoted && self.value.strip_suffix('…').is_some_and(|start| found.starts_with(start)) {
            return true;
        }
        if self.is_exact {
            return found == self.value;
        }
        let (found, wanted) = (found.to_lowercase(), self.value.to_lowercase());
        if self.is_quoted {
            return found == wanted;
        }
        let Some((first, rest)) = wanted.split_once('*') else { return found == wanted };
        let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
        let between = found.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        between
            .and_then(|between| middle.split('*').try_fold(between, |rest, piece| Some(rest.split_once(piece)?.1)))
            .is_some()
    }

    /// Parses a field's value. If it has no unit but the query's value does, the unit comes from the end of the key, as
    /// in `took_s`, or else is milliseconds or bytes.
    fn number(&self, found: &str) -> Option<f64> {
        let is_bare = found.parse::<f64>().is_ok() && self.value.ends_with(char::is_alphabetic);
        let unit = if is_bare { self.unit_of_key() } else { None };
        Some(quantity(found)? * unit.unwrap_or(1.0))
    }
}

/// Whether a query or a key starts with one that means something else in another log, such as `$2`.
pub(crate) fn is_log_specific(text: &str) -> bool {
    let text = text.trim_start_matches('-');
    text.starts_with(ErrorGroup::QUERY_KEY)
        || text.strip_prefix('$').is_some_and(|key| key.starts_with(char::is_numeric))
}

impl Query {
    /// The key whose [template] a record's pattern must fit.
    pub const PATTERN_KEY: &str = "$like";
    /// The key whose [template] the root cause of an error must fit.
    pub const CAUSE_KEY: &str = "$cause";
    const ID_KEY: &str = "$id";

    /// Parses a query. Returns `None` for blank text. A syntax error is reported in [`Query::error`].
    pub fn parse(text: &str) -> Option<Self> {
        parse::query(text.trim())
    }

    /// Builds the query for lines where `key` has exactly `value`, or for all other lines if `wanted` is false.
    pub fn for_field(key: &str, value: &str, wanted: bool) -> String {
        let key = Self::for_key(key);
        let operator = if value.to_lowercase() == value.to_uppercase() { "=" } else { "==" };
        format!("{}{key}{operator}{}", if wanted { "" } else { "-" }, Self::for_text(value))
    }

    /// Writes a field's name as a query needs it: in quotes if it has unusual characters.
    pub fn for_key(key: &str) -> String {
        if parse::is_key(key) { key.to_owned() } else { Self::for_text(key) }
    }

    /// Builds the query for a whole id, so that `order-1` matches neither `order-12` nor `order-1-retry`.
    pub fn for_id(id: &str) -> String {
        format!("{}={}", Self::ID_KEY, Self::for_text(id))
    }

    /// Builds the query for the records that fit a template, or for all others if `wanted` is false.
    pub fn for_template(key: &str, template: &str, wanted: bool) -> String {
        format!("{}{key}={}", if wanted { "" } else { "-" }, Self::for_text(template))
    }

    /// Puts a query of [`Self::for_id`] or [`Self::for_template`] into words. Any other is returned as it is.
    pub fn describe(query: &str) -> String {
        let (verb, bare) = query.strip_prefix('-').map_or(("Only", query), |bare| ("Hide", bare));
        let value = |key: &&str| quoted(bare.strip_prefix(key)?.strip_prefix('=')?).filter(|(_, rest)| rest.is_empty());
        let found = [Self::ID_KEY, Self::PATTERN_KEY, Self::CAUSE_KEY].iter().find_map(value);
        found.map_or(query.to_owned(), |(value, _)| format!("{verb}: {value}"))
    }

    /// Returns what `text` may have been meant as, and whether that is worth saying even if `text` has matches.
    pub fn suggestion(text: &str) -> Option<(String, bool)> {
        let text = text.trim();
        let is_path =
            |inside: &str| !inside.is_empty() && inside.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c));
        if text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).is_some_and(is_path) {
            return Some((Self::for_text(text), true));
        }
        let as_pipeline = format!("| {text}");
        if text.contains('(') && crate::Pipeline::split(&as_pipeline).1.is_some() {
            return Some((as_pipeline, false));
        }
        let rewrite = |word: &str| match word.split_once(':') {
            _ if word == "|" || word == "||" => "OR".to_owned(),
            _ if word.contains(['"', '/']) => word.to_owned(),
            _ if word.trim_matches('|').contains('|') => {
                format!("({})", word.split('|').filter(|choice| !choice.is_empty()).collect::<Vec<_>>().join(" OR "))
            }
            Some((key, value))
                if parse::is_key(key.trim_start_matches('-')) && value.starts_with(char::is_alphanumeric) =>
            {
                format!("{key}={value}")
            }
            _ => word.to_owned(),
        };
        let rewritten = text.split(' ').map(rewrite).collect::<Vec<_>>().join(" ");
        (rewritten != text).then_some((rewritten, false))
    }

    /// Builds the query for literal text, by quoting it.
    pub fn for_text(text: &str) -> String {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    }

    /// Evaluates the expression. `term_matches` is called with a term's index, and only when the result depends on it.
    pub fn accepts(&self, term_matches: &mut impl FnMut(usize) -> bool) -> bool {
        self.root.accepts(term_matches)
    }

    /// Like [`Query::accepts`], with everything that is negated taken as met.
    pub fn has_wanted(&self, term_matches: &mut impl FnMut(usize) -> bool) -> bool {
        self.root.has_wanted(term_matches)
    }

    /// Returns whether a term has a key such as `$2`, which has no value until the log is analysed.
    pub fn needs_analysis(&self) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Field(test) if test.key.starts_with('$')))
    }

    /// Returns the indices of the terms that are not negated.
    pub fn wanted_terms(&self) -> Vec<usize> {
        let mut wanted = Vec::new();
        self.root.collect_wanted(true, &mut wanted);
        wanted
    }

    /// Returns the pattern to highlight in a matching line.
    pub fn highlighter(&self) -> Option<Needle> {
        let pattern = |at: usize| match &self.terms[at] {
            Term::Text(needle) => Some(needle.core().as_str().to_owned()),
            Term::Field(test) if is_log_specific(&test.key) || test.key == Self::PATTERN_KEY => None,
            Term::Field(test) if test.comparison == Comparison::EQUAL && !test.value.is_empty() => {
                Some(Needle::literal(&test.value).ok()?.matcher().as_str().to_owned())
            }
            _ => None,
        };
        let wanted = self.wanted_terms().into_iter().filter_map(pattern);
        let patterns: Vec<String> = [self.whole.matcher().as_str().to_owned()]
            .into_iter()
            .chain(wanted)
            .map(|pattern| format!("(?:{pattern})"))
            .collect();
        Needle::regex(&patterns.join("|")).ok()
    }
}

impl QueryNode {
    fn accepts(&self, term_matches: &mut impl FnMut(usize) -> bool) -> bool {
        match self {
            Self::Term(at) => term_matches(*at),
            Self::Not(node) => !node.accepts(term_matches),
            Self::All(nodes) => nodes.iter().all(|node| node.accepts(term_matches)),
            Self::Any(nodes) => nodes.iter().any(|node| node.accepts(term_matches)),
        }
    }

    fn has_wanted(&self, term_matches: &mut impl FnMut(usize) -> bool) -> bool {
        match self {
            Self::Term(at) => term_matches(*at),
            Self::Not(_) => true,
            Self::All(nodes) => nodes.iter().all(|node| node.has_wanted(term_matches)),
            Self::Any(nodes) => nodes.iter().any(|node| node.has_wanted(term_matches)),
        }
    }

    fn collect_wanted(&self, is_wanted: bool, wanted: &mut Vec<usize>) {
        match self {
            Self::Term(at) => wanted.extend(is_wanted.then_some(*at)),
            Self::Not(node) => node.collect_wanted(!is_wanted, wanted),
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().for_each(|node| node.collect_wanted(is_wanted, wanted)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field_accepts(query: &str, found: &str) -> bool {
        let Term::Field(test) = &Query::parse(query).unwrap().terms[0] else { panic!("{query} tests no field") };
        test.accepts(found)
    }

    #[test]
    fn fields_with_numbers_compare_as_quantities() {
        assert!(
            field_accepts("took>2s", "1m3s") && !field_accepts("took>2s", "900ms") && !field_accepts("took>2s", "soon")
        );
        assert!(
            field_accepts("took_s>2s", "3") && !field_accepts("took>2s", "3") && field_accepts("took=2s", "2000ms")
        );
        assert!(field_accepts("status>=500", "503") && !field_accepts("status=50", "500"));
        assert!(!field_accepts("id=12345678901234567891", "12345678901234567892"));
        assert!(field_accepts("pod=Web-*-a*", "web-7-ab") && !field_accepts("pod=\"web*\"", "web-7"));
    }

    #[test]
    fn the_forms_of_other_tools_get_a_suggestion() {
        let suggested = |text| Query::suggestion(text).map(|suggestion| suggestion.0).unwrap_or_default();
        assert_eq!(
            ["rye|oat hot", "status:404", "p99.9(took)", "/product/", "/pro.uct/", "http://mill", "Error: no"]
                .map(suggested),
            ["(rye OR oat) hot", "status=404", "| p99.9(took)", "\"/product/\"", "", "", ""]
        );
    }

    #[test]
    fn the_start_of_a_long_value_finds_it() {
        assert!(field_accepts(&Query::for_field("body", "Rye and…", true), "Rye and oat"));
        assert!(!field_accepts(&Query::for_field("body", "Rye and", true), "Rye and oat"));
    }

    #[test]
    fn any_key_and_value_can_be_asked_for() {
        for (key, value) in [("a.b", "say \"when\" \\ *"), ("odd key", ""), ("$2", "a\nb")] {
            assert!(field_accepts(&Query::for_field(key, value, true), value), "{key}");
        }
    }

    #[test]
    fn an_invalid_query_is_explained_and_searched_as_text() {
        for (text, error) in [
            ("(a b", "never closed"),
            ("/(/", "regular expression"),
            ("level>loud", "not a level"),
            ("time>soon", "not a time"),
            ("a OR", "each side"),
        ] {
            let query = Query::parse(text).unwrap();
            assert!(query.error.as_ref().is_some_and(|message| message.contains(error)), "{text}: {:?}", query.error);
            assert!(matches!(&query.terms[..], [Term::Text(needle)] if needle.matcher().is_match(text)));
        }
        assert!(Query::parse(&"(".repeat(1500)).unwrap().error.is_some() && Query::parse(" ").is_none());
    }
}
