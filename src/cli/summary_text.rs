//! The first screen, as text for a terminal.

use std::io::{self, Write};

use logpleat_engine::Log;
use logpleat_model::{
    LevelCounts, Overview, Pattern, Progress, Section, Span, Style,
    wording::{self, printable},
};

const MAX_SECTIONS: usize = 40;
const MAX_SPANS: usize = 20;
const MAX_PATTERNS: usize = 10;
const MAX_TEXT_CHARS: usize = 100;

pub fn write(out: &mut impl Write, name: &str, log: &Log) -> io::Result<()> {
    let overview = log.overview();
    writeln!(out, "{}: {}", printable(name), totals(&log.progress(), &overview))?;
    let formats = overview.formats.iter().map(|(name, lines)| format!("{name} {}", wording::number(*lines)));
    writeln!(
        out,
        "{}",
        formats.chain(overview.remarks.iter().map(|remark| printable(remark))).collect::<Vec<_>>().join(" · ")
    )?;

    let sections = outline(&overview.sections);
    let spans = log.spans();
    write_list(out, "Outline", sections.iter().map(|section| section_line(section)), sections.len(), MAX_SECTIONS)?;
    write_list(out, "Timeline", spans.iter().map(span_line), spans.len(), MAX_SPANS)?;
    write_list(
        out,
        "Repeats",
        overview.patterns.iter().map(pattern_line),
        overview.repeating_patterns as usize,
        MAX_PATTERNS,
    )
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(MAX_TEXT_CHARS) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

fn write_list(
    out: &mut impl Write,
    title: &str,
    lines: impl Iterator<Item = String>,
    total: usize,
    most: usize,
) -> io::Result<()> {
    if total > 0 {
        writeln!(out, "\n{title}")?;
    }
    for line in lines.take(most) {
        writeln!(out, "  {line}")?;
    }
    if total > most {
        writeln!(out, "  and {} more; --json lists all", wording::number((total - most) as u64))?;
    }
    Ok(())
}

fn totals(progress: &Progress, overview: &Overview) -> String {
    let times = overview.timeline.iter().filter_map(|timeline| timeline.times).map(|(from, to)| {
        let zone = if progress.clock.is_utc() { " UTC" } else { "" };
        format!("{} ({}{zone})", wording::duration(to - from), wording::time_range(from, to))
    });
    let facts = [wording::count(progress.lines(), "line")].into_iter().chain(times).chain(problems(&progress.counts));
    facts.collect::<Vec<_>>().join(" · ")
}

fn problems(counts: &LevelCounts) -> impl Iterator<Item = String> {
    let counts = [(counts.errors(), "error"), (counts.warnings(), "warning")];
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| wording::count(count, noun))
}

/// As many levels of the outline as fit, and every failure.
fn outline(sections: &[Section]) -> Vec<&Section> {
    let down_to = |depth: u8| sections.iter().filter(move |section| section.depth <= depth || section.has_failed());
    let depth = (1..4).take_while(|&depth| down_to(depth).count() <= MAX_SECTIONS).last().unwrap_or(0);
    let mut chosen: Vec<&Section> = down_to(depth).collect();
    if chosen.len() > MAX_SECTIONS {
        chosen.sort_by_key(|section| !section.has_failed());
    }
    chosen
}

fn section_line(section: &Section) -> String {
    let status =
        section.status.map(|status| status.name()).into_iter().chain(section.excuse.map(|excuse| excuse.name()));
    let facts =
        status.map(str::to_owned).chain([wording::count(section.lines(), "line")]).chain(problems(&section.counts));
    let facts: Vec<String> = facts.chain(section.duration.map(wording::duration)).collect();
    let indent = "  ".repeat(section.depth.into());
    format!("{:>7}  {indent}{}  ({})", section.start, clipped(&section.title), facts.join(", "))
}

fn span_line(span: &Span) -> String {
    let start = span.times.map(|times| wording::clock(times.0)).unwrap_or_default();
    let duration = span.duration.map(wording::duration).unwrap_or_default();
    let open = if span.open { ", still going at the end" } else { "" };
    let lane = if span.lane == span.label { String::new() } else { clipped(&span.lane) + ": " };
    format!("{start:8}  {duration:>12}  {lane}{}{open}", clipped(&span.label))
}

fn pattern_line(pattern: &Pattern) -> String {
    let template: String =
        pattern.example.iter().map(|run| if run.style == Style::Variable { "<*>" } else { &run.text }).collect();
    let level = pattern.level.map_or("", |level| level.name());
    let rhythm = pattern.rhythm.map(|rhythm| format!(", {}", wording::rhythm(rhythm))).unwrap_or_default();
    let count = format!("×{}", wording::number(pattern.count));
    format!("{count:>8}  {level:<5}  {}  (lines {} to {}{rhythm})", clipped(&template), pattern.first, pattern.last)
}
