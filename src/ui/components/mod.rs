//! The page, from the outside in.

mod icon;
mod landing;
mod log;
mod search_box;
mod side;
mod status_bar;
mod text;
mod timeline;
mod top_bar;

use leptos::{html::Input, prelude::*};

use self::{
    icon::Icon, landing::Landing, log::LogPanel, side::SidePanel, status_bar::StatusBar, timeline::TimelinePanel,
    top_bar::TopBar,
};
use crate::{intake, state::Session};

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
    let on_pick = move |_| {
        let Some(input) = picker.get_untracked() else { return };
        input.files().map(|files| intake::open_files(session, &files));
        // Otherwise choosing the same file again would do nothing.
        input.set_value("");
    };
    Effect::new(move || {
        let name = session.log.read().as_ref().map(|(_, name)| format!("{name} · "));
        document().set_title(&format!("{}logpleat", name.unwrap_or_default()));
    });
    let log_id = Memo::new(move |_| session.log.read().as_ref().map(|(id, _)| *id));
    view! {
        <input type="file" hidden node_ref=picker on:change=on_pick aria-label="Log file" />
        {move || log_id.get().map_or_else(|| view! { <Landing /> }.into_any(), |_| view! { <Workspace /> }.into_any())}
        <Notice />
        <div class="drop-veil" class:active=dragging aria-hidden="true">
            <span>"Drop to open"</span>
        </div>
    }
}

#[component]
fn Workspace() -> impl IntoView {
    view! {
        <div class="workspace">
            <TopBar />
            <SidePanel />
            <main>
                <TimelinePanel />
                <LogPanel />
            </main>
            <StatusBar />
        </div>
    }
}

#[component]
fn Notice() -> impl IntoView {
    let session = Session::current();
    let notice = move |text: String| {
        view! {
            <div class="notice" role="alert">
                <p>{text}</p>
                <button class="icon-button" aria-label="Dismiss" on:click=move |_| session.notice.set(None)>
                    {Icon::Close.view()}
                </button>
            </div>
        }
    };
    let opening = move |name: String| {
        view! {
            <div class="notice opening" role="status">
                <p>{format!("Opening “{name}”…")}</p>
                <button on:click=move |_| session.cancel()>"Cancel"</button>
            </div>
        }
    };
    view! { <div class="notices">{move || session.notice.get().map(notice)} {move || session.opening.get().map(opening)}</div> }
}
