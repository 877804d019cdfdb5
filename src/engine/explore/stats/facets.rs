//! The patterns, errors, fields and histogram of the filtered records.

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{ExploreScope, Facets, LineNo, Millis, Occurrences, Pattern, SortOn};

use super::differences;
use crate::{
    analysis::{
        Analysis,
        errors::SPARKLINE_BINS,
        pattern::{PatternId, slots},
        timeline::Histogram,
    },
    explore::query::LineSet,
    read::{index::Index, source::ReadError},
};

const MAX_PATTERNS: usize = 600;

/// The lines that each list counts. A list ignores the filters that its own entries set, or else one click would empty it.
pub struct FacetLines<'a> {
    pub shown: &'a LineSet,
    pub for_patterns: &'a LineSet,
    pub for_errors: &'a LineSet,
}

fn add(occurrences: &mut Occurrences, line: LineNo, time: Option<Millis>, last_line: LineNo) {
    if occurrences.count == 0 {
        (occurrences.lines.0, occurrences.sparkline) = (line, vec![0; SPARKLINE_BINS]);
    }
    (occurrences.count, occurrences.lines.1) = (occurrences.count + 1, line);
    if let Some(time) = time {
        occurrences.times = Some(occurrences.times.map_or((time, time), |(from, to)| (from.min(time), to.max(time))));
    }
    occurrences.sparkline[(u64::from(line - 1) * SPARKLINE_BINS as u64 / u64::from(last_line)) as usize] += 1;
}

pub fn facets(
    index: &Index,
    analysis: &Analysis,
    lines: FacetLines,
    scope: &ExploreScope,
) -> Result<Facets, ReadError> {
    let (columns, patterns, last) = (&index.columns, &analysis.patterns, index.columns.len());
    let (mut by_pattern, mut by_error) =
        (vec![Occurrences::default(); patterns.all.len()], HashMap::<usize, Occurrences>::default());
    let (mut shown_counts, mut whole_sparklines) =
        (vec![0; patterns.all.len()], vec![[0; SPARKLINE_BINS]; patterns.all.len()]);
    let mut histogram = scope.axis.clone().map(|(kind, axis)| Histogram::new(index, kind, axis));
    columns.for_each_line(1..=last, |line, meta, time| {
        let Some(pattern) = patterns.of_meta(meta).map(|id| id as usize) else { return };
        let time = time.filter(|_| analysis.has_clock());
        whole_sparklines[pattern][(u64::from(line - 1) * SPARKLINE_BINS as u64 / u64::from(last)) as usize] += 1;
        if lines.for_patterns.contains(line) {
            add(&mut by_pattern[pattern], line, time, last);
        }
        if lines.for_errors.contains(line)
            && let Some(group) =
                analysis.errors.id_of(index, line).filter(|&group| analysis.errors.all[group].is_error())
        {
            add(by_error.entry(group).or_default(), line, time, last);
        }
        if lines.shown.contains(line) {
            shown_counts[pattern] += 1;
            histogram.iter_mut().for_each(|histogram| histogram.add(line, meta, time));
        }
    });
    let is_message = |id: PatternId| patterns.template(id, &index.shapes, "").contains(char::is_alphanumeric);
    let mut listed: Vec<(PatternId, Occurrences)> =
        (0..).zip(by_pattern).filter(|(id, found)| found.count > 0 && is_message(*id)).collect();
    listed.sort_on(|(_, found)| Reverse(found.count));
    let describe = |(id, found): (PatternId, Occurrences)| {
        let entry = patterns.get(id);
        let (example, sparkline) = (patterns.example(id, &index.shapes), whole_sparklines[id as usize].to_vec());
        (
            Pattern {
                example,
                level: entry.level,
                count: entry.count,
                first: entry.first,
                last: entry.last,
                times: None,
                rhythm: None,
                sparkline,
            },
            found,
        )
    };
    let mut errors: Vec<(LineNo, Occurrences)> =
        by_error.into_iter().map(|(group, found)| (analysis.errors.all[group].first, found)).collect();
    errors.sort_on(|(first, found)| (Reverse(found.count), *first));

    let records = |is_shown: bool| index.records(1..=last).filter(move |&line| lines.shown.contains(line) == is_shown);
    let inside: u32 = shown_counts.iter().sum();
    let counts = [inside, patterns.all.iter().map(|pattern| pattern.count).sum::<u32>().saturating_sub(inside)];
    let samples = [(true, counts[0]), (false, counts[1])]
        .map(|(is_shown, count)| slots::sample(index, records(is_shown), count, 1, last));
    let mut reader = index.reader();
    Ok(Facets {
        pattern_count: listed.len() as u32,
        patterns: listed.into_iter().take(MAX_PATTERNS).map(describe).collect(),
        errors,
        fields: slots::summarize(&mut reader, patterns, &samples[0], inside, true)?,
        bins: histogram.map(|histogram| histogram.chart.bins).unwrap_or_default(),
        differences: differences::find(&mut reader, patterns, &scope.view, &shown_counts, &samples)?,
        is_sampled: samples.iter().zip(counts).any(|(sample, count)| sample.len() < count as usize),
    })
}
