//! Finds the stretches of a view: the ranges of its lines that bring nothing new, each of which folds to one row.

use std::{cell::OnceCell, ops::Range};

use foldhash::HashMap;
use logpleat_model::{Folds, LineNo, RowKey, Section, SectionKind, SortOn, View};

use super::LogRef;
use crate::{
    analysis::{
        Analysis,
        fold::{Block, Tally, block_at, novelty},
        pattern::fixed_words_hash,
    },
    explore::query::LineSet,
    read::{index::Index, text},
};

/// A shorter stretch is easier to read than its summary.
const MIN_LINES: u32 = 3;
/// A view of at most this many lines fits a few screens, so only its long stretches fold.
const SHORT_VIEW_LINES: u32 = 200;
const MIN_LINES_IN_SHORT_VIEW: u32 = 12;
/// Two sections are not alike if one has more than this many times the lines of the other.
const SIZE_FACTOR: u32 = 3;

/// Both ends are included. Each section lies wholly inside it, outside it, or around it.
pub struct Stretch {
    pub start: LineNo,
    pub end: LineNo,
    /// The line after the stretch before.
    earliest_key: LineNo,
    tally: OnceCell<Tally>,
}

impl Stretch {
    pub fn key(&self) -> RowKey {
        RowKey::fold(self.start)
    }

    pub fn contains(&self, section: &Section) -> bool {
        self.start <= section.start && section.end <= self.end
    }

    /// `shown` must be the lines that the stretch was found in.
    pub fn tally(&self, index: &Index, analysis: &Analysis, shown: &LineSet) -> &Tally {
        self.tally
            .get_or_init(|| Tally::of(index, &analysis.patterns, self.start..=self.end, |line| shown.contains(line)))
    }

    /// Whether the reader has opened it. Folds move when the filter, the log or the release changes, so the key of one
    /// that is gone opens the stretch at or after its line.
    pub fn is_opened(&self, folds: &Folds, blocks: &[Block]) -> bool {
        let is_own = |key: &RowKey| {
            *key == self.key()
                || (*key == RowKey::fold(key.line)
                    && block_at(blocks, key.line).is_none_or(|block| block.start != key.line))
        };
        let mut keys = folds.opened.range(RowKey::fold(self.earliest_key)..=RowKey::fold(self.end));
        keys.any(is_own) && !folds.closed.contains(&self.key())
    }

    pub fn is_open(&self, folds: &Folds, blocks: &[Block]) -> bool {
        folds.is_open(self.key(), false) || self.is_opened(folds, blocks)
    }
}

/// Returns the one of `stretches` that has `line`.
pub fn stretch_at(stretches: &[Stretch], line: LineNo) -> Option<&Stretch> {
    stretches[..stretches.partition_point(|stretch| stretch.start <= line)].last().filter(|stretch| stretch.end >= line)
}

/// Returns the stretches among the `shown` lines, in order.
pub fn find(log_ref: LogRef, view: &View, shown: &LineSet) -> Vec<Stretch> {
    // A filter for one pattern would otherwise leave nothing but a fold, and context is asked for to be read.
    let is_unfolded = view.raw || view.filter.only_like.is_some() || (view.is_filtered() && view.context > 0);
    let Some(analysis) = log_ref.analysis.filter(|_| !is_unfolded) else { return Vec::new() };
    let (finder, last) = (StretchFinder { index: log_ref.index, analysis, shown }, analysis.lines.min(shown.len()));
    let (sent, absent) = (log_ref.index.senders_view(view), log_ref.index.absent_lines(view));
    let mut visible = match sent {
        Some(sent) => between(&sent.folds, last),
        None => {
            let mut lines = finder.visible_lines(view, last);
            lines.extend(unlike_earlier(analysis.sections()).map(|section| section.start));
            finder.whole(lines)
        }
    };
    let gaps =
        log_ref.index.gaps.iter().enumerate().filter(|(id, _)| absent.as_ref().is_none_or(|lines| lines[*id] > 0));
    visible.extend(gaps.map(|(_, gap)| gap.start..gap.end + 1));
    let (visible, borders) = finder.with_sections(visible);
    let min_lines =
        if shown.count() <= SHORT_VIEW_LINES && sent.is_none() { MIN_LINES_IN_SHORT_VIEW } else { MIN_LINES };
    let (mut stretches, mut next) = (Vec::<Stretch>::new(), 1);
    let mut stops: Vec<Range<LineNo>> = borders.into_iter().map(|border| border..border).chain(visible).collect();
    stops.sort_on(|stop| stop.start);
    for stop in stops.into_iter().chain(std::iter::once(last + 1..last + 1)) {
        let end = stop.start.min(last + 1) - 1;
        // A document's own row says more than a count of its lines would.
        let is_block = block_at(&analysis.blocks, next).is_some_and(|block| (block.start, block.end) == (next, end));
        if next <= end && !is_block && shown.count_in(next, end) >= min_lines {
            let earliest_key = stretches.last().map_or(1, |before| before.end + 1);
            stretches.push(Stretch { start: next, end, earliest_key, tally: OnceCell::new() });
        }
        next = next.max(stop.end);
    }
    stretches
}

/// Returns the lines up to `last` that are in none of the sorted `folds`.
fn between(folds: &[(LineNo, LineNo)], last: LineNo) -> Vec<Range<LineNo>> {
    let (mut ranges, mut next) = (Vec::new(), 1);
    for &(start, end) in folds.iter().filter(|fold| fold.0 <= fold.1 && fold.1 <= last).chain([&(last + 1, last)]) {
        ranges.extend((next < start).then_some(next..start));
        next = next.max(end + 1);
    }
    ranges
}

