//! Records what the sender's view makes of the whole log, so that an excerpt's recipient is shown the same.

use logpleat_model::{LineNo, Pipeline, View};

use super::{summary::Mask, writer::is_long};
use crate::{
    explore::{
        query::LineSet,
        stats::StatsJob,
        view::{LogRef, PickedLines, ShownLines, ViewLines},
    },
    read::{
        index::{DigestTable, DigestView, Index},
        source::ReadError,
    },
};

pub struct SentView {
    /// The members that do not depend on which lines are picked.
    common: DigestView,
    /// The lines that pass the filters, without those that are shown in spite of them.
    passing: LineSet,
    stretches: Vec<(LineNo, LineNo)>,
    /// If the log is an excerpt itself, how many passing lines each of its gaps has.
    absent: Vec<u32>,
}

impl SentView {
    /// `sent` is the view as the link has it. Returns `None` if that has lost a filter, or if the log is an excerpt
    /// that does not know what the filters leave.
    pub fn new(
        [original, masked]: [LogRef; 2],
        lines: ViewLines,
        sent: &View,
        max_rows: usize,
        mask: Mask,
    ) -> Result<Option<Self>, ReadError> {
        let (ViewLines { view, shown, hits, stretches, .. }, index) = (lines, original.index);
        let has_filters = !view.filter.only_new && view.criteria() == sent.criteria();
        let Some(absent) = index.absent_lines(&view).filter(|_| has_filters) else { return Ok(None) };
        let passing = |view: View| ShownLines::complete(&view, original).map(|shown| shown.lines);
        let own_hits = hits.map(|hits| (Pipeline::split(&sent.search).0.to_owned(), hits.count()));
        let mut common = match index.gaps.is_empty() {
            true => DigestView { hits: own_hits, ..DigestView::default() },
            false => index.senders_view(&view).cloned().unwrap_or_default(),
        };
        common.filter = sent.filter_fragment();
        if let Some(pipeline) = sent.pipeline().filter(|pipeline| !pipeline.is_chart && index.gaps.is_empty()) {
            let mut table = StatsJob::new(pipeline.clone(), None).complete(masked, &passing(view.filters())?)?;
            let notes = table.notes.iter().map(|note| mask(note)).collect();
            table.arrange(&Pipeline { limit: None, ..pipeline.clone() });
            table.rows.truncate(max_rows);
            table.rows.iter_mut().flat_map(|row| row.keys.iter_mut().flatten()).for_each(|key| *key = mask(key));
            table.notes = notes;
            common.table = Some(DigestTable::new(table, &pipeline));
        }
        let passing =
            if view.expanded.is_empty() { shown } else { passing(View { context: view.context, ..view.filters() })? };
        Ok(Some(Self { common, passing, stretches, absent }))
    }

    /// With `clips`, long lines lose their middles.
    pub fn restricted(&self, index: &Index, picked: &PickedLines, clips: bool) -> DigestView {
        let (passing, mut old_gaps) = (&self.passing, index.gaps.iter().zip(&self.absent).peekable());
        let mut count_absent = |(start, end): (LineNo, LineNo)| {
            let inside = std::iter::from_fn(|| old_gaps.next_if(|(gap, _)| gap.end <= end));
            passing.count_in(start, end) + inside.map(|(_, lines)| lines).sum::<u32>()
        };
        let gaps: Vec<(LineNo, LineNo)> = picked.gaps(index.columns.len()).collect();
        let mut absent: Vec<u32> = gaps.iter().copied().map(&mut count_absent).collect();
        let is_whole = |&(start, end): &(LineNo, LineNo)| {
            let later = gaps.iter().zip(&absent).skip(gaps.partition_point(|gap| gap.1 < start));
            picked.overlaps(start, end) && later.take_while(|(gap, _)| gap.0 <= end).all(|(_, &lines)| lines == 0)
        };
        let folds = self.stretches.iter().copied().filter(is_whole).collect();
        let mut runs = vec![0];
        for line in picked.lines() {
            runs.extend((passing.contains(line) != (runs.len() % 2 == 1)).then_some(0));
            *runs.last_mut().expect("a run") += 1;
        }
        if self.common.filter.is_empty() {
            (runs, absent) = Default::default();
        }
        let is_clipped = |line: LineNo| passing.contains(line) && is_long(index.columns.bytes(line).count());
        let clipped = self.common.clipped || (clips && picked.lines().any(is_clipped));
        DigestView { runs, absent, folds, clipped, ..self.common.clone() }
    }
}
