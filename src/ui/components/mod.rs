//! The page, from the outside in.

mod icon;
mod keys;
mod landing;
mod log;
mod modal;
mod notices;
mod prompts;
mod reading;
mod roving;
mod search_box;
mod share;
mod side;
mod splitter;
mod status_bar;
mod text;
mod timeline;
mod top_bar;

use leptos::{html::Input, prelude::*};

use self::{
    landing::Landing, log::LogPanel, notices::Notices, prompts::Prompts, share::ShareDialog, side::SidePanel,
    splitter::Splitter, status_bar::StatusBar, timeline::TimelinePanel, top_bar::TopBar,
};
use crate::{address_bar, intake, state::Session};

/// Opens the browser's file chooser.
#[derive(Clone, Copy)]
struct FilePicker(NodeRef<Input>);

impl FilePicker {
    fn open(self) {
        self.0.get_untracked().inspect(|input| input.click());
    }
}

#[component]
pub fn App() -> impl IntoView {
    let (session, picker) = (Session::start(), NodeRef::<Input>::new());
    provide_context(session);
    provide_context(FilePicker(picker));
    let dragging = intake::listen(session);
    address_bar::bind(session);
    let on_pick = move |_| {
        let Some(input) = picker.get_untracked() else { return };
        input.files().map(|files| intake::open_files(session, &files));
        // Otherwise choosing the same file again would do nothing.
        input.set_value("");
    };
    Effect::new(move || {
        let name = session.log.read().as_ref().map(|log| format!("{} · ", log.name));
        document().set_title(&format!("{}logpleat", name.unwrap_or_default()));
    });
    let log_id = Memo::new(move |_| session.log.read().as_ref().map(|log| log.id));
    view! {
        <input type="file" hidden node_ref=picker on:change=on_pick aria-label="Log file" />
        {move || log_id.get().map_or_else(|| view! { <Landing /> }.into_any(), |_| view! { <Workspace /> }.into_any())}
        <Notices />
        <Show when=move || session.sharing.is_open.get()><ShareDialog /></Show>
        <div class="drop-veil" class:active=dragging aria-hidden="true">
            <span>"Drop to open"</span>
        </div>
    }
}

#[component]
fn Workspace() -> impl IntoView {
    let session = Session::current();
    keys::listen(session);
    let size = move |size: Option<u32>| size.map(|pixels| format!("{pixels}px"));
    view! {
        <div
            class="workspace"
            class:no-side=session.layout.hides_side
            style=("--side-width", move || size(session.storage.settings.read().side_width))
            style=("--detail-height", move || size(session.storage.settings.read().detail_height))
        >
            <TopBar />
            <aside class="side-frame" aria-label="What happened">
                <SidePanel />
                <Splitter label="Width of the side panel" upright=true size=|settings| &mut settings.side_width />
            </aside>
            <main>
                <TimelinePanel />
                <LogPanel />
            </main>
            <StatusBar />
        </div>
        <Prompts />
    }
}
