//! Finds the first place where one run prints something that the other never does.

use logpleat_model::{Divergence, LineNo};

use super::{BAD, GOOD, NewLines, RunPair, merged_patterns::MergedPatterns};
use crate::{
    analysis::pattern::PatternId,
    read::{source::ReadError, text},
};

const MAX_TEXT_BYTES: usize = 200;

pub fn find(runs: RunPair, merged: &MergedPatterns, new_lines: &NewLines) -> Result<Option<Divergence>, ReadError> {
    let worded_patterns = || (0..merged.lines_by_run.len() as PatternId).filter(|&id| merged.has_words(id));
    let first_unique_line = |run: usize| {
        worded_patterns()
            .filter(|&id| merged.is_only_in(id, run))
            .map(|id| merged.lines_by_run[id as usize][run].first)
            .min()
    };
    // Finds the other run's line that corresponds to `line`. It starts after the patterns that both runs have once and
    // that come before `line`, in whatever order.
    let counterpart = |run: usize, line: LineNo| {
        let anchors = worded_patterns()
            .map(|id| merged.lines_by_run[id as usize])
            .filter(|runs| runs.iter().all(|run| run.count == 1));
        let before = anchors.filter(|runs| runs[run].first < line).map(|runs| (runs[run].first, runs[1 - run].first));
        let (own_from, from) = before.fold((0, 0), |last, next| (last.0.max(next.0), last.1.max(next.1)));
        let records = |run: usize, from: LineNo| {
            let index = runs[run].index;
            (from + 1..=index.columns.len()).filter(move |&line| index.columns.record_shape(line).is_some()).map(
                move |line| (line, merged.pattern(run, index, line).filter(|&id| !merged.has_equivalent[id as usize])),
            )
        };
        // From there, the records that match one for one are skipped.
        let mut own = records(run, own_from).take_while(|record| record.0 < line);
        records(1 - run, from).find(|other| own.next().is_none_or(|own| own.1 != other.1)).map(|other| other.0)
    };
    let new = first_unique_line(BAD).into_iter().chain(new_lines.lines.first().copied()).min();
    let by_new = new.map(|line| [counterpart(BAD, line), Some(line)]);
    let by_gone = first_unique_line(GOOD).map(|line| [Some(line), counterpart(GOOD, line)]);
    let Some(lines) = by_new.into_iter().chain(by_gone).min_by_key(|lines| lines[BAD].unwrap_or(LineNo::MAX)) else {
        return Ok(None);
    };
    let quoted = |run: usize| {
        let read = |line: LineNo| {
            runs[run].index.reader().with_record(line, |record| {
                let message = if record.message.raw.is_empty() { record.body.into() } else { record.plain_message() };
                (line, text::on_one_line(&text::shorten(message.trim(), MAX_TEXT_BYTES)))
            })
        };
        lines[run].map(read).transpose()
    };
    Ok(Some(Divergence { bad: quoted(BAD)?, good: quoted(GOOD)? }))
}
