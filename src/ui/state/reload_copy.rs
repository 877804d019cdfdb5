//! Encrypted copies of what a reload needs and the list of recent logs does not hold.
//!
//! A copy's secret is only in the tab's history entries, which no other page can read. So the copy is of no use to
//! anyone once the tab has closed, and is deleted when it is old or newer ones need the room.

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::{Millis, RecentLogs, SortOn};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::{
    BrowserStorage, LogInput, content_store,
    storage::{Seal, TAG_BYTES, digest, encode_pairs, values},
};
use crate::{blob_builder::BlobBuilder, dom, site};

const KEY_PREFIX: &str = "reload.1.";
const MAX_COPIES: usize = 30;
const MAX_AGE_MILLIS: Millis = 7 * 24 * 3_600_000;
/// The page answers the user between pieces.
const PIECE_BYTES: usize = 256 << 10;

/// Names a copy, which may have been deleted or never stored.
#[derive(Clone, Debug, PartialEq)]
pub struct ReloadCopy {
    pub name: String,
    size: u64,
    made: Millis,
    secret: String,
    /// The length of the list of paths and sizes that comes before the files.
    list_bytes: u64,
    truncation_reason: Option<String>,
}

impl ReloadCopy {
    pub(super) fn encode(&self) -> String {
        let numbers = [("size", self.size), ("made", self.made as u64), ("list", self.list_bytes)];
        let texts = [("name", self.name.clone()), ("secret", self.secret.clone())];
        let cut = self.truncation_reason.clone().map(|reason| ("cut", reason));
        encode_pairs(numbers.map(|(key, number)| (key, number.to_string())).into_iter().chain(texts).chain(cut))
    }

    pub(super) fn decode(text: &str) -> Option<Self> {
        let get = |key| values(text, key).next();
        Some(Self {
            name: get("name")?,
            size: get("size")?.parse().ok()?,
            made: get("made")?.parse().ok()?,
            secret: get("secret")?,
            list_bytes: get("list")?.parse().ok()?,
            truncation_reason: get("cut"),
        })
    }

    pub fn is_too_large(&self) -> bool {
        self.size > RecentLogs::MAX_LOG_BYTES
    }

    /// Starts a sentence that says why the copy cannot be read.
    pub fn why_missing(&self) -> String {
        format!("“{}” {}", self.name, if self.is_too_large() { "was too large to keep" } else { "is no longer kept" })
    }

    /// The key has what [`surplus`] needs, so that no content is read to clean up.
    fn key(&self) -> String {
        format!("{KEY_PREFIX}{}.{}.{}", self.made, self.size, digest(&self.secret))
    }

    /// Each file's path and content.
    pub(super) async fn files(&self) -> Option<Vec<(String, Blob)>> {
        let sealed: Blob = content_store::get(&self.key()).await.ok()??.dyn_into().ok()?;
        let seal = Seal::new(&self.secret);
        let whole = convert(&sealed, PIECE_BYTES + TAG_BYTES, |number, piece| seal.open_piece(number, piece)).await?;
        if whole.size() as u64 != self.list_bytes + self.size {
            return None;
        }
        let mut start = 0;
        let mut next = |size: u64| {
            start += size;
            dom::slice(&whole, start - size..start)
        };
        let list = String::from_utf8(site::bytes(&next(self.list_bytes)?).await.ok()?).ok()?;
        values(&list, "path")
            .zip(values(&list, "size"))
            .map(|(path, size)| Some((path, next(size.parse().ok()?)?)))
            .collect()
    }

    pub async fn log(&self) -> Option<LogInput> {
        let (name, blob) = self.files().await?.pop()?;
        Some(LogInput { truncation_reason: self.truncation_reason.clone(), ..LogInput::new(name, blob) })
    }
}

#[derive(Clone, Copy)]
pub struct ReloadCopies {
    storage: BrowserStorage,
    /// How often the copies were forgotten. A copy that was begun before that is not stored.
    clearings: StoredValue<u32>,
}

impl ReloadCopies {
    pub(super) fn new(storage: BrowserStorage) -> Self {
        Self { storage, clearings: StoredValue::new(0) }
    }

    pub(super) fn keep_log(self, input: &LogInput) -> Option<ReloadCopy> {
        let copy = self.keep(&input.name, &[(input.name.clone(), input.blob.clone())])?;
        Some(ReloadCopy { truncation_reason: input.truncation_reason.clone(), ..copy })
    }

