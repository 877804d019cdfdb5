//! Log text as DOM text nodes, with its colours and search highlights. It is never parsed as markup.

use std::ops::Range;

use leptos::prelude::*;
use logpleat_model::{LevelCounts, Section, SortOn, Style, StyledText, format};

use super::icon::status_badge;
use crate::state::Marker;

/// More than this in one row would only slow the page down.
const MAX_HIGHLIGHTS: usize = 50;

pub fn plain(text: &str, matcher: Option<&Marker>) -> Vec<AnyView> {
    styled(&[StyledText::new(text, Style::PLAIN)], matcher)
}

/// A match may run across several styles.
pub fn styled(runs: &[StyledText], matcher: Option<&Marker>) -> Vec<AnyView> {
    let whole = StyledText::plain_text(runs);
    let matches = matcher.map(|marker| matches(marker, &whole)).unwrap_or_default();
    let mut start = 0;
    let run_view = |run: &StyledText| {
        let range = start..start + run.text.len();
        start = range.end;
        let pieces = highlight(&whole, range, &matches);
        match class(run.style) {
            class if class.is_empty() => pieces.into_any(),
            class => view! { <span class=class>{pieces}</span> }.into_any(),
        }
    };
    runs.iter().map(run_view).collect()
}

/// A range of text, and the highlight that it has unless it is a search hit.
type Match = (Range<usize>, Option<usize>);

/// In order. Where two overlap, the search wins, and then the earlier highlight.
fn matches(marker: &Marker, text: &str) -> Vec<Match> {
    let needles = [(&marker.search, None)].into_iter().chain(marker.highlights.iter().zip((0..).map(Some)));
    let mut matches: Vec<Match> = Vec::new();
    for (needle, colour) in needles.filter_map(|(needle, colour)| Some((needle.as_ref()?, colour))) {
        for found in needle.matcher().find_iter(text).take(MAX_HIGHLIGHTS) {
            let is_free = matches.iter().all(|(taken, _)| taken.end <= found.start() || found.end() <= taken.start);
            matches.extend(is_free.then(|| (found.range(), colour)));
        }
    }
    matches.sort_on(|(range, _)| range.start);
    matches
}

/// Highlights differ in their underlining too, not in colour alone.
pub fn highlight_class(number: usize) -> String {
    format!("highlight highlight-{}", number % 4)
}

fn highlight(text: &str, range: Range<usize>, matches: &[Match]) -> Vec<AnyView> {
    let (mut pieces, mut done) = (Vec::new(), range.start);
    let inside = matches.iter().map(|(found, colour)| (found.start.max(range.start)..found.end.min(range.end), colour));
    for (found, colour) in inside.filter(|(found, _)| !found.is_empty()) {
        pieces.extend((done < found.start).then(|| visible(&text[done..found.start]).into_any()));
        done = found.end;
        pieces.push(view! { <mark class=colour.map(highlight_class)>{visible(&text[found])}</mark> }.into_any());
    }
    pieces.extend((done < range.end).then(|| visible(&text[done..range.end]).into_any()));
    pieces
}

/// Control characters become their pictures, and those that reverse the text a plain mark. Line breaks stay.
pub fn visible(text: &str) -> String {
    let picture = |character: char| match character {
        '\t' | '\n' => character,
        '\0'..' ' => char::from_u32(0x2400 + character as u32).unwrap_or(character),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '⇄',
        _ => character,
    };
    text.chars().map(picture).collect()
}

fn class(style: Style) -> String {
    match style {
        Style::Variable => "variable".to_owned(),
        Style::Clipped => "clipped".to_owned(),
        Style::Text { colour, bold, underline } => {
            let names = [colour.map(|colour| colour.name()), bold.then_some("bold"), underline.then_some("underline")];
            names.into_iter().flatten().map(|name| format!("ansi-{name}")).collect::<Vec<_>>().join(" ")
        }
    }
}

/// With its status, and why a failure does not count.
pub fn section_title(section: &Section, matcher: Option<&Marker>) -> impl IntoView + use<> {
    let tags = [section.excuse.map(|excuse| excuse.name()), section.resumes.then_some("continued")];
    let tags = tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view();
    let badge = section
        .status
        .map(|status| view! { <span class:excused=section.excuse.is_some()>{status_badge(status)}</span> });
    (badge, plain(&section.title, matcher), tags)
}

/// `2 errors`, `5 warnings`, each as a fact in a row of facts.
pub fn problem_counts(counts: &LevelCounts) -> impl IntoView + use<> {
    let fact = |count: u32, noun: &str, class: &'static str| {
        (count > 0).then(|| view! { <b class=class>{format::count(count, noun)}</b> })
    };
    (fact(counts.errors(), "error", "error"), fact(counts.warnings(), "warning", "warn"))
}
