//! Follows a feed: opens what has come so far, and then passes on each new part.
//!
//! The feed is read even while the log is held, because a file may be truncated meanwhile.

use std::{cell::Cell, rc::Rc, sync::Arc, time::Duration};

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::{
    Link,
    served::{FeedEnd, FeedStatus},
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortController, AbortSignal};

use super::retry::{Failures, STOPPED};
use crate::{
    blob_builder::BlobBuilder,
    dom,
    state::{Connection, LogInput, Session},
};

/// The time between updates, which leaves the page time to draw.
const UPDATE_INTERVAL: Duration = Duration::from_millis(80);
const MAX_APPENDED_BYTES: u64 = 4 << 20;

pub trait Feed: 'static {
    /// Returns the next bytes. It may wait for some, or return none. After `None`, a failure, it can be asked again.
    async fn next(&mut self) -> Option<(Uint8Array, FeedStatus)>;
}

/// `link` has the log's name, and the view and the options to open it with.
pub fn follow(session: Session, mut feed: impl Feed, link: Arc<Link>) {
    let controller = AbortController::new().unwrap_throw();
    let signal = controller.signal();
    session.download.start(link.name.clone(), controller);
    spawn_local(async move {
        let inbox = Rc::new(Inbox::default());
        read_backlog(session, &mut feed, &inbox, &signal).await;
        if signal.aborted() {
            return;
        }
        if inbox.received.size() == 0 && inbox.connection() == Connection::Lost {
            session.download.stop();
            return session.notices.show(STOPPED.to_owned());
        }
        let feed_id = session.live.start(inbox.received.clone(), inbox.status.get(), inbox.connection());
        let input = LogInput::new(&link.name, inbox.received.blob());
        session.loader.open(LogInput { link: Some(link), is_live: true, ..input });
        Rc::new(Follower { session, feed_id, inbox, is_passing_on: Cell::new(false) }).run(feed).await;
    });
}

/// All that a feed has given.
#[derive(Default)]
struct Inbox {
    received: Rc<BlobBuilder>,
    status: Cell<FeedStatus>,
    failures: Cell<Failures>,
}

impl Inbox {
    async fn receive(&self, feed: &mut impl Feed) {
        let (part, mut failures) = (feed.next().await, self.failures.get());
        failures.record(part.is_some());
        self.failures.set(failures);
        if let Some((bytes, status)) = part {
            match self.received.push(bytes).await {
                Ok(()) => self.status.set(status),
                Err(_) => self.give_up(),
            }
        }
    }

    fn give_up(&self) {
        self.status.set(FeedStatus { end: Some(FeedEnd::NoRoom), backlog: 0, ..self.status.get() });
    }

    async fn wait_for_next_part(&self) {
        if self.connection() != Connection::Open {
            self.failures.get().back_off().await;
        } else if self.status.get().backlog == 0 {
            dom::sleep(UPDATE_INTERVAL).await;
        }
    }

    fn connection(&self) -> Connection {
        self.failures.get().connection()
    }

    fn has_ended(&self) -> bool {
        self.status.get().reached_end().is_some()
    }
}

/// Waits for the first bytes, and reads as many as were ready with them.
async fn read_backlog(session: Session, feed: &mut impl Feed, inbox: &Inbox, signal: &AbortSignal) {
    let mut wanted = None;
    loop {
        inbox.receive(feed).await;
        if signal.aborted() || inbox.has_ended() || inbox.connection() == Connection::Lost {
            return;
        }
        let (size, backlog) = (inbox.received.size(), inbox.status.get().backlog);
        if size > 0 {
            let wanted = *wanted.get_or_insert(size + backlog);
            if size >= wanted || backlog == 0 {
                return;
            }
            session.download.report(size, Some(wanted));
        }
        inbox.wait_for_next_part().await;
    }
}

/// Brings a feed's bytes to the shown log.
struct Follower {
    session: Session,
    feed_id: u32,
    inbox: Rc<Inbox>,
    is_passing_on: Cell<bool>,
}

impl Follower {
    async fn run(self: Rc<Self>, mut feed: impl Feed) {
        while self.is_wanted() && !self.inbox.has_ended() {
            self.inbox.receive(&mut feed).await;
            if self.is_wanted() && !self.is_passing_on.replace(true) {
                spawn_local(self.clone().pass_on());
            }
            self.inbox.wait_for_next_part().await;
        }
    }

    /// Runs until the worker has all that has been received.
    async fn pass_on(self: Rc<Self>) {
        let live = self.session.live;
        while self.is_wanted() {
            live.connection.set(self.inbox.connection());
            if !self.is_opening() {
                live.report_missing_lines();
            }
            if self.is_held() {
                dom::sleep(UPDATE_INTERVAL).await;
            } else if live.shown_bytes() >= self.inbox.received.size() || self.append_next_part().await.is_err() {
                live.set_status(self.inbox.status.get());
                break;
            }
        }
        self.is_passing_on.set(false);
    }

    async fn append_next_part(&self) -> Result<(), JsValue> {
        let start = self.session.live.shown_bytes();
        let read = JsFuture::from(self.inbox.received.slice(start..start + MAX_APPENDED_BYTES).array_buffer()).await;
        // The user may have paused, or opened another log, during the read.
        if self.is_wanted() && !self.is_held() {
            self.session.live.append(Uint8Array::new(&read.inspect_err(|_| self.inbox.give_up())?));
        }
        Ok(())
    }

    fn is_wanted(&self) -> bool {
        let live = self.session.live;
        live.is_current(self.feed_id) && (self.is_opening() || live.is_shown.get_untracked())
    }

    fn is_opening(&self) -> bool {
        self.session.loader.opening_name.read_untracked().is_some()
    }

    fn is_held(&self) -> bool {
        self.is_opening() || untrack(|| self.session.live_hold()).is_some()
    }
}
