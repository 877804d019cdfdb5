//! A log on its way to the worker, and once it is open.

use std::sync::Arc;

use logpleat_model::{Fingerprint, Link, OpenParams, Origin, ParseOptions, RowKey, View};
use web_sys::Blob;

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub blob: Blob,
    /// Why a part of it is missing, if the archive that it came from said so.
    pub shortfall: Option<String>,
    pub opening: OpenParams,
    /// The address or the link that it came from; `None` for the reader's own file.
    pub origin: Option<Origin>,
    /// The link that is being followed, with the view to show.
    pub link: Option<Arc<Link>>,
    /// A good run to compare it with at once.
    pub good: Option<Box<Input>>,
    /// It is made of the open bundle's files, and this is what was searched for in them.
    pub is_from_bundle: bool,
    pub search: String,
}

impl Input {
    pub fn new(name: impl Into<String>, blob: Blob) -> Self {
        Self {
            name: name.into(),
            blob,
            shortfall: None,
            opening: OpenParams::default(),
            origin: None,
            link: None,
            good: None,
            is_from_bundle: false,
            search: String::new(),
        }
    }

    /// What the address bar says of it.
    pub(super) fn origin(&self, fingerprint: &Fingerprint) -> Origin {
        match self.origin.clone() {
            Some(Origin::Url { address, .. }) => Origin::Url { address, fingerprint: Some(fingerprint.clone()) },
            Some(carried) => carried,
            None => Origin::File(fingerprint.clone()),
        }
    }
}

#[derive(PartialEq)]
pub struct OpenLog {
    pub id: u32,
    pub name: String,
    /// What the address bar says of it.
    pub origin: Origin,
    pub fingerprint: Fingerprint,
    pub reading: ParseOptions,
    pub is_excerpt: bool,
    /// How many values its sender masked.
    pub masked: u32,
}

impl OpenLog {
    pub fn link(&self, view: View, at: Option<RowKey>) -> Link {
        Link {
            origin: self.origin.clone(),
            name: self.name.clone(),
            reading: self.reading.clone(),
            view,
            at,
            masked: self.masked,
        }
    }
}
