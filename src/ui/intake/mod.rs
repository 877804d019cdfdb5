//! The ways in for a log: drop, paste, the file picker, the examples, links, addresses and other pages.

mod download;
mod folders;
mod handover;
mod links;

use leptos::{ev, prelude::*};
use web_sys::{Blob, ClipboardEvent, DataTransfer, DragEvent, FileList};

pub use download::fetch;
pub use links::{follow, open_address};

use crate::{
    dom, site,
    state::{Input, Session},
};

/// A single pasted line up to this long is taken as something to search for, once a log is open.
const MAX_SEARCH_BYTES: usize = 500;

/// Listens on the whole window. The result is true while something that could be opened is dragged over it.
pub fn listen(session: Session) -> ReadSignal<bool> {
    let (dragging, set_dragging) = signal(false);
    // Text dragged within the page is no log.
    let own_drag = StoredValue::new(false);
    let listeners = [
        window_event_listener(ev::dragstart, move |_| own_drag.set_value(true)),
        window_event_listener(ev::dragend, move |_| own_drag.set_value(false)),
        window_event_listener(ev::dragover, move |event| {
            if !own_drag.get_value() {
                event.prevent_default();
                set_dragging.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |event| {
            set_dragging.set(event.related_target().is_some() && !own_drag.get_value())
        }),
        window_event_listener(ev::drop, move |event| {
            set_dragging.set(false);
            if !own_drag.get_value() {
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
    let is_short = text.len() <= MAX_SEARCH_BYTES && !text.trim().contains('\n');
    // Office programs put a picture of the text on the clipboard too.
    if is_short && open_transferred_files(session, &data) {
        return event.prevent_default();
    }
    if (is_short || is_address(&text)) && dom::is_typing(event) || dom::has_dialog() {
        return;
    }
    event.prevent_default();
    if is_short && session.log.read_untracked().is_some() && !text.trim().is_empty() && !is_address(&text) {
        session.pane.search(text.trim().to_owned());
    } else {
        open_text(session, "Pasted text", &text);
    }
}

/// Says whether there were any.
fn open_transferred_files(session: Session, data: &DataTransfer) -> bool {
    let entries: Vec<_> =
        (0..data.items().length()).filter_map(|index| data.items().get(index)?.webkit_get_as_entry().ok()?).collect();
    if entries.iter().any(|entry| entry.is_directory()) {
        folders::open(session, entries);
        return true;
    }
    data.files().is_some_and(|files| open_files(session, &files))
}

/// Says whether there were any.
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
        [(name, blob)] => session.open(Input::new(name, blob.clone())),
        [(first, _), ..] => {
            let folder = first.split_once('/').map(|(folder, _)| folder.to_owned());
            session.open_bundle(folder.unwrap_or_else(|| format!("{} files", files.len())), files)
        }
    }
    true
}

fn open_text(session: Session, name: &str, text: &str) {
    if text.trim().is_empty() {
        return session
            .tell("That holds no text. Copy the log's lines and paste again, or drop its file here.".to_owned());
    }
    if is_address(text) {
        // With a log open, the reader may have meant to search for it.
        return open_address(session, text.trim(), session.log.read_untracked().is_none());
    }
    session.open(Input::new(name, dom::text_blob(text)));
}

fn is_address(text: &str) -> bool {
    let text = text.trim();
    (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(char::is_whitespace)
}

/// `good` is a run to compare it with.
pub fn open_example(session: Session, file: &'static str, good: Option<&'static str>) {
    let fetch = async |file: &str| {
        site::fetch(&format!("examples/{file}")).await.map(|blob| Input::new(format!("{file} (made up)"), blob))
    };
    wasm_bindgen_futures::spawn_local(async move {
        let good = match good {
            Some(good) => fetch(good).await.map(|good| Some(Box::new(good))),
            None => Ok(None),
        };
        match (fetch(file).await, good) {
            (Ok(input), Ok(good)) => session.open(Input { good, ..input }),
            _ => session.refuse(file, "The example did not load. Check your connection and try again."),
        }
    });
}
