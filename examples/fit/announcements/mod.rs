//! Fits the model of what a message announces.

use std::collections::BTreeMap;

use logpleat_engine::fitting::{Announcement, EVENTS, Event, Terms};
use strum::VariantArray;

use crate::{
    gravity::Sample,
    terms::{self, Row},
    train::Schedule,
};

/// Model-written messages, each after its event. The near misses come after `other`.
const MESSAGES: &str = include_str!("messages.tsv");
/// Each is also given with these around it, as programs name their parts and add details.
const SURROUNDINGS: [(&str, &str); 4] = [("", ""), ("[zzMain] ", ""), ("zza: ", ""), ("", " (zzb zzName=1 zzc: zzd)")];
/// Real messages are taken to announce nothing. A few do, so each weighs little.
const REAL_WEIGHT: f64 = 0.25;
/// A message without words announces nothing, so that only the words that do announce something need a weight.
const WORDLESS_WEIGHT: f64 = 5000.0;
/// A term needs this many messages. One must be model-written, so that no program's own words get a weight.
const MIN_MESSAGES: usize = 3;
const PENALTY: f64 = 0.3;
const SCHEDULE: Schedule = Schedule { iterations: 500, learning_rate: 0.1 };

const HEADING: &str = "\
# Fitted weights: a term, a tab, and ten times its weight for each event. terms.rs defines the terms, and announcement.rs the events.
# examples/fit writes this file. docs/models.md says how.
";

/// The model-written messages that announce `event`, or nothing.
pub fn written(event: Option<Event>) -> Vec<&'static str> {
    let rows = MESSAGES.lines().filter_map(|line| line.split_once('\t'));
    rows.filter(|row| row.0.parse().ok() == event).map(|row| row.1).collect()
}

/// Returns the table of weights.
pub fn fit(real: &[Sample]) -> String {
    let written = || MESSAGES.lines().filter_map(|line| line.split_once('\t'));
    let plain: Vec<Terms> = written().map(|(_, text)| Announcement::terms(text)).collect();
    let real: Vec<Terms> = real.iter().map(|sample| Announcement::terms(&sample.text)).collect();
    let mut counts = BTreeMap::<&str, usize>::new();
    plain.iter().flat_map(Announcement::weighed).for_each(|(term, _)| *counts.entry(term).or_default() += 1);
    real.iter().flat_map(Terms::all).for_each(|(term, _)| _ = counts.entry(term).and_modify(|count| *count += 1));
    // Signs and the parts of names announce nothing.
    let has_word =
        |term: &str| term.split(' ').any(|word| word.starts_with(|first: char| first.is_alphabetic() || first == '%'));
    counts.retain(|term, count| *count >= MIN_MESSAGES && has_word(term));

    let surround = |(event, text): (&str, &str)| {
        SURROUNDINGS.map(|(before, after)| (event.parse().ok(), Announcement::terms(&format!("{before}{text}{after}"))))
    };
    let surrounded: Vec<(Option<Event>, Terms)> = written().flat_map(surround).collect();
    let wordless = Announcement::terms("");
    let row = |event: Option<Event>, terms, weight| Row::<EVENTS> {
        terms: Announcement::weighed(terms).collect(),
        answers: std::array::from_fn(|at| Some(event == Some(Event::VARIANTS[at]))),
        weight,
    };
    let rows = surrounded.iter().map(|(event, terms)| row(*event, terms, 1.0));
    let rows = rows.chain(real.iter().map(|terms| row(None, terms, REAL_WEIGHT)));
    let rows: Vec<_> = rows.chain([row(None, &wordless, WORDLESS_WEIGHT)]).collect();
    HEADING.to_owned() + &terms::fit(&rows, counts.into_keys().collect(), PENALTY, SCHEDULE)
}
