//! Finds the values and patterns that are more common among the filtered records than among the rest.

use std::mem::discriminant;

use foldhash::{HashMap, HashSet};
use logpleat_model::{Difference, DifferenceKind, LineNo, Query, Term, View, quantity, sort_with};

use crate::{
    analysis::pattern::{Patterns, slots},
    read::{
        index::{LineReader, shaped_words},
        source::ReadError,
    },
};

const MAX_DIFFERENCES: usize = 8;
const MAX_PER_KIND: usize = 2;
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
    let (mut counts, mut in_messages) = (HashMap::<(String, String), [u32; 2]>::default(), HashMap::default());
    for (side, sample) in samples.iter().enumerate() {
        for (key, value) in slots::values(reader, patterns, sample)? {
            if key.starts_with('$') {
                in_messages.insert(value, [0; 2]);
            } else if side == 0 && !asked.iter().any(|asked| asked.eq_ignore_ascii_case(&key)) {
                counts.entry((key, value)).or_default()[0] += 1;
            } else if let Some(known) = counts.get_mut(&(key, value)) {
                known[1] += 1;
            }
        }
    }
    let sampled = samples.each_ref().map(|sample| sample.len() as u32);
    let of_value = |(kind, value, found): (DifferenceKind, String, [u32; 2])| {
        let ([inside, outside], strength) = weigh(found, sampled)?;
        Some((strength, Difference { kind, value, inside, outside }))
    };
    let fields = counts.into_iter().map(|((key, value), found)| (DifferenceKind::Field(key), value, found));
    let mut ranked: Vec<(f64, Difference)> = fields.filter_map(of_value).collect();
    in_messages.retain(|value, _| {
        is_name(value)
            && !view.filter_queries().any(|(_, query)| query.contains(value.as_str()))
            && !ranked.iter().any(|known| known.1.value == *value)
    });
    count_words(reader, &mut in_messages, samples)?;
    ranked
        .extend(in_messages.into_iter().map(|(word, found)| (DifferenceKind::Word, word, found)).filter_map(of_value));
    let inside: u32 = shown_counts.iter().sum();
    let totals = [inside, patterns.all.iter().map(|pattern| pattern.count).sum::<u32>().saturating_sub(inside)];
    let of_pattern = |(id, pattern): (u32, &crate::analysis::pattern::PatternEntry)| {
        let shown = shown_counts[id as usize];
        let ([inside, outside], strength) =
            weigh([shown, pattern.count.saturating_sub(shown)], totals).filter(|_| view.filter.only_like.is_none())?;
        let value = patterns.title(id, &reader.index.shapes, MAX_TITLE_BYTES);
        Some((strength, Difference { kind: DifferenceKind::Pattern(pattern.first), value, inside, outside }))
    };
    ranked.extend(patterns.iter().filter_map(of_pattern));
    sort_with(&mut ranked, |(one_strength, one), (strength, other)| {
        strength.total_cmp(one_strength).then_with(|| (&other.kind, &one.value).cmp(&(&one.kind, &other.value)))
    });
    let mut differences: Vec<Difference> = Vec::new();
    for (_, difference) in ranked {
        let is_alike = |known: &&Difference| match &known.kind {
            DifferenceKind::Field(_) => known.kind == difference.kind,
            kind => discriminant(kind) == discriminant(&difference.kind),
        };
        if differences.len() < MAX_DIFFERENCES && differences.iter().filter(is_alike).count() < MAX_PER_KIND {
            differences.push(difference);
        }
    }
    Ok(differences)
}

/// Whether a value may name a thing. Amounts and dates differ between any two stretches of a log.
fn is_name(value: &str) -> bool {
    let is_address = value.matches('.').count() == 3;
    quantity(value).is_none() && (is_address || value.matches(char::is_alphabetic).count() > 2)
}

/// Counts the messages on each side that have each word. A word that varies in one pattern may be fixed in another.
fn count_words(
    reader: &mut LineReader,
    counts: &mut HashMap<String, [u32; 2]>,
    samples: &[Vec<LineNo>; 2],
) -> Result<(), ReadError> {
    let sides = if counts.is_empty() { &[][..] } else { samples };
    for (side, &line) in sides.iter().enumerate().flat_map(|(side, lines)| lines.iter().map(move |line| (side, line))) {
        reader.with_record(line, |record| {
            let message = record.plain_message();
            let own: HashSet<&str> = shaped_words(&message).map(|word| &message[word.range]).collect();
            own.into_iter().for_each(|word| counts.get_mut(word).into_iter().for_each(|found| found[side] += 1));
        })?;
    }
    Ok(())
}
