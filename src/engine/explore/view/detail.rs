//! Answers the requests for one line's details, for the values of a pattern, and for a preview of other parse options.

use logpleat_model::{FieldNode, LineDetail, LineNo, ParseOptions, Preview, PreviewLine, Slots, quantity};

use super::{
    LogRef, line_row,
    styled_line::{ClipLengths, StyledLine},
};
use crate::{
    analysis::pattern::{PatternEntry, slots},
    read::{
        index::{Index, OptionMatch, Profile, shaped_words},
        record::{Record, ValueNode},
        source::ReadError,
        text::{english, shorten},
    },
};

const DETAIL_CLIP: ClipLengths = ClipLengths { head: 40_000, tail: 10_000 };
const MAX_FIELDS: usize = 500;
const MAX_IDS: usize = 4;
const PREVIEW_LINES: usize = 8;

/// Returns one line for the details panel, or `None` if the log has no such line.
pub fn detail(log_ref: LogRef, line: LineNo) -> Result<Option<LineDetail>, ReadError> {
    let index = log_ref.index;
    if !(1..=index.columns.len()).contains(&line) {
        return Ok(None);
    }
    let mut reader = index.reader();
    let text = reader.line(line)?.into_owned();
    let (whole, record) = (StyledLine::of(index, line, &text), index.profile.parser.parse(&text));
    let pattern =
        log_ref.analysis.and_then(|analysis| Some(analysis.patterns.get(analysis.patterns.of_line(index, line)?)));
    let node = |node: ValueNode| FieldNode {
        is_id: !node.has_children
            && (is_id(&node.value) || (english::key_ends_in(&node.key, "id") && (3..=80).contains(&node.value.len()))),
        depth: node.depth,
        key: node.key,
        path: node.path,
        value: shorten(&node.value, DETAIL_CLIP.head),
        has_children: node.has_children,
    };
    let fields = value_nodes(&record).take(MAX_FIELDS).map(node);
    let (message, mut ids) = (record.plain_message(), Vec::<String>::new());
    for word in shaped_words(&message).map(|word| &message[word.range]).filter(|word| is_id(word)) {
        ids.extend((ids.len() < MAX_IDS && !ids.iter().any(|id| id == word)).then(|| word.to_owned()));
    }
    Ok(Some(LineDetail {
        line,
        format: record.format.name().to_owned(),
        time: record.time.and_then(|time| time.iso(&index.profile.timing.calendar)),
        level: record.level,
        origin: shorten(record.origin, 200),
        message: whole.message(&text, &record).clip(&mut reader, DETAIL_CLIP)?,
        fields: fields.collect(),
        ids,
        raw: whole.clip(&mut reader, DETAIL_CLIP)?,
        split: log_ref.analysis.zip(pattern).filter(|_| index.gaps.is_empty()).map_or_else(
            String::new,
            |(analysis, pattern)| {
                logpleat_model::split_like(
                    &analysis.patterns.example(analysis.patterns.of_shape(pattern.shape), &index.shapes),
                    pattern.count,
                )
            },
        ),
        // An excerpt does not know how many lines of its log have the pattern.
        pattern: pattern
            .filter(|_| index.digest.is_none() || index.gaps.is_empty())
            .map(|pattern| (pattern.first, pattern.count)),
    }))
}

/// The record's fields, and any structure dumped in its message, as a tree in pre-order.
pub(super) fn value_nodes(record: &Record) -> impl Iterator<Item = ValueNode> {
    let derived = record.derived_fields().into_iter().map(|(key, value)| ValueNode {
        depth: 0,
        key: key.to_owned(),
        path: key.to_owned(),
        value,
        has_children: false,
    });
    record.tree().into_iter().chain(derived).chain(record.message_tree())
}

/// Returns whether text is a name with digits in it or an address, and not a date, a quantity, a path or a URL.
fn is_id(text: &str) -> bool {
    let is_name = text.contains(|character: char| character.is_ascii_digit())
        && text.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let is_date = text.len() == 10 && text.starts_with("20") && text.matches(['-', '/']).count() == 2;
    (6..=120).contains(&text.len())
        && is_name
        && !is_date
        && !text.starts_with('/')
        && (quantity(text).is_none() || text.parse::<u64>().is_ok())
}

/// Summarises the values that vary in the pattern of `line`, or with `None` the fields of the whole log.
pub fn slots(log_ref: LogRef, line: Option<LineNo>) -> Result<Slots, ReadError> {
    let (index, Some(analysis)) = (log_ref.index, log_ref.analysis) else { return Ok(Slots::default()) };
    let (patterns, last) = (&analysis.patterns, index.columns.len());
    let (lines, count): (Vec<LineNo>, u32) = match line.map(|line| log_ref.pattern_of_record(line)) {
        Some(None) => return Ok(Slots::default()),
        Some(Some(id)) => {
            let PatternEntry { count, first, last, .. } = *patterns.get(id);
            (slots::sample(index, patterns.lines(index, id), count, first, last), count)
        }
        None => (slots::sample(index, 1..=last, last, 1, last), last),
    };
    slots::summarize(&mut index.reader(), patterns, &lines, count, line.is_none())
}

/// Parses a few lines, starting at `from`, with other options. The error is a message for the user.
pub fn preview(index: &Index, options: &ParseOptions, from: LineNo) -> Result<Preview, String> {
    let sample = crate::read::index::sample(&*index.text.source).map_err(|error| error.0)?;
    let profile = Profile::sniff(&sample, options).map_err(|error| error.to_string())?;
    let mut reader = index.reader();
    let preview = |line: LineNo| {
        let text = reader.line(line).map_err(|error| error.0)?;
        let record = profile.parser.parse(&text);
        Ok(PreviewLine {
            line,
            format: record.format.name().to_owned(),
            time: record.time.and_then(|time| time.iso(&profile.timing.calendar)),
            level: record.level,
            message: shorten(&record.message.text(), line_row::PARSED_CLIP.head),
            fields: line_row::shorten_fields(line_row::fields(&record)),
        })
    };
    let lines = (from.max(1)..=index.columns.len())
        .filter(|&line| index.columns.shape(line).is_some())
        .take(PREVIEW_LINES)
        .map(preview);
    Ok(Preview {
        lines: lines.collect::<Result<_, String>>()?,
        matches: profile.matches.iter().map(OptionMatch::sentence).collect(),
    })
}
