//! Opens a log that the browser has kept: its stored copy, or its file by a handle.

use std::sync::Arc;

use js_sys::{Promise, Reflect};
use leptos::prelude::*;
use logpleat_model::{Link, Origin, RecentLog, View};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, DataTransferItem};

use crate::state::{LogInput, Notice, NoticeAction, Session};

#[wasm_bindgen]
extern "C" {
    pub type FileHandle;

    #[wasm_bindgen(method, catch, js_name = getFile)]
    pub async fn file(this: &FileHandle) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = requestPermission)]
    async fn request_permission(this: &FileHandle) -> Result<JsValue, JsValue>;

    type DroppedItem;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &DroppedItem) -> Result<Promise, JsValue>;
}

/// Asks for the handle of a dropped file, which only some browsers give. It must be called during the drop.
pub fn request_handle(item: &DataTransferItem) -> Option<JsFuture> {
    window().is_secure_context().then(|| item.unchecked_ref::<DroppedItem>().handle().ok().map(JsFuture::from))?
}

/// Opens a log from the landing page's list, in the view in which it was left.
pub fn open_recent(session: Session, log: &RecentLog) {
    session.pane.add_history_step();
    session.loader.returned_to.set_value(None);
    // The stored marks count, and an older release listed a log with a copy of them.
    let view = View { marks: Vec::new(), ..log.link.view.clone() };
    super::links::open_link(session, Arc::new(Link { view, ..log.link.clone() }), true);
}

/// Opens the link's file if the browser has kept it. Otherwise asks the user for it.
pub fn open(session: Session, link: Arc<Link>) {
    let Origin::File(fingerprint) = &link.origin else { return };
    let Some(recent) = session.recent.find(&fingerprint.hash) else {
        return spawn_local(open_reload_copy(session, link));
    };
    spawn_local(async move {
        let input = |blob: Blob, handle: Option<JsValue>| LogInput {
            link: Some(link.clone()),
            truncation_reason: recent.truncation_reason.clone(),
            handle,
            is_from_storage: true,
            ..LogInput::new(&recent.link.name, blob)
        };
        let handle: FileHandle = match session.recent.content(&recent.hash).await.map(JsCast::dyn_into::<Blob>) {
            Some(Ok(blob)) => return session.loader.open(input(blob, None)),
            Some(Err(handle)) if Reflect::has(&handle, &"getFile".into()) == Ok(true) => handle.unchecked_into(),
            _ if recent.is_composed => {
                session.loader.pending_link.set(Some(link));
                session
                    .notices
                    .show(format!("“{}” was too large to keep. Open it again from its files.", recent.link.name));
                return session.restore_file_list();
            }
            _ => return open_reload_copy(session, link).await,
        };
        // Outside a click, the browser refuses to ask for permission.
        let may_ask = handle.request_permission().await.is_ok();
        match handle.file().await {
            Ok(file) => session.loader.open(input(file.unchecked_into(), Some(handle.into()))),
            Err(_) if may_ask => ask_for_file(session, link),
            Err(_) => {
                let text =
                    format!("The browser needs your permission to read {} again.", Notice::describe_linked_log(&link));
                session.loader.pending_link.set(Some(link.clone()));
                session.notices.show_with_action(text, NoticeAction::Reopen(link));
            }
        }
    });
}

/// Opens the copy that the history entry names. Without one, asks the user for the file.
async fn open_reload_copy(session: Session, link: Arc<Link>) {
    let entry = session.loader.returned_to.get_value();
    let copy = entry.as_ref().and_then(|entry| entry.log.as_ref());
    if let Some(copy) = copy {
        let shown = session.log.current.get_untracked();
        let input = copy.log().await;
        // The user may have gone on to another log meanwhile.
        if session.loader.returned_to.get_value() != entry || session.log.current.get_untracked() != shown {
            return;
        }
        if let Some(input) = input {
            return session.loader.open(LogInput { link: Some(link), ..input });
        }
    }
    ask_for_file(session, link);
    if let Some(copy) = copy.filter(|copy| copy.is_too_large()) {
        session.notices.add(format!("{}.", copy.why_missing()));
    }
    session.restore_file_list();
}

fn ask_for_file(session: Session, link: Arc<Link>) {
    if session.log.is_open() {
        session
            .notices
            .show(format!("This link shows a view of {}. Drop that log here.", Notice::describe_linked_log(&link)));
    }
    session.loader.pending_link.set(Some(link));
}
