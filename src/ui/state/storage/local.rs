//! Keeps the items in `localStorage`.

use leptos::prelude::window;

use super::item::Items;

/// Other pages may have items on the same origin.
const PREFIX: &str = "logpleat.";

pub struct LocalItems;

fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

impl LocalItems {
    /// Returns whether the browser allowed it.
    pub fn set(name: &str, text: Option<&str>) -> bool {
        let key = format!("{PREFIX}{name}");
        local_storage().is_some_and(|storage| {
            text.map_or_else(|| storage.remove_item(&key), |text| storage.set_item(&key, text)).is_ok()
        })
    }
}

impl Items for LocalItems {
    fn text(&self, name: &str) -> Option<String> {
        local_storage()?.get_item(&format!("{PREFIX}{name}")).ok()?
    }

    fn names(&self) -> Vec<String> {
        let Some(storage) = local_storage() else { return Vec::new() };
        let name = |at| Some(storage.key(at).ok()??.strip_prefix(PREFIX)?.to_owned());
        (0..storage.length().unwrap_or(0)).filter_map(name).collect()
    }
}
