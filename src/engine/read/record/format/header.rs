//! The header that most loggers write in one order or another: a time, a level, and names and ids in between.
//! It covers Go's log, env_logger, tracing, Python's logging, log4j, logback, Spring and their like.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, Record, Value,
    infer::columns::{self, ColumnEnd},
    keys::is_call_site,
    level,
    pairs::{after_space, is_number},
    parser::ParseContext,
    time::{Timestamp, parse_date},
};

/// How many parts may come before both the time and the level have.
const MAX_PARTS: usize = 8;
const MAX_PLAIN_NAMES: usize = 2;
const MAX_PART_BYTES: usize = 200;

pub(super) const FORMAT: Format = Format {
    name: "log lines",
    starts: &[LineStart::Name, LineStart::Digit, LineStart::Bracket, LineStart::Sign],
    parse,
    samples: &[
        ("2024/03/01 10:00:00 oven.go:7: lit", "2024-03-01T10:00:00 |  | oven.go:7 | lit |"),
        ("2024/03/01 10:00:00 WARN too hot celsius=260", "2024-03-01T10:00:00 | warn |  | too hot | celsius=260"),
        (
            "[2024-03-01T10:00:00Z ERROR shop::oven] burnt",
            "2024-03-01T10:00:00Z | error |  | burnt | logger=shop::oven",
        ),
        (
            "2024-03-01 10:00:00,120 - oven - WARNING - slow: very",
            "2024-03-01T10:00:00.120 | warn |  | slow: very | logger=oven",
        ),
        (
            "[2024-03-01 10:00:00,120: ERROR/Worker-2] burnt",
            "2024-03-01T10:00:00.120 | error |  | burnt | logger=Worker-2",
        ),
        ("WARNING:shop.oven:slow", "| warn |  | slow | logger=shop.oven"),
        (
            "2024-03-01 10:00:00.120 | INFO     | shop.oven:bake:7 - lit",
            "2024-03-01T10:00:00.120 | info |  | lit | logger=shop.oven:bake:7",
        ),
        (
            "2024-03-01 10:00:00.120 71 ERROR shop.oven.gas   File \"a.py\", line 7",
            "2024-03-01T10:00:00.120 | error |  |   File \"a.py\", line 7 | pid=71,logger=shop.oven.gas",
        ),
        (
            "10:00:00.120 [pool-1 [a]] DEBUG shop.Oven - warm",
            "T10:00:00.120 | debug |  | warm | thread=pool-1 [a],logger=shop.Oven",
        ),
        (
            "2024-03-01 10:00:00.120  INFO 71 --- [   main] s.o.Oven        : Lit in 2 s",
            "2024-03-01T10:00:00.120 | info |  | Lit in 2 s | pid=71,thread=main,logger=s.o.Oven",
        ),
        (
            "2024-03-01 10:00:00.1  INFO 71 --- [main] OvenContext : Lit",
            "2024-03-01T10:00:00.1 | info |  | Lit | pid=71,thread=main,logger=OvenContext",
        ),
        ("2024-03-01 10:00:00 [shop.oven] DEBUG: warm", "2024-03-01T10:00:00 | debug |  | warm | logger=shop.oven"),
        ("INFO 03-01 10:00:00 [oven.py:7] lit", "--03-01T10:00:00 | info | oven.py:7 | lit |"),
        ("2024-03-01 10:00:00 INFO   ||  lit", "2024-03-01T10:00:00 | info |  | lit |"),
        ("2024-03-01 10:00:00 0 [Note] lit", "2024-03-01T10:00:00 | info |  | lit | pid=0"),
        ("[10:00:00 WRN] slow", "T10:00:00 | warn |  | slow |"),
        ("Mar 01, 2024 1:00:00 PM SEVERE: burnt", "2024-03-01T13:00:00 | error |  | burnt |"),
        ("E, [2024-03-01T10:00:00.5 #71] ERROR -- : burnt", "2024-03-01T10:00:00.5 | error |  | burnt | logger=#71"),
        ("2024-03-01 10:00:00 Error rate is fine", "2024-03-01T10:00:00 |  |  | Error rate is fine |"),
        ("2024-03-01 10:00:00 the oven says ERROR again", "2024-03-01T10:00:00 |  |  | the oven says ERROR again |"),
        ("[INFO]   --- bake:1.0 ---", "| info |  |   --- bake:1.0 --- |"),
        ("INFO: a.b.c - nothing", "| info |  | a.b.c - nothing |"),
        ("INFO: Oven[80] lit", "| info |  | Oven[80] lit |"),
    ],
};

/// One word or bracketed group of a header.
struct HeaderPart<'a> {
    text: &'a str,
    is_bracketed: bool,
    rest: &'a str,
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'|' | b'-' | b':' | b',' | b'/')
}

