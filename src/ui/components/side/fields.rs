//! The log's fields, each with its most frequent values.

use leptos::prelude::*;

use super::values::Values;

#[component]
pub fn Fields() -> impl IntoView {
    view! { <div class="list"><Values line=None empty_text="This log’s lines have no fields. A query can still find key=value in their text." /></div> }
}
