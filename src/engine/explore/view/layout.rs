//! Orders the rows of a view. A [`RowLayout`] has one piece for each header, fold and range of lines, so its size does
//! not depend on the number of lines.

use logpleat_model::{FoldDefault, Folds, LineNo, RowKey, Section, View};

use super::{
    LogRef,
    stretches::{self, Stretch, stretch_at},
};
use crate::{
    analysis::fold::{Block, block_at},
    explore::query::LineSet,
    read::index::Gap,
};

/// If the filter leaves fewer lines than this in a block, they are shown unfolded.
const MIN_FOLDED_LINES: u32 = 3;
/// An open stretch of fewer lines is read at a glance, and needs no list of its patterns.
const MIN_LINES_WITH_LIST: u32 = 20;
const MAX_LISTED_PATTERNS: usize = 12;

/// What one row shows. The numbers are indices into the view's stretches, and the log's sections, blocks and gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowItem {
    Header {
        section: usize,
        open: bool,
    },
    Stretch {
        stretch: usize,
        open: bool,
    },
    /// One of the patterns that are listed under an open stretch.
    Pattern {
        stretch: usize,
        nth: u8,
    },
    Block {
        block: usize,
        open: bool,
    },
    /// The part of a gap from `start` on, and how many of its lines pass the filter if that is known.
    Gap {
        gap: usize,
        start: LineNo,
        lines: Option<u32>,
    },
    /// A line that stays visible under the closed block that contains it.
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
    pub has_closed_rows: bool,
}

/// The sections and blocks that a view uses.
fn structure<'a>(log_ref: LogRef<'a>, view: &View) -> (&'a [Section], &'a [Block]) {
    log_ref.analysis.filter(|_| !view.raw).map_or((&[], &[]), |analysis| (analysis.sections(), &analysis.blocks))
}

fn kept(log_ref: LogRef<'_>) -> &[LineNo] {
    log_ref.analysis.map_or(&[], |analysis| &analysis.kept_lines)
}

fn is_section_open(section: &Section, view: &View, picks_lines: bool) -> bool {
    view.folds.is_open(section.key(), section.suggested_open || picks_lines)
}

/// A block that starts a stretch would have the stretch's key, so it does not fold.
fn is_folded(block: &Block, stretches: &[Stretch], shown: &LineSet) -> bool {
    shown.count_in(block.start, block.end) >= MIN_FOLDED_LINES
        && stretch_at(stretches, block.start).is_none_or(|stretch| stretch.start < block.start)
}

/// Returns the closed stretch that hides a row.
pub fn closed_stretch<'a>(log_ref: LogRef, view: &View, stretches: &'a [Stretch], key: RowKey) -> Option<&'a Stretch> {
    let (sections, blocks) = structure(log_ref, view);
    let section =
        sections.get(sections.partition_point(|section| section.key() < key)).filter(|section| section.key() == key);
    stretch_at(stretches, key.line).filter(|stretch| {
        stretch.key() != key
            && section.is_none_or(|section| stretch.contains(section))
            && !stretch.is_open(&view.folds, blocks)
    })
}

/// Returns the closed sections and folds that hide a row.
pub fn closed_ancestors(
    log_ref: LogRef,
    view: &View,
    stretches: &[Stretch],
    shown: &LineSet,
    key: RowKey,
) -> Vec<RowKey> {
    let (sections, blocks) = structure(log_ref, view);
    let own_stretch = stretch_at(stretches, key.line).filter(|stretch| stretch.key() == key);
    let hides = |section: &&Section| {
        let is_title_line = section.titled_by_line && section.start == key.line;
        section.contains(key.line)
            && section.key() < key
            && !is_title_line
            && !own_stretch.is_some_and(|stretch| stretch.contains(section))
            && !is_section_open(section, view, view.picks_lines())
    };
    let is_kept = key == RowKey::line(key.line) && kept(log_ref).binary_search(&key.line).is_ok();
    let block = block_at(blocks, key.line).filter(|block| !is_kept && is_folded(block, stretches, shown));
    let block =
        block.map(|block| RowKey::fold(block.start)).filter(|&own| own < key && !view.folds.is_open(own, false));
    let stretch = closed_stretch(log_ref, view, stretches, key).map(Stretch::key);
    sections.iter().filter(hides).map(Section::key).chain(stretch).chain(block).collect()
}

/// Returns the view's folds with every section open.
pub fn with_open_sections(log_ref: LogRef, view: &View) -> Folds {
    let mut folds = view.folds.clone();
    structure(log_ref, view).0.iter().for_each(|section| folds.set_open(section.key(), true));
    folds
}

