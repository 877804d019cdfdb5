//! The sections and phases of both runs side by side, matched by title whatever their order.

use std::collections::VecDeque;

use foldhash::HashMap;
use logpleat_model::{Millis, Section, SectionChange, SectionKind, SectionPair, SectionRun, SortOn};

use super::{BAD, ComparedRun, GOOD, RunPair, merged_patterns::looks_generated};
use crate::lexicon;

/// A duration has changed when it doubles or halves, by at least a second and this part of the good run.
const MIN_CHANGE: Millis = 1000;
const PARTS_OF_RUN: Millis = 20;
const MIN_DELAY_OF_WHOLE: Millis = 60_000;

fn comparable(run: ComparedRun<'_>) -> Vec<&Section> {
    let is_own =
        |section: &&Section| !section.resumes && !matches!(section.kind, SectionKind::Surround | SectionKind::Batch);
    run.analysis.sections().iter().filter(|section| !run.analysis.is_outlined_by_time && is_own(section)).collect()
}

/// For each section of the bad run, its partner's place in the good run's.
fn partners([good, bad]: &[Vec<&Section>; 2]) -> Vec<Option<usize>> {
    let exact = |section: &Section| section.title.clone();
    let loose = |section: &Section| {
        lexicon::plain_words(&section.title).filter(|word| !looks_generated(word)).collect::<Vec<_>>().join(" ")
    };
    let (mut partners, mut is_taken) = (vec![None; bad.len()], vec![false; good.len()]);
    for name in [exact, loose] as [fn(&Section) -> String; 2] {
        let mut free: HashMap<(u8, String), VecDeque<usize>> = HashMap::default();
        for (at, section) in good.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            free.entry((section.kind as u8, name(section))).or_default().push_back(at);
        }
        for (partner, section) in partners.iter_mut().zip(bad).filter(|(partner, _)| partner.is_none()) {
            *partner = free.get_mut(&(section.kind as u8, name(section))).and_then(VecDeque::pop_front);
            partner.iter().for_each(|&at| is_taken[at] = true);
        }
    }
    partners
}

pub fn pair(runs: RunPair) -> Vec<SectionPair> {
    let sections = runs.map(comparable);
    let whole = runs[GOOD].index.columns.total().times.map_or(0, |(from, to)| to - from);
    let pair = |good: Option<&Section>, bad: Option<&Section>| {
        let run = |section: &Section| SectionRun {
            start: section.start,
            status: section.status,
            seconds: section.duration.map(|millis| millis as f64 / 1000.0),
        };
        let (Section { title, depth, .. }, change) =
            (bad.or(good)?, change(good, bad, MIN_CHANGE.max(whole / PARTS_OF_RUN)));
        Some(SectionPair { title: title.clone(), depth: *depth, good: good.map(run), bad: bad.map(run), change })
    };
    // One that is gone comes after the partner of the last before it that has one.
    let (partners, mut places) = (partners(&sections), vec![None; sections[GOOD].len()]);
    let mut pairs = Vec::new();
    for (at, (partner, bad)) in partners.into_iter().zip(&sections[BAD]).enumerate() {
        partner.into_iter().for_each(|partner| places[partner] = Some(at + 1));
        pairs.push((at + 1, pair(partner.map(|at| sections[GOOD][at]), Some(bad))));
    }
    let mut after = 0;
    for (place, good) in places.into_iter().zip(&sections[GOOD]) {
        match place {
            Some(place) => after = place,
            None => pairs.push((after, pair(Some(good), None))),
        }
    }
    pairs.sort_on(|pair| pair.0);
    let pairs: Vec<SectionPair> = pairs.into_iter().filter_map(|pair| pair.1).collect();
    let is_explained = pairs.iter().any(|pair| pair.change == Some(SectionChange::Slower));
    slower_whole(runs).filter(|_| !is_explained).into_iter().chain(pairs).collect()
}

/// A log that is twice as long in lines too has only been running for longer.
fn slower_whole(runs: RunPair) -> Option<SectionPair> {
    let [was, is] = runs.map(|run| run.index.columns.total().times.map(|(from, to)| to - from));
    let (was, is) = was.zip(is)?;
    let lines = runs.map(|run| Millis::from(run.index.columns.len()));
    let is_slower = is - was >= MIN_DELAY_OF_WHOLE && is >= 2 * was && lines[BAD] < 2 * lines[GOOD];
    let run = |millis: Millis| Some(SectionRun { start: 1, status: None, seconds: Some(millis as f64 / 1000.0) });
    let (title, change) = ("The whole run".to_owned(), Some(SectionChange::Slower));
    is_slower.then(|| SectionPair { title, depth: 0, good: run(was), bad: run(is), change })
}

fn change(good: Option<&Section>, bad: Option<&Section>, least: Millis) -> Option<SectionChange> {
    let (Some(good), Some(bad)) = (good, bad) else {
        return Some(if good.is_some() { SectionChange::Gone } else { SectionChange::New });
    };
    match good.duration.zip(bad.duration) {
        _ if good.status != bad.status => Some(SectionChange::Status),
        Some((was, is)) if is >= 2 * was && is - was >= least => Some(SectionChange::Slower),
        Some((was, is)) if was >= 2 * is && was - is >= least => Some(SectionChange::Faster),
        _ => None,
    }
}
