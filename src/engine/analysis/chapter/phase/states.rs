//! Phases from a field whose values advance in runs, such as `phase=Copying`, with a lane for each object.
//!
//! The shapes show which fields could hold a state. Only their lines are read again, and only until each field is ruled
//! out.

use std::cmp::Reverse;

use logpleat_model::{LineNo, SortOn, Status};

use super::{
    Phase, PhaseLane, set_times,
    state_tracker::{StateRun, StateTracker},
};
use crate::{
    analysis::message::word::StateKind,
    read::{
        index::{Index, KeyUse, Rescan, RescanBatch, StepStatus},
        record::Record,
        source::ReadError,
        text::{
            english::{key_ends_in, names_object},
            shorten,
        },
    },
};

const MAX_CANDIDATES: usize = 8;
const MAX_OBJECT_KEYS: usize = 4;
const MAX_VALUE_BYTES: usize = 48;

const PHASE_NAMES: &str = "phase stage state status step";
/// Keys that say who or what a line is about. Their values come in runs too, but are not states.
const SUBJECT_NAMES: &str = "unit tag stream container context session logger component controller module pkg package \
                             service thread user host node namespace ns kind type func test file err error";
/// Keys whose values do no work themselves, so that they get no lanes.
const NOT_OBJECT_NAMES: &str = "version ver release revision pkg package arch";
/// A key with one of these prefixes holds the previous value of another field, which has the same states sooner.
const FORMER_PREFIXES: [&str; 4] = ["old", "prev", "from", "last"];

struct StateField {
    key: String,
    named_like_phase: bool,
    /// Whether a line has the field, indexed by shape.
    in_shape: Vec<bool>,
    /// A tracker for each field that might name the object, the likeliest first. Empty once this field is ruled out.
    trackers: Vec<StateTracker>,
}

pub struct StateFinder {
    candidates: Vec<StateField>,
    rescan: Rescan,
}

impl StateFinder {
    pub fn new(index: &Index) -> Self {
        let keys = index.shapes.keys();
        let could_be_phase = |key: &&KeyUse| {
            let is_subject = names_object(key.name) || key_ends_in(key.name, SUBJECT_NAMES);
            let is_former = FORMER_PREFIXES.iter().any(|start| key.name.starts_with(start));
            // The steps that `gh run view` names on each line are sections already.
            let is_ci_step = index.stats.wrappers.has_gh_run() && ["job", "step"].contains(&key.name);
            !key.is_constant
                && !is_subject
                && !is_former
                && !is_ci_step
                && is_state(key.example, key_ends_in(key.name, PHASE_NAMES))
        };
        let mut phase_keys: Vec<&KeyUse> = keys.iter().filter(could_be_phase).collect();
        phase_keys.sort_on(|key| Reverse((key_ends_in(key.name, PHASE_NAMES), key.lines)));
        let candidates = phase_keys.iter().take(MAX_CANDIDATES).map(|key| StateField::new(key, &keys, index)).collect();
        Self { candidates, rescan: Rescan::new() }
    }

    #[inline(never)]
    pub fn step(&mut self, index: &Index) -> Result<StepStatus, ReadError> {
        let is_wanted = |shape: usize| self.candidates.iter().any(|candidate| candidate.in_shape[shape]);
        let wanted: Vec<bool> = (0..index.shapes.all.len()).map(is_wanted).collect();
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        for (line, _) in lines {
            reader.with_record(line, |record| {
                self.candidates.retain_mut(|candidate| candidate.add(record, line, index))
            })?;
            if self.candidates.is_empty() {
                break;
            }
        }
        Ok(StepStatus::ended_if(self.rescan.has_ended(index) || self.candidates.is_empty()))
    }

    /// Whether some objects with phases have no lane, because there are too many.
    pub fn is_coarse(&self) -> bool {
        self.candidates.iter().filter_map(StateField::best_tracker).any(|tracker| tracker.objects.dropped > 0)
    }

    pub fn lanes(&self, index: &Index) -> Vec<PhaseLane> {
        self.candidates.iter().flat_map(|candidate| candidate.lanes(index)).collect()
    }
}

