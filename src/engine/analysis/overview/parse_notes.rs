//! Fills in the overview's notes on how the log was parsed: formats, detected options, remarks and warnings.

use logpleat_model::{Overview, ParseOptions, SortOn, format, zone_name};

use crate::read::{
    index::{Index, OptionMatch, PARSE_LIMIT},
    record::{FormatId, time::date_of},
};

pub fn fill(overview: &mut Overview, index: &Index) {
    let counted = FormatId::all().map(|format| (format.name().to_owned(), index.stats.formats[format.index()]));
    overview.formats = counted.filter(|format| format.1 > 0).collect();
    overview.formats.sort_on(|format| std::cmp::Reverse(format.1));
    overview.is_truncated = index.truncation_reason().is_some();
    overview.detected = detected(index);
    overview.other_date_order = index.profile.timing.other_order;
    let remarks = remarks(index, overview);
    overview.guesses = remarks.iter().filter(|(_, is_guess)| *is_guess).map(|(remark, _)| remark.clone()).collect();
    overview.remarks = remarks.into_iter().map(|(remark, _)| remark).collect();

    let truncation =
        index.text.source.truncation_reason().map(|truncation| truncation + " What could be read is shown.");
    let order = index.profile.parser.dates.order.name();
    let ambiguity =
        overview.other_date_order.map(|other| format!("Dates were read {order}, but could be {}.", other.name()));
    let unscaled = (index.stats.unscaled_levels * 2 > index.stats.headed_lines).then(|| {
        "Levels are numbers, and loggers disagree on what they mean. Choose their scale in “Read as…”.".to_owned()
    });
    let unmatched = index.profile.matches.iter().filter(|found| found.lines == 0).map(OptionMatch::sentence);
    overview.warnings = truncation.into_iter().chain(ambiguity).chain(unscaled).chain(unmatched).collect();
}

fn detected(index: &Index) -> ParseOptions {
    let (stats, calendar) = (&index.stats, index.profile.timing.calendar);
    let earliest = index
        .columns
        .total()
        .times
        .and_then(|(from, _)| date_of(from + i64::from(calendar.zone.unwrap_or(0)) * 60_000));
    ParseOptions {
        encoding: index.text.encoding.to_owned(),
        year: if calendar.year_known && stats.yearless_lines > 0 { earliest.map(|date| date.year()) } else { None },
        zone: if stats.zoneless_lines > 0 { calendar.zone } else { None },
        dates: (stats.ordered_dates > 0).then_some(index.profile.parser.dates.order),
        level_scale: index.profile.parser.level_scale,
        ..ParseOptions::default()
    }
}

/// Each remark, and whether it is a guess that could be wrong.
fn remarks(index: &Index, overview: &Overview) -> Vec<(String, bool)> {
    let (stats, timing, detected) = (&index.stats, &index.profile.timing, &overview.detected);
    let (chosen, lines) = (&index.profile.options, |count: u32| format::count(count, "line"));
    let wrappers = stats.wrappers.names().collect::<Vec<_>>().join(", ");
    let parser = &index.profile.parser;
    let quote = parser.quote.trim();
    let year = match (detected.year, chosen.year) {
        (Some(year), None) => format!("year {year} taken from a date in the log"),
        (_, Some(year)) => format!("year set to {year} where a line gives none"),
        (None, None) => "year not given".to_owned(),
    };
    let how = if chosen.zone.is_some() { "set to" } else { "matched to their neighbours at" };
    let zone = detected.zone.map(|zone| format!("times with no zone {how} {}", zone_name(zone)));
    let zone =
        if chosen.region.is_empty() { zone } else { Some(format!("times with no zone set to {}", chosen.region)) };
    let matches = index.profile.matches.iter().filter(|found| found.lines > 0);
    let matches = matches.map(|found| found.sentence().replacen("The ", "", 1).trim_end_matches('.').to_owned());
    let is_legacy = !detected.encoding.starts_with("UTF-");
    let fact = |remark: Option<String>| remark.map(|remark| (remark, false));
    let guess = |remark: Option<String>| remark.map(|remark| (remark, true));
    let remarks = [
        fact((!wrappers.is_empty()).then(|| format!("inside {wrappers}"))),
        fact((!quote.is_empty()).then(|| format!("quoted with “{quote}”"))),
        (detected.encoding != "UTF-8").then(|| (detected.encoding.clone(), is_legacy)),
        fact((!index.text.steps.is_empty()).then(|| index.text.steps.join(", "))),
        (stats.yearless_lines > 0).then_some((year, detected.year.is_some())),
        guess(zone),
        guess(detected.dates.map(|order| format!("dates {}", order.name()))),
        guess(detected.level_scale.map(|scale| format!("numeric levels as in {}", scale.name()))),
        guess(timing.is_uptime.then(|| "times count from start-up".to_owned())),
        guess(
            parser.dates.elapsed.filter(|elapsed| elapsed.is_ticks).map(|_| "ticks taken as milliseconds".to_owned()),
        ),
        fact((index.clock.stray_count() > 0).then(|| format!("stray times on {}", lines(index.clock.stray_count())))),
        guess(index.clock.breaks.first().map(|&line| {
            let more = (index.clock.breaks.len() > 1).then(|| format!(" and {} more", index.clock.breaks.len() - 1));
            format!("the clock jumps at line {}{}", format::number(line), more.unwrap_or_default())
        })),
        guess(parser.wrap_width.map(|width| format!("lines wrapped at {} characters are joined", width.0))),
        guess(timing.is_newest_first.then(|| "newest first".to_owned())),
        guess(
            (stats.invalid_lines > 0).then(|| format!("invalid UTF-8 in {}, shown as �", lines(stats.invalid_lines))),
        ),
        fact((stats.overlong_lines > 0).then(|| {
            format!("{} over {}, shown by head and tail", lines(stats.overlong_lines), format::size(PARSE_LIMIT as u64))
        })),
    ];
    remarks.into_iter().flatten().chain(matches.map(|sentence| (sentence, true))).collect()
}
