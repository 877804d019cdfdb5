//! JSON lines, also as the elements of an array. Only the top level is split; a nested value is kept as its text.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    Field, LineStart, OpenConstruct, Record,
    keys::{KeyRole, role_in},
    level,
    pairs::{Escaping, Value, bracketed, quoted},
    parser::ParseContext,
    time::Timestamp,
};

use crate::read::text::after_byte;

/// How deep the time, level and message are looked for.
const MAX_DEPTH: usize = 8;

pub(super) const FORMAT: Format = Format {
    name: "JSON",
    starts: &[LineStart::Bracket, LineStart::Sign],
    parse,
    samples: &[
        (
            r#"{"level":"warn","ts":1700000000.5,"caller":"pool.go:9","msg":"say \"when\"","n":3,"to":{"a":["}"]}}"#,
            r#"2023-11-14T22:13:20.5Z | warn | pool.go:9 | say "when" | n=3,to={"a":["}"]}"#,
        ),
        (r#" { "level": 50, "time": "soon", "message": "late" } "#, "| error |  | late | time=soon"),
        (r#"{"level":"info","msg":"cut sh"#, "| info |  | cut sh |"),
        (r#"{"level":"info","msg":"comma",}"#, "| info |  | comma |"),
        (r#"{"ts":1.7092872002505E+12,"msg":"k8s","v":2}"#, "2024-03-01T10:00:00.25050Z | info |  | k8s | v=2"),
        (r#"[{"level":30,"time":1709287200500,"msg":"pino"},"#, "2024-03-01T10:00:00.500Z | info |  | pino |"),
        (
            r#"{"@timestamp":"2024-03-01T10:00:00Z","log":{"level":"WARN"},"message":"ECS"}"#,
            r#"2024-03-01T10:00:00Z | warn |  | ECS | log={"level":"WARN"}"#,
        ),
        (
            r#"{"@t":"2024-03-01T10:00:00Z","@mt":"Serilog {N}","N":2}"#,
            "2024-03-01T10:00:00Z | info |  | Serilog {N} | N=2",
        ),
        (
            r#"{"timeUnixNano":"1709287200000000000","severityNumber":17,"body":{"stringValue":"OTel"},"attributes":[{"key":"tray","value":{"intValue":"2"}}]}"#,
            r#"2024-03-01T10:00:00.000000000Z | error |  | OTel | tray=2"#,
        ),
        (
            r#"{"__REALTIME_TIMESTAMP":"1709287200000000","PRIORITY":"4","MESSAGE":"journal","_PID":"7"}"#,
            "2024-03-01T10:00:00.000000Z | warn |  | journal | _PID=7",
        ),
        (
            r#"{"__REALTIME_TIMESTAMP":"1709287200000000","PRIORITY":"3","MESSAGE":[27, 91, 49, 109, 104, 105]}"#,
            "2024-03-01T10:00:00.000000Z | error |  | hi |",
        ),
        (
            r#"{"ts":1709287200250.5,"msg":"k8s","v":2,"err":"x"}"#,
            "2024-03-01T10:00:00.250Z | info |  | k8s | v=2,err=x",
        ),
        (r#"{"ts":1709287200250.5,"msg":"k8s","err":"x"}"#, "2024-03-01T10:00:00.250Z | error |  | k8s | err=x"),
        (
            r#"{"instant":{"epochSecond":1709287200,"nanoOfSecond":5000},"level":"WARN","message":"log4j2"}"#,
            r#"2024-03-01T10:00:00.000005000Z | warn |  | log4j2 | instant={"epochSecond":1709287200,"nanoOfSecond":5000}"#,
        ),
        (
            r#"{"record":{"level":{"name":"SUCCESS"},"message":"loguru","time":{"timestamp":1709287200.5}}}"#,
            r#"2024-03-01T10:00:00.5Z | info |  | loguru | record={"level":{"name":"SUCCESS"},"message":"loguru","time":{"timestamp":1709287200.5}}"#,
        ),
        (
            r#"{"timestamp":"2024-03-01 10:00:00 UTC","error_severity":"LOG","message":"jsonlog"}"#,
            "2024-03-01T10:00:00Z | info |  | jsonlog |",
        ),
        (
            r#"{"time":"2024-03-01T10:00:00Z","level":"info","msg":"","room":"the back one"}"#,
            "2024-03-01T10:00:00Z | info |  |  | room=the back one",
        ),
        (
            r#"{"at":"2024-03-01 10:00:00","sev":"Error","who":"b","what":"found by shape"}"#,
            "2024-03-01T10:00:00 | error |  | found by shape | who=b",
        ),
        (
            r#"{"log":"{\"level\":\"warn\",\"msg\":\"\u001b[1mDocker\u001b[0m\"}\n","stream":"stderr","time":"2024-03-01T10:00:00.5Z"}"#,
            "2024-03-01T10:00:00.5Z | warn |  | Docker | stream=stderr",
        ),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<()> {
    let line = line.trim_ascii_start();
    let object = line.strip_prefix(['[', ',']).map_or(line, str::trim_ascii_start);
    object.starts_with('{').then_some(())?;
    let rest = members(object, |key, value, is_nested| match key {
        _ if !is_nested => record.take_pair(key, value, context),
        "MESSAGE" if value.raw[1..].trim_ascii_start().starts_with(char::is_numeric) => {
            record.take_pair(key, Value { escaped: true, escaping: Escaping::ByteArray, ..value }, context);
        }
        "attributes" | "resource" if take_otlp_attributes(value.raw, record) => {}
        _ => record.fields.push(Field { key, value }),
    })?;
    let has_level = record.level.is_some() || record.numeric_level.is_some();
    if record.time.is_none() || !has_level || !record.has_message_key {
        for at in 0..record.fields.len() {
            let Field { key, value } = record.fields[at];
            descend(key, value.raw, record, context, 1);
        }
        context.parser.members.fill(object, record, context);
        record.time_text = "";
        // An OTLP body has nothing but the message.
        if record.has_message_key {
            record.fields.retain(|field| field.key != "body" || !field.value.raw.contains("\"stringValue\""));
        }
    }
    record.finish_pairs(context);
    if record.time.is_none() || record.level.is_none() || !record.has_message_key {
        record.level = record.level.or_else(|| implied_level(object, record));
        record.take_by_value(context);
        record.time_text = "";
    }
    let has_header = record.time.is_some() || record.level.is_some();
    let is_docker = record.is_envelope && record.fields.iter().any(|field| field.key == "stream");
    record.open = (is_docker && !record.message.raw.ends_with("\\n")).then_some(OpenConstruct::Partial);
    match rest.map(str::trim_ascii) {
        Some("") if object.len() == line.len() => Some(()),
        // The last record of an array is followed by what closes the array.
        Some(rest) if rest.trim_start_matches([',', ']', '}']).is_empty() => has_header.then_some(()),
        Some(_) => None,
        // A line that was cut short still counts, if its header came through.
        None => has_header.then(|| record.open = Some(OpenConstruct::Json)),
    }
}

/// The level of a logger that shows it by which keys a record has.
fn implied_level(object: &str, record: &Record) -> Option<Level> {
    let has = |key: &str| record.fields.iter().any(|field| field.key == key);
    let is_kubernetes = || record.has_message_key && is_match!(object, r#""ts":\s*"?\d[\d.]{4}"#);
    if record.numeric_level.is_some() {
        None
    } else if contains!(object, "\"@t\"") {
        // Serilog leaves its usual level out.
        Some(Level::Info)
    } else if (has("v") || has("err")) && is_kubernetes() {
        // Kubernetes gives a verbosity to every record but an error.
        Some(if has("v") { Level::Info } else { Level::Error })
    } else {
        None
    }
}

/// Adds OTLP's `[{"key":K,"value":{"stringValue":V}},…]` as fields, also from inside a resource. Returns whether
/// `nested` has that form.
fn take_otlp_attributes<'a>(nested: &'a str, record: &mut Record<'a>) -> bool {
    let (known, list) = (record.fields.len(), member(nested, "attributes").map_or(nested, |list| list.raw));
    for attribute in elements(list) {
        let (Some(key), Some(typed)) = (member(attribute, "key"), member(attribute, "value")) else { continue };
        members(typed.raw, |_, value, _| record.fields.push(Field { key: key.raw, value }));
    }
    record.fields.len() > known
}

/// The value of an object's member.
pub fn member<'a>(object: &'a str, name: &str) -> Option<Value<'a>> {
    let mut found = None;
    members(object, |key, value, _| found = found.or((key == name).then_some(value)));
    found
}

/// The leading elements of an array that are objects.
pub fn elements(array: &str) -> impl Iterator<Item = &str> {
    let mut rest = array.strip_prefix('[').unwrap_or_default();
    std::iter::from_fn(move || {
        let (element, after) = bracketed(rest.trim_start_matches([' ', ',', '\t', '\r', '\n']))?;
        rest = after;
        element.raw.starts_with('{').then_some(element.raw)
    })
}

/// Calls `take` with each member's key, value and whether it is nested. Returns the text after the object,
/// `Some(None)` if the object is cut short, or `None` if it is not JSON.
pub fn members<'a>(text: &'a str, mut take: impl FnMut(&'a str, Value<'a>, bool)) -> Option<Option<&'a str>> {
    let mut rest = after_byte(text, b'{')?;
    loop {
        let Some((key, after)) = quoted(rest.trim_ascii_start()) else {
            return rest.trim_ascii().is_empty().then_some(None);
        };
        let Some(after) = after_byte(after.trim_ascii_start(), b':') else { return after.is_empty().then_some(None) };
        let text = after.trim_ascii_start();
        let (value, after) = quoted(text).or_else(|| bracketed(text)).unwrap_or_else(|| {
            let (scalar, after) = text.split_at(memchr::memchr2(b',', b'}', text.as_bytes()).unwrap_or(text.len()));
            (Value::plain(scalar.trim_ascii_end()), after)
        });
        take(key.raw, value, matches!(text.as_bytes(), [b'{' | b'[', ..]));
        let after = after.trim_ascii_start();
        match after.as_bytes().first() {
            Some(b',') if after[1..].trim_ascii_start().starts_with('}') => {
                return Some(Some(&after[1..].trim_ascii_start()[1..]));
            }
            Some(b',') => rest = &after[1..],
            Some(b'}') => return Some(Some(&after[1..])),
            Some(_) => return None,
            None => return Some(None),
        }
    }
}

/// Looks for the time, level and message in a nested value. It follows only keys that formats are known to keep
/// them under, so that a time in the payload is not taken for the line's.
fn descend<'a>(key: &'a str, nested: &'a str, record: &mut Record<'a>, context: &ParseContext, depth: usize) {
    let role = if nested.starts_with(['{', '[']) && depth < MAX_DEPTH { role_in(key, context) } else { None };
    match role {
        None | Some(KeyRole::Origin) => return,
        Some(KeyRole::Time) => record.time = record.time.or_else(|| nested_time(nested, context)),
        Some(KeyRole::Level) => record.level = record.level.or_else(|| level::from_value(member(nested, "name")?.raw)),
        _ => {}
    }
    members(nested.trim_start_matches(['[', ' ']), |key, value, is_nested| {
        if is_nested {
            descend(key, value.raw, record, context, depth + 1)
        } else {
            _ = record.take_header_pair(key, value, context)
        }
    });
}

/// Parses a time that is an object: its first member that is a time, with any nanoseconds from another member.
fn nested_time(object: &str, context: &ParseContext) -> Option<Timestamp> {
    let (mut time, mut nanos) = (None, None);
    members(object, |key, value, _| match key {
        "nanoOfSecond" | "nanos" | "nano" => nanos = value.raw.parse().ok(),
        _ => time = time.or_else(|| Timestamp::parse_value(value.raw, context.parser.dates)),
    });
    time.map(|time| nanos.map_or(time, |nanos| time.with_nanos(nanos)))
}

pub fn take_fields<'a>(object: &'a str, record: &mut Record<'a>) -> Option<()> {
    members(object, |key, value, _| record.fields.push(Field { key, value })).map(drop)
}
