//! Writes a log as plain text within a length, for a person or a program that cannot open the page.
//!
//! Each line of the log is written `NUMBER: TEXT`, and no other line starts so.

use std::collections::BTreeSet;

use foldhash::HashMap;
use logpleat_model::{
    FIRST_FINDINGS, Finding, LineNo, Link, Millis, Severity, ShareScope, View,
    format::{self, printable},
};

use super::{
    error::ShareError,
    summary::{CAUSE_HEADING, Mask, clip, describe_section, outline, problems, totals},
};
use crate::{
    analysis::{
        Analysis,
        fold::{Tally, block_at},
    },
    explore::view::{LogRef, PickedLines, Priority, ViewLines, fields, like_lines, with_open_sections},
    read::{
        index::LineReader,
        record::Record,
        source::ReadError,
        text::{self, boundary_before},
    },
};

/// A line is cut to this length, unless it is evidence or was asked for.
const LINE_BYTES: usize = 240;
const MAX_SENTENCE_CHARS: usize = 400;
/// The findings take at most one part in this many of the text, and so do the outline and any one line of evidence.
const PART_DIVISOR: usize = 6;
/// This many lines on each side of the first finding's best line come before all that is merely new.
const CONTEXT_LINES: LineNo = 3;
/// The name of a gap is about this long.
const GAP_BYTES: u64 = 90;
const MAX_RECORD_LINES: usize = 12;
/// No line takes fewer characters than this, which bounds the number worth trying.
const MIN_LINE_CHARS: usize = 4;

/// Returns the text, and how many lines of the log it has. `link` has the masked name and marks.
pub fn write(
    [original, masked]: [LogRef; 2],
    view: &View,
    link: &Link,
    scope: ShareScope,
    max_chars: usize,
    mask: Mask,
) -> Result<(String, u32), ShareError> {
    let (index, Some(analysis)) = (masked.index, masked.analysis) else { return Err(ShareError::NoText) };
    let view = View { folds: with_open_sections(original, view), ..view.clone() };
    let picked = PickedLines::new(original, &ViewLines::new(original, &view)?, scope);
    let (part, is_folded) = (max_chars / PART_DIVISOR, scope == ShareScope::Folded);
    let mut head = format!("Log {}: {}\n", clip(&link.name, LINE_BYTES), totals(index, analysis));
    head.extend(analysis.overview.warnings.iter().map(|warning| format!("Warning: {}\n", printable(&mask(warning)))));
    let findings = &analysis.overview.findings[..analysis.overview.findings.len().min(FIRST_FINDINGS)];
    let mut whole: Vec<LineNo> = link.view.marks.iter().map(|mark| mark.start).collect();
    whole.extend(findings.iter().flat_map(|finding| &finding.evidence).map(|evidence| evidence.line));
    let ranked = if is_folded {
        head += &overview(analysis, link, part, mask);
        rank(original, &view, &picked, findings, max_chars / MIN_LINE_CHARS)
    } else {
        picked.lines().filter(|&line| !index.columns.is_joined(line)).take(max_chars / MIN_LINE_CHARS).collect()
    };
    let (reader, written) = (index.reader(), HashMap::default());
    let long_line_bytes = if is_folded { part } else { max_chars / 2 }.max(LINE_BYTES);
    let (whole, firsts) =
        (is_folded.then_some(whole), analysis.patterns.all.iter().map(|pattern| pattern.first).collect());
    let filtered = (view.is_filtered() || !is_folded).then_some(&picked);
    let mut writer = BodyWriter { reader, analysis, filtered, whole, long_line_bytes, firsts, written, mask };
    // The text grows with the number of lines, apart from the rare line that closes a gap.
    let (mut fits, mut too_many, mut best) = (0, ranked.len() + 1, None);
    while fits + 1 < too_many {
        let count = if too_many > ranked.len() { ranked.len().min(2 * fits + 64) } else { fits.midpoint(too_many) };
        let lines = writer.with_short_gaps(&ranked[..count]);
        let text = format!("{head}\n{}", writer.body(&lines)?);
        if text.chars().count() <= max_chars {
            (fits, best) = (count, Some((text, lines.len() as u32)));
        } else {
            too_many = count;
        }
    }
    let error = if ranked.is_empty() { ShareError::NoText } else { ShareError::TextTooShort { max_chars } };
    best.ok_or(error)
}

