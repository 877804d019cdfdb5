//! Small wrappers around browser APIs.

use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, Event, HtmlAnchorElement, ResizeObserver, Url};

/// Native tests drive the pane, which calls the functions that ask this.
const HAS_BROWSER: bool = cfg!(target_family = "wasm");

/// The inner width and height of an element, kept up to date until the calling component is unmounted.
pub fn use_size(node: NodeRef<Div>) -> Memo<(f64, f64)> {
    let size = RwSignal::new((0.0, 0.0));
    let observing = StoredValue::new_local(None::<(ResizeObserver, Closure<dyn Fn()>)>);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            size.try_set((measured.client_width().into(), measured.client_height().into()));
        });
        if let Ok(observer) = ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            observing.set_value(Some((observer, measure)));
        }
    });
    on_cleanup(move || {
        observing.try_with_value(|observing| {
            if let Some((observer, _)) = observing {
                observer.disconnect();
            }
        });
    });
    Memo::new(move |_| size.get())
}

/// Sets a performance mark once the changes made so far are on screen.
pub fn mark_when_drawn(name: &'static str) {
    if HAS_BROWSER {
        request_animation_frame(move || drop(window().performance().map(|performance| performance.mark(name))));
    }
}

pub fn after(delay: std::time::Duration, then: impl FnOnce() + 'static) {
    if HAS_BROWSER {
        set_timeout(then, delay);
    }
}

pub fn is_typing(event: &Event) -> bool {
    target_matches(event, "input:not([type=file], [type=checkbox]), textarea, select")
}

pub fn is_typing_now() -> bool {
    document().active_element().is_some_and(|focused| ["INPUT", "TEXTAREA"].contains(&&*focused.tag_name()))
}

pub fn clear_text_selection() {
    if let Ok(Some(selection)) = window().get_selection() {
        _ = selection.remove_all_ranges();
    }
}

pub fn target_matches(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches(selector).unwrap_or(false))
}

/// Scrolls as little as possible to show `element`, once pending changes are drawn.
pub fn scroll_into_view(element: &Element) {
    // In a frame, the browser would scroll the page around it too.
    if crate::site::is_embedded() {
        let (element, list) =
            (element.clone(), element.closest(".tab-panel, .findings-body, [role=listbox]").ok().flatten());
        return request_animation_frame(move || list.iter().for_each(|list| scroll_list_to(list, &element)));
    }
    let (element, options) = (element.clone(), web_sys::ScrollIntoViewOptions::new());
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    request_animation_frame(move || element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// Scrolls `list` to show `entry`, without scrolling the page.
pub fn scroll_list_to(list: &Element, entry: &Element) {
    let (frame, entry) = (list.get_bounding_client_rect(), entry.get_bounding_client_rect());
    let margin = (frame.height() / 4.0).min(40.0);
    let (above, below) = (entry.top() - frame.top() - margin, entry.bottom() - frame.bottom() + margin);
    list.scroll_by_with_x_and_y(0.0, below.max(0.0).min(above));
}

pub fn is_touch_screen() -> bool {
    window().match_media("(hover: none) and (pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
}

pub fn has_match(selector: &str) -> bool {
    document().query_selector(selector).is_ok_and(|found| found.is_some())
}

pub fn has_dialog() -> bool {
    has_match("dialog[open]")
}

pub fn is_anything_focused() -> bool {
    document().active_element().is_some_and(|focused| focused.tag_name() != "BODY")
}

/// On a small screen, the page may have been scrolled past the log's rows.
pub fn scroll_rows_into_view() {
    if HAS_BROWSER && let Ok(Some(rows)) = document().query_selector("[role=grid]") {
        scroll_into_view(&rows);
    }
}

pub fn focus_rows() {
    let rows = document().query_selector("[role=grid]").ok().flatten();
    if let Some(rows) = rows.and_then(|rows| rows.dyn_into::<web_sys::HtmlElement>().ok()) {
        _ = rows.focus();
    }
}

/// A click that ends a text selection is not meant as a click.
pub fn is_selecting_text() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

/// The word or id in which the last click put the caret.
pub fn clicked_word() -> Option<String> {
    let selection = window().get_selection().ok()??;
    let text: Vec<u16> = selection
        .anchor_node()
        .filter(|node| node.node_type() == web_sys::Node::TEXT_NODE)?
        .text_content()?
        .encode_utf16()
        .collect();
    let (before, after) = text.split_at_checked(selection.anchor_offset() as usize)?;
    let is_outside = |character: char| !character.is_alphanumeric() && !"-_.@".contains(character);
    let (before, after) = (String::from_utf16_lossy(before), String::from_utf16_lossy(after));
    let word = [before.rsplit(is_outside).next()?, after.split(is_outside).next()?].concat();
    Some(word.trim_matches(['-', '.']).to_owned()).filter(|word| word.len() > 1)
}

pub fn percent(fraction: f64) -> String {
    format!("{:.3}%", fraction * 100.0)
}

pub fn text_blob(text: &str) -> Blob {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).unwrap_throw()
}

pub fn join_blobs(parts: &[Blob]) -> Blob {
    Blob::new_with_blob_sequence(&parts.iter().collect::<js_sys::Array>()).unwrap_throw()
}

pub fn slice(blob: &Blob, bytes: std::ops::Range<u64>) -> Option<Blob> {
    blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).ok()
}

/// Offers a file for download.
pub fn save(name: &str, content: &Blob) {
    let address = Url::create_object_url_with_blob(content).unwrap_throw();
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(&address);
    anchor.set_download(name);
    anchor.click();
    set_timeout(move || drop(Url::revoke_object_url(&address)), std::time::Duration::from_secs(60));
}

pub async fn sleep(duration: std::time::Duration) {
    let timer =
        js_sys::Promise::new(&mut |resolve, _| set_timeout(move || drop(resolve.call0(&JsValue::NULL)), duration));
    _ = wasm_bindgen_futures::JsFuture::from(timer).await;
}

/// Scrolls the elements that match `selector` back to where they are now, once they have been drawn anew.
pub fn keep_scroll_offsets(selector: &'static str) {
    let elements = move || {
        let all = document().query_selector_all(selector).ok();
        all.into_iter().flat_map(|all| (0..all.length()).filter_map(move |at| all.item(at)?.dyn_into::<Element>().ok()))
    };
    let offsets: Vec<i32> = elements().map(|element| element.scroll_top()).collect();
    request_animation_frame(move || {
        elements().zip(offsets).for_each(|(element, offset)| element.set_scroll_top(offset))
    });
}