impl StateField {
    fn new(key: &KeyUse, keys: &[KeyUse], index: &Index) -> Self {
        let mut in_shape = vec![false; index.shapes.all.len()];
        key.shapes.iter().for_each(|&shape| in_shape[shape as usize] = true);
        let occurs_with_key = |other: &&KeyUse| {
            let shared = other.shapes.iter().filter(|&&shape| in_shape[shape as usize]);
            let lines: u32 = shared.map(|&shape| index.shapes.get(shape).count).sum();
            other.name != key.name
                && !key_ends_in(other.name, NOT_OBJECT_NAMES)
                && lines >= key.lines - key.lines / 10
                && (!other.is_constant || object_rank(other) > 0)
        };
        let mut object_keys: Vec<&KeyUse> = keys.iter().filter(occurs_with_key).collect();
        object_keys.sort_on(|other| Reverse(object_rank(other)));
        let object_keys = object_keys.iter().take(MAX_OBJECT_KEYS).map(|other| Some(other.name));
        let trackers = object_keys.chain([None]).map(StateTracker::new).collect();
        Self { key: key.name.to_owned(), named_like_phase: key_ends_in(key.name, PHASE_NAMES), in_shape, trackers }
    }

    /// Returns whether the field may still hold phases.
    fn add(&mut self, record: &Record, line: LineNo, index: &Index) -> bool {
        let field = |key: &str| record.fields.iter().find(|field| field.key == key).map(|field| field.value.raw);
        let Some(value) = field(&self.key) else { return true };
        self.trackers.retain_mut(|tracker| {
            let object = tracker.object_key.as_deref().map_or(Some(""), field);
            object.is_none_or(|object| tracker.add(crate::read::text::head(object, 200), value, line, index))
        });
        !self.trackers.is_empty() && is_state(value, self.named_like_phase)
    }

    /// The right object key explains the values with the fewest steps back, and then with the fewest changes.
    fn best_tracker(&self) -> Option<&StateTracker> {
        let names_objects = |tracker: &StateTracker| tracker.object_key.as_ref().is_some_and(|key| names_object(key));
        let plausible = self.trackers.iter().filter(|tracker| tracker.shows_phases(self.named_like_phase));
        plausible.min_by_key(|tracker| (tracker.returns, !names_objects(tracker), tracker.runs))
    }

    fn lanes(&self, index: &Index) -> Vec<PhaseLane> {
        let Some(tracker) = self.best_tracker() else { return Vec::new() };
        let lane = |(object, runs): &(String, Vec<StateRun>)| PhaseLane {
            name: if tracker.objects.all.len() == 1 { self.key.clone() } else { object.clone() },
            object: tracker.object_key.as_ref().map(|key| format!("{key} {}", shorten(object, 80))),
            phases: phases(runs, index),
        };
        tracker.objects.all.iter().map(lane).collect()
    }
}

/// Returns a phase for each run of one object's values.
pub(super) fn phases(runs: &[StateRun], index: &Index) -> Vec<Phase> {
    let phase = |(at, run): (usize, &StateRun)| {
        let (next, value) = (runs.get(at + 1), &run.value);
        let is_latest = if index.profile.timing.is_newest_first { at == 0 } else { next.is_none() };
        let kind = StateKind::of(value);
        let failed = kind == StateKind::Failed;
        Phase {
            status: (failed && is_latest).then_some(Status::Failed),
            unfinished: is_latest && !failed && kind != StateKind::Finished,
            ..Phase::new(value, run.first, next.map_or(run.last, |next| next.first - 1))
        }
    };
    let mut phases: Vec<Phase> = runs.iter().enumerate().map(phase).collect();
    set_times(&mut phases, index);
    // An empty value says that the object has no state yet.
    phases.retain(|phase| !phase.title.is_empty());
    phases
}

fn is_state(value: &str, digits_allowed: bool) -> bool {
    let fits = |character: char| {
        character.is_alphabetic() || "_- ".contains(character) || (digits_allowed && character.is_numeric())
    };
    value.len() <= MAX_VALUE_BYTES
        && value.chars().all(fits)
        && !value.starts_with(char::is_numeric)
        && !["true", "false"].contains(&value)
}

/// Scores how much a field looks like the name of an object, by its key and by its value.
fn object_rank(key: &KeyUse) -> u8 {
    let value = key.example;
    let is_generated = value.len() >= 8 && value.contains(['-', '/']) && value.contains(char::is_numeric);
    2 * u8::from(names_object(key.name)) + u8::from(is_generated)
}
