//! Log text as DOM text nodes, with its colours and search highlights. It is never parsed as markup.

use std::ops::Range;

use leptos::prelude::*;
use logpleat_model::{Section, SortOn, Style, StyledText, format};

use super::icon::status_badge;
use crate::state::Highlighter;

/// More than this in one row would only slow the page down.
const MAX_HIGHLIGHTS: usize = 50;

pub fn plain(text: &str, highlighter: Option<&Highlighter>) -> Vec<AnyView> {
    styled(&[StyledText::new(text, Style::PLAIN)], highlighter)
}

/// A match may run across several styles.
pub fn styled(runs: &[StyledText], highlighter: Option<&Highlighter>) -> Vec<AnyView> {
    let whole = StyledText::plain_text(runs);
    let matches = highlighter.map(|highlighter| matches(highlighter, &whole)).unwrap_or_default();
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

/// A range of text with the index of its highlight, or with `None` for a search hit.
type TextMatch = (Range<usize>, Option<usize>);

/// Returns the matches in text order. Where two overlap, the search wins, and then the earlier highlight.
fn matches(highlighter: &Highlighter, text: &str) -> Vec<TextMatch> {
    let highlights =
        highlighter.highlights.iter().zip(0..).filter_map(|(needle, at)| Some((needle.as_ref()?, Some(at))));
    let needles = highlighter
        .search
        .iter()
        .map(|needle| (needle, None))
        .chain(highlights)
        .chain(highlighter.filters.iter().map(|needle| (needle, None)));
    let mut matches: Vec<TextMatch> = Vec::new();
    for (needle, colour) in needles {
        for found in needle.matcher().find_iter(text).take(MAX_HIGHLIGHTS) {
            let is_free = matches.iter().all(|(taken, _)| taken.end <= found.start() || found.end() <= taken.start);
            if is_free {
                matches.push((found.range(), colour));
            }
        }
    }
    matches.sort_on(|(range, _)| range.start);
    matches
}

/// Highlights differ in their underlining too, not in colour alone.
pub fn highlight_class(number: usize) -> String {
    format!("highlight highlight-{}", number % 4)
}

fn highlight(text: &str, range: Range<usize>, matches: &[TextMatch]) -> Vec<AnyView> {
    let (mut pieces, mut done) = (Vec::new(), range.start);
    let inside = matches.iter().map(|(found, colour)| (found.start.max(range.start)..found.end.min(range.end), colour));
    for (found, colour) in inside.filter(|(found, _)| !found.is_empty()) {
        pieces.extend((done < found.start).then(|| printable(&text[done..found.start]).into_any()));
        done = found.end;
        pieces.push(view! { <mark class=colour.map(highlight_class)>{printable(&text[found])}</mark> }.into_any());
    }
    pieces.extend((done < range.end).then(|| printable(&text[done..range.end]).into_any()));
    pieces
}

/// Replaces control characters with their Unicode pictures, and bidi controls with `⇄`. Tabs and line breaks stay.
pub fn printable(text: &str) -> String {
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

/// A section's title with its status badge, and a tag if its failure does not count.
pub fn section_title(section: &Section, highlighter: Option<&Highlighter>) -> impl IntoView + use<> {
    let tags = [section.exemption.map(|exemption| exemption.name()), section.resumes.then_some("continued")];
    let tags = tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view();
    let badge = section
        .status
        .map(|status| view! { <span class:excused=section.exemption.is_some()>{status_badge(status)}</span> });
    (badge, plain(&section.title, highlighter), tags)
}

/// A section's size and duration, and its errors or else its warnings, as items for an element of class `facts`.
pub fn section_facts(section: &Section) -> impl IntoView + use<> {
    let fact = |count: u32, noun: &str, class: &'static str| {
        (count > 0).then(|| view! { <span class=class>{format::count(count, noun)}</span> })
    };
    let unfinished = if section.unfinished { ", unfinished" } else { "" };
    (
        fact(if section.has_body() { section.lines() } else { 0 }, "line", ""),
        section.duration.map(|duration| view! { <span>{format::duration(duration) + unfinished}</span> }),
        fact(section.counts.errors(), "error", "error").or_else(|| fact(section.counts.warnings(), "warning", "warn")),
    )
}

#[cfg(test)]
mod tests {
    use logpleat_model::Query;

    use super::*;

    #[test]
    fn the_search_wins_over_a_highlight_that_overlaps_it() {
        let needle = |query| Query::parse(query).unwrap().highlighter();
        let highlighter = Highlighter {
            search: needle("bread"),
            highlights: vec![needle("read"), needle("rye")],
            filters: Vec::new(),
            error: None,
        };
        assert_eq!(matches(&highlighter, "rye bread ready"), [(0..3, Some(1)), (4..9, None), (10..14, Some(0))]);
    }

    #[test]
    fn control_characters_cannot_hide_or_reverse_text() {
        assert_eq!(printable("a\0\x1b\u{202e}b\t\n"), "a␀␛⇄b\t\n");
    }
}
