//! The sections as a tree that follows the scroll: the branch being read opens, and its entry is marked.

use std::{collections::BTreeMap, sync::Arc};

use leptos::{html::Div, prelude::*};
use logpleat_model::{Overview, RowBody, RowKey, Section, SectionKind};

use super::{PAGE_SIZE, more_button, outline_tools::OutlineTools};
use crate::{
    components::{icon::Icon, text},
    state::{OutlineFilter, Pane, Session},
};

/// An outline with at most this many sections starts expanded.
const MAX_EXPANDED_SECTIONS: usize = 24;

#[derive(Clone, Copy)]
struct OutlineTree {
    overview: StoredValue<Arc<Overview>>,
    /// The sections around the row being read, outermost first.
    path: Memo<Vec<usize>>,
    /// The entries that the user has expanded or collapsed.
    expanded: RwSignal<BTreeMap<RowKey, bool>>,
    outline_filter: RwSignal<OutlineFilter>,
}

impl OutlineTree {
    fn is_expanded(self, id: usize) -> bool {
        let sections = &self.overview.read_value().sections;
        let is_short = sections.len() <= MAX_EXPANDED_SECTIONS && sections[id].suggested_open;
        let groups_runs =
            sections.get(id + 1).is_some_and(|next| next.kind == SectionKind::Run && next.depth > sections[id].depth);
        let shows_failure = sections[id].has_failed()
            && !matches!(sections[id].kind, SectionKind::Test | SectionKind::Object | SectionKind::Run);
        let by_default = || is_short || shows_failure || (!groups_runs && self.path.read().contains(&id));
        self.expanded.read().get(&sections[id].key()).copied().unwrap_or_else(by_default)
    }

    fn entries(self) -> Vec<usize> {
        if let Some(found) = self.outline_filter.read().apply(&self.overview.read_value().sections) {
            return found;
        }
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
    let layout = Session::current().layout;
    let outline_filter = layout.outline_filter;
    let tools = view! { <OutlineTools overview=overview.clone() outline_filter /> };

    let overview = StoredValue::new(overview);
    let current_key = Memo::new(move |_| current_row_key(pane));
    let path = Memo::new(move |_| {
        current_key.get().map(|key| path_to(&overview.read_value().sections, key)).unwrap_or_default()
    });
    let tree = OutlineTree { overview, path, expanded: layout.outline_toggles, outline_filter };
    let entries = Memo::new(move |_| tree.entries());

    // A long list is drawn only around the current entry, plus the pages that the user has asked for.
    let (more_before, more_after) = (RwSignal::new(0), RwSignal::new(0));
    let drawn = Memo::new(move |_| {
        let entries = entries.read();
        let current = path.read().last().map_or(0, |id| entries.iter().position(|entry| entry >= id).unwrap_or(0))
            / PAGE_SIZE
            * usize::from(!outline_filter.read().is_active());
        current.saturating_sub(1 + more_before.get()) * PAGE_SIZE
            ..entries.len().min((current + 2 + more_after.get()) * PAGE_SIZE)
    });
    Effect::new(move || {
        path.track();
        request_animation_frame(move || {
            let Some(panel) = panel.try_get_untracked().flatten() else { return };
            if let Ok(Some(current)) = panel.query_selector("[aria-current=true]") {
                crate::dom::scroll_list_to(&panel, &current);
            }
        });
    });

    view! {
        {tools}
        <div class="outline list" node_ref=panel>

            {move || entries.read().is_empty().then(|| view! { <p class="empty">"No section matches."</p> })}
            {move || more_button(drawn.read().start, move || *more_before.write() += 1)}
            <div role="tree" aria-label="Sections" hidden=move || entries.read().is_empty()>
                <For each=move || entries.read()[drawn.get()].to_vec() key=|id| *id let:id>
                    <Entry tree id />
                </For>
            </div>
            {move || more_button(entries.read().len() - drawn.read().end, move || *more_after.write() += 1)}
        </div>
    }
}

#[component]
fn Entry(tree: OutlineTree, id: usize) -> impl IntoView {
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
                tabindex="-1"
                aria-label="Subsections"
                aria-expanded=move || is_expanded.get().to_string()
                on:click=move |_| {
                    let expand = !is_expanded.get_untracked();
                    tree.expanded.write().insert(key, expand);
                }
            >
                {Icon::Chevron.view()}
            </button>
        }
    });
    let is_flat = move || tree.outline_filter.read().is_active();
    let (depth, is_only) = (section.depth, move || pane.view.read().filter.section == Some(key));
    let toggle_only =
        move || pane.filter(|filter| filter.section = Some(key).filter(|&key| filter.section != Some(key)));
    let go = move || pane.go_to_section(&tree.overview.read_value().sections[id]);
    let on_key = move |event: leptos::ev::KeyboardEvent| {
        match event.key().as_str() {
            "Enter" | " " => go(),
            "o" => toggle_only(),
            arrow @ ("ArrowRight" | "ArrowLeft")
                if has_children && is_expanded.get_untracked() != (arrow == "ArrowRight") =>
            {
                tree.expanded.write().insert(key, arrow == "ArrowRight");
            }
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class="entry"
            class:minor=matches!(section.kind, SectionKind::Surround | SectionKind::Fixture)
            class:flat=is_flat
            style=("--depth", depth.to_string())
            role="treeitem"
            tabindex="0"
            aria-expanded=move || (has_children && !is_flat()).then(|| is_expanded.get().to_string())
            aria-current=move || is_current().to_string()
            on:keydown=on_key
        >
            <span class="handle">{toggle}</span>
            <button class="go" tabindex="-1" title=text::printable(&section.title) on:click=move |_| go()>
                <span class="title">{text::section_title(section, None)}</span>
                <span class="facts">{text::section_facts(section)}</span>
            </button>
            <button class="icon-button reveal" tabindex="-1" aria-label="Only this section" title="Only this section (o)" aria-pressed=move || is_only().to_string() on:click=move |_| toggle_only()>
                {Icon::Funnel.view()}
            </button>
        </div>
    }
    .attr("aria-level", move || if is_flat() { 1 } else { depth + 1 })
}

/// The cursor's row if it is on screen, or else the first row that no sticky header covers.
fn current_row_key(pane: Pane) -> Option<RowKey> {
    let (window, top) = (pane.window.read(), pane.on_screen.read().start);
    let first_uncovered = || {
        (top..).find(|&index| {
            window
                .row(index)
                .is_none_or(|row| u32::from(row.depth) <= index - top || matches!(row.body, RowBody::Section { .. }))
        })
    };
    window.row(pane.cursor_index().or_else(first_uncovered)?).map(|row| row.key)
}

/// The indices of the sections around a row, outermost first.
fn path_to(sections: &[Section], key: RowKey) -> Vec<usize> {
    let before = &sections[..sections.partition_point(|section| section.key() <= key)];
    let top = before.iter().rposition(|section| section.depth == 0).unwrap_or(0);
    (top..before.len()).filter(|&id| sections[id].contains(key.line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_data::section;

    #[test]
    fn the_path_to_a_row_has_only_the_sections_around_it() {
        let sections =
            [section("suite", 1, 50, 0), section("a", 2, 10, 1), section("b", 11, 30, 1), section("end", 60, 70, 0)];
        let path = |line| path_to(&sections, RowKey::line(line));
        assert_eq!([20, 40, 55, 65].map(path), [vec![0, 2], vec![0], vec![], vec![3]]);
    }
}
