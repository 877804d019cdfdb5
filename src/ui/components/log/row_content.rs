//! The content of a row, after its number, time and level.

use leptos::prelude::*;
use logpleat_model::{FoldPart, FoldRow, LevelClass, LineRow, Millis, Provenance, Section, StyledText, format};

use crate::{
    components::text,
    state::{Highlighter, Pane},
};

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

/// A row that wraps has the whole message and the call site. Any other is cut at its end.
pub fn line_content(line: &LineRow, wraps: Memo<bool>, highlighter: Option<&Highlighter>) -> AnyView {
    let is_ruler = !line.text.is_empty() && !line.text.iter().any(|run| run.text.contains(char::is_alphanumeric));
    // Both texts are drawn only where they differ, so that a click does not replace the text under the mouse.
    let message = match line.whole_text.clone() {
        Some(whole) => {
            let (cut, pane) = (line.text.clone(), Pane::current());
            (move || text::styled(if wraps.get() { &whole } else { &cut }, Some(&pane.highlighter.get_untracked())))
                .into_any()
        }
        None => text::styled(&line.text, highlighter).into_any(),
    };
    let facts = line.cause.map(|note| view! { <span class:root-cause=note.is_innermost>{format::cause(note)}</span> });
    view! {
        {line.file.as_ref().map(file_view)}
        {(!line.source.is_empty()).then(|| view! { <span class="source" title=text::printable(&line.source)>{text::plain(&line.source, highlighter)}</span> })}
        <span class="message" class:ruler=is_ruler class:only-fields=line.text.is_empty()>
            {message} {fields_view(&line.fields, highlighter)}
            {(!line.origin.is_empty()).then(|| view! { <span class="origin">{text::plain(&line.origin, highlighter)}</span> })}
        </span>
        {line.was.as_ref().map(|was| view! { <span class="was">{if was.is_empty() { "new".to_owned() } else { format!("was {}", text::printable(was)) }}</span> })}
        {facts.map(|facts| view! { <span class="facts">{facts}</span> })}
    }
    .into_any()
}

fn hit_count_view(hidden_hits: u32) -> impl IntoView {
    (hidden_hits > 0).then(|| {
        let hits = Pane::current().hits;
        let noun = move || match hidden_hits {
            _ if hits.read().as_ref().is_some_and(|hits| hits.may_lack_hits) => "+ matches",
            1 => " match",
            _ => " matches",
        };
        view! { <mark>{move || format::number(hidden_hits) + noun()}</mark> }
    })
}

pub fn section_content(section: &Section, hidden_hits: u32, highlighter: Option<&Highlighter>) -> AnyView {
    view! {
        <span class="title" title=text::printable(&section.title) style=("--depth", section.depth.to_string())>
            {text::section_title(section, highlighter)}
        </span>
        <span class="facts">
            {hit_count_view(hidden_hits)}
            {text::section_facts(section)}
        </span>
    }
    .into_any()
}

fn part_view(part: &FoldPart, highlighter: Option<&Highlighter>) -> impl IntoView + use<> {
    let (class, values) = (format!("count {}", LevelClass::of(part.level).name()), text::printable(&part.values));
    let (message, fields) =
        (text::printable(&StyledText::plain_text(&part.text)), fields_view(&part.fields, highlighter));
    view! {
        {(part.count > 0).then(|| view! { <b class=class>{(part.count > 1).then(|| format::number(part.count) + "×")}</b> })}
        <span class="part" title=message>{text::styled(&part.text, highlighter)} {fields}</span>
        {(!values.is_empty()).then(|| view! { <span class="values" title=values.clone()>{values.clone()}</span> })}
    }
}

pub fn pattern_content(part: &FoldPart, highlighter: Option<&Highlighter>) -> AnyView {
    view! {
        <span class="parts">{part_view(part, highlighter)}</span>
        {part.rhythm.map(|rhythm| view! { <span class="facts"><span>{format::rhythm(rhythm)}</span></span> })}
    }
    .into_any()
}

pub fn fold_content(fold: &FoldRow, times: Option<(Millis, Millis)>, highlighter: Option<&Highlighter>) -> AnyView {
    let content = match fold.sections {
        Some((kind, count)) => view! { <span class="alike">{format::more_sections(kind, count)}</span> }.into_any(),
        None => fold.parts.iter().map(|part| part_view(part, highlighter)).collect_view().into_any(),
    };
    view! {
        {fold.file.as_ref().map(file_view)}
        <span class="parts">{content}</span>
        <span class="facts">{hit_count_view(fold.hidden_hits)} {format::fold_facts(fold, times).into_iter().map(|fact| view! { <span>{fact}</span> }).collect_view()}</span>
    }
    .into_any()
}
