//! `logpleat stats`, as a table, JSON or CSV.

use logpleat_engine::Log;
use logpleat_model::{Pipeline, StatsRow, StatsTable, Unit, format, report};
use serde::Serialize;
use serde_json::Value;

/// A query, and the pipeline after it.
#[derive(Clone)]
pub struct StatsQuery {
    pub filter: String,
    pub pipeline: Pipeline,
}

/// The bar may be left out if there is no query before it.
pub fn parse_query(text: &str) -> Result<StatsQuery, String> {
    match (Pipeline::split(text), Pipeline::parse(text)) {
        ((filter, Some(pipeline)), _) => Ok(StatsQuery { filter: filter.to_owned(), pipeline }),
        (_, Ok(pipeline)) => Ok(StatsQuery { filter: String::new(), pipeline }),
        _ => {
            let after_bar = text.split_once('|').and_then(|(_, stages)| Pipeline::parse(stages).err());
            Err(Pipeline::error_in(text)
                .or(after_bar)
                .unwrap_or("Say what to compute, as in “level>=warn | count by pod”.".to_owned()))
        }
    }
}

/// Turns a chart into a table whose first key is the start of each slice.
pub fn chart_as_table(log: &Log, table: &mut StatsTable, pipeline: &mut Pipeline) {
    let (kind, axis) = log.linear_axis();
    pipeline.keys.insert(0, if kind.is_time() { "time" } else { "line" }.to_owned());
    for row in &mut table.rows {
        let start = axis.time(row.bin as f64 / StatsTable::CHART_BINS as f64);
        let time =
            || format!("{}{}{}", log.progress().clock.date(start, true), format::clock(start), format::fraction(start));
        row.keys.insert(0, Some(if kind.is_time() { time() } else { start.to_string() }));
    }
}

#[derive(Serialize)]
pub struct StatsReport {
    version: u32,
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    units: Vec<Unit>,
    approximate: Vec<bool>,
    records: u32,
    notes: Vec<String>,
}

impl StatsReport {
    pub fn new(table: StatsTable, pipeline: &Pipeline) -> Self {
        let keys = pipeline.keys.len();
        let number = |number: f64| {
            if number.fract() == 0.0 && number.abs() < 9e15 { Value::from(number as i64) } else { number.into() }
        };
        let cells = |row: &StatsRow| {
            let key =
                |at: usize| if row.is_other || row.keys[at].is_some() { row.label(at).into() } else { Value::Null };
            (0..keys).map(key).chain(row.values.iter().map(|value| value.map_or(Value::Null, number))).collect()
        };
        Self {
            version: report::VERSION,
            columns: pipeline.columns(),
            rows: table.rows.iter().map(cells).collect(),
            units: [vec![Unit::None; keys], table.units].concat(),
            approximate: [vec![false; keys], table.is_approximate].concat(),
            records: table.records,
            notes: table.notes,
        }
    }
}

/// Keys are aligned left, and numbers right.
pub fn text(table: &StatsTable, pipeline: &Pipeline) -> String {
    let rows = table.cells(pipeline);
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0)).collect();
    let pad = |(at, cell): (usize, &String)| {
        if at < pipeline.keys.len() { format!("{cell:<0$}", widths[at]) } else { format!("{cell:>0$}", widths[at]) }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n")
        .collect()
}
