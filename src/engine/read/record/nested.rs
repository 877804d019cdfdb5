//! Parses nested values into trees: JSON, and the structs, maps and slices that Go, Rust and Python print.

use std::borrow::Cow;

use logpleat_model::starts_thousands;

use super::{
    Record,
    pairs::{Value, bracketed, quoted},
};

const MAX_DEPTH: u8 = 12;
const MAX_NODES: usize = 2000;
/// The name of a type may come before a bracket.
const MAX_TYPE_BYTES: usize = 80;

pub struct ValueNode {
    pub depth: u8,
    pub key: String,
    /// The keys from the top down, with dots between.
    pub path: String,
    pub value: String,
    pub has_children: bool,
}

/// Returns what lies between the brackets of `{…}`, `[…]`, `&shop.Order{…}` or `map[…]`, and what follows them.
fn inside(text: &str) -> Option<(&str, &str)> {
    let is_in_type = |character: char| character.is_alphanumeric() || "&*._:".contains(character);
    let typed = crate::read::text::head(text, MAX_TYPE_BYTES).find('{').filter(|&at| {
        text[..at].trim_end().chars().all(|character| is_in_type(character) || "[]".contains(character))
            && !text[..at].contains(':')
            && (!text.starts_with('[') || text.starts_with("[]"))
    });
    let start = typed.or(text.starts_with("map[").then_some(3)).or(text.starts_with('[').then_some(0))?;
    let (whole, rest) = bracketed(&text[start..])?;
    Some((whole.raw[1..].strip_suffix(['}', ']'])?, rest))
}

/// The key that `text` starts with, and what follows its colon or equals character.
fn key(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let bare = || {
        let name = text.strip_prefix('\'').unwrap_or(text);
        let (name, rest) =
            name.split_at(name.find(|character: char| !character.is_alphanumeric() && !"_-./".contains(character))?);
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            .then(|| (name.into(), rest.trim_start_matches('\'')))
    };
    let (name, rest) = quoted(text).map(|(name, rest)| (name.text(), rest.trim_start())).or_else(bare)?;
    rest.strip_prefix([':', '=']).filter(|rest| !rest.starts_with("//")).map(|rest| (name, rest))
}

/// The value that `text` starts with, and what follows. A bare one ends at a comma, or before the next key.
fn value(text: &str, has_key: bool) -> (Cow<'_, str>, &str) {
    if has_key
        && text.strip_prefix(' ').is_some_and(|rest| {
            !rest.starts_with('"')
                && inside(rest).is_none()
                && key(rest).is_some_and(|(_, after)| {
                    !after.starts_with(|first: char| first.is_ascii_digit()) || !rest.contains(',')
                })
        })
    {
        return ("".into(), text);
    }
    let text = text.trim_start();
    if let Some((value, rest)) = quoted(text) {
        return (value.text(), rest);
    }
    if let Some((_, rest)) = inside(text) {
        return (text[..text.len() - rest.len()].into(), rest);
    }
    let ends = |&(at, character): &(usize, char)| {
        character == ',' || (character == ' ' && (!has_key || key(&text[at + 1..]).is_some()))
    };
    let (bare, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
    (bare.trim().trim_matches('\'').into(), rest)
}

fn add(nodes: &mut Vec<ValueNode>, depth: u8, name: &str, path: String, text: &str) {
    let at = nodes.len();
    nodes.push(ValueNode { depth, key: name.to_owned(), path, value: text.to_owned(), has_children: false });
    let Some((mut rest, _)) = inside(text.trim()).filter(|(_, after)| after.is_empty() && depth < MAX_DEPTH) else {
        return;
    };
    for position in 0.. {
        rest = rest.trim_start_matches(|character: char| character == ',' || character.is_whitespace());
        if rest.is_empty() || nodes.len() >= MAX_NODES {
            break;
        }
        let named = key(rest);
        let (inner, after) = value(named.as_ref().map_or(rest, |named| named.1), named.is_some());
        let name = named.map_or(position.to_string().into(), |named| named.0);
        let path = if nodes[at].path.is_empty() { name.to_string() } else { format!("{}.{name}", nodes[at].path) };
        add(nodes, depth + 1, &name, path, &inner);
        (nodes[at].has_children, rest) = (true, after);
    }
}

impl<'a> Record<'a> {
    /// The record's fields in pre-order, each followed by the values nested in it.
    pub fn tree(&self) -> Vec<ValueNode> {
        let mut nodes = Vec::new();
        for field in &self.fields {
            add(
                &mut nodes,
                0,
                field.key,
                field.key.to_owned(),
                &crate::read::text::escapes::strip(&field.value.text()),
            );
        }
        nodes
    }

    /// The tree of the first `{…}` in the message, if it has keys.
    pub fn message_tree(&self) -> Vec<ValueNode> {
        let (message, mut nodes) = (self.plain_message(), Vec::new());
        let dump = message.find('{').and_then(|at| bracketed(&message[at..])).map(|(dump, _)| dump.raw);
        if let Some(dump) = dump
            && dump.contains([':', '='])
        {
            add(&mut nodes, 0, "message", String::new(), dump);
        }
        nodes
    }

    /// The value of a field, of one inside it, or failing those of `key=…` or `key: …` anywhere in `line`.
    pub fn look_up(&self, path: &str, line: &str) -> Option<Cow<'a, str>> {
        if let Some(field) = self.fields.iter().find(|field| field.key.eq_ignore_ascii_case(path)) {
            return Some(field.value.text());
        }
        // Links of release 0.1 name an inferred header's values by position.
        if let Some(number) = path.strip_prefix("col").and_then(|number| number.parse::<usize>().ok())
            && self.format == super::FormatId::Inferred
        {
            return self.fields.get(number.checked_sub(1)?).map(|field| field.value.text());
        }
        if let Some(value) = self.json_member(path) {
            return Some(value.text());
        }
        let is_it = |node: &ValueNode| node.path.eq_ignore_ascii_case(path);
        let has_dump = self.message.raw.contains('{');
        let nested = path.contains('.').then(|| self.tree().into_iter().find(is_it)).flatten();
        let nested = nested.or_else(|| has_dump.then(|| self.message_tree().into_iter().find(is_it)).flatten());
        nested
            .map(|node| node.value)
            .or_else(|| self.request_field(path))
            .or_else(|| value_after_key(path, &self.plain_message()))
            .or_else(|| value_after_key(path, line))
            .map(Cow::from)
    }

    /// Follows a dotted path into a field that is a JSON object. This is much quicker than building the tree.
    fn json_member(&self, path: &str) -> Option<Value<'a>> {
        let (top, rest) = path.split_once('.')?;
        let object = self.fields.iter().find(|field| field.key == top && !field.value.escaped)?.value;
        rest.split('.').try_fold(object, |object, key| super::format::json::member(object.raw, key))
    }
}

