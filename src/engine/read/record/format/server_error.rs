//! The error logs of nginx and Apache.

use super::Format;
use crate::read::record::{
    LineStart, Record, Value, level,
    pairs::{is_number, quoted, word},
    parser::ParseContext,
    time::Timestamp,
};

pub(super) const NGINX: Format = Format {
    name: "nginx error",
    starts: &[LineStart::Name, LineStart::Digit],
    parse: nginx,
    samples: &[(
        r#"2024/03/01 10:00:00 [crit] 7#8: *9 no rye (2: gone), client: 192.0.2.7, server: , request: "GET /a, b HTTP/1.1""#,
        "2024-03-01T10:00:00 | fatal |  | no rye (2: gone) | client=192.0.2.7,request=GET /a, b HTTP/1.1,pid=7,connection=9",
    )],
};

pub(super) const APACHE: Format = Format {
    name: "Apache error",
    starts: &[LineStart::Bracket],
    parse: apache,
    samples: &[
        (
            "[Fri Mar 01 10:00:00.500000 2024] [core:warn] [pid 7:tid 8] [client 192.0.2.7:80] [x] hot",
            "2024-03-01T10:00:00.500000 | warn |  | [x] hot | module=core,pid=7,client=192.0.2.7:80",
        ),
        ("[Fri Mar 01 10:00:00 2024] [notice] lit", "2024-03-01T10:00:00 | info |  | lit |"),
    ],
};

fn nginx<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (level, rest) = line.get(19..)?.strip_prefix(" [")?.split_once("] ")?;
    let (ids, rest) = word(rest);
    let (pid, _) = ids.split_once('#').filter(|(pid, _)| is_number(pid))?;
    let (connection, rest) = rest.strip_prefix('*').map_or(("", rest), word);
    let (message, mut details) = rest.split_at(rest.find(", client: ").unwrap_or(rest.len()));
    (record.time, record.level) =
        (Some(Timestamp::parse(line, context.parser.dates)?.0), Some(level::from_name(level)?));
    record.message = Value::plain(message);
    while let Some((key, rest)) = details.strip_prefix(", ").and_then(|rest| rest.split_once(": ")) {
        let (value, after) = quoted(rest)
            .map_or_else(|| rest.split_at(rest.find(", ").unwrap_or(rest.len())), |(value, after)| (value.raw, after));
        record.add(key, value);
        details = after;
    }
    record.add("more", details);
    record.add("pid", pid);
    record.add("connection", connection);
    Some(())
}

fn apache<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (time, rest) = Timestamp::parse(
        line.strip_prefix('[').filter(|rest| rest.starts_with(char::is_alphabetic))?,
        context.parser.dates,
    )?;
    let (label, mut rest) = rest.strip_prefix("] [")?.split_once("] ")?;
    let (module, level) = label.split_once(':').unwrap_or(("", label));
    (record.time, record.level) = (Some(time), Some(level::from_name(level.trim_end_matches(char::is_numeric))?));
    record.add("module", module);
    while let Some((part, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        match word(part) {
            ("pid", ids) => record.add("pid", ids.split(':').next()?),
            (key @ ("client" | "remote"), address) => record.add(key, address),
            _ => break,
        }
        rest = after;
    }
    record.message = Value::plain(rest);
    Some(())
}
