//! The columns that TeamCity and Bamboo put before each line of a build's output.

use logpleat_model::Level;

use super::Wrapper;
use crate::read::record::{
    LineStart, Record,
    pairs::after_space,
    parser::ParseContext,
    time::{Day, Timestamp},
};

pub(super) const TEAMCITY: Wrapper = Wrapper {
    name: "TeamCity columns",
    starts: &[LineStart::Bracket],
    peel: teamcity,
    samples: &[
        ("[10:00:00]W:\t [Step 1/2]   sticky", "T10:00:00 |  |  |   sticky | step=Step 1/2"),
        ("[10:00:00]E: Step 1/2: Bake (Command Line)", "T10:00:00 | error |  | Step 1/2: Bake (Command Line) |"),
    ],
};

pub(super) const BAMBOO: Wrapper = Wrapper {
    name: "Bamboo columns",
    starts: &[LineStart::Word, LineStart::Name],
    peel: bamboo,
    samples: &[("error\t01-Mar-2024 10:00:00\t  sticky", "2024-03-01T10:00:00 |  |  |   sticky | stream=error")],
};

/// `[TIME]F: TEXT`, where `F` is a letter or a space. Inside a block, tabs and the block's name come before the text.
fn teamcity<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let [b'[', _, _, b':', _, _, b':', _, _, b']', flag @ (b' ' | b'i' | b'W' | b'E' | b'F'), b':', ..] =
        *line.as_bytes()
    else {
        return None;
    };
    record.time = Some(Timestamp::parse_clock(Day::Unknown, &line[1..])?.0);
    // `W` marks all that a command wrote to standard error, so it is no level.
    record.level = matches!(flag, b'E' | b'F').then_some(Level::Error);
    let rest = &line["[10:00:00] :".len()..];
    let in_block = rest.strip_prefix('\t').and_then(|rest| rest.trim_start().strip_prefix('[')?.split_once(']'));
    let (block, text) = in_block.unwrap_or(("", rest));
    record.add("step", block);
    Some(after_space(text))
}

/// `STREAM TIME TEXT` with tabs between. The stream `error` is standard error, so it is no level.
fn bamboo<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let (stream, rest) = ["simple", "build", "error", "command"]
        .into_iter()
        .find_map(|stream| Some((stream, line.strip_prefix(stream)?.strip_prefix('\t')?)))?;
    let (time, rest) = Timestamp::parse(rest, context.parser.dates)?;
    let text = if rest.is_empty() { rest } else { rest.strip_prefix('\t')? };
    record.time = Some(time);
    record.add("stream", stream);
    Some(text)
}