/// The causes, the findings, the marks and the outline, each in at most about `part` characters.
fn overview(analysis: &Analysis, link: &Link, part: usize, mask: Mask) -> String {
    let finding = |finding: &Finding| {
        let lines: Vec<String> = finding.evidence.iter().map(|evidence| evidence.line.to_string()).collect();
        let kind = if finding.severity == Severity::Problem { "Problem" } else { "Notice" };
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        format!(
            "{kind}: {} ({noun} {})",
            clip(&mask(&finding.sentence()), MAX_SENTENCE_CHARS.min(part)),
            lines.join(", ")
        )
    };
    let mut findings: Vec<String> = analysis.overview.findings.iter().take(FIRST_FINDINGS).map(finding).collect();
    let heading = analysis.overview.preface().unwrap_or("What stands out");
    findings.extend(analysis.overview.set_aside_note().map(|note| format!("{note} by the sender")));
    let marks = |is_cause: bool| {
        let marks = link.view.marks.iter().filter(|mark| mark.is_cause == is_cause);
        marks.map(|mark| format!("{} {}", format::line_range(mark.start, mark.end), printable(&mark.note))).collect()
    };
    let sections = outline(analysis.sections()).into_iter().map(|section| {
        format!(
            "{}-{} {}{}",
            section.start,
            section.end,
            "> ".repeat(section.depth.into()),
            describe_section(section, mask)
        )
    });
    let lists =
        [(CAUSE_HEADING, marks(true)), (heading, findings), ("Marks", marks(false)), ("Outline", sections.collect())];
    let write = |(title, items): &(&str, Vec<String>)| match list(items, part) {
        list if list.is_empty() && *title != heading => list,
        list => format!("\n{title}\n{list}"),
    };
    lists.iter().map(write).collect()
}

/// The first item is given however long it is.
fn list(items: &[String], max_bytes: usize) -> String {
    let mut text = String::new();
    for (given, item) in items.iter().enumerate() {
        if given > 0 && text.len() + item.len() > max_bytes {
            text += &format!("- and {} more\n", format::number((items.len() - given) as u64));
            break;
        }
        text += &format!("- {}\n", item.trim_end());
    }
    text
}

fn rank(log_ref: LogRef, view: &View, picked: &PickedLines, findings: &[Finding], max_lines: usize) -> Vec<LineNo> {
    let (columns, anchor) = (
        &log_ref.index.columns,
        view.causes().map(|mark| mark.start).chain(findings.iter().map(Finding::line)).next().unwrap_or(1),
    );
    let marks: Vec<LineNo> = view.causes().chain(&view.marks).map(|mark| mark.start).collect();
    let record = |line: LineNo| columns.record_start(line)..=columns.record_end(line);
    let records = findings
        .iter()
        .flat_map(|finding| record(finding.line()).filter(|&line| picked.contains(line)).take(MAX_RECORD_LINES));
    let supporting: Vec<LineNo> = (anchor.saturating_sub(CONTEXT_LINES)..anchor).chain(records).collect();
    let mut ranked = Priority { log_ref, anchor, essential: &marks, supporting: &supporting, max_lines }
        .of_rows(picked, [].into_iter());
    ranked.retain(|&line| columns.shape(line).is_some());
    ranked
}

struct BodyWriter<'a> {
    reader: LineReader<'a>,
    analysis: &'a Analysis,
    /// The lines that were asked for, if others may not be added.
    filtered: Option<&'a PickedLines>,
    /// The lines that may be long. With `None`, all may.
    whole: Option<Vec<LineNo>>,
    long_line_bytes: usize,
    /// The first line of each pattern.
    firsts: BTreeSet<LineNo>,
    /// The text of each line and each gap so far, by its first and last line. A line's last is 0.
    written: HashMap<(LineNo, LineNo), String>,
    mask: Mask<'a>,
}

