//! One pass over the records, which proposes candidates generously and counts how each pattern tends to occur.

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis};
use strum::VariantArray;

use crate::{
    analysis::{
        message::{Announcement, Cue, Cues, Event, Message},
        pattern::{PatternId, Patterns},
    },
    read::{
        capacity::{self, Claim},
        index::Index,
        text::{self, english},
    },
};

const TOTALS_STEP: u32 = 8;
const MAX_CANDIDATES: usize = 12_000;
/// A pattern returns if this many records have passed without it.
const ABSENCE_RECORDS: u32 = 25;
/// A message that comes again within this many records has not been away.
pub const SAME_VISIT_RECORDS: u32 = 5;
const ABSENCE_GROWTH: u32 = 64;
/// A pause is at least this long, and this many times the usual gap.
const MIN_PAUSE: Millis = 1000;
const PAUSE_FACTOR: Millis = 5;
/// A clock that goes back by less was read by threads that wrote out of order.
const MIN_RESET: Millis = 5000;
/// A pattern that is among this many first records is always proposed, because a program's next start may repeat it.
const OPENING_RECORDS: u32 = 3;
/// A record follows a stop if one is this many records before it at most.
const STOP_REACH: u32 = 4;
/// The least probability with which a message announces something outright, and with which it may.
const MIN_OUTRIGHT: f32 = 0.35;
const MIN_HINT: f32 = 0.1;
pub const STEP_CUES: [Cue; 5] = [Cue::Banner, Cue::Step, Cue::Doing, Cue::StartWord, Cue::Command];

/// A record at which a chapter may begin.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub line: LineNo,
    pub pattern: PatternId,
    /// How many records come before it.
    pub record: u32,
    /// The time since the record before. It is negative if the clock went back.
    pub pause: Option<Millis>,
    /// How many records ago its pattern last came, or 0 if this is the first time.
    pub absence: u32,
    /// How many records ago its family last came, or 0.
    pub family_absence: u32,
}

impl Candidate {
    pub fn resets_clock(&self) -> bool {
        self.pause.is_some_and(|pause| pause <= -MIN_RESET)
    }
}

#[derive(Clone, Copy, Default)]
pub struct PatternHabits {
    pub cues: Cues,
    pub announces: Announcement,
    /// A bit for each event that the message announces outright.
    outright: u8,
    pub urgency: u8,
    /// An index into [`Survey::families`].
    pub family: u32,
    pub first_record: u32,
    pub last_record: u32,
    /// How often it comes, if records that are close together count once.
    pub visits: u32,
    /// How many of those visits follow a pause, follow a stop, and end an absence.
    pub after_pause: u32,
    pub after_stop: u32,
    pub returns: u32,
}

impl PatternHabits {
    fn of(message: Message) -> Self {
        let (cues, announces) = (message.cues(), Announcement::of(message.text));
        let is_outright = |event: Event| {
            announces.chance(event) >= MIN_OUTRIGHT
                || match event {
                    Event::Start => cues.has(Cue::Start),
                    Event::Ready => cues.has(Cue::Ready),
                    Event::Stop => cues.has(Cue::Shutdown),
                    Event::Stopped => false,
                    Event::Step => cues.has(Cue::Step),
                }
        };
        let outright = Event::VARIANTS.iter().map(|&event| u8::from(is_outright(event)) << event as u8).sum();
        Self { cues, announces, outright, urgency: message.urgency(), ..Self::default() }
    }

    /// The probability that the message says that the program stops, or has.
    pub fn stops(&self) -> f32 {
        self.announces.chance(Event::Stop) + self.announces.chance(Event::Stopped)
    }

    /// Whether the message announces `event` outright.
    pub fn says(&self, event: Event) -> bool {
        self.outright >> event as u8 & 1 == 1
    }

    pub fn says_stop(&self) -> bool {
        self.says(Event::Stop) || self.says(Event::Stopped)
    }

