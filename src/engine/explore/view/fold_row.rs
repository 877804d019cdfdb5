//! Builds the row of a fold: one example of each pattern, and the fold's size.

use logpleat_model::{
    FoldKind, FoldPart, FoldRow, LineNo, Provenance, Row, RowBody, RowKey, SortOn, Style, StyledText,
};

use super::line_row;
use crate::{
    analysis::{
        Analysis,
        fold::{DocumentChange, Fold, traces},
        pattern::{PatternId, slots},
    },
    explore::query::{LineSet, field_value},
    read::{
        index::{LineReader, RangeStats},
        record::{FILE_KEY, LINE_KEY, Record},
        source::ReadError,
        text,
    },
};

const DOCUMENT_PREVIEW_BYTES: usize = 200;
const MAX_CELL_BYTES: usize = 24;
const MAX_LISTED_CHANGES: usize = 2;
/// How many lines are sampled to find the values that change across a fold, depending on the cost of reading them.
const CHEAP_SAMPLES: u32 = 1000;
const COSTLY_SAMPLES: u32 = 40;

/// The patterns and counts of a fold's lines that pass the filter.
#[derive(Default)]
pub struct FoldStats {
    /// The fold's patterns, in order of first appearance.
    members: Vec<FoldMember>,
    stats: RangeStats,
    changes: Vec<String>,
}

struct FoldMember {
    pattern: PatternId,
    first: LineNo,
    last: LineNo,
    count: u32,
    /// The pattern's 2nd, 4th, 8th… lines. The row omits a field that differs in any of them.
    samples: Vec<LineNo>,
}

impl FoldStats {
    pub fn collect(
        reader: &mut LineReader,
        analysis: &Analysis,
        fold: &Fold,
        shown: &LineSet,
    ) -> Result<Self, ReadError> {
        let (mut fold_stats, index) = (Self::default(), reader.index);
        let lines = fold.own_lines().filter(|&line| shown.contains(line));
        for line in lines.clone() {
            // A time inside a record is one that its message quotes.
            fold_stats
                .stats
                .add(index.columns.meta(line), index.columns.time(line).filter(|_| !index.columns.continues(line)));
            if fold.kind == FoldKind::Document {
                continue;
            }
            let Some(pattern) = analysis.patterns.of_line(index, line) else { continue };
            match fold_stats.members.iter_mut().find(|member| member.pattern == pattern) {
                Some(member) => {
                    (member.last, member.count) = (line, member.count + 1);
                    member.samples.extend(member.count.is_power_of_two().then_some(line));
                }
                None => fold_stats.members.push(FoldMember {
                    pattern,
                    first: line,
                    last: line,
                    count: 1,
                    samples: Vec::new(),
                }),
            }
        }
        let is_cheap_to_read = slots::stride(index, fold.lines(), fold.start, fold.end) == 1;
        fold_stats.changes = match &fold.difference {
            Some(difference) => {
                difference.changes.iter().take(MAX_LISTED_CHANGES).map(DocumentChange::to_string).collect()
            }
            None if fold.is_document() => Vec::new(),
            None => slots::changes(
                reader,
                &analysis.patterns,
                lines,
                fold_stats.stats.counts.total(),
                if is_cheap_to_read { CHEAP_SAMPLES } else { COSTLY_SAMPLES },
            )?,
        };
        Ok(fold_stats)
    }

    /// For each of `keys`, the fold's one value, or else its first and last. Only a sample of the lines is read.
    pub fn cells(
        &self,
        reader: &mut LineReader,
        analysis: &Analysis,
        keys: &[String],
    ) -> Result<Vec<String>, ReadError> {
        let mut lines: Vec<LineNo> = self
            .members
            .iter()
            .flat_map(|member| member.samples.iter().copied().chain([member.first, member.last]))
            .collect();
        lines.sort_unstable();
        let cell = |key: &String| {
            let values = lines.iter().filter_map(|&line| field_value(reader, Some(analysis), line, key).transpose());
            let mut values = values.collect::<Result<Vec<String>, _>>()?;
            values.dedup();
            let short = |value: &str, bytes| text::on_one_line(&text::shorten(value, bytes));
            Ok(match &values[..] {
                [] => String::new(),
                [only] => short(only, MAX_CELL_BYTES),
                [first, .., last] if first == last => format!("{}, …", short(first, MAX_CELL_BYTES)),
                [first, .., last] => {
                    format!("{} … {}", short(first, MAX_CELL_BYTES / 2), short(last, MAX_CELL_BYTES / 2))
                }
            })
        };
        keys.iter().map(cell).collect()
    }
}

/// Returns the value that the previous printing of a document had in place of this line's, if it changed.
pub fn previous_value(analysis: &Analysis, line: LineNo) -> Option<String> {
    let fold = analysis.folds[..analysis.folds.partition_point(|fold| fold.start <= line)].last()?;
    let change = fold
        .difference
        .as_ref()?
        .changes
        .iter()
        .find(|change| change.after.as_ref().is_some_and(|after| after.0 == line))?;
    Some(change.before.as_ref().map(|before| before.1.clone()).unwrap_or_default())
}

