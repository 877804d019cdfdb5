//! The View menu holds the ways of showing the rows that most readers never need.

use leptos::{html::Div, prelude::*};
use logpleat_model::{FoldDefault, LevelClass, View, format};

use super::times::TimeChoice;
use crate::{
    components::icon::Icon,
    state::{Prompt, Session},
};

#[component]
pub fn ViewMenu() -> impl IntoView {
    let (session, menu) = (Session::current(), NodeRef::<Div>::new());
    let Session { pane, layout, log, .. } = session;
    let switch = move |label: &'static str, key: &'static str, is_on: fn(&View) -> bool, flip: fn(&mut View)| {
        view! { <label><input type="checkbox" prop:checked=move || is_on(&pane.view.read()) on:change=move |_| pane.change(flip) /> {label} <kbd aria-hidden="true">{key}</kbd></label> }
    };
    let action = move |label: &'static str, key: &'static str, act: fn(Session)| {
        let on_click = move |_| {
            menu.get_untracked().into_iter().for_each(|menu| _ = menu.hide_popover());
            act(session);
        };
        view! { <button on:click=on_click>{label} {(!key.is_empty()).then(|| view! { <kbd aria-hidden="true">{key}</kbd> })}</button> }
    };
    let has_sections = Memo::new(move |_| {
        !pane.view.read().raw && log.overview.get().is_some_and(|overview| !overview.sections.is_empty())
    });
    // The top bar has the errors and the warnings.
    let level = move |(class, noun): (LevelClass, &'static str)| {
        let count = move || {
            log.progress.with(|progress| {
                Some(progress.counts.get(class)).filter(|&count| (1..progress.counts.records()).contains(&count))
            })
        };
        view! {
            <label hidden=move || count().is_none()>
                <input type="checkbox" prop:checked=move || pane.view.read().filter.levels.contains(&class) on:change=move |_| pane.filter(|filter| filter.toggle_level(class)) />
                {noun} <span>{move || count().map(format::number)}</span>
            </label>
        }
    };
    // A popover is in the top layer, where it cannot be placed by its button without script.
    let place = move |event: leptos::ev::MouseEvent| {
        let Some(button) = event.current_target().map(wasm_bindgen::JsCast::unchecked_into::<web_sys::Element>) else {
            return;
        };
        let (frame, style) =
            (button.get_bounding_client_rect(), menu.get_untracked().map(|menu| web_sys::HtmlElement::style(&menu)));
        for (style, (name, pixels)) in style.iter().cycle().zip([("--top", frame.bottom()), ("--right", frame.right())])
        {
            _ = style.set_property(name, &format!("{pixels}px"));
        }
    };
    view! {
        <button class="pill view-button" popovertarget="view-menu" on:click=place>"View" {Icon::Down.view()}</button>
        <div class="menu" id="view-menu" popover="auto" role="group" aria-label="View" node_ref=menu>
            {switch("Wrap long lines", "w", |view| view.wrap, |view| view.wrap ^= true)}
            {switch("Raw lines", "r", |view| view.raw, |view| view.raw ^= true)}
            <label class="side-switch"><input type="checkbox" prop:checked=move || !layout.hides_side.get() on:change=move |_| *layout.hides_side.write() ^= true /> "Side panel" <kbd aria-hidden="true">"b"</kbd></label>
            {[(LevelClass::Info, "Only info"), (LevelClass::Debug, "Only debug"), (LevelClass::None, "Only lines with no level")].map(level)}
            <TimeChoice />
            <hr />
            {move || has_sections.get().then(|| action("Close all sections", "Z", |session| session.pane.fold_all(FoldDefault::AllClosed)))}
            {action("Go to a line or a time…", "g", |session| session.layout.prompt.set(Some(Prompt::GoTo)))}
            {action("Saved sets…", "", |session| session.layout.prompt.set(Some(Prompt::FilterSets)))}
            {action("Keys and queries…", "?", |session| session.layout.prompt.set(Some(Prompt::Help)))}
            <ForgetButton />
        </div>
    }
}

#[component]
fn ForgetButton() -> impl IntoView {
    let (session, is_confirming) = (Session::current(), RwSignal::new(false));
    let forget = move |_| {
        if is_confirming.get_untracked() {
            session.forget_everything();
        }
        *is_confirming.write() ^= true;
    };
    view! {
        <button on:click=forget on:blur=move |_| is_confirming.set(false)>
            {move || if is_confirming.get() { "Forget all logs and their marks too?" } else { "Forget everything stored" }}
        </button>
    }
}
