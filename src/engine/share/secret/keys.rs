//! Finds a secret by the name before it. The name says how sure that is, and what follows it how the value is written.

use std::ops::Range;

use super::{
    SecretKind, SecretMatch,
    value::{self, Extent, QUOTE},
    vocabulary::{
        Requirement::{self, Any, Generated, Unusual},
        is_location, is_ordinary, words,
    },
};

/// Every secret's name has one of these in it.
pub const STEMS: &str = r"(?i:pass(?:w|ph|co|\b|_)|pwd?\b|pwd?_|secret|token|cred(?:s|ential)|[a-z\d][_.-]?keys?(?:\b|_)|dockerconfigjson|auth\b|\bsig\b|signature\b|psk\b|otp\b|_pat\b)";
/// A bare value is followed this far, so that a line of many keys takes no quadratic time.
pub const MAX_VALUE_BYTES: usize = 64 << 10;
/// A name's context is judged by this much of the text before it.
const CONTEXT_BYTES: usize = 400;

/// The words before `key` that make it a secret.
const KEY_OWNERS: &str = "api|app|application|access|account|secret|private|priv|license|signing|encryption|master|auth|\
                          client|consumer|subscription|session|shared|deploy|ssh|admin|service|hmac|storage|\
                          integration|write|functions|certificate";
/// After a secret's word, these say only how the secret is written.
const FORMS: &str = "base|b|value|hex|hash|string|str|plain|text|data|confirm|confirmation|raw|list";
/// After a secret's word, these name something else about it.
const ATTRIBUTES: &str = "name|file|path|dir|id|type|kind|count|ttl|url|uri|endpoint|length|len|size|ref|policy|version|arn|\
                          uid|hint|source|provider|store|cache|expiry|expires|expiration|time|at|method|algorithm|alg|\
                          fingerprint|class|manager|handler|service|controller|filter|header|field|index|mode|format|\
                          status|state|error|exception|helper|stdin|namespace|volume|test|java|py|go|rs|js|ts|rb|cs|cc|c|h|php";

/// What a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyKind {
    Password,
    /// A secret, a key or credentials. Prose says `secret: NAME` too.
    Secret,
    /// Parsers, language models and paged lists have tokens too.
    Token,
    Doubtful,
}

impl KeyKind {
    pub fn of(name: &[u8]) -> Option<Self> {
        let words: Vec<Vec<u8>> = words(name).map(<[u8]>::to_ascii_lowercase).collect();
        let kind_at =
            |at: usize| Some((at, Self::of_word(&words[at], at.checked_sub(1).map(|before| &words[before][..]))?));
        let (at, kind) = (0..words.len()).rev().find_map(kind_at)?;
        let after = &words[at + 1..];
        if after.iter().all(|word| bytes_regex!(format!("^(?:{FORMS})$")).is_match(word)) {
            return Some(kind);
        }
        let names_attribute = after.last().is_some_and(|word| is_attribute(word));
        // `TOKEN_TEST` is the token of a stage, and `TokenTest` a class.
        let is_variable = !name.iter().any(u8::is_ascii_lowercase) && name.ends_with(b"_TEST");
        (kind != Self::Doubtful && (!names_attribute || is_variable)).then_some(Self::Doubtful)
    }

    fn of_word(word: &[u8], before: Option<&[u8]>) -> Option<Self> {
        let is_owner = |word: &[u8]| bytes_regex!(format!("^(?:{KEY_OWNERS})$")).is_match(word);
        match (word.strip_suffix(b"s").filter(|_| !word.ends_with(b"ss")).unwrap_or(word), before) {
            _ if word == b"tokens" => Some(Self::Doubtful),
            (b"pwd" | b"pw" | b"bindpw" | b"rootpw", _) => Some(Self::Password),
            (b"pass", Some(_)) | (b"storepass" | b"keypass" | b"requirepass" | b"dbpass" | b"sshpass", _) => {
                Some(Self::Secret)
            }
            (b"cred" | b"dockerconfigjson", _) | (b"auth" | b"pat", Some(_)) => Some(Self::Token),
            (b"key", Some(owner)) if is_owner(owner) => Some(Self::Secret),
            (b"key", Some(owner)) => (!bytes_regex!(NO_OWNERS).is_match(owner)).then_some(Self::Doubtful),
            (b"auth" | b"psk" | b"otp" | b"pass", _) => Some(Self::Token),
            (b"sig" | b"signature", _) => Some(Self::Doubtful),
            (word, _) if bytes_regex!("pass(?:word|wd|phrase|code)$").is_match(word) => Some(Self::Password),
            (word, _) if word.ends_with(b"token") || word.ends_with(b"credential") => Some(Self::Token),
            (word, _) => {
                (word.ends_with(b"secret") || word.strip_suffix(b"key").is_some_and(is_owner)).then_some(Self::Secret)
            }
        }
    }

