//! Works a view out for the whole log at once, as an export needs it.

use logpleat_model::{LineNo, Section, View, format};

use super::{
    LogRef,
    filter::{self, Searches, ShownLines},
    layout::{RowItem, RowLayout},
    stretches::{self, Stretch},
};
use crate::{
    analysis::{
        fold::{Member, Tally, traces},
        pattern::Patterns,
    },
    explore::query::LineSet,
    read::{index::Index, source::ReadError},
};

/// A gap row would save nothing on fewer lines than this.
const MIN_GAP_LINES: u32 = 3;
const NAMED_PATTERNS: usize = 3;

pub struct ViewLines {
    pub view: View,
    /// The lines that pass the filters.
    pub shown: LineSet,
    /// The hits of the query in the search box, whether they are shown or not.
    pub hits: Option<LineSet>,
    /// The first and last line of each stretch, open or closed.
    pub stretches: Vec<(LineNo, LineNo)>,
    /// Sorted.
    pub closed: Vec<ClosedRange>,
}

/// A closed section or fold, and the sample lines that represent it.
pub struct ClosedRange {
    pub start: LineNo,
    pub end: LineNo,
    pub samples: Vec<LineNo>,
    pub note: String,
}

impl ViewLines {
    pub fn new(log_ref: LogRef, view: &View) -> Result<Self, ReadError> {
        let search = filter::start_search(&view.search, view, log_ref).map(|search| (view.search.clone(), search));
        let mut searches: Searches = search.into_iter().collect();
        let shown = ShownLines::complete_with(view, log_ref, &mut searches)?;
        let stretches = stretches::find(log_ref, view, shown.with_rows(view.raw));
        Ok(Self {
            closed: closed_rows(log_ref, view, &stretches, shown.with_rows(view.raw)),
            stretches: stretches.iter().map(|stretch| (stretch.start, stretch.end)).collect(),
            hits: searches.remove(&view.search).map(|search| search.hits),
            shown: shown.lines,
            view: view.clone(),
        })
    }
}

fn closed_rows(log_ref: LogRef, view: &View, stretches: &[Stretch], shown: &LineSet) -> Vec<ClosedRange> {
    let Some(analysis) = log_ref.analysis else { return Vec::new() };
    let kept = &analysis.kept_lines;
    let closed = |item: RowItem| match item {
        RowItem::Stretch { stretch, open: false } => {
            let stretch = &stretches[stretch];
            let note = format!(
                "part of a fold ({})",
                like_lines(stretch.tally(log_ref.index, analysis, shown), log_ref.index, &analysis.patterns)
            );
            Some(ClosedRange { start: stretch.start, end: stretch.end, samples: Vec::new(), note })
        }
        RowItem::Block { block, open: false } => {
            let (block, index) = (&analysis.blocks[block], log_ref.index);
            let mut samples =
                if block.is_document() { vec![block.start, block.end] } else { traces::key_lines(index, block) };
            samples.extend(
                kept[kept.partition_point(|&line| line < block.start)..].iter().take_while(|&&line| line <= block.end),
            );
            let note = if block.is_document() { "part of a document" } else { "the rest of the record" }.to_owned();
            Some(ClosedRange { start: block.start, end: block.end, samples, note })
        }
        RowItem::Header { section, open: false } => {
            let Section { start, end, .. } = analysis.sections()[section];
            // A section has a row only if one of its lines passes the filter.
            let samples = shown.nearest(start).into_iter().collect();
            Some(ClosedRange { start, end, samples, note: "in a closed section".to_owned() })
        }
        _ => None,
    };
    let is_selected =
        |closed: &ClosedRange| view.selection.is_some_and(|(start, end)| start > closed.start && end < closed.end);
    let saves_rows =
        |closed: &ClosedRange| shown.count_in(closed.start, closed.end) >= closed.samples.len() as u32 + MIN_GAP_LINES;
    RowLayout::new(log_ref, view, stretches, shown)
        .items()
        .filter_map(closed)
        .filter(|closed| saves_rows(closed) && !is_selected(closed))
        .collect()
}

/// Counts the leading patterns, and names each by its first line: `150 like line 7 every 8 s, 3 others`. The words hold
/// no log text, so they need no masking.
pub fn like_lines(tally: &Tally, index: &Index, patterns: &Patterns) -> String {
    let leading = tally.leading(index, patterns);
    let are_alike = |member: &&&Member| !index.shapes.get(patterns.get(member.pattern).shape).is_overflow;
    let (named, others) = leading.split_at(leading.iter().take(NAMED_PATTERNS).take_while(are_alike).count());
    let named = named.iter().map(|member| {
        let rhythm = member.gaps.rhythm().map(|rhythm| format!(" {}", format::rhythm(rhythm))).unwrap_or_default();
        format!("{} like line {}{rhythm}", format::number(member.count), patterns.get(member.pattern).first)
    });
    let others = (!others.is_empty()).then(|| format::count(others.iter().map(|member| member.count).sum(), "other"));
    if leading.is_empty() { "no message".to_owned() } else { named.chain(others).collect::<Vec<_>>().join(", ") }
}
