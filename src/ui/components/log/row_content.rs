//! The content of a row, after its number, time and level.

use leptos::prelude::*;
use logpleat_model::{
    FoldPart, FoldRow, Level, LevelClass, LineRow, Millis, Provenance, Section, Style, StyledText, format,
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
        {line.cause.map(|note| view! { <span class="facts" class:root-cause=note.is_innermost>{format::cause(note)}</span> })}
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

fn part_view(part: &FoldPart, highlighter: Option<&Highlighter>) -> impl IntoView + use<> {
    let (class, values) = (format!("count {}", LevelClass::of(part.level).name()), text::printable(&part.values));
    let (message, fields) =
        (text::printable(&StyledText::plain_text(&part.text)), fields_view(&part.fields, highlighter));
    view! {
        {(part.count > 0).then(|| view! { <b class=class>{format::number(part.count)} "×"</b> })}
        <span class="part" title=message>{text::styled(&part.text, highlighter)} {fields}</span>
        {(!values.is_empty()).then(|| view! { <span class="values" title=values.clone()>{values.clone()}</span> })}
    }
}

pub fn pattern_content(part: &FoldPart, highlighter: Option<&Highlighter>) -> AnyView {
    view! {
        <span class="parts">{part_view(part, highlighter)}</span>
        {part.rhythm.map(|rhythm| view! { <span class="facts">{format::rhythm(rhythm)}</span> })}
    }
    .into_any()
}

pub fn fold_content(fold: &FoldRow, times: Option<(Millis, Millis)>, highlighter: Option<&Highlighter>) -> AnyView {
    let content = match fold.sections {
        Some((kind, count)) => view! { <span class="alike">{format::more_sections(kind, count)}</span> }.into_any(),
        None => view! {
            {fold.parts.iter().map(|part| part_view(part, highlighter)).collect_view()}
            {(fold.other_patterns > 0).then(|| view! { <span class="others">{format!("+{} more", format::number(fold.other_patterns))}</span> })}
        }
        .into_any(),
    };
    view! {
        {fold.file.as_ref().map(file_view)}
        <span class="parts">{content}</span>
        <span class="facts">{hit_count_view(fold.hidden_hits)} <span>{format::fold_facts(fold, times)}</span></span>
    }
    .into_any()
}
