//! Turns a [`View`] into rows.
//!
//! The main type is [`Viewer`]. It filters the lines (`filter`), finds those that bring nothing new (`stretches`), lays
//! out sections and folds (`layout`), and reads the text of only the requested rows (`rows`).
//! For an export, `view_lines` works a whole view out, `picked_lines` chooses lines of it, and `priority` orders them.

mod block_row;
mod copied_text;
mod detail;
mod filter;
mod layout;
mod line_row;
mod picked_lines;
mod priority;
mod rows;
mod stretch_row;
mod stretches;
mod styled_line;
mod view_lines;

use std::borrow::Cow;

use foldhash::HashMap;
use logpleat_model::{
    Hits, LineNo, Pipeline, Row, RowKey, RowTarget, RowWindow, RowsRequest, ScrollMark, TimeMode, TimeSpec, View,
};

pub use copied_text::whole_text;
pub use detail::{detail, preview, slots};
pub use filter::ShownLines;
pub use layout::{folded_rows, with_open_sections};
pub use line_row::fields;
pub use picked_lines::PickedLines;
pub use priority::Priority;
pub use view_lines::{ViewLines, like_lines};

use self::{
    filter::Searches,
    layout::{RowItem, RowLayout},
    stretches::Stretch,
};
use crate::{
    analysis::{Analysis, compare::NewLines, pattern::PatternId},
    explore::query::{LineSet, Search, zone_shift},
    read::{index::Index, source::ReadError},
};

/// The most rows that a request may ask for on each side of its target.
const MAX_ROWS_PER_SIDE: u32 = 500;
const SCROLL_MARK_SLICES: u32 = 200;
/// A running search reports its count once in this many lines.
const HIT_REPORT_LINES: u32 = 200_000;

/// Borrows what is known about a log so far. Until the analysis is done, it has no sections or folds.
#[derive(Clone, Copy)]
pub struct LogRef<'a> {
    pub index: &'a Index,
    pub analysis: Option<&'a Analysis>,
    /// This field and the next two are set while the log is compared with a good run.
    pub new_lines: Option<&'a NewLines>,
    pub run_diff: Option<&'a logpleat_model::RunDiff>,
    pub good_run_matches: Option<&'a crate::analysis::finding::rank::GoodRunMatches>,
}

impl LogRef<'_> {
    /// Returns the pattern of the record that contains `line`, if the log has such a line.
    fn pattern_of_record(self, line: LineNo) -> Option<PatternId> {
        let line = Some(line).filter(|line| (1..=self.index.columns.len()).contains(line))?;
        self.analysis?.patterns.of_line(self.index, self.index.columns.record_start(line))
    }
}

/// Caches the filter results, searches and layout of the current view, so that scrolling is cheap.
#[derive(Default)]
pub struct Viewer {
    view: View,
    analysed: bool,
    is_stale: bool,
    shown: ShownLines,
    searches: Searches,
    layout: Option<RowLayout>,
    stretches: Option<Vec<Stretch>>,
    /// The rows of the stretches and of their patterns, each of which takes a pass over the stretch.
    stretch_rows: HashMap<RowKey, Row>,
}

impl Viewer {
    /// Updates the caches for `view`, and for a log that has grown. Returns whether the hits may have changed.
    pub fn set_view(&mut self, log_ref: LogRef, view: &View) -> bool {
        let (newly_analysed, old) = (self.analysed != log_ref.analysis.is_some(), &self.view);
        let has_other_zone = self.searches.values().any(|search| search.depends_on_zone(view.times));
        let refiltered = newly_analysed
            || has_other_zone
            || std::mem::take(&mut self.is_stale)
            || view.columns != old.columns
            || (&view.filter, view.context, &view.expanded) != (&old.filter, old.context, &old.expanded)
            || !view.filter_queries().eq(old.filter_queries());
        let has_other_hits = refiltered || (&view.search, view.raw) != (&old.search, old.raw);
        let queries = || view.filter.queries.iter().chain([&view.search]);
        self.searches.retain(|query, search| {
            queries().any(|wanted| wanted == query)
                && !search.depends_on_zone(view.times)
                && !(newly_analysed && search.depends_on_analysis(log_ref.index))
        });
        for query in queries() {
            if !self.searches.contains_key(query) {
                self.searches.extend(filter::start_search(query, view, log_ref).map(|search| (query.clone(), search)));
            }
        }
        if refiltered {
            self.shown = ShownLines::new(view, log_ref);
        }
        if view.folds != old.folds {
            self.layout = None;
        }
        let needs_new_rows = refiltered || view.raw != old.raw;
        self.analysed = log_ref.analysis.is_some();
        self.view.clone_from(view);
        self.update(log_ref, needs_new_rows);
        has_other_hits
    }

