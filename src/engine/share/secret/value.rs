//! Finds where a value ends, by its syntax: a string at any depth of escaping, a list, or bare text.

use std::ops::Range;

use super::vocabulary::{is_ordinary, is_stand_in, looks_generated};

/// A quote, perhaps inside a string that is itself quoted.
pub const QUOTE: &str = r#"(?:\\*["'`]|&quot;|&#34;|%22)"#;
/// A list of more items is no list of secrets.
const MAX_ITEMS: usize = 1000;
/// A scheme such as `Bearer` is followed by at least this much.
const MIN_CREDENTIAL_BYTES: usize = 16;

/// How far a value without quotes goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// To a space, or to the next pair of a list such as a URL's query.
    Word,
    /// To the next semicolon, as in a connection string.
    Segment,
    /// To the end of the line, as a YAML scalar or a variable in a list of them does.
    Line,
}

pub struct Value {
    pub range: Range<usize>,
    pub is_quoted: bool,
}

/// Reads the value that starts at `at`. A list gives one for each item.
pub fn read(line: &[u8], at: usize, extent: Extent) -> Vec<Value> {
    if let Some((range, _)) = quoted(line, at) {
        return vec![Value { range, is_quoted: true }];
    }
    let opening = bytes_regex!(r"\A(?:\[\]string\{|\[|Array\(|\()").find(&line[at..]);
    opening
        .and_then(|opening| list(line, at + opening.end()))
        .unwrap_or_else(|| Vec::from_iter(bare(line, at, extent).map(|range| Value { range, is_quoted: false })))
}

/// The content of the string at `at`, and where the string ends. One that is not closed runs to the end of the line.
pub fn quoted(line: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
    let groups = bytes_regex!(format!(r"\A(?:[A-Za-z:]+\()*[bur]?({QUOTE})")).captures(&line[at..])?;
    let (mut quote, mut start) = (groups.get(1)?.as_bytes(), at + groups.get(1)?.end());
    // A CSV cell doubles the quotes of the JSON in it.
    if quote == b"\"" && line[..at].trim_ascii_end().ends_with(b"\"\":") && line[start..].starts_with(b"\"") {
        (quote, start) = (b"\"\"", start + 1);
    }
    let closes_outer_string = || memchr::memmem::find_iter(&line[..at], quote).count() % 2 == 1;
    if line.get(start).is_none_or(|next| b" ,})]".contains(next)) && closes_outer_string() {
        return Some((start..start, start));
    }
    let mut from = start;
    while let Some(found) = memchr::memmem::find(&line[from..], quote).map(|found| from + found) {
        from = found + quote.len();
        // Each depth of escaping doubles the backslashes, and adds one before a quote.
        let escapes = line[start..found].iter().rev().take_while(|&&byte| byte == b'\\').count();
        let period = 2 * (1 + quote.iter().filter(|&&byte| byte == b'\\').count());
        let is_closed_in_vain = |next: &u8| next.is_ascii_alphanumeric() || (quote.len() == 1 && *next == quote[0]);
        match line.get(from) {
            _ if escapes % period != 0 && (quote != b"'" || !is_delimiter(line.get(from))) => {}
            // SQL and YAML double a quote inside a string, and a shell goes on after one.
            Some(next) if found > start && is_closed_in_vain(next) && line[from + 1..].contains(&quote[0]) => from += 1,
            Some(b'\\' | b'"')
                if quote == b"'" && (line[from..].starts_with(b"\\''") || line[from..].starts_with(b"\"'\"'")) =>
            {
                from += if line[from] == b'"' { 4 } else { 3 };
            }
            _ => return Some((start..found, from)),
        }
    }
    Some((start..line.len(), line.len()))
}

fn is_delimiter(byte: Option<&u8>) -> bool {
    byte.is_none_or(|byte| b" \t\r,;:})]>\"'\\".contains(byte))
}

