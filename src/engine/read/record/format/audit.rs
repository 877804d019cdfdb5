//! The Linux audit log: `type=TYPE msg=audit(TIME:SERIAL): PAIRS`.

use super::Format;
use crate::read::record::{
    LineStart, Record, Value,
    pairs::{key, word},
    parser::ParseContext,
    time::Timestamp,
};

pub(super) const FORMAT: Format = Format {
    name: "Linux audit",
    starts: &[LineStart::Word],
    parse,
    samples: &[(
        "node=shop type=USER_AUTH msg=audit(1709287200.250:41): pid=7 msg='op=login res=failed'",
        "2024-03-01T10:00:00.250Z |  |  | pid=7 msg='op=login res=failed' | type=USER_AUTH,serial=41,node=shop",
    )],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (node, rest) = line.strip_prefix("node=").map_or(("", line), word);
    let (kind, rest) = word(rest.strip_prefix("type=")?);
    let (stamp, message) = key(rest)?.1.strip_prefix("audit(")?.split_once(')')?;
    let (time, serial) = stamp.rsplit_once(':')?;
    record.time = Some(Timestamp::parse_value(time, context.parser.dates)?);
    record.message = Value::plain(message.trim_start_matches([':', ' ']));
    [("type", kind), ("serial", serial), ("node", node)].into_iter().for_each(|(key, value)| record.add(key, value));
    Some(())
}
