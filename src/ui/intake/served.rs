//! Gets the logs from `logpleat open`, if that is what serves the page.

use std::sync::Arc;

use js_sys::{JSON, Uint8Array};
use logpleat_model::{
    Link,
    served::{self, FeedEvent, FeedStatus, Listing, ServedKind},
};
use logpleat_wire::from_js;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;

use super::live::{self, Feed, FeedPart};
use crate::{
    site,
    state::{LogInput, Session},
};

const STOPPED: &str = "The logpleat command no longer answers. Run it again, and open the address that it prints.";

/// `earlier` is the link in the address bar after a reload, whose view is kept.
pub fn open(session: Session, earlier: Option<Arc<Link>>) {
    spawn_local(async move {
        if open_listed(session, earlier).await.is_none() {
            session.download.stop();
            session.notices.show(STOPPED.to_owned());
        }
    });
}

async fn open_listed(session: Session, earlier: Option<Arc<Link>>) -> Option<()> {
    let Listing { link, kind } =
        from_js(JsFuture::from(site::response(served::LISTING).await.ok()?.json().ok()?).await.ok()?)?;
    let link = Link::parse(&link).ok()?;
    let link = Arc::new(match earlier.filter(|earlier| earlier.name == link.name) {
        Some(earlier) => Link { origin: link.origin, ..(*earlier).clone() },
        None => link,
    });
    let ServedKind::Files(listed) = kind else {
        live::follow(session, ServedFeed { offset: 0, events: 0, is_pipe: kind == ServedKind::Pipe }, link);
        return Some(());
    };
    let (controller, total) = (AbortController::new().ok()?, listed.iter().map(|file| file.1).sum());
    let (signal, mut files, mut received) = (controller.signal(), Vec::new(), 0);
    session.download.start(link.name.clone(), controller);
    for (number, (path, size)) in listed.into_iter().enumerate() {
        session.download.report(received, Some(total));
        match site::fetch(&format!("{}/{number}", served::FILE)).await {
            _ if signal.aborted() => return Some(()),
            Ok(blob) => files.push((path, blob)),
            Err(_) => {
                session.download.stop();
                session.notices.show_open_error(&path, "The logpleat command could not send it. Check that it may be read, and that the command still runs.");
                return Some(());
            }
        }
        received += size;
    }
    match &files[..] {
        [(_, blob)] => {
            session.loader.open(LogInput { link: Some(link.clone()), ..LogInput::new(&link.name, blob.clone()) })
        }
        _ => session.bundle_loader.open(link.name.clone(), files),
    }
    Some(())
}

struct ServedFeed {
    offset: u64,
    events: u32,
    is_pipe: bool,
}

impl ServedFeed {
    async fn request(&self) -> Option<(Uint8Array, FeedStatus)> {
        let response = site::response(&format!("{}/{}/{}", served::FEED, self.offset, self.events)).await.ok()?;
        let status = from_js(JSON::parse(&response.headers().get(served::STATUS_HEADER).ok()??).ok()?)?;
        let bytes: JsValue = JsFuture::from(response.array_buffer().ok()?).await.ok()?;
        Some((Uint8Array::new(&bytes), status))
    }
}

impl Feed for ServedFeed {
    async fn next(&mut self) -> FeedPart {
        let Some((bytes, status)) = self.request().await else { return FeedPart::only(Some(FeedEvent::Failed)) };
        self.offset += u64::from(bytes.length());
        let backlog = status.size.saturating_sub(self.offset);
        let has_event = backlog == 0 && std::mem::replace(&mut self.events, status.events) < status.events;
        FeedPart { bytes, backlog, event: status.last_event.filter(|_| has_event) }
    }

    fn is_pipe(&self) -> bool {
        self.is_pipe
    }
}
