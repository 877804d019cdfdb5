//! The page's components. [`App`] is the root: it shows the landing page, or the workspace once a log is open.
//!
//! Components get the `Session` from context, read its signals and call its methods.

mod bookmarklet;
mod breakdown;
mod files;
mod filter_sets;
mod icon;
mod keys;
mod landing_page;
mod log;
mod modal;
mod notices;
mod parse_options;
mod prompts;
mod recent_logs;
mod roving_focus;
mod search_box;
mod series;
mod share;
mod side;
mod splitter;
mod status_bar;
mod text;
mod timeline;
mod top_bar;
mod warmup;

use leptos::{html, prelude::*};
use web_sys::FileList;

use self::{
    breakdown::BreakdownPanel, files::FilesDialog, landing_page::LandingPage, log::LogPanel, notices::Notices,
    prompts::Prompts, share::ShareDialog, side::SidePanel, splitter::Splitter, status_bar::StatusBar,
    timeline::TimelinePanel, top_bar::TopBar,
};
use crate::{
    address_bar, intake,
    state::{LogInput, Session},
};

/// Opens the browser's file choosers.
#[derive(Clone, Copy, Default)]
struct FilePicker {
    files: NodeRef<html::Input>,
    folder: NodeRef<html::Input>,
    good_run: NodeRef<html::Input>,
}

impl FilePicker {
    fn open(input: NodeRef<html::Input>) {
        if let Some(input) = input.get_untracked() {
            input.click();
        }
    }

    fn view(self, session: Session) -> impl IntoView {
        let on_pick = move |picker: NodeRef<html::Input>, take: fn(Session, &FileList) -> bool| {
            let Some(input) = picker.get_untracked() else { return };
            if let Some(files) = input.files() {
                take(session, &files);
            }
            // Otherwise choosing the same file again would do nothing.
            input.set_value("");
        };
        let compare = |session: Session, files: &FileList| {
            session.notices.clear();
            files.get(0).map(|file| session.comparison.start(LogInput::new(file.name(), file.into()))).is_some()
        };
        Effect::new(move |_| {
            if let Some(input) = self.folder.get() {
                input.set_webkitdirectory(true);
            }
        });
        view! {
            <input type="file" multiple hidden node_ref=self.files on:change=move |_| on_pick(self.files, intake::open_files) aria-label="Log file" />
            <input type="file" hidden node_ref=self.folder on:change=move |_| on_pick(self.folder, intake::open_files) aria-label="Folder of logs" />
            <input type="file" hidden node_ref=self.good_run on:change=move |_| on_pick(self.good_run, compare) aria-label="Log of a good run" />
        }
    }
}

#[component]
pub fn App() -> impl IntoView {
    let (session, picker) = (Session::start(), FilePicker::default());
    provide_context(session);
    provide_context(picker);
    let dragging = intake::listen(session);
    address_bar::bind(session);
    Effect::new(move || {
        let name = session.log.current.read().as_ref().map(|log| format!("{} · ", log.name));
        document().set_title(&format!("{}logpleat", name.unwrap_or_default()));
    });
    Effect::new(move || {
        if let Some(warmup_session) = session.warmup.get() {
            warmup::draw(warmup_session);
        }
    });
    let log_id = Memo::new(move |_| session.log.current.read().as_ref().map(|log| log.id));
    view! {
        {picker.view(session)}
        {move || log_id.get().map_or_else(|| view! { <LandingPage /> }.into_any(), |_| view! { <Workspace /> }.into_any())}
        <Notices />
        <Show when=move || session.sharing.is_open.get()><ShareDialog /></Show>
        <Show when=move || session.bundle.is_shown.get()><FilesDialog /></Show>
        <div class="drop-veil" class:active=dragging aria-hidden="true">
            <span>"Drop to open"</span>
        </div>
    }
}

#[component]
fn Workspace() -> impl IntoView {
    let session = Session::current();
    keys::listen(session);
    // On a phone, the page may still be scrolled down from the last log.
    window().scroll_to_with_x_and_y(0.0, 0.0);
    session.explore.bind(session.log, session.pane, session.timeline);
    view! { <Panels /> <Prompts /> }
}

#[component]
fn Panels() -> impl IntoView {
    let session = Session::current();
    let size = move |size: Option<u32>| size.map(|pixels| format!("{pixels}px"));
    view! {
        <div
            class="workspace"
            class:embedded=crate::site::is_embedded()
            class:no-side=session.layout.hides_side
            style=("--side-width", move || size(session.storage.settings.read().side_width))
            style=("--detail-height", move || size(session.storage.settings.read().detail_height))
        >
            <TopBar />
            <aside class="side-frame" aria-label="What happened">
                <SidePanel />
                <Splitter label="Width of the side panel" is_vertical=true size=|settings| &mut settings.side_width />
            </aside>
            <main>
                <TimelinePanel />
                <BreakdownPanel />
                <LogPanel />
            </main>
            <StatusBar />
        </div>
    }
}
