//! Log text as DOM text nodes, with its colours and search highlights. It is never parsed as markup.

use std::ops::Range;

use leptos::prelude::*;
use logpleat_model::{LevelCounts, Run, Section, Style, wording};
use regex_lite::Regex;

use super::icon::status_badge;

/// More than this in one row would only slow the page down.
const MAX_HIGHLIGHTS: usize = 50;

pub fn plain(text: &str, matcher: Option<&Regex>) -> Vec<AnyView> {
    styled(&[Run::new(text, Style::PLAIN)], matcher)
}

/// A match may run across several styles.
pub fn styled(runs: &[Run], matcher: Option<&Regex>) -> Vec<AnyView> {
    let whole = Run::plain_text(runs);
    let found = matcher.into_iter().flat_map(|matcher| matcher.find_iter(&whole)).take(MAX_HIGHLIGHTS);
    let matches: Vec<Range<usize>> = found.map(|found| found.range()).collect();
    let mut start = 0;
    let run_view = |run: &Run| {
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

fn highlight(text: &str, range: Range<usize>, matches: &[Range<usize>]) -> Vec<AnyView> {
    let (mut pieces, mut done) = (Vec::new(), range.start);
    for found in matches
        .iter()
        .map(|found| found.start.max(range.start)..found.end.min(range.end))
        .filter(|found| !found.is_empty())
    {
        pieces.extend((done < found.start).then(|| visible(&text[done..found.start]).into_any()));
        done = found.end;
        pieces.push(view! { <mark>{visible(&text[found])}</mark> }.into_any());
    }
    pieces.extend((done < range.end).then(|| visible(&text[done..range.end]).into_any()));
    pieces
}

/// Control characters become their pictures, and those that reverse the text a plain mark. Line breaks stay; rows
/// show them as spaces.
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
pub fn section_title(section: &Section, matcher: Option<&Regex>) -> impl IntoView + use<> {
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
        (count > 0).then(|| view! { <b class=class>{wording::count(count, noun)}</b> })
    };
    (fact(counts.errors(), "error", "error"), fact(counts.warnings(), "warning", "warn"))
}
