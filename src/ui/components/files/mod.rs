//! The Files dialog gives a bundle's verdict, and lists its files. The user can open one, search them all, or merge some.

mod offset;
mod row;
mod runs;
mod tree;
mod verdict;

use leptos::prelude::*;
use logpleat_model::{MAX_MERGED_FILES, MemberState, Query, SortOn, format};

use self::{row::FileRow, verdict::Verdict};
use super::{modal::Modal, text};
use crate::state::{OpenPurpose, Session};

const PAGE_SIZE: usize = 100;

#[component]
pub fn FilesDialog() -> impl IntoView {
    let session = Session::current();
    let (bundle, list_filter, pages) = (session.bundle, session.bundle.list_filter, RwSignal::new(1));
    let is_searched = Memo::new(move |_| !bundle.query.read().trim().is_empty());
    let nodes = Memo::new(move |_| tree::nodes(&bundle.members.read(), &list_filter.read(), is_searched.get()));
    let more = move || nodes.read().len().saturating_sub(pages.get() * PAGE_SIZE);
    let is_any_selected = move || !bundle.selected.read().is_empty();
    let select_all = move |is_on: bool| {
        let listed = nodes.read_untracked().iter().flat_map(|node| node.members.clone()).collect::<Vec<_>>();
        bundle.selected.set(
            listed
                .into_iter()
                .filter(|&at| {
                    is_on
                        && bundle
                            .members
                            .with_untracked(|all| all[at as usize].may_be_log() && !all[at as usize].is_configuration())
                })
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
                <Verdict />
                <div class="controls">
                    <input type="text" role="searchbox" aria-label="Search all files" placeholder="Search all files, then press Enter" spellcheck="false" prop:value=bundle.query on:change:target=move |event| bundle.search(event.target().value()) />
                    <input type="text" role="searchbox" aria-label="File names" placeholder="File names with…" prop:value=move || list_filter.read().name.clone() spellcheck="false" on:input:target=move |event| list_filter.write().name = event.target().value() />
                    <button class="pill" aria-pressed=move || list_filter.read().sorts_by_problems.to_string() on:click=move |_| list_filter.write().sorts_by_problems ^= true>"Troubled first"</button>
                </div>
                <div class="tree">
                    <table>
                        <thead>
                            <tr>
                                <th class="name" scope="col">
                                    <input type="checkbox" aria-label="Choose all that are listed" prop:checked=is_any_selected prop:indeterminate=is_any_selected on:change:target=move |event| select_all(event.target().checked()) />
                                    " " {move || bundle.name.get().map(|name| text::printable(&name))}
                                </th>
                                <th class="figure size" scope="col">"Size"</th>
                                <th class="figure" scope="col">"Errors"</th>
                                <th class="figure" scope="col" hidden=move || bundle.query.read().is_empty()>"Matches"</th>
                                <th class="when" scope="col">"From, and for how long"</th>
                                <th class="figure" scope="col" hidden=move || bundle.selected.read().is_empty()>"Offset"</th>
                                <th scope="col">"What stands out"</th>
                            </tr>
                        </thead>
                        <tbody>
                            <For each=move || { nodes.read().iter().take(pages.get() * PAGE_SIZE).cloned().collect::<Vec<_>>() } key=|node| node.clone() let:node>
                                <FileRow node list_filter />
                            </For>
                        </tbody>
                    </table>
                    <button class="pill more" hidden=move || more() == 0 on:click=move |_| *pages.write() += 2>{move || format!("{} more", format::number(more() as u32))}</button>
                    <p class="fine" hidden=move || !nodes.read().is_empty() || bundle.remaining.get() != 0>"No file matches."</p>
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
        let (files, left) = (format::count(files, "file"), bundle.remaining.get());
        match bundle.compose_percent.get() {
            Some(percent) => format!("Making the log: {percent}%"),
            None if left == 0 => files,
            None if bundle.is_paused.get() => format!("{files}. Stopped with {} not read.", format::number(left)),
            None => format!("{files}. {} still to read…", format::number(left)),
        }
    };
    let is_busy =
        move || bundle.compose_percent.get().is_some() || (bundle.remaining.get() > 0 && !bundle.is_paused.get());
    let cancel = move |_| {
        if bundle.compose_percent.get_untracked().is_some() { bundle.stop_composing() } else { bundle.pause(true) }
    };
    let count = move || bundle.selected.read().len() as u32;
    let cannot_open = move || !(1..=MAX_MERGED_FILES as u32).contains(&count());
    let query_error = move || Query::parse(&bundle.query.read())?.error;
    let open = move |purpose: OpenPurpose| {
        let mut selected: Vec<u32> = bundle.selected.get_untracked().into_iter().collect();
        bundle.members.with_untracked(|all| {
            selected.retain(|&at| all[at as usize].may_be_log());
            selected.sort_on(|&at| all[at as usize].unrotated());
        });
        if !selected.is_empty() {
            session.bundle_loader.open_members(&selected, purpose);
        }
    };
    // The good run is the one that passed, or else the less troubled.
    let compare = move |_| {
        let mut pair: Vec<u32> = bundle.selected.get_untracked().into_iter().collect();
        bundle
            .members
            .with_untracked(|all| pair.sort_on(|&at| (!all[at as usize].has_passed(), all[at as usize].trouble())));
        if let [good, bad] = pair[..] {
            session.bundle_loader.compare(good, bad);
        }
    };
    view! {
        <div>
            {move || bundle.error.get().map(|error| view! { <p class="warning" role="alert">{text::printable(&error)}</p> })}
            {move || query_error().map(|error| view! { <p class="warning" role="alert">{text::printable(&error)} " It is searched for as plain text."</p> })}
            <div class="controls">
                <span role="status">{status}</span>
                <button hidden=move || !is_busy() on:click=cancel>"Cancel"</button>
                <button hidden=move || !bundle.is_paused.get() || bundle.remaining.get() == 0 on:click=move |_| bundle.pause(false)>"Read the rest"</button>
                <span class="fine" hidden=move || { count() > 0 }>"Tick files to merge or compare them."</span>
                <button hidden=move || count() != 2 on:click=compare>"Compare these two"</button>
                <button hidden=move || session.log.current.read().is_none() || count() == 0 disabled=cannot_open on:click=move |_| open(OpenPurpose::Compare)>"Use as the good run"</button>
                <button class="primary" hidden=move || count() == 0 disabled=cannot_open on:click=move |_| open(OpenPurpose::Open)>
                    {move || match count() {
                        1 => "Open".to_owned(),
                        _ if cannot_open() => format!("Choose at most {MAX_MERGED_FILES} to merge"),
                        count => format!("Merge {} by time", format::count(count, "file")),
                    }}
                </button>
            </div>
        </div>
    }
}
