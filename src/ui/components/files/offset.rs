//! The text box for one log's clock offset.

use leptos::prelude::*;
use logpleat_model::{offset_name, parse_offset};

use crate::state::Session;

/// `members` are the log's rotated parts.
#[component]
pub fn OffsetInput(label: String, members: Vec<u32>) -> impl IntoView {
    let (bundle, first) = (Session::current().bundle, members.first().copied().unwrap_or_default());
    let written = match untrack(|| bundle.offset(first)) {
        Ok(offset) => (offset != 0).then(|| offset_name(offset)),
        Err(text) => Some(text),
    };
    let set = move |text: String| {
        let offset = parse_offset(&text).ok_or(text);
        bundle.offsets.write().extend(members.iter().map(|&at| (at, offset.clone())));
        untrack(|| bundle.checked_offsets(&members));
    };
    view! {
        <input
            type="text"
            aria-label=label
            placeholder="+0s"
            spellcheck="false"
            aria-invalid=move || bundle.offset(first).is_err().to_string()
            value=written
            on:change:target=move |event| set(event.target().value())
        />
    }
}
