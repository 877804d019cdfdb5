//! `logpleat stats`, as a table, JSON or CSV.

use std::io::Write;

use clap::Args;
use console::{Alignment, measure_text_width, pad_str};
use logpleat_engine::Log;
use logpleat_model::{AxisKind, ParseOptions, Pipeline, StatsRow, StatsTable, Unit, format, report};
use serde::Serialize;
use serde_json::Value;

use crate::{
    error::CliError,
    input::{InputArgs, NamedLog},
    mask_args::MaskArgs,
    output, terminal,
};

/// A key is never cut shorter than this to fit a terminal.
const MIN_KEY_WIDTH: usize = 12;
const GAP: &str = "  ";

#[derive(Args)]
pub struct StatsArgs {
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Print CSV instead of a table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// A query, a bar, and what to compute
    #[arg(allow_hyphen_values = true, value_parser = parse_query)]
    query: StatsQuery,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

pub fn run(arguments: &StatsArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let [NamedLog { log, name, .. }] = arguments.masking.mask_if_asked([NamedLog::read(
        &arguments.input.files,
        options,
        arguments.masking.purpose(),
    )?])?;
    let StatsQuery { filter, mut pipeline } = arguments.query.clone();
    log.unit_note(&filter).iter().for_each(|note| crate::output::note(note));
    let mut table = log.stats(&filter, &pipeline).map_err(CliError::reading(&name))?;
    if pipeline.is_chart {
        chart_as_table(&log, &mut table, &mut pipeline);
    }
    if arguments.json {
        return Ok(output::write_json(out, &StatsReport::new(table, &pipeline))?);
    }
    table.notes.iter().for_each(|note| output::note(note));
    Ok(out.write_all(if arguments.csv { table.csv(&pipeline) } else { text(&table, &pipeline) }.as_bytes())?)
}

/// A query, and the pipeline after it.
#[derive(Clone)]
struct StatsQuery {
    filter: String,
    pipeline: Pipeline,
}

/// The bar may be left out if there is no query before it.
fn parse_query(text: &str) -> Result<StatsQuery, String> {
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
fn chart_as_table(log: &Log, table: &mut StatsTable, pipeline: &mut Pipeline) {
    let (kind, axis) = table.own_axis.take().map_or_else(|| log.linear_axis(), |axis| (AxisKind::Lines, axis));
    pipeline.keys.insert(0, if kind.is_time() { "time" } else { "line" }.to_owned());
    for row in &mut table.rows {
        let start = axis.time(row.bin as f64 / StatsTable::CHART_BINS as f64);
        let time =
            || format!("{}{}{}", log.progress().clock.date(start, true), format::clock(start), format::fraction(start));
        row.keys.insert(0, Some(if kind.is_time() { time() } else { start.to_string() }));
    }
}

#[derive(Serialize)]
struct StatsReport {
    version: u32,
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    units: Vec<Unit>,
    approximate: Vec<bool>,
    records: u32,
    notes: Vec<String>,
}

impl StatsReport {
    fn new(table: StatsTable, pipeline: &Pipeline) -> Self {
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

/// Keys are aligned left, and numbers right. On a terminal, keys are cut so that the numbers stay on their row.
fn text(table: &StatsTable, pipeline: &Pipeline) -> String {
    let (rows, keys) = (table.cells(pipeline), pipeline.keys.len());
    let mut widths: Vec<usize> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| measure_text_width(&row[at])).max().unwrap_or(0)).collect();
    for key in 0..keys {
        let total = widths.iter().sum::<usize>() + GAP.len() * (widths.len() - 1);
        let excess = terminal::width().map_or(0, |width| total.saturating_sub(width));
        widths[key] = widths[key].saturating_sub(excess).max(MIN_KEY_WIDTH.min(widths[key]));
    }
    let pad = |(at, cell): (usize, &String)| {
        let ellipsis = (measure_text_width(cell) > widths[at]).then_some("…");
        pad_str(cell, widths[at], if at < keys { Alignment::Left } else { Alignment::Right }, ellipsis).into_owned()
    };
    let mut lines =
        rows.iter().map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join(GAP).trim_end().to_owned());
    let heading = lines.next().map(|heading| terminal::heading(&heading));
    heading.into_iter().chain(lines).map(|line| line + "\n").collect()
}
