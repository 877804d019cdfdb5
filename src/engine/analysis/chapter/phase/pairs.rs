//! Pairs the message that begins an operation with the one that ends it: "Baking tray 4" and "Tray 4 baked".
//!
//! The words of the shapes show which messages could pair. Only the lines of those shapes are read again, for their
//! keys.

use std::collections::BTreeSet;

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, Millis, SortOn, sort_with};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::{Operation, OperationLane, object_keys};
use crate::{
    analysis::message::{Message, word},
    read::{
        capacity::{self, Claim},
        index::{Index, Shape, ShapeId},
        record::Record,
        text::{english, shorten},
    },
};

/// The operations, and the beginnings that await an end, are cut down to half of this number whenever they pass it.
const MAX_OPERATIONS: usize = 100_000;
/// At most this many shapes that could begin or end something are paired.
const MAX_PAIRED_SHAPES: usize = 1500;
const MAX_OPENERS_PER_CLOSER: usize = 4;
/// Only this many words of a message are examined.
const MAX_WORDS: usize = 14;
/// A word that begins an operation must be among this many first words.
const OPENING_WORDS: usize = 4;
/// The subjects of an opener and its closer may differ by this many words.
const MAX_EXTRA_WORDS: usize = 3;
const MIN_OPERATIONS_TO_PRUNE: usize = 100;
const MAX_LABEL_BYTES: usize = 100;

/// The word stems of a shape's message, and whether it begins or ends something.
struct MessageStems {
    shape: ShapeId,
    /// The stems of the words that say what the message is about.
    subject: BTreeSet<String>,
    /// The stems of all words.
    all: BTreeSet<String>,
    /// The stems of the words in the past tense.
    past: BTreeSet<String>,
    /// The message starts with a word in -ing, so a word in -ed describes its subject and ends nothing.
    is_ongoing: bool,
    /// The message is about leaving or stopping, which ends only what was entered or stopped.
    is_about_stopping: bool,
    /// Its last word closes work, and tells no outcome.
    is_closing: bool,
    /// The stem of its first word, if that says which work goes on.
    verb: Option<String>,
    opens: bool,
    has_ending: bool,
    has_failure: bool,
}

/// A message that may begin or end something. Few of them are kept, so their stems are found later.
struct PairMessage<'a> {
    shape: ShapeId,
    words: SmallVec<[&'a str; MAX_WORDS]>,
    opens: bool,
    has_ending: bool,
    has_failure: bool,
}

impl<'a> PairMessage<'a> {
    fn of(id: ShapeId, shape: &'a Shape) -> Option<Self> {
        let words: SmallVec<[&str; MAX_WORDS]> = english::plain_words(&shape.example).take(MAX_WORDS).collect();
        // A key with its value, as in a dump of YAML, tells of work that is long over.
        if words.len() == 1 && is_match!(&shape.example, r#"^\s+"?\w+"?: "#) {
            return None;
        }
        let ending = word::find_ending(&words);
        let begins = |(at, word): (usize, &&str)| word::is_beginning(word) || (at == 0 && english::is_ongoing(word));
        let before_ending = words.iter().take(OPENING_WORDS.min(ending.unwrap_or(usize::MAX)));
        let is_over = words.contains(&"took")
            || (ending == words.len().checked_sub(1) && !words.iter().any(|word| english::is_filler(word)));
        let opens = before_ending.enumerate().any(begins) && shape.level < Some(Level::Warn) && !is_over;
        if !opens && ending.is_none() && !words.iter().any(|word| english::is_past(word) || word::is_closing(word)) {
            return None;
        }
        Some(Self {
            shape: id,
            words,
            opens,
            has_ending: ending.is_some(),
            has_failure: Message::of(shape).is_failure(),
        })
    }
}

impl MessageStems {
    fn of(PairMessage { shape, words, opens, has_ending, has_failure }: PairMessage) -> Self {
        let stems =
            |test: fn(&str) -> bool| words.iter().filter(|word| test(word)).map(|word| english::stem(word)).collect();
        Self {
            shape,
            subject: stems(|word| {
                !(word::is_beginning(word)
                    || word::is_ending(word)
                    || word::is_closing(word)
                    || english::is_filler(word)
                    || english::is_unit(word))
            }),
            all: stems(|_| true),
            past: stems(english::is_past),
            is_ongoing: words.first().is_some_and(|first| english::is_ongoing(first)),
            is_about_stopping: words.iter().any(|word| {
                english::is_among(
                    word,
                    "enter entering exit exiting leave leaving stop stopping stopped shutdown shutting",
                )
            }),
            is_closing: matches!(words[..], [.., before, last] if before != "to" && word::is_closing(last)),
            verb: words
                .first()
                .filter(|first| english::is_ongoing(first) && !word::is_beginning(first))
                .map(|first| english::stem(first)),
            opens,
            has_ending,
            has_failure,
        }
    }