    /// For a value that the syntax assigns to the name.
    pub fn requirement(self) -> Requirement {
        match self {
            Self::Password | Self::Secret => Any,
            Self::Token => Unusual,
            Self::Doubtful => Generated,
        }
    }

    /// For a value that may be the rest of a sentence.
    pub fn requirement_in_prose(self) -> Requirement {
        if self == Self::Password { Unusual } else { Generated }
    }

    /// Whether the name makes `value` a secret, at the given requirement.
    pub fn accepts(self, requirement: Requirement, value: &[u8]) -> bool {
        const MIN_DOUBTFUL_BYTES: usize = 16;
        let is_count = value.len() < 4 && value.iter().all(u8::is_ascii_digit);
        requirement.is_met_by(value)
            && match self {
                Self::Password => true,
                Self::Secret | Self::Token => !is_count && !is_location(value),
                Self::Doubtful => value.len() >= MIN_DOUBTFUL_BYTES && bytes_regex!(r"^[\w+/=.~%-]+$").is_match(value),
            }
    }
}

/// The words before `key` that say that it is no secret.
const NO_OWNERS: &str = "^(?:public|pub|cache|primary|foreign|partition|sort|row|routing|object|idempotency|host|map|hash|\
                         lock|message|record|start|end|range|restore|group|project|issue|task|job|by|with|s|dedup|resource)$";

fn is_attribute(word: &[u8]) -> bool {
    bytes_regex!(format!("^(?:{ATTRIBUTES})s?$")).is_match(word)
}

pub fn is_secret_name(name: &[u8]) -> bool {
    KeyKind::of(name).is_some()
}

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Equals,
    /// `:`, which prose uses too.
    Colon,
    /// `=` or `:` in the encoding of URLs.
    Encoded,
    /// The name is a flag, or the first of a pair.
    Argument,
    /// The name is an XML element's.
    Tag,
    /// A tab, or several spaces.
    Column,
    /// One space, or a few words.
    Prose,
}

pub fn find(line: &[u8], found: &mut Vec<SecretMatch>) {
    let mut at = 0;
    while let Some(stem) = bytes_regex!(STEMS).find_at(line, at) {
        let name = name_around(line, stem.start());
        at = name.end.max(stem.end());
        if let Some(kind) = KeyKind::of(&line[name.clone()]).filter(|_| !is_false_name(line, &name)) {
            found.extend(members_after(line, name.end).map(|range| (range, SecretKind::Password)));
            let values = values_after(line, name, kind);
            at = values.last().map_or(at, |last| at.max(last.end));
            found.extend(values.into_iter().map(|range| (range, SecretKind::Password)));
        }
    }
}

fn name_around(line: &[u8], at: usize) -> Range<usize> {
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let start = at - line[..at].iter().rev().take_while(is_inside).count();
    // The name may follow an escape, such as `\n` or `%26`.
    let escape = match line[..start].last() {
        Some(b'\\') if line[start] == b'u' => 5,
        Some(b'\\') => 1,
        Some(b'%') => 2,
        _ => 0,
    };
    (start + escape).min(at)..at + line[at..].iter().take_while(is_inside).count()
}

