//! Keeps the content of logs in IndexedDB: a `Blob`, or the handle of a file that is too large to copy.

use idb::{Database, DatabaseEvent, Error, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use js_sys::{Array, ArrayBuffer};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

const DATABASE: &str = "logpleat";
const VERSION: u32 = 1;
const STORE: &str = "logs";

async fn database() -> Result<Database, Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(VERSION))?;
    request.on_upgrade_needed(|event| {
        _ = event.database().and_then(|database| database.create_object_store(STORE, ObjectStoreParams::new()));
    });
    request.await
}

async fn store(mode: TransactionMode) -> Result<ObjectStore, Error> {
    let database = database().await?;
    let store = database.transaction(&[STORE], mode)?.object_store(STORE);
    // The database closes once the transaction has ended.
    database.close();
    store
}

/// Returns whether the browser took the content.
pub async fn put(key: &str, content: &JsValue) -> bool {
    if put_value(key, content).await.is_ok() {
        return true;
    }
    // Safari's private windows store no `Blob`, but they do store its bytes.
    let Some(blob) = content.dyn_ref::<Blob>() else { return false };
    let Ok(bytes) = JsFuture::from(blob.array_buffer()).await else { return false };
    put_value(key, &bytes).await.is_ok()
}

async fn put_value(key: &str, content: &JsValue) -> Result<(), Error> {
    store(TransactionMode::ReadWrite).await?.put(content, Some(&key.into()))?.await.map(drop)
}

pub async fn get(key: &str) -> Result<Option<JsValue>, Error> {
    let content = store(TransactionMode::ReadOnly).await?.get(JsValue::from(key))?.await?;
    Ok(content.and_then(|content| match content.is_instance_of::<ArrayBuffer>() {
        true => Blob::new_with_buffer_source_sequence(&Array::of1(&content)).ok().map(JsValue::from),
        false => Some(content),
    }))
}

pub async fn keys() -> Result<Vec<String>, Error> {
    let keys = store(TransactionMode::ReadOnly).await?.get_all_keys(None, None)?.await?;
    Ok(keys.iter().filter_map(JsValue::as_string).collect())
}

pub async fn delete(keys: &[String]) -> Result<(), Error> {
    let store = store(TransactionMode::ReadWrite).await?;
    keys.iter().try_for_each(|key| store.delete(JsValue::from(key)).map(drop))
}

pub async fn clear() -> Result<(), Error> {
    store(TransactionMode::ReadWrite).await?.clear()?.await
}
