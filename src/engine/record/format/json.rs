//! JSON lines, also as the elements of an array. Only the top level is split; a nested value is kept as its text.

use logpleat_model::Level;

use super::Format;
use crate::record::{
    Field, OpenConstruct, Record,
    keys::{KeyRole, role_in},
    pairs::{Value, bracketed, quoted},
    parser::ParseContext,
};

/// How deep the time, level and message are looked for.
const MAX_DEPTH: usize = 8;

pub(super) const FORMAT: Format = Format {
    name: "JSON",
    parse,
    samples: &[
        (
            r#"{"level":"warn","ts":1700000000.5,"caller":"pool.go:9","msg":"say \"when\"","n":3,"to":{"a":["}"]}}"#,
            r#"2023-11-14T22:13:20.5Z | warn | pool.go:9 | say "when" | n=3,to={"a":["}"]}"#,
        ),
        (r#" { "level": 50, "time": "soon", "message": "late" } "#, "| error |  | late | time=soon"),
        (r#"{"level":"info","msg":"cut sh"#, "| info |  | cut sh |"),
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
            r#"{"timeUnixNano":"1709287200000000000","severityNumber":17,"body":{"stringValue":"OTel"}}"#,
            r#"2024-03-01T10:00:00.000000000Z | error |  | OTel | body={"stringValue":"OTel"}"#,
        ),
        (
            r#"{"__REALTIME_TIMESTAMP":"1709287200000000","PRIORITY":"4","MESSAGE":"journal","_PID":"7"}"#,
            "2024-03-01T10:00:00.000000Z | warn |  | journal | _PID=7",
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

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let line = line.trim_ascii_start();
    let object = line.strip_prefix(['[', ',']).map_or(line, str::trim_ascii_start);
    object.starts_with('{').then_some(())?;
    let mut is_serilog = false;
    let rest = members(object, |key, value, is_nested| {
        is_serilog |= key == "@t";
        if is_nested { record.fields.push(Field { key, value }) } else { record.take_pair(key, value, context) }
    })?;
    if record.time.is_none() || record.level.is_none() || record.message.raw.is_empty() {
        for at in 0..record.fields.len() {
            let Field { key, value } = record.fields[at];
            descend(key, value.raw, record, context, 1);
        }
        // Serilog leaves its usual level out.
        record.level = record.level.or(is_serilog.then_some(Level::Info));
        record.take_by_value(context);
    }
    let has_header = record.time.is_some() || record.level.is_some();
    let is_docker = record.is_envelope && record.fields.iter().any(|field| field.key == "stream");
    record.open = (is_docker && !record.message.raw.ends_with("\\n")).then_some(OpenConstruct::Partial);
    match rest.map(str::trim_ascii) {
        Some("") if object.len() == line.len() => Some(()),
        Some("" | "," | "]") => has_header.then_some(()),
        Some(_) => None,
        // A line that was cut short still counts, if its header came through.
        None => has_header.then(|| record.open = Some(OpenConstruct::Json)),
    }
}

/// Calls `take` with each member's key, value and whether it is nested. Returns the text after the object,
/// `Some(None)` if the object is cut short, or `None` if it is not JSON.
fn members<'a>(text: &'a str, mut take: impl FnMut(&'a str, Value<'a>, bool)) -> Option<Option<&'a str>> {
    let mut rest = text.strip_prefix('{')?;
    loop {
        let Some((key, after)) = quoted(rest.trim_ascii_start()) else {
            return rest.trim_ascii().is_empty().then_some(None);
        };
        let Some(after) = after.trim_ascii_start().strip_prefix(':') else { return after.is_empty().then_some(None) };
        let text = after.trim_ascii_start();
        let (value, after) = quoted(text).or_else(|| bracketed(text)).unwrap_or_else(|| {
            let (scalar, after) = text.split_at(memchr::memchr2(b',', b'}', text.as_bytes()).unwrap_or(text.len()));
            (Value::plain(scalar.trim_ascii_end()), after)
        });
        take(key.raw, value, text.starts_with(['{', '[']));
        let after = after.trim_ascii_start();
        match after.as_bytes().first() {
            Some(b',') => rest = &after[1..],
            Some(b'}') => return Some(Some(&after[1..])),
            Some(_) => return None,
            None => return Some(None),
        }
    }
}

/// Looks for the time, level and message in a nested value. It follows only keys that formats are known to keep
/// them under, so that a time in the payload is not taken for the line's.
fn descend<'a>(key: &str, nested: &'a str, record: &mut Record<'a>, context: &ParseContext, depth: usize) {
    if nested.starts_with(['{', '['])
        && depth < MAX_DEPTH
        && role_in(key, context).is_some_and(|role| role != KeyRole::Origin)
    {
        members(nested.trim_start_matches(['[', ' ']), |key, value, is_nested| {
            if is_nested {
                descend(key, value.raw, record, context, depth + 1)
            } else {
                _ = record.take_header_pair(key, value, context)
            }
        });
    }
}

pub fn take_fields<'a>(object: &'a str, record: &mut Record<'a>) -> Option<()> {
    members(object, |key, value, _| record.fields.push(Field { key, value })).map(drop)
}
