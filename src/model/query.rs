//! The query language. docs/queries.md describes it.

mod parse;

use std::cmp::Ordering;

pub(crate) use self::parse::quoted;
use crate::{Level, Needle, TimeSpec, quantity};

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

impl Query {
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

    /// Builds the query for an id as a whole word, so that `order-1` does not match `order-12`.
    pub fn for_id(id: &str) -> String {
        let edge = |character: Option<char>| {
            if character.is_some_and(|character| character.is_ascii_alphanumeric()) { r"\b" } else { "" }
        };
        let escaped = regex_lite::escape(id).replace(r"\-", "-").replace("/ ", r"\/ ");
        format!("/{}{escaped}{}/", edge(id.chars().next()), edge(id.chars().next_back()))
    }

    /// The id that [`Self::for_id`] made this query from, if it did.
    pub(crate) fn id_in(query: &str) -> Option<String> {
        let id = query.strip_prefix('/')?.strip_suffix('/')?.replace(r"\b", "").replace('\\', "");
        (Self::for_id(&id) == query).then_some(id)
    }

    /// Builds the query for literal text, by quoting it.
    pub fn for_text(text: &str) -> String {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    }

    /// Evaluates the expression. `term_matches` is called with a term's index, and only when the result depends on it.
    pub fn accepts(&self, term_matches: &mut impl FnMut(usize) -> bool) -> bool {
        self.root.accepts(term_matches)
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
            Term::Text(needle) => Some(needle.matcher().as_str().to_owned()),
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
