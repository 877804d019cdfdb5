//! The Share dialog's main actions, and the choice of where their output goes.

use leptos::prelude::*;
use logpleat_model::Destination;

use crate::state::{Session, ShareForm};

#[component]
pub fn MainActions() -> impl IntoView {
    let sharing = Session::current().sharing;
    let action = move |form: ShareForm| {
        let is_first = form == ShareForm::Comment;
        view! { <button class:primary=is_first autofocus=is_first on:click=move |_| sharing.send(form)>{form.main_action()}</button> }
    };
    let option = move |&destination: &Destination| {
        view! { <option prop:selected=move || sharing.destination.get() == destination>{destination.name()}</option> }
    };
    let choose = move |name: String| {
        Destination::named(&name).into_iter().for_each(|destination| sharing.set_destination(destination))
    };
    view! {
        <div class="controls main-actions">
            {[ShareForm::Comment, ShareForm::FittedLink, ShareForm::Text, ShareForm::HtmlFile].map(action)}
            <label>"Sized for" <select class="pill" on:change:target=move |event| choose(event.target().value())>{Destination::ALL.iter().map(option).collect_view()}</select></label>
            <button class="more" on:click=move |_| sharing.show_more(true)>"More"</button>
        </div>
    }
}
