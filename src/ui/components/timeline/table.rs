//! The chart as tables: its bars, and its lines by level in a few equal slices.

use leptos::prelude::*;
use logpleat_model::{Bar, LevelCounts, format};

use super::{TimelineMemo, describe, lanes::go_to_span};
use crate::{
    components::{roving_focus::move_focus, text},
    state::Session,
};

const SLICES: usize = 12;
const MAX_BARS: usize = 100;

#[component]
pub fn Table(shown: TimelineMemo) -> impl IntoView {
    let session = Session::current();
    let slices = move || {
        let (shown, number) = (shown.read(), |count: u32| view! { <td>{format::number(count)}</td> });
        let (chart, bins) = (&shown.chart, shown.chart.bins.len().div_ceil(SLICES));
        let slice = |(at, slice): (usize, &[logpleat_model::Bin])| {
            let mut counts = LevelCounts::default();
            slice.iter().for_each(|bin| counts.merge(&bin.counts));
            let (first, edge) = (slice.iter().filter_map(|bin| bin.first).min()?, |at: usize| {
                chart.axis.time(at as f64 / SLICES as f64)
            });
            let chosen = (!shown.occurrences.is_empty())
                .then(|| number(shown.occurrences.iter().skip(at * bins).take(bins).sum()));
            Some(view! {
                <tr>
                    <th scope="row"><button class="text-button" on:click=move |_| session.pane.reveal_line(first)>{describe(chart.kind, edge(at), edge(at + 1))}</button></th>
                    {[counts.records(), counts.errors(), counts.warnings()].map(number)} {chosen}
                </tr>
            })
        };
        chart.bins.chunks(bins).enumerate().filter_map(slice).collect_view()
    };
    let bar = move |bar: &Bar| {
        let (span, more) =
            (bar.span.clone(), (bar.merged > 0).then(|| format!(" and {} more", format::number(bar.merged))));
        let (lane, label, duration) =
            (text::printable(&span.lane), text::printable(&span.label), span.duration.map(format::duration));
        let state = span
            .status
            .map(|status| status.name())
            .or(span.open.then_some("still going"))
            .or(span.tone.map(|tone| tone.name()));
        view! { <tr><th scope="row"><button class="text-button" on:click=move |_| go_to_span(session, &span)>{label} {more}</button></th> <td>{lane}</td> <td>{duration}</td> <td>{state}</td></tr> }
    };
    let heads = |names: &[&'static str]| names.iter().map(|&name| view! { <th scope="col">{name}</th> }).collect_view();
    view! {
        <div class="chart-tables" on:keydown=move_focus>
            <table aria-label="Lines over time">
                <thead><tr>{heads(&["When", "Lines", "Errors", "Warnings"])} {move || (!shown.read().occurrences.is_empty()).then(|| heads(&["Chosen pattern"]))}</tr></thead>
                <tbody>{slices}</tbody>
            </table>
            <table aria-label="Bars" hidden=move || shown.read().lanes.is_empty()>
                <thead><tr>{heads(&["Bar", "Lane", "Took", "State"])}</tr></thead>
                <tbody>{move || shown.read().lanes.iter().flat_map(|lane| &lane.bars).take(MAX_BARS).map(bar).collect_view()}</tbody>
            </table>
        </div>
    }
}
