//! Pairs the message that begins something with the one that ends it: "Baking tray 4" and "Tray 4 baked".
//!
//! Shapes tell which messages could pair, by their words. Only their lines are read again, for the keys.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, SortOn, quantity};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::{Operation, Operations};
use crate::{
    index::{Index, Shape, ShapeId, shaped_words},
    lexicon,
    record::Record,
    text::shorten,
};

const MAX_SHAPES: usize = 1500;
const MAX_PARTNERS: usize = 4;
/// A message that pairs says so in its first words.
const MAX_WORDS: usize = 14;
const OPENING_WORDS: usize = 4;
const MAX_EXTRA_WORDS: usize = 3;
const MIN_JUDGED_OPERATIONS: usize = 100;
const MAX_LABEL_BYTES: usize = 100;

/// The meaning of a shape's words.
struct MessageStems {
    shape: ShapeId,
    /// Stems, less those that only say that something begins or ends.
    subject: BTreeSet<String>,
    /// The stems of all its words, and of those in the past tense.
    all: BTreeSet<String>,
    past: BTreeSet<String>,
    opens: bool,
    has_ending: bool,
    has_failure: bool,
}

impl MessageStems {
    fn of(id: ShapeId, shape: &Shape) -> Option<Self> {
        let words: SmallVec<[&str; MAX_WORDS]> = lexicon::plain_words(&shape.example).take(MAX_WORDS).collect();
        let ending = words.iter().position(|word| lexicon::is_ending(word));
        let begins = |(at, word): (usize, &&str)| lexicon::is_beginning(word) || (at == 0 && lexicon::is_ongoing(word));
        let before_ending = words.iter().take(OPENING_WORDS.min(ending.unwrap_or(usize::MAX)));
        let is_over = words.contains(&"took")
            || (ending == words.len().checked_sub(1) && !words.iter().any(|word| lexicon::is_filler(word)));
        let opens = before_ending.enumerate().any(begins) && shape.level < Some(Level::Warn) && !is_over;
        if !opens && ending.is_none() && !words.iter().any(|word| lexicon::is_past(word)) {
            return None;
        }
        let stems =
            |test: fn(&str) -> bool| words.iter().filter(|word| test(word)).map(|word| lexicon::stem(word)).collect();
        Some(Self {
            shape: id,
            subject: stems(|word| {
                !(lexicon::is_beginning(word)
                    || lexicon::is_ending(word)
                    || lexicon::is_filler(word)
                    || lexicon::is_unit(word))
            }),
            all: stems(|_| true),
            past: if words.first().is_some_and(|first| lexicon::is_ongoing(first)) {
                BTreeSet::new()
            } else {
                stems(lexicon::is_past)
            },
            opens,
            has_ending: ending.is_some(),
            has_failure: lexicon::mentions_failure(&shape.example) || shape.level >= Some(Level::Error),
        })
    }

    /// If it can end what `opener` begins: how many words they differ in, and whether only a shared key can show it.
    fn closes(&self, opener: &Self) -> Option<(usize, bool)> {
        let extra = self.subject.len().abs_diff(opener.subject.len());
        let is_fuller = self.subject.len() >= opener.subject.len();
        let (more, fewer) = if is_fuller { (&self.subject, &opener.subject) } else { (&opener.subject, &self.subject) };
        if extra > MAX_EXTRA_WORDS || self.shape == opener.shape || !fewer.is_subset(more) {
            return None;
        }
        let is_done = |stem: &String| opener.all.contains(stem) && !opener.past.contains(stem);
        let ends = (self.has_ending && !self.opens) || self.past.iter().any(is_done);
        ends.then_some((extra, fewer.is_empty() || (extra > 0 && fewer.len() < if is_fuller { 2 } else { 3 })))
    }
}

#[derive(Clone, Default)]
struct PairRole {
    /// Its lane.
    opens: Option<usize>,
    /// The shapes that it may close, the likeliest first, and whether that takes a shared key.
    closes: SmallVec<[(ShapeId, bool); MAX_PARTNERS]>,
    has_failure: bool,
}

