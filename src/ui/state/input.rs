//! A log that is to be opened.

use std::sync::Arc;

use logpleat_model::{Fingerprint, LineNo, Link, OpenParams, Origin};
use logpleat_wire::LogBlob;
use web_sys::Blob;

/// A log's content, where it came from, and how to show it.
#[derive(Clone)]
pub struct LogInput {
    pub name: String,
    pub blob: Blob,
    /// See [`LogBlob::text`].
    pub text: Option<Arc<str>>,
    /// Why part of the log is missing, as when it came from a damaged archive.
    pub truncation_reason: Option<String>,
    pub params: OpenParams,
    /// The URL or link that the log came from. `None` for the user's own file.
    pub origin: Option<Origin>,
    /// The link that is being followed, with the view to show.
    pub link: Option<Arc<Link>>,
    /// A good run to compare with as soon as the log is open.
    pub good_run: Option<Box<LogInput>>,
    /// The log is made of the open bundle's files.
    pub is_from_bundle: bool,
    /// See [`super::OpenLog::key`]. `None` until it is known.
    pub key: Option<String>,
    /// The content came from the browser's storage, so it need not be stored again.
    pub is_from_storage: bool,
    /// The content is what `LiveState` has received, and more may come.
    pub is_live: bool,
    /// The `FileSystemFileHandle` of a dropped file, in a browser that gives one.
    pub handle: Option<wasm_bindgen::JsValue>,
    /// The search to start with: what the user had searched the bundle for.
    pub search: String,
    /// The query for an id to follow.
    pub followed: Option<String>,
    /// The line to open at.
    pub line: Option<LineNo>,
}

impl LogInput {
    pub fn new(name: impl Into<String>, blob: Blob) -> Self {
        Self {
            name: name.into(),
            blob,
            text: None,
            truncation_reason: None,
            params: OpenParams::default(),
            origin: None,
            link: None,
            good_run: None,
            is_from_bundle: false,
            key: None,
            is_from_storage: false,
            is_live: false,
            handle: None,
            search: String::new(),
            followed: None,
            line: None,
        }
    }

    pub(super) fn log_blob(&self) -> LogBlob {
        LogBlob {
            blob: self.blob.clone(),
            text: self.text.as_deref().map(str::to_owned),
            truncation_reason: self.truncation_reason.clone(),
        }
    }

    /// How the address bar refers to the log, once its fingerprint is known.
    pub(super) fn origin(&self, fingerprint: &Fingerprint) -> Origin {
        match self.origin.clone() {
            Some(Origin::Url { address, .. }) => Origin::Url { address, fingerprint: Some(fingerprint.clone()) },
            Some(carried) => carried,
            None => Origin::File(fingerprint.clone()),
        }
    }
}
