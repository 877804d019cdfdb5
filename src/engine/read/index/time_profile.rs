//! Infers from a sample how to read a log's times: the order of day and month, the zone, the direction, and whether
//! they are uptimes.

use std::collections::BTreeMap;

use logpleat_model::{DateOrder, Millis, ParseOptions, SortOn};

use super::year;
use crate::read::record::{
    LineBuffer, RecordParser,
    time::{Calendar, DAY_MILLIS, Day, OrderUse, Timestamp},
};

const MAX_DATE_LINES: usize = 2000;
/// 1 January 2026, in days since 1970.
const RECENT_DAY: i64 = 20_454;
/// Zones are whole quarters of an hour apart.
const QUARTER_HOUR: Millis = 900_000;
/// Two neighbouring lines that lie further than this from a whole number of quarters say nothing of the zone.
const MAX_NEIGHBOUR_GAP: Millis = 120_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct TimeProfile {
    pub calendar: Calendar,
    /// Another order of day and month that fits the sample equally well.
    pub other_order: Option<DateOrder>,
    /// The times are since a machine started, and not from a clock.
    pub is_uptime: bool,
    pub is_newest_first: bool,
    /// The start of the day that lines with none fall on, until a line gives one.
    pub first_day: Millis,
}

impl TimeProfile {
    /// Infers the profile from `lines`, and sets the parser's order of day and month.
    #[inline(never)]
    pub fn sniff(parser: &mut RecordParser, lines: &[LineBuffer], options: &ParseOptions) -> Self {
        let read = |parser: &RecordParser| -> Vec<(Timestamp, &LineBuffer)> {
            lines.iter().filter_map(|line| Some((parser.parse(line).time?, line))).collect()
        };
        let (mut timed, mut other_order) = (read(parser), None);
        let ordered: Vec<&LineBuffer> =
            timed.iter().filter(|(time, _)| time.order != OrderUse::Unneeded).map(|(_, line)| *line).collect();
        if options.dates.is_none() && !ordered.is_empty() {
            other_order = choose_order(parser, &ordered);
            timed = read(parser);
        }
        let is_uptime = timed.iter().filter(|(time, _)| time.day == Day::Uptime).count() * 2 > timed.len();
        let times: Vec<Timestamp> =
            timed.into_iter().map(|(time, _)| time).filter(|time| (time.day == Day::Uptime) == is_uptime).collect();

        let is_newest_first = runs_backwards(&times);
        let mut calendar = year::calendar(&times, is_newest_first, lines.iter().map(LineBuffer::plain), options.year);
        // A time with no year gets the offset that the region had when the log began.
        let of_region = parser.region.as_ref().and_then(|region| region.offset(times.first()?.millis(&calendar)));
        calendar.zone = options.zone.or(of_region).or_else(|| shared_zone(&times, &calendar));
        let first_day =
            times.iter().find(|time| time.has_day()).map_or(0, |time| calendar.day_number(time.day) * DAY_MILLIS);
        Self { calendar, other_order, is_uptime, is_newest_first, first_day }
    }
}

/// How well an order of day and month fits a sample. A lesser value fits better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OrderFit {
    contradictions: usize,
    span_in_days: Option<i64>,
    goes_against_dots: bool,
    age_in_years: i64,
}

/// Sets the date order that the fewest dates contradict, and among those the one that makes the log shortest, and
/// then most recent. Returns the runner-up, if it fits as well and would give other times.
fn choose_order(parser: &mut RecordParser, lines: &[&LineBuffer]) -> Option<DateOrder> {
    // Locales that write dates with dots put the day first.
    let has_dots = lines[0]
        .plain()
        .as_bytes()
        .windows(10)
        .any(|date| matches!(date, [b'0'..=b'3', _, b'.', _, _, b'.', b'1' | b'2', _, _, _]));
    let mut candidates = DateOrder::ALL.map(|order| {
        parser.dates.order = order;
        let times = lines.iter().step_by(lines.len() / MAX_DATE_LINES + 1).filter_map(|line| parser.parse(line).time);
        let (contradictions, days): (Vec<bool>, Vec<i64>) =
            times.map(|time| (time.order == OrderUse::Contradicted, Calendar::default().day_number(time.day))).unzip();
        let span = days.iter().max().zip(days.iter().min()).map(|(last, first)| last - first);
        // `24/05/01` is more likely in 2024 than in 2001. The engine has no clock, so a fixed day stands for today.
        let age = days.first().map_or(0, |&day| (RECENT_DAY - day).max(2 * (day - RECENT_DAY)) / 366);
        let fit = OrderFit {
            contradictions: contradictions.iter().filter(|&&is| is).count(),
            span_in_days: span,
            goes_against_dots: has_dots && order != DateOrder::DayFirst,
            age_in_years: age,
        };
        (fit, order, days)
    });
    candidates.sort_on(|&(fit, order, _)| (fit, order as u8));
    let [(best_fit, best_order, best_days), others @ ..] = &candidates;
    parser.dates.order = *best_order;
    others
        .iter()
        .find(|(fit, _, days)| fit.contradictions == best_fit.contradictions && days != best_days)
        .map(|&(_, order, _)| order)
}

fn runs_backwards(times: &[Timestamp]) -> bool {
    let steps =
        times.windows(2).map(|pair| pair[1].millis(&Calendar::default()) - pair[0].millis(&Calendar::default()));
    let (back, forward) =
        steps.fold((0, 0), |(back, forward), step| (back + u32::from(step < 0), forward + u32::from(step > 0)));
    back >= 2 && back > forward * 2
}

/// In a log that mixes lines with and without a zone, finds the offset that puts neighbouring lines close in time.
fn shared_zone(times: &[Timestamp], calendar: &Calendar) -> Option<i16> {
    let turns = times
        .windows(2)
        .filter(|pair| pair[0].zone.is_some() != pair[1].zone.is_some() && pair.iter().all(Timestamp::has_day));
    let mut votes: BTreeMap<Millis, usize> = BTreeMap::new();
    for pair in turns.clone() {
        let east = (pair[0].millis(calendar) - pair[1].millis(calendar)) * if pair[0].zone.is_some() { -1 } else { 1 };
        let quarters = (east + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR);
        if (east - quarters * QUARTER_HOUR).abs() <= MAX_NEIGHBOUR_GAP && quarters.abs() <= 14 * 4 {
            *votes.entry(quarters).or_default() += 1;
        }
    }
    let (quarters, count) = votes.into_iter().max_by_key(|vote| vote.1)?;
    // One pair may be chance, unless it gives the offset that the log states.
    let is_stated = times.iter().any(|time| time.zone == Some(quarters as i16 * 15));
    ((count >= 2 || is_stated) && count * 2 >= turns.count()).then_some(quarters as i16 * 15)
}