pub struct OperationPairer {
    /// By shape.
    roles: Vec<PairRole>,
    /// By opening shape and key, oldest first: indices into `operations`.
    open: HashMap<(ShapeId, u64), VecDeque<usize>>,
    last_closed: HashMap<(ShapeId, u64), LineNo>,
    /// With their lanes.
    operations: Vec<(usize, Operation)>,
    lanes: Vec<String>,
}

impl OperationPairer {
    pub fn new(index: &Index) -> Self {
        let shapes = (0..).zip(&index.shapes.all).filter(|(_, shape)| shape.count > 0);
        let gists: Vec<MessageStems> =
            shapes.filter_map(|(id, shape)| MessageStems::of(id, shape)).take(MAX_SHAPES).collect();
        let (mut roles, mut lanes) = (vec![PairRole::default(); index.shapes.all.len()], Vec::<String>::new());
        let openers: Vec<&MessageStems> = gists.iter().filter(|gist| gist.opens).collect();
        for closer in &gists {
            let comes_first =
                |opener: &&&MessageStems| index.shapes.get(opener.shape).first < index.shapes.get(closer.shape).last;
            let mut partners: Vec<_> = openers
                .iter()
                .filter(comes_first)
                .filter_map(|opener| Some((closer.closes(opener)?, opener.shape)))
                .collect();
            partners.sort_unstable();
            partners.truncate(MAX_PARTNERS);
            for &((_, needs_key), opener) in &partners {
                let name = lane_name(index.shapes.get(opener));
                let lane = lanes.iter().position(|known| *known == name).unwrap_or(lanes.len());
                lanes.extend((lane == lanes.len()).then_some(name));
                roles[opener as usize].opens = Some(lane);
                roles[closer.shape as usize].closes.push((opener, needs_key));
            }
            roles[closer.shape as usize].has_failure = closer.has_failure;
        }
        // Of messages that start alike, one that nothing ever closes matters most.
        for opener in openers.into_iter().filter(|opener| {
            lexicon::plain_words(&index.shapes.get(opener.shape).example).take(1).any(lexicon::is_beginning)
        }) {
            let name = lane_name(index.shapes.get(opener.shape));
            roles[opener.shape as usize].opens = lanes.iter().position(|known| *known == name);
        }
        Self { roles, open: HashMap::default(), last_closed: HashMap::default(), operations: Vec::new(), lanes }
    }

    pub fn wants(&self, shape: ShapeId) -> bool {
        self.roles[shape as usize].opens.is_some() || !self.roles[shape as usize].closes.is_empty()
    }

    /// Stops following the lanes in which much has begun and next to nothing has ended.
    pub fn give_up_hopeless(&mut self) {
        let mut tallies = vec![(0, 0); self.lanes.len()];
        for (lane, operation) in &self.operations {
            tallies[*lane] = (tallies[*lane].0 + 1, tallies[*lane].1 + usize::from(operation.end.is_some()));
        }
        let is_hopeless =
            |lane: &mut usize| tallies[*lane].0 >= MIN_JUDGED_OPERATIONS && tallies[*lane].1 * 10 < tallies[*lane].0;
        self.roles.iter_mut().for_each(|role| _ = role.opens.take_if(is_hopeless));
        let is_followed: Vec<bool> = self.roles.iter().map(|role| role.opens.is_some()).collect();
        self.roles.iter_mut().for_each(|role| role.closes.retain(|(opener, _)| is_followed[*opener as usize]));
    }

