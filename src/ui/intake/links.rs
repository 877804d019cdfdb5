//! Follows a link: opens the log inside it, fetches the log from its URL, or waits for the user's own copy.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, OpenParams, Origin, Packing};

use super::{download, handover, served, stored};
use crate::{
    dom, site,
    state::{LogInput, Session},
};

/// Follows the link in a URL fragment. One that `is_from_history` may fetch from any host, because the user agreed before.
pub fn follow(session: Session, fragment: &str, is_from_history: bool) {
    let link = match fragment {
        "" if site::is_standalone() => return open_embedded(session, None),
        "" if site::is_served() && !is_from_history => return served::open(session, None),
        "" => return session.loader.close(),
        handover::FRAGMENT => return handover::await_log(session),
        _ => match Link::parse(fragment) {
            Ok(link) => Arc::new(link),
            Err(error) => return session.notices.show(error.to_string()),
        },
    };
    session.notices.clear();
    session.loader.pending_link.set(None);
    session.sharing.close();
    if session.loader.return_to(&link, is_from_history) {
        return;
    }
    match &link.origin {
        Origin::Carried { .. } => open_carried(session, &link, false, link.clone()),
        Origin::Url { .. } => download::fetch(session, link, is_from_history),
        Origin::File(_) if site::is_standalone() && !session.log.is_open() => open_embedded(session, Some(link)),
        Origin::File(_) if site::is_served() => served::open(session, Some(link)),
        Origin::File(_) => stored::open(session, link, is_from_history),
    }
}

/// Opens a URL that the user typed or pasted: that of a log, or a link made on another copy of this page.
pub fn open_address(session: Session, address: &str, has_consent: bool) {
    match address.split_once('#').filter(|(_, fragment)| fragment.starts_with("v=") || fragment.starts_with("url=")) {
        Some((_, fragment)) => drop(window().location().set_hash(fragment)),
        None => {
            let origin = Origin::Url { address: address.to_owned(), fingerprint: None };
            download::fetch(session, Arc::new(Link::new(origin, "")), has_consent);
        }
    }
}

/// Opens the one-file viewer's log. After a page reload, `newer_link` has a later view than the file does.
fn open_embedded(session: Session, newer_link: Option<Arc<Link>>) {
    match Link::parse(&site::embedded_link().unwrap_or_default()).map(Arc::new) {
        Ok(link) => open_carried(session, &link, true, newer_link.unwrap_or(link.clone())),
        Err(_) => session.notices.show("This file is damaged or was cut short. Download it again.".to_owned()),
    }
}

fn open_carried(session: Session, link_with_log: &Link, in_page: bool, link_to_show: Arc<Link>) {
    let Origin::Carried { excerpt, data } = &link_with_log.origin else { return };
    let name = if link_with_log.name.is_empty() { "Shared log" } else { &link_with_log.name };
    session.loader.open(LogInput {
        params: OpenParams { packing: Some(Packing { excerpt: *excerpt, in_page }), ..OpenParams::default() },
        // The one-file viewer's log may be far too long for the address bar.
        origin: (!in_page).then(|| link_with_log.origin.clone()),
        link: Some(link_to_show),
        text: in_page.then(|| data.as_str().into()),
        ..LogInput::new(name, dom::text_blob(data))
    });
}
