//! A recursive-descent parser for queries.

use super::{Comparison, FieldTest, MAX_TERMS, Query, QueryNode, Term};
use crate::{Level, Needle, TimeSpec, needle::MAX_LENGTH};

const MAX_DEPTH: usize = 16;
const OPERATORS: [(&str, Comparison); 7] = [
    ("==", Comparison::EQUAL),
    (">=", Comparison::AT_LEAST),
    ("<=", Comparison::AT_MOST),
    ("!=", Comparison::UNEQUAL),
    ("=", Comparison::EQUAL),
    (">", Comparison([false, false, true])),
    ("<", Comparison([true, false, false])),
];

pub fn query(text: &str) -> Option<Query> {
    if text.is_empty() {
        return None;
    }
    let head: String = text.chars().take(MAX_LENGTH).collect();
    let literal = Needle::literal(&head).ok()?;
    let mut parser = QueryParser { rest: text, terms: Vec::new(), depth: 0 };
    let parsed = match parser.parse_or() {
        _ if head.len() < text.len() => Err(format!("Only its first {MAX_LENGTH} characters count.")),
        Ok(_) if parser.terms.len() >= MAX_TERMS => Err(format!("It has over {} parts.", MAX_TERMS - 1)),
        parsed => parsed,
    };
    let root = match parsed {
        Ok(root) => root,
        Err(error) => {
            return Some(Query {
                terms: vec![Term::Text(literal.clone())],
                root: QueryNode::Term(0),
                whole: literal,
                error: Some(error),
                only_hides: false,
            });
        }
    };
    let is_negation = |node: &QueryNode| matches!(node, QueryNode::Not(_));
    let only_hides = is_negation(&root) || matches!(&root, QueryNode::All(nodes) if nodes.iter().all(is_negation));
    // Text that was pasted from a log finds its line, whatever it would mean as a query.
    let is_plain = parser.terms.iter().all(|term| matches!(term, Term::Text(_)))
        && !text.contains(['"', '/', '(', '=', '<', '>'])
        && !text.split(' ').any(|word| word.starts_with('-') || word == "OR");
    let escaped = literal.matcher().as_str();
    let whole = match (&root, &parser.terms[0]) {
        _ if is_plain => None,
        (QueryNode::Term(_), Term::Text(_)) if !text.starts_with(['/', '(']) && !text.contains('\\') => None,
        (QueryNode::Term(_), Term::Field(_) | Term::Level(..)) if text.ends_with(char::is_alphanumeric) => {
            Needle::regex(&format!(r"{escaped}(?:[^\w]|$)")).ok()
        }
        (QueryNode::Not(_), _) => Needle::regex(&format!(r"(?:^|\s){escaped}")).ok(),
        _ => Some(literal.clone()),
    };
    let root = match whole {
        Some(whole) => QueryNode::Any(vec![root, parser.add(Term::Text(whole))]),
        None => root,
    };
    Some(Query { terms: parser.terms, root, whole: literal, error: None, only_hides })
}

pub fn is_key(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || "_@$".contains(first)) && text.chars().all(is_key_char)
}

fn is_key_char(character: char) -> bool {
    character.is_alphanumeric() || "_@$.-/".contains(character)
}

struct QueryParser<'a> {
    rest: &'a str,
    terms: Vec<Term>,
    depth: usize,
}

impl<'a> QueryParser<'a> {
    fn add(&mut self, term: Term) -> QueryNode {
        self.terms.push(term);
        QueryNode::Term(self.terms.len() - 1)
    }

    /// Whether a term may end before `rest`.
    fn is_end(&self, rest: &str) -> bool {
        rest.is_empty() || rest.starts_with(char::is_whitespace) || (self.depth > 0 && rest.starts_with(')'))
    }

    fn parse_or(&mut self) -> Result<QueryNode, String> {
        let mut choices = vec![Vec::new()];
        loop {
            self.rest = self.rest.trim_start();
            // Terms are joined by AND anyway.
            if let Some(rest) = self.rest.strip_prefix("AND ").map(str::trim_start)
                && !self.is_end(rest)
                && choices.last().is_some_and(|all| !all.is_empty())
            {
                self.rest = rest;
            }
            match self.rest.strip_prefix("OR").filter(|rest| self.is_end(rest)) {
                _ if self.is_end(self.rest) => break,
                Some(rest) => {
                    self.rest = rest;
                    choices.push(Vec::new());
                }
                None => {
                    let node = self.parse_operand()?;
                    if let Some(all) = choices.last_mut() {
                        all.push(node);
                    }
                }
            }
        }
        if choices.iter().any(Vec::is_empty) {
            return Err(if choices.len() > 1 {
                "OR needs something on each side."
            } else {
                "The parentheses are empty."
            }
            .to_owned());
        }
        let join = |mut nodes: Vec<QueryNode>, as_one: fn(Vec<QueryNode>) -> QueryNode| {
            if nodes.len() == 1 { nodes.remove(0) } else { as_one(nodes) }
        };
        Ok(join(choices.into_iter().map(|all| join(all, QueryNode::All)).collect(), QueryNode::Any))
    }

