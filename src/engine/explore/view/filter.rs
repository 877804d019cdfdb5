//! Decides which lines pass a view's filters, using the index's columns and the results of queries.

use foldhash::HashMap;
use logpleat_model::{Criterion, Filter, Level, LevelClass, LineNo, Millis, RowKey, View};

use super::LogRef;
use crate::{
    explore::query::{LineSet, Search, filter_part},
    read::{index::LineMeta, source::ReadError},
};

/// The running searches, by query text.
pub type Searches = HashMap<String, Search>;

/// One bit for each of the view's criteria that a line fails. Criteria past the 64th share the last bit.
type FailedCriteria = u64;

/// The lines that pass a view's filters. It is extended as the log is indexed and searched.
#[derive(Default)]
pub struct ShownLines {
    pub lines: LineSet,
    /// `lines` without the later pieces of joined lines, and without hidden section markers.
    whole_lines: LineSet,
    /// The shown lines that start an error record. `warnings` is the same for warnings.
    pub errors: LineSet,
    pub warnings: LineSet,
    criteria: Vec<Criterion>,
    /// For each criterion, how many lines fail it and no other.
    sole_failures: Vec<u32>,
    /// The criteria that at least one line has passed.
    ever_passed: FailedCriteria,
    by_level: [FailedCriteria; LevelClass::ALL.len()],
    /// The failures of each shape, and last of blank lines. It is empty when no pattern is filtered.
    by_shape: Vec<FailedCriteria>,
    time: Option<(Millis, Millis, FailedCriteria)>,
    /// For each range criterion, the sorted ranges that pass it.
    ranges: Vec<(Vec<(LineNo, LineNo)>, FailedCriteria)>,
    filter_queries: Vec<(String, FailedCriteria)>,
    only_new: FailedCriteria,
    context: u32,
    expanded: Vec<(LineNo, LineNo)>,
    /// The criteria that the current record's first line failed.
    record_failures: FailedCriteria,
    /// The time that applies to a line without one.
    carried_time: Option<Millis>,
}

impl ShownLines {
    pub fn new(view: &View, log_ref: LogRef) -> Self {
        let (filter, criteria) = (&view.filter, view.criteria());
        let bit = |wanted: Criterion| {
            criteria.iter().position(|&criterion| criterion == wanted).map_or(0, |at| 1 << at.min(63))
        };
        let (expanded, sole_failures) = (view.expanded.iter().copied().collect(), vec![0; criteria.len().min(64)]);
        if let Some(sent) = log_ref.index.senders_view(view).filter(|_| view.is_filtered()) {
            let ranges = vec![(sent.passing_ranges(log_ref.index), 1)];
            return Self { ranges, expanded, sole_failures, criteria, ..Self::default() };
        }
        let lines = filter.lines.map(|lines| (vec![lines], bit(Criterion::Lines)));
        let section =
            filter.section.and_then(|key| section_ranges(key, log_ref)).map(|ranges| (ranges, bit(Criterion::Section)));
        Self {
            by_level: LevelClass::ALL
                .map(|class| if filter.levels.contains(&class) { 0 } else { bit(Criterion::Levels) }),
            by_shape: by_shape(filter, log_ref, bit).unwrap_or_default(),
            time: filter.time.map(|(from, to)| (from, to, bit(Criterion::Time))),
            ranges: lines.into_iter().chain(section).collect(),
            filter_queries: view.filter_queries().map(|(criterion, query)| (query.clone(), bit(criterion))).collect(),
            only_new: bit(Criterion::OnlyNew),
            context: view.context.into(),
            expanded,
            sole_failures,
            criteria,
            ..Self::default()
        }
    }

    /// Runs the view's queries to the end, and filters every line.
    pub fn complete(view: &View, log_ref: LogRef) -> Result<Self, ReadError> {
        Self::complete_with(view, log_ref, &mut Searches::default())
    }

    /// Like `complete`. It finishes the given `searches` too, and adds those of the filters.
    pub fn complete_with(view: &View, log_ref: LogRef, searches: &mut Searches) -> Result<Self, ReadError> {
        let queries = view.filter_queries().map(|(_, query)| query);
        searches.extend(queries.filter_map(|query| Some((query.clone(), start_search(query, view, log_ref)?))));
        for search in searches.values_mut() {
            while search.has_lines_left(log_ref.index) {
                search.step(log_ref.index, log_ref.analysis)?;
            }
        }
        let mut shown = Self::new(view, log_ref);
        shown.update(log_ref, searches);
        Ok(shown)
    }

