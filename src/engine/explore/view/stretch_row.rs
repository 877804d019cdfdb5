//! Builds the row of a stretch, and those of the patterns that are listed under it.

use logpleat_model::{
    FoldKind, FoldPart, FoldRow, LineNo, Rhythm, Row, RowBody, RowKey, Section, SectionKind, StyledText, format,
};

use super::{block_row::provenance, line_row, stretches::Stretch};
use crate::{
    analysis::{Analysis, fold::Member, message::Message, pattern::slots},
    explore::query::{LineSet, field_value},
    read::{
        index::LineReader,
        record::{FILE_KEY, LINE_KEY},
        source::ReadError,
        text,
    },
};

const SHORT_MESSAGE_BYTES: usize = 16;
const MAX_CELL_BYTES: usize = 24;
/// How many of a pattern's records are read for its values, depending on the cost of reading them.
const CHEAP_SAMPLES: u32 = 200;
const COSTLY_SAMPLES: u32 = 12;
/// The names in a routine message are listed if the stretch has only this many records, and no other message.
const MAX_NAMED_RECORDS: u32 = 40;

/// A stretch, with what is needed to read it.
pub struct StretchReader<'a, 'r> {
    pub reader: &'a mut LineReader<'r>,
    pub analysis: &'a Analysis,
    pub stretch: &'a Stretch,
    pub shown: &'a LineSet,
}

impl StretchReader<'_, '_> {
    /// Returns the row as it is when closed, with a cell for each of `columns`.
    pub fn row(&mut self, columns: &[String]) -> Result<Row, ReadError> {
        let (index, Self { analysis, stretch, shown, .. }) = (self.reader.index, &*self);
        let (tally, stretch) = (stretch.tally(index, analysis, shown), *stretch);
        let leading = tally.leading(index, &analysis.patterns);
        // The row names the commonest message, and the next only if that is trouble and graver.
        let message = |member: &Member| Message::at(index, member.first);
        let has_graver = matches!(leading[..], [first, next, ..]
            if message(next).is_warning_or_failure() && message(next).urgency() > message(first).urgency());
        let named = leading.iter().take(1 + usize::from(has_graver));
        let mut parts: Vec<FoldPart> = named.map(|member| self.part(member)).collect::<Result<_, _>>()?;
        // Beside another message there is room for fields only after a very short one.
        for part in
            parts.iter_mut().filter(|part| has_graver && StyledText::plain_text(&part.text).len() > SHORT_MESSAGE_BYTES)
        {
            part.fields.clear();
        }
        let is_shared = |&rhythm: &Rhythm| {
            leading.iter().all(|member| member.gaps.rhythm().map(format::rhythm) == Some(format::rhythm(rhythm)))
        };
        let level = parts.first().and_then(|part| part.level);
        let body = RowBody::Fold(FoldRow {
            kind: FoldKind::Stretch,
            open: false,
            rhythm: parts.first().and_then(|part| part.rhythm).filter(is_shared),
            parts,
            // An excerpt may lack some of the sections.
            sections: alike_sections(self.analysis.sections(), stretch).filter(|_| index.gaps.is_empty()),
            counts: tally.stats.counts,
            compared: None,
            file: provenance(self.reader, stretch.start, stretch.end)?,
            cells: columns.iter().map(|key| self.cell(key)).collect::<Result<_, _>>()?,
            hidden_hits: 0,
        });
        Ok(Row { times: tally.stats.times, level, ..Row::new(stretch.key(), stretch.end, body) })
    }

    pub fn pattern_row(&mut self, nth: u8) -> Result<Row, ReadError> {
        let (index, Self { analysis, stretch, shown, .. }) = (self.reader.index, &*self);
        let (key, member) = (
            RowKey::pattern(stretch.start, nth),
            stretch.tally(index, analysis, shown).leading(index, &analysis.patterns)[usize::from(nth)],
        );
        let part = self.part(member)?;
        Ok(Row { level: part.level, ..Row::new(key, key.line, RowBody::Pattern(part)) })
    }

