//! Redis and Valkey: `PID:ROLE TIME SIGN MESSAGE`, with `[PID]` or nothing first before version 3. The sign is the level.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, Record, Value,
    pairs::{after_space, is_number, word},
    parser::ParseContext,
    time::Timestamp,
};

pub(super) const FORMAT: Format = Format {
    name: "Redis",
    starts: &[LineStart::Digit, LineStart::Bracket],
    parse,
    samples: &[
        (
            "71:M 01 Mar 2024 10:00:00.250 # Out of flour",
            "2024-03-01T10:00:00.250 | warn |  | Out of flour | pid=71,role=M",
        ),
        ("[71] 01 Mar 10:00:00.250 * Trays loaded", "--03-01T10:00:00.250 | info |  | Trays loaded | pid=71"),
        ("01 Mar 10:00:00 # Out of flour", "--03-01T10:00:00 | warn |  | Out of flour |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (process, rest) = line.starts_with(|first: char| first.is_ascii_digit() || first == '[').then(|| word(line))?;
    let is_day = process.len() == 2 && is_number(process) && rest.starts_with(char::is_uppercase);
    let (pid, role) = match process.strip_prefix('[') {
        Some(inside) => (inside.strip_suffix(']')?, ""),
        None if is_day => ("", ""),
        None => process.split_once(':').filter(|(_, role)| ["M", "S", "C", "X"].contains(role))?,
    };
    (is_day || is_number(pid)).then_some(())?;
    let (time, rest) = Timestamp::parse(if is_day { line } else { rest }, context.parser.dates)?;
    // With a year, a sign after the time is as likely any logger's separator.
    (!is_day || time.date().is_none()).then_some(())?;
    record.level = Some(match rest.as_bytes() {
        [b' ', b'#', b' ', ..] => Level::Warn,
        [b' ', b'*', b' ', ..] => Level::Info,
        [b' ', b'-' | b'.', b' ', ..] => Level::Debug,
        _ => return None,
    });
    (record.time, record.message) = (Some(time), Value::plain(after_space(&rest[2..])));
    record.add("pid", pid);
    record.add("role", role);
    Some(())
}
