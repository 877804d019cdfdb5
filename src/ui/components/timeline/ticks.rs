//! The times under the chart: where the scale changes, or at round times if it never does.

use leptos::{ev::PointerEvent, html::Div, prelude::*};
use logpleat_model::{Axis, AxisKind, Millis, format};

use super::TimelineMemo;
use crate::{
    dom::percent,
    state::{LogState, Session},
};

const CHARACTER_PIXELS: f64 = 6.6;
/// A segment of the axis that is narrower than this gets no tick.
const MIN_SEGMENT_PIXELS: f64 = 40.0;
const GAP_PIXELS: f64 = 14.0;
const ROUND_TICK_PIXELS: f64 = 130.0;
const ROUND_STEPS_IN_SECONDS: [Millis; 17] =
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DAY: Millis = 86_400_000;

#[component]
pub fn Ticks(shown: TimelineMemo, width: Memo<f64>) -> impl IntoView {
    let Session { log: LogState { time_stats: clock, .. }, timeline: state, .. } = Session::current();
    let ticks = move || {
        let (shown, clock, width) = (shown.read(), clock.get(), width.get());
        let (axis, is_time) = (&shown.chart.axis, shown.chart.kind.is_time());
        let label = |time: Millis, after: Option<Millis>| {
            if !is_time {
                let number = format::number(time.unsigned_abs());
                return match (after, shown.chart.kind) {
                    (Some(_), _) => number,
                    (None, AxisKind::Durations) => format!("line {number} · widths are durations"),
                    (None, _) => format!("line {number}"),
                };
            }
            let is_new_day = after.is_none_or(|after| !format::same_day(after, time));
            let date = if is_new_day { clock.date(time, after.is_none()) } else { String::new() };
            date + &format::clock(time)
                + &if axis.end() - axis.start() < 2000 { format::fraction(time) } else { String::new() }
        };
        let last = label(axis.end() - Millis::from(!is_time), Some(axis.start()))
            + if is_time && clock.is_utc() { " UTC" } else { "" };
        let pixels = |label: &str| label.len() as f64 * CHARACTER_PIXELS + GAP_PIXELS;
        let (mut ticks, mut free_from, mut previous) = (Vec::new(), 0.0, None);
        for time in tick_candidates(axis, width, is_time) {
            let (left, label) = (axis.position(time) * width, label(time, previous));
            let is_repeat = previous.is_some_and(|previous: Millis| {
                is_time && axis.end() - axis.start() >= 2000 && previous / 1000 == time / 1000
            });
            if left >= free_from && left + pixels(&label) + pixels(&last) <= width + GAP_PIXELS && !is_repeat {
                (free_from, previous) = (left + pixels(&label), Some(time));
                ticks.push(view! { <span style:left=percent(axis.position(time))>{label}</span> });
            }
        }
        (ticks, view! { <span class="last">{last}</span> })
    };
    let strip = NodeRef::<Div>::new();
    let grab = move |event: PointerEvent| {
        if let Some(strip) = strip.get_untracked() {
            _ = strip.set_pointer_capture(event.pointer_id());
        }
    };
    let pan = move |event: PointerEvent| {
        if event.buttons() == 1 {
            state.pan(-f64::from(event.movement_x()) / width.get_untracked());
        }
    };
    view! { <div class="ticks" node_ref=strip on:pointerdown=grab on:pointermove=pan>{ticks}</div> }
}

fn tick_candidates(axis: &Axis, width: f64, is_time: bool) -> Vec<Millis> {
    if axis.knots().len() > 2 {
        // Before a narrow segment there is no room, so the tick goes at its end.
        let has_room =
            |pair: &&[(Millis, f64)]| pair[0].1 == 0.0 || (pair[1].1 - pair[0].1) * width >= MIN_SEGMENT_PIXELS;
        return axis.knots().windows(2).filter(has_room).map(|pair| pair[0].0).collect();
    }
    let min_step = ((axis.end() - axis.start()) as f64 * ROUND_TICK_PIXELS / width.max(1.0)) as Millis;
    let decimal = (0..10)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)))
        .take_while(|&step| !is_time || step < 1000);
    let step = decimal
        .chain(ROUND_STEPS_IN_SECONDS.iter().map(|seconds| seconds * 1000))
        .find(|&step| step >= min_step)
        .unwrap_or((min_step / DAY + 1) * DAY);
    let round = (axis.start() / step + 1..=axis.end() / step).map(|count| count * step);
    std::iter::once(axis.start()).chain(round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_start_at_the_axis_start_and_then_fall_on_round_values() {
        assert_eq!(tick_candidates(&Axis::linear(7_000, 187_000), 520.0, true), [7_000, 60_000, 120_000, 180_000]);
        assert_eq!(tick_candidates(&Axis::linear(1, 7_000), 520.0, false), [1, 2_000, 4_000, 6_000]);
    }
}