    /// Whether the message may announce `event`.
    pub fn hints(&self, event: Event) -> bool {
        self.says(event)
            || self.announces.chance(event) >= MIN_HINT
            || match event {
                Event::Start => self.cues.has(Cue::StartWord),
                Event::Ready => self.cues.has(Cue::ReadyWord),
                Event::Stop | Event::Stopped => self.cues.has(Cue::StopWord),
                Event::Step => STEP_CUES.iter().any(|&cue| self.cues.has(cue)),
            }
    }

    /// Whether any occurrence of the message is worth weighing as the beginning of a chapter.
    fn may_begin(&self) -> bool {
        self.cues.is_heading() || self.cues.has(Cue::StartWord) || self.outright != 0
    }
}

/// The messages that begin alike, as the steps of one series do.
#[derive(Clone, Copy, Default)]
pub struct Family {
    pub records: u32,
    pub shapes: u32,
    pub first_record: u32,
    pub last_record: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Age {
    #[default]
    Usual,
    Returning,
    New,
}

#[derive(Default)]
pub struct Survey {
    pub candidates: Vec<Candidate>,
    /// Indexed by pattern.
    pub habits: Vec<PatternHabits>,
    pub families: Vec<Family>,
    /// Indexed by line.
    pub ages: Vec<Age>,
    pub records: u32,
    /// For each [`TOTALS_STEP`] records, the totals of those before.
    totals: Vec<Totals>,
    /// How many records have each cue.
    pub cue_records: [u32; Cue::VARIANTS.len()],
    /// The records of the candidates that read like headings, sorted.
    pub headings: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub grave: u32,
    pub fresh: u32,
    pub patterns: u32,
}

/// What the pass remembers of the records so far.
#[derive(Default)]
struct Recent {
    time: Option<Millis>,
    /// A running mean in which one long pause counts for little.
    usual_gap: Millis,
    last_stop: Option<u32>,
    totals: Totals,
    /// A message that has come before is a candidate only after a pause, or an absence of this many records. That grows
    /// each time the table is full, so a long log is not proposed line by line.
    min_absence: u32,
}

impl Survey {
    #[inline(never)]
    pub fn of(index: &Index, patterns: &Patterns) -> Self {
        let mut survey = Self::of_patterns(index, patterns);
        survey.ages = vec![Age::Usual; index.columns.len() as usize + 1];
        let mut recent = Recent::default();
        index.columns.for_each_line(1..=index.columns.len(), |line, meta, time| {
            if let Some(pattern) = patterns.of_meta(meta) {
                survey.add(line, pattern, time, patterns.get(pattern).first == line, &mut recent);
            }
        });
        survey.totals.push(recent.totals);
        survey.make_room(MAX_CANDIDATES);
        let headings =
            survey.candidates.iter().filter(|candidate| survey.habits_of(candidate.pattern).cues.is_heading());
        survey.headings = headings.map(|candidate| candidate.record).collect();
        survey
    }

    #[inline(never)]
    fn of_patterns(index: &Index, patterns: &Patterns) -> Self {
        let (mut survey, mut families) = (Self::default(), HashMap::default());
        for pattern in &patterns.all {
            let message = Message::of(index.shapes.get(pattern.shape));
            let (mut habits, count) = (PatternHabits::of(message), families.len() as u32);
            habits.family = *families.entry(family_key(message.text)).or_insert(count);
            Cue::VARIANTS
                .iter()
                .filter(|&&cue| habits.cues.has(cue))
                .for_each(|&cue| survey.cue_records[cue as usize] += pattern.count);
            survey.habits.push(habits);
        }
        survey.families = vec![Family::default(); families.len()];
        for (id, shape) in (0..).zip(&index.shapes.all).filter(|(_, shape)| shape.count > 0) {
            let family = &mut survey.families[survey.habits[patterns.of_shape(id) as usize].family as usize];
            (family.records, family.shapes) = (family.records + shape.count, family.shapes + 1);
        }
        survey
    }

