//! Keeps the view in the address bar, and follows the address when the user loads a link or goes back or forward.

use std::time::Duration;

use leptos::{ev, prelude::*};
use logpleat_model::Link;
use wasm_bindgen::JsValue;

use crate::{
    intake,
    state::{HistoryEntry, Session},
};

/// Safari allows only 100 changes of the history in 30 seconds.
const MIN_WRITE_INTERVAL: Duration = Duration::from_millis(350);
/// The address is left alone for this long after the page begins to unload. If the page is still there, it has stayed.
const MAX_LEAVING_MILLIS: f64 = 5000.0;

/// What one step in the history holds.
struct Step {
    link: Option<Link>,
    entry: HistoryEntry,
}

#[derive(Clone, Copy)]
struct AddressBar {
    session: Session,
    /// The step to write when the throttle next allows it.
    pending: StoredValue<Option<Step>>,
    is_throttled: StoredValue<bool>,
    /// When the browser last began to leave the page.
    left_at: StoredValue<f64>,
}

pub fn bind(session: Session) {
    let bar = AddressBar {
        session,
        pending: StoredValue::new(None),
        is_throttled: StoredValue::new(false),
        left_at: StoredValue::new(0.0),
    };
    let (pane, log) = (session.pane, session.log.current);
    let top_key = Memo::new(move |_| pane.top_key());
    let entry = Memo::new(move |_| session.history_entry());
    Effect::new(move |before: Option<u32>| {
        let (history_steps, view, at) = (pane.history_steps.get(), pane.view.get(), top_key.get());
        let step = Step { link: log.get().map(|log| log.link(view, at)), entry: entry.get() };
        if before.is_some_and(|before| before != history_steps) {
            bar.flush();
            bar.write(&step, true);
        } else if step.link.is_some() || (step.entry.bundle.is_some() && fragment().is_empty()) {
            bar.pending.set_value(Some(step));
            bar.write_unless_throttled();
        }
        history_steps
    });

    let follow = move || {
        bar.pending.set_value(None);
        // No link can set the history state. So this page wrote any entry that has one, after the user's consent.
        let state = window().history().and_then(|history| history.state()).ok().filter(JsValue::is_truthy);
        let entry = state.map(|state| HistoryEntry::decode(&state.as_string().unwrap_or_default()));
        let fragment = entry.as_ref().and_then(|entry| entry.fragment.clone()).unwrap_or_else(fragment);
        intake::follow(session, &fragment, entry);
    };
    follow();
    let listener = window_event_listener(ev::popstate, move |_| follow());
    let on_leave = window_event_listener(ev::beforeunload, move |_| bar.save_pending());
    on_cleanup(move || [listener, on_leave].into_iter().for_each(WindowListenerHandle::remove));
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default().strip_prefix('#').unwrap_or_default().to_owned()
}

impl AddressBar {
    /// Writes the pending step. Returns whether there was one.
    fn flush(self) -> bool {
        let Some(step) = self.pending.write_value().take() else { return false };
        self.write(&step, false);
        true
    }

    fn write(self, step: &Step, as_new_entry: bool) {
        write_history(step, as_new_entry);
        self.save_view(step);
    }

    /// A reload may come while a step waits for the throttle. WebKit would drop the state if the address changed now.
    fn save_pending(self) {
        self.left_at.set_value(js_sys::Date::now());
        if let Some(step) = &*self.pending.read_value() {
            let entry = HistoryEntry { fragment: step.link.as_ref().map(Link::fragment), ..step.entry.clone() };
            _ = window().history().and_then(|history| history.replace_state(&entry.encode().into(), ""));
            self.save_view(step);
        }
    }

    fn save_view(self, step: &Step) {
        let log = self.session.log.current.get_untracked();
        if let Some((link, log)) = step.link.as_ref().zip(log).filter(|(link, log)| link.origin == log.origin) {
            self.session.recent.save_view(&log, link);
        }
    }

    fn write_unless_throttled(self) {
        let is_leaving = js_sys::Date::now() - self.left_at.get_value() < MAX_LEAVING_MILLIS;
        if !self.is_throttled.get_value() && (is_leaving || self.flush()) {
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
fn write_history(Step { link, entry }: &Step, as_new_entry: bool) {
    let Ok((history, current)) = window().history().and_then(|history| Ok((history, window().location().href()?)))
    else {
        return;
    };
    let page = current.split('#').next().unwrap_or_default();
    let address = link.as_ref().map_or(page.to_owned(), |link| format!("{page}#{}", link.fragment()));
    // A frame's entries would join the history of the page around it.
    let change = if as_new_entry && !crate::site::is_embedded() {
        web_sys::History::push_state_with_url
    } else {
        web_sys::History::replace_state_with_url
    };
    change(&history, &entry.encode().into(), "", Some(&address)).ok();
}