    /// Returns the lines that get rows.
    pub fn with_rows(&self, raw: bool) -> &LineSet {
        if raw { &self.lines } else { &self.whole_lines }
    }

    /// Explains an empty view. Returns a criterion that no line passes, or else the one whose removal would show the
    /// most lines. Returns `None` if any line is shown.
    pub fn most_restrictive_criterion(&self) -> Option<Criterion> {
        if self.lines.count() > 0 {
            return None;
        }
        let worst =
            (0..self.sole_failures.len()).max_by_key(|&at| (self.ever_passed >> at & 1 == 0, self.sole_failures[at]));
        worst.map(|at| self.criteria[at])
    }

    /// Filters the lines that were indexed and searched since the last call, and returns whether there were any.
    pub fn update(&mut self, log_ref: LogRef, searches: &Searches) -> bool {
        let (columns, first) = (&log_ref.index.columns, self.lines.len() + 1);
        if self.time.is_none()
            && self.ranges.is_empty()
            && self.filter_queries.is_empty()
            && self.expanded.is_empty()
            && self.only_new == 0
        {
            self.update_by_level_and_pattern(log_ref);
            return first <= columns.len();
        }
        let filter_queries: Vec<(&LineSet, FailedCriteria)> =
            self.filter_queries.iter().filter_map(|(query, bit)| Some((&searches.get(query)?.records, *bit))).collect();
        let searched =
            filter_queries.iter().map(|query| query.0.len()).min().filter(|&searched| searched < columns.len());
        let last = searched.map_or(columns.len(), |searched| searched.saturating_sub(self.context));
        let failed_queries = |line: LineNo| {
            filter_queries.iter().filter(|query| !query.0.contains(line)).fold(0, |all, query| all | query.1)
        };
        let mut found = (first.saturating_sub(self.context).max(1)..=last + self.context)
            .filter(|&line| failed_queries(line) == 0)
            .peekable();

        let sections = log_ref.analysis.map_or(&[][..], |analysis| analysis.sections());
        let mut top_sections =
            sections.iter().filter(|section| section.depth == 0 && section.start >= first).peekable();
        let hidden = log_ref.analysis.map_or(&[][..], |analysis| &analysis.hidden_markers);
        let mut hidden = hidden[hidden.partition_point(|&line| line < first)..].iter().peekable();
        for line in first..=last {
            let meta = columns.meta(line);
            if self.time.is_some() {
                // A heading without a time takes its own section's time, not the previous section's.
                let heading = top_sections.next_if(|section| section.start == line);
                self.carried_time = columns.time(line).or(heading.map_or(self.carried_time, |section| section.time));
            }
            if !meta.continues() {
                let by_time =
                    self.time.filter(|&(from, to, _)| self.carried_time.is_none_or(|time| time < from || to < time));
                self.record_failures = self.failures_of(meta) | by_time.map_or(0, |time| time.2);
                if self.only_new != 0 && log_ref.new_lines.is_some_and(|new_lines| !new_lines.has(log_ref.index, line))
                {
                    self.record_failures |= self.only_new;
                }
            }
            let outside = self.ranges.iter().filter(|(ranges, _)| !ranges_contain(ranges, line));
            let mut failures = outside.fold(self.record_failures, |all, range| all | range.1);
            if !filter_queries.is_empty() {
                while found.next_if(|&found| found + self.context < line).is_some() {}
                failures |= if found.peek().is_some_and(|&found| found <= line + self.context) {
                    0
                } else {
                    failed_queries(line)
                };
            }
            self.count_failures(failures);
            let is_expanded = || self.expanded.iter().any(|range| (range.0..=range.1).contains(&line));
            let passes = !meta.is_absent() && (failures == 0 || is_expanded());
            let is_hidden = std::iter::from_fn(|| hidden.next_if(|&&hidden| hidden <= line)).count() > 0
                && !self.expanded.contains(&(line, line));
            let level = if passes && !meta.continues() { meta.level() } else { None };
            self.lines.push(passes);
            self.whole_lines.push(passes && !meta.is_joined() && !is_hidden);
            self.errors.push(level >= Some(Level::Error));
            self.warnings.push(level == Some(Level::Warn));
        }
        first <= last
    }

    /// Returns the criteria that a record fails by its level and its pattern.
    #[inline]
    fn failures_of(&self, meta: LineMeta) -> FailedCriteria {
        let by_shape = meta.shape().and_then(|shape| self.by_shape.get(shape as usize)).or(self.by_shape.last());
        self.by_level[LevelClass::of(meta.level()) as usize] | by_shape.copied().unwrap_or(0)
    }