/// The bracketed text or the word after any separators.
fn part(text: &str) -> Option<HeaderPart<'_>> {
    let text = &text[text.bytes().position(|byte| !is_separator(byte))?..];
    let head = &text.as_bytes()[..text.len().min(MAX_PART_BYTES)];
    if let Some([open, close]) = [*b"[]", *b"()", *b"<>", *b"{}"].into_iter().find(|pair| pair[0] == head[0]) {
        let mut depth = 0;
        let end = head.iter().position(|&byte| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            depth == 0
        })?;
        return Some(HeaderPart { text: text[1..end].trim_ascii(), is_bracketed: true, rest: &text[end + 1..] });
    }
    let end = head
        .iter()
        .position(|byte| matches!(byte, b' ' | b'\t' | b'|'))
        .or((head.len() == text.len()).then_some(head.len()))?;
    let word = text[..end].trim_end_matches([':', ',']);
    Some(HeaderPart { text: word, is_bracketed: false, rest: &text[word.len()..] })
}

/// Parses a level name in capitals or in brackets. In lower case it also needs a time before it and a delimiter after.
fn level_at(text: &str, is_bracketed: bool, is_timed: bool) -> Option<(Level, &str)> {
    let (name, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    // MySQL's usual level is an ordinary word anywhere else.
    let level = level::from_name(name).or((name == "Note" && is_bracketed && is_timed).then_some(Level::Info))?;
    let is_delimited = [": ", "\t", "  ", " - ", " |", "|", " [", " :"].iter().any(|mark| rest.starts_with(mark));
    let is_capitals = name.bytes().all(|byte| byte.is_ascii_uppercase())
        && rest.bytes().next().is_none_or(|next| b" \t|:/[,".contains(&next));
    // Programs also print these in capitals as ordinary words.
    let is_capitals =
        is_capitals && (is_timed || is_delimited || !["ALERT", "FINE", "NOTICE", "PANIC"].contains(&name));
    (is_capitals || (is_bracketed && rest.is_empty()) || (is_timed && is_delimited)).then_some((level, rest))
}

/// Reads header parts until the record has a time and a level. Returns the text after the last of the two, if any.
fn read_time_and_level<'a>(
    line: &'a str,
    record: &mut Record<'a>,
    context: &ParseContext,
    in_brackets: bool,
) -> Option<&'a str> {
    let (mut rest, mut found, mut kept, mut plain_names) = (line, None, (record.fields.len(), record.origin), 0);
    for _ in 0..MAX_PARTS {
        let is_timed = record.time.is_some() || context.after_time;
        if record.time.is_some() && record.level.is_some() {
            break;
        }
        let Some(next) = part(rest) else { break };
        let start = &rest[rest.bytes().take_while(|&byte| is_separator(byte)).count()..];
        let after_match = if next.is_bracketed {
            let inside = (!in_brackets).then(|| read_time_and_level(next.text, record, context, true)).flatten();
            inside.map(|more| {
                more.split_ascii_whitespace().for_each(|name| record.add_name(name.trim_matches(['/', ':']), false));
                next.rest
            })
        } else if let Some((time, after)) =
            record.time.is_none().then(|| Timestamp::parse(start, context.parser.dates)).flatten()
        {
            record.time = Some(time);
            Some(after)
        } else {
            record.level.is_none().then(|| level_at(start, in_brackets, is_timed)).flatten().map(|(level, after)| {
                record.level = Some(level);
                after
            })
        };
        match after_match {
            Some(after) => (rest, found, kept) = (after, Some(after), (record.fields.len(), record.origin)),
            None => {
                let is_plain = !next.is_bracketed && !is_number(next.text);
                plain_names += usize::from(is_plain);
                // Prose has plain words between a time and a word such as ERROR; a header has few, or marks them off.
                let is_name = record.time.is_some()
                    && plain_names <= MAX_PLAIN_NAMES
                    && (is_logger(next.text) || has_delimiter(next.rest));
                if (in_brackets && found.is_none()) || (is_plain && !is_name) || (!is_timed && !next.is_bracketed) {
                    break;
                }
                record.add_name(next.text, next.is_bracketed);
                rest = next.rest;
            }
        }
    }
    record.fields.truncate(kept.0);
    record.origin = kept.1;
    found
}

fn has_delimiter(rest: &str) -> bool {
    [" - ", " |", "|", "  ", " [", "\t"].iter().any(|mark| rest.starts_with(mark))
}

/// A name in several parts, such as `shop.Oven`, `#shop.Oven` or `shop::oven`.
pub fn is_logger(word: &str) -> bool {
    let word = word.strip_prefix('#').unwrap_or(word);
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.ends_with(|last: char| last.is_ascii_alphanumeric() || "]_".contains(last))
        && (word.contains('.') || word.contains("::"))
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:$-[]/".contains(&byte))
        && !word.contains("://")
}

impl<'a> Record<'a> {
    pub(in crate::read::record) fn add_name(&mut self, name: &'a str, is_bracketed: bool) {
        if is_call_site(name) && self.origin.is_empty() {
            self.origin = name;
            return;
        }
        let keys: &[&'static str] = match name {
            _ if is_number(name) => &["pid", "thread", "id"],
            _ if is_bracketed && !is_logger(name) => &["thread", "context", "context2"],
            _ => &["logger", "name", "name2"],
        };
        self.add_under_first_free(keys, name);
    }