    pub fn add(&mut self, shape: ShapeId, record: &Record, line: LineNo) {
        let (role, message) = (&self.roles[shape as usize], record.plain_message());
        let keys = keys(record, &message);
        // With no key, the process that began it must end it.
        let process =
            record.fields.iter().find(|field| field.key == "pid").map_or(record.source, |field| field.value.raw);
        let writer = !xxh3_64(process.as_bytes());
        let candidates = role.closes.iter().flat_map(|&(opener, needs_key)| {
            keys.iter()
                .map(|key| xxh3_64(key.as_bytes()))
                .chain((!needs_key).then_some(writer))
                .map(move |key| (opener, key))
        });
        if let Some((key, at)) =
            candidates.into_iter().find_map(|key| Some((key, self.open.get_mut(&key)?.pop_front()?)))
        {
            (self.operations[at].1.end, self.operations[at].1.has_failed) = (Some(line), role.has_failure);
            self.last_closed.insert(key, line);
        } else if let Some(lane) = role.opens {
            let key = keys.first();
            self.open
                .entry((shape, key.map_or(writer, |key| xxh3_64(key.as_bytes()))))
                .or_default()
                .push_back(self.operations.len());
            let unsaid = key.filter(|key| !message.contains(*key)).map(|key| format!(" {key}")).unwrap_or_default();
            let label = shorten(&format!("{}{unsaid}", message.trim().trim_end_matches('.')), MAX_LABEL_BYTES);
            self.operations.push((lane, Operation { label, start: line, end: None, has_failed: false }));
        }
    }

    /// Unless all of the log was `seen`, nothing can be said to have stayed open.
    pub fn finish(self, seen: bool) -> Vec<Operations> {
        // What was asked for again and again, and then came, is not still awaited.
        let mut is_awaited = vec![false; self.operations.len()];
        for (key, open) in self.open.iter().filter(|_| seen) {
            let since = self.last_closed.get(key).copied().unwrap_or(0);
            open.iter()
                .find(|&&at| self.operations[at].1.start > since)
                .into_iter()
                .for_each(|&at| is_awaited[at] = true);
        }
        let mut lanes: Vec<(Operations, usize)> =
            self.lanes.into_iter().map(|name| (Operations { name, all: Vec::new() }, 0)).collect();
        for ((lane, operation), is_awaited) in self.operations.into_iter().zip(is_awaited) {
            lanes[lane].1 += 1;
            lanes[lane].0.all.extend((operation.end.is_some() || is_awaited).then_some(operation));
        }
        // A few matches among many beginnings are chance.
        let is_sound = |(lane, begun): &(Operations, usize)| {
            lane.all.iter().filter(|operation| operation.end.is_some()).count() * 2 >= (*begun).max(1)
        };
        lanes.retain(is_sound);
        // Where many never end, ending is not what they do.
        for (lane, _) in &mut lanes {
            let open = lane.all.iter().filter(|operation| operation.end.is_none()).count();
            let is_usual = open * 4 > lane.all.len();
            lane.all.retain(|operation| operation.end.is_some() || !is_usual);
        }
        lanes.into_iter().map(|(lane, _)| lane).collect()
    }
}

fn lane_name(shape: &Shape) -> String {
    let (mut name, mut meaningful) = (Vec::new(), 0);
    for word in lexicon::plain_words(&shape.example).filter(|word| word.chars().all(char::is_alphabetic)) {
        name.push(word);
        meaningful += usize::from(!lexicon::is_filler(word));
        if meaningful == 2 || name == ["Waiting", "for"] || name == ["waiting", "for"] {
            break;
        }
    }
    shorten(&name.join(" "), 40)
}

/// What a line may be about, the likeliest first.
pub fn keys<'a>(record: &'a Record, message: &'a str) -> SmallVec<[&'a str; 4]> {
    let mut fields: SmallVec<[_; 4]> = record
        .fields
        .iter()
        .filter(|field| lexicon::names_object(field.key) && field.value.raw != record.source)
        .collect();
    fields.sort_on(|field| !lexicon::key_ends_in(field.key, "id"));
    let is_measure = |value: &str, rest: &str| {
        let has_unit = rest
            .strip_prefix(' ')
            .and_then(|rest| lexicon::plain_words(rest).next().filter(|word| rest.starts_with(word)))
            .is_some_and(lexicon::is_unit);
        has_unit || (quantity(value).is_some() && value.parse::<u64>().is_err())
    };
    let values = shaped_words(message)
        .filter(|word| word.is_value && !is_measure(&message[word.range.clone()], &message[word.range.end..]));
    fields.iter().map(|field| field.value.raw).chain(values.map(|word| &message[word.range])).take(6).collect()
}
