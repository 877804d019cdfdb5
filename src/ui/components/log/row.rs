//! One row of the log pane: a line, a section's header or a fold.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;
use logpleat_model::{
    Clock, FoldKind, FoldPart, FoldRow, Level, LevelClass, LineRow, Millis, Row, RowBody, RowKey, Run, Section,
    SectionKind, Style, wording,
};
use regex_lite::Regex;

use crate::{
    components::{icon::Icon, text},
    dom,
    state::Session,
};

const TAIL_BYTES: usize = 50;

/// Changes whenever the row must be drawn again.
pub fn identity(row: &Row, mode: &impl Hash) -> (RowKey, u64) {
    let mut hasher = DefaultHasher::new();
    (mode, row.depth).hash(&mut hasher);
    match &row.body {
        RowBody::Line(line) => {
            (line.in_fold, line.continues, line.hit, &line.fields, Run::plain_text(&line.text)).hash(&mut hasher)
        }
        RowBody::Section { open, hidden_hits, .. } => (open, hidden_hits).hash(&mut hasher),
        RowBody::Gap { .. } => row.end.hash(&mut hasher),
        RowBody::Fold(fold) => (fold.open, fold.hidden_hits, fold.counts.total(), row.times).hash(&mut hasher),
    }
    (row.key, hasher.finish())
}

/// A `stuck` row is a header's copy at the top of the pane.
#[component]
pub fn RowView(row: Row, show_ranges: Memo<bool>, stuck: bool) -> impl IntoView {
    let session = Session::current();
    let (pane, key) = (session.pane, row.key);
    let needle = pane.needle.get_untracked().ok().flatten();
    let matcher = needle.as_ref().map(|needle| needle.matcher());
    let (kind, open, content) = match &row.body {
        RowBody::Line(line) => (
            ["line", "line in-fold", "line continues", "line continues in-fold"]
                [usize::from(line.in_fold) + 2 * usize::from(line.continues)],
            None,
            line_content(line, row.level, matcher),
        ),
        RowBody::Section { section, open, hidden_hits } => {
            let kind = match section.kind {
                SectionKind::Surround | SectionKind::Fixture => "section minor",
                _ if section.depth > 0 => "section inner",
                _ => "section",
            };
            (kind, section.has_body().then_some(*open), section_content(section, *hidden_hits, matcher))
        }
        RowBody::Fold(fold) => (
            if matches!(fold.kind, FoldKind::Continuation { .. }) { "fold trace" } else { "fold" },
            Some(fold.open),
            fold_content(fold, row.times, matcher),
        ),
        RowBody::Gap { note } => {
            let text = text::visible(&wording::gap(row.end - key.line + 1, note));
            ("gap", None, view! { <span class="message">{text}</span> }.into_any())
        }
    };
    let number = match row.body {
        RowBody::Line(_) | RowBody::Fold(_) | RowBody::Gap { .. }
            if row.end > key.line && show_ranges.get_untracked() =>
        {
            format!("{}–{}", key.line, row.end)
        }
        _ => key.line.to_string(),
    };
    let class = format!("row {kind} {}", LevelClass::of(row.level).name());
    let (time, level) =
        (row.times.map(|times| time_view(times.0, session.clock.get_untracked())), row.level.map(Level::name));
    let toggle = open.map(|open| {
        view! {
            <button class="toggle" tabindex="-1" aria-expanded=open.to_string() aria-label=if open { "Close" } else { "Open" } on:mousedown=|event| event.prevent_default()>
                {Icon::Chevron.view()}
            </button>
        }
    });
    // An open section or fold is selected only as a whole; its lines have rows of their own.
    let (last, is_open, selectable) = (row.end, open == Some(true), row.clone());
    let is_selected = move || {
        let selection = pane.view.read().selection;
        selection.is_some_and(
            |(start, end)| if is_open { start <= key.line && last <= end } else { start <= last && key.line <= end },
        )
    };
    let on_number = move |event: leptos::ev::MouseEvent| {
        event.stop_propagation();
        pane.select(&selectable, event.shift_key());
    };
    let on_click = move |event: leptos::ev::MouseEvent| {
        // A second click in a line selects a word.
        if !dom::is_selecting_text() && (event.detail() < 2 || open.is_some()) {
            pane.activate(&row);
        }
    };
    view! {
        <div
            class=class
            class:cursor=move || pane.cursor.get() == Some(key)
            class:selected=is_selected
            data-line=(!stuck).then_some(key.line)
            on:click=on_click
        >
            <span class="number" title="Select for a link; Shift-click for a range" on:click=on_number>{number}</span>
            <span class="handle">{toggle}</span>
            <span class="time">{time}</span>
            <span class="level">{level}</span>
            {content}
        </div>
    }
}

fn time_view(time: Millis, clock: Clock) -> impl IntoView {
    let whole = clock.date(time, true) + &wording::clock(time);
    view! { <span title=whole>{wording::clock(time)} <span class="fraction">{wording::fraction(time)}</span></span> }
}

