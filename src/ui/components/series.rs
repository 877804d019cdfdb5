//! Draws the search's chart. The pointer or the arrow keys choose a point, and a click or Enter goes to its line.

use std::{cmp::Reverse, collections::BTreeMap};

use leptos::{ev, html::Div, prelude::*};
use logpleat_model::{LineNo, SortOn, StatsTable, format};

use super::text;
use crate::{
    dom::percent,
    state::{Session, StatsResult},
};

const HEIGHT: f64 = 100.0;
/// The page has this many hues.
const MAX_SERIES: usize = 6;
/// A step of this many times the usual one is a gap.
const GAP_FACTOR: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    bin: usize,
    value: f64,
    line: LineNo,
}

struct Series {
    name: String,
    points: Vec<Point>,
}

/// What is drawn, with the highest peak first.
struct Plot {
    series: Vec<Series>,
    least: f64,
    greatest: f64,
}

/// The index of a series, and of one of its points.
type Chosen = (usize, usize);

impl Plot {
    /// A count is drawn from zero.
    fn of(table: &StatsTable, is_count: bool) -> Option<Self> {
        let mut by_key = BTreeMap::<_, Series>::new();
        for row in table.rows.iter().filter(|row| !row.is_other) {
            let Some(value) = row.values[0] else { continue };
            let new = || Series { name: text::printable(row.label(0)), points: Vec::new() };
            by_key.entry(&row.keys).or_insert_with(new).points.push(Point { bin: row.bin, value, line: row.line });
        }
        let mut series: Vec<Series> = by_key.into_values().collect();
        series.iter_mut().for_each(|series| series.points.sort_on(|point| point.bin));
        logpleat_model::sort_with(&mut series, |one, other| other.peak().1.total_cmp(&one.peak().1));
        series.truncate(MAX_SERIES);
        let values = series.iter().flat_map(|series| &series.points).map(|point| point.value);
        let least = values.chain(is_count.then_some(0.0)).reduce(f64::min)?;
        Some(Self { greatest: series.first()?.peak().1, least, series })
    }

    /// From 0 to 1, from the left and from the top.
    fn place(&self, point: &Point) -> (f64, f64) {
        let y =
            if self.greatest > self.least { (self.greatest - point.value) / (self.greatest - self.least) } else { 0.5 };
        ((point.bin as f64 + 0.5) / StatsTable::CHART_BINS as f64, y)
    }

    /// `x` and `y` are pixels in a plot of this size.
    fn nearest(&self, (x, y): (f64, f64), (width, height): (f64, f64)) -> Option<Chosen> {
        let all =
            self.series.iter().enumerate().flat_map(|(id, series)| (0..series.points.len()).map(move |at| (id, at)));
        all.min_by_key(|&(id, at)| {
            let (left, top) = self.place(&self.series[id].points[at]);
            (left * width - x).hypot(top * height - y) as u32
        })
    }

    fn after_key(&self, (id, at): Chosen, key: &str) -> Option<Chosen> {
        let (points, count) = (&self.series[id].points, self.series.len());
        let in_series = |id: usize| {
            let others = &self.series[id].points;
            Some((id, (0..others.len()).min_by_key(|&other| others[other].bin.abs_diff(points[at].bin))?))
        };
        match key {
            "ArrowLeft" => Some((id, at.saturating_sub(1))),
            "ArrowRight" => Some((id, (at + 1).min(points.len() - 1))),
            "Home" => Some((id, 0)),
            "End" => Some((id, points.len() - 1)),
            "ArrowDown" => in_series((id + 1) % count),
            "ArrowUp" => in_series((id + count - 1) % count),
            _ => None,
        }
    }
}

impl Series {
    /// The index and the value of the first of the highest points.
    fn peak(&self) -> (usize, f64) {
        let values = self.points.iter().map(|point| point.value).enumerate();
        values
            .max_by(|one, other| one.1.total_cmp(&other.1).then(Reverse(one.0).cmp(&Reverse(other.0))))
            .unwrap_or_default()
    }

    /// The runs of points that a line joins. Between two counts nothing was counted, so any distance is a gap.
    fn runs(&self, is_count: bool) -> impl Iterator<Item = &[Point]> {
        let mut steps: Vec<usize> = self.points.windows(2).map(|pair| pair[1].bin - pair[0].bin).collect();
        steps.sort_on(|step| *step);
        let longest =
            steps.get(steps.len().saturating_sub(1) / 2).filter(|_| !is_count).map_or(1, |usual| usual * GAP_FACTOR);
        self.points.chunk_by(move |one, next| next.bin - one.bin <= longest)
    }
}

/// A chart is on the timeline, unless it has an axis of its own.
#[component]
pub fn SeriesChart(has_own_axis: bool) -> impl IntoView {
    let explore = Session::current().explore;
    let is_wanted =
        move |result: &StatsResult| result.pipeline.is_chart && result.table.own_axis.is_some() == has_own_axis;
    move || explore.stats.get().filter(is_wanted).and_then(|result| plot_view(&result))
}

