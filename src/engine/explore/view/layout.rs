//! Orders the rows of a view. A [`RowLayout`] has one piece for each header, fold and range of lines, so its size does
//! not depend on the number of lines.

use logpleat_model::{FoldDefault, Folds, LineNo, RowKey, Section, View};

use super::LogRef;
use crate::{analysis::fold::Fold, explore::query::LineSet, read::index::Gap};

/// If the filter leaves fewer lines than this in a fold, they are shown unfolded.
const MIN_FOLDED_LINES: u32 = 3;

/// What one row shows. The numbers are indices into the log's sections, folds, traces and gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowItem {
    Header {
        section: usize,
        open: bool,
    },
    Fold {
        fold: usize,
        open: bool,
    },
    Trace {
        trace: usize,
        open: bool,
    },
    Gap(usize),
    /// A line that stays visible under the closed fold that contains it.
    Kept(LineNo),
    /// A line. In a [`LayoutPiece`], it is the start of a range of lines.
    Line {
        line: LineNo,
        in_fold: bool,
    },
}

/// One row, or a range of consecutive line rows.
struct LayoutPiece {
    item: RowItem,
    key: RowKey,
    first_row: u32,
    depth: u8,
    /// The index of the enclosing section's header piece.
    parent: Option<u32>,
}

#[derive(Default)]
pub struct RowLayout {
    pieces: Vec<LayoutPiece>,
    rows: u32,
}

/// The sections, folds and traces that a view uses.
fn structure<'a>(log_ref: LogRef<'a>, view: &View) -> (&'a [Section], &'a [Fold], &'a [Fold]) {
    if view.raw {
        return (&[], &[], &[]);
    }
    match log_ref.analysis {
        // A filter for one pattern would otherwise leave little but that pattern's folds.
        Some(analysis) if view.filter.only_like.is_some() => (analysis.sections(), &[], &analysis.traces),
        Some(analysis) => (analysis.sections(), &analysis.folds, &analysis.traces),
        None => (&[], &[], &[]),
    }
}

fn kept(log_ref: LogRef<'_>) -> &[LineNo] {
    log_ref.analysis.map_or(&[], |analysis| &analysis.always_visible_lines)
}

fn is_section_open(section: &Section, view: &View, picks_lines: bool) -> bool {
    view.folds.is_open(section.key(), section.suggested_open || picks_lines)
}

fn is_folded(fold: &Fold, shown: &LineSet) -> bool {
    let interruptions = fold.interruptions.iter().filter(|&&line| shown.contains(line)).count() as u32;
    shown.count_in(fold.start, fold.end) >= MIN_FOLDED_LINES + interruptions
}

/// Returns the closed sections and folds that hide a row.
pub fn closed_ancestors(log_ref: LogRef, view: &View, shown: &LineSet, key: RowKey) -> Vec<RowKey> {
    let (sections, folds, traces) = structure(log_ref, view);
    let hides = |section: &&Section| {
        let is_title_line = section.titled_by_line && section.start == key.line;
        section.contains(key.line)
            && section.key() < key
            && !is_title_line
            && !is_section_open(section, view, view.picks_lines())
    };
    let is_kept = key == RowKey::line(key.line) && kept(log_ref).binary_search(&key.line).is_ok();
    let closed = |folds: &[Fold]| {
        let fold = folds[..folds.partition_point(|fold| RowKey::fold(fold.start) < key)].last()?;
        Some(RowKey::fold(fold.start)).filter(|&own| {
            !is_kept && fold.end >= key.line && is_folded(fold, shown) && !view.folds.is_open(own, false)
        })
    };
    sections.iter().filter(hides).map(Section::key).chain(closed(folds)).chain(closed(traces)).collect()
}

/// How many rows there are with every section open and every fold closed.
pub fn folded_rows(log_ref: LogRef) -> u32 {
    let mut view = View { folds: Folds::all(FoldDefault::AllClosed), ..View::default() };
    view.folds.opened = structure(log_ref, &view).0.iter().map(Section::key).collect();
    let mut shown = super::ShownLines::new(&view, log_ref);
    shown.update(log_ref, &Default::default());
    RowLayout::new(log_ref, &view, shown.with_rows(false)).rows()
}

