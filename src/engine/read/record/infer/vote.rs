//! Finds the header layouts of a sample. Lines are grouped by where their time stands, and in each group every word
//! that could be a level votes for its style and column. A word in a message gets too few votes to win.

use std::{cmp::Reverse, collections::BTreeMap};

use logpleat_model::{Level, SortOn};

use super::{
    layout::{HeaderLayout, LevelCase, LevelPosition, LevelStyle, MAX_INDENT, TimePosition},
    token::{MAX_COLUMN, Token, header_part, tokens},
};
use crate::read::{
    record::{Record, level, time::DateOptions},
    text::english,
};

const MAX_LAYOUTS: usize = 6;
/// The most styles of level that are learnt for one position of the time.
const MAX_STYLES: usize = 3;
const MIN_LINES: usize = 3;
/// A level that every line of its layout has must be found on this percentage of the lines.
const REQUIRED_PERCENT: usize = 70;
/// A level that only some lines have must be found on this percentage, if the lines have a time and if they have none.
const OPTIONAL_PERCENT: [usize; 2] = [5, 30];
/// A time with no level beside it must be found on this percentage of the lines that have no time so far.
const LONE_TIME_PERCENT: usize = 60;
/// A thread's or a logger's name with spaces in it may push a delimited level this many columns past those seen.
const SPARE_COLUMNS: u8 = 2;

/// A line that no named format reads, with what the general header made of it.
pub struct SampleLine<'a> {
    text: &'a str,
    source: &'a str,
    tokens: Vec<Token>,
    time_position: Option<TimePosition>,
    has_time: bool,
    level: Option<Level>,
}

impl<'a> SampleLine<'a> {
    /// Returns `None` for a line that is indented too far to have a header.
    pub fn new(record: &Record<'a>, dates: DateOptions) -> Option<Self> {
        let text = record.body;
        if text.trim_ascii().is_empty() || text.len() - text.trim_ascii_start().len() > MAX_INDENT {
            return None;
        }
        let tokens: Vec<Token> = tokens(header_part(text), dates, MAX_COLUMN).collect();
        let time_position = tokens.iter().find_map(TimePosition::of);
        Some(Self {
            text,
            source: record.source,
            tokens,
            time_position,
            has_time: record.time.is_some(),
            level: record.level,
        })
    }
}

fn is_at_least(percent: usize, part: usize, whole: usize) -> bool {
    part * 100 >= whole * percent
}

/// Returns the layouts that read some line differently from the general header, in the order in which to try them.
/// `total` is the number of lines in the sample, with those that named formats read.
pub fn layouts(sample: &[SampleLine], total: usize, dates: DateOptions) -> Vec<HeaderLayout> {
    let mut groups: Vec<Vec<&SampleLine>> = group_by(sample.iter(), |line| line.time_position);
    groups.retain(|group| group[0].time_position.is_some());
    let (mut layouts, untimed) = (Vec::new(), sample.iter().filter(|line| !line.has_time).count());
    for group in &groups {
        let time = group[0].time_position;
        let lone_time = HeaderLayout { time, last_time_column: last_time_column(group), ..HeaderLayout::default() };
        let mut with_level = level_layouts(&lone_time, group, dates);
        with_level.retain(|layout| is_time_in_header(layout, group, sample, dates));
        let new_times = group.iter().filter(|line| !line.has_time).count();
        let has_message = |line: &&&SampleLine| {
            lone_time.find(line.text, dates).is_some_and(|found| line.text[found.end()..].trim_ascii().len() > 4)
        };
        let is_main_time = new_times >= MIN_LINES
            && is_at_least(LONE_TIME_PERCENT, new_times, untimed)
            && new_times * 3 >= total
            && is_at_least(REQUIRED_PERCENT, group.iter().filter(has_message).count(), group.len());
        let is_new_time = new_times * 2 > group.len() && (is_main_time || !with_level.is_empty());
        layouts.extend(with_level.into_iter().chain(is_new_time.then_some(lone_time)));
    }
    let is_open = |line: &&SampleLine| {
        line.time_position.is_none_or(|time| time.column > 0)
            && layouts.iter().all(|layout| layout.find(line.text, dates).is_none())
    };
    let rest: Vec<&SampleLine> = sample.iter().filter(is_open).collect();
    if !rest.is_empty() {
        layouts.extend(level_layouts(&HeaderLayout::default(), &rest, dates));
    }

    layouts.iter_mut().for_each(|layout| layout.is_prose = is_in_prose(layout, sample, dates));
    layouts.retain(|layout| !layout.is_prose || layout.time.is_some());

    let mut is_useful = vec![false; layouts.len()];
    for line in sample {
        let mut matches =
            layouts.iter().enumerate().filter_map(|(at, layout)| Some((at, layout.find(line.text, dates)?)));
        if let Some((at, found)) = matches.next() {
            is_useful[at] |=
                (found.level.is_some() && found.level != line.level) || (found.time.is_some() && !line.has_time);
        }
    }
    layouts
        .into_iter()
        .zip(is_useful)
        .filter_map(|(layout, is_useful)| is_useful.then_some(layout))
        .take(MAX_LAYOUTS)
        .collect()
}

