//! Shows messages above the page: errors, questions, and the progress of opening or downloading.

use leptos::prelude::*;
use logpleat_model::format;

use super::{icon::Icon, text};
use crate::{
    intake,
    state::{DownloadProgress, Notice, NoticeAction, Session},
};

#[component]
pub fn Notices() -> impl IntoView {
    let session = Session::current();
    let notice = move |notice: Notice| {
        view! {
            <div class="notice" role="alert">
                <p>{text::printable(&notice.text)}</p>
                {notice.action.map(|action| action_view(session, action))}
                <button class="icon-button" aria-label="Close this message" on:click=move |_| session.loader.dismiss_notice()>
                    {Icon::Close.view()}
                </button>
            </div>
        }
    };
    let opening = move |name: String| {
        view! {
            <div class="notice opening" role="status">
                <p>{format!("Opening “{}”…", text::printable(&name))}</p>
                <button on:click=move |_| session.loader.cancel_opening()>"Cancel"</button>
            </div>
        }
    };
    let is_downloading = Memo::new(move |_| session.download.progress.read().is_some());
    view! {
        <div class="notices">
            {move || session.notices.current.get().map(notice)}
            {move || session.loader.opening_name.get().map(opening)}
            <Show when=move || is_downloading.get()>
                <div class="notice opening" role="status">
                    <p>{move || session.download.progress.read().as_ref().map(download_progress)}</p>
                    <button on:click=move |_| session.download.stop()>"Cancel"</button>
                </div>
            </Show>
        </div>
    }
}

fn download_progress(download: &DownloadProgress) -> String {
    if download.received == 0 && crate::site::is_served() && download.total.is_none() {
        return format!("Waiting for the first line of “{}”…", text::printable(&download.name));
    }
    if download.received == 0 && download.is_overdue {
        let advice = "It may be down, or need a VPN. Keep waiting, or download the log and drop it here.";
        return format!("The host has sent nothing of “{}”. {advice}", text::printable(&download.name));
    }
    let total = download.total.map(|total| format!(" of {}", format::size(total))).unwrap_or_default();
    format!("Fetching “{}”: {}{total}", text::printable(&download.name), format::size(download.received))
}

fn action_view(session: Session, action: NoticeAction) -> AnyView {
    match action {
        NoticeAction::Fetch(link) => {
            view! { <button class="primary" on:click=move |_| intake::fetch(session, link.clone(), true)>"Fetch"</button> }.into_any()
        }
        NoticeAction::Retry(link) => {
            view! { <button class="primary" on:click=move |_| intake::fetch(session, link.clone(), true)>"Try again"</button> }.into_any()
        }
        NoticeAction::Visit(address) => {
            view! { <a class="button" href=address target="_blank" rel="noopener noreferrer">"Open the address"</a> }.into_any()
        }
        NoticeAction::Reopen(link) => {
            view! { <button class="primary" on:click=move |_| intake::open_stored(session, link.clone())>"Reopen"</button> }.into_any()
        }
        NoticeAction::ReturnToComparison => {
            view! { <button on:click=move |_| session.return_to_comparison()>"Back to the comparison"</button> }.into_any()
        }
        NoticeAction::ApplyView(link) => {
            let apply = move |_| {
                session.loader.dismiss_notice();
                session.pane.restore(session.marks.add_linked(link.view.clone()), link.at);
            };
            view! { <button on:click=apply>"Use the view anyway"</button> }.into_any()
        }
    }
}
