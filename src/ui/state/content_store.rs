//! Keeps the content of recent logs in IndexedDB: a `Blob`, or the handle of a file that is too large to copy.

use idb::{Database, DatabaseEvent, Error, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use wasm_bindgen::JsValue;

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

pub async fn put(key: &str, content: &JsValue) -> Result<(), Error> {
    store(TransactionMode::ReadWrite).await?.put(content, Some(&key.into()))?.await.map(drop)
}

pub async fn get(key: &str) -> Result<Option<JsValue>, Error> {
    store(TransactionMode::ReadOnly).await?.get(JsValue::from(key))?.await
}

/// Deletes every entry whose key `is_kept` rejects.
pub async fn retain(is_kept: impl Fn(&str) -> bool) -> Result<(), Error> {
    let store = store(TransactionMode::ReadWrite).await?;
    for key in store.get_all_keys(None, None)?.await? {
        if !key.as_string().is_some_and(|key| is_kept(&key)) {
            store.delete(key)?;
        }
    }
    Ok(())
}
