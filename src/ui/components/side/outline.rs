//! The sections as a tree that follows the scroll: the branch being read opens, and its entry is marked.

use std::{collections::BTreeMap, sync::Arc};

use leptos::{html::Div, prelude::*};
use logpleat_model::{Overview, RowBody, RowKey, Section, SectionKind, Status, wording};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{PAGE, more_button};
use crate::{
    components::{
        icon::{Icon, status_badge},
        text,
    },
    state::Pane,
};

/// An outline this short is shown whole.
const SHORT_OUTLINE: usize = 24;

#[derive(Clone, Copy)]
struct Tree {
    overview: StoredValue<Arc<Overview>>,
    /// The sections around the row being read, outermost first.
    path: Memo<Vec<usize>>,
    /// The reader's own choices of which entries show their children.
    chosen: RwSignal<BTreeMap<usize, bool>>,
}

impl Tree {
    fn is_expanded(self, id: usize) -> bool {
        let by_default =
            || self.overview.read_value().sections.len() <= SHORT_OUTLINE || self.path.read().contains(&id);
        self.chosen.read().get(&id).copied().unwrap_or_else(by_default)
    }

    fn entries(self) -> Vec<usize> {
        let mut hidden_below = u8::MAX;
        let is_listed = |&(id, section): &(usize, &Section)| {
            let is_listed = section.depth <= hidden_below;
            if is_listed {
                hidden_below = if self.is_expanded(id) { u8::MAX } else { section.depth };
            }
            is_listed
        };
        self.overview.read_value().sections.iter().enumerate().filter(is_listed).map(|(id, _)| id).collect()
    }
}

#[component]
pub fn Outline(overview: Arc<Overview>) -> impl IntoView {
    let (pane, panel) = (Pane::current(), NodeRef::<Div>::new());
    let verdicts = verdicts(&overview.sections);
    let is_empty = overview.sections.is_empty();
    let overview = StoredValue::new(overview);
    let reading = Memo::new(move |_| reading_at(pane));
    let path =
        Memo::new(move |_| reading.get().map(|key| path_to(&overview.read_value().sections, key)).unwrap_or_default());
    let tree = Tree { overview, path, chosen: RwSignal::new(BTreeMap::new()) };
    let entries = Memo::new(move |_| tree.entries());

    // Of a long list, only the stretch around the current entry is drawn, and as much more as was asked for.
    let (more_before, more_after) = (RwSignal::new(0), RwSignal::new(0));
    let drawn = Memo::new(move |_| {
        let entries = entries.read();
        let current = path.read().last().map_or(0, |id| entries.partition_point(|entry| entry < id)) / PAGE;
        current.saturating_sub(1 + more_before.get()) * PAGE..entries.len().min((current + 2 + more_after.get()) * PAGE)
    });
    Effect::new(move || {
        path.track();
        request_animation_frame(move || {
            let current = panel
                .try_get_untracked()
                .flatten()
                .and_then(|panel| panel.query_selector("[aria-current=true]").ok()?);
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            current.inspect(|current| current.scroll_into_view_with_scroll_into_view_options(&options));
        });
    });

    view! {
        <div class="outline" role="tabpanel" aria-label="Outline" node_ref=panel>
            {is_empty.then(|| view! { <p class="empty">"No tests, steps or phases were found in this log."</p> })}
            {verdicts}
            {move || more_button(drawn.read().start, move || *more_before.write() += 1)}
            <For each=move || entries.read()[drawn.get()].to_vec() key=|id| *id let:id>
                <Entry tree id />
            </For>
            {move || more_button(entries.read().len() - drawn.read().end, move || *more_after.write() += 1)}
        </div>
    }
}

#[component]
fn Entry(tree: Tree, id: usize) -> impl IntoView {
    let pane = Pane::current();
    let overview = tree.overview.get_value();
    let section = &overview.sections[id];
    let key = section.key();
    let has_children = overview.sections.get(id + 1).is_some_and(|next| next.depth > section.depth);
    let is_expanded = Memo::new(move |_| tree.is_expanded(id));
    let is_current = move || {
        let path = tree.path.read();
        path.last() == Some(&id) || (path.contains(&id) && !is_expanded.get())
    };
    let toggle = has_children.then(|| {
        view! {
            <button
                class="toggle"
                aria-label="Subsections"
                aria-expanded=move || is_expanded.get().to_string()
                on:click=move |_| {
                    let expand = !is_expanded.get_untracked();
                    tree.chosen.write().insert(id, expand);
                }
            >
                {Icon::Chevron.view()}
            </button>
        }
    });
    let duration = section.duration.map(|duration| view! { <span>{wording::duration(duration)}</span> });
    view! {
        <div class="entry" class:minor=matches!(section.kind, SectionKind::Surround | SectionKind::Fixture) style=("--depth", section.depth.to_string()) aria-current=move || is_current().to_string()>
            <span class="handle">{toggle}</span>
            <button class="go" title=text::visible(&section.title) on:click=move |_| pane.reveal_section(key)>
                <span class="title">{section.status.map(status_badge)} {text::visible(&section.title)}</span>
                {section.has_body().then(|| view! {
                    <span class="facts">
                        <span>{wording::count(section.lines(), "line")}</span> {duration} {text::problem_counts(&section.counts)}
                    </span>
                })}
            </button>
        </div>
    }
}

/// The cursor's row if it is on screen, else the first one that the sticky headers leave in sight.
fn reading_at(pane: Pane) -> Option<RowKey> {
    let (window, top) = (pane.window.read(), pane.on_screen.read().start);
    let in_sight = || {
        (top..).find(|&index| {
            window
                .row(index)
                .is_none_or(|row| u32::from(row.depth) <= index - top || matches!(row.body, RowBody::Section { .. }))
        })
    };
    window.row(pane.cursor_index().or_else(in_sight)?).map(|row| row.key)
}

fn path_to(sections: &[Section], key: RowKey) -> Vec<usize> {
    let before = &sections[..sections.partition_point(|section| section.key() <= key)];
    let top = before.iter().rposition(|section| section.depth == 0).unwrap_or(0);
    (top..before.len()).filter(|&id| sections[id].contains(key.line)).collect()
}

/// `3 failed · 40 passed`, for a log of tests. Each steps through its tests.
fn verdicts(sections: &[Section]) -> impl IntoView + use<> {
    let pane = Pane::current();
    let verdict = |status: Status| {
        let tests: Vec<RowKey> = sections
            .iter()
            .filter(|section| section.kind == SectionKind::Test && section.status == Some(status))
            .map(Section::key)
            .collect();
        let label =
            (!tests.is_empty()).then(|| format!("{} {}", wording::number(tests.len() as u64), status.name()))?;
        let go_to_next = move |_| {
            let next = pane.cursor.get_untracked().and_then(|cursor| tests.iter().find(|&&key| key > cursor));
            next.or(tests.first()).inspect(|&&key| pane.reveal_section(key));
        };
        Some(
            view! { <button class="pill" title="Go to the next one" on:click=go_to_next>{status_badge(status)} {label}</button> },
        )
    };
    view! { <div class="verdicts">{[Status::Failed, Status::Passed, Status::Skipped].map(verdict)}</div> }
}