    /// Returns `None` unless this message can end what `opener` begins. Otherwise it returns the number of words that
    /// they differ in, and whether their lines must share a key to pair.
    fn closes(&self, opener: &Self) -> Option<(usize, bool)> {
        if self.is_closing {
            return (!self.subject.is_empty() && self.subject == opener.subject).then_some((0, false));
        }
        let extra = self.subject.len().abs_diff(opener.subject.len());
        let is_longer = self.subject.len() >= opener.subject.len();
        let (more, fewer) = if is_longer { (&self.subject, &opener.subject) } else { (&opener.subject, &self.subject) };
        if extra > MAX_EXTRA_WORDS
            || self.shape == opener.shape
            || !fewer.is_subset(more)
            || (opener.subject.is_empty() && extra > 0)
            || opener.verb.as_ref().is_some_and(|verb| !self.subject.is_empty() && !self.all.contains(verb))
            || (self.is_about_stopping && !opener.is_about_stopping)
        {
            return None;
        }
        let is_done = |stem: &String| opener.all.contains(stem) && !opener.past.contains(stem);
        let ends = (self.has_ending && !self.opens) || (!self.is_ongoing && self.past.iter().any(is_done));
        ends.then_some((extra, fewer.is_empty() || (extra > 0 && fewer.len() < if is_longer { 2 } else { 3 })))
    }
}

/// The part that the lines of one shape play in pairing.
#[derive(Clone, Default)]
struct PairRole {
    /// The lane of the operations that the shape opens.
    opens: Option<usize>,
    waits: bool,
    /// The shapes that this one may close, the likeliest first, each with whether a shared key is required.
    closes: SmallVec<[(ShapeId, bool); MAX_OPENERS_PER_CLOSER]>,
    has_failure: bool,
}

pub struct OperationPairer {
    /// Indexed by shape.
    roles: Vec<PairRole>,
    /// The beginning that awaits an end, by its shape and its key's hash.
    open: HashMap<(ShapeId, u64), Beginning>,
    /// Each operation with the index of its lane.
    operations: Vec<(usize, Operation)>,
    lanes: Vec<String>,
    /// Indexed by lane. They count the operations that were dropped too.
    counts: Vec<OperationCounts>,
    /// Operations were dropped to make room.
    pub is_coarse: bool,
}

struct Beginning {
    lane: usize,
    line: LineNo,
    label: String,
}

#[derive(Clone, Copy, Default)]
struct OperationCounts {
    begun: usize,
    ended: usize,
}

impl OperationPairer {
    pub fn new(index: &Index) -> Self {
        // A command to a CI runner is no message.
        let shapes =
            (0..).zip(&index.shapes.all).filter(|(_, shape)| shape.count > 0 && !shape.example.starts_with("##["));
        let mut messages: Vec<PairMessage> = shapes.filter_map(|(id, shape)| PairMessage::of(id, shape)).collect();
        capacity::retain(&mut messages, MAX_PAIRED_SHAPES, |message| {
            let shape = index.shapes.get(message.shape);
            Claim { gravity: message.has_failure.into(), weight: shape.count.into(), last: shape.last }
        });
        let messages: Vec<MessageStems> = messages.into_iter().map(MessageStems::of).collect();
        let (mut roles, mut lanes) = (vec![PairRole::default(); index.shapes.all.len()], Vec::<String>::new());
        let openers: Vec<&MessageStems> = messages.iter().filter(|message| message.opens).collect();
        for closer in &messages {
            let comes_first =
                |opener: &&&MessageStems| index.shapes.get(opener.shape).first < index.shapes.get(closer.shape).last;
            let mut matches: Vec<_> = openers
                .iter()
                .filter(comes_first)
                .filter_map(|opener| Some((closer.closes(opener)?, opener.shape)))
                .collect();
            sort_with(&mut matches, Ord::cmp);
            matches.truncate(MAX_OPENERS_PER_CLOSER);
            for &((_, needs_key), opener) in &matches {
                let name = lane_name(index.shapes.get(opener));
                let lane = lanes.iter().position(|known| *known == name).unwrap_or(lanes.len());
                if lane == lanes.len() {
                    lanes.push(name);
                }
                roles[opener as usize].opens = Some(lane);
                roles[opener as usize].waits = is_match!(&index.shapes.get(opener).example, r"\b[Ww]aiting\b");
                roles[closer.shape as usize].closes.push((opener, needs_key));
            }
            roles[closer.shape as usize].has_failure = closer.has_failure;
        }
        let counts = vec![OperationCounts::default(); lanes.len()];
        Self { roles, open: HashMap::default(), operations: Vec::new(), lanes, counts, is_coarse: false }
    }

    pub fn wants(&self, shape: ShapeId) -> bool {
        self.roles[shape as usize].opens.is_some() || !self.roles[shape as usize].closes.is_empty()
    }

