//! Recognises a log that has grown since the user marked it, so that it keeps its marks.
//!
//! A log's marks are stored under its fingerprint, which changes as it grows. So each source, such as a URL, has a list
//! of the marked logs that came from it. Content that starts with one of them uses that one's key.

use leptos::prelude::untrack;
use web_sys::Blob;

use super::{
    BrowserStorage,
    storage::{Item, PairFormat, digest, encode_pairs, values},
};
use crate::{dom, site};

const MAX_VERSIONS: usize = 32;
/// This much of a version's start and of its end is compared.
const COMPARED_BYTES: u64 = 32 << 10;

#[derive(Clone, PartialEq)]
struct Version {
    size: u64,
    ends: String,
    key: String,
}

/// Newest first.
#[derive(Clone, Default, PartialEq)]
pub struct Versions(Vec<Version>);

impl PairFormat for Versions {
    fn parse(text: &str) -> Self {
        let version = |text: String| match text.split(':').collect::<Vec<_>>()[..] {
            [size, ends, key] => Some(Version { size: size.parse().ok()?, ends: ends.to_owned(), key: key.to_owned() }),
            _ => None,
        };
        Self(values(text, "log").filter_map(version).collect())
    }

    fn stored(&self) -> String {
        encode_pairs(self.0.iter().map(|Version { size, ends, key }| ("log", format!("{size}:{ends}:{key}"))))
    }
}

pub fn item(source: &str) -> Item {
    BrowserStorage::item_of_log("versions", &digest(source))
}

/// The digest of the start and the end of the first `size` bytes.
async fn ends(blob: &Blob, size: u64) -> Option<String> {
    let parts =
        [dom::slice(blob, 0..size.min(COMPARED_BYTES))?, dom::slice(blob, size.saturating_sub(COMPARED_BYTES)..size)?];
    site::bytes(&dom::join_blobs(&parts)).await.ok().map(digest)
}

impl Versions {
    pub fn of(storage: BrowserStorage, source: &str) -> Self {
        untrack(|| storage.read(&item(source)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|version| version.key.as_str())
    }

    /// The key of the version that `blob` starts with.
    pub async fn key_for(&self, blob: &Blob) -> Option<String> {
        for version in self.0.iter().filter(|version| version.size <= blob.size() as u64) {
            if ends(blob, version.size).await.as_ref() == Some(&version.ends) {
                return Some(version.key.clone());
            }
        }
        None
    }
}

/// Records that the marks under `key` are those of `blob`.
pub async fn remember(storage: BrowserStorage, source: String, key: String, blob: Blob) {
    let size = blob.size() as u64;
    let Some(ends) = ends(&blob, size).await else { return };
    let version = Version { size, ends, key };
    storage.edit(item(&source), move |Versions(versions)| {
        versions.retain(|known| known.key != version.key);
        versions.insert(0, version.clone());
        versions.truncate(MAX_VERSIONS);
    });
}
