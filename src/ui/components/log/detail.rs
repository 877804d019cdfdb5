//! The details panel shows one line in full: its message, its fields as a tree, and its raw text.

use std::{collections::BTreeSet, sync::Arc};

use leptos::{ev::KeyboardEvent, prelude::*};
use logpleat_model::{FieldAddress, FieldNode, LineDetail, LineNo, Query, StyledText, TimeMode, format};

use crate::{
    components::{
        icon::{Icon, icon_button},
        roving_focus::move_focus,
        text,
    },
    dom,
    state::Session,
};

/// In a tree with more nodes than this, only the top is open at first.
const MAX_EXPANDED_NODES: usize = 40;

/// A button on a field: its icon, shortcut key, label and handler.
type FieldAction = (Icon, &'static str, &'static str, Arc<dyn Fn() + Send + Sync>);

#[component]
pub fn Detail(detail: Arc<LineDetail>) -> impl IntoView {
    let (session, line) = (Session::current(), detail.line);
    let (pane, highlighter) = (session.pane, session.pane.highlighter.get());
    let header =
        [detail.time.as_deref(), detail.level.map(|level| level.name()), Some(&detail.origin), Some(&detail.format)];
    let header = header.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ");
    let raw = StyledText::plain_text(&detail.raw);
    let written = (raw != StyledText::plain_text(&detail.message)).then(|| view! { <h3 class="heading">"As written"</h3> <pre class="written">{text::styled(&detail.raw, Some(&highlighter))}</pre> });
    let pattern_buttons = detail.pattern.filter(|(_, count)| *count > 1).map(|(first, count)| {
        view! {
            <button class="pill" on:click=move |_| pane.filter(|filter| filter.show_only_like(first))>{format!("Only the {} like this", format::number(count))}</button>
            <button class="pill" on:click=move |_| pane.filter(|filter| filter.toggle_hide_like(first))>"Hide them"</button>
        }
    });
    let words = detail.split.clone();
    let split = words.contains(char::is_alphanumeric).then(|| view! { <button class="pill" on:click=move |_| pane.change(|view| view.split.clone_from(&words))>"Split at lines like this"</button> });
    let from_here = detail.time.is_some().then(|| view! { <button class="pill" on:click=move |_| pane.change(|view| view.times = TimeMode::From(line))>"Time from here"</button> });
    let id_button = |id: &String| {
        let (label, id) = (format!("Follow {}", text::printable(id)), id.clone());
        view! { <button class="text-button" on:click=move |_| session.follow_id(&id)>{label}</button> }
    };
    let clicked =
        session.layout.clicked_word.get_untracked().filter(|clicked| clicked.0 == line).map(|clicked| clicked.1);
    let close = move || {
        pane.detail.set(None);
        dom::focus_rows();
    };
    let on_key = move |event: KeyboardEvent| if event.key() == "Escape" { close() } else { move_focus(event) };
    view! {
        <section class="detail" aria-label="Line details" on:keydown=on_key>
            <header>
                <h2>{format!("Line {line}")}</h2>
                <span>{text::printable(&header)}</span>
                <button class="pill" hidden=move || pane.view.read().causes().any(|cause| cause.touches(line, line)) on:click=move |_| session.marks.set_cause((line, line))>"This is the cause"</button>
                {pattern_buttons} {split} {from_here}
                {icon_button(Icon::Flag, "Mark it, with a note", move || session.marks.prompt_for_note((line, line)))}
                {icon_button(Icon::Copy, "Copy the line", move || pane.copy_whole(line, None))}
                {icon_button(Icon::Close, "Close details", close)}
            </header>
            <div class="detail-body" tabindex=detail.fields.is_empty().then_some("0")>
                <pre>{text::styled(&detail.message, Some(&highlighter))}</pre>
                <p class="ids">{clicked.iter().chain(detail.ids.iter().filter(|id| Some(*id) != clicked.as_ref())).map(id_button).collect_view()}</p>
                {(!detail.fields.is_empty()).then(|| view! { <FieldTree line nodes=detail.fields.clone() /> })}
                {written}
            </div>
        </section>
    }
}

