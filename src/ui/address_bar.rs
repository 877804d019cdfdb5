//! Keeps the view in the address bar, and follows it when the reader loads a link or goes back or forward.

use std::time::Duration;

use leptos::{ev, prelude::*};
use logpleat_model::Link;
use wasm_bindgen::JsValue;

use crate::{intake, state::Session};

/// Safari allows 100 changes in 30 seconds.
const PAUSE: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
struct AddressBar {
    /// What is to be written when the pause is over.
    pending: StoredValue<Option<Link>>,
    is_pausing: StoredValue<bool>,
}

pub fn bind(session: Session) {
    let bar = AddressBar { pending: StoredValue::new(None), is_pausing: StoredValue::new(false) };
    let (pane, log) = (session.pane, session.log);
    let place = Memo::new(move |_| pane.place());
    Effect::new(move |before: Option<u32>| {
        let (jumps, view, at) = (pane.jumps.get(), pane.view.get(), place.get());
        let link = log.get().map(|log| log.link(view, at));
        if before.is_some_and(|before| before != jumps) {
            bar.flush();
            write(link.as_ref(), true);
        } else if link.is_some() {
            bar.pending.set_value(link);
            bar.write_unless_pausing();
        }
        jumps
    });

    let follow = move || {
        bar.pending.set_value(None);
        let fragment = window().location().hash().unwrap_or_default();
        // No link can set the state, so an entry that has one was written here, after the reader's consent.
        let is_own = window().history().and_then(|history| history.state()).is_ok_and(|state| state.is_truthy());
        intake::follow(session, fragment.strip_prefix('#').unwrap_or_default(), is_own);
    };
    follow();
    let listener = window_event_listener(ev::popstate, move |_| follow());
    on_cleanup(move || listener.remove());
}

impl AddressBar {
    fn flush(self) -> bool {
        self.pending.write_value().take().inspect(|link| write(Some(link), false)).is_some()
    }

    fn write_unless_pausing(self) {
        if !self.is_pausing.get_value() && self.flush() {
            self.is_pausing.set_value(true);
            let resume = move || {
                self.is_pausing.set_value(false);
                self.write_unless_pausing();
            };
            set_timeout(resume, PAUSE);
        }
    }
}

/// A browser may refuse, for too long an address or too many changes. The view on the page is none the worse.
fn write(link: Option<&Link>, as_new_entry: bool) {
    let Ok((history, current)) = window().history().and_then(|history| Ok((history, window().location().href()?)))
    else {
        return;
    };
    let page = current.split('#').next().unwrap_or_default();
    let address = link.map_or(page.to_owned(), |link| format!("{page}#{}", link.fragment()));
    let change =
        if as_new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
    change(&history, &JsValue::TRUE, "", Some(&address)).ok();
}
