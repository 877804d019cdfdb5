//! The name that a task runner puts before each line of a task's output, such as `web:build: `, `[api] ` or `Step #1: `.
//!
//! A message may start in the same way, so the names are learnt from the log.

use std::collections::BTreeMap;

use super::Wrapper;
use crate::read::{
    record::{LineStart, Record, layers::is_logged_line, level, pairs::after_space, parser::ParseContext},
    text,
};

const MAX_PREFIX_BYTES: usize = 80;
const MIN_LINES: usize = 4;
/// Jenkins marks its blocks with this. Its dialect needs the prefixes of the branches between them.
const PIPELINE: &str = "[Pipeline]";

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "task prefixes",
    starts: &[LineStart::Word, LineStart::Name, LineStart::Bracket, LineStart::Sign],
    peel,
    samples: &[],
};

/// The prefixes of one log, sorted.
#[derive(Clone, Debug, Default)]
pub struct TaskPrefixes(Vec<String>);

#[derive(Default)]
struct PrefixUse {
    lines: usize,
    /// How many of the lines follow one with the same prefix.
    repeats: usize,
    has_unindented_line: bool,
    /// Some text after the prefix is blank, is indented or has a header, which a message's text would not.
    has_whole_line: bool,
}

impl TaskPrefixes {
    /// `records` are runs of the log's lines. A prefix is a task's if it comes on line after line, also before text
    /// that is a whole line by itself, and if such prefixes are on most lines.
    pub fn learn<'a>(records: &[Record<'a>], context: &ParseContext<'a>) -> Self {
        let (mut uses, mut previous) = (BTreeMap::<&str, PrefixUse>::new(), None);
        for record in records {
            let found = split(record.body);
            if let Some((prefix, rest)) = found {
                let (known, inside) = (uses.entry(prefix).or_default(), rest.trim_ascii_start());
                let is_indented = inside.len() < rest.len();
                // Spaces before a number only align it.
                let is_aligned = inside.starts_with(|first: char| first.is_ascii_digit());
                known.lines += 1;
                known.repeats += usize::from(previous == Some(prefix));
                known.has_unindented_line |= !inside.is_empty() && !is_indented;
                known.has_whole_line |= !record.has_header()
                    && (inside.is_empty() || (is_indented && !is_aligned) || is_logged_line(rest, context));
            }
            previous = found.map(|(prefix, _)| prefix);
        }
        let is_pipeline = uses.contains_key(PIPELINE);
        uses.retain(|prefix, known| {
            known.lines >= MIN_LINES
                && level::from_name(prefix.trim_end_matches(':')).is_none()
                && known.repeats * 3 >= known.lines
                && known.has_unindented_line
                && known.has_whole_line
        });
        let covers_most = uses.values().map(|known| known.lines).sum::<usize>() * 2 > records.len();
        if covers_most && !is_pipeline { Self(uses.into_keys().map(str::to_owned).collect()) } else { Self::default() }
    }
}

/// Splits `[NAME] TEXT` or `NAME: TEXT` after the bracket or the colon.
fn split(line: &str) -> Option<(&str, &str)> {
    let mark = match line.bytes().next()? {
        b' ' | b'\t' => return None,
        b'[' => ']',
        _ => ':',
    };
    let mut ends = text::head(line, MAX_PREFIX_BYTES).match_indices(mark).map(|(at, _)| at + 1);
    let (prefix, rest) = line.split_at(ends.find(|&end| line.as_bytes().get(end).is_none_or(|&next| next == b' '))?);
    Some((prefix, after_space(rest)))
}

fn peel<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let prefixes = Some(&context.parser.task_prefixes.0).filter(|prefixes| !prefixes.is_empty())?;
    let (prefix, rest) = split(line)?;
    prefixes.binary_search_by(|known| known.as_str().cmp(prefix)).ok()?;
    record.add_source("task", prefix[..prefix.len() - 1].trim_start_matches('['));
    Some(rest)
}