struct StretchFinder<'a> {
    index: &'a Index,
    analysis: &'a Analysis,
    shown: &'a LineSet,
}

impl StretchFinder<'_> {
    /// Returns a line of each record that stays in sight for its own sake.
    fn visible_lines(&self, view: &View, last: LineNo) -> Vec<LineNo> {
        let Analysis { patterns, new_lines, kept_lines, runs, .. } = self.analysis;
        let mut lines: Vec<LineNo> = match view.picks_lines() || !self.analysis.hidden_markers.is_empty() {
            true => self.first_of_each_pattern(1, last),
            false => patterns.all.iter().map(|pattern| pattern.first).collect(),
        };
        lines.extend(
            new_lines
                .iter()
                .chain(kept_lines)
                .copied()
                .chain(view.expanded.iter().flat_map(|&(start, end)| start..=end.min(last))),
        );
        lines.retain(|&line| (1..=last).contains(&line) && self.shown.contains(line));
        lines.sort_unstable();
        // What a failed step says is new, though a closed step above it said the same.
        let failed =
            self.analysis.sections().iter().filter(|section| section.has_failed() && section.kind != SectionKind::Run);
        let has_news = |start: LineNo, end: LineNo| {
            lines.get(lines.partition_point(|&line| line < start)).is_some_and(|&line| line <= end)
        };
        let failed = failed.filter(|section| has_news(section.start, section.end));
        let mut more: Vec<LineNo> =
            failed.flat_map(|section| self.first_of_each_pattern(section.start, section.end.min(last))).collect();
        let ends = runs.iter().filter(|run| has_news(run.start, run.end)).map(|run| run.end.min(last));
        for end in ends.chain([last, self.index.body().1.min(last)]) {
            let backwards = (0..self.shown.rank(end + 1)).rev().filter_map(|rank| self.shown.select(rank));
            more.extend(novelty::last_records(self.index, patterns, backwards));
        }
        lines.extend(more);
        lines
    }

    fn first_of_each_pattern(&self, start: LineNo, end: LineNo) -> Vec<LineNo> {
        let (mut firsts, mut seen) = (Vec::new(), vec![0_u64; self.analysis.patterns.all.len().div_ceil(64)]);
        for (line, &meta) in (start..).zip(self.index.columns.metas(start..=end).flatten()) {
            let Some(id) = self.analysis.patterns.of_meta(meta) else { continue };
            let (word, bit) = (&mut seen[id as usize / 64], 1 << (id % 64));
            if *word & bit == 0 && self.shown.contains(line) {
                *word |= bit;
                firsts.push(line);
            }
        }
        firsts
    }

    /// Returns the whole records and documents of `lines`, sorted.
    fn whole(&self, mut lines: Vec<LineNo>) -> Vec<Range<LineNo>> {
        let (columns, blocks, mut ranges) = (&self.index.columns, &self.analysis.blocks, Vec::<Range<LineNo>>::new());
        lines.sort_unstable();
        for line in lines {
            if ranges.last().is_none_or(|last| last.end <= line) {
                let (start, end) = (columns.record_start(line), columns.record_end(line));
                let start = block_at(blocks, start).map_or(start, |block| columns.record_start(block.start));
                let end = block_at(blocks, end).map_or(end, |block| columns.record_end(block.end));
                ranges.push(start..end + 1);
            }
        }
        ranges
    }

    /// Returns what stays in sight, and the edges of the sections that do. A section does if anything in it does.
    fn with_sections(&self, mut visible: Vec<Range<LineNo>>) -> (Vec<Range<LineNo>>, Vec<LineNo>) {
        let sections = self.analysis.sections();
        visible.sort_on(|range| range.start);
        visible.dedup_by(|next, before| {
            let overlaps = next.start < before.end;
            before.end = if overlaps { before.end.max(next.end) } else { before.end };
            overlaps
        });
        let (mut borders, mut titles) = (Vec::new(), Vec::<Range<LineNo>>::new());
        for section in sections {
            let next = visible.get(visible.partition_point(|range| range.end <= section.start));
            let has_title = titles.last().is_some_and(|title| title.start == section.start);
            if has_title || next.is_some_and(|range| range.start <= section.end) {
                borders.extend([section.start, section.end + 1]);
                titles.extend(section.titled_by_line.then_some(section.start..section.start + 1));
            }
        }
        visible.extend(titles);
        (visible, borders)
    }
}

/// Returns the sections that differ from all earlier ones in their title, their outcome or their size. A batch is a
/// fold already, so all of its members count.
fn unlike_earlier(sections: &[Section]) -> impl Iterator<Item = &Section> {
    let (mut sizes, mut batch) = (HashMap::<_, Vec<u32>>::default(), None::<&Section>);
    sections.iter().filter(move |section| {
        let is_member = batch.is_some_and(|batch| batch.contains(section.start) && section.depth == batch.depth + 1);
        batch = if section.kind == SectionKind::Batch { Some(section) } else { batch };
        let title = match section.kind {
            SectionKind::Test => 0,
            SectionKind::Run | SectionKind::Phase | SectionKind::Object => fixed_words_hash(&section.title),
            _ => text::hash(0, section.title.as_bytes()),
        };
        let outcome = (section.status.map(|status| status as u8), section.exemption.is_some(), section.unfinished);
        let sizes = sizes.entry((section.kind as u8, title, outcome)).or_default();
        let is_near = |size: &u32| section.lines().max(*size) <= section.lines().min(*size).saturating_mul(SIZE_FACTOR);
        let is_unlike = !sizes.iter().any(is_near);
        sizes.extend(is_unlike.then_some(section.lines()));
        is_unlike || is_member
    })
}