    /// The fast path of `update` when only levels and patterns are filtered. It handles 64 lines at a time.
    fn update_by_level_and_pattern(&mut self, log_ref: LogRef) {
        let columns = &log_ref.index.columns;
        let hidden = log_ref.analysis.map_or(&[][..], |analysis| &analysis.hidden_markers);
        let mut hidden = hidden[hidden.partition_point(|&line| line <= self.lines.len())..].iter().peekable();
        while self.lines.len() < columns.len() {
            let (first, count) =
                (self.lines.len() + 1, self.lines.bits_left_in_word().min(columns.len() - self.lines.len()));
            let [mut lines, mut rowless, mut errors, mut warnings] = [0_u64; 4];
            // The counts of failures are needed only to explain an empty view.
            let (is_filtered, is_empty) = (!self.criteria.is_empty(), self.lines.count() == 0);
            let (mut bit, mut failures) = (1, self.record_failures);
            for &meta in columns.metas(first..=first + count - 1).next().unwrap_or_default() {
                if !meta.continues() {
                    failures = if is_filtered { self.failures_of(meta) } else { 0 };
                    match meta.level() {
                        Some(Level::Warn) => warnings |= bit,
                        Some(Level::Error | Level::Fatal) => errors |= bit,
                        _ => {}
                    }
                }
                lines |= if failures == 0 && !meta.is_absent() { bit } else { 0 };
                rowless |= if meta.is_joined() { bit } else { 0 };
                if is_empty {
                    self.count_failures(failures);
                }
                bit <<= 1;
            }
            self.record_failures = failures;
            while let Some(line) = hidden.next_if(|&&line| line < first + count) {
                rowless |= 1 << (line - first);
            }
            self.lines.push_bits(lines, count);
            self.whole_lines.push_bits(lines & !rowless, count);
            self.errors.push_bits(lines & errors, count);
            self.warnings.push_bits(lines & warnings, count);
        }
    }

    fn count_failures(&mut self, failures: FailedCriteria) {
        self.ever_passed |= !failures;
        if failures.is_power_of_two() {
            self.sole_failures[failures.trailing_zeros() as usize] += 1;
        }
    }
}

/// Starts the search for one of the view's queries. Only the search box may have a pipeline.
pub fn start_search(query: &str, view: &View, log_ref: LogRef) -> Option<Search> {
    Search::new(if query == view.search { filter_part(query, log_ref.index) } else { query }, view.times)
}

fn ranges_contain(ranges: &[(LineNo, LineNo)], line: LineNo) -> bool {
    ranges.get(ranges.partition_point(|range| range.1 < line)).is_some_and(|range| range.0 <= line)
}

fn by_shape(
    filter: &Filter,
    log_ref: LogRef,
    bit: impl Fn(Criterion) -> FailedCriteria,
) -> Option<Vec<FailedCriteria>> {
    if filter.only_like.is_none() && filter.hide_like.is_empty() {
        return None;
    }
    let patterns = &log_ref.analysis?.patterns;
    let pattern = |line: LineNo| log_ref.pattern_of_record(line).map(|id| id as usize);
    let only = filter.only_like.and_then(pattern);
    let others = |id: usize| if only.is_some_and(|only| only != id) { bit(Criterion::OnlyLike) } else { 0 };
    let mut failures: Vec<FailedCriteria> = (0..=patterns.all.len()).map(others).collect();
    for &line in &filter.hide_like {
        if let Some(id) = pattern(line) {
            failures[id] |= bit(Criterion::HideLike(line));
        }
    }
    let shapes = 0..log_ref.index.shapes.all.len() as u32;
    Some(shapes.map(|shape| failures[patterns.of_shape(shape) as usize]).chain(failures.last().copied()).collect())
}

/// Returns the line ranges of a section. There are several if it is interleaved with others.
fn section_ranges(key: RowKey, log_ref: LogRef) -> Option<Vec<(LineNo, LineNo)>> {
    let sections = log_ref.analysis?.sections();
    // In a link from another release, the section may lie at another depth.
    let chosen = sections
        .iter()
        .filter(|section| section.start == key.line)
        .min_by_key(|section| section.depth.abs_diff(key.rank))?;
    let section_ranges = sections.iter().filter(|section| {
        section.key() == chosen.key()
            || (section.interleave_id.is_some() && section.interleave_id == chosen.interleave_id)
    });
    Some(section_ranges.map(|section| (section.start, section.end)).collect())
}
