//! The masking panel lists the values that look secret with their placeholders, and lets the user mask more.

use leptos::{ev::SubmitEvent, prelude::*};
use logpleat_model::{Masking, Secret, ShareOutput, format};

use crate::{
    components::{icon::Icon, text},
    state::{Session, ShareContent, ShareState},
};

/// How many characters of a value are shown.
const VALUE_CHARACTERS: usize = 14;

#[component]
pub fn MaskingPanel() -> impl IntoView {
    let sharing = Session::current().sharing;
    let secrets = move || sharing.latest.read().iter().flat_map(|output| output.secrets.clone()).collect::<Vec<_>>();
    let option = move |label: &'static str, flag: fn(&mut Masking) -> &mut bool| {
        let toggle = move |_| sharing.edit_masking(|masking| *flag(masking) ^= true);
        view! { <label><input type="checkbox" prop:checked=move || *flag(&mut sharing.masking.get()) on:change=toggle /> {label}</label> }
    };
    view! {
        <section class="masking" aria-label="Masking">
            <h3>{move || sharing.latest.read().as_deref().map_or("Masking".to_owned(), |output| heading(output, sharing))}</h3>
            <p class="fine">"A secret with no name or known shape is not found. Add it below."</p>
            <ul>
                <For each=secrets key=|secret| (secret.value.clone(), secret.placeholder.clone(), secret.count, secret.before.clone()) let:secret>
                    {entry(sharing, secret)}
                </For>
            </ul>
            <div class="controls">
                <span class="fine">"Also mask"</span>
                {option("e-mail addresses", |masking| &mut masking.emails)}
                {option("IP addresses", |masking| &mut masking.ip_addresses)}
            </div>
            <CustomPatterns />
        </section>
    }
}

fn heading(output: &ShareOutput, sharing: ShareState) -> String {
    let listed = output.secrets.len() as u32;
    match output.masked_values {
        0 if listed == 0 && !matches!(sharing.content.get(), ShareContent::Address | ShareContent::ViewOnly) => {
            "Nothing in these lines looks secret".to_owned()
        }
        0 if listed == 0 => "Nothing in the link looks secret".to_owned(),
        masked if masked > listed => {
            format!("{} masked; the first {listed} are listed", format::count(masked, "value"))
        }
        masked => format!("{} masked", format::count(masked, "value")),
    }
}

fn entry(sharing: ShareState, secret: Secret) -> impl IntoView {
    let value = StoredValue::new(secret.value.clone());
    let is_masked = move || !sharing.masking.read().kept.contains(&*value.read_value());
    let toggle = move |_| {
        sharing.edit_masking(|masking| {
            if !masking.kept.remove(&*value.read_value()) {
                masking.kept.insert(value.get_value());
            }
        });
    };
    let more = (secret.value.chars().count() > VALUE_CHARACTERS).then_some('…');
    let start = text::printable(&secret.value.chars().take(VALUE_CHARACTERS).chain(more).collect::<String>());
    let place = secret.line.map_or("in the link".to_owned(), |line| format!("line {line}"));
    let times = if secret.count > 1 { format!(", ×{}", format::number(secret.count)) } else { String::new() };
    view! {
        <li>
            <label class:kept=move || !is_masked()>
                <input type="checkbox" prop:checked=is_masked on:change=toggle />
                <span>{secret.kind} <span class="fine">{place} {times}</span></span>
                <code><span>{text::printable(&secret.before)}</span> <del>{start}</del> <ins>{secret.placeholder}</ins></code>
            </label>
        </li>
    }
}

#[component]
fn CustomPatterns() -> impl IntoView {
    let (sharing, typed) = (Session::current().sharing, RwSignal::new(String::new()));
    // This also runs on blur, so that a pattern that was typed but not entered is still masked.
    let add = move || {
        let pattern = std::mem::take(&mut *typed.write());
        if !pattern.trim().is_empty() {
            sharing.edit_masking(|masking| masking.patterns.push(pattern.trim().to_owned()));
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        add();
    };
    let chip = move |(index, pattern): (usize, String)| {
        view! {
            <button type="button" class="pill chip" title="Stop masking this" on:click=move |_| sharing.edit_masking(|masking| _ = masking.patterns.remove(index))>
                <span>{pattern}</span>
                {Icon::Close.view()}
            </button>
        }
    };
    view! {
        <form class="controls" on:submit=submit>
            <input type="text" aria-label="Your own pattern" placeholder="Your own text or /regex/, then Enter" spellcheck="false" bind:value=typed on:blur=move |_| add() />
            {move || sharing.masking.get().patterns.into_iter().enumerate().map(chip).collect_view()}
        </form>
    }
}
