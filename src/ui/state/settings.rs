//! What this browser remembers between visits.

use leptos::prelude::window;
use logpleat_model::Settings;

const KEY: &str = "logpleat.settings";

pub fn load() -> Settings {
    let stored = window().local_storage().ok().flatten().and_then(|storage| storage.get_item(KEY).ok()?);
    Settings::parse(&stored.unwrap_or_default())
}

/// Says whether the browser took them.
pub fn save(settings: &Settings) -> bool {
    window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(KEY, &settings.stored()).is_ok())
}
