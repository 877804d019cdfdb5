//! Lines over time, by level. A click goes to the first line there.

use leptos::{ev::MouseEvent, prelude::*};
use logpleat_model::{AxisKind, Bin, Chart};

use super::{TimelineMemo, brush::Brush};
use crate::state::{Pane, Session};

const HEIGHT: f64 = 100.0;
/// A single error among thousands of lines still shows.
const MIN_HEIGHT: f64 = 8.0;

#[component]
pub fn Histogram(shown: TimelineMemo, brush: Brush) -> impl IntoView {
    let (pane, facets) = (Pane::current(), Session::current().explore.facets);
    let jump = move |event: MouseEvent| {
        let Some((place, _)) = brush.locate(event.client_x()) else { return };
        let shown = shown.get_untracked();
        let chart = &shown.chart;
        let clicked = (place * chart.bins.len() as f64) as usize;
        let filled =
            chart.bins.iter().enumerate().filter_map(|(index, bin)| Some((index.abs_diff(clicked), bin.first?)));
        if let Some((_, line)) = filled.min() {
            pane.reveal_line(line);
        }
    };
    move || {
        let (whole, filtered) =
            (shown.read().chart.bins.clone(), facets.get().filter(|facets| !facets.bins.is_empty()));
        let lengths = slice_lengths(&shown.read().chart);
        let most = whole
            .iter()
            .zip(&lengths)
            .map(|(bin, length)| f64::from(bin.counts.records()) / length)
            .fold(0.0, f64::max);
        let layers = |bins: &[Bin], class: &'static str| {
            // On an axis of lines every slice has as many, so only trouble says anything.
            let [errors, warnings, others] =
                paths(bins, &lengths, most, shown.read().chart.kind != AxisKind::Lines || class == "filtered");
            view! { <g class=class><path class="info" d=others /> <path class="warn" d=warnings /> <path class="error" d=errors /></g> }
        };
        let marks = shown
            .read()
            .occurrences
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0)
            .map(|(x, _)| format!("M{x}.1 0h.8v10h-.8z"))
            .collect::<String>();
        view! {
            <svg class="histogram" role="img" aria-label="Lines over time, by level" viewBox=format!("0 0 {} {HEIGHT}", shown.read().chart.bins.len()) preserveAspectRatio="none" on:click=jump>
                {layers(&whole, if filtered.is_some() { "faint" } else { "" })}
                {filtered.map(|facets| layers(&facets.bins, "filtered"))}
                <path class="occurrences" d=marks />
            </svg>
        }
    }
}

/// The slices in a break are far longer than the rest, so a height stands for a rate.
fn slice_lengths(chart: &Chart) -> Vec<f64> {
    let edge = |at: usize| chart.axis.time(at as f64 / chart.bins.len() as f64);
    let length = |at: usize| if chart.kind == AxisKind::Broken { (edge(at + 1) - edge(at)).max(1) as f64 } else { 1.0 };
    (0..chart.bins.len()).map(length).collect()
}

/// A path each for errors, warnings and the rest. Heights grow with the square root, so that quiet stretches show.
/// `most` is the highest rate.
fn paths(bins: &[Bin], lengths: &[f64], most: f64, has_others: bool) -> [String; 3] {
    let layers = |Bin { counts, server_errors, .. }: &Bin| {
        let (errors, warnings) = (counts.errors() + server_errors, counts.warnings());
        [errors, warnings, if has_others { counts.records().saturating_sub(errors + warnings) } else { 0 }]
    };
    let mut paths = [const { String::new() }; 3];
    for (x, (bin, length)) in bins.iter().zip(lengths).enumerate() {
        let total = f64::from(bin.counts.records());
        let (full, mut base) = ((HEIGHT - 2.0 * MIN_HEIGHT) * (total / length / most).sqrt(), HEIGHT);
        for (path, count) in paths.iter_mut().zip(layers(bin)).rev().filter(|(_, count)| *count > 0) {
            let height = (full * f64::from(count) / total).max(MIN_HEIGHT);
            *path += &format!("M{x}.1 {base:.1}h.8v-{height:.1}h-.8z");
            base -= height;
        }
    }
    paths
}
