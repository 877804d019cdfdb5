//! Builds the search's pipeline by clicks.

use leptos::prelude::*;
use logpleat_model::{Aggregate, Measure, Pipeline};

use super::Pane;

impl Pane {
    pub fn set_pipeline(self, pipeline: Option<Pipeline>) {
        self.refilter(|view| view.set_pipeline(pipeline.as_ref()));
    }

    /// Edits the pipeline, which starts as a count. The order is dropped if its column is.
    pub fn edit_pipeline(self, edit: impl FnOnce(&mut Pipeline)) {
        let counts = [Aggregate::Count, Aggregate::Share].map(|function| Measure::new(function, ""));
        let mut pipeline = self
            .view
            .read_untracked()
            .pipeline()
            .unwrap_or(Pipeline { measures: counts.into(), ..Pipeline::default() });
        edit(&mut pipeline);
        pipeline.measures.truncate(Pipeline::MAX_MEASURES);
        let columns = pipeline.columns();
        pipeline.sort.take_if(|(column, _)| !columns.contains(column));
        self.set_pipeline((!pipeline.measures.is_empty()).then_some(pipeline));
    }

    /// Groups by a key, or stops doing so. A third key replaces the second, and a chart has only one.
    pub fn toggle_group(self, key: &str) {
        self.edit_pipeline(|pipeline| match pipeline.keys.iter().position(|known| known == key) {
            Some(at) => _ = pipeline.keys.remove(at),
            None => {
                pipeline.keys.truncate(if pipeline.is_chart { 0 } else { Pipeline::MAX_KEYS - 1 });
                pipeline.keys.push(key.to_owned());
            }
        });
    }

    /// Adds measures to the table. A chart becomes a table.
    pub fn add_measures(self, key: &str, functions: &[Aggregate]) {
        self.edit_pipeline(|pipeline| {
            pipeline.is_chart = false;
            for measure in functions.iter().map(|&function| Measure::new(function, key)) {
                if !pipeline.measures.contains(&measure) {
                    pipeline.measures.push(measure);
                }
            }
        });
    }

    /// Charts a measure, split by the table's first key.
    pub fn chart(self, measure: Measure) {
        self.edit_pipeline(|pipeline| {
            pipeline.keys.truncate(1);
            (pipeline.is_chart, pipeline.measures, pipeline.limit) = (true, vec![measure], None);
        });
    }
}
