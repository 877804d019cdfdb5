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
    Pen,
    Pin,
    Copy,
    Column,
    Flag,
    Bars,
    Sum,
    Chart,
    Follow,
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
            Self::Pen => "M3 13l1-3.5 7-7 2.5 2.5-7 7zM9.5 4l2.5 2.5",
            Self::Pin => "M8 3v10M3 8h10",
            Self::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Self::Column => "M2.5 3h11v10h-11zM6.5 3v10M9.5 3v10",
            Self::Flag => "M4.5 2.5h7v11L8 10.5l-3.5 3z",
            Self::Bars => "M3 4h10M3 8h7M3 12h4",
            Self::Sum => "M12 3H4l4.5 5L4 13h8",
            Self::Chart => "M2 12l3.5-5 3 3L14 3",
            Self::Follow => "M3 3v5h9M9 5l3 3-3 3",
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

/// A button that shows only an icon, and says what it does on hover and to a screen reader.
pub fn icon_button(icon: Icon, label: impl Into<String>, on_click: impl Fn() + Send + 'static) -> impl IntoView {
    let label = label.into();
    view! { <button class="icon-button" aria-label=label.clone() title=label on:click=move |_| on_click()>{icon.view()}</button> }
}
