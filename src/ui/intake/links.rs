//! Follows a link: opens the log inside it, fetches the log from its URL, or waits for the user's own copy.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, OpenParams, Origin, Packing};

use super::{download, handover, served, stored};
use crate::{
    dom, site,
    state::{HistoryEntry, LogInput, Session},
};

/// Follows the link in a URL fragment. `entry` is there if this page wrote the link, as on a reload or after Back.
pub fn follow(session: Session, fragment: &str, entry: Option<HistoryEntry>) {
    // A download belongs to the address that the user has left.
    session.download.stop();
    session.loader.returned_to.set_value(entry.clone());
    let mut link = match fragment {
        "" if site::is_standalone() => return open_embedded(session, None),
        "" if site::is_served() && entry.is_none() => return served::open(session, None),
        "" if entry.as_ref().is_some_and(|entry| entry.bundle.is_some()) => {
            session.loader.close_log();
            return session.restore_file_list();
        }
        "" => return session.loader.close(),
        handover::FRAGMENT => return handover::await_log(session),
        _ => match Link::parse(fragment) {
            Ok(link) => link,
            Err(error) => return session.notices.show(error.to_string()),
        },
    };
    if entry.as_ref().is_some_and(|entry| entry.key.is_some()) {
        link.view.marks.clear();
    }
    open_link(session, Arc::new(link), entry.is_some());
}

/// With `has_consent`, the link may fetch from any host, because the user agreed before.
pub fn open_link(session: Session, link: Arc<Link>, has_consent: bool) {
    session.notices.clear();
    session.loader.pending_link.set(None);
    session.sharing.close();
    if session.loader.return_to(&link) {
        return;
    }
    match &link.origin {
        Origin::Carried { .. } => open_carried(session, &link, false, link.clone()),
        Origin::Url { .. } => download::fetch(session, link, has_consent),
        Origin::File(_) if site::is_standalone() && !session.log.is_open() => open_embedded(session, Some(link)),
        Origin::File(_) if site::is_served() => {
            // The command sends a bundle's files, and the link waits until its log is made of them again.
            let is_of_bundle = session.loader.returned_to.get_value().is_some_and(|entry| !entry.picks.is_empty());
            session.loader.pending_link.set(is_of_bundle.then(|| link.clone()));
            served::open(session, Some(link));
        }
        Origin::File(_) => stored::open(session, link),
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
