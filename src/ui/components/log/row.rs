//! One row of the log pane: a line, a section's header or a fold.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::{ev::MouseEvent, prelude::*};
use logpleat_model::{
    Evidence, FoldKind, Level, LevelClass, LineNo, Row, RowBody, RowKey, SectionKind, Severity, StyledText, format,
};

use super::{
    row_content::{fold_content, line_content, pattern_content, section_content},
    times::time_view,
};
use crate::{
    components::{icon::Icon, text},
    dom,
    state::Session,
};

/// A key for `<For>` that changes whenever the row must be drawn again.
pub fn render_key(row: &Row, mode: &impl Hash) -> (RowKey, u64) {
    let mut hasher = DefaultHasher::new();
    (mode, row.depth, row.previous_time, row.zone, row.hidden_above).hash(&mut hasher);
    match &row.body {
        RowBody::Line(line) => (
            line.in_fold,
            line.continues,
            line.hit,
            line.is_context,
            &line.fields,
            &line.cells,
            (&line.was, line.cause),
            StyledText::plain_text(&line.text),
        )
            .hash(&mut hasher),
        RowBody::Section { open, hidden_hits, .. } => (open, hidden_hits).hash(&mut hasher),
        RowBody::Pattern(part) => (part.line, part.count).hash(&mut hasher),
        RowBody::Gap { lines, .. } => (row.end, lines).hash(&mut hasher),
        RowBody::Fold(fold) => {
            (fold.open, fold.hidden_hits, row.end, fold.counts.total(), row.times, &fold.cells).hash(&mut hasher)
        }
    }
    (row.key, hasher.finish())
}

fn row_class(row: &Row) -> String {
    match &row.body {
        RowBody::Line(line) => {
            let meta = [
                (true, "line"),
                (line.in_fold, "in-fold"),
                (line.continues, "continues"),
                (line.is_context, "context"),
                (line.was.is_some(), "changed"),
                (line.cause.is_some(), "cause"),
            ];
            return meta.iter().filter(|(has, _)| *has).map(|(_, name)| *name).collect::<Vec<_>>().join(" ");
        }
        RowBody::Section { section, .. } if matches!(section.kind, SectionKind::Surround | SectionKind::Fixture) => {
            "section minor"
        }
        RowBody::Section { section, .. } if section.depth > 0 => "section inner",
        RowBody::Section { .. } => "section",
        RowBody::Fold(fold) if matches!(fold.kind, FoldKind::Continuation { .. }) => "fold trace",
        RowBody::Fold(_) => "fold",
        RowBody::Pattern(_) => "listed in-fold",
        RowBody::Gap { .. } => "gap",
    }
    .to_owned()
}

/// What a line is to the diagnosis.
#[derive(Clone, Copy, PartialEq)]
enum Citation {
    Cause,
    BestEvidence,
    Evidence,
}

impl Citation {
    /// The finding that counts is the open one. Without one it is the first, if that is a problem and no cause is marked.
    fn of(session: Session, first: LineNo, last: LineNo) -> Option<Self> {
        let (overview, open) = (session.log.overview.get()?, session.layout.open_finding.get());
        let is_here = |evidence: &Evidence| (first..=last).contains(&evidence.line);
        if overview.causes.iter().any(is_here) {
            return Some(Self::Cause);
        }
        let finding = overview.findings.get(open.unwrap_or(0))?;
        let is_current = open.is_some() || (finding.severity == Severity::Problem && overview.causes.is_empty());
        let at = finding.evidence.iter().position(is_here).filter(|_| is_current)?;
        Some(if at == 0 { Self::BestEvidence } else { Self::Evidence })
    }
}