/// How many rows there are with every section open and every fold closed.
pub fn folded_rows(log_ref: LogRef) -> u32 {
    let view = View { folds: with_open_sections(log_ref, &View::default()), ..View::default() };
    let mut shown = super::ShownLines::new(&view, log_ref);
    shown.update(log_ref, &Default::default());
    let shown = shown.with_rows(false);
    RowLayout::new(log_ref, &view, &stretches::find(log_ref, &view, shown), shown).rows()
}

/// Lays rows out in line order. Each `_before` method handles one kind of item up to a line, and passes the lines
/// between those items to the next: sections, stretches, gaps, blocks, and then plain lines.
struct LayoutBuilder<'a> {
    layout: RowLayout,
    log_ref: LogRef<'a>,
    view: &'a View,
    shown: &'a LineSet,
    stretches: &'a [Stretch],
    blocks: &'a [Block],
    /// The gaps that have no row yet, last first, each with its index and its number of passing lines.
    gaps: Vec<(usize, &'a Gap, u32)>,
    /// The first line that has not been laid out.
    next: LineNo,
    /// The last line of the latest closed section or stretch.
    hidden_until: LineNo,
    /// The last line of the open stretch that `next` lies in.
    open_until: Option<LineNo>,
    /// The open sections that enclose `next`: the last line and the piece index of each.
    parents: Vec<(LineNo, u32)>,
}

impl<'a> LayoutBuilder<'a> {
    fn push(&mut self, item: RowItem, key: RowKey, rows: u32) {
        let (first_row, depth) = (self.layout.rows, self.parents.len() as u8);
        self.layout.has_closed_rows |= matches!(
            item,
            RowItem::Header { open: false, .. }
                | RowItem::Stretch { open: false, .. }
                | RowItem::Block { open: false, .. }
        );
        self.layout.pieces.push(LayoutPiece {
            item,
            key,
            first_row,
            depth,
            parent: self.parents.last().map(|parent| parent.1),
        });
        self.layout.rows += rows;
    }

    fn push_lines_before(&mut self, stop: LineNo, in_block: bool) {
        let rows = if self.next < stop { self.shown.count_in(self.next, stop - 1) } else { 0 };
        if rows > 0 {
            let in_fold = in_block || self.open_until.is_some();
            self.push(RowItem::Line { line: self.next, in_fold }, RowKey::line(self.next), rows);
        }
        self.next = self.next.max(stop);
    }

    fn push_blocks_before(&mut self, stop: LineNo) {
        let first = self.blocks.partition_point(|block| block.start < self.next);
        for (id, block) in self.blocks.iter().enumerate().skip(first).take_while(|(_, block)| block.start < stop) {
            if is_folded(block, self.stretches, self.shown) {
                self.push_lines_before(block.start, false);
                self.push_block(id, block);
            }
        }
        self.push_lines_before(stop, false);
    }

    fn push_block(&mut self, id: usize, block: &Block) {
        let (key, kept) = (RowKey::fold(block.start), kept(self.log_ref));
        let open = self.view.folds.is_open(key, false);
        self.push(RowItem::Block { block: id, open }, key, 1);
        if open {
            return self.push_lines_before(block.end + 1, true);
        }
        let kept = kept[kept.partition_point(|&line| line < block.start)..].iter();
        for &line in kept.take_while(|&&line| line <= block.end).filter(|&&line| self.shown.contains(line)) {
            self.push(RowItem::Kept(line), RowKey::line(line), 1);
        }
        self.next = block.end + 1;
    }

    fn push_gaps_before(&mut self, stop: LineNo) {
        while let Some((id, gap, lines)) = self.gaps.pop_if(|(_, gap, _)| gap.start < stop && self.next < stop) {
            // A closed section may hide the start of a gap, or all of it.
            let start = gap.start.max(self.next);
            if start <= gap.end {
                let rest = (lines == gap.end - gap.start + 1).then_some(gap.end - start + 1);
                let lines = (start == gap.start).then_some(lines).or(rest);
                self.push_blocks_before(start);
                self.push(RowItem::Gap { gap: id, start, lines }, RowKey::fold(start), 1);
                self.next = stop.min(gap.end + 1);
            }
        }
        self.push_blocks_before(stop);
    }

    fn next_stretch(&self) -> Option<(usize, &'a Stretch)> {
        let from = self.open_until.map_or(self.next, |end| end + 1);
        let id = self.stretches.partition_point(|stretch| stretch.start < from);
        Some((id, self.stretches.get(id)?))
    }

