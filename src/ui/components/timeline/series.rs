//! Draws the search's chart on the timeline's axis. A click goes to the line behind the nearest point.

use std::collections::BTreeMap;

use leptos::{ev::MouseEvent, html::Div, prelude::*};
use logpleat_model::{LineNo, SortOn, StatsTable};

use crate::{
    components::text,
    state::{Session, StatsResult},
};

const HEIGHT: f64 = 100.0;
/// The page has this many hues.
const MAX_SERIES: usize = 6;

#[derive(Clone, Copy)]
struct Point {
    /// From 0 to 1, from the left and from the top.
    x: f64,
    y: f64,
    line: LineNo,
}

#[component]
pub fn SeriesLane() -> impl IntoView {
    let explore = Session::current().explore;
    move || {
        explore
            .stats
            .get()
            .filter(|result| result.pipeline.is_chart && !result.table.rows.is_empty())
            .map(|result| view! { <Plot result /> })
    }
}

#[component]
fn Plot(result: StatsResult) -> impl IntoView {
    let (pane, plot, table) = (Session::current().pane, NodeRef::<Div>::new(), &result.table);
    let values = || table.rows.iter().filter_map(|row| row.values[0]);
    let (least, greatest) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
    let mut by_name = BTreeMap::<&str, Vec<Point>>::new();
    for row in &table.rows {
        let height = |value: f64| if greatest > least { (greatest - value) / (greatest - least) } else { 0.5 };
        let point = row.values[0].map(|value| Point {
            x: (row.bin as f64 + 0.5) / StatsTable::CHART_BINS as f64,
            y: height(value),
            line: row.line,
        });
        by_name.entry(row.label(0)).or_default().extend(point);
    }
    // The series with the highest peaks are the ones that are looked for.
    let mut series: Vec<(&str, Vec<Point>)> = by_name.into_iter().filter(|(_, points)| !points.is_empty()).collect();
    series.sort_on(|(_, points)| points.iter().map(|point| (point.y * 1e6) as u32).min());
    let left_out = series.split_off(series.len().min(MAX_SERIES)).len();
    let path = |(hue, (_, points)): (usize, &(&str, Vec<Point>))| {
        let steps: Vec<String> =
            points.iter().map(|point| format!("{:.2} {:.1}", point.x * 100.0, point.y * HEIGHT)).collect();
        let dots: String = steps.iter().map(|step| format!("M{step}h0")).collect();
        view! { <g class=format!("hue-{hue}")><path d=format!("M{}", steps.join("L")) /> <path class="dots" d=dots /></g> }
    };
    let entry = |(hue, (name, _)): (usize, &(&str, Vec<Point>))| view! { <span class=format!("hue-{hue}") title=text::printable(name)>{text::printable(name)}</span> };
    let legend = (!result.pipeline.keys.is_empty()).then(|| series.iter().enumerate().map(entry).collect_view());
    let points: Vec<Point> = series.iter().flat_map(|(_, points)| points).copied().collect();
    let go = move |event: MouseEvent| {
        let Some(frame) = plot.get_untracked().map(|plot| plot.get_bounding_client_rect()) else { return };
        let (x, y) = (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top());
        let distance = |point: &&Point| (point.x * frame.width() - x).hypot(point.y * frame.height() - y) as u32;
        points.iter().min_by_key(distance).into_iter().for_each(|point| pane.show_line(point.line));
    };
    let (name, [top, bottom]) = (
        text::printable(&result.pipeline.measures[0].to_string()),
        [greatest, least].map(|value| table.units[0].format(value)),
    );
    Some(view! {
        <div class="lane series">
            <div class="scale-ends"><span>{top.clone()}</span> <span>{bottom.clone()}</span></div>
            <div>
                <p class="legend"><b>{name.clone()}</b> {legend} {(left_out > 0).then(|| format!("{left_out} with lower peaks not drawn"))}</p>
                <div class="plot" node_ref=plot on:click=go>
                    <svg role="img" aria-label=format!("{name}, from {bottom} to {top}") viewBox=format!("0 0 100 {HEIGHT}") preserveAspectRatio="none">
                        {series.iter().enumerate().rev().map(path).collect_view()}
                    </svg>
                </div>
            </div>
        </div>
    })
}
