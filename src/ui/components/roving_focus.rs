//! Makes a panel one tab stop: the arrows move between its controls, and Tab leaves it.

use leptos::ev::KeyboardEvent;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

const CONTROLS: &str = ":is(button:enabled:not([tabindex='-1']), select, input, [role=treeitem], [role=tab])";

/// The `keydown` handler for such a panel.
pub fn move_focus(event: KeyboardEvent) {
    if event.default_prevented() {
        return;
    }
    let element = |target: Option<web_sys::EventTarget>| target?.dyn_into::<Element>().ok();
    let Some((panel, target)) = element(event.current_target()).zip(element(event.target())) else { return };
    let Ok(found) = panel.query_selector_all(CONTROLS) else { return };
    let all = (0..found.length()).filter_map(|at| found.get(at)?.dyn_into::<HtmlElement>().ok());
    let controls: Vec<HtmlElement> = all.filter(|control| control.offset_parent().is_some()).collect();
    let Some(at) = controls.iter().position(|control| **control == target) else { return };
    let (last, tag) = (controls.len() - 1, target.tag_name());
    let next = match (event.key().as_str(), tag.as_str()) {
        // With the focus on the panel's first or last control, the browser's own Tab leaves the panel.
        ("Tab", _) => return drop(controls[if event.shift_key() { 0 } else { last }].focus()),
        ("ArrowDown" | "ArrowUp", "SELECT") | ("ArrowLeft" | "ArrowRight" | "Home" | "End", "INPUT") => return,
        ("ArrowDown" | "ArrowRight", _) => last.min(at + 1),
        ("ArrowUp" | "ArrowLeft", _) => at.saturating_sub(1),
        ("Home", _) => 0,
        ("End", _) => last,
        _ => return,
    };
    event.prevent_default();
    drop(controls[next].focus());
}
