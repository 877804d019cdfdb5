//! Turns a view into rows: filters the lines, lays out sections and folds, searches, and fetches text on demand.

mod detail;
mod filter;
mod fold_row;
mod layout;
mod line_row;
mod line_set;
mod pick;
mod runs;
mod search;

use foldhash::HashMap;
use logpleat_model::{Hits, LineNo, Place, Row, RowBody, RowKey, RowsRequest, View, Window};

pub use detail::{detail, preview};
pub use layout::folded_rows;
pub use line_row::fields;
pub use pick::Picked;
pub use search::compile;

use self::{
    filter::Shown,
    fold_row::Census,
    layout::{Item, Layout},
    search::Search,
};
use crate::{
    analysis::Analysis,
    index::{Index, Reader},
    source::ReadError,
};

/// A request may ask for this many rows on each side.
const MAX_REACH: u32 = 500;

/// A log as far as it is known. Until its analysis is done, it has no sections or folds.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub index: &'a Index,
    pub analysis: Option<&'a Analysis>,
}

/// What has been worked out for the current view, kept so that scrolling is cheap.
#[derive(Default)]
pub struct Viewer {
    view: View,
    analysed: bool,
    shown: Shown,
    search: Option<Search>,
    layout: Option<Layout>,
    censuses: HashMap<usize, Census>,
}

impl Viewer {
    /// Brings it up to date with `view`, and with a log that has grown. Says whether the hits may have changed.
    pub fn show(&mut self, subject: Subject, view: &View) -> bool {
        let newly_analysed = self.analysed != subject.analysis.is_some();
        let (refiltered, new_search) =
            (newly_analysed || view.filter != self.view.filter, view.search != self.view.search);
        if refiltered {
            self.shown = Shown::new(&view.filter, subject);
            self.censuses.clear();
        }
        if new_search {
            self.search = Search::new(&view.search);
        }
        if self.shown.catch_up(subject)
            || newly_analysed
            || (&view.folds, view.raw) != (&self.view.folds, self.view.raw)
        {
            self.layout = None;
        }
        let has_other_rows = view.raw != self.view.raw;
        self.analysed = subject.analysis.is_some();
        self.view.clone_from(view);
        refiltered || new_search || has_other_rows
    }

    pub fn is_searching(&self, index: &Index) -> bool {
        self.search.as_ref().is_some_and(|search| search.hits.len() < index.columns.len())
    }

    /// After an error, the lines that are left count as having no hit.
    pub fn search_step(&mut self, subject: Subject) -> Result<(), ReadError> {
        if self.shown.catch_up(subject) {
            self.layout = None;
        }
        self.search.as_mut().map_or(Ok(()), |search| search.step(subject.index))
    }

    pub fn hits(&self, index: &Index, reading: bool) -> Option<Hits> {
        let found = &self.search.as_ref()?.hits;
        let lines = found.count_shared(self.shown.with_rows(self.view.raw), found.len());
        let complete = !reading && !self.is_searching(index);
        Some(Hits { search: self.view.search.clone(), lines, filtered_out: found.count() - lines, complete })
    }

    /// `None` while the search has yet to find the hit that the request is for.
    pub fn rows(
        &mut self,
        subject: Subject,
        request: &RowsRequest,
        reading: bool,
    ) -> Option<Result<Window, ReadError>> {
        self.show(subject, &request.view);
        let searched_all = !reading && !self.is_searching(subject.index);
        let mut window = Window::default();
        let place = match request.place {
            Place::HitFrom(line) | Place::HitBefore(line) => {
                let hit = self.search.as_ref().map_or(Some(None), |search| {
                    search.seek(request.place, self.shown.with_rows(self.view.raw), searched_all)
                })?;
                window.hit_number = hit
                    .zip(self.search.as_ref())
                    .map(|(hit, search)| search.hits.count_shared(self.shown.with_rows(self.view.raw), hit));
                hit.map_or(Place::Key(RowKey::line(line)), |hit| Place::Reveal(RowKey::line(hit)))
            }
            place => place,
        };
        if let Place::Reveal(key) = place {
            let is_piece = |line: &LineNo| *line > 0 && subject.index.columns.is_joined(*line) && !self.view.raw;
            let whole_line = (0..=key.line).rfind(|line| !is_piece(line)).unwrap_or(0);
            window.arrived = self.shown.with_rows(self.view.raw).nearest(whole_line);
            window.opened = self.reveal(subject, RowKey { line: window.arrived.unwrap_or(key.line), ..key });
        }
        Some(self.fill(window, subject, place, request.reach.min(MAX_REACH)))
    }