    /// Returns evenly spaced records of a pattern, with its first and its last.
    fn sample(&self, member: &Member) -> Vec<LineNo> {
        let index = self.reader.index;
        let is_cheap = slots::stride(index, member.count, member.first, member.last) == 1;
        let stride = member.count.div_ceil(if is_cheap { CHEAP_SAMPLES } else { COSTLY_SAMPLES });
        let metas = (member.first..).zip(index.columns.metas(member.first..=member.last).flatten());
        let own = metas.filter(|&(line, &meta)| {
            self.analysis.patterns.of_meta(meta) == Some(member.pattern) && self.shown.contains(line)
        });
        let mut lines: Vec<LineNo> = own.map(|(line, _)| line).step_by(stride as usize).chain([member.last]).collect();
        lines.dedup();
        lines
    }

    fn part(&mut self, member: &Member) -> Result<FoldPart, ReadError> {
        let (index, analysis, sample) = (self.reader.index, self.analysis, self.sample(member));
        let (message, mut fields) = self.reader.with_record(member.first, |record| {
            (line_row::message(record, line_row::PARSED_CLIP.head), line_row::fields(record))
        })?;
        fields.retain(|field| !message.is_empty() && ![FILE_KEY, LINE_KEY].contains(&field.0.as_str()));
        fields.retain(|field| !analysis.overview.common_fields.iter().any(|common| common.0 == field.0));
        for &line in &sample {
            if !fields.is_empty() {
                let others = self.reader.with_record(line, line_row::fields)?;
                fields.retain(|field| others.contains(field));
            }
        }
        let text = match index.columns.shape(member.first) {
            Some(shape) if !message.is_empty() && !index.shapes.get(shape).is_overflow => {
                analysis.patterns.mark(shape, &index.shapes, &message)
            }
            _ => analysis.patterns.example(member.pattern, &index.shapes),
        };
        let is_list =
            member.count <= MAX_NAMED_RECORDS && self.stretch.tally(index, analysis, self.shown).members.len() == 1;
        let lists_names = is_list || Message::at(index, member.first).is_warning_or_failure();
        let is_whole = sample.len() == member.count as usize;
        let values = slots::describe_values(self.reader, &analysis.patterns, &sample, is_whole, lists_names)?;
        Ok(FoldPart {
            line: member.first,
            text,
            fields: line_row::shorten_fields(fields),
            level: analysis.patterns.get(member.pattern).level,
            count: member.count,
            rhythm: member.gaps.rhythm(),
            values: values.unwrap_or_default(),
        })
    }

    /// The key's one value, or else its first and its last. Only a sample of the frequent patterns is read.
    fn cell(&mut self, key: &str) -> Result<String, ReadError> {
        let tally = self.stretch.tally(self.reader.index, self.analysis, self.shown);
        let mut lines: Vec<LineNo> = tally.frequent().flat_map(|member| self.sample(member)).collect();
        lines.sort_unstable();
        let values =
            lines.iter().filter_map(|&line| field_value(self.reader, Some(self.analysis), line, key).transpose());
        let mut values = values.collect::<Result<Vec<String>, _>>()?;
        values.dedup();
        let short = |value: &str, bytes| text::on_one_line(&text::shorten(value, bytes));
        Ok(match &values[..] {
            [] => String::new(),
            [only] if lines.len() == tally.stats.counts.records() as usize => short(only, MAX_CELL_BYTES),
            [first, .., last] if first != last => {
                format!("{} … {}", short(first, MAX_CELL_BYTES / 2), short(last, MAX_CELL_BYTES / 2))
            }
            [first, ..] => format!("{}, …", short(first, MAX_CELL_BYTES)),
        })
    }
}

/// Counts the runs or the tests of a stretch that starts with one.
pub fn alike_sections(sections: &[Section], stretch: &Stretch) -> Option<(SectionKind, u32)> {
    let later = sections[sections.partition_point(|section| section.start < stretch.start)..].iter();
    let inside: Vec<&Section> =
        later.take_while(|section| section.start <= stretch.end).filter(|section| stretch.contains(section)).collect();
    let kind =
        inside.first().map(|first| first.kind).filter(|kind| matches!(kind, SectionKind::Run | SectionKind::Test))?;
    let own: Vec<&&Section> = inside.iter().filter(|section| section.kind == kind && !section.resumes).collect();
    // A section that groups others of its kind is not one of them.
    let groups = own.windows(2).filter(|pair| pair[0].contains(pair[1].start)).count();
    Some((kind, (own.len() - groups) as u32)).filter(|(_, count)| *count > 0)
}
