//! Copies text that may not be ready yet. Safari allows a write to start only during the click or the key press.

use js_sys::{Array, Function, Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, BlobPropertyBag, ClipboardEvent};

const TYPE: &str = "text/plain";

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(items: &Object) -> Result<ClipboardItem, JsValue>;

    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

/// A write that waits for its text. Dropping it leaves the clipboard as it was.
pub struct PendingCopy {
    resolve: Function,
    reject: Function,
    /// `None` without a clipboard, as on a page without HTTPS.
    written: Option<JsFuture>,
}

impl PendingCopy {
    pub fn start() -> Self {
        let mut settlers = None;
        let content = Promise::new(&mut |resolve, reject| settlers = Some((resolve, reject)));
        // This handles the rejection, which would otherwise be reported as an error.
        drop(JsFuture::from(content.clone()));
        let (items, (resolve, reject)) = (Object::new(), settlers.unwrap_throw());
        _ = Reflect::set(&items, &TYPE.into(), &content);
        let write = |item: ClipboardItem| window().navigator().clipboard().write(&Array::of1(&item)).into();
        Self {
            resolve,
            reject,
            written: ClipboardItem::new(&items).ok().filter(|_| window().is_secure_context()).map(write),
        }
    }

    /// `on_end` is told whether the browser allowed the write.
    pub fn finish(mut self, text: &str, on_end: impl FnOnce(bool) + 'static) {
        let options = BlobPropertyBag::new();
        options.set_type(TYPE);
        let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options).unwrap_throw();
        _ = self.resolve.call1(&JsValue::NULL, &blob);
        match self.written.take() {
            Some(written) => spawn_local(async move { on_end(written.await.is_ok()) }),
            None => on_end(copy_by_command(text)),
        }
    }
}

/// Copies on a page without HTTPS. Browsers allow this for a few seconds after a click or a key press.
fn copy_by_command(text: &str) -> bool {
    let text = text.to_owned();
    let listener = Closure::<dyn Fn(ClipboardEvent)>::new(move |event: ClipboardEvent| {
        // The rows' own listener would start another copy.
        event.stop_immediate_propagation();
        event.prevent_default();
        _ = event.clipboard_data().map(|data| data.set_data(TYPE, &text));
    });
    let listener = listener.as_ref().unchecked_ref();
    _ = window().add_event_listener_with_callback_and_bool("copy", listener, true);
    let is_copied = exec_command("copy");
    _ = window().remove_event_listener_with_callback_and_bool("copy", listener, true);
    is_copied
}

impl Drop for PendingCopy {
    fn drop(&mut self) {
        _ = self.reject.call0(&JsValue::NULL);
    }
}
