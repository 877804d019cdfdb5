//! Messages above the page: what went wrong, what needs an answer, and what is on its way.

use leptos::prelude::*;
use logpleat_model::format;

use super::{icon::Icon, text};
use crate::{
    intake,
    state::{Action, Download, Notice, Session},
};

#[component]
pub fn Notices() -> impl IntoView {
    let session = Session::current();
    let notice = move |notice: Notice| {
        view! {
            <div class="notice" role="alert">
                <p>{text::visible(&notice.text)}</p>
                {notice.action.map(|action| action_view(session, action))}
                <button class="icon-button" aria-label="Dismiss" on:click=move |_| session.dismiss()>
                    {Icon::Close.view()}
                </button>
            </div>
        }
    };
    let opening = move |name: String| {
        view! {
            <div class="notice opening" role="status">
                <p>{format!("Opening “{}”…", text::visible(&name))}</p>
                <button on:click=move |_| session.cancel_opening()>"Cancel"</button>
            </div>
        }
    };
    let is_downloading = Memo::new(move |_| session.download.read().is_some());
    view! {
        <div class="notices">
            {move || session.notice.get().map(notice)}
            {move || session.opening.get().map(opening)}
            <Show when=move || is_downloading.get()>
                <div class="notice opening" role="status">
                    <p>{move || session.download.read().as_ref().map(download_progress)}</p>
                    <button on:click=move |_| session.set_download(None)>"Cancel"</button>
                </div>
            </Show>
        </div>
    }
}

fn download_progress(download: &Download) -> String {
    let total = download.total.map(|total| format!(" of {}", format::size(total))).unwrap_or_default();
    format!("Fetching “{}”: {}{total}", text::visible(&download.name), format::size(download.received))
}

fn action_view(session: Session, action: Action) -> AnyView {
    match action {
        Action::Fetch(link) => {
            view! { <button class="primary" on:click=move |_| intake::fetch(session, link.clone(), true)>"Fetch"</button> }.into_any()
        }
        Action::Visit(address) => {
            view! { <a class="button" href=address target="_blank" rel="noopener noreferrer">"Open the address"</a> }.into_any()
        }
        Action::ApplyView(link) => {
            let apply = move |_| {
                session.dismiss();
                session.pane.restore(link.view.clone(), link.at);
            };
            view! { <button on:click=apply>"Use the view anyway"</button> }.into_any()
        }
    }
}
