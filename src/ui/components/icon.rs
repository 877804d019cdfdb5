//! Icons, drawn as strokes so that they need no font and take the text's colour.

use leptos::prelude::*;
use logpleat_model::Status;

#[derive(Clone, Copy)]
pub enum Icon {
    Chevron,
    Up,
    Down,
    Close,
    Check,
    Dash,
    Hide,
    Funnel,
    Pleats,
}

impl Icon {
    pub fn view(self) -> impl IntoView {
        let path = match self {
            Self::Chevron => "M6 4l4 4-4 4",
            Self::Up => "M4 10l4-4 4 4",
            Self::Down => "M4 6l4 4 4-4",
            Self::Close => "M4.5 4.5l7 7m0-7l-7 7",
            Self::Check => "M3.5 8.5l3 3 6-7",
            Self::Dash => "M4.5 8h7",
            Self::Hide => "M1.5 8C4.5 3 11.5 3 14.5 8 11.5 13 4.5 13 1.5 8zM3 13.5l10-11",
            Self::Funnel => "M2.5 3.5h11L9.5 8.5v4l-3 1v-5z",
            Self::Pleats => "M2 2.5h12L5 6h6l-6 4h6l-9 3.5h12",
        };
        view! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                <path d=path />
            </svg>
        }
    }
}

pub fn status_badge(status: Status) -> impl IntoView {
    let icon = match status {
        Status::Failed => Icon::Close,
        Status::Passed => Icon::Check,
        Status::Skipped => Icon::Dash,
    };
    view! {
        <span class=format!("status {}", status.name()) role="img" aria-label=status.name() title=status.name()>
            {icon.view()}
        </span>
    }
}
