//! The keyboard shortcuts that work outside a text box, and the list of all shortcuts for the help dialog.

use leptos::{ev, prelude::*};
use logpleat_model::{FoldDefault, Section, SectionKind, Status, TimeMode};

use crate::{
    dom,
    state::{Prompt, Session},
};

pub const KEYS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Move",
        &[
            ("j k", "Next or previous row"),
            ("n N", "Next or previous match"),
            ("e E", "Next or previous error"),
            ("s S", "Next or previous section"),
            ("f F", "Next or previous finding, then other errors"),
            ("g", "Go to a line or a time"),
        ],
    ),
    (
        "Show",
        &[
            ("Enter", "Open a fold, or a line’s details"),
            ("h l", "Fold or unfold"),
            ("z Z", "Unfold all or fold again; close all"),
            ("w r", "Wrap; raw lines"),
            ("t", "Count times from this line"),
            ("b T", "Side panel; larger timeline"),
        ],
    ),
    (
        "Search",
        &[
            ("/", "Search; Esc comes back"),
            ("Ctrl+Enter", "Keep the query as a filter"),
            ("Alt+Enter", "Keep it as a highlight"),
            ("o O", "Only or hide lines like this one"),
            ("+", "Show hidden lines around this one"),
            ("c", "Clear all filters"),
        ],
    ),
    (
        "Keep",
        &[
            ("J K", "Select rows"),
            ("Ctrl+C", "Copy the selected lines"),
            ("m M", "Mark; write a note"),
            ("!", "This is the cause"),
            ("d D", "Dismiss the open finding; undo"),
            ("Tab", "Next panel; arrows move inside it"),
            ("?", "This list"),
        ],
    ),
];

pub fn listen(session: Session) {
    let listener = window_event_listener(ev::keydown, move |event| {
        let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
        let is_taken = has_modifier || event.default_prevented() || dom::is_typing(&event) || dom::has_dialog();
        if !is_taken && handle_key(session, &event.key()) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

/// Returns whether the key is a shortcut.
fn handle_key(session: Session, key: &str) -> bool {
    let Session { pane, layout, .. } = session;
    let (forward, row, overview) =
        (key == key.to_lowercase(), pane.cursor_row(), session.log.overview.get_untracked().unwrap_or_default());
    let is_stop = |section: &&Section| {
        !section.resumes && (section.kind != SectionKind::Test || section.status != Some(Status::Passed))
    };
    match (key, &row) {
        ("j" | "k", _) => pane.move_cursor(if key == "j" { 1 } else { -1 }),
        ("J" | "K", _) => pane.extend_selection(if key == "J" { 1 } else { -1 }),
        ("n" | "N", _) => pane.next_hit(forward),
        ("e" | "E", _) => pane.next_error(forward),
        ("s" | "S", _) => pane.next_section(overview.sections.iter().filter(is_stop), forward),
        ("f" | "F", _) if !untrack(|| session.log.is_analysed()) => pane.announce("Still reading".to_owned()),
        ("f" | "F", _) => session.step_through_trouble(forward),
        ("h" | "l", _) => pane.set_open(key == "l"),
        ("z", _) => pane.toggle_all_folds(),
        ("Z", _) => pane.fold_all(FoldDefault::AllClosed),
        ("w", _) => pane.change(|view| view.wrap ^= true),
        ("r", _) => pane.change(|view| view.raw ^= true),
        ("c", _) => pane.refilter(|view| view.clear_filters()),
        ("t", Some(row)) => {
            let from_here = TimeMode::From(row.key.line);
            pane.change(|view| view.times = if view.times == from_here { TimeMode::default() } else { from_here });
        }
        ("o", Some(row)) => pane.filter(|filter| {
            if filter.only_like.is_some() { filter.stop_only_like() } else { filter.show_only_like(row.key.line) }
        }),
        ("O", Some(row)) => pane.filter(|filter| filter.toggle_hide_like(row.key.line)),
        ("+", Some(row)) => pane.expand(row, false),
        ("m", _) => {
            if let Some(lines) = pane.selected_lines() {
                session.marks.toggle(lines);
            }
        }
        ("!", _) => pane.selected_lines().into_iter().for_each(|lines| session.marks.set_cause(lines)),
        ("d", _) => layout.open_finding.get_untracked().into_iter().for_each(|index| session.dismiss(index)),
        ("D", _) => session.undo_dismissal(),
        _ => {
            match key {
                "M" => {
                    if let Some(lines) = pane.selected_lines() {
                        session.marks.prompt_for_note(lines);
                    }
                }
                "g" => layout.prompt.set(Some(Prompt::GoTo)),
                "?" => layout.prompt.set(Some(Prompt::Help)),
                "b" => *layout.hides_side.write() ^= true,
                "T" => *layout.expands_timeline.write() ^= true,
                _ => return false,
            }
            return true;
        }
    }
    dom::focus_rows();
    true
}