/// Lays rows out in line order. Each `_before` method handles one kind of item up to a line, and passes the lines
/// between those items to the next: sections, folds, gaps, traces, and then plain lines.
struct LayoutBuilder<'a> {
    layout: RowLayout,
    view: &'a View,
    shown: &'a LineSet,
    folds: &'a [Fold],
    traces: &'a [Fold],
    kept: &'a [LineNo],
    gaps: &'a [Gap],
    /// The first line that has not been laid out.
    next: LineNo,
    /// The open sections that enclose `next`: the last line and the piece index of each.
    parents: Vec<(LineNo, u32)>,
}

impl LayoutBuilder<'_> {
    fn push(&mut self, item: RowItem, key: RowKey, rows: u32) {
        let (first_row, depth) = (self.layout.rows, self.parents.len() as u8);
        self.layout.pieces.push(LayoutPiece {
            item,
            key,
            first_row,
            depth,
            parent: self.parents.last().map(|parent| parent.1),
        });
        self.layout.rows += rows;
    }

    fn push_gaps_before(&mut self, stop: LineNo, in_fold: bool) {
        let first = self.gaps.partition_point(|gap| gap.start < self.next);
        for (id, gap) in self.gaps.iter().enumerate().skip(first).take_while(|(_, gap)| gap.start < stop) {
            self.push_traces_before(gap.start, in_fold);
            self.push(RowItem::Gap(id), RowKey::fold(gap.start), 1);
            self.next = stop.min(gap.end + 1);
        }
        self.push_traces_before(stop, in_fold);
    }

    fn push_traces_before(&mut self, stop: LineNo, in_fold: bool) {
        let first = self.traces.partition_point(|trace| trace.start < self.next);
        for (id, trace) in self.traces.iter().enumerate().skip(first).take_while(|(_, trace)| trace.start < stop) {
            if is_folded(trace, self.shown) {
                self.push_lines_before(trace.start, in_fold);
                let open = self.push_fold(trace, |open| RowItem::Trace { trace: id, open });
                self.push_lines_before(trace.end + 1, open);
            }
        }
        self.push_lines_before(stop, in_fold);
    }

    /// Adds a fold's row, and returns whether the fold is open.
    fn push_fold(&mut self, fold: &Fold, item: impl Fn(bool) -> RowItem) -> bool {
        let key = RowKey::fold(fold.start);
        let open = self.view.folds.is_open(key, false);
        self.push(item(open), key, 1);
        if !open {
            let kept = self.kept[self.kept.partition_point(|&line| line < fold.start)..].iter();
            for &line in kept.take_while(|&&line| line <= fold.end).filter(|&&line| self.shown.contains(line)) {
                self.push(RowItem::Kept(line), RowKey::line(line), 1);
            }
            self.next = fold.end + 1;
        }
        open
    }

    fn push_lines_before(&mut self, stop: LineNo, in_fold: bool) {
        let rows = self.shown.count_in(self.next, stop - 1);
        if rows > 0 {
            self.push(RowItem::Line { line: self.next, in_fold }, RowKey::line(self.next), rows);
        }
        self.next = self.next.max(stop);
    }

    fn push_folds_before(&mut self, stop: LineNo) {
        let first = self.folds.partition_point(|fold| fold.start < self.next);
        for (id, fold) in self.folds.iter().enumerate().skip(first).take_while(|(_, fold)| fold.start < stop) {
            if is_folded(fold, self.shown) {
                self.push_gaps_before(fold.start, false);
                self.push_fold(fold, |open| RowItem::Fold { fold: id, open });
                self.push_gaps_before(fold.end + 1, true);
            }
        }
        self.push_gaps_before(stop, false);
    }

    fn close_sections_before(&mut self, stop: LineNo) {
        while let Some(&(end, _)) = self.parents.last().filter(|parent| parent.0 < stop) {
            self.push_folds_before(end + 1);
            self.parents.pop();
        }
        self.push_folds_before(stop);
    }
}

