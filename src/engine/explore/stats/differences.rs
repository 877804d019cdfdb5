//! Finds the field values and patterns that are more common among the filtered records than among the rest.

use foldhash::HashMap;
use logpleat_model::{Difference, LineNo, Query, Term, View, sort_with};

use crate::{
    analysis::pattern::{Patterns, slots},
    read::{index::LineReader, source::ReadError},
};

const MAX_DIFFERENCES: usize = 8;
const MAX_PER_KEY: usize = 2;
const MIN_RECORDS: u32 = 3;
const MIN_SHARE: f64 = 0.1;
const MIN_RATIO: f64 = 1.5;
/// The G statistic that chance alone exceeds once in about 10,000 tries. It is high because many values are tried.
const MIN_G_STATISTIC: f64 = 15.0;
const MAX_TITLE_BYTES: usize = 120;

/// Returns both shares and the strength of a difference, unless it is small or could be chance. Each argument has the
/// number for the filtered records, and then that for the rest.
fn weigh(found: [u32; 2], totals: [u32; 2]) -> Option<([f64; 2], f64)> {
    let (counts, totals) = (found.map(f64::from), totals.map(f64::from));
    let (shares, pooled) =
        ([0, 1].map(|side| counts[side] / totals[side]), (counts[0] + counts[1]) / (totals[0] + totals[1]));
    let term =
        |observed: f64, expected: f64| if observed > 0.0 { 2.0 * observed * (observed / expected).ln() } else { 0.0 };
    let of_side = |side: usize| {
        term(counts[side], totals[side] * pooled) + term(totals[side] - counts[side], totals[side] * (1.0 - pooled))
    };
    let is_telling = found[0] >= MIN_RECORDS
        && shares[0] >= MIN_SHARE.max(shares[1] * MIN_RATIO)
        && of_side(0) + of_side(1) >= MIN_G_STATISTIC;
    is_telling.then_some((shares, shares[0] - shares[1]))
}

/// `shown_counts` has each pattern's filtered records. `samples` has lines of the filtered records, and of the rest.
pub fn find(
    reader: &mut LineReader,
    patterns: &Patterns,
    view: &View,
    shown_counts: &[u32],
    samples: &[Vec<LineNo>; 2],
) -> Result<Vec<Difference>, ReadError> {
    if samples.iter().any(Vec::is_empty) {
        return Ok(Vec::new());
    }
    // What the filter asks for is no news.
    let terms = view.filter_queries().filter_map(|(_, query)| Query::parse(query)).flat_map(|query| query.terms);
    let asked: Vec<String> =
        terms.filter_map(|term| if let Term::Field(test) = term { Some(test.key) } else { None }).collect();
    let mut counts = HashMap::<(String, String), [u32; 2]>::default();
    for (side, sample) in samples.iter().enumerate() {
        for (key, value) in slots::field_values(reader, patterns, sample)? {
            if side == 0 && !asked.iter().any(|asked| asked.eq_ignore_ascii_case(&key)) {
                counts.entry((key, value)).or_default()[0] += 1;
            } else if let Some(known) = counts.get_mut(&(key, value)) {
                known[1] += 1;
            }
        }
    }
    let sampled = samples.each_ref().map(|sample| sample.len() as u32);
    let of_field = |((key, value), found): ((String, String), [u32; 2])| {
        let ([inside, outside], strength) = weigh(found, sampled)?;
        Some((strength, Difference { key: Some(key), value, first: 0, inside, outside }))
    };
    let inside: u32 = shown_counts.iter().sum();
    let totals = [inside, patterns.all.iter().map(|pattern| pattern.count).sum::<u32>().saturating_sub(inside)];
    let of_pattern = |(id, pattern): (u32, &crate::analysis::pattern::PatternEntry)| {
        let shown = shown_counts[id as usize];
        let ([inside, outside], strength) =
            weigh([shown, pattern.count.saturating_sub(shown)], totals).filter(|_| view.filter.only_like.is_none())?;
        let value = patterns.title(id, &reader.index.shapes, MAX_TITLE_BYTES);
        Some((strength, Difference { key: None, value, first: pattern.first, inside, outside }))
    };
    let mut ranked: Vec<(f64, Difference)> =
        counts.into_iter().filter_map(of_field).chain(patterns.iter().filter_map(of_pattern)).collect();
    sort_with(&mut ranked, |(one_strength, one), (strength, other)| {
        strength.total_cmp(one_strength).then_with(|| (&other.key, &one.value).cmp(&(&one.key, &other.value)))
    });
    let mut differences: Vec<Difference> = Vec::new();
    for (_, difference) in ranked {
        if differences.len() < MAX_DIFFERENCES
            && differences.iter().filter(|known| known.key == difference.key).count() < MAX_PER_KEY
        {
            differences.push(difference);
        }
    }
    Ok(differences)
}
