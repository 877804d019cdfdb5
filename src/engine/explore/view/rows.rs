//! Makes the row for each item of a layout.

use std::collections::hash_map::Entry;

use logpleat_model::{LineNo, LineRow, Row, RowBody, RowKey, TimeMode};

use super::{LogRef, Viewer, block_row, layout::RowItem, line_row, stretch_row::StretchReader};
use crate::{
    analysis::Analysis,
    read::{index::LineReader, source::ReadError},
};

/// A time is looked for this many lines away at most.
const MAX_TIME_LOOKUP_LINES: usize = 200;

impl Viewer {
    pub(super) fn row(&mut self, log_ref: LogRef, reader: &mut LineReader, item: RowItem) -> Result<Row, ReadError> {
        let mut row = self.base_row(log_ref, reader, item)?;
        let (columns, line, shown) = (&log_ref.index.columns, row.key.line, &self.shown.lines);
        match self.view.times {
            TimeMode::FromPrevious => {
                let before =
                    (0..shown.rank(line)).rev().take(MAX_TIME_LOOKUP_LINES).filter_map(|rank| shown.select(rank));
                row.previous_time = before.into_iter().find_map(|line| columns.time(line));
            }
            TimeMode::Written => {
                let timed = (line..=row.end).take(MAX_TIME_LOOKUP_LINES).find(|&line| columns.time(line).is_some());
                let zone = timed
                    .map(|line| reader.with_record(line, |record| record.time.and_then(|time| time.zone)))
                    .transpose()?;
                row.zone = zone.flatten().or(log_ref.index.profile.timing.calendar.zone).unwrap_or(0);
            }
            _ => {}
        }
        if (self.view.filter_queries().next().is_some() || self.view.filter.only_new)
            && matches!(item, RowItem::Line { .. })
        {
            row.hidden_above =
                line - 1 - shown.rank(line).checked_sub(1).and_then(|rank| shown.select(rank)).unwrap_or(0);
        }
        Ok(row)
    }

    fn base_row(&mut self, log_ref: LogRef, reader: &mut LineReader, item: RowItem) -> Result<Row, ReadError> {
        let (search, shown) = (self.searches.get(&self.view.search), &self.shown.lines);
        let hidden_hits = |open: bool, start: LineNo, end: LineNo| match search {
            Some(search) if !open => search.hits.intersection_count_in(shown, start, end),
            _ => 0,
        };
        // When only matching lines are shown, a fold's own count says how many it hides.
        let shows_only_hits =
            self.view.context == 0 && self.view.filter_queries().any(|(_, query)| *query == self.view.search);
        match (item, log_ref.analysis) {
            (RowItem::Header { section, open }, Some(analysis)) => {
                let section = analysis.sections()[section].clone();
                let times =
                    section.time.map(|time| (time, if open { time } else { time + section.duration.unwrap_or(0) }));
                let (key, end, hidden_hits) =
                    (section.key(), section.end, hidden_hits(open, section.start, section.end));
                Ok(Row { times, ..Row::new(key, end, RowBody::Section { section, open, hidden_hits }) })
            }
            (RowItem::Stretch { stretch, open }, Some(analysis)) => {
                let stretch = &self.stretches.as_deref().unwrap_or_default()[stretch];
                let mut row = match self.stretch_rows.entry(stretch.key()) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(entry) => entry
                        .insert(StretchReader { reader, analysis, stretch, shown }.row(&self.view.columns)?)
                        .clone(),
                };
                if let RowBody::Fold(fold) = &mut row.body {
                    (fold.open, fold.hidden_hits) =
                        (open, hidden_hits(open || shows_only_hits, stretch.start, stretch.end));
                }
                Ok(row)
            }
            (RowItem::Pattern { stretch, nth }, Some(analysis)) => {
                let stretch = &self.stretches.as_deref().unwrap_or_default()[stretch];
                match self.stretch_rows.entry(RowKey::pattern(stretch.start, nth)) {
                    Entry::Occupied(known) => Ok(known.get().clone()),
                    Entry::Vacant(entry) => {
                        Ok(entry.insert(StretchReader { reader, analysis, stretch, shown }.pattern_row(nth)?).clone())
                    }
                }
            }
            (RowItem::Block { block, open }, Some(analysis)) => {
                let block = &analysis.blocks[block];
                block_row::row(reader, analysis, block, open, hidden_hits(open, block.start, block.end))
            }
            (RowItem::Gap { gap, start, lines }, _) => {
                let (index, gap) = (log_ref.index, &log_ref.index.gaps[gap]);
                // A note counts the lines that passed the sender's filter.
                let is_other_view = index.digest.as_ref().is_some_and(|digest| digest.view.is_some())
                    && index.senders_view(&self.view).is_none();
                let note = if is_other_view || start > gap.start { String::new() } else { gap.note.clone() };
                Ok(Row::new(RowKey::fold(start), gap.end, RowBody::Gap { lines, note }))
            }
            (RowItem::Line { line, in_fold }, _) => self.line_row(log_ref, reader, line, in_fold),
            (RowItem::Kept(line), _) => self.line_row(log_ref, reader, line, true),
            _ => unreachable!("only an analysed log has headers and folds"),
        }
    }

    fn line_row(
        &self,
        log_ref: LogRef,
        reader: &mut LineReader,
        line: LineNo,
        in_fold: bool,
    ) -> Result<Row, ReadError> {
        let (columns, view) = (&log_ref.index.columns, &self.view);
        // A line that a filter found shows its match too.
        let filters = view.filter.queries.iter().filter_map(|query| self.searches.get(query));
        let search = self.search().into_iter().chain(filters).find(|search| search.hits.contains(line));
        let body = if view.raw {
            line_row::raw(reader, line, search)
        } else {
            line_row::parsed(log_ref, reader, line, search, view)
        }?;
        let body = LineRow {
            in_fold,
            was: match log_ref.analysis {
                Some(analysis) if in_fold => block_row::previous_value(analysis, line),
                _ => None,
            },
            cause: log_ref.analysis.filter(|_| !view.raw).and_then(|Analysis { causes, .. }| {
                Some(causes[causes.binary_search_by_key(&line, |cause| cause.0).ok()?].1)
            }),
            continues: columns.continues(line),
            hit: search.is_some(),
            is_context: view
                .filter_queries()
                .filter_map(|(_, query)| self.searches.get(query))
                .any(|search| !search.records.contains(line)),
            ..body
        };
        let (times, end) = (
            log_ref.index.written_time(line).map(|time| (time, time)),
            if view.raw { line } else { columns.last_joined(line) },
        );
        Ok(Row { times, level: columns.level(line), ..Row::new(RowKey::line(line), end, RowBody::Line(body)) })
    }
}
