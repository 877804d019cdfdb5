//! JSON lines. Only the top level is split; a nested value is kept as its text.

use super::{
    Format, Record,
    pairs::{Value, bracketed, quoted},
};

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
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>) -> Option<()> {
    let mut rest = line.trim_ascii_start().strip_prefix('{')?;
    loop {
        let (key, after) = quoted(rest.trim_ascii_start())?;
        let after = after.trim_ascii_start().strip_prefix(':')?.trim_ascii_start();
        let (value, after) = quoted(after).or_else(|| bracketed(after)).unwrap_or_else(|| {
            let (scalar, after) = after.split_at(after.find([',', '}']).unwrap_or(after.len()));
            (Value::plain(scalar.trim_ascii_end()), after)
        });
        record.take_pair(key.raw, value);
        match after.trim_ascii() {
            "}" => return Some(()),
            // A line that was cut short still counts, if its header came through.
            "" => return (record.time.is_some() || record.level.is_some()).then_some(()),
            more => rest = more.strip_prefix(',')?,
        }
    }
}
