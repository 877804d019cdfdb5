//! logfmt, which logrus also writes to files: a line of `key=value` pairs and nothing else.

use super::Format;
use crate::record::{Record, pairs::read_pairs, parser::Context};

pub(super) const FORMAT: Format = Format {
    name: "logfmt",
    parse,
    samples: &[
        (
            r#"time="2024-03-01T10:00:00Z" level=warning msg="low \"flour\"" bin-id=4 note= owner="the baker""#,
            r#"2024-03-01T10:00:00Z | warn |  | low "flour" | bin-id=4,note=,owner=the baker"#,
        ),
        ("at=till method=GET status=200", "|  |  |  | at=till,method=GET,status=200"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &Context) -> Option<()> {
    let pairs = read_pairs(line, |key, value| record.take_pair(key, value, context))?;
    record.is_envelope = false;
    // One or two bare assignments are more likely from a shell script.
    (pairs > 2 || (pairs == 2 && record.fields.len() < 2)).then_some(())
}
