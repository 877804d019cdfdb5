//! A time in any form that was put before each line of a command's output, as by `ts` or a CI system's console.
//!
//! One such line looks like a logger's. Only a whole log shows the difference: a logger leaves the blank and indented
//! lines inside a message without a time, and writes no second header.

use crate::read::record::{
    Record,
    layers::is_logged_line,
    parser::ParseContext,
    time::{DateOptions, Timestamp},
};

#[derive(Clone, Copy, Debug)]
pub struct LineStamps {
    /// The width of what stands between the time and the line, such as ` | `.
    gap: usize,
}

impl LineStamps {
    /// `lines` is a sample of the log, each line with the record that it gives as written.
    pub fn learn<'a>(lines: &[(&'a str, Record<'a>)], context: &ParseContext<'a>) -> Option<Self> {
        let dates = context.parser.dates;
        let stamped: Vec<(&str, &Record)> =
            lines.iter().filter_map(|(line, record)| Some((split(line, dates)?.1, record))).collect();
        if stamped.len() * 5 < lines.len() * 4 {
            return None;
        }
        let with_text = stamped.iter().map(|(rest, _)| rest).filter(|rest| separator_width(rest) < rest.len());
        let stamps = Self { gap: with_text.map(|rest| separator_width(rest)).min()? };
        // Build tools write a level in brackets, and nothing else of a logger's header.
        let is_output = |(rest, record): &&(&str, &Record)| {
            record.fields.is_empty()
                && record.origin.is_empty()
                && (record.level.is_none() || stamps.after_gap(rest).starts_with('['))
        };
        let is_blank_or_indented = |(rest, record): &(&str, &Record)| {
            record.message.raw.trim_ascii().is_empty()
                || (record.level.is_none() && stamps.after_gap(rest).starts_with([' ', '\t']))
        };
        let output = || stamped.iter().filter(is_output);
        let is_of_command = output().count() * 3 >= stamped.len() * 2 && output().any(is_blank_or_indented);
        let logged = stamped.iter().filter(|(rest, _)| is_logged_line(stamps.after_gap(rest), context));
        (is_of_command || logged.count() * 5 > stamped.len()).then_some(stamps)
    }

    /// Returns the time, and the line as the command wrote it.
    pub fn peel(self, line: &str, dates: DateOptions) -> Option<(Timestamp, &str)> {
        split(line, dates).map(|(time, rest)| (time, self.after_gap(rest)))
    }

    fn after_gap(self, rest: &str) -> &str {
        &rest[separator_width(rest).min(self.gap)..]
    }
}

/// Splits a line after its time, which may be in brackets.
fn split(line: &str, dates: DateOptions) -> Option<(Timestamp, &str)> {
    let (time, rest) = match line.strip_prefix('[') {
        Some(inside) => {
            Timestamp::parse(inside, dates).and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?
        }
        None => Timestamp::parse(line, dates)?,
    };
    (rest.is_empty() || separator_width(rest) > 0).then_some((time, rest))
}

fn separator_width(text: &str) -> usize {
    text.bytes().take_while(|byte| b" \t|:-".contains(byte)).count()
}
