//! What a merge of several files puts before each line: `[file NUMBER|NAME:LINE|TIME|LEVEL] `. The time and the level are
//! those that the line had in its own file, and may be empty. Links hold such lines, so the form must never change.

use super::Wrapper;
use crate::read::record::{LineStart, Record, level, parser::ParseContext, time::Timestamp};

pub const FILE_KEY: &str = "log_file";
pub const LINE_KEY: &str = "log_line";

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "merged files",
    starts: &[LineStart::Bracket],
    peel,
    samples: &[
        (
            "[file 2|shop/oven.log:41|2024-03-01T09:00:00.500Z|warn] W0301 10:00:00.5 1 a.go:7] too hot",
            "2024-03-01T09:00:00.500Z | warn | a.go:7 | too hot | log_file=shop/oven.log,log_line=41",
        ),
        ("[file 1|a:b.txt:3||]   plain", "|  |  |   plain | log_file=a:b.txt,log_line=3"),
    ],
};

fn peel<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let (header, content) = line.strip_prefix("[file ")?.split_once(']')?;
    let mut parts = header.split('|');
    let [number, place, time, level] = [(); 4].map(|()| parts.next());
    let ((name, line), level) = (place?.rsplit_once(':')?, level?);
    record.file = number?.parse().ok()?;
    (record.time, record.level) =
        (Timestamp::parse(time?, context.parser.dates).map(|(time, _)| time), level::from_name(level));
    record.add_source(FILE_KEY, name);
    record.add(LINE_KEY, line);
    Some(content.strip_prefix(' ').unwrap_or(content))
}
