//! Follows a link: to the log inside it, to its address, or to the wait for the reader's own copy.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, OpenParams, Origin, Packing};

use super::{download, handover};
use crate::{
    dom, site,
    state::{Input, Notice, Session},
};

/// `has_consent` lets it fetch from any host.
pub fn follow(session: Session, fragment: &str, has_consent: bool) {
    let link = match fragment {
        "" if site::is_one_file() => return open_embedded(session, None),
        "" => return session.close(),
        handover::FRAGMENT => return handover::await_log(session),
        _ => match Link::parse(fragment) {
            Ok(link) => Arc::new(link),
            Err(error) => return session.tell(error.to_string()),
        },
    };
    session.notice.set(None);
    session.awaited.set(None);
    session.sharing.close();
    if session.return_to(&link, has_consent) {
        return;
    }
    match &link.origin {
        Origin::Carried { .. } => open_carried(session, &link, false, link.clone()),
        Origin::Url { .. } => download::fetch(session, link, has_consent),
        Origin::File(_) if site::is_one_file() && session.log.read_untracked().is_none() => {
            open_embedded(session, Some(link))
        }
        Origin::File(_) => {
            if session.log.read_untracked().is_some() {
                session.tell(format!("This link shows a view of {}. Drop that log here.", Notice::wanted_file(&link)));
            }
            session.awaited.set(Some(link));
        }
    }
}

/// An address that the reader typed or pasted: of a log, or a link made on another copy of this page.
pub fn open_address(session: Session, address: &str, has_consent: bool) {
    match address.split_once('#').filter(|(_, fragment)| fragment.starts_with("v=") || fragment.starts_with("url=")) {
        Some((_, fragment)) => drop(window().location().set_hash(fragment)),
        None => {
            let origin = Origin::Url { address: address.to_owned(), fingerprint: None };
            download::fetch(session, Arc::new(Link::new(origin, "")), has_consent);
        }
    }
}

/// After a reload, the address has a later view of the file's log than the file itself.
fn open_embedded(session: Session, later: Option<Arc<Link>>) {
    match Link::parse(&site::embedded_link().unwrap_or_default()).map(Arc::new) {
        Ok(link) => open_carried(session, &link, true, later.unwrap_or(link.clone())),
        Err(_) => session.tell("This file is damaged or was cut short. Download it again.".to_owned()),
    }
}

fn open_carried(session: Session, carrier: &Link, in_page: bool, shown: Arc<Link>) {
    let Origin::Carried { excerpt, data } = &carrier.origin else { return };
    let name = if carrier.name.is_empty() { "Shared log" } else { &carrier.name };
    session.open(Input {
        opening: OpenParams { packing: Some(Packing { excerpt: *excerpt, in_page }), ..OpenParams::default() },
        // A file's log may be far too long for the address bar.
        origin: (!in_page).then(|| carrier.origin.clone()),
        link: Some(shown),
        ..Input::new(name, dom::text_blob(data))
    });
}
