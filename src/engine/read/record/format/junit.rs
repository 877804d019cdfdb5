//! The elements of a JUnit XML report that hold text: a failure, or what a test printed.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{Field, LineStart, Record, Value, parser::ParseContext};

pub(super) const FORMAT: Format = Format {
    name: "JUnit XML",
    starts: &[LineStart::Sign],
    parse,
    samples: &[
        (r#"  <failure type="x" message="1 &lt; 2">at a.py&#58;3</failure>"#, "| error |  | at a.py:3 | message=1 < 2"),
        (r#"<error message="no gas"/>"#, "| error |  | no gas |"),
        ("<system-out><![CDATA[lit &amp; hot", "|  |  | lit &amp; hot |"),
    ],
};

pub fn attribute<'a>(tag: &'a str, key: &str) -> Option<Value<'a>> {
    let mut rest = tag;
    while let Some([name, double, single, after]) =
        groups!(rest, r#"(?s)\s([\w:.-]+)\s*=\s*(?:"([^"]*)"?|'([^']*)'?)(.*)"#)
    {
        if name == key {
            return Some(Value::xml(double.max(single)));
        }
        rest = after;
    }
    None
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let rest = line.trim_ascii_start().strip_prefix('<')?;
    let name = &rest[..rest.find([' ', '>', '/'])?];
    ["failure", "error", "system-out", "system-err"].contains(&name).then_some(())?;
    // A value may hold a bare `>`, so the tag ends at one that follows its last quote.
    let after_attributes = if rest[name.len()..].starts_with(' ') {
        rest.split_once("\">").or_else(|| rest.split_once("'>"))
    } else {
        None
    };
    let (tag, content) = after_attributes.or_else(|| rest.split_once('>')).unwrap_or((rest, ""));
    let content = content.split_once(&format!("</{name}>")).map_or(content, |(content, _)| content);
    let content = content
        .strip_prefix("<![CDATA[")
        .map_or(Value::xml(content), |data| Value::plain(data.trim_end_matches("]]>")));
    let stated = attribute(tag, "message");
    record.level = (!name.starts_with("system")).then_some(Level::Error);
    if content.raw.is_empty() {
        record.message = stated.unwrap_or(content);
    } else {
        record.message = content;
        record.fields.extend(stated.map(|value| Field { key: "message", value }));
    }
    Some(())
}
