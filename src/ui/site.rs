//! Tells where the page is hosted, and builds the one-file viewer from the site's own files.

use js_sys::Uint8Array;
use leptos::prelude::{document, window};
use logpleat_model::{served, standalone};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableWritablePair, Response};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = ReadableWritablePair)]
    type CompressionStream;

    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Result<CompressionStream, JsValue>;
}

/// The page's URL, without its query and fragment.
pub fn address() -> String {
    window().location().href().unwrap_or_default().split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// Whether only this computer can open the page.
pub fn is_local() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    is_standalone()
        || ["localhost", "[::1]", "0.0.0.0"].contains(&host.as_str())
        || host.starts_with("127.")
        || host.ends_with(".localhost")
}

/// Whether the page is the one-file viewer, an HTML file with a log inside. That page can fetch nothing.
pub fn is_standalone() -> bool {
    document().get_element_by_id(standalone::VIEWER_ID).is_some()
}

/// Whether other sites may share the page's origin, and so read what it stores: it is not at the root of its host.
pub fn shares_origin() -> bool {
    !is_served() && !matches!(window().location().pathname().as_deref(), Ok("/" | "/index.html"))
}

/// Whether the page is in another page's frame.
pub fn is_embedded() -> bool {
    window().parent().ok().flatten().is_some_and(|parent| parent != window())
}

/// Whether `logpleat open` serves the page.
pub fn is_served() -> bool {
    document().document_element().is_some_and(|root| root.has_attribute(served::ATTRIBUTE))
}

pub fn embedded_link() -> Option<String> {
    document().get_element_by_id(standalone::LINK_ID)?.text_content()
}

pub async fn response(file: &str) -> Result<Response, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(file)).await?.dyn_into()?;
    if response.ok() { Ok(response) } else { Err(response.status().into()) }
}

pub async fn fetch(file: &str) -> Result<Blob, JsValue> {
    JsFuture::from(response(file).await?.blob()?).await?.dyn_into()
}

pub async fn bytes(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}

/// Builds the one-file viewer, with the link `fragment` inside.
pub async fn standalone_file(fragment: &str) -> Result<Blob, JsValue> {
    let viewer = match document().get_element_by_id(standalone::VIEWER_ID).map(|viewer| viewer.children()) {
        Some(files) => (0..files.length()).filter_map(|index| Some(files.item(index)?.outer_html())).collect(),
        None => fetch_viewer().await?,
    };
    Ok(crate::dom::text_blob(&standalone::page(&viewer, fragment)))
}

async fn fetch_viewer() -> Result<String, JsValue> {
    let list = bytes(&fetch(standalone::SITE_LIST).await?).await?;
    let mut viewer = String::new();
    for (role, name) in standalone::files(&String::from_utf8_lossy(&list)) {
        let mut file = fetch(name).await?;
        if !standalone::is_loader(role) {
            let packed = file.stream().pipe_through(&CompressionStream::new("gzip")?.into());
            file = JsFuture::from(Response::new_with_opt_readable_stream(Some(&packed))?.blob()?).await?.dyn_into()?;
        }
        viewer += &standalone::element(role, &bytes(&file).await?);
    }
    Ok(viewer)
}