/// A test runner's `PASS`, a switch, a library, and the shell's working directory.
fn is_false_name(line: &[u8], name: &Range<usize>) -> bool {
    bytes_regex!(r#"\A(?:PASS(?:[^=\w]|\z)|(?i:issecret|libsecret|nopasswd)|(?i:(?:old)?pwd)[)}]?\\*"?\s*[=:]\s*\\*["']?(?:[/~]|[A-Z]:[\\/]))"#)
        .is_match(&line[name.start..])
}

/// The members of an object with a secret's name, apart from those that only describe it, such as `secretName`.
fn members_after(line: &[u8], name_end: usize) -> impl Iterator<Item = Range<usize>> {
    let opening = bytes_regex!(r#"\A\\*["']: ?\{"#).find(&line[name_end..]);
    let is_secret = move |(name, range): &(&[u8], Range<usize>)| {
        words(name).last().is_none_or(|word| !is_attribute(&word.to_ascii_lowercase()))
            && KeyKind::Doubtful.accepts(Generated, &line[range.clone()])
    };
    let members = opening.into_iter().flat_map(move |opening| value::members(line, name_end + opening.end()));
    members.filter(is_secret).map(|member| member.1)
}

fn values_after(line: &[u8], name: Range<usize>, kind: KeyKind) -> Vec<Range<usize>> {
    let before = &line[name.start.saturating_sub(CONTEXT_BYTES)..name.start];
    let Some((separator, length)) = separator(before, &line[name.clone()], &line[name.end..]) else {
        return Vec::new();
    };
    let (at, is_entry) = (name.end + length, starts_entry(before));
    let accepted = |requirement: Requirement, range: Range<usize>| {
        Some(range).filter(|range| kind.accepts(requirement, &line[range.clone()]))
    };
    let special = match separator {
        Separator::Encoded => {
            bytes_regex!(r"\A((?:[\w.~+-]|%2[013-57-9A-BD-Fa-bd-f]|%[345][0-9A-Fa-f])+)").captures(&line[at..])
        }
        Separator::Tag => bytes_regex!(r"\A(?:<!\[CDATA\[(.*?)\]\]>|([^<]+)</)").captures(&line[at..]),
        // ODBC quotes with braces.
        _ => bytes_regex!(r#"\A\{((?:[^}":]|\}\})+)\}(?:;|\z)"#).captures(&line[at..]),
    };
    if special.is_some() || matches!(separator, Separator::Encoded | Separator::Tag) {
        let value = special.and_then(|groups| groups.get(1).or(groups.get(2)));
        return Vec::from_iter(
            value.and_then(|value| accepted(kind.requirement(), at + value.start()..at + value.end())),
        );
    }
    let extent = match separator {
        Separator::Equals | Separator::Colon | Separator::Column
            if is_entry && matches!(kind, KeyKind::Password | KeyKind::Secret) =>
        {
            Extent::Line
        }
        Separator::Equals if before.trim_ascii_end().ends_with(b";") => Extent::Segment,
        _ => Extent::Word,
    };
    let accept = |value: value::Value| {
        let stands_alone = || bytes_regex!(r"\A(?:[,;)\]}]|\s+[\w.-]+[:=]|\s*\z)").is_match(&line[value.range.end..]);
        let requirement = match separator {
            Separator::Prose | Separator::Column if !fits_prose(kind, &line[value.range.clone()]) => return None,
            Separator::Prose => Generated,
            Separator::Column => kind.requirement_in_prose(),
            Separator::Colon if value.is_quoted => kind.requirement(),
            Separator::Colon if kind == KeyKind::Password && (is_entry || stands_alone()) => Any,
            Separator::Colon if is_entry && line[at - 1] == b' ' => kind.requirement().max(Unusual),
            Separator::Colon => kind.requirement_in_prose(),
            _ => kind.requirement(),
        };
        let word = value::bare(line, at, Extent::Word).filter(|_| !value.is_quoted && kind != KeyKind::Password);
        // A key is followed by a command, or by the rest of a sentence, more often than it has several words.
        let is_followed = |word: &Range<usize>| {
            word.end < value.range.end
                && (is_ordinary(&line[word.end..value.range.end])
                    || (separator == Separator::Colon && is_ordinary(&line[word.clone()])))
        };
        if let Some(word) = word.filter(is_followed) {
            return accepted(requirement, word);
        }
        accepted(requirement, value.range)
    };
    value::read(line, at, extent).into_iter().filter_map(accept).collect()
}

/// With only spaces before it, a value may as well be the next word of a sentence, or the next item of a list.
fn fits_prose(kind: KeyKind, value: &[u8]) -> bool {
    match kind {
        KeyKind::Password => value.len() >= 8 && !bytes_regex!(r"\A[\w.-]+=[^=]").is_match(value),
        KeyKind::Secret | KeyKind::Token => {
            bytes_regex!(r"\A[\w+/][\w+/.~-]{11,}=*\z").is_match(value)
                && !bytes_regex!(r"\d\.\d+(?:[.-]|\z)").is_match(value)
        }
        KeyKind::Doubtful => false,
    }
}

/// Returns the separator that `after` starts with, and its length.
fn separator(before: &[u8], name: &[u8], after: &[u8]) -> Option<(Separator, usize)> {
    let length = |regex: &regex::bytes::Regex| regex.find(after).map(|found| found.end());
    let closing = r#"(?:\]|%5D)?(?:\\*["']+|&quot;|&#34;|%22)?[\])]?"#;
    let assigned =
        bytes_regex!(format!(r"\A{closing}[ \t]*(?:(::|==\d+\.)|(=>|:=|=|\\u003[dD])|(:)|%3[ADad](?:%22)?)[ \t]*"))
            .captures(after);
    if let Some(groups) = assigned {
        // Nothing but a space after `=` is an empty value.
        let is_empty = groups[0].ends_with(b"= ") && !groups[0].ends_with(b" = ") && !starts_entry(before);
        let separator = match [2, 1, 3].map(|group| groups.get(group).is_some()) {
            [true, ..] if !is_empty => Separator::Equals,
            [true, ..] => Separator::Prose,
            [_, true, _] => return None,
            [.., true] if !groups[0].starts_with(b":") && !groups[0].starts_with(b"]") => Separator::Equals,
            [.., true] => Separator::Colon,
            _ => Separator::Encoded,
        };
        let object =
            bytes_regex!(format!(r"\A\{{\s*{QUOTE}?\w*(?i:value){QUOTE}?\s*:\s*")).find(&after[groups[0].len()..]);
        return Some((separator, groups[0].len() + object.map_or(0, |object| object.end())));
    }
    let named_value = bytes_regex!(format!(
        r"\A{QUOTE}*,? ?{QUOTE}*(?i:(?:parameter)?value){QUOTE}*\s*(?:=>|[:=])\s*(?:\{{\s*{QUOTE}?\w*Value{QUOTE}?\s*:\s*)?"
    ));
    if let Some(length) = length(named_value) {
        return Some((Separator::Equals, length));
    }
    if let Some(length) = length(bytes_regex!(r"\A</\w+>\s*<(?:value|string)>")) {
        return Some((Separator::Tag, length));
    }
    if bytes_regex!(r#"<(?:\w+:)?\z|\b(?:name|key)=\\*["']\z"#).is_match(before) {
        return length(bytes_regex!(r#"\A(?:\\*["'])?(?: [^<>]*[^<>/])?>"#)).map(|length| (Separator::Tag, length));
    }
    let is_flag = name.starts_with(b"-") && before.last().is_none_or(|byte| b" \t\"'[".contains(byte));
    let is_in_tuple = bytes_regex!(format!(r"\({QUOTE}\z")).is_match(before);
    let next_argument = length(bytes_regex!(format!(r"\A(?:{QUOTE}, ?| +|\()")))
        .filter(|&length| !bytes_regex!(format!(r"\A{QUOTE}?-")).is_match(&after[length..]));
    let is_quoted = |&length: &usize| value::quoted(after, length).is_some();
    let is_setter = name.starts_with(b"set") || name.windows(4).any(|part| part == b".set");
    match next_argument {
        Some(length) if after[0] == b'(' => (is_setter && is_quoted(&length)).then_some((Separator::Argument, length)),
        Some(length) if is_flag || (is_in_tuple && after[0] != b' ' && is_quoted(&length)) => {
            Some((Separator::Argument, length))
        }
        _ => {
            let column = length(bytes_regex!(r"\A(?: *\t| [ .]* )[ \t]*")).map(|length| (Separator::Column, length));
            // A plain word such as `token` is followed by names and ids in too many sentences.
            let is_specific = KeyKind::of(name) == Some(KeyKind::Password) || words(name).count() > 1;
            let prose = bytes_regex!(r"\A(?:(?: for [^:=]{1,40}?)? (?:is|was|set to):?| for [^:=]{1,40}:)? ");
            column
                .or(length(prose).filter(|&length| is_specific || length > 1).map(|length| (Separator::Prose, length)))
        }
    }
}

/// Whether a name is the first thing that its line says, after any header, as in YAML or a list of variables.
fn starts_entry(before: &[u8]) -> bool {
    bytes_regex!(
        r#"(?:\A|\\n|\r|  |\t|[\]|>] |\d\d:\d\d\S* |\b(?:export|set|ENV|ARG|std(?:out|err) F) |"log":")\s*(?:- )?\z"#
    )
    .is_match(before)
}
