//! The files of a bundle: open one, search them all, or merge some.

mod offset;
mod row;
mod tree;

use leptos::prelude::*;
use logpleat_model::{MAX_MERGED_FILES, MemberState, Query, SortOn, format};

use self::{row::Row, tree::Narrowing};
use super::{modal::Modal, text};
use crate::state::{Purpose, Session};

const PAGE: usize = 100;

#[component]
pub fn FilesDialog() -> impl IntoView {
    let session = Session::current();
    let (bundle, narrowing, pages) = (session.bundle, RwSignal::new(Narrowing::default()), RwSignal::new(1));
    let is_searched = Memo::new(move |_| !bundle.query.read().trim().is_empty());
    let nodes = Memo::new(move |_| tree::nodes(&bundle.members.read(), &narrowing.read(), is_searched.get()));
    let more = move || nodes.read().len().saturating_sub(pages.get() * PAGE);
    let is_any_chosen = move || !bundle.chosen.read().is_empty();
    let choose_all = move |is_on: bool| {
        let listed = nodes.read_untracked().iter().flat_map(|node| node.members.clone()).collect::<Vec<_>>();
        bundle.chosen.set(
            listed
                .into_iter()
                .filter(|&at| is_on && bundle.members.read_untracked()[at as usize].may_be_log())
                .collect(),
        );
    };
    let close = move || {
        bundle.stop_composing();
        bundle.is_shown.set(false);
    };
    view! {
        <Modal class="files" title="Files" on_close=close>
            <div class="dialog-body">
                <div class="controls">
                    <input type="text" role="searchbox" aria-label="Search all files" placeholder="Search all files, then press Enter" spellcheck="false" prop:value=bundle.query on:change:target=move |event| bundle.search(event.target().value()) />
                    <input type="text" role="searchbox" aria-label="File names" placeholder="File names with…" spellcheck="false" on:input:target=move |event| narrowing.write().name = event.target().value() />
                    <button class="pill" aria-pressed=move || narrowing.read().is_troubled_first.to_string() on:click=move |_| narrowing.write().is_troubled_first ^= true>"Troubled first"</button>
                </div>
                <div class="tree">
                    <table>
                        <thead>
                            <tr>
                                <th class="name" scope="col">
                                    <input type="checkbox" aria-label="Choose all that are listed" prop:checked=is_any_chosen prop:indeterminate=is_any_chosen on:change:target=move |event| choose_all(event.target().checked()) />
                                    " " {move || bundle.name.get().map(|name| text::visible(&name))}
                                </th>
                                <th class="figure size" scope="col">"Size"</th>
                                <th class="figure" scope="col">"Errors"</th>
                                <th class="figure" scope="col" hidden=move || bundle.query.read().is_empty()>"Matches"</th>
                                <th class="when" scope="col">"From, and for how long"</th>
                                <th class="figure" scope="col" hidden=move || bundle.chosen.read().is_empty()>"Offset"</th>
                                <th scope="col">"What stands out"</th>
                            </tr>
                        </thead>
                        <tbody>
                            <For each=move || { nodes.read().iter().take(pages.get() * PAGE).cloned().collect::<Vec<_>>() } key=|node| node.clone() let:node>
                                <Row node narrowing />
                            </For>
                        </tbody>
                    </table>
                    <button class="pill more" hidden=move || more() == 0 on:click=move |_| *pages.write() += 2>{move || format!("{} more", format::number(more() as u32))}</button>
                    <p class="fine" hidden=move || !nodes.read().is_empty() || bundle.left.get() != 0>"No file matches."</p>
                </div>
                <Footer />
            </div>
        </Modal>
    }
}

#[component]
fn Footer() -> impl IntoView {
    let session = Session::current();
    let bundle = session.bundle;
    let status = move || {
        let files = bundle.members.read().iter().filter(|member| member.state != MemberState::Archive).count() as u32;
        let (files, left) = (format::count(files, "file"), bundle.left.get());
        match bundle.composed.get() {
            Some(percent) => format!("Making the log: {percent}%"),
            None if left == 0 => files,
            None if bundle.is_paused.get() => format!("{files}. Stopped with {} not read.", format::number(left)),
            None => format!("{files}. {} still to read…", format::number(left)),
        }
    };
    let is_busy = move || bundle.composed.get().is_some() || (bundle.left.get() > 0 && !bundle.is_paused.get());
    let cancel =
        move |_| if bundle.composed.get_untracked().is_some() { bundle.stop_composing() } else { bundle.pause(true) };
    let count = move || bundle.chosen.read().len() as u32;
    let cannot_open = move || !(1..=MAX_MERGED_FILES as u32).contains(&count());
    let query_error = move || Query::parse(&bundle.query.read())?.error;
    let open = move |purpose: Purpose| {
        let mut chosen: Vec<u32> = bundle.chosen.get_untracked().into_iter().collect();
        bundle.members.with_untracked(|all| {
            chosen.retain(|&at| all[at as usize].may_be_log());
            chosen.sort_on(|&at| all[at as usize].rotation());
        });
        if !chosen.is_empty() {
            session.open_members(&chosen, purpose);
        }
    };
    view! {
        <div>
            {move || bundle.fault.get().map(|fault| view! { <p class="warning" role="alert">{text::visible(&fault)}</p> })}
            {move || query_error().map(|error| view! { <p class="warning" role="alert">{text::visible(&error)} " It is searched for as plain text."</p> })}
            <div class="controls">
                <span role="status">{status}</span>
                <button hidden=move || !is_busy() on:click=cancel>"Cancel"</button>
                <button hidden=move || !bundle.is_paused.get() || bundle.left.get() == 0 on:click=move |_| bundle.pause(false)>"Read the rest"</button>
                <button hidden=move || session.log.read().is_none() disabled=cannot_open on:click=move |_| open(Purpose::Compare)>"Use as the good run"</button>
                <button class="primary" disabled=cannot_open on:click=move |_| open(Purpose::Open)>
                    {move || match count() {
                        0 => "Merge by time".to_owned(),
                        1 => "Open".to_owned(),
                        _ if cannot_open() => format!("Choose at most {MAX_MERGED_FILES} to merge"),
                        count => format!("Merge {} by time", format::count(count, "file")),
                    }}
                </button>
            </div>
        </div>
    }
}
