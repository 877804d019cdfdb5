//! Keeps the view in the address bar, and follows the address when the user loads a link or goes back or forward.

use std::time::Duration;

use leptos::{ev, prelude::*};
use logpleat_model::Link;
use wasm_bindgen::JsValue;

use crate::{intake, state::Session};

/// Safari allows only 100 changes of the history in 30 seconds.
const MIN_WRITE_INTERVAL: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
struct AddressBar {
    session: Session,
    /// The link to write when the throttle next allows it.
    pending: StoredValue<Option<Link>>,
    is_throttled: StoredValue<bool>,
}

pub fn bind(session: Session) {
    let bar = AddressBar { session, pending: StoredValue::new(None), is_throttled: StoredValue::new(false) };
    let (pane, log) = (session.pane, session.log.current);
    let top_key = Memo::new(move |_| pane.top_key());
    Effect::new(move |before: Option<u32>| {
        let (history_steps, view, at) = (pane.history_steps.get(), pane.view.get(), top_key.get());
        let link = log.get().map(|log| log.link(view, at));
        if before.is_some_and(|before| before != history_steps) {
            bar.flush();
            bar.write(link.as_ref(), true);
        } else if link.is_some() {
            bar.pending.set_value(link);
            bar.write_unless_throttled();
        }
        history_steps
    });

    let follow = move || {
        bar.pending.set_value(None);
        let fragment = window().location().hash().unwrap_or_default();
        // No link can set the history state. So this page wrote any entry that has one, after the user's consent.
        let is_from_history =
            window().history().and_then(|history| history.state()).is_ok_and(|state| state.is_truthy());
        intake::follow(session, fragment.strip_prefix('#').unwrap_or_default(), is_from_history);
    };
    follow();
    let listener = window_event_listener(ev::popstate, move |_| follow());
    // A reload may come while a write is still waiting for the throttle.
    let on_leave = window_event_listener(ev::beforeunload, move |_| _ = bar.flush());
    on_cleanup(move || [listener, on_leave].into_iter().for_each(WindowListenerHandle::remove));
}

impl AddressBar {
    /// Writes the pending link. Returns whether there was one.
    fn flush(self) -> bool {
        let Some(link) = self.pending.write_value().take() else { return false };
        self.write(Some(&link), false);
        true
    }

    fn write(self, link: Option<&Link>, as_new_entry: bool) {
        write_history(link, as_new_entry);
        let log = self.session.log.current.get_untracked();
        if let Some((link, log)) = link.zip(log).filter(|(link, log)| link.origin == log.origin) {
            self.session.recent.save_view(&log, link);
        }
    }

    fn write_unless_throttled(self) {
        if !self.is_throttled.get_value() && self.flush() {
            self.is_throttled.set_value(true);
            let resume = move || {
                self.is_throttled.set_value(false);
                self.write_unless_throttled();
            };
            set_timeout(resume, MIN_WRITE_INTERVAL);
        }
    }
}

/// Errors are ignored. A browser may refuse a long address or frequent changes, and the page still works.
fn write_history(link: Option<&Link>, as_new_entry: bool) {
    let Ok((history, current)) = window().history().and_then(|history| Ok((history, window().location().href()?)))
    else {
        return;
    };
    let page = current.split('#').next().unwrap_or_default();
    let address = link.map_or(page.to_owned(), |link| format!("{page}#{}", link.fragment()));
    // A frame's entries would join the history of the page around it.
    let change = if as_new_entry && !crate::site::is_embedded() {
        web_sys::History::push_state_with_url
    } else {
        web_sys::History::replace_state_with_url
    };
    change(&history, &JsValue::TRUE, "", Some(&address)).ok();
}