    /// Makes the next `set_view` filter again, as is needed when a comparison starts or ends.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn take_in_new_lines(&mut self, log_ref: LogRef) {
        self.update(log_ref, false);
    }

    fn update(&mut self, log_ref: LogRef, needs_new_rows: bool) {
        let known = self.shown.lines.len();
        let has_grown = self.shown.update(log_ref, &self.searches);
        // Lines after the analysed ones are in no section or fold, so the rows before them stay.
        let is_appended = self.analysed && log_ref.analysis.is_some_and(|analysis| analysis.lines <= known);
        if needs_new_rows || (has_grown && !is_appended) {
            (self.layout, self.stretches) = (None, None);
            self.stretch_rows.clear();
        } else if let Some(layout) = &mut self.layout {
            layout.append_lines(known + 1, self.shown.with_rows(self.view.raw));
        }
    }

    /// Returns whether the shown lines are those that `view` filters for.
    pub fn has_filters_of(&self, view: &View) -> bool {
        let query = |(_, query): (_, &String)| Pipeline::split(query).0.to_owned();
        self.analysed
            && self.view.filter == view.filter
            && self.view.filter_queries().map(query).eq(view.filter_queries().map(query))
    }

    /// Returns the lines that pass the filters that `remove` leaves, without any that are shown only as context.
    pub fn lines_without(&self, log_ref: LogRef, remove: impl FnOnce(&mut View)) -> Cow<'_, LineSet> {
        let mut view = View { context: 0, expanded: Default::default(), ..self.view.clone() };
        remove(&mut view);
        if view == self.view {
            return Cow::Borrowed(&self.shown.lines);
        }
        let mut shown = ShownLines::new(&view, log_ref);
        shown.update(log_ref, &self.searches);
        Cow::Owned(shown.lines)
    }

    /// Returns the search for the query in the search box.
    fn search(&self) -> Option<&Search> {
        self.searches.get(&self.view.search)
    }

    fn with_rows(&self) -> &LineSet {
        self.shown.with_rows(self.view.raw)
    }

    pub fn is_searching(&self, index: &Index) -> bool {
        self.searches.values().any(|search| search.has_lines_left(index))
    }

    /// Returns whether there is searching to do that would not have to wait for the disk.
    pub fn can_search(&self, index: &Index) -> bool {
        let last = self.searches.values().min_by_key(|search| search.hits.len());
        last.is_some_and(|search| search.has_lines_left(index) && search.is_ready(index))
    }

    /// Advances the search that is furthest behind, and returns whether its hits should be reported again.
    pub fn search_step(&mut self, log_ref: LogRef) -> Result<bool, ReadError> {
        let Some(search) = self.searches.values_mut().min_by_key(|search| search.hits.len()) else { return Ok(false) };
        let (had_hits, stride) = (search.hits.count() > 0, search.hits.len() / HIT_REPORT_LINES);
        let stepped = search.step(log_ref.index, log_ref.analysis);
        let should_report = had_hits != (search.hits.count() > 0)
            || stride != search.hits.len() / HIT_REPORT_LINES
            || !search.has_lines_left(log_ref.index);
        self.update(log_ref, false);
        stepped.map(|()| should_report)
    }

    /// Counts the hits so far. Returns `None` when the view has no query.
    pub fn hits(&self, index: &Index, is_reading: bool) -> Option<Hits> {
        let (lines, all) = self.search().map_or((0, 0), |search| {
            (
                search.hits.intersection_count(self.with_rows(), LineNo::MAX),
                search.hits.rank(self.shown.lines.len() + 1),
            )
        });
        let complete = !is_reading && !self.is_searching(index);
        let sent = index.digest.as_ref().and_then(|digest| digest.view.as_ref()?.hits.as_ref());
        let has_all = sent.is_some_and(|sent| sent.0 == Pipeline::split(&self.view.search).0 && sent.1 == all);
        (!self.searches.is_empty()).then(|| Hits {
            may_lack_hits: !index.gaps.is_empty() && !has_all,
            search: self.view.search.clone(),
            lines,
            filtered_out: all - lines,
            complete,
            unit_note: self.searches.values().filter(|_| complete).find_map(|search| search.unit_note(index)),
        })
    }

    /// Builds the requested rows. Returns `None` while the search has yet to find the hit that the request asks for.
    pub fn rows(
        &mut self,
        log_ref: LogRef,
        request: &RowsRequest,
        is_reading: bool,
    ) -> Option<Result<RowWindow, ReadError>> {
        self.set_view(log_ref, &request.view);
        if self.stretches.is_none() {
            self.stretches = Some(stretches::find(log_ref, &self.view, self.with_rows()));
        }
        let is_searching = self.is_searching(log_ref.index);
        let (mut window, shown) = (RowWindow::default(), self.with_rows());
        let reveal_or_stay = |found: Option<LineNo>, from: LineNo| {
            found.map_or(RowTarget::Key(RowKey::line(from)), |line| RowTarget::Reveal(RowKey::line(line)))
        };
        let target = match request.target {
            RowTarget::HitFrom(line) | RowTarget::HitBefore(line) => {
                let hit = self
                    .search()
                    .map_or(Some(None), |search| search.seek(request.target, shown, !is_reading && !is_searching))?;
                window.hit_number =
                    hit.zip(self.search()).map(|(hit, search)| search.hits.intersection_count(shown, hit));
                reveal_or_stay(hit, line)
            }
            RowTarget::ErrorFrom(line) => reveal_or_stay(self.shown.errors.first_in_both(shown, line), line),
            RowTarget::ErrorBefore(line) => {
                reveal_or_stay(self.shown.errors.last_in_both(shown, line.saturating_sub(1)), line)
            }
            RowTarget::Time(time_spec) => {
                let found = line_at_time(log_ref.index, time_spec, self.view.times);
                window.is_time_outside = found.is_some_and(|(_, is_outside)| is_outside);
                reveal_or_stay(found.map(|(line, _)| line), 1)
            }
            target => target,
        };
        window.is_filtering = is_searching && self.view.filter_queries().next().is_some();
        if let RowTarget::Reveal(key) = target {
            let is_piece = |line: &LineNo| *line > 0 && log_ref.index.columns.is_joined(*line) && !self.view.raw;
            let whole_line = (0..=key.line.min(log_ref.index.columns.len())).rfind(|line| !is_piece(line)).unwrap_or(0);
            window.arrived = shown.nearest(whole_line);
            let key = RowKey { line: window.arrived.unwrap_or(key.line), ..key };
            window.opened = layout::closed_ancestors(log_ref, &self.view, self.stretches(), shown, key);
        } else if let RowTarget::Linked(key) = target {
            window.opened = self.stretches_hiding_link(log_ref, key);
        }
        for &key in &window.opened {
            self.view.folds.set_open(key, true);
            self.layout = None;
        }
        Some(self.fill(window, log_ref, target, request.rows_per_side.min(MAX_ROWS_PER_SIDE)))
    }

    fn stretches(&self) -> &[Stretch] {
        self.stretches.as_deref().unwrap_or_default()
    }

    /// The sender of a link saw its top row and its selected lines, which another release may fold.
    fn stretches_hiding_link(&self, log_ref: LogRef, top: RowKey) -> Vec<RowKey> {
        let hiding = |key: RowKey| layout::closed_stretch(log_ref, &self.view, self.stretches(), key);
        let selected = self.view.selection.and_then(|(start, end)| {
            hiding(RowKey::line(start)).filter(|stretch| stretch.start < start || end < stretch.end)
        });
        let keys = hiding(top).into_iter().chain(selected).map(Stretch::key);
        keys.filter(|key| !self.view.folds.closed.contains(key)).collect()
    }

    fn fill(
        &mut self,
        mut window: RowWindow,
        log_ref: LogRef,
        target: RowTarget,
        rows_per_side: u32,
    ) -> Result<RowWindow, ReadError> {
        let layout = self
            .layout
            .take()
            .unwrap_or_else(|| RowLayout::new(log_ref, &self.view, self.stretches(), self.with_rows()));
        let (shown, columns) = (self.with_rows(), &log_ref.index.columns);
        (window.total_rows, window.shown_lines) = (layout.rows(), self.shown.lines.count());
        let absent = log_ref.index.absent_lines(&self.view);
        (window.may_lack_lines, window.absent_lines) = (absent.is_none(), absent.into_iter().flatten().sum());
        window.has_closed_rows = layout.has_closed_rows;
        window.target = match target {
            RowTarget::Key(key) | RowTarget::Linked(key) | RowTarget::Reveal(key) => {
                layout.row_of(RowKey { line: window.arrived.unwrap_or(key.line), ..key }, shown)
            }
            RowTarget::Index(row) => row,
            _ => 0,
        }
        .min(layout.rows().saturating_sub(1));
        window.first = window.target.saturating_sub(rows_per_side);
        (window.strictest_filter, window.ticks) = (self.shown.most_restrictive_criterion(), self.scroll_marks(&layout));
        if let TimeMode::From(line) = self.view.times {
            window.zero_time = (1..=line.min(columns.len())).rev().find_map(|line| columns.time(line));
        }
        let last = layout.rows().min(window.target.saturating_add(rows_per_side + 1));
        let items: Vec<(RowItem, u8)> = (window.first..last).map(|row| layout.item(row, shown)).collect();
        let above = layout.headers_above(window.first);
        self.layout = Some(layout);

        let mut reader = log_ref.index.reader();
        let mut rows = |items: Vec<(RowItem, u8)>| -> Result<Vec<Row>, ReadError> {
            items.into_iter().map(|(item, depth)| Ok(Row { depth, ..self.row(log_ref, &mut reader, item)? })).collect()
        };
        Ok(RowWindow { above: rows(above)?, rows: rows(items)?, ..window })
    }

    fn scroll_marks(&self, layout: &RowLayout) -> Vec<u8> {
        let (slices, shown) = (SCROLL_MARK_SLICES.min(layout.rows()), self.with_rows());
        let first_row = |slice: u32| (u64::from(slice) * u64::from(layout.rows()) / u64::from(slices)) as u32;
        let starts: Vec<LineNo> =
            (0..slices).map(|slice| layout.line_of(first_row(slice), shown)).chain([shown.len() + 1]).collect();
        let bits_of_slice = |pair: &[LineNo]| {
            let (start, end) = (pair[0], pair[1] - 1);
            let present = [
                (ScrollMark::Warning, self.shown.warnings.count_in(start, end) > 0),
                (ScrollMark::Error, self.shown.errors.count_in(start, end) > 0),
                (
                    ScrollMark::Hit,
                    self.search().is_some_and(|search| {
                        search.hits.count_in(start, end) > 0 && search.hits.intersection_count_in(shown, start, end) > 0
                    }),
                ),
                (ScrollMark::Mark, start <= end && self.view.marks.iter().any(|mark| mark.touches(start, end))),
            ];
            present.iter().filter(|mark| mark.1).fold(0, |bits, mark| bits | mark.0.bit())
        };
        starts.windows(2).map(bits_of_slice).collect()
    }
}

/// Returns the earliest line at or after a time as `mode` shows it, or else the line with the latest time. The
/// flag says that the time lies outside the log.
fn line_at_time(index: &Index, time_spec: TimeSpec, mode: TimeMode) -> Option<(LineNo, bool)> {
    let first_timed = (1..=index.columns.len()).find(|&line| index.columns.time(line).is_some())?;
    let (shift, (earliest, latest)) =
        (zone_shift(&mut index.reader(), first_timed, mode).ok()?, index.columns.total().times?);
    let wanted = time_spec.first_in((earliest + shift, latest + shift)) - shift;
    let timed = (1..=index.columns.len()).filter_map(|line| Some((index.columns.time(line)?, line)));
    let is_outside = wanted > latest || (wanted < earliest && time_spec.compare(earliest + shift).is_ne());
    timed.min_by_key(|&(time, _)| (time < wanted, time.abs_diff(wanted))).map(|(_, line)| (line, is_outside))
}
