//! The content of a row, after its number, time and level.

use leptos::prelude::*;
use logpleat_model::{
    FoldKind, FoldPart, FoldRow, Level, LineRow, Millis, Provenance, Section, Style, StyledText, format,
};

use crate::{components::text, state::Highlighter};

const TAIL_BYTES: usize = 50;
const HUES: u16 = 6;

fn fields_view(fields: &[(String, String)], highlighter: Option<&Highlighter>) -> impl IntoView + use<> {
    let pair = |(key, value): &(String, String)| {
        let quote = if value.contains(' ') && !value.starts_with(['{', '[']) { "\"" } else { "" };
        format!(" {key}={quote}{value}{quote}")
    };
    let pairs: String = fields.iter().map(pair).collect();
    (!fields.is_empty()).then(|| view! { <span class="fields">{text::plain(&pairs, highlighter)}</span> })
}

fn file_view(from: &Provenance) -> AnyView {
    let (name, line) = (text::printable(&from.name), text::printable(&from.line));
    match from.file.checked_sub(1) {
        Some(hue) => view! { <span class=format!("source file hue-{}", hue % HUES) title=format!("{name}, line {line}")><span><bdi>{name.clone()}</bdi></span><span>":" {line.clone()}</span></span> }.into_any(),
        None => view! { <span class="source file">"several files"</span> }.into_any(),
    }
}

/// A long line is cut in the middle, because its end often holds the reason for an error.
pub fn line_content(line: &LineRow, level: Option<Level>, wraps: bool, highlighter: Option<&Highlighter>) -> AnyView {
    let clipped_at = line.text.iter().position(|run| run.style == Style::Clipped && !wraps);
    let (head, tail) = match clipped_at {
        Some(at) => (line.text[..at].to_vec(), line.text[at..].to_vec()),
        None if level >= Some(Level::Warn) && !line.hit && !wraps => split_off_last_words(&line.text),
        None => (line.text.clone(), Vec::new()),
    };
    let is_ruler = !line.text.is_empty() && !line.text.iter().any(|run| run.text.contains(char::is_alphanumeric));
    let fields = || fields_view(&line.fields, highlighter);
    view! {
        {line.file.as_ref().map(file_view)}
        {(!line.source.is_empty()).then(|| view! { <span class="source" title=text::printable(&line.source)>{text::plain(&line.source, highlighter)}</span> })}
        <span
            class="message"
            class:ruler=is_ruler
            class:shortened=!tail.is_empty()
            class:cut=clipped_at.is_some()
            class:only-fields=line.text.is_empty()
        >
            {text::styled(&head, highlighter)} {tail.is_empty().then(fields)}
        </span>
        {(!tail.is_empty()).then(|| view! { <span class="tail">{text::styled(&tail, highlighter)} {fields()}</span> })}
        {line.was.as_ref().map(|was| view! { <span class="was">{if was.is_empty() { "new".to_owned() } else { format!("was {}", text::printable(was)) }}</span> })}
        {(!line.origin.is_empty()).then(|| view! { <span class="origin">{text::plain(&line.origin, highlighter)}</span> })}
    }
    .into_any()
}

fn split_off_last_words(runs: &[StyledText]) -> (Vec<StyledText>, Vec<StyledText>) {
    let mut head = runs.to_vec();
    let tail = head.last_mut().filter(|last| last.text.len() > 2 * TAIL_BYTES).and_then(|last| {
        let (space, _) = last.text.match_indices(' ').find(|(at, _)| at + TAIL_BYTES >= last.text.len())?;
        Some(StyledText::new(last.text.split_off(space), last.style))
    });
    (head, tail.into_iter().collect())
}

fn hit_count_view(hidden_hits: u32) -> impl IntoView {
    let noun = if hidden_hits == 1 { "match" } else { "matches" };
    (hidden_hits > 0).then(|| view! { <mark>{format!("{} {noun}", format::number(hidden_hits))}</mark> })
}

pub fn section_content(section: &Section, hidden_hits: u32, highlighter: Option<&Highlighter>) -> AnyView {
    let duration = section
        .duration
        .map(|duration| format::duration(duration) + if section.unfinished { ", unfinished" } else { "" });
    view! {
        <span class="title" title=text::printable(&section.title) style=("--depth", section.depth.to_string())>
            {text::section_title(section, highlighter)}
        </span>
        <span class="facts">
            {hit_count_view(hidden_hits)}
            {section.has_body().then(|| view! { <span>{format::count(section.lines(), "line")}</span> })}
            {text::problem_counts(&section.counts)}
            {duration.map(|duration| view! { <span>{duration}</span> })}
        </span>
    }
    .into_any()
}

pub fn fold_content(fold: &FoldRow, times: Option<(Millis, Millis)>, highlighter: Option<&Highlighter>) -> AnyView {
    // A repeat shows one real line. A trace shows its exception and its root cause.
    let shown_parts = if matches!(fold.kind, FoldKind::Continuation { .. }) { 2 } else { 1 };
    let part = |part: &FoldPart| {
        let weight = StyledText::plain_text(&part.text).len()
            + part.fields.iter().map(|field| field.0.len() + field.1.len()).sum::<usize>();
        view! {
            <span class="part" style=("--weight", weight.pow(2).to_string())>
                {text::styled(&part.text, highlighter)} {fields_view(&part.fields, highlighter)}
            </span>
        }
    };
    let (lead, size) = format::fold_summary(fold.kind, fold.rounds, &fold.counts, fold.parts.len());
    let lasted = times.map(|(from, to)| to - from).filter(|&duration| duration >= 1000);
    let timing =
        fold.rhythm.map(format::rhythm).or(lasted.map(|duration| format!("over {}", format::duration(duration))));
    let after = [
        timing,
        fold.compared.map(|(earlier, count)| format::comparison(earlier, count)),
        fold.to_the_end.then(|| "to the end".to_owned()),
    ]
    .into_iter()
    .flatten()
    .map(|fact| format!(", {fact}"));
    let changes = text::printable(&fold.changes.join(", "));
    let listing: String = fold
        .parts
        .iter()
        .map(|part| format!("×{}  {}\n", part.count, text::printable(&StyledText::plain_text(&part.text))))
        .collect();
    view! {
        {fold.file.as_ref().map(file_view)}
        <span class="parts" title=listing>{fold.parts.iter().take(shown_parts).map(part).collect_view()}</span>
        {(!changes.is_empty()).then(|| view! { <span class="changes" title=changes.clone()>{changes.clone()}</span> })}
        <span class="facts">
            {hit_count_view(fold.hidden_hits)}
            {(fold.parts.len() > 1).then(|| text::problem_counts(&fold.counts))}
            <span>{lead} <b>{size}</b> {after.collect::<String>()}</span>
        </span>
    }
    .into_any()
}
