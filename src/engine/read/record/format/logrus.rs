//! What logrus writes to a terminal: `LEVL[TIME] MESSAGE  key=value`, where `TIME` may be seconds since the start.

use super::Format;
use crate::read::record::{LineStart, Record, level, parser::ParseContext, time::Timestamp};

pub(super) const FORMAT: Format = Format {
    name: "logrus",
    starts: &[LineStart::Name],
    parse,
    samples: &[
        (r#"ERRO[0012] set n=1 failed      tray=2 why="too wet""#, "| error |  | set n=1 failed | tray=2,why=too wet"),
        ("INFO[2024-03-01T10:00:00+01:00] proofing", "2024-03-01T09:00:00Z | info |  | proofing |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (time, rest) = line.get(4..)?.strip_prefix('[')?.split_once("] ")?;
    record.level = Some(level::from_name(&line[..4])?);
    if !time.bytes().all(|byte| byte.is_ascii_digit()) {
        record.time = Some(Timestamp::parse(time, context.parser.dates)?.0);
    }
    record.take_message_and_pairs(rest);
    Some(())
}