impl BodyWriter<'_> {
    /// Sorts the lines, and adds those between them that are shorter than the name of their gap.
    fn with_short_gaps(&self, lines: &[LineNo]) -> BTreeSet<LineNo> {
        let (columns, mut all) = (&self.reader.index.columns, BTreeSet::from_iter(lines.iter().copied()));
        for &line in lines.iter().filter(|_| self.filtered.is_none()) {
            let next = all.range(line + 1..).next().map_or(columns.len() + 1, |&next| next);
            let between = line + 1..next;
            if columns.offset(next) - columns.offset(line + 1) + 6 * between.len() as u64 <= GAP_BYTES {
                all.extend(between.filter(|&line| !columns.is_joined(line) && !columns.is_absent(line)));
            }
        }
        all
    }

    fn body(&mut self, lines: &BTreeSet<LineNo>) -> Result<String, ReadError> {
        let (columns, mut text, mut next) = (&self.reader.index.columns, String::new(), 1);
        for line in lines.iter().copied().chain([columns.len() + 1]) {
            if next < line {
                let gap = self.written.remove(&(next, line - 1)).unwrap_or_else(|| self.gap(next, line - 1));
                text += self.written.entry((next, line - 1)).or_insert(gap);
            }
            if line <= columns.len() {
                let own = self.written.remove(&(line, 0)).map_or_else(|| self.line(line), Ok)?;
                text += self.written.entry((line, 0)).or_insert(own);
                next = columns.last_joined(line) + 1;
            }
        }
        Ok(text)
    }

    /// A line is given as it was written. One that is too long loses its header first, and then its middle.
    fn line(&mut self, line: LineNo) -> Result<String, ReadError> {
        let is_whole = self.whole.as_ref().is_none_or(|whole| whole.contains(&line));
        let (index, max_bytes) = (self.reader.index, if is_whole { self.long_line_bytes } else { LINE_BYTES });
        let buffer = self.reader.line(line)?;
        // A carriage return overwrites what stands before it.
        let mut text = buffer.plain().trim_end().rsplit('\r').next().unwrap_or_default().to_owned();
        if text.len() > max_bytes {
            text = without_header(
                &index.profile.parser.parse(&buffer),
                index.written_time(line),
                &self.analysis.overview.common_fields,
            );
        }
        let text = cut_middle(&(self.mask)(&text).replace('\t', "    "), max_bytes);
        Ok(format!("{line}: {}\n", printable(&text)))
    }

    /// `[lines 8 to 90: 83 like line 7 every 8 s, over 11 min]`
    fn gap(&self, start: LineNo, end: LineNo) -> String {
        let (index, patterns) = (self.reader.index, &self.analysis.patterns);
        let counts = index.columns.stats(start..=end).counts;
        let is_seen = self.filtered.is_none() && self.firsts.range(start..=end).next().is_none();
        let what = if index.columns.is_absent(start) || index.columns.is_absent(end) {
            "left out".to_owned()
        } else if block_at(&self.analysis.blocks, start).is_some_and(|block| block.is_document() && end <= block.end) {
            "part of a document".to_owned()
        } else if counts.records() == 0 {
            "the rest of the record".to_owned()
        } else if is_seen {
            let tally = Tally::of(index, patterns, start..=end, |_| true);
            let lasted = tally.stats.times.map(|(from, to)| to - from).filter(|&millis| millis >= 1000);
            like_lines(&tally, index, patterns)
                + &lasted.map(|millis| format!(", over {}", format::duration(millis))).unwrap_or_default()
        } else {
            let matches = self
                .filtered
                .filter(|_| self.whole.is_none())
                .map(|picked| picked.count_in(start, end))
                .filter(|&count| count > 0);
            let matches = matches.map(|count| format!("{} that were asked for", format::number(count)));
            ["left out".to_owned()].into_iter().chain(problems(&counts)).chain(matches).collect::<Vec<_>>().join(", ")
        };
        format!("[{}: {what}]\n", format::line_range(start, end))
    }
}

/// The time, the level, the message and the fields that vary in the log.
fn without_header(record: &Record, time: Option<Millis>, common_fields: &[(String, String)]) -> String {
    let fields = fields(record).into_iter().filter(|field| !common_fields.iter().any(|common| common.0 == field.0));
    let zone = record.time.and_then(|time| time.zone).map_or(0, |minutes| Millis::from(minutes) * 60_000);
    let header = time
        .map(|time| format::clock(time + zone))
        .into_iter()
        .chain(record.level.map(|level| level.name().to_owned()));
    let parts = header
        .chain([record.plain_message().trim().to_owned()])
        .chain(fields.map(|(key, value)| format!("{key}={value}")));
    text::on_one_line(&parts.collect::<Vec<_>>().join(" "))
}

/// The end of a long line often holds the reason for an error.
fn cut_middle(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!(
        "{} […] {}",
        text::head(text, max_bytes * 2 / 3),
        &text[boundary_before(text, text.len() - max_bytes / 3)..]
    )
}
