//! Finds restarts by a change of process id, in a log that one process writes at a time.

use logpleat_model::LineNo;

use crate::read::index::{Index, LineReader};

/// The ids of this many evenly spaced records are read first.
const SAMPLES: u32 = 64;
/// With more ids than this among them, a process handles one job or connection.
const MAX_IDS: usize = 8;
/// This many records on each side of a change must agree on their id.
const STEADY_RECORDS: usize = 15;

fn process_id(reader: &mut LineReader, line: LineNo) -> Option<String> {
    let id = |record: &crate::read::record::Record| {
        Some(record.fields.iter().find(|field| field.key == "pid")?.value.raw.to_owned())
    };
    reader.with_record(line, id).ok()?
}

/// Returns the first line of each process after the first. It is empty if the lines of processes interleave.
pub fn changes(index: &Index) -> Vec<LineNo> {
    let (mut reader, last) = (index.reader(), index.columns.len());
    if !index.shapes.all.iter().any(|shape| shape.fields.iter().any(|field| field.0 == "pid")) {
        return Vec::new();
    }
    let mut id_from = |line: LineNo| {
        index.records(line..=last).take(STEADY_RECORDS).find_map(|line| Some((line, process_id(&mut reader, line)?)))
    };
    let samples: Vec<(LineNo, String)> =
        (1..=last).step_by(last.div_ceil(SAMPLES) as usize).filter_map(&mut id_from).collect();
    let stretches: Vec<&[(LineNo, String)]> = samples.chunk_by(|one, next| one.1 == next.1).collect();
    let ids: foldhash::HashSet<&String> = samples.iter().map(|sample| &sample.1).collect();
    if ids.len() != stretches.len() || ids.len() > MAX_IDS {
        return Vec::new();
    }
    let change = |pair: &[&[(LineNo, String)]]| {
        let ((mut low, old), mut high) = (pair[0].last()?.clone(), pair[1][0].0);
        while low + 1 < high {
            let middle = low.midpoint(high);
            if id_from(middle)?.1 == old { low = middle } else { high = middle }
        }
        let (start, new) = id_from(high)?;
        let mut agree = |lines: Vec<LineNo>, id: &str| {
            lines.len() == STEADY_RECORDS
                && lines.into_iter().all(|line| id_from(line).is_none_or(|(at, own)| at != line || own == id))
        };
        let is_steady = agree(index.records(1..=start - 1).rev().take(STEADY_RECORDS).collect(), &old)
            && agree(index.records(start..=last).take(STEADY_RECORDS).collect(), &new);
        is_steady.then_some(start)
    };
    stretches.windows(2).map(change).collect::<Option<_>>().unwrap_or_default()
}
