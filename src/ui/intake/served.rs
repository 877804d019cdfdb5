//! Gets the logs from `logpleat open`, if that is what serves the page.

use std::sync::Arc;

use js_sys::{JSON, Uint8Array};
use logpleat_model::{
    Link,
    served::{self, FeedStatus, Listing, ServedKind},
};
use logpleat_wire::from_js;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;

use super::{
    live::{self, Feed},
    retry::{STOPPED, with_retries},
};
use crate::{
    site,
    state::{LogInput, Session},
};

/// `earlier` is the link in the address bar after a reload, whose view is kept.
pub fn open(session: Session, earlier: Option<Arc<Link>>) {
    spawn_local(async move {
        if open_listed(session, earlier).await.is_none() {
            session.download.stop();
            session.notices.show(STOPPED.to_owned());
        }
    });
}

async fn fetch_listing() -> Option<Listing> {
    from_js(JsFuture::from(site::response(served::LISTING).await.ok()?.json().ok()?).await.ok()?)
}

async fn open_listed(session: Session, earlier: Option<Arc<Link>>) -> Option<()> {
    let Listing { link, kind } = with_retries(fetch_listing).await?;
    let link = Link::parse(&link).ok()?;
    let link = Arc::new(match earlier.filter(|earlier| earlier.name == link.name) {
        Some(earlier) => Link { origin: link.origin, ..(*earlier).clone() },
        None => link,
    });
    let ServedKind::Files(listed) = kind else {
        live::follow(session, ServedFeed::default(), link);
        return Some(());
    };
    let (controller, total) = (AbortController::new().ok()?, listed.iter().map(|file| file.1).sum());
    let (signal, mut files, mut received) = (controller.signal(), Vec::new(), 0);
    session.download.start(link.name.clone(), controller);
    for (number, (path, size)) in listed.into_iter().enumerate() {
        session.download.report(received, Some(total));
        match with_retries(async || site::fetch(&format!("{}/{number}", served::FILE)).await.ok()).await {
            _ if signal.aborted() => return Some(()),
            Some(blob) => files.push((path, blob)),
            None => {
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

#[derive(Default)]
struct ServedFeed {
    offset: u64,
    changes: u32,
}

impl Feed for ServedFeed {
    async fn next(&mut self) -> Option<(Uint8Array, FeedStatus)> {
        let response = site::response(&format!("{}/{}/{}", served::FEED, self.offset, self.changes)).await.ok()?;
        let status: FeedStatus = from_js(JSON::parse(&response.headers().get(served::STATUS_HEADER).ok()??).ok()?)?;
        let bytes = Uint8Array::new(&JsFuture::from(response.array_buffer().ok()?).await.ok()?);
        self.offset += u64::from(bytes.length());
        self.changes = status.changes;
        Some((bytes, status))
    }
}