/// The items from `at` to a closing bracket. Returns `None` if the bracket turns out to be part of a bare value.
fn list(line: &[u8], mut at: usize) -> Option<Vec<Value>> {
    let (mut items, start) = (Vec::new(), at);
    while items.len() < MAX_ITEMS {
        at += bytes_regex!(r"\A(?:[\s,]|\\+[nrt])*").find(&line[at..])?.end();
        let Some((range, end)) = quoted(line, at) else { break };
        items.push(Value { range, is_quoted: true });
        at = end;
    }
    if !items.is_empty() || at == line.len() {
        return Some(items);
    }
    let content = bytes_regex!(r#"\A([^\[\](){}"]*)[\])](?:$|[\s,;\]})"'\\])"#).captures(&line[start..])?.get(1)?;
    // Words in brackets say that the value is hidden.
    let is_note = is_ordinary(content.as_bytes());
    Some(Vec::from_iter((!is_note).then(|| Value { range: start..start + content.end(), is_quoted: false })))
}

/// The names and string values of the object whose content starts at `at`, up to its first nested structure.
pub fn members(line: &[u8], mut at: usize) -> Vec<(&[u8], Range<usize>)> {
    let name = bytes_regex!(r#"\A(?:[\s,]|\\+n)*\\*["']([^"'\\]*)\\*["']: ?([\w.-]*)"#);
    let mut members = Vec::new();
    while let Some(groups) = name.captures(&line[at..]).filter(|_| members.len() < MAX_ITEMS) {
        at += groups.get_match().end();
        if let Some((range, end)) = quoted(line, at).filter(|_| groups[2].is_empty()) {
            members.extend(groups.get(1).map(|name| (name.as_bytes(), range)));
            at = end;
        }
    }
    members
}

/// Returns `None` if what stands at `at` is code or a structure, and no value.
pub fn bare(line: &[u8], at: usize, extent: Extent) -> Option<Range<usize>> {
    let rest = &line[at..end_of_text(line, at)];
    let word = &rest[..word_length(&line[..at], rest)];
    if is_stand_in(word) || is_code(word) {
        return None;
    }
    let length = match extent {
        Extent::Segment => memchr::memchr(b';', rest).filter(|&end| !rest[..end].contains(&b'=')).unwrap_or(0),
        Extent::Line => line_length(rest, word.len()),
        Extent::Word => with_credential(rest, word),
    };
    Some(at..at + length.max(word.len()))
}

/// Where the text that `at` is in ends: at the end of the line, or of the string or the escaped line around it.
pub fn end_of_text(line: &[u8], at: usize) -> usize {
    let is_inside = |quote: u8| memchr::memrchr(quote, &line[..at]).is_some();
    let ends = bytes_regex!(r#"\\+[nr]|\\*["'`](?:$|[\s,;:})\]>"'\\]|/>|\.(?:\s|$))|&quot;|</\w|\r|\xe2\x80\x9d"#);
    let is_end = |found: &regex::bytes::Match| match found.as_bytes().iter().find(|&&byte| byte != b'\\') {
        Some(b'n' | b'r') => is_inside(b'"') || is_inside(b'\''),
        Some(&quote @ (b'"' | b'\'' | b'`')) => is_inside(quote),
        Some(0xe2) => memchr::memmem::find(&line[..at], "“".as_bytes()).is_some(),
        _ => true,
    };
    let text = &line[at..line.len().min(at + super::keys::MAX_VALUE_BYTES)];
    at + ends.find_iter(text).find(is_end).map_or(text.len(), |end| end.start())
}

/// A word may have any sign in it. `&`, `;` and `,` end it only where another pair follows.
fn word_length(before: &[u8], rest: &[u8]) -> usize {
    let mut word = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
    if before.trim_ascii_end().ends_with(b"\":")
        && let Some(literal) = bytes_regex!(r"\A[\w.+-]+[,}]").find(word)
    {
        return literal.len() - 1;
    }
    let in_list = bytes_regex!(r#"[?&;,{(][^\s?&;,{(]*\z"#).is_match(&before[before.len().saturating_sub(100)..]);
    let next_pair = bytes_regex!(r"(?:&amp;|\\u0026|[&;,])([A-Za-z_][\w.\[\]-]*)[=:]");
    let starts_pair = |pair: &regex::bytes::Captures| !looks_generated(&pair[1]) && (in_list || is_ordinary(&pair[1]));
    if let Some(pair) = next_pair.captures_iter(word).find(starts_pair) {
        word = &word[..pair.get_match().start()];
    }
    let is_open_before = |bracket: u8| before.contains(&bracket);
    while let [inner @ .., last] = word
        && (b",;".contains(last)
            || [b"()", b"[]", b"{}"]
                .iter()
                .any(|pair| *last == pair[1] && is_open_before(pair[0]) && !inner.contains(&pair[0])))
    {
        word = inner;
    }
    word.len()
}

/// A structure's dump, such as `&Source{`, or an expression in a quoted line of source code.
fn is_code(word: &[u8]) -> bool {
    let name = bytes_regex!(r"\A([A-Za-z_.]+)[(\[]|\A([a-z_]+(?:\.[A-Za-z_]+)+)\z").captures(word);
    bytes_regex!(r#"\A(?:&?[A-Z][A-Za-z.]+\{|map\[|\{(?:\z|\\*["']|\w+[:=])|[\[(]\z)"#).is_match(word)
        || name
            .and_then(|name| name.get(1).or(name.get(2)))
            .is_some_and(|name| name.len() > 4 && is_ordinary(name.as_bytes()))
}

/// The rest of the line is the value, unless it is a comment, a command, or more pairs.
fn line_length(rest: &[u8], word_length: usize) -> usize {
    let after = &rest[word_length..];
    if bytes_regex!(
        r#"\A[,;]?\s+(?:["']?[\w.-]+["']?(?:=|: )|--?\w|\.?/|[\w.-]+\s+(?:--?\w|\.?/))|\A[,;]?\s*[\])}]*\z|\A[^\s,;]"#
    )
    .is_match(after)
    {
        return word_length;
    }
    let end =
        bytes_regex!(r"\s+(?:#\s|[\w.-]+=|&&|\|)|\s\s|\t|\s*\\?\z").find(after).map_or(after.len(), |end| end.start());
    word_length + end
}

/// A short word may be a scheme, and the secret the word after it.
fn with_credential(rest: &[u8], word: &[u8]) -> usize {
    let next = bytes_regex!(r"\A[A-Z][A-Za-z-]*\d? ([\w.~+/-]+=*)(?:\z|[^\w=:])")
        .captures(rest)
        .and_then(|groups| groups.get(1));
    let is_credential =
        |next: &regex::bytes::Match| next.len() >= MIN_CREDENTIAL_BYTES && looks_generated(next.as_bytes());
    next.filter(|next| word.len() < MIN_CREDENTIAL_BYTES && is_credential(next)).map_or(0, |next| next.end())
}
