//! What the pane shows and why: the count of rows, the active filters, and the switches for folding and raw mode.

use leptos::prelude::*;
use logpleat_model::{Filter, FoldDefault, LevelClass, LineNo, RowKey, Run, wording};

use super::notes::{SenderNote, Warnings};
use crate::{
    components::{icon::Icon, text},
    state::{Pane, Session},
};

#[component]
pub fn Toolbar() -> impl IntoView {
    let (session, pane) = (Session::current(), Pane::current());
    let filter = Memo::new(move |_| pane.view.read().filter.clone());
    let is_raw = Memo::new(move |_| pane.view.read().raw);
    let is_unfolded = move || pane.view.read().folds.default == FoldDefault::AllOpen;
    let cannot_fold = move || is_raw.get() || session.overview.read().is_none();
    let has_no_sections = move || session.overview.read().as_ref().is_none_or(|overview| overview.sections.is_empty());
    let extent = move || {
        let (window, lines) = (pane.window.read(), wording::count(session.progress.read().lines(), "line"));
        let shown = if filter.read().is_empty() {
            lines
        } else {
            format!("{} of {lines}", wording::number(window.shown_lines))
        };
        if window.total_rows < window.shown_lines {
            format!("{shown} folded to {}", wording::count(window.total_rows, "row"))
        } else {
            shown
        }
    };
    let common = move || {
        let overview = session.overview.get().filter(|overview| !overview.common_fields.is_empty() && !is_raw.get())?;
        let pairs = overview
            .common_fields
            .iter()
            .map(|(key, value)| text::visible(&format!("{key}={value}")))
            .collect::<Vec<_>>()
            .join(" ");
        Some(view! { <span title=pairs.clone()>"On most lines: " <code>{pairs.clone()}</code></span> })
    };
    let selection = move || {
        let label =
            pane.view.read().selection.map(|(start, end)| format!("Selected: {}", wording::line_range(start, end)))?;
        Some(view! {
            <button class="pill chip" title="Clear the selection" on:click=move |_| pane.view.write().selection = None>
                <span>{label}</span>
                {Icon::Close.view()}
            </button>
        })
    };
    view! {
        <SenderNote />
        <Warnings />
        <div class="toolbar">
            <span class="extent" role="status">{extent}</span>
            <button
                class="pill"
                hidden=cannot_fold
                on:click=move |_| pane.fold_all(if is_unfolded() { FoldDefault::Suggested } else { FoldDefault::AllOpen })
            >
                {move || if is_unfolded() { "Fold again" } else { "Unfold all" }}
            </button>
            <button class="pill" hidden=move || cannot_fold() || has_no_sections() on:click=move |_| pane.fold_all(FoldDefault::AllClosed)>
                "Close all"
            </button>
            {move || chips(session, &filter.read())}
            {selection}
            <span class="common">{common}</span>
            <button class="pill" aria-pressed=move || is_raw.get().to_string() title="Every line as it was written" on:click=move |_| pane.set_raw(!is_raw.get())>
                "Raw"
            </button>
        </div>
    }
}

fn chips(session: Session, filter: &Filter) -> Vec<AnyView> {
    let chip = |label: String, remove: Box<dyn Fn(&mut Filter) + Send>| {
        view! {
            <button class="pill chip" title=format!("Remove this filter: {label}") on:click=move |_| session.pane.filter(&remove)>
                <span>{text::visible(&label)}</span>
                {Icon::Close.view()}
            </button>
        }
        .into_any()
    };
    let like = |line: LineNo| {
        let overview = session.overview.read();
        let pattern = overview.iter().flat_map(|overview| &overview.patterns).find(|pattern| pattern.first == line);
        pattern.map_or(format!("lines like {line}"), |pattern| Run::plain_text(&pattern.example))
    };
    let levels = filter.levels.iter().map(|&class| if class == LevelClass::None { "no level" } else { class.name() });
    let levels = Some(levels.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty());
    let mut chips = Vec::new();
    chips.extend(levels.map(|names| chip(format!("Level: {names}"), Box::new(|filter| filter.levels.clear()))));
    chips.extend(
        filter.time.map(|(from, to)| chip(wording::time_range(from, to), Box::new(|filter| filter.time = None))),
    );
    chips.extend(
        filter.only_like.map(|line| chip(format!("Only: {}", like(line)), Box::new(|filter| filter.only_like = None))),
    );
    chips.extend(filter.lines.map(|(start, end)| {
        chip(format!("Only {}", wording::line_range(start, end)), Box::new(|filter| filter.lines = None))
    }));
    let title = |key: RowKey| {
        session
            .overview
            .read()
            .iter()
            .flat_map(|overview| &overview.sections)
            .find(|section| section.key() == key)
            .map(|section| section.title.clone())
    };
    chips.extend(filter.section.map(|key| {
        chip(
            format!("Only: {}", title(key).unwrap_or("one section".to_owned())),
            Box::new(|filter| filter.section = None),
        )
    }));
    for &line in &filter.hide_like {
        chips.push(chip(
            format!("Hide: {}", like(line)),
            Box::new(move |filter| filter.hide_like.retain(|hidden| *hidden != line)),
        ));
    }
    chips
}