pub fn row(
    reader: &mut LineReader,
    analysis: &Analysis,
    fold: &Fold,
    fold_stats: &FoldStats,
    cells: Vec<String>,
    open: bool,
    hidden_hits: u32,
) -> Result<Row, ReadError> {
    let mut parts = match fold.kind {
        FoldKind::Document => vec![document_preview(reader, fold)?],
        _ => fold_stats.members.iter().map(|member| part(reader, analysis, member)).collect::<Result<_, _>>()?,
    };
    // The page shows the first part. Among the frequent ones it is the most severe, and has words if any has.
    let frequent = parts.iter().map(|part| part.count).sum::<u32>() / 10;
    parts.sort_on(|part| {
        let has_words = part.text.iter().any(|run| run.text.contains(char::is_alphabetic));
        std::cmp::Reverse((part.count >= frequent, has_words, part.level, part.count))
    });
    let RangeStats { counts, mut times, .. } = fold_stats.stats;
    if reader.index.clock.has_break_in(fold.start..=fold.end) {
        times = reader.index.columns.time(fold.start).map(|time| (time, time));
    }
    let is_whole = counts.total() == fold.lines();
    let level = parts.first().and_then(|part| part.level);
    let body = RowBody::Fold(FoldRow {
        kind: fold.kind,
        open,
        parts,
        rounds: is_whole.then_some(fold.rounds),
        rhythm: if is_whole { fold.rhythm } else { None },
        counts,
        changes: fold_stats.changes.clone(),
        cells,
        compared: fold.difference.as_ref().map(|difference| (difference.earlier, difference.count)),
        file: provenance(reader, fold)?,
        to_the_end: fold.end >= reader.index.body().1
            && fold.kind != FoldKind::Document
            && !reader.index.profile.timing.is_newest_first,
        hidden_hits,
    });
    Ok(Row { times, level, ..Row::new(RowKey::fold(fold.start), fold.end, body) })
}

pub fn trace_row(
    reader: &mut LineReader,
    analysis: &Analysis,
    trace: &Fold,
    open: bool,
    hidden_hits: u32,
) -> Result<Row, ReadError> {
    let (index, counts) = (reader.index, reader.index.columns.stats(trace.start..=trace.end).counts);
    let part = |line: LineNo| {
        let text = vec![StyledText::new(
            reader.with_record(line, |record| message(record, line_row::PARSED_CLIP.head))?,
            Style::PLAIN,
        )];
        Ok(FoldPart { text, fields: Vec::new(), level: None, count: 1 })
    };
    // A line that keeps its own row just below is not repeated.
    let mut lines = traces::key_lines(index, trace);
    let is_folded = |line: &LineNo| analysis.always_visible_lines.binary_search(line).is_err();
    lines.retain(is_folded);
    if lines.is_empty() {
        lines.extend((trace.start..=trace.end).find(|line| is_folded(line) && index.columns.shape(*line).is_some()));
    }
    let parts = lines.into_iter().map(part).collect::<Result<_, _>>()?;
    let body = FoldRow {
        kind: trace.kind,
        open,
        parts,
        rounds: Some(1),
        rhythm: None,
        counts,
        changes: Vec::new(),
        compared: None,
        cells: Vec::new(),
        file: provenance(reader, trace)?,
        to_the_end: false,
        hidden_hits,
    };
    Ok(Row::new(RowKey::fold(trace.start), trace.end, RowBody::Fold(body)))
}

fn provenance(reader: &mut LineReader, fold: &Fold) -> Result<Option<Provenance>, ReadError> {
    let changes = |line: LineNo| reader.index.files.partition_point(|change| change.0 <= line);
    match (changes(fold.start), changes(fold.end)) {
        (_, 0) => Ok(None),
        (first, last) if first == last => reader.with_record(fold.start, line_row::provenance),
        _ => Ok(Some(Provenance::default())),
    }
}

fn message(record: &Record, bytes: usize) -> String {
    text::on_one_line(&text::shorten(record.plain_message().trim(), bytes))
}

fn part(reader: &mut LineReader, analysis: &Analysis, member: &FoldMember) -> Result<FoldPart, ReadError> {
    let pattern = analysis.patterns.get(member.pattern);
    let (message, mut fields) = reader
        .with_record(member.first, |record| (message(record, line_row::PARSED_CLIP.head), line_row::fields(record)))?;
    fields.retain(|field| !analysis.overview.common_fields.iter().any(|common| common.0 == field.0));
    fields.retain(|field| ![FILE_KEY, LINE_KEY].contains(&field.0.as_str()));
    for &line in member.samples.iter().chain([&member.last]) {
        if !fields.is_empty() {
            let others = reader.with_record(line, line_row::fields)?;
            fields.retain(|field| others.contains(field));
        }
    }
    let text = match reader.index.columns.shape(member.first) {
        Some(shape) if !message.is_empty() => analysis.patterns.mark(shape, &message),
        _ => analysis.patterns.example(member.pattern, &reader.index.shapes),
    };
    let fields = if message.is_empty() { Vec::new() } else { line_row::shorten_fields(fields) };
    Ok(FoldPart { text, fields, level: pattern.level, count: member.count })
}

fn document_preview(reader: &mut LineReader, fold: &Fold) -> Result<FoldPart, ReadError> {
    let mut preview = String::new();
    for line in fold.start..=fold.end {
        if preview.len() > DOCUMENT_PREVIEW_BYTES {
            preview.push('…');
            break;
        }
        preview += &reader.with_record(line, |record| message(record, DOCUMENT_PREVIEW_BYTES))?;
        preview.push(' ');
    }
    let level = reader.index.columns.level(fold.start);
    Ok(FoldPart { text: vec![StyledText::new(preview, Style::PLAIN)], fields: Vec::new(), level, count: fold.lines() })
}
