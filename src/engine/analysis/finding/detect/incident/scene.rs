//! Gathers what happened around each group of errors: how its runs ended, what began with it, and what came after.

use foldhash::{HashMap, HashSet};
use logpleat_model::{LineNo, Millis};

use crate::{
    analysis::{
        chapter::run::Run,
        errors::ErrorGroup,
        finding::FindingContext,
        message::{Cue, Gravity, Message, Says, Trouble, without_trace_prefix, word},
        pattern::{PatternEntry, PatternId, fixed_words_hash},
        timeline::PatternSeries,
    },
    read::{
        capacity::{self, Claim},
        text::english,
    },
};

/// Only this many groups are weighed: the grave, the frequent and the late.
const MAX_SUSPECTS: usize = 400;
/// Groups that start this close together, and occur about as often, are one outbreak.
const JOIN_LINES: LineNo = 6;
const JOIN_TIME: Millis = 1000;
/// A message is steady from this many records.
const MIN_STEADY_RECORDS: u32 = 10;
/// A steady message gives way to trouble that begins within this many of its periods.
const MISSED_PERIODS: Millis = 5;
/// A message that ran for less than one part in this many of the log was never its normal state.
const MIN_SHARE_DIVISOR: Millis = 5;
/// The work that failed is looked for among this many records after its last failure.
const RECOVERY_RECORDS: usize = 200;
const SUBJECT_WORDS: usize = 10;

pub struct Suspect<'a> {
    pub id: usize,
    pub group: &'a ErrorGroup,
    /// That of the message that says what went wrong, or of the record's first line if that is graver.
    pub gravity: Gravity,
    /// The index of the first suspect of its outbreak.
    pub outbreak: usize,
    /// A hash of the message without its values.
    pub words: u64,
    pub runs_ended: u32,
    /// In how many runs it is the very last record.
    pub last_words: u32,
    /// The first line after it on which the same work succeeds.
    pub recovery: Option<LineNo>,
    /// The first and the last line of the steady messages that stopped for good when it began.
    pub replaces: Option<(LineNo, LineNo)>,
}

pub struct Scene<'c, 'a> {
    pub context: &'c FindingContext<'a>,
    /// In order of first appearance.
    pub suspects: Vec<Suspect<'a>>,
}

impl<'c, 'a> Scene<'c, 'a> {
    pub fn of(context: &'c FindingContext<'a>) -> Self {
        let (index, errors) = (context.index, context.errors);
        let last_group = |run: &Run| errors.id_of(index, index.records(run.start..=run.end).next_back()?);
        let (mut runs_ended, mut last_words) = (vec![0; errors.all.len()], vec![0; errors.all.len()]);
        context.runs.iter().filter_map(Run::last_error).for_each(|group| runs_ended[group] += 1);
        context.runs.iter().filter_map(last_group).for_each(|group| last_words[group] += 1);
        // The rare messages that a full table has left over are many different things, and no incident.
        let is_left_over = |group: &ErrorGroup| {
            index.columns.shape(group.cause()).is_some_and(|shape| index.shapes.get(shape).is_overflow)
        };
        let mut groups: Vec<(usize, &ErrorGroup)> = errors.all.iter().enumerate().collect();
        let is_passing_remark = |group: &ErrorGroup| {
            let least = if Message::at(index, group.first).says(Says::Suspect) { 2 } else { MIN_STEADY_RECORDS };
            group.kind == Trouble::Warning && group.count < least
        };
        // A logger may give its level to each line of a report, blank ones and frames too.
        let is_debris = |group: &ErrorGroup| {
            let (text, has_error_field) =
                (index.example(group.cause()), !group.is_whole_pattern && group.trace.is_none());
            let is_bare = !text.is_empty() && text.is_ascii() && english::plain_words(text).next().is_none();
            !has_error_field && (is_bare || is_match!(text, r"(?:^|:\d+:in )`[^']*'$"))
        };
        groups.retain(|(_, group)| {
            group.kind > Trouble::Routine && !is_left_over(group) && !is_passing_remark(group) && !is_debris(group)
        });
        capacity::retain(&mut groups, MAX_SUSPECTS, |(id, group)| Claim {
            gravity: group.claim().gravity + u8::from(runs_ended[*id] > 0),
            ..group.claim()
        });
        let steady = steady_messages(context);
        let (mut suspects, mut successes) = (Vec::<Suspect>::new(), HashMap::default());
        for (id, group) in groups {
            let text = context.log.text(group.cause());
            let (text, own) = (without_trace_prefix(&text), Gravity::of(without_trace_prefix(&text)));
            let head = Message::at(index, group.first).gravity();
            let joins =
                |before: &&Suspect| begin_together(context, suspects[before.outbreak].group, before.group, group);
            suspects.push(Suspect {
                id,
                group,
                gravity: if head.mean() > own.mean() { head } else { own },
                outbreak: suspects.last().filter(joins).map_or(suspects.len(), |before| before.outbreak),
                words: fixed_words_hash(text),
                runs_ended: runs_ended[id],
                last_words: last_words[id],
                recovery: recovery(context, group, &mut successes),
                replaces: replaced(group, &steady),
            });
        }
        Self { context, suspects }
    }

