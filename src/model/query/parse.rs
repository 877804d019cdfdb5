//! From the text of a query to its terms and their tree.

use super::{Comparison, FieldTest, MAX_TERMS, Node, Query, Term};
use crate::{Level, Needle, TimeSpec, search::MAX_LENGTH};

const MAX_DEPTH: usize = 16;
const SIGNS: [(&str, Comparison); 6] = [
    (">=", Comparison::AT_LEAST),
    ("<=", Comparison::AT_MOST),
    ("!=", Comparison::UNEQUAL),
    ("=", Comparison::EQUAL),
    (">", Comparison([false, false, true])),
    ("<", Comparison([true, false, false])),
];

pub fn query(text: &str) -> Option<Query> {
    let head: String = text.chars().take(MAX_LENGTH).collect();
    let literal = Needle::literal(&head).ok().filter(|_| !text.is_empty())?;
    let mut parser = Parser { rest: text, terms: Vec::new(), depth: 0 };
    let parsed = match parser.any() {
        _ if head.len() < text.len() => Err(format!("Only its first {MAX_LENGTH} characters count.")),
        Ok(_) if parser.terms.len() >= MAX_TERMS => Err(format!("It has over {} parts.", MAX_TERMS - 1)),
        parsed => parsed,
    };
    let root = match parsed {
        Ok(root) => root,
        Err(error) => {
            return Some(Query {
                terms: vec![Term::Text(literal.clone())],
                root: Node::Term(0),
                whole: literal,
                error: Some(error),
            });
        }
    };
    // Text that was pasted from a log finds its line, whatever it would mean as a query.
    let is_plain = !text.contains(['"', '/', '(', '=', '<', '>'])
        && !text.split(' ').any(|word| word.starts_with('-') || word == "OR");
    let spelling = literal.matcher().as_str();
    let whole = match (&root, &parser.terms[0]) {
        _ if is_plain => None,
        (Node::Term(_), Term::Text(_)) if !text.starts_with(['/', '(']) && !text.contains('\\') => None,
        (Node::Term(_), Term::Field(_) | Term::Level(..)) if text.ends_with(char::is_alphanumeric) => {
            Needle::regex(&format!(r"{spelling}(?:[^\w]|$)")).ok()
        }
        (Node::Not(_), _) => Needle::regex(&format!(r"(?:^|\s){spelling}")).ok(),
        _ => Some(literal.clone()),
    };
    let root = match whole {
        Some(whole) => Node::Any(vec![root, parser.add(Term::Text(whole))]),
        None => root,
    };
    Some(Query { terms: parser.terms, root, whole: literal, error: None })
}

pub fn is_key(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || "_@$".contains(first)) && text.chars().all(is_in_key)
}

fn is_in_key(sign: char) -> bool {
    sign.is_alphanumeric() || "_@$.-/".contains(sign)
}