fn value_after_key(name: &str, text: &str) -> Option<String> {
    let (lower, name) = (text.to_ascii_lowercase(), name.to_ascii_lowercase());
    let is_whole = |&(at, _): &(usize, &str)| {
        !text[..at].ends_with(|character: char| character.is_alphanumeric() || character == '_')
    };
    lower.match_indices(&name).filter(is_whole).find_map(|(at, _)| {
        let after = &text[at + name.len()..];
        let assigned = after.trim_start_matches('"').strip_prefix([':', '=']);
        // In "took 3s" only a space separates the key from the value.
        let rest = assigned.or(after.strip_prefix(' ').filter(|rest| is_match!(rest, r"^-?(\d|(nan|NaN|inf)\b)")))?;
        let rest = rest.trim_start();
        let ends_word = |&(at, _): &(usize, &str)| !starts_thousands(&rest.as_bytes()[..at], &rest.as_bytes()[at..]);
        let word = || {
            let end = rest.match_indices([' ', '\t', ',', ';', ')', '}', ']', '"']).find(ends_word);
            rest[..end.map_or(rest.len(), |end| end.0)].trim_end_matches('.').to_owned()
        };
        Some(quoted(rest).map_or_else(word, |(value, _)| value.text().into_owned()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(text: &str) -> String {
        let mut nodes = Vec::new();
        add(&mut nodes, 0, "", String::new(), text);
        nodes
            .iter()
            .filter(|node| !node.has_children)
            .map(|node| format!("{}={}", node.path, node.value))
            .collect::<Vec<_>>()
            .join("; ")
    }

    #[test]
    fn json_and_dumps_are_laid_out() {
        assert_eq!(leaves(r#"{"a": {"b": [1, "x,\"y"]}, "c": {}, "d": null}"#), r#"a.b.0=1; a.b.1=x,"y; c={}; d=null"#);
        assert_eq!(
            leaves(r#"&shop.Order{Item:shop.Loaf{Kind:"rye", Tags:[]string{"big"}}, Count:2}"#),
            "Item.Kind=rye; Item.Tags.0=big; Count=2"
        );
        assert_eq!(
            leaves("{Kind:sour rye Note: Sizes:[1 2] By:map[oven:3] At:http://shop/x}"),
            "Kind=sour rye; Note=; Sizes.0=1; Sizes.1=2; By.oven=3; At=http://shop/x"
        );
        assert_eq!(leaves("{'kind': 'rye', 'count': 2}"), "kind=rye; count=2");
        assert_eq!(leaves("[warn] {cut"), "=[warn] {cut");
    }
}
