//! Shows a row's time in the mode that the user has chosen.

use leptos::prelude::*;
use logpleat_model::{Millis, Row, TimeMode, TimeStats, format};

use crate::state::{LogState, Session};

#[component]
pub fn TimeChoice() -> impl IntoView {
    let Session { pane, log: LogState { time_stats: clock, .. }, .. } = Session::current();
    let mode = Memo::new(move |_| pane.view.read().times);
    let options = move || {
        let (is_zoned, mode) = (clock.read().zoned_lines > 0, mode.get());
        let zones = if is_zoned {
            vec![(TimeMode::Written, "As written".to_owned()), (TimeMode::Local, "Local".to_owned())]
        } else {
            Vec::new()
        };
        let from = if let TimeMode::From(line) = mode {
            (mode, format!("From line {line}"))
        } else {
            (TimeMode::From(0), "From this line".to_owned())
        };
        let all = [(TimeMode::Utc, if is_zoned { "UTC" } else { "As written" }.to_owned())]
            .into_iter()
            .chain(zones)
            .chain([(TimeMode::FromPrevious, "From previous".to_owned()), from]);
        all.map(|(own, label)| view! { <option value=own.to_string() prop:selected=own == mode>{label}</option> })
            .collect_view()
    };
    let choose = move |value: String| {
        let here = pane.current_line();
        let mode = value.parse().map(|mode| if mode == TimeMode::From(0) { TimeMode::From(here) } else { mode });
        pane.change(|view| view.times = mode.unwrap_or_default());
    };
    view! { <label hidden=move || clock.read().timed_lines == 0>"Times" <select class="pill" aria-label="Times" on:change:target=move |event| choose(event.target().value())>{options}</select></label> }
}

pub fn time_view(row: &Row, mode: TimeMode, zero: Option<Millis>, clock: TimeStats) -> Option<AnyView> {
    let time = row.times?.0;
    let since = |before: Option<Millis>| Some(before.map(|before| format::offset(time - before)).into_any());
    let shown = match mode {
        TimeMode::FromPrevious => return since(row.previous_time),
        TimeMode::From(_) => return since(zero),
        _ => wall_time(row, mode, clock)?,
    };
    let whole = clock.date(shown, true) + &format::clock(shown);
    Some(view! { <span title=whole>{format::clock(shown)} <span class="fraction">{format::fraction(shown)}</span></span> }.into_any())
}

fn wall_time(row: &Row, mode: TimeMode, clock: TimeStats) -> Option<Millis> {
    let time = row.times?.0;
    Some(match mode {
        TimeMode::Written => time + Millis::from(row.zone) * 60_000,
        TimeMode::Local if clock.zoned_lines > 0 => {
            time - js_sys::Date::new(&(time as f64).into()).get_timezone_offset() as Millis * 60_000
        }
        _ => time,
    })
}

/// The date of the row at `index`, if that is not the date of the last row above it that has a time.
pub fn new_date(session: Session, index: u32) -> Option<String> {
    let (window, clock) = (session.pane.window.read_untracked(), session.log.time_stats.get_untracked());
    let time = |index: u32| wall_time(window.row(index)?, session.pane.view.read_untracked().times, clock);
    let (own, above) = (time(index).filter(|_| clock.day_known)?, (window.first..index).rev().find_map(time)?);
    (!format::same_day(own, above)).then(|| clock.date(own, false).trim_end().to_owned())
}