impl RowLayout {
    pub fn new(log_ref: LogRef, view: &View, shown: &LineSet) -> Self {
        let (sections, folds, traces) = structure(log_ref, view);
        // Lines that a filter hides get no gap row, so an excerpt's gaps get none either.
        let gaps = if view.is_filtered() { &[] } else { &log_ref.index.gaps[..] };
        let mut builder = LayoutBuilder {
            layout: Self::default(),
            view,
            shown,
            folds,
            traces,
            kept: kept(log_ref),
            gaps,
            next: 1,
            parents: Vec::new(),
        };
        let (mut closed_until, picks_lines) = (0, view.picks_lines());
        for (id, section) in sections.iter().enumerate() {
            if section.start <= closed_until || shown.count_in(section.start, section.end) == 0 {
                continue;
            }
            builder.close_sections_before(section.start);
            let open = is_section_open(section, view, picks_lines);
            builder.push(RowItem::Header { section: id, open }, section.key(), 1);
            if open {
                builder.parents.push((section.end, builder.layout.pieces.len() as u32 - 1));
                builder.next = builder.next.max(section.start + u32::from(section.titled_by_line));
            } else {
                (closed_until, builder.next) = (section.end, section.end + 1);
            }
        }
        builder.close_sections_before(shown.len() + 1);
        builder.layout
    }

    /// Adds a row for each shown line from `line` on.
    pub fn append_lines(&mut self, line: LineNo, shown: &LineSet) {
        let rows = shown.count_in(line, shown.len());
        let is_open_ended =
            |last: &LayoutPiece| last.depth == 0 && matches!(last.item, RowItem::Line { in_fold: false, .. });
        if rows > 0 && !self.pieces.last().is_some_and(is_open_ended) {
            let item = RowItem::Line { line, in_fold: false };
            self.pieces.push(LayoutPiece {
                item,
                key: RowKey::line(line),
                first_row: self.rows,
                depth: 0,
                parent: None,
            });
        }
        self.rows += rows;
    }

    pub fn rows(&self) -> u32 {
        self.rows
    }

    pub fn items(&self) -> impl Iterator<Item = RowItem> {
        self.pieces.iter().map(|piece| piece.item)
    }

    fn piece_at(&self, row: u32) -> Option<&LayoutPiece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.first_row <= row)].last()
    }

    /// Returns what a row shows, and how many sections enclose it.
    pub fn item(&self, row: u32, shown: &LineSet) -> (RowItem, u8) {
        let piece = self.piece_at(row).expect("a row of this layout");
        let RowItem::Line { line, in_fold } = piece.item else { return (piece.item, piece.depth) };
        let line = shown.select(shown.rank(line) + row - piece.first_row).unwrap_or(line);
        (RowItem::Line { line, in_fold }, piece.depth)
    }

    /// Returns the first line that a row covers.
    pub fn line_of(&self, row: u32, shown: &LineSet) -> LineNo {
        match self.item(row, shown).0 {
            RowItem::Line { line, .. } => line,
            _ => self.piece_at(row).map_or(1, |piece| piece.key.line),
        }
    }

    /// Returns the headers of the sections that enclose a row, outermost first.
    pub fn headers_above(&self, row: u32) -> Vec<(RowItem, u8)> {
        let parent = |piece: &LayoutPiece| piece.parent.map(|parent| &self.pieces[parent as usize]);
        let parents = std::iter::successors(self.piece_at(row).and_then(parent), |piece| parent(piece));
        let mut headers: Vec<(RowItem, u8)> = parents.map(|piece| (piece.item, piece.depth)).collect();
        headers.reverse();
        headers
    }

    /// Returns the row with this key, or else the one that covers its line, or else a neighbour.
    pub fn row_of(&self, key: RowKey, shown: &LineSet) -> u32 {
        let after = self.pieces.partition_point(|piece| piece.key <= key);
        let Some(piece) = self.pieces[..after].last() else { return 0 };
        match (piece.item, self.pieces.get(after)) {
            (_, Some(next)) if next.key.line == key.line && piece.key.line != key.line => next.first_row,
            (RowItem::Line { line, .. }, _) => piece.first_row + shown.rank(key.line) - shown.rank(line),
            (RowItem::Kept(line), _) if line != key.line => {
                self.pieces[..after]
                    .iter()
                    .rfind(|piece| !matches!(piece.item, RowItem::Kept(_)))
                    .unwrap_or(piece)
                    .first_row
            }
            _ => piece.first_row,
        }
    }
}
