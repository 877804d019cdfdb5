//! Keeps the groups that come first in a pipeline's order, and counts the rest together.

use std::collections::BTreeMap;

use logpleat_model::{Aggregate, Pipeline, StatsRow, sort_with};

const MAX_GROUPS: usize = 10_000;
/// A chart has a row in each slice for each group, so it keeps fewer.
const MAX_SERIES: usize = 40;

#[derive(Default)]
pub struct Leaders {
    /// The rows of each group. The one that comes first in the order, which in a chart is the peak, is first.
    groups: Vec<Vec<StatsRow>>,
    /// By the slice of the axis.
    others: BTreeMap<usize, StatsRow>,
    pub count: u32,
}

impl Leaders {
    /// Adds whole groups, each with at least one row.
    pub fn extend(&mut self, pipeline: &Pipeline, groups: impl Iterator<Item = Vec<StatsRow>>) {
        let (most, order) = (if pipeline.is_chart { MAX_SERIES } else { MAX_GROUPS }, pipeline.row_order());
        let mut groups = groups.peekable();
        while groups.peek().is_some() {
            for mut rows in groups.by_ref().take(most) {
                sort_with(&mut rows, &order);
                self.groups.push(rows);
                self.count += 1;
            }
            sort_with(&mut self.groups, |one, other| order(&one[0], &other[0]));
            for row in self.groups.split_off(self.groups.len().min(most)).into_iter().flatten() {
                self.add_to_others(pipeline, &row);
            }
        }
    }

    fn add_to_others(&mut self, pipeline: &Pipeline, row: &StatsRow) {
        let other = self.others.entry(row.bin).or_insert_with(|| StatsRow {
            keys: vec![None; row.keys.len()],
            is_other: true,
            values: vec![None; row.values.len()],
            ..*row
        });
        other.line = other.line.min(row.line);
        for ((known, value), measure) in other.values.iter_mut().zip(&row.values).zip(&pipeline.measures) {
            let both = known.iter().chain(value).copied();
            *known = match measure.function {
                Aggregate::Count | Aggregate::Share | Aggregate::Sum => both.reduce(|sum, value| sum + value),
                Aggregate::Min => both.reduce(f64::min),
                Aggregate::Max => both.reduce(f64::max),
                Aggregate::Distinct | Aggregate::Mean | Aggregate::Permille(_) => None,
            };
        }
    }

    pub fn into_rows(self) -> Vec<StatsRow> {
        self.groups.into_iter().flatten().chain(self.others.into_values()).collect()
    }
}