    #[inline]
    fn add(&mut self, line: LineNo, pattern: PatternId, time: Option<Millis>, is_first: bool, recent: &mut Recent) {
        let (record, habits) = (self.records, &mut self.habits[pattern as usize]);
        let family = &mut self.families[habits.family as usize];
        let absence = if is_first { 0 } else { record - habits.last_record };
        let family_absence = if family.last_record == 0 { 0 } else { record + 1 - family.last_record };
        let pause = time.zip(recent.time).map(|(time, before)| time - before);
        let is_pause = pause.is_some_and(|pause| pause.abs() >= MIN_PAUSE.max(recent.usual_gap * PAUSE_FACTOR));
        let follows_stop = recent.last_stop.is_some_and(|stop| record - stop <= STOP_REACH);
        recent.usual_gap +=
            pause.map_or(0, |pause| (pause.abs().min(2 * recent.usual_gap + 16) - recent.usual_gap) / 8);
        recent.time = time.or(recent.time);
        if habits.says_stop() || habits.cues.has(Cue::Crash) {
            recent.last_stop = Some(record);
        }

        let age = if is_first {
            Age::New
        } else if absence >= ABSENCE_RECORDS {
            Age::Returning
        } else {
            Age::Usual
        };
        habits.first_record = if is_first { record } else { habits.first_record };
        family.first_record = if family_absence == 0 { record } else { family.first_record };
        (habits.last_record, family.last_record, self.records) = (record, record + 1, record + 1);
        let is_visit = is_pause || !(1..SAME_VISIT_RECORDS).contains(&absence);
        habits.visits += u32::from(is_visit);
        habits.after_pause += u32::from(is_pause);
        habits.after_stop += u32::from(is_visit && follows_stop);
        habits.returns += u32::from(age == Age::Returning);
        self.totals.extend(record.is_multiple_of(TOTALS_STEP).then_some(recent.totals));
        recent.totals.grave += u32::from(habits.urgency > 0);
        recent.totals.fresh += u32::from(age != Age::Usual);
        recent.totals.patterns += u32::from(is_first);
        let has_sign = || absence > 1 && (habits.may_begin() || habits.first_record < OPENING_RECORDS);
        self.ages[line as usize] = age;
        let is_rare = absence >= recent.min_absence || habits.cues.has(Cue::Start);
        if is_first || is_pause || (is_rare && (age != Age::Usual || has_sign())) {
            self.candidates.push(Candidate { line, pattern, record, pause, absence, family_absence });
            if self.candidates.len() >= 16 * MAX_CANDIDATES {
                self.make_room(MAX_CANDIDATES);
                recent.min_absence = recent.min_absence.max(ABSENCE_RECORDS).saturating_mul(ABSENCE_GROWTH);
            }
        }
    }

    fn make_room(&mut self, room: usize) {
        capacity::retain(&mut self.candidates, room, |candidate| {
            let habits = &self.habits[candidate.pattern as usize];
            let signs = [
                candidate.absence == 0,
                habits.cues.has(Cue::Start),
                habits.may_begin(),
                habits.first_record < OPENING_RECORDS,
            ];
            let gravity = signs.into_iter().map(u8::from).sum();
            Claim { gravity, weight: candidate.pause.map_or(0, Millis::unsigned_abs), last: candidate.line }
        });
    }

    /// The totals of about the first `records` records.
    pub fn totals_of(&self, records: u32) -> Totals {
        self.totals[((records / TOTALS_STEP) as usize).min(self.totals.len() - 1)]
    }

    pub fn habits_of(&self, pattern: PatternId) -> &PatternHabits {
        &self.habits[pattern as usize]
    }
}

/// Messages are one family if they have the same decoration, such as `==>`, or the same word before a count such as
/// `2/9`, or else the same first two words.
fn family_key(message: &str) -> u64 {
    let message = message.trim_start();
    let decoration = &message[..message.find(char::is_alphanumeric).unwrap_or(message.len())];
    match decoration.trim_end() {
        signs if !signs.is_ascii() => 0,
        signs if decoration.len() > 1 && !signs.ends_with(['[', '"', '(', '\'']) => {
            text::hash(1, text::head(signs, 3).as_bytes())
        }
        _ => english::plain_words(message)
            .take(if is_match!(message, r"^\w+ \d+/\d") { 1 } else { 2 })
            .fold(2, |hash, word| text::hash(hash, word.as_bytes())),
    }
}
