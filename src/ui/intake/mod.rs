//! The ways in which a log reaches the page: drop, paste, the file picker, examples, links, URLs, other pages and the
//! command.
//!
//! Each one ends by giving a `LogInput` to `LogLoader`, or a list of files to `BundleLoader`.

mod download;
mod folders;
mod growing_file;
mod handover;
mod links;
mod live;
mod retry;
mod served;
mod stored;
mod web_page;

use leptos::{ev, prelude::*};
use logpleat_model::{Origin, Query};
use web_sys::{Blob, ClipboardEvent, DataTransfer, DragEvent, FileList};

pub use download::fetch;
pub use growing_file::follow_shown;
pub use links::{follow, open_address};
pub use stored::{open as open_stored, open_recent};

use crate::{
    dom, site,
    state::{LogInput, Session},
};

/// A single pasted line up to this long is taken as something to search for, once a log is open.
const MAX_SEARCH_BYTES: usize = 2000;

/// Listens for drops and pastes on the whole window. The signal is true while something is dragged over it.
pub fn listen(session: Session) -> ReadSignal<bool> {
    let (dragging, set_dragging) = signal(false);
    // Text that is dragged within the page is not a log.
    let is_internal_drag = StoredValue::new(false);
    let listeners = [
        window_event_listener(ev::dragstart, move |_| is_internal_drag.set_value(true)),
        window_event_listener(ev::dragend, move |_| is_internal_drag.set_value(false)),
        window_event_listener(ev::dragover, move |event| {
            if !is_internal_drag.get_value() {
                event.prevent_default();
                set_dragging.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |event| {
            set_dragging.set(event.related_target().is_some() && !is_internal_drag.get_value())
        }),
        window_event_listener(ev::drop, move |event| {
            set_dragging.set(false);
            if !is_internal_drag.get_value() {
                on_drop(session, &event);
            }
        }),
        window_event_listener(ev::paste, move |event| on_paste(session, &event)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    dragging
}

fn on_drop(session: Session, event: &DragEvent) {
    event.prevent_default();
    let Some(data) = event.data_transfer() else { return };
    if !open_transferred_files(session, &data) {
        open_text(session, "Dropped text", &data.get_data("text/plain").unwrap_or_default());
    }
}

fn on_paste(session: Session, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data() else { return };
    let text = data.get_data("text/plain").unwrap_or_default();
    let is_one_line = !text.trim().contains('\n');
    // Office programs put a picture of the text on the clipboard too.
    if is_one_line && open_transferred_files(session, &data) {
        return event.prevent_default();
    }
    let is_in_search_box = dom::target_matches(event, "[role=search] input");
    let is_typing = dom::is_typing(event) && !dom::target_matches(event, ".paste-box");
    if dom::has_dialog() || (is_typing && (is_one_line || (session.log.is_open() && !is_in_search_box))) {
        return;
    }
    event.prevent_default();
    let is_short = is_one_line && text.len() <= MAX_SEARCH_BYTES;
    if is_in_search_box {
        // A box holds one line, and the lines may be of different records.
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        session.pane.search(lines.map(Query::for_text).collect::<Vec<_>>().join(" OR "));
    } else if is_short && session.log.is_open() && !text.trim().is_empty() && !is_address(&text) {
        session.pane.search(text.trim().to_owned());
    } else {
        open_text(session, "Pasted text", &text);
    }
}

/// Returns whether there were any files to open.
fn open_transferred_files(session: Session, data: &DataTransfer) -> bool {
    let entries: Vec<_> =
        (0..data.items().length()).filter_map(|index| data.items().get(index)?.webkit_get_as_entry().ok()?).collect();
    if entries.iter().any(|entry| entry.is_directory()) {
        folders::open(session, entries);
        return true;
    }
    let Some(files) = data.files() else { return false };
    let handle = data.items().get(0).filter(|_| files.length() == 1).and_then(|item| stored::request_handle(&item));
    let Some((handle, file)) = handle.zip(files.get(0)) else { return open_files(session, &files) };
    wasm_bindgen_futures::spawn_local(async move {
        let handle = handle.await.ok().filter(|handle| handle.is_truthy());
        session.loader.open(LogInput { handle, ..LogInput::new(file.name(), file.into()) });
    });
    true
}

/// Returns whether there were any files to open.
pub fn open_files(session: Session, files: &FileList) -> bool {
    // A file from a chosen folder knows its path there.
    let path = |file: &web_sys::File| {
        js_sys::Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string().filter(|path| !path.is_empty())
    };
    let files: Vec<(String, Blob)> = (0..files.length())
        .filter_map(|at| files.get(at))
        .map(|file| (path(&file).unwrap_or(file.name()), file.into()))
        .collect();
    match &files[..] {
        [] => return false,
        [(name, blob)] => session.loader.open(LogInput::new(name, blob.clone())),
        [(first, _), ..] => {
            let folder = first.split_once('/').map(|(folder, _)| folder.to_owned());
            session.bundle_loader.open(folder.unwrap_or_else(|| format!("{} files", files.len())), files)
        }
    }
    true
}

fn open_text(session: Session, name: &str, text: &str) {
    if text.trim().is_empty() {
        return session
            .notices
            .show("That holds no text. Copy the log's lines and paste again, or drop its file here.".to_owned());
    }
    if is_address(text) {
        // With a log open, the user may have meant to search for the URL, so the fetch needs consent.
        return open_address(session, text.trim(), !session.log.is_open());
    }
    session.loader.open(LogInput::new(name, dom::text_blob(text)));
}

fn is_address(text: &str) -> bool {
    let text = text.trim();
    (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(char::is_whitespace)
}

/// Opens an example log. `good` is the file of a good run to compare it with.
pub fn open_example(session: Session, file: &'static str, good: Option<&'static str>) {
    let fetch = async |file: &str| {
        let address = format!("examples/{file}");
        let blob = site::fetch(&address).await;
        // With an address, a reload fetches the example again.
        let origin = Some(Origin::Url { address, fingerprint: None });
        blob.map(|blob| LogInput { origin, ..LogInput::new(format!("{file} (made up)"), blob) })
    };
    wasm_bindgen_futures::spawn_local(async move {
        let good = match good {
            Some(good) => fetch(good).await.map(|good| Some(Box::new(good))),
            None => Ok(None),
        };
        match (fetch(file).await, good) {
            (Ok(input), Ok(good)) => session.loader.open(LogInput { good_run: good, ..input }),
            _ => {
                session.notices.show_open_error(file, "The example did not load. Check your connection and try again.")
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_text_is_a_url_only_if_it_is_nothing_else() {
        assert!(is_address(" https://example.com/a.log\n"));
        assert!(!is_address("https://example.com/a.log returned 404"));
        assert!(!is_address("example.com/a.log"));
    }
}