    /// The suspects that began together with this one, and itself.
    pub fn outbreak(&self, suspect: &Suspect) -> impl Iterator<Item = &Suspect<'a>> {
        self.suspects[suspect.outbreak..].iter().take_while(move |other| other.outbreak == suspect.outbreak)
    }
}

/// Whether `group` begins with the outbreak that has `first` and, so far last, `before`.
fn begin_together(context: &FindingContext, first: &ErrorGroup, before: &ErrorGroup, group: &ErrorGroup) -> bool {
    group.first <= context.index.columns.record_end(before.first) + JOIN_LINES
        && group.count.max(first.count) <= 2 * group.count.min(first.count)
        && context.log.time_between(first.first, group.first).is_none_or(|time| time <= JOIN_TIME)
}

/// The stems of the words that say what a message is about.
fn subject(text: &str) -> HashSet<String> {
    let is_about = |word: &&str| word.len() > 2 && !english::is_filler(word) && !word::is_ending(word);
    english::plain_words(text).take(SUBJECT_WORDS).filter(is_about).map(english::stem).collect()
}

/// Finds the first message after a group that reports success, and is mostly about the same things. `successes` keeps
/// the subject of each pattern that was met, or nothing for one that reports no success.
fn recovery(
    context: &FindingContext,
    group: &ErrorGroup,
    successes: &mut HashMap<PatternId, HashSet<String>>,
) -> Option<LineNo> {
    let (index, failed) = (context.index, subject(context.index.example(group.first)));
    let subject_of_success = |line: LineNo| {
        let message = Message::at(index, line);
        let is_success = !message.is_warning_or_failure()
            && !message.says(Says::Suspect)
            && (english::plain_words(message.text).take(SUBJECT_WORDS).any(english::is_past)
                || [Cue::Done, Cue::Ready].iter().any(|&cue| message.has_cue(cue)))
            && !message.has_cue(Cue::StopWord);
        if is_success { subject(message.text) } else { HashSet::default() }
    };
    let later = index.records(group.last + 1..=index.columns.len()).take(RECOVERY_RECORDS);
    later.filter(|_| !index.profile.timing.is_newest_first).find(|&line| {
        let Some(pattern) = context.pattern(line) else { return false };
        let done = successes.entry(pattern).or_insert_with(|| subject_of_success(line));
        let shared = done.intersection(&failed).count();
        shared >= 2 && 2 * shared >= done.len()
    })
}

/// An ordinary message that came regularly for much of the log.
struct Steady {
    pattern: PatternEntry,
    /// Its last time, and how soon after that its absence shows.
    until: Millis,
    reach: Millis,
}

fn steady_messages(context: &FindingContext) -> Vec<Steady> {
    let steady = |(id, series): (PatternId, &PatternSeries)| {
        let (pattern, (start, end), (from, until)) =
            (*context.patterns.get(id), context.log.times?, series.gaps.times()?);
        let is_usual = pattern.count >= MIN_STEADY_RECORDS && (until - from) * MIN_SHARE_DIVISOR >= end - start;
        let has_stopped = end - until > (end - start) / 10 && !context.index.profile.timing.is_newest_first;
        let reach = (is_usual && has_stopped).then(|| series.gaps.rhythm())??.period * MISSED_PERIODS;
        (!Message::at(context.index, pattern.first).is_warning_or_failure()).then_some(Steady { pattern, until, reach })
    };
    (0..).zip(context.pattern_series).filter_map(steady).collect()
}

/// If the group takes the place of steady messages, returns the first line of the commonest, and the last of any.
fn replaced(group: &ErrorGroup, steady: &[Steady]) -> Option<(LineNo, LineNo)> {
    let (from, to) = group.gaps.times().filter(|_| group.count >= MIN_STEADY_RECORDS)?;
    let old = steady.iter().filter(|old| (from - old.until).abs() <= old.reach && to > old.until + 2 * old.reach);
    old.map(|old| (old.pattern.first, old.pattern.last)).reduce(|one, other| (one.0, one.1.max(other.1)))
}
