//! The “Read as…” dialog. It overrides the detected parse options, and previews some lines with the new ones.

use std::collections::BTreeMap;

use leptos::{ev::SubmitEvent, prelude::*};
use logpleat_model::{DateOrder, LevelScale, ParseOptions, Preview, PreviewLine, format};

use super::{modal::Modal, text};
use crate::state::Session;

const ENCODINGS: [&str; 12] = [
    "utf-8",
    "utf-16le",
    "utf-16be",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "koi8-r",
    "shift_jis",
    "euc-jp",
    "euc-kr",
    "gbk",
    "big5",
];
const LAYOUT_HINT: &str = r"^(?<time>\S+ \S+) (?<level>\w+) (?<message>.*)";

#[component]
pub fn ParseOptionsDialog(on_close: impl Fn() + Copy + Send + 'static) -> impl IntoView {
    let session = Session::current();
    let current =
        session.log.current.read_untracked().as_ref().map(|log| log.parse_options.clone()).unwrap_or_default();
    let overview = session.log.overview.get_untracked().unwrap_or_default();
    let formats = overview.formats.iter().map(|(name, lines)| format!("{name} ({})", format::count(*lines, "line")));
    let read_as =
        format!("Read as {}", formats.chain(overview.remarks.iter().cloned()).collect::<Vec<_>>().join(" · "));
    let (read_as, detected) = (text::printable(&read_as), overview.detected.clone());
    let typed = RwSignal::new(BTreeMap::from_iter(ParseOptions::KEYS.iter().map(|&key| (key, current.get(key)))));
    let options = Memo::new(move |_| {
        let mut options = ParseOptions::default();
        typed.read().iter().try_for_each(|(key, value)| options.try_set(key, value)).map(|()| options)
    });
    Effect::new(move |_| {
        if let Ok(options) = options.get() {
            session.log.request_preview(options, session.pane.current_line());
        }
    });
    let error = move || options.get().map_err(|error| error.to_string()).and(session.log.preview.get()).err();

    let hint = move |key: &str| match detected.get(key) {
        value if value.is_empty() || !current.get(key).is_empty() => "Detect".to_owned(),
        value => format!("Detect ({value})"),
    };
    let set = move |key: &'static str, value: String| _ = typed.write().insert(key, value);
    let field = |key: &'static str, label: &'static str, hint: String| {
        view! {
            <label class=key>
                {label}
                <input type="text" spellcheck="false" placeholder=hint prop:value=move || typed.read()[key].clone() on:input:target=move |event| set(key, event.target().value()) />
            </label>
        }
    };
    let choice = |key: &'static str, label: &'static str, values: &[&'static str]| {
        let option = |&value: &&'static str| view! { <option value=value prop:selected=move || typed.read()[key] == value>{value}</option> };
        view! {
            <label>
                {label}
                <select on:change:target=move |event| set(key, event.target().value())>
                    <option value="" prop:selected=move || typed.read()[key].is_empty()>{hint(key)}</option>
                    {values.iter().map(option).collect_view()}
                </select>
            </label>
        }
    };
    let fields = (
        choice("encoding", "Encoding", &ENCODINGS),
        choice("dates", "Dates", &DateOrder::ALL.map(DateOrder::name)),
        field("year", "Year, where none is given", hint("year")),
        field("zone", "Zone, by name or offset", hint("zone")),
        field("time-format", "Time format", "%d.%m.%Y %H:%M".to_owned()),
        field("time-key", "Key of the time", hint("time-key")),
        field("level-key", "Key of the level", hint("level-key")),
        field("message-key", "Key of the message", hint("message-key")),
        choice(
            "level-scale",
            "Levels written as numbers",
            &LevelScale::ALL.iter().map(|scale| scale.name()).collect::<Vec<_>>(),
        ),
        field(
            "layout",
            "Layout: a regular expression with named groups. Groups other than time, level and message become fields.",
            LAYOUT_HINT.to_owned(),
        ),
    );
    let apply = move |event: SubmitEvent| {
        event.prevent_default();
        if let Ok(options) = options.get_untracked() {
            session.loader.reload_with(options);
            on_close();
        }
    };
    view! {
        <Modal class="reading" title="Read this log another way" on_close>
            <form class="dialog-body" on:submit=apply>
                <p class="fine read-as">{read_as}</p>
                <div class="settings">{fields}</div>
                {move || match error() {
                    Some(error) => view! { <p class="warning" role="alert">{text::printable(&error)}</p> }.into_any(),
                    None => preview(&session.log.preview.get().unwrap_or_default()).into_any(),
                }}
                <div class="controls">
                    <button class="primary" disabled=move || error().is_some()>"Apply"</button>
                    <button type="button" on:click=move |_| typed.write().values_mut().for_each(String::clear)>"Detect everything"</button>
                    <span class="fine">"These choices travel in links. A new encoding shows once it is applied."</span>
                </div>
            </form>
        </Modal>
    }
}

fn preview(Preview { lines, matches }: &Preview) -> impl IntoView + use<> {
    let row = |line: &PreviewLine| {
        let fields: String = line.fields.iter().map(|(key, value)| format!(" {key}={value}")).collect();
        view! {
            <tr>
                <td>{line.line}</td>
                <td>{line.format.clone()}</td>
                <td>{line.time.clone()}</td>
                <td>{line.level.map(|level| level.name())}</td>
                <td>{text::printable(&line.message)} <span class="fine">{text::printable(&fields)}</span></td>
            </tr>
        }
    };
    view! {
        {(!matches.is_empty()).then(|| view! { <p class="fine" role="status">{matches.join(" ")}</p> })}
        <div class="preview" tabindex="0">
            <table aria-label="Preview">
                <thead><tr>{["Line", "Format", "Time", "Level", "Message and fields"].map(|name| view! { <th>{name}</th> })}</tr></thead>
                <tbody>{lines.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