    /// Stores the files in the background, if their size and the user allow it.
    pub(super) fn keep(self, name: &str, files: &[(String, Blob)]) -> Option<ReloadCopy> {
        let size = |blob: &Blob| blob.size() as u64;
        let list = encode_pairs(
            files.iter().flat_map(|(path, blob)| [("path", path.clone()), ("size", size(blob).to_string())]),
        );
        let mut random = [0; 32];
        window().crypto().ok()?.get_random_values_with_u8_array(&mut random).ok()?;
        let copy = ReloadCopy {
            name: name.to_owned(),
            size: files.iter().map(|(_, blob)| size(blob)).sum(),
            made: js_sys::Date::now() as Millis,
            secret: digest(random),
            list_bytes: list.len() as u64,
            truncation_reason: None,
        };
        if !copy.is_too_large() && self.is_allowed() {
            let parts: Vec<Blob> =
                [dom::text_blob(&list)].into_iter().chain(files.iter().map(|file| file.1.clone())).collect();
            spawn_local(self.store(copy.clone(), dom::join_blobs(&parts), self.clearings.get_value()));
        }
        Some(copy)
    }

    fn is_allowed(self) -> bool {
        !untrack(|| self.storage.keeps_nothing()) && !site::is_standalone()
    }

    async fn store(self, copy: ReloadCopy, whole: Blob, clearings: u32) {
        let seal = Seal::new(&copy.secret);
        let sealed = convert(&whole, PIECE_BYTES, |number, piece| seal.close_piece(number, piece)).await;
        if let Some(sealed) = sealed.filter(|_| self.is_allowed() && clearings == self.clearings.get_value()) {
            content_store::put(&copy.key(), &sealed).await;
            self.delete_surplus();
        }
    }

    pub(super) fn delete_surplus(self) {
        if self.is_allowed() {
            spawn_local(delete(|keys| surplus(keys, js_sys::Date::now() as Millis)));
        }
    }

    pub(super) fn clear(self) {
        *self.clearings.write_value() += 1;
        spawn_local(delete(|keys| keys.into_iter().filter(|key| key.starts_with(KEY_PREFIX)).collect()));
    }
}

async fn delete(choose: impl FnOnce(Vec<String>) -> Vec<String>) {
    _ = content_store::delete(&choose(content_store::keys().await.unwrap_or_default())).await;
}

/// Converts `blob` piece by piece.
async fn convert(blob: &Blob, piece_bytes: usize, convert: impl Fn(u64, &[u8]) -> Option<Vec<u8>>) -> Option<Blob> {
    let converted = BlobBuilder::default();
    for (number, start) in (0..).zip((0..blob.size() as u64).step_by(piece_bytes)) {
        let piece = site::bytes(&dom::slice(blob, start..start + piece_bytes as u64)?).await.ok()?;
        converted.push(Uint8Array::from(&convert(number, &piece)?[..])).await.ok()?;
    }
    Some(converted.blob())
}

/// The keys of the copies that are too old, or that newer ones leave no room for.
fn surplus(keys: Vec<String>, now: Millis) -> Vec<String> {
    let parse = |key: String| {
        let mut parts = key.strip_prefix(KEY_PREFIX)?.split('.');
        let (made, size): (Millis, u64) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some((now.saturating_sub(made), size, key))
    };
    let mut copies: Vec<_> = keys.into_iter().filter_map(parse).collect();
    copies.sort_on(|(age, ..)| *age);
    let (mut total, mut surplus) = (0, Vec::new());
    for (rank, (age, size, key)) in copies.into_iter().enumerate() {
        total = size.saturating_add(total);
        if rank >= MAX_COPIES || age > MAX_AGE_MILLIS || total > RecentLogs::MAX_TOTAL_BYTES {
            surplus.push(key);
        }
    }
    surplus
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_give_way_by_age_number_and_size_and_other_content_stays() {
        let key = |made: Millis, size: u64| format!("{KEY_PREFIX}{made}.{size}.ab");
        let others = ["0123456789abcdef", "reload.2.0.9.ab"].map(str::to_owned);
        let surplus =
            |count, size, now| surplus((0..count).map(|made| key(made, size)).chain(others.clone()).collect(), now);
        assert_eq!(surplus(2, 9, MAX_AGE_MILLIS + 1), [key(0, 9)]);
        assert_eq!(surplus(31, 9, 50), [key(0, 9)]);
        assert_eq!(surplus(5, RecentLogs::MAX_LOG_BYTES, 50), [key(0, RecentLogs::MAX_LOG_BYTES)]);
    }
}