    fn push_stretches_before(&mut self, stop: LineNo) {
        loop {
            if let Some(end) = self.open_until.filter(|&end| end < stop) {
                self.push_gaps_before(end + 1);
                self.open_until = None;
            }
            let Some((id, stretch)) = self.next_stretch().filter(|(_, stretch)| stretch.start < stop) else { break };
            self.push_gaps_before(stretch.start);
            self.push_stretch(id, stretch);
        }
        self.push_gaps_before(stop);
    }

    fn push_stretch(&mut self, id: usize, stretch: &Stretch) {
        let open = stretch.is_open(&self.view.folds, self.blocks);
        self.push(RowItem::Stretch { stretch: id, open }, stretch.key(), 1);
        if !open {
            (self.hidden_until, self.next) = (stretch.end, stretch.end + 1);
            return;
        }
        self.open_until = Some(stretch.end);
        // A reader who unfolds everything wants the lines alone.
        let has_list = self.view.folds.default != FoldDefault::AllOpen
            && self.shown.count_in(stretch.start, stretch.end) >= MIN_LINES_WITH_LIST;
        let analysis = self.log_ref.analysis.filter(|_| has_list);
        let patterns =
            analysis.map_or(0, |analysis| stretch.tally(self.log_ref.index, analysis, self.shown).members.len());
        for nth in (0..patterns.min(MAX_LISTED_PATTERNS) as u8).filter(|_| patterns > 1) {
            self.push(RowItem::Pattern { stretch: id, nth }, RowKey::pattern(stretch.start, nth), 1);
        }
    }

    fn close_sections_before(&mut self, stop: LineNo) {
        while let Some(&(end, _)) = self.parents.last().filter(|parent| parent.0 < stop) {
            self.push_stretches_before(end + 1);
            self.parents.pop();
        }
        self.push_stretches_before(stop);
    }

    fn push_section(&mut self, id: usize, section: &Section, open: bool) {
        self.close_sections_before(section.start);
        if let Some((id, stretch)) = self.next_stretch().filter(|(_, stretch)| stretch.contains(section)) {
            self.push_stretch(id, stretch);
        }
        if section.start <= self.hidden_until {
            return;
        }
        self.push(RowItem::Header { section: id, open }, section.key(), 1);
        if open {
            self.parents.push((section.end, self.layout.pieces.len() as u32 - 1));
            self.next = self.next.max(section.start + u32::from(section.titled_by_line));
        } else {
            (self.hidden_until, self.next) = (section.end, section.end + 1);
        }
    }
}

impl RowLayout {
    /// `stretches` must be those of the view and its `shown` lines.
    pub fn new(log_ref: LogRef, view: &View, stretches: &[Stretch], shown: &LineSet) -> Self {
        let ((sections, blocks), picks_lines) = (structure(log_ref, view), view.picks_lines());
        let gaps = log_ref.index.gaps.iter().enumerate().zip(log_ref.index.absent_lines(view).unwrap_or_default());
        let gaps = gaps.map(|((id, gap), lines)| (id, gap, lines)).filter(|gap| gap.2 > 0).rev().collect();
        let (layout, hidden_until, open_until, parents) = Default::default();
        let mut builder = LayoutBuilder {
            layout,
            log_ref,
            view,
            shown,
            stretches,
            blocks,
            gaps,
            next: 1,
            hidden_until,
            open_until,
            parents,
        };
        for (id, section) in sections.iter().enumerate() {
            if section.start > builder.hidden_until && shown.count_in(section.start, section.end) > 0 {
                builder.push_section(id, section, is_section_open(section, view, picks_lines));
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
        let before = self.pieces.partition_point(|piece| piece.key.line < key.line);
        let mut on_line = self.pieces[before..].iter().take_while(|piece| piece.key.line == key.line);
        let exact = on_line.clone().find(|piece| piece.key == key);
        if let Some(piece) =
            exact.or_else(|| if key == RowKey::line(key.line) { on_line.last() } else { on_line.next() })
        {
            return piece.first_row;
        }
        match self.pieces[..before].iter().rfind(|piece| !matches!(piece.item, RowItem::Kept(_))) {
            Some(LayoutPiece { item: RowItem::Line { line, .. }, first_row, .. }) => {
                first_row + shown.rank(key.line) - shown.rank(*line)
            }
            piece => piece.map_or(0, |piece| piece.first_row),
        }
    }
}
