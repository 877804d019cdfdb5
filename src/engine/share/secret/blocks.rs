//! Finds a secret whose name is on an earlier line: in a YAML block, a list, a list of variables or a Kubernetes Secret.

use super::{
    SecretKind,
    keys::KeyKind,
    line::{Line, Placed},
    value::{self, Extent},
    vocabulary::Requirement,
};

/// Matches the lines of a Kubernetes Secret that matter. A secret's name opens the other blocks.
pub const MANIFEST_LINE: &str =
    r#"\bkind\\*"?: ?\\*["']?Secret\b|\b(?:data|stringData)\\*"?:(?: \{)?(?:\\n".*)?[ \t\r]*$"#;
/// A manifest names its kind within this many lines of its data.
const MANIFEST_REACH: u32 = 30;
/// A name and its value are at most this many lines apart.
const VALUE_REACH: u32 = 3;

enum Block {
    /// After `name: PASSWORD`, with the lines in which `value:` may still come.
    Named(KeyKind, u32),
    /// After `password: |`. Every line that is indented further is secret.
    Scalar { indentation: usize, has_lines: bool },
    /// After `PASSWORD="one`, whose quote a later line closes.
    Quoted,
    /// After `password:` or `"passwords": [`. Items are secret, and members are judged by their own names.
    Nested { kind: KeyKind, indentation: usize },
}

#[derive(Default)]
pub struct BlockReader {
    block: Option<Block>,
    manifest: ManifestReader,
}