#[component]
fn FieldTree(line: LineNo, nodes: Vec<FieldNode>) -> impl IntoView {
    let starts_closed = |&at: &usize| nodes.len() > MAX_EXPANDED_NODES && nodes[at].has_children && nodes[at].depth > 0;
    let closed = RwSignal::new((0..nodes.len()).filter(starts_closed).collect::<BTreeSet<usize>>());
    let nodes = StoredValue::new(nodes);
    let listed = move || {
        let (closed, mut hidden_below) = (closed.read(), u8::MAX);
        let is_listed = |(at, node): &(usize, &FieldNode)| {
            let is_listed = node.depth <= hidden_below;
            hidden_below = if !is_listed {
                hidden_below
            } else if closed.contains(at) {
                node.depth
            } else {
                u8::MAX
            };
            is_listed
        };
        nodes.read_value().iter().enumerate().filter(is_listed).map(|(at, _)| at).collect::<Vec<_>>()
    };
    view! {
        <div role="tree" aria-label="Fields">
            <For each=listed key=|at| *at let:at><Field line node=nodes.read_value()[at].clone() address=address(&nodes.read_value(), at) at closed /></For>
        </div>
    }
}

fn address(nodes: &[FieldNode], at: usize) -> FieldAddress {
    let path = nodes[at].path.clone();
    FieldAddress { occurrence: nodes[..at].iter().filter(|node| node.path == path).count() as u32, path }
}

#[component]
fn Field(
    line: LineNo,
    node: FieldNode,
    address: FieldAddress,
    at: usize,
    closed: RwSignal<BTreeSet<usize>>,
) -> impl IntoView {
    let session = Session::current();
    let (pane, FieldNode { depth, has_children, is_id, .. }) = (session.pane, &node);
    let (depth, has_children, is_id, highlighter) = (*depth, *has_children, *is_id, pane.highlighter.get_untracked());
    let (key, value) = (text::plain(&node.key, Some(&highlighter)), text::plain(&node.value, Some(&highlighter)));
    let (node, is_open) = (StoredValue::new(node), move || has_children && !closed.read().contains(&at));
    let set_open = move |open: bool| _ = if open { closed.write().remove(&at) } else { closed.write().insert(at) };
    let filter = move |wanted: bool| {
        pane.filter(|filter| {
            filter.toggle_query(node.with_value(|node| Query::for_field(&node.path, &node.value, wanted)))
        })
    };
    let actions: [FieldAction; 6] = [
        (Icon::Copy, "y", "Copy", Arc::new(move || pane.copy_whole(line, Some(address.clone())))),
        (Icon::Funnel, "o", "Only this value", Arc::new(move || filter(true))),
        (Icon::Hide, "O", "Exclude this value", Arc::new(move || filter(false))),
        (Icon::Column, "v", "Show as a column", Arc::new(move || pane.toggle_column(&node.read_value().path))),
        (Icon::Bars, "b", "Break down by it", Arc::new(move || pane.toggle_group(&node.read_value().path))),
        (Icon::Follow, "i", "Follow this value", Arc::new(move || session.follow_id(&node.get_value().value))),
    ];
    let actions = &actions[..if has_children { 1 } else { 6 }];
    let button = |(icon, key, label, act): &FieldAction| {
        let act = act.clone();
        view! { <button class="icon-button" tabindex="-1" aria-label=*label aria-keyshortcuts=*key title=format!("{label} ({key})") on:click=move |_| act()>{icon.view()}</button> }
    };
    let (buttons, actions) = (actions.iter().map(button).collect_view(), actions.to_vec());
    let activate = move || {
        if has_children {
            set_open(!untrack(is_open))
        } else if is_id {
            session.follow_id(&node.read_value().value)
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match (event.key().as_str(), actions.iter().find(|action| action.1 == event.key())) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            (_, Some(action)) => action.3(),
            ("Enter", _) => activate(),
            (key @ ("ArrowRight" | "ArrowLeft"), _) if has_children && untrack(is_open) != (key == "ArrowRight") => {
                set_open(key == "ArrowRight")
            }
            _ => return,
        }
        event.prevent_default();
    };
    let on_click = move |_| {
        if !dom::is_selecting_text() {
            activate();
        }
    };
    view! {
        <div class="field" role="treeitem" tabindex="0" aria-expanded=move || has_children.then(|| is_open().to_string()) style=("--depth", depth.to_string()) on:keydown=on_key>
            <span class="key" on:click=move |_| if has_children { activate() }>{has_children.then(|| Icon::Chevron.view())} {key}</span>
            <span class="field-value" class:id=is_id class:branch=has_children hidden=is_open title=is_id.then_some("Follow it through the log") on:click=on_click>{value}</span>
            <span class="actions">{buttons}</span>
        </div>
    }
    .attr("aria-level", depth + 1)
}