/// A row without an `index` is a sticky copy of a section's header, at the top of the pane. `date` is given
/// where the day changes.
#[component]
pub fn RowView(row: Row, show_ranges: Memo<bool>, index: Option<u32>, date: Option<String>) -> impl IntoView {
    let session = Session::current();
    let (pane, key, open, last) = (session.pane, row.key, row.is_open(), row.end);
    let (highlighter, (times, columns)) =
        (pane.highlighter.get_untracked(), pane.view.with_untracked(|view| (view.times, view.columns.len())));
    let is_line = key == RowKey::line(key.line);
    let evidence = Memo::new(move |_| if is_line { Citation::of(session, key.line, last) } else { None });
    let wraps = Memo::new(move |_| {
        let view = pane.view.read();
        is_line && (view.wrap || (!view.raw && (evidence.get().is_some() || pane.cursor.get() == Some(key))))
    });
    let highlighter = Some(&*highlighter);
    let content = match &row.body {
        RowBody::Line(line) => line_content(line, wraps, highlighter),
        RowBody::Section { section, hidden_hits, .. } => section_content(section, *hidden_hits, highlighter),
        RowBody::Fold(fold) => fold_content(fold, row.times, highlighter),
        RowBody::Pattern(part) => pattern_content(part, highlighter),
        RowBody::Gap { lines, note } => {
            view! { <span class="message">{text::printable(&format::gap(*lines, note))}</span> }.into_any()
        }
    };
    let cells = match &row.body {
        RowBody::Line(line) => line.cells.clone(),
        RowBody::Fold(fold) => (0..columns).map(|at| fold.cells.get(at).cloned().unwrap_or_default()).collect(),
        RowBody::Pattern(_) => vec![String::new(); columns],
        _ => Vec::new(),
    };
    let cell = |(at, value): (usize, String)| {
        view! { <span class="cell" role="gridcell" style:width=format!("var(--column-{at})") title=text::printable(&value)>{text::plain(&value, highlighter)}</span> }
    };
    let is_range = last > key.line && !matches!(row.body, RowBody::Section { .. }) && show_ranges.get_untracked();
    // A listed pattern stands for no line of its own.
    let has_lines = !matches!(row.body, RowBody::Pattern(_));
    // Under an open section's header, its first line has a row with that number.
    let repeats_number = matches!(&row.body, RowBody::Section { section, open: true, .. } if !section.titled_by_line);
    let class = format!("row {} {}", row_class(&row), LevelClass::of(row.level).name());
    let time = time_view(&row, times, pane.window.read_untracked().zero_time, session.log.time_stats.get_untracked());
    let (level, hidden_above, own_end) = (row.level.map(Level::name), row.hidden_above, row.own_end());
    let row = StoredValue::new(row);

    let keep_focus = |event: MouseEvent| event.prevent_default();
    let toggle = open.map(|open| {
        view! { <button class="toggle" tabindex="-1" aria-expanded=open.to_string() aria-label=if open { "Close" } else { "Open" } on:mousedown=keep_focus>{Icon::Chevron.view()}</button> }
    });
    let expand = move |event: MouseEvent| {
        event.stop_propagation();
        pane.expand(&row.get_value(), true);
    };
    let hint = format!("Show some of the {} hidden above", format::count(hidden_above, "line"));
    let expander = (hidden_above > 0).then(|| view! { <button class="toggle expand" tabindex="-1" aria-label=hint.clone() title=hint on:mousedown=keep_focus on:click=expand>"⋮"</button> });
    // An open section or fold is selected only as a whole; its lines have rows of their own.
    let is_selected = Memo::new(move |_| {
        pane.view.read().selection.filter(|_| has_lines).is_some_and(|(start, end)| {
            if open == Some(true) { start <= key.line && last <= end } else { start <= last && key.line <= end }
        })
    });
    // A mark's note is on its first row. Its other rows have only the flag.
    let notes = Memo::new(move |_| {
        let view = pane.view.read();
        let marks =
            || view.marks.iter().filter(|mark| has_lines && open != Some(true) && mark.touches(key.line, own_end));
        let written = marks().filter(|mark| mark.start >= key.line && !mark.note.is_empty());
        let notes: Vec<String> = written.map(|mark| text::printable(&mark.note)).collect();
        if notes.is_empty() && marks().next().is_some() { vec![String::new()] } else { notes }
    });
    let on_number = move |event: MouseEvent| {
        event.stop_propagation();
        dom::clear_text_selection();
        pane.select(&row.get_value(), event.shift_key());
    };
    let on_click = move |event: MouseEvent| {
        // A second click in a line selects a word.
        let word =
            dom::clicked_word().filter(|_| dom::target_matches(&event, ".content *") && (is_line || event.alt_key()));
        session.layout.clicked_word.set(word.clone().map(|word| (key.line, word)));
        if let Some(word) = word.filter(|_| event.alt_key()) {
            session.follow_id(&word);
        } else if event.shift_key() {
            pane.select(&row.get_value(), true);
        } else if !dom::is_selecting_text() && (event.detail() < 2 || open.is_some()) {
            pane.activate(&row.get_value());
        }
    };
    view! {
        <div
            class=class
            class:cursor=move || pane.cursor.get() == Some(key)
            class:selected=is_selected
            class:wraps=wraps
            class:cited=move || evidence.get() == Some(Citation::Evidence) && session.layout.open_finding.read().is_some()
            class:best=move || evidence.get() == Some(Citation::BestEvidence)
            class:marked-cause=move || evidence.get() == Some(Citation::Cause)
            class:new-day=date.is_some()
            class:marked=move || !notes.read().is_empty()
            class:after-gap={hidden_above > 0}
            role="row"
            id=index.map(|_| format!("row-{key}"))
            aria-rowindex=index.map(|index| index + 1)
            aria-selected=move || is_selected.get().to_string()
            data-line=index.map(|_| key.line)
            on:click=on_click
        >
            <span class="number" class:unseen=repeats_number || !has_lines role="rowheader" title="Select for a link; Shift-click for a range" on:click=on_number>{key.line} {is_range.then(|| view! { <span class="last">"–" {last}</span> })}</span>
            <span class="handle" role="gridcell">{toggle} {expander} {move || (hidden_above == 0 && evidence.get() == Some(Citation::BestEvidence)).then(|| view! { <span class="sign" role="img" aria-label="evidence" title="The line of the finding">"◆"</span> })}</span>
            <span class="time" role="gridcell">{time}</span>
            <span class="level" role="gridcell">{level}</span>
            {cells.into_iter().enumerate().map(cell).collect_view()}
            <span class="content" role="gridcell">
                {date.clone().map(|date| view! { <b class="date">{date}</b> })}
                {content}
                {move || notes.get().into_iter().map(|note| view! { <span class="note" title=note.clone()><span role="img" aria-label="marked">{Icon::Flag.view()}</span> {note.clone()}</span> }).collect_view()}
            </span>
        </div>
    }
}