/// The key of a line such as `- "name": value`, and where its value starts.
fn entry(text: &[u8]) -> Option<(&[u8], usize)> {
    let groups = bytes_regex!(r#"\A\s*(?:- +|\{ *)?["']?([\w./-]+)["']?(?::(?: +|\z)| +=>? +)|\A\s*<([\w:.-]+)>\s*\z"#)
        .captures(text)?;
    Some((groups.get(1).or(groups.get(2))?.as_bytes(), groups.get_match().end()))
}

fn value_at(text: &[u8], at: usize) -> &[u8] {
    value::read(text, at, Extent::Line).first().map_or(&[], |value| &text[value.range.clone()])
}

impl BlockReader {
    pub fn is_idle(&self) -> bool {
        self.block.is_none() && self.manifest.reach == 0
    }

    pub fn read(&mut self, line: &Line, placed: &mut Vec<Placed>) {
        self.manifest.read(line, placed);
        if line.printed.trim_ascii().is_empty() {
            return;
        }
        self.block = self.block.take().and_then(|block| block.read(line, placed));
        if !matches!(self.block, Some(Block::Scalar { .. })) {
            self.block = Block::opened_by(line).or(self.block.take());
        }
    }
}

impl Block {
    fn opened_by(line: &Line) -> Option<Self> {
        let (text, indentation) = (line.printed.as_bytes(), line.indentation());
        if let Some(open) = bytes_regex!(r#"([\w.-]+)(?:=|: )"[^"\s]*\z"#).captures(text) {
            return KeyKind::of(&open[1]).map(|_| Self::Quoted);
        }
        let (key, at) = entry(text)?;
        if bytes_regex!("(?i)^(?:name|key|parameterkey)$").is_match(key) {
            let name = bytes_regex!(r#"\A["']?([\w./-]+)["']?,?\s*\z"#).captures(&text[at..])?;
            return KeyKind::of(&name[1]).map(|kind| Self::Named(kind, VALUE_REACH));
        }
        Self::under(KeyKind::of(key)?, &text[at..], indentation)
    }

    /// The block under a secret's name, if `value` is only the start of one.
    fn under(kind: KeyKind, value: &[u8], indentation: usize) -> Option<Self> {
        match value.trim_ascii() {
            [b'|' | b'>'] | [b'|' | b'>', b'+' | b'-'] => Some(Self::Scalar { indentation, has_lines: false }),
            b"" | b"[" | b"{" => Some(Self::Nested { kind, indentation }),
            _ => None,
        }
    }

    /// Returns the block if it goes on after `line`.
    fn read(self, line: &Line, placed: &mut Vec<Placed>) -> Option<Self> {
        let text = line.printed.as_bytes();
        let mut add = |value: &[u8], continues: bool| {
            placed.push(Placed { continues, ..line.place(value, SecretKind::Password) })
        };
        let named_value =
            entry(text).filter(|(key, _)| key.to_ascii_lowercase().ends_with(b"value")).map(|entry| entry.1);
        match self {
            Self::Named(kind, reach) => {
                let Some(at) = named_value else {
                    return (reach > 1 && !text.trim_ascii().starts_with(b"- ") && !text.contains(&b'}'))
                        .then(|| Self::Named(kind, reach - 1));
                };
                let value = value_at(text, at);
                if kind.accepts(kind.requirement(), value) {
                    add(value, false);
                }
                Self::under(kind, &text[at..], line.indentation())
            }
            // A line with a space is taken for the next record, after one that was cut short.
            Self::Quoted => {
                let groups = bytes_regex!(r#"\A\s*([^"\s]+)("|\s*\z)"#).captures(text)?;
                groups.get(1).into_iter().for_each(|part| add(part.as_bytes(), false));
                (&groups[2] != b"\"").then_some(self)
            }
            Self::Scalar { indentation, has_lines } => (line.indentation() > indentation).then(|| {
                // A key's armour is no secret, and tells the reader what was masked.
                if !text.trim_ascii().starts_with(b"-----") && Requirement::Any.is_met_by(text.trim_ascii()) {
                    add(text.trim_ascii(), has_lines);
                }
                Self::Scalar { indentation, has_lines: true }
            }),
            Self::Nested { kind, indentation } => {
                let is_item = text.trim_ascii().starts_with(b"- ");
                let item = entry(text).is_none().then(|| line.indentation() + 2 * usize::from(is_item));
                let is_inside = line.indentation() > indentation || is_item;
                let is_marked = is_item || named_value.is_some() || text.trim_ascii().starts_with(b"\"");
                let requirement = if is_inside && is_marked {
                    kind.requirement().max(Requirement::Unusual)
                } else {
                    kind.requirement_in_prose()
                };
                let value = named_value.or(item).map_or(&[][..], |at| value_at(text, at));
                // An unmarked line may be a message that follows a prompt, or a name in a list of secrets.
                if kind.accepts(requirement, value)
                    && (is_marked || !value.contains(&b' ') || (is_inside && kind == KeyKind::Password))
                {
                    add(value, false);
                }
                is_inside.then_some(self)
            }
        }
    }
}

/// Every value under `data` is secret in a manifest of the kind `Secret`. The kind may come before or after them.
#[derive(Default)]
struct ManifestReader {
    /// How many more lines may belong to the manifest.
    reach: u32,
    is_secret: bool,
    /// Inside `data`, its indentation.
    data: Option<usize>,
    values: Vec<Placed>,
}

impl ManifestReader {
    fn read(&mut self, line: &Line, placed: &mut Vec<Placed>) {
        let text = line.printed.as_bytes();
        if self.data.is_some_and(|indentation| line.indentation() > indentation) {
            let value = entry(text).map_or(text.trim_ascii(), |(_, at)| value_at(text, at));
            self.values.extend(Requirement::Any.is_met_by(value).then(|| line.place(value, SecretKind::Password)));
        } else {
            (self.data, self.reach) = (None, self.reach.saturating_sub(1));
            match entry(text) {
                Some((b"data" | b"stringData", at)) if matches!(text[at..].trim_ascii(), b"" | b"{") => {
                    (self.data, self.reach) = (Some(line.indentation()), MANIFEST_REACH);
                }
                Some((b"kind", at)) if value_at(text, at) == b"Secret" => {
                    (self.is_secret, self.reach) = (true, MANIFEST_REACH)
                }
                Some((b"kind", _)) if !self.is_secret => self.reach = 0,
                Some((b"apiVersion", _)) if !self.is_secret || self.reach + 1 < MANIFEST_REACH => self.reach = 0,
                _ if text.trim_ascii() == b"---" => self.reach = 0,
                _ => {}
            }
            read_inline_manifest(line, placed);
        }
        if self.is_secret {
            placed.append(&mut self.values);
        }
        if self.reach == 0 {
            *self = Self::default();
        }
    }
}

/// A manifest as JSON on one line, at any depth of escaping.
fn read_inline_manifest(line: &Line, placed: &mut Vec<Placed>) {
    let plain = line.plain.as_bytes();
    if !bytes_regex!(r#"\bkind\\*": ?\\*"Secret\\*""#).is_match(plain) {
        return;
    }
    for data in bytes_regex!(r#""(?:data|stringData)\\*": ?\{"#).find_iter(plain) {
        let values = value::members(plain, data.end()).into_iter().map(|(_, range)| &plain[range]);
        placed.extend(
            values
                .filter(|value| Requirement::Any.is_met_by(value))
                .map(|value| line.place(value, SecretKind::Password)),
        );
    }
}