struct Parser<'a> {
    rest: &'a str,
    terms: Vec<Term>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn add(&mut self, term: Term) -> Node {
        self.terms.push(term);
        Node::Term(self.terms.len() - 1)
    }

    /// Whether a term may end before `rest`.
    fn is_end(&self, rest: &str) -> bool {
        rest.is_empty() || rest.starts_with(char::is_whitespace) || (self.depth > 0 && rest.starts_with(')'))
    }

    fn any(&mut self) -> Result<Node, String> {
        let mut choices = vec![Vec::new()];
        loop {
            self.rest = self.rest.trim_start();
            match self.rest.strip_prefix("OR").filter(|rest| self.is_end(rest)) {
                _ if self.is_end(self.rest) => break,
                Some(rest) => {
                    self.rest = rest;
                    choices.push(Vec::new());
                }
                None => {
                    let node = self.one()?;
                    choices.last_mut().into_iter().for_each(|all| all.push(node.clone()));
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
        let join = |mut nodes: Vec<Node>, as_one: fn(Vec<Node>) -> Node| {
            if nodes.len() == 1 { nodes.remove(0) } else { as_one(nodes) }
        };
        Ok(join(choices.into_iter().map(|all| join(all, Node::All)).collect(), Node::Any))
    }

    fn one(&mut self) -> Result<Node, String> {
        let is_negation = |rest: &&str| {
            !self.is_end(rest) && !rest.starts_with(|first: char| "->=".contains(first) || first.is_ascii_digit())
        };
        if let Some(rest) = self.rest.strip_prefix('-').filter(is_negation) {
            self.rest = rest;
            return Ok(Node::Not(Box::new(self.one()?)));
        }
        if let Some(rest) = self.rest.strip_prefix('(') {
            if self.depth == MAX_DEPTH {
                return Err("The parentheses are nested too deeply.".to_owned());
            }
            (self.rest, self.depth) = (rest, self.depth + 1);
            let inner = self.any()?;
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

    /// A word may have parentheses of its own, as `main()` does.
    fn word(&mut self) -> &'a str {
        let mut open = 0;
        let ends = |&(at, sign): &(usize, char)| {
            open += i32::from(sign == '(') - i32::from(sign == ')');
            sign.is_whitespace() || (open < 0 && self.is_end(&self.rest[at..]))
        };
        let (word, rest) =
            self.rest.split_at(self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at));
        self.rest = rest;
        word
    }

    fn phrase(&self) -> Option<(String, &'a str)> {
        quoted(self.rest).filter(|(_, rest)| self.is_end(rest))
    }

    /// It ends at the first slash that ends a word. A path has none.
    fn regex(&self) -> Option<(&'a str, &'a str)> {
        let body = self.rest.strip_prefix('/')?;
        let is_last = |&(at, _): &(usize, &str)| at > 0 && self.is_end(&body[at + 1..]) && !body[..at].ends_with('\\');
        body.match_indices('/').find(is_last).map(|(at, _)| (&body[..at], &body[at + 1..]))
    }

    fn comparison(&mut self) -> Result<Option<Node>, String> {
        let bare = || Some(self.rest.split_at(self.rest.find(|sign| !is_in_key(sign))?)).filter(|(key, _)| is_key(key));
        let Some((key, after)) = quoted(self.rest).or_else(|| bare().map(|(key, rest)| (key.to_owned(), rest))) else {
            return Ok(None);
        };
        let Some((comparison, value)) =
            SIGNS.iter().find_map(|(sign, comparison)| Some((*comparison, after.strip_prefix(sign)?)))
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
            "level" => Term::Level(
                comparison,
                level(&value).ok_or(format!("“{value}” is not a level. Try debug, info, warn or error."))?,
            ),
            "time" => {
                let moment = |text: &str| {
                    TimeSpec::parse(text)
                        .ok_or(format!("“{text}” is not a time. Try 10:05, 10:05:30 or 2024-03-01T10:05."))
                };
                if let Some((from, to)) = value.split_once("..").filter(|_| comparison == Comparison::EQUAL) {
                    let ends =
                        [Term::Time(Comparison::AT_LEAST, moment(from)?), Term::Time(Comparison::AT_MOST, moment(to)?)];
                    return Ok(Some(Node::All(ends.map(|end| self.add(end)).into())));
                }
                Term::Time(comparison, moment(&value)?)
            }
            _ => Term::Field(FieldTest { key, comparison, value, is_quoted }),
        };
        Ok(Some(self.add(term)))
    }
}

fn level(name: &str) -> Option<Level> {
    let name = name.to_ascii_lowercase();
    Level::ALL.into_iter().find(|level| level.name() == name.trim_end_matches("ing"))
}

fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut phrase, mut signs) = (String::new(), text.strip_prefix('"')?.chars());
    loop {
        match signs.next()? {
            '"' => return Some((phrase, signs.as_str())),
            '\\' if signs.as_str().starts_with(['"', '\\', 'n']) => {
                phrase.extend(signs.next().map(|sign| if sign == 'n' { '\n' } else { sign }))
            }
            sign => phrase.push(sign),
        }
    }
}
