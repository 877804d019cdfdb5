//! What the sender's view made of an excerpt's lines. The recipient could not work this out, because a filter or a fold
//! may depend on lines that are left out.
//!
//! Links store these types, so a member may be added but never changed. docs/links.md describes them.

use logpleat_model::{LineNo, Pipeline, StatsRow, StatsTable, Unit, View};
use serde::{Deserialize, Serialize};

use super::{Index, digest::is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DigestView {
    /// The [`View::filter_fragment`] that all of this holds for.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: String,
    /// How many of the excerpt's lines pass the filter, and how many then do not, by turns.
    #[serde(skip_serializing_if = "is_default")]
    pub runs: Vec<u32>,
    /// For each gap, how many of its lines pass the filter.
    #[serde(skip_serializing_if = "is_default")]
    pub absent: Vec<u32>,
    /// The first and last line of each stretch whose passing lines are all in the excerpt, sorted.
    #[serde(skip_serializing_if = "is_default")]
    pub folds: Vec<(LineNo, LineNo)>,
    /// The query in the search box, and how many hits it has in the whole log.
    #[serde(skip_serializing_if = "is_default")]
    pub hits: Option<(String, u32)>,
    /// Some passing line has lost its middle.
    #[serde(skip_serializing_if = "is_default")]
    pub clipped: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<DigestTable>,
}

/// The keys, the values and the line of a [`StatsRow`].
type DigestRow = (Vec<Option<String>>, Vec<Option<f64>>, LineNo);

/// The first rows of the sender's breakdown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DigestTable {
    columns: Vec<String>,
    units: Vec<Unit>,
    approximate: Vec<bool>,
    records: u32,
    groups: u32,
    notes: Vec<String>,
    rows: Vec<DigestRow>,
}

impl Index {
    /// Returns what an excerpt's sender knew, if `view` has the sender's filters.
    pub fn senders_view(&self, view: &View) -> Option<&DigestView> {
        let sent = self.digest.as_ref()?.view.as_ref().filter(|_| !self.gaps.is_empty())?;
        (!view.filter.only_new && sent.filter == view.filter_fragment()).then_some(sent)
    }

    /// Returns how many lines of each gap pass the view's filters, if that is known.
    pub fn absent_lines(&self, view: &View) -> Option<Vec<u32>> {
        let lengths = self.gaps.iter().map(|gap| gap.end - gap.start + 1);
        if !view.is_filtered() || self.gaps.is_empty() {
            return Some(lengths.collect());
        }
        let counts = self.senders_view(view)?.absent.iter().copied().chain(std::iter::repeat(0));
        Some(lengths.zip(counts).map(|(length, count)| count.min(length)).collect())
    }
}

impl DigestView {
    /// Returns the ranges of an excerpt's lines that pass the filter. They may span gaps.
    pub fn passing_ranges(&self, index: &Index) -> Vec<(LineNo, LineNo)> {
        let (mut gaps, mut next) = (index.gaps.iter().peekable(), 1_u32);
        let mut advance = |lines: u32| {
            let start = next;
            next = next.saturating_add(lines);
            while let Some(gap) = gaps.next_if(|gap| gap.start < next) {
                next = next.saturating_add(gap.end - gap.start + 1);
            }
            (start, next - 1)
        };
        self.runs.iter().map(|&lines| advance(lines)).collect::<Vec<_>>().into_iter().step_by(2).collect()
    }
}

impl DigestTable {
    pub fn new(table: StatsTable, pipeline: &Pipeline) -> Self {
        let StatsTable { units, is_approximate: approximate, rows, records, groups, notes, .. } = table;
        let rows = rows.into_iter().filter(|row| !row.is_other).map(|row| (row.keys, row.values, row.line)).collect();
        Self { columns: pipeline.columns(), units, approximate, records, groups, notes, rows }
    }

    /// Returns the table if it answers `pipeline`. Anyone can write a link, so its sizes are checked.
    pub fn answer(&self, pipeline: &Pipeline) -> Option<StatsTable> {
        let Self { columns, units, approximate: is_approximate, records, groups, notes, rows } = self.clone();
        let (keys, measures) = (pipeline.keys.len(), pipeline.measures.len());
        let fits = !pipeline.is_chart
            && columns == pipeline.columns()
            && [units.len(), is_approximate.len()] == [measures; 2]
            && rows.iter().all(|row| (row.0.len(), row.1.len()) == (keys, measures));
        let rows = rows.into_iter().map(|(keys, values, line)| StatsRow { keys, values, line, ..StatsRow::default() });
        fits.then(|| StatsTable {
            units,
            is_approximate,
            rows: rows.collect(),
            records,
            groups,
            notes,
            ..StatsTable::default()
        })
    }
}