fn plot_view(StatsResult { pipeline, table }: &StatsResult) -> Option<impl IntoView + use<>> {
    let (pane, element, measure) = (Session::current().pane, NodeRef::<Div>::new(), &pipeline.measures[0]);
    let (is_count, has_names) = (!measure.function.is_of_numbers(), !pipeline.keys.is_empty());
    let (plot, unit) = (Plot::of(table, is_count)?, table.units[0]);
    let path = |(hue, series): (usize, &Series)| {
        let step = |point: &Point| format!("{:.2} {:.1}", plot.place(point).0 * 100.0, plot.place(point).1 * HEIGHT);
        let line = |run: &[Point]| format!("M{}", run.iter().map(step).collect::<Vec<_>>().join("L"));
        let dots: String = series.points.iter().map(|point| format!("M{}h0", step(point))).collect();
        view! { <g class=format!("hue-{hue}")><path d={series.runs(is_count).map(line).collect::<String>()} /> <path class="dots" d=dots /></g> }
    };
    let paths = plot.series.iter().enumerate().rev().map(path).collect_view();
    let entry = |(hue, series): (usize, &Series)| view! { <span class=format!("hue-{hue}") title=series.name.clone()>{series.name.clone()}</span> };
    let legend = has_names.then(|| plot.series.iter().enumerate().map(entry).collect_view());
    let left_out = (table.groups as usize > MAX_SERIES && plot.series.len() == MAX_SERIES)
        .then(|| format!("{} with lower peaks not drawn", format::number(table.groups - MAX_SERIES as u32)));
    let (title, [top, bottom]) =
        (text::printable(&measure.title(&table.subject)), [plot.greatest, plot.least].map(|value| unit.format(value)));
    let ends = table.own_axis.as_ref().map(|axis| {
        view! { <p class="axis-ends"><span>"line 1"</span> <span>{format!("line {}", format::number(axis.end() as u32 - 1))}</span></p> }
    });

    let (plot, chosen) = (StoredValue::new(plot), RwSignal::new(None::<Chosen>));
    let point = move || chosen.get().map(|(id, at)| (id, plot.read_value().series[id].points[at]));
    let go = move || untrack(point).into_iter().for_each(|(_, point)| pane.show_line(point.line));
    let choose_nearest = move |event: &ev::MouseEvent| {
        let Some(frame) = element.get_untracked().map(|element| element.get_bounding_client_rect()) else { return };
        let pointer = (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top());
        chosen.set(plot.read_value().nearest(pointer, (frame.width(), frame.height())));
    };
    let peak = move || (0, plot.read_value().series[0].peak().0);
    let on_key = move |event: ev::KeyboardEvent| {
        match plot.read_value().after_key(chosen.get_untracked().unwrap_or_else(peak), &event.key()) {
            Some(next) => chosen.set(Some(next)),
            None if event.key() == "Enter" => go(),
            None => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    let readout = move || {
        let (id, point) = point()?;
        let name = if has_names { format!("{}: ", plot.read_value().series[id].name) } else { String::new() };
        Some(format!("{name}{} at line {}", unit.format(point.value), format::number(point.line)))
    };
    let ring = move || {
        let (id, (left, top)) = point().map(|(id, point)| (id, plot.read_value().place(&point)))?;
        Some(view! { <i class=format!("ring hue-{id}") style:left=percent(left) style:top=percent(top)></i> })
    };
    Some(view! {
        <div class="lane series">
            <div class="scale-ends"><span>{top.clone()}</span> <span>{bottom.clone()}</span></div>
            <div>
                <p class="legend"><b>{title.clone()}</b> {legend} {left_out} <output>{readout}</output></p>
                <div
                    class="plot"
                    node_ref=element
                    tabindex="0"
                    role="group"
                    aria-label=format!("{title}, from {bottom} to {top}. Arrows choose a point, and Enter goes to its line.")
                    on:mousemove=move |event| choose_nearest(&event)
                    on:click=move |event| { choose_nearest(&event); go() }
                    on:mouseleave=move |_| chosen.set(None)
                    on:focus=move |_| chosen.set(chosen.get_untracked().or(Some(peak())))
                    on:blur=move |_| chosen.set(None)
                    on:keydown=on_key
                >
                    <svg aria-hidden="true" viewBox=format!("0 0 100 {HEIGHT}") preserveAspectRatio="none">{paths}</svg>
                    {ring}
                </div>
                {ends}
            </div>
        </div>
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stops_at_a_gap_and_a_count_at_any_empty_slice() {
        let points = [0, 2, 4, 5, 7, 90, 92].map(|bin| Point { bin, value: 1.0, line: 1 }).into();
        let series = Series { name: String::new(), points };
        let lengths = |is_count| series.runs(is_count).map(<[Point]>::len).collect::<Vec<_>>();
        assert_eq!([lengths(false), lengths(true)], [vec![5, 2], vec![1, 1, 2, 1, 1, 1]]);
    }
}