    fn parse_operand(&mut self) -> Result<QueryNode, String> {
        let is_negation = |rest: &&str| {
            !self.is_end(rest) && !rest.starts_with(|first: char| "->=".contains(first) || first.is_ascii_digit())
        };
        if let Some(rest) = self.rest.strip_prefix('-').filter(is_negation) {
            self.rest = rest;
            return Ok(QueryNode::Not(Box::new(self.parse_operand()?)));
        }
        if let Some(rest) = self.rest.strip_prefix('(') {
            if self.depth == MAX_DEPTH {
                return Err("The parentheses are nested too deeply.".to_owned());
            }
            (self.rest, self.depth) = (rest, self.depth + 1);
            let inner = self.parse_or()?;
            self.rest = self.rest.strip_prefix(')').ok_or("A parenthesis is never closed.")?;
            self.depth -= 1;
            return Ok(inner);
        }
        if let Some(node) = self.comparison()? {
            return Ok(node);
        }
        let needle = match (self.phrase(), self.regex()) {
            (Some((phrase, rest)), _) if !phrase.is_empty() => {
                self.rest = rest;
                Needle::literal(&phrase)
            }
            (_, Some((pattern, rest))) => {
                self.rest = rest;
                Needle::regex(pattern)
            }
            _ => Needle::literal(self.word()),
        };
        Ok(self.add(Term::Text(needle.map_err(|error| error.cause())?)))
    }

    /// Consumes a word, which may contain balanced parentheses, as `main()` does.
    fn word(&mut self) -> &'a str {
        let mut open = 0;
        let ends = |&(at, character): &(usize, char)| {
            open += i32::from(character == '(') - i32::from(character == ')');
            character.is_whitespace() || (open < 0 && self.is_end(&self.rest[at..]))
        };
        let (word, rest) =
            self.rest.split_at(self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at));
        self.rest = rest;
        word
    }

    fn phrase(&self) -> Option<(String, &'a str)> {
        quoted(self.rest).filter(|(_, rest)| self.is_end(rest))
    }

    /// Returns a `/regex/` and the text after it. It ends at the first slash that ends a word, so a path such as
    /// `/var/log` is not one.
    fn regex(&self) -> Option<(&'a str, &'a str)> {
        let body = self.rest.strip_prefix('/')?;
        // Case is always ignored, so the flag `i` changes nothing.
        let after = |at: usize| body[at + 1..].strip_prefix('i').unwrap_or(&body[at + 1..]);
        let is_last = |&(at, _): &(usize, &str)| at > 0 && self.is_end(after(at)) && !body[..at].ends_with('\\');
        body.match_indices('/').find(is_last).map(|(at, _)| (&body[..at], after(at)))
    }

    fn comparison(&mut self) -> Result<Option<QueryNode>, String> {
        let bare = || {
            Some(self.rest.split_at(self.rest.find(|character| !is_key_char(character))?))
                .filter(|(key, _)| is_key(key))
        };
        let Some((key, after)) = quoted(self.rest).or_else(|| bare().map(|(key, rest)| (key.to_owned(), rest))) else {
            return Ok(None);
        };
        let is_level = key.eq_ignore_ascii_case("level");
        // `level:error` is how other tools write it. For any other key a colon is text, as in `http://`.
        let colon =
            after.strip_prefix(':').filter(|rest| is_level && rest.split([' ', ')']).next().and_then(level).is_some());
        let written = |&(operator, comparison): &(&'static str, Comparison)| {
            let spaced = || after.strip_prefix(' ')?.strip_prefix(operator)?.strip_prefix(' ');
            Some((operator, comparison, after.strip_prefix(operator).or_else(spaced)?))
        };
        let Some((operator, comparison, value)) =
            OPERATORS.iter().find_map(written).or(colon.map(|rest| (":", Comparison::EQUAL, rest)))
        else {
            return Ok(None);
        };
        if self.is_end(value) || value.starts_with(['=', '>', '<']) {
            return Ok(None);
        }
        self.rest = value;
        let phrase = self.phrase().inspect(|(_, rest)| self.rest = rest).map(|(phrase, _)| phrase);
        let (is_quoted, value) = (phrase.is_some(), phrase.unwrap_or_else(|| self.word().to_owned()));
        let term = match key.to_ascii_lowercase().as_str() {
            Query::ID_KEY if comparison == Comparison::EQUAL && !value.is_empty() => {
                Term::Text(Needle::id(&value).map_err(|error| error.cause())?)
            }
            "level" if value.parse::<u32>().is_ok() => {
                return Err(format!("Loggers disagree on what level {value} is. Name it, as in level>=warn."));
            }
            "level" => Term::Level(
                comparison,
                level(&value).ok_or(format!("“{value}” is not a level. Try debug, info, warn or error."))?,
            ),
            // A number is no time of day, so it is meant for a field of that name.
            "time" if crate::quantity(&value).is_none() => {
                let time_spec = |text: &str| {
                    TimeSpec::parse(text)
                        .ok_or(format!("“{text}” is not a time. Try 10:05, 10:05:30 or 2024-03-01T10:05."))
                };
                if comparison == Comparison::EQUAL
                    && let Some((from, to)) = value.split_once("..")
                {
                    let ends = [
                        Term::Time(Comparison::AT_LEAST, time_spec(from)?),
                        Term::Time(Comparison::AT_MOST, time_spec(to)?),
                    ];
                    return Ok(Some(QueryNode::All(ends.map(|end| self.add(end)).into())));
                }
                Term::Time(comparison, time_spec(&value)?)
            }
            _ => Term::Field(FieldTest { key, comparison, value, is_quoted, is_exact: operator == "==" }),
        };
        Ok(Some(self.add(term)))
    }
}

fn level(name: &str) -> Option<Level> {
    let name = name.to_ascii_lowercase();
    Level::ALL.into_iter().find(|level| level.name() == name.trim_end_matches("ing"))
}

/// The phrase in quotes that `text` starts with, and what follows it.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut phrase, mut characters) = (String::new(), text.strip_prefix('"')?.chars());
    loop {
        match characters.next()? {
            '"' => return Some((phrase, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\', 'n']) => {
                phrase.extend(characters.next().map(|character| if character == 'n' { '\n' } else { character }))
            }
            character => phrase.push(character),
        }
    }
}
