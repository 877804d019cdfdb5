//! The sections and phases of both runs side by side, matched by title whatever their order.

use std::collections::VecDeque;

use foldhash::HashMap;
use logpleat_model::{Millis, Section, SectionChange, SectionKind, SectionPair, SectionRun, SortOn};

use super::{BAD, ComparedRun, GOOD, RunPair, merged_patterns::looks_generated};
use crate::{analysis::message::word, read::text::english};

/// A duration has changed if it doubles or halves, by at least this much and one part in [`RUN_DIVISOR`] of the good
/// run.
const MIN_CHANGE: Millis = 1000;
const RUN_DIVISOR: Millis = 20;
const MIN_WHOLE_RUN_DELAY: Millis = 60_000;

fn comparable(run: ComparedRun<'_>) -> Vec<&Section> {
    let is_comparable =
        |section: &&Section| !section.resumes && !matches!(section.kind, SectionKind::Surround | SectionKind::Batch);
    run.analysis.sections().iter().filter(|section| run.analysis.has_named_sections && is_comparable(section)).collect()
}

/// Returns, for each section of the bad run, the index of the matching section of the good run. Exact titles are
/// matched first, and then titles without their values.
fn partners([good, bad]: &[Vec<&Section>; 2]) -> Vec<Option<usize>> {
    let exact = |section: &Section| section.title.clone();
    let loose = |section: &Section| {
        english::plain_words(&section.title).filter(|word| !looks_generated(word)).collect::<Vec<_>>().join(" ")
    };
    let (mut partners, mut is_taken) = (vec![None; bad.len()], vec![false; good.len()]);
    // A runner may give a test's file or suite where it passes, or only where it fails.
    let last_part = |section: &Section| match section.kind {
        SectionKind::Test => section.title.rsplit(['.', ':', '›', '>']).next().unwrap_or_default().trim().to_owned(),
        _ => section.title.clone(),
    };
    // A title may end in its outcome, as in "pytest: 1 failed, 9 passed".
    let without_outcome = |section: &Section| {
        let words = english::plain_words(&section.title).take_while(|found| !word::is_outcome(found));
        let name = words.collect::<Vec<_>>().join(" ");
        if section.kind == SectionKind::Test || name.is_empty() { section.title.clone() } else { name }
    };
    for name in [exact, last_part, loose, without_outcome] as [fn(&Section) -> String; 4] {
        let mut free: HashMap<(u8, String), VecDeque<usize>> = HashMap::default();
        for (at, section) in good.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            free.entry((section.kind as u8, name(section))).or_default().push_back(at);
        }
        for (partner, section) in partners.iter_mut().zip(bad).filter(|(partner, _)| partner.is_none()) {
            *partner = free.get_mut(&(section.kind as u8, name(section))).and_then(VecDeque::pop_front);
            if let Some(at) = *partner {
                is_taken[at] = true;
            }
        }
    }
    partners
}

pub fn pair(runs: RunPair) -> Vec<SectionPair> {
    let sections = runs.map(comparable);
    let good_duration = runs[GOOD].index.times().map_or(0, |(from, to)| to - from);
    let pair = |good: Option<&Section>, bad: Option<&Section>| {
        let run = |section: &Section| SectionRun {
            start: section.start,
            status: section.status,
            seconds: section.duration.map(|millis| millis as f64 / 1000.0),
        };
        let (Section { title, depth, .. }, change) =
            (bad.or(good)?, change(good, bad, MIN_CHANGE.max(good_duration / RUN_DIVISOR)));
        Some(SectionPair { title: title.clone(), depth: *depth, good: good.map(run), bad: bad.map(run), change })
    };
    // A section that only the good run has is listed after the nearest matched section before it.
    let (partners, mut positions) = (partners(&sections), vec![None; sections[GOOD].len()]);
    let mut pairs = Vec::new();
    for (at, (partner, bad)) in partners.into_iter().zip(&sections[BAD]).enumerate() {
        if let Some(partner) = partner {
            positions[partner] = Some(at + 1);
        }
        pairs.push((at + 1, pair(partner.map(|at| sections[GOOD][at]), Some(bad))));
    }
    let mut after = 0;
    for (position, good) in positions.into_iter().zip(&sections[GOOD]) {
        match position {
            Some(position) => after = position,
            None => pairs.push((after, pair(Some(good), None))),
        }
    }
    pairs.sort_on(|pair| pair.0);
    let pairs: Vec<SectionPair> = pairs.into_iter().filter_map(|pair| pair.1).collect();
    let is_explained = pairs.iter().any(|pair| pair.change == Some(SectionChange::Slower));
    let whole_run = if is_explained { None } else { slower_whole_run(runs) };
    whole_run.into_iter().chain(pairs).collect()
}

/// Returns an entry for the whole run if it is much slower. A log with twice the lines has only run for longer.
fn slower_whole_run(runs: RunPair) -> Option<SectionPair> {
    let [good_time, bad_time] = runs.map(|run| run.index.times().map(|(from, to)| to - from));
    let (good_time, bad_time) = good_time.zip(bad_time)?;
    let lines = runs.map(|run| Millis::from(run.index.columns.len()));
    let is_slower =
        bad_time - good_time >= MIN_WHOLE_RUN_DELAY && bad_time >= 2 * good_time && lines[BAD] < 2 * lines[GOOD];
    let run = |millis: Millis| Some(SectionRun { start: 1, status: None, seconds: Some(millis as f64 / 1000.0) });
    let (title, change) = ("The whole run".to_owned(), Some(SectionChange::Slower));
    is_slower.then(|| SectionPair { title, depth: 0, good: run(good_time), bad: run(bad_time), change })
}

fn change(good: Option<&Section>, bad: Option<&Section>, min_change: Millis) -> Option<SectionChange> {
    let (Some(good), Some(bad)) = (good, bad) else {
        return Some(if good.is_some() { SectionChange::Gone } else { SectionChange::New });
    };
    match good.duration.zip(bad.duration) {
        _ if good.status != bad.status => Some(SectionChange::Status),
        Some((good_time, bad_time)) if bad_time >= 2 * good_time && bad_time - good_time >= min_change => {
            Some(SectionChange::Slower)
        }
        Some((good_time, bad_time)) if good_time >= 2 * bad_time && good_time - bad_time >= min_change => {
            Some(SectionChange::Faster)
        }
        _ => None,
    }
}