    /// Stops reading the lanes in which many operations have begun and under a tenth have ended.
    pub fn prune_shapes(&mut self) {
        let is_unproductive = |lane: &mut usize| {
            let OperationCounts { begun, ended } = self.counts[*lane];
            begun >= MIN_OPERATIONS_TO_PRUNE && ended * 10 < begun
        };
        self.roles.iter_mut().for_each(|role| _ = role.opens.take_if(is_unproductive));
        let is_followed: Vec<bool> = self.roles.iter().map(|role| role.opens.is_some()).collect();
        self.roles.iter_mut().for_each(|role| role.closes.retain(|(opener, _)| is_followed[*opener as usize]));
    }

    /// Keeps the late beginnings, and the failed, the slow and the late operations.
    pub fn make_room(&mut self, index: &Index) {
        if self.open.len() > MAX_OPERATIONS {
            let mut lines: Vec<LineNo> = self.open.values().map(|beginning| beginning.line).collect();
            lines.sort_on(|&line| !line);
            self.open.retain(|_, beginning| beginning.line > lines[MAX_OPERATIONS / 2]);
            self.is_coarse = true;
        }
        if self.operations.len() > MAX_OPERATIONS {
            capacity::retain(&mut self.operations, MAX_OPERATIONS / 2, |(_, operation)| Claim {
                gravity: operation.has_failed.into(),
                weight: operation.times(index).map_or(0, |(from, to)| to.abs_diff(from)),
                last: operation.start,
            });
            self.is_coarse = true;
        }
    }

    pub fn add(&mut self, shape: ShapeId, record: &Record, line: LineNo) {
        let (role, message) = (&self.roles[shape as usize], record.plain_message());
        let keys = object_keys(record, &message);
        // An operation with no key must be ended by the process that began it.
        let process =
            record.fields.iter().find(|field| field.key == "pid").map_or(record.source, |field| field.value.raw);
        let process_key = !xxh3_64(process.as_bytes());
        let candidates = role.closes.iter().flat_map(|&(opener, needs_key)| {
            keys.iter()
                .map(|key| xxh3_64(key.as_bytes()))
                .chain((!needs_key).then_some(process_key))
                .map(move |key| (opener, key))
        });
        if let Some(Beginning { lane, line: start, label }) =
            candidates.into_iter().find_map(|key| self.open.remove(&key))
        {
            let (has_failed, stated_duration) = (role.has_failure, stated_duration(&message));
            self.operations.push((lane, Operation { label, start, end: line, has_failed, stated_duration }));
            self.counts[lane].ended += 1;
        } else if let Some(lane) = role.opens {
            let key = keys.first();
            let key_suffix = key.filter(|key| !message.contains(*key)).map(|key| format!(" {key}")).unwrap_or_default();
            let label = shorten(&format!("{}{key_suffix}", message.trim().trim_end_matches('.')), MAX_LABEL_BYTES);
            // Work that begins again was cut off, or has ended in other words. A wait only says that it goes on.
            let key = (shape, key.map_or(process_key, |key| xxh3_64(key.as_bytes())));
            if !(role.waits && self.open.contains_key(&key)) {
                self.open.insert(key, Beginning { lane, line, label });
                self.counts[lane].begun += 1;
            }
        }
    }

    /// A beginning with no end makes no operation, because the log seldom has an end for everything.
    pub fn finish(mut self) -> Vec<OperationLane> {
        let mut lanes: Vec<OperationLane> =
            self.lanes.into_iter().map(|name| OperationLane { name, all: Vec::new() }).collect();
        self.operations.sort_on(|(_, operation)| operation.start);
        self.operations.into_iter().for_each(|(lane, operation)| lanes[lane].all.push(operation));
        // If under half of a lane's operations end, the matches are chance.
        let reliable = lanes.into_iter().zip(self.counts).filter(|(_, counts)| counts.ended * 2 >= counts.begun.max(1));
        reliable.map(|(lane, _)| lane).collect()
    }
}

/// The duration in a message such as `Baked in 3.5 s`.
fn stated_duration(message: &str) -> Option<Millis> {
    let [number, unit] =
        groups!(message, r"(?:\b(?:took|in|after|elapsed):?|:|\() ?(\d+(?:\.\d+)?) ?(ms|s|secs?|seconds)\b")?;
    Some((number.parse::<f64>().ok()? * if unit == "ms" { 1.0 } else { 1000.0 }).round() as Millis)
}

fn lane_name(shape: &Shape) -> String {
    let (mut name, mut meaningful) = (Vec::new(), 0);
    for word in english::plain_words(&shape.example).filter(|word| word.chars().all(char::is_alphabetic)) {
        name.push(word);
        meaningful += usize::from(!english::is_filler(word));
        if meaningful == 2 || name == ["Waiting", "for"] || name == ["waiting", "for"] {
            break;
        }
    }
    // One word, such as "start", does not say what the lane holds.
    let name = if name.len() < 2 && name.iter().all(|only| word::is_beginning(only)) {
        shape.example.trim().to_owned()
    } else {
        name.join(" ")
    };
    shorten(&name, 40)
}