/// Whether what would be the header is mostly a sentence, as in `Waiting for the mill since 10:00:00`.
fn is_in_prose(layout: &HeaderLayout, sample: &[SampleLine], dates: DateOptions) -> bool {
    let is_prose = |line: &SampleLine| {
        let end = layout.find(line.text, dates)?.end();
        let mut words = line.tokens.iter().filter(|token| token.range.end <= end && token.depth == 0);
        Some(words.any(|token| {
            let (word, rest) = (&line.text[token.range.clone()], &line.text[token.range.end..]);
            word.len() > 1
                && token.column > 0
                && rest.starts_with(' ')
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
                && english::is_filler(word)
        }))
    };
    let verdicts: Vec<bool> = sample.iter().filter_map(is_prose).collect();
    verdicts.iter().filter(|&&is_prose| is_prose).count() * 2 > verdicts.len()
}

/// Groups lines by a key, largest group first.
fn group_by<'a, 'b, K: Ord>(
    lines: impl Iterator<Item = &'a SampleLine<'b>>,
    key: impl Fn(&'a SampleLine<'b>) -> K,
) -> Vec<Vec<&'a SampleLine<'b>>> {
    let mut groups: BTreeMap<K, Vec<&SampleLine>> = BTreeMap::new();
    for line in lines {
        groups.entry(key(line)).or_default().push(line);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_on(|group| Reverse(group.len()));
    groups
}

/// The last column in which most lines of the group have a time.
fn last_time_column(group: &[&SampleLine]) -> u8 {
    let first = group[0].time_position.map_or(0, |time| time.column);
    let is_usual = |column: &u8| {
        let has_time =
            |line: &&&SampleLine| line.tokens.iter().any(|token| token.column == *column && token.time.is_some());
        is_at_least(REQUIRED_PERCENT, group.iter().filter(has_time).count(), group.len())
    };
    // A few lines that all quote a time are no evidence of a second one in the header.
    if group.len() < 2 * MIN_LINES { first } else { (first..=MAX_COLUMN).rfind(is_usual).unwrap_or(first) }
}

/// A time after the level is in the header only if most lines with such a level have it, and it follows closely.
/// A time after several other columns is in the header only if much of the log has it.
fn is_time_in_header(layout: &HeaderLayout, group: &[&SampleLine], sample: &[SampleLine], dates: DateOptions) -> bool {
    const NEAR_COLUMNS: u8 = 2;
    let (Some(time), Some(level)) = (layout.time, &layout.level) else { return true };
    if *level.columns.start() > time.column {
        return time.column <= NEAR_COLUMNS || group.len() * 3 >= sample.len();
    }
    let untimed = HeaderLayout { level: layout.level.clone(), ..HeaderLayout::default() };
    let with_level = sample.iter().filter(|line| untimed.find(line.text, dates).is_some()).count();
    time.column <= level.columns.start() + NEAR_COLUMNS + 1 && is_at_least(REQUIRED_PERCENT, group.len(), with_level)
}

/// Adds a level to `base` for each style that wins a vote: among all the lines, and then among those of each source,
/// because the services in one log may each have their own layout. Lines with a wrapper's time count as a source, so
/// that the bare lines of stack traces do not outvote them.
fn level_layouts(base: &HeaderLayout, lines: &[&SampleLine], dates: DateOptions) -> Vec<HeaderLayout> {
    let (mut layouts, mut rest) = (Vec::new(), lines.to_vec());
    while layouts.len() < MAX_STYLES {
        let by_source = || {
            group_by(rest.iter().copied(), |line| (line.source, line.has_time))
                .into_iter()
                .find_map(|lines| vote(&lines, base))
        };
        let Some(level) = vote(&rest, base).or_else(by_source) else { break };
        // A time after the level is more likely in the message, unless it is the first one.
        let last_time_column =
            base.last_time_column.min((*level.columns.start()).max(base.time.map_or(0, |time| time.column)));
        let layout = HeaderLayout { level: Some(level), last_time_column, ..base.clone() };
        let before = rest.len();
        rest.retain(|line| layout.find(line.text, dates).is_none());
        if rest.len() == before {
            break;
        }
        layouts.push(layout);
    }
    layouts
}

/// One line's first word in some style that could be a level.
struct Vote {
    column: u8,
    level: Level,
    /// The word is a level's name wherever it stands, unlike `Display` or `Success`.
    is_usual_name: bool,
    is_after_space: bool,
}

/// Returns the position of the level with the most votes, of those that are plausible.
fn vote(lines: &[&SampleLine], base: &HeaderLayout) -> Option<LevelPosition> {
    let mut votes: BTreeMap<LevelStyle, Vec<Vote>> = BTreeMap::new();
    for line in lines {
        let mut seen = Vec::new();
        for token in line.tokens.iter().take_while(|token| base.time.is_some() || token.time.is_none()) {
            if let Some((level, style)) = LevelStyle::of(line.text, token).filter(|(_, style)| !seen.contains(style)) {
                let word = &line.text[token.range.clone()];
                let is_usual_name = style.case == LevelCase::Letter
                    || level::from_name(word).is_some()
                    || (style.case == LevelCase::Any && word == "Note");
                votes.entry(style).or_default().push(Vote {
                    column: token.column,
                    level,
                    is_usual_name,
                    is_after_space: line.text[..token.range.start].ends_with(' '),
                });
                seen.push(style);
            }
        }
    }
    let candidates =
        votes.iter().filter_map(|(&style, votes)| candidate(style, votes, lines.len(), base.time.is_some()));
    candidates
        .min_by_key(|(count, position)| (Reverse(*count), *position.columns.start()))
        .map(|(_, position)| position)
}

/// Judges the votes for one style among `lines` lines. Returns how many count, and the position that they give.
fn candidate(style: LevelStyle, votes: &[Vote], lines: usize, is_timed: bool) -> Option<(usize, LevelPosition)> {
    let in_column = |column: u8| votes.iter().filter(move |vote| vote.column == column);
    let main_column = (0..=MAX_COLUMN).rev().max_by_key(|&column| in_column(column).count())?;
    let has_level = |level: &Level| in_column(main_column).any(|vote| vote.is_usual_name && vote.level == *level);
    let levels: Vec<Level> = Level::ALL.into_iter().filter(has_level).collect();
    // Messages say "error" and "warning" all the time, but seldom "info" or "debug".
    let has_routine_level = levels.first().is_some_and(|&level| level <= Level::Info);
    let is_lower = style.case == LevelCase::Lower;
    let is_plausible = match style.case {
        _ if levels.is_empty() => false,
        // A compiler's `file:line: error:` is left whole, because the place is part of the message.
        _ if is_lower && style.before == b':' && !is_timed && votes[0].is_after_space => false,
        // The end of a path or of a logger's name may be the same word on every line.
        _ if is_lower && b"/.-".contains(&style.before) => levels.len() >= 2,
        LevelCase::Letter => has_routine_level && (levels.len() >= 2 || levels.contains(&Level::Info)),
        LevelCase::Any | LevelCase::Upper => true,
        LevelCase::Capitalised | LevelCase::Lower => has_routine_level || levels.len() >= 2 || style.is_delimited(),
    };
    if !is_plausible {
        return None;
    }
    let at_main = in_column(main_column).count();
    let is_distinct = (style.is_delimited() && !is_lower) || style.case == LevelCase::Upper;
    let may_move = style.is_delimited() || (style.case == LevelCase::Upper && has_routine_level);
    let is_required =
        |count: usize| count >= MIN_LINES.min(lines).max(2) && is_at_least(REQUIRED_PERCENT, count, lines);
    if may_move && is_required(votes.len()) {
        let is_common = |column: &u8| is_at_least(2, in_column(*column).count(), votes.len());
        let (first, last) = ((0..=main_column).find(is_common)?, (main_column..=MAX_COLUMN).rfind(is_common)?);
        let spare = if style.is_delimited() { SPARE_COLUMNS } else { 0 };
        return Some((votes.len(), LevelPosition { style, columns: first..=last + spare }));
    }
    let is_optional =
        is_distinct && levels.len() >= 2 && is_at_least(OPTIONAL_PERCENT[usize::from(!is_timed)], at_main, lines);
    (is_required(at_main) || is_optional)
        .then_some((at_main, LevelPosition { style, columns: main_column..=main_column }))
}