fn fields_view(fields: &[(String, String)], matcher: Option<&Regex>) -> impl IntoView + use<> {
    let pair = |(key, value): &(String, String)| {
        let quote = if value.contains(' ') && !value.starts_with(['{', '[']) { "\"" } else { "" };
        format!(" {key}={quote}{value}{quote}")
    };
    let pairs: String = fields.iter().map(pair).collect();
    (!fields.is_empty()).then(|| view! { <span class="fields">{text::plain(&pairs, matcher)}</span> })
}

/// The head of a long line gives way to its tail, which often holds the reason.
fn line_content(line: &LineRow, level: Option<Level>, matcher: Option<&Regex>) -> AnyView {
    let clipped_at = line.text.iter().position(|run| run.style == Style::Clipped);
    let (head, tail) = match clipped_at {
        Some(at) => (line.text[..at].to_vec(), line.text[at..].to_vec()),
        None if level >= Some(Level::Warn) && !line.hit => split_off_last_words(&line.text),
        None => (line.text.clone(), Vec::new()),
    };
    let is_ruler = !line.text.is_empty() && !line.text.iter().any(|run| run.text.contains(char::is_alphanumeric));
    let fields = || fields_view(&line.fields, matcher);
    view! {
        {(!line.source.is_empty()).then(|| view! { <span class="source" title=text::visible(&line.source)>{text::plain(&line.source, matcher)}</span> })}
        <span
            class="message"
            class:ruler=is_ruler
            class:shortened=!tail.is_empty()
            class:cut=clipped_at.is_some()
            class:only-fields=line.text.is_empty()
        >
            {text::styled(&head, matcher)} {tail.is_empty().then(fields)}
        </span>
        {(!tail.is_empty()).then(|| view! { <span class="tail">{text::styled(&tail, matcher)} {fields()}</span> })}
        {(!line.origin.is_empty()).then(|| view! { <span class="origin">{text::plain(&line.origin, matcher)}</span> })}
    }
    .into_any()
}

fn split_off_last_words(runs: &[Run]) -> (Vec<Run>, Vec<Run>) {
    let mut head = runs.to_vec();
    let tail = head.last_mut().filter(|last| last.text.len() > 2 * TAIL_BYTES).and_then(|last| {
        let (space, _) = last.text.match_indices(' ').find(|(at, _)| at + TAIL_BYTES >= last.text.len())?;
        Some(Run::new(last.text.split_off(space), last.style))
    });
    (head, tail.into_iter().collect())
}

fn hits_fact(hidden_hits: u32) -> impl IntoView {
    let noun = if hidden_hits == 1 { "match" } else { "matches" };
    (hidden_hits > 0).then(|| view! { <mark>{format!("{} {noun}", wording::number(hidden_hits))}</mark> })
}

fn section_content(section: &Section, hidden_hits: u32, matcher: Option<&Regex>) -> AnyView {
    let duration = section
        .duration
        .map(|duration| wording::duration(duration) + if section.unfinished { ", unfinished" } else { "" });
    view! {
        <span class="title" title=text::visible(&section.title) style=("--depth", section.depth.to_string())>
            {text::section_title(section, matcher)}
        </span>
        <span class="facts">
            {hits_fact(hidden_hits)}
            {section.has_body().then(|| view! { <span>{wording::count(section.lines(), "line")}</span> })}
            {text::problem_counts(&section.counts)}
            {duration.map(|duration| view! { <span>{duration}</span> })}
        </span>
    }
    .into_any()
}

fn fold_content(fold: &FoldRow, times: Option<(Millis, Millis)>, matcher: Option<&Regex>) -> AnyView {
    let is_mix = fold.parts.len() > 1 && (fold.kind == FoldKind::Mix || fold.rounds.is_none());
    let part = |part: &FoldPart| {
        let count = is_mix.then(|| view! { <b class=format!("times {}", LevelClass::of(part.level).name())>{format!("×{}", wording::number(part.count))}</b> });
        let weight = Run::plain_text(&part.text).len()
            + part.fields.iter().map(|field| field.0.len() + field.1.len()).sum::<usize>();
        view! {
            <span class="part" style=("--weight", weight.pow(2).to_string())>
                {count} {text::styled(&part.text, matcher)} {fields_view(&part.fields, matcher)}
            </span>
        }
    };
    let (lead, size) = wording::fold_size(fold.kind, fold.rounds, &fold.counts, fold.parts.len());
    let lasted = times.map(|(from, to)| to - from).filter(|&duration| duration >= 1000);
    let pace =
        fold.rhythm.map(wording::rhythm).or(lasted.map(|duration| format!("over {}", wording::duration(duration))));
    let after =
        [pace, fold.to_the_end.then(|| "to the end".to_owned())].into_iter().flatten().map(|fact| format!(", {fact}"));
    let listing: String = fold
        .parts
        .iter()
        .map(|part| format!("×{}  {}\n", part.count, text::visible(&Run::plain_text(&part.text))))
        .collect();
    view! {
        <span class="parts" class:mix=is_mix title=listing>{fold.parts.iter().take(4).map(part).collect_view()}</span>
        <span class="facts">
            {hits_fact(fold.hidden_hits)}
            {(fold.parts.len() > 1).then(|| text::problem_counts(&fold.counts))}
            <span>{lead} <b>{size}</b> {after.collect::<String>()}</span>
        </span>
    }
    .into_any()
}