    pub(in crate::read::record) fn add_under_first_free(&mut self, keys: &[&'static str], name: &'a str) {
        let key = keys.iter().find(|key| self.fields.iter().all(|field| field.key != **key)).unwrap_or(&"more");
        self.add(key, name);
    }
}

/// Takes the names and ids that follow the time and the level, and then the message.
pub fn read_names_and_message<'a>(mut rest: &'a str, record: &mut Record<'a>, ends: &[ColumnEnd]) {
    let (mut has_logger, mut may_have_pairs) =
        (record.fields.iter().any(|field| field.key == "logger"), record.fields.is_empty());
    while record.fields.len() < MAX_PARTS
        && let Some(next) = part(rest)
    {
        let skipped = &rest[..rest.bytes().take_while(|&byte| is_separator(byte)).count()];
        let ends_header = has_logger && !skipped.trim_ascii().is_empty();
        let is_closed =
            [": ", " - ", " : ", " -- ", " |", "  "].iter().any(|mark| next.rest.starts_with(mark)) || next.rest == ":";
        let is_name = match next.text {
            _ if ends_header || (has_logger && skipped.len() > 1 && !next.is_bracketed) => false,
            // A date begins the message, which may be another logger's record.
            name if next.is_bracketed && parse_date(name).is_some() => false,
            _ if next.is_bracketed => {
                record.level.is_some() && rest[skipped.len()..].starts_with('[') && !next.rest.trim_ascii().is_empty()
            }
            name if is_call_site(name) => true,
            name if is_number(name) => {
                record.level.is_some() && [" ---", " ["].iter().any(|mark| next.rest.starts_with(mark))
            }
            name if name.ends_with('}') && name.contains('{') && next.rest.starts_with(": ") => {
                record.add("span", name);
                rest = &next.rest[1..];
                continue;
            }
            // Spring cuts a long logger's name down to its last part, and pads it.
            _ if !has_logger
                && !record.fields.is_empty()
                && next.rest.starts_with(' ')
                && next.rest.trim_ascii_start().starts_with(": ") =>
            {
                true
            }
            name => {
                let is_long = name.matches('.').count() >= 2 || next.rest.starts_with(" [");
                !has_logger
                    && record.level.is_some()
                    && is_logger(name)
                    && (is_closed || is_long)
                    && !name.ends_with("Exception")
                    && !name.ends_with("Error")
            }
        };
        if !is_name {
            break;
        }
        has_logger |= !next.is_bracketed && !is_number(next.text);
        may_have_pairs &= next.text.contains("::");
        record.add_name(next.text, next.is_bracketed);
        rest = next.rest;
    }
    let message = columns::take(ends, after_separator(rest), record);
    if may_have_pairs && record.level.is_some() {
        record.take_message_and_pairs(message)
    } else {
        record.message = Value::plain(message)
    }
}

fn after_separator(text: &str) -> &str {
    let trimmed = text.trim_ascii_start();
    if trimmed.starts_with("||") {
        return trimmed.trim_start_matches('|').trim_ascii_start();
    }
    let marks = ["-- : ", "- ", "-- ", ": ", "| ", "|", ", "];
    marks
        .iter()
        .find_map(|mark| trimmed.strip_prefix(mark).or((trimmed == mark.trim_end()).then_some("")))
        .unwrap_or_else(|| text.strip_prefix('\t').unwrap_or(after_space(text)))
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let start = line.trim_ascii_start();
    // Ruby's logger starts with the level's initial.
    let start =
        start.get(1..).and_then(|rest| rest.strip_prefix(", ")).filter(|rest| rest.starts_with('[')).unwrap_or(start);
    let rest = read_time_and_level(
        start.get(..1).filter(|first| !is_separator(first.as_bytes()[0])).map(|_| start)?,
        record,
        context,
        false,
    )?;
    let is_indented = line.starts_with([' ', '\t']);
    if record.time.is_some() || (context.after_time && !start.starts_with('[')) {
        (record.level.is_some() || !is_indented).then_some(())?;
        // Spaces that pad a level are no indentation.
        read_names_and_message(
            if part(rest).is_some_and(|_| record.fields.is_empty()) { rest.trim_ascii_start() } else { rest },
            record,
            &context.parser.header_ends,
        );
    } else {
        // Python's default is LEVEL:logger:message.
        let named =
            rest.strip_prefix(':').and_then(|rest| rest.split_once(':')).filter(|(name, _)| !name.contains(' '));
        record.add("logger", named.map_or("", |(name, _)| name));
        let message = named.map_or(rest, |(_, message)| message);
        record.message = Value::plain(if start.starts_with('[') {
            after_space(message)
        } else {
            after_separator(message).trim_ascii_start()
        });
    }
    Some(())
}