    fn reveal(&mut self, subject: Subject, key: RowKey) -> Vec<RowKey> {
        let closed = layout::closed_around(subject, &self.view, self.shown.with_rows(self.view.raw), key);
        for &key in &closed {
            self.view.folds.set_open(key, true);
            self.layout = None;
        }
        closed
    }

    fn fill(&mut self, mut window: Window, subject: Subject, place: Place, reach: u32) -> Result<Window, ReadError> {
        let shown = self.shown.with_rows(self.view.raw);
        let layout = self.layout.take().unwrap_or_else(|| Layout::new(subject, &self.view, shown));
        (window.total_rows, window.shown_lines) = (layout.rows(), self.shown.lines.count());
        window.target = match place {
            Place::Key(key) | Place::Reveal(key) => {
                layout.row_of(RowKey { line: window.arrived.unwrap_or(key.line), ..key }, shown)
            }
            Place::Index(row) => row,
            Place::HitFrom(_) | Place::HitBefore(_) => 0,
        }
        .min(layout.rows().saturating_sub(1));
        window.first = window.target.saturating_sub(reach);
        let last = layout.rows().min(window.target.saturating_add(reach + 1));
        let items: Vec<(Item, u8)> = (window.first..last).map(|row| layout.item(row, shown)).collect();
        let above = layout.headers_above(window.first);
        self.layout = Some(layout);

        let mut reader = subject.index.reader();
        let mut rows = |items: Vec<(Item, u8)>| -> Result<Vec<Row>, ReadError> {
            items.into_iter().map(|(item, depth)| self.row(subject, &mut reader, item, depth)).collect()
        };
        Ok(Window { above: rows(above)?, rows: rows(items)?, ..window })
    }

    fn row(&mut self, subject: Subject, reader: &mut Reader, item: Item, depth: u8) -> Result<Row, ReadError> {
        let columns = &subject.index.columns;
        let hits_in = |start: LineNo, end: LineNo| {
            self.search.as_ref().map_or(0, |search| search.hits.count_shared_in(&self.shown.lines, start, end))
        };
        Ok(match (item, subject.analysis) {
            (Item::Header { section, open }, Some(analysis)) => {
                let section = analysis.sections()[section].clone();
                let hidden_hits = if open { 0 } else { hits_in(section.start, section.end) };
                let times =
                    section.time.map(|time| (time, if open { time } else { time + section.duration.unwrap_or(0) }));
                let (key, end) = (section.key(), section.end);
                Row { key, end, depth, times, level: None, body: RowBody::Section { section, open, hidden_hits } }
            }
            (Item::Fold { fold: id, open }, Some(analysis)) => {
                let fold = &analysis.folds[id];
                let hidden_hits = if open { 0 } else { hits_in(fold.start, fold.end) };
                let census = self
                    .censuses
                    .entry(id)
                    .or_insert_with(|| Census::take(subject.index, analysis, fold, &self.shown.lines));
                fold_row::row(reader, analysis, fold, census, open, hidden_hits, depth)?
            }
            (Item::Trace { trace, open }, Some(analysis)) => {
                let trace = &analysis.traces[trace];
                fold_row::trace_row(reader, trace, open, if open { 0 } else { hits_in(trace.start, trace.end) }, depth)?
            }
            (Item::Gap(id), _) => {
                let gap = &subject.index.gaps[id];
                let body = RowBody::Gap { note: gap.note.clone() };
                Row { key: RowKey::fold(gap.start), end: gap.end, depth, times: None, level: None, body }
            }
            (item, _) => {
                let Item::Line { line, in_fold } = item else {
                    unreachable!("only an analysed log has headers and folds")
                };
                let search = self.search.as_ref().filter(|search| search.hits.contains(line));
                let common = subject.analysis.map_or(&[][..], |analysis| &analysis.overview.common_fields);
                let body = if self.view.raw {
                    line_row::raw(reader, line, search)
                } else {
                    line_row::parsed(reader, line, search, common)
                }?;
                let body = RowBody::Line(logpleat_model::LineRow {
                    in_fold,
                    continues: columns.continues(line),
                    hit: search.is_some(),
                    ..body
                });
                let times = columns.time(line).map(|time| (time, time));
                let end = if self.view.raw { line } else { columns.last_piece(line) };
                Row { key: RowKey::line(line), end, depth, times, level: columns.level(line), body }
            }
        })
    }
}
