//! Fits boosted decision trees to choices among rows. The same choices always give the same trees.

use crate::random::Random;

const TREES: usize = 400;
const DEPTH: u32 = 3;
const LEARNING_RATE: f32 = 0.07;
/// The L2 penalty on a leaf's score, and the least curvature that a leaf may have.
const PENALTY: f32 = 8.0;
const MIN_CURVATURE: f32 = 2.0;
/// Each tree sees one feature in this many, so that none is relied on alone.
const FEATURE_DIVISOR: u64 = 5;
const BINS: usize = 32;

/// Rows of which one is to be chosen, or none if none is right. "None" has the score 0.
pub struct Choice {
    /// Each row's values, and whether it is right.
    pub rows: Vec<(Vec<f32>, bool)>,
    pub weight: f32,
}

struct Example<'a> {
    values: &'a [f32],
    is_right: bool,
    weight: f32,
}

/// One feature: its thresholds, and for each example how many of them its value has reached.
struct Column<'a> {
    name: &'a str,
    thresholds: Vec<f32>,
    bins: Vec<u8>,
    /// Whether the right examples have the higher values, if no split may say the opposite.
    rises: Option<bool>,
}

/// The slope and the curvature of the loss.
#[derive(Clone, Copy, Default)]
struct Slope(f32, f32);

impl Slope {
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    fn gain(self) -> f32 {
        self.0 * self.0 / (self.1 + PENALTY)
    }
}

impl<'a> Column<'a> {
    /// Half of the thresholds are quantiles of the right examples, which are too few to show among all.
    fn of(examples: &[Example], feature: usize, name: &'a str, is_monotone: bool) -> Self {
        let quantiles = |is_right: bool| {
            let own = examples.iter().filter(|example| example.is_right == is_right);
            let mut values: Vec<f32> = own.map(|example| example.values[feature]).collect();
            values.sort_by(f32::total_cmp);
            let rounded = |value: &f32| format!("{value:.1e}").parse().unwrap_or(*value);
            (1..BINS / 2).filter_map(|at| values.get(at * values.len() * 2 / BINS).map(rounded)).collect::<Vec<f32>>()
        };
        // A flag that is seldom set has no quantile of its own.
        let mut thresholds = [quantiles(true), quantiles(false), vec![1.0]].concat();
        thresholds.sort_by(f32::total_cmp);
        thresholds.dedup();
        let bin =
            |example: &Example| thresholds.partition_point(|&threshold| threshold <= example.values[feature]) as u8;
        let bins: Vec<u8> = examples.iter().map(bin).collect();
        let mean = |is_right: bool| {
            let own = examples.iter().zip(&bins).filter(|(example, _)| example.is_right == is_right);
            own.clone().map(|(example, &bin)| example.weight * f32::from(bin)).sum::<f32>()
                / own.map(|(example, _)| example.weight).sum::<f32>()
        };
        Self { name, rises: is_monotone.then(|| mean(true) > mean(false)), bins, thresholds }
    }

    /// Returns the gain of a split of `rows`, and the index of its threshold. The best threshold would fit chance, so one is drawn.
    fn split(&self, rows: &[u32], slopes: &[Slope], total: Slope, random: &mut Random) -> Option<(f32, usize)> {
        let mut sums = [Slope::default(); BINS];
        for &row in rows {
            let sum = &mut sums[usize::from(self.bins[row as usize])];
            *sum = sum.plus(slopes[row as usize]);
        }
        let mut below = Slope::default();
        let gain = |at: usize| {
            below = below.plus(sums[at]);
            let above = Slope(total.0 - below.0, total.1 - below.1);
            let agrees =
                self.rises.is_none_or(|rises| rises == (above.0 / (above.1 + PENALTY) < below.0 / (below.1 + PENALTY)));
            (agrees && below.1.min(above.1) >= MIN_CURVATURE).then(|| (below.gain() + above.gain() - total.gain(), at))
        };
        let splits: Vec<(f32, usize)> = (0..self.thresholds.len()).filter_map(gain).collect();
        splits.get(random.below(splits.len().max(1) as u64) as usize).copied()
    }
}

/// Grows a tree for `rows`, adds its leaves to their scores, and returns it as text.
fn grow(
    columns: &[&Column],
    rows: &[u32],
    slopes: &[Slope],
    scores: &mut [f32],
    depth: u32,
    random: &mut Random,
) -> String {
    let total = rows.iter().fold(Slope::default(), |sum, &row| sum.plus(slopes[row as usize]));
    let splits = columns
        .iter()
        .filter(|_| depth > 0)
        .filter_map(|column| Some((column.split(rows, slopes, total, random)?, column)));
    let Some(((_, at), column)) =
        splits.filter(|((gain, _), _)| *gain > 0.5).max_by(|one, other| one.0.0.total_cmp(&other.0.0))
    else {
        let score = (-LEARNING_RATE * total.0 / (total.1 + PENALTY) * 1000.0).round() / 1000.0;
        rows.iter().for_each(|&row| scores[row as usize] += score);
        return score.to_string();
    };
    let (below, above): (Vec<u32>, Vec<u32>) =
        rows.iter().partition(|&&row| usize::from(column.bins[row as usize]) <= at);
    let [below, above] = [below, above].map(|rows| grow(columns, &rows, slopes, scores, depth - 1, random));
    format!("{}<{} {below} {above}", column.name, column.thresholds[at])
}

/// Returns the text that the engine's `Trees` reads.
/// With `is_monotone`, each feature can only raise the score as it grows, or only lower it.
pub fn fit(choices: &[&Choice], names: &[String], is_monotone: bool) -> String {
    let examples: &[Example] = &Vec::from_iter(choices.iter().flat_map(|&&Choice { ref rows, weight }| {
        rows.iter().map(move |(values, is_right)| Example { values, is_right: *is_right, weight })
    }));
    let columns: Vec<Column> =
        names.iter().enumerate().map(|(at, name)| Column::of(examples, at, name, is_monotone)).collect();
    let weight = |is_right| {
        examples.iter().filter(|example| example.is_right == is_right).map(|example| example.weight).sum::<f32>()
    };
    let prior = (weight(true) / weight(false)).ln().round();
    let (mut scores, rows) = (vec![prior; examples.len()], (0..examples.len() as u32).collect::<Vec<_>>());
    let (mut text, mut random) = (format!("{}\n{prior}\n", names.join(" ")), Random(1));
    for _ in 0..TREES {
        let mut slopes = Vec::with_capacity(examples.len());
        for choice in choices {
            let odds = || scores[slopes.len()..][..choice.rows.len()].iter().map(|score| score.exp()).zip(&choice.rows);
            let all = 1.0 + odds().map(|(odds, _)| odds).sum::<f32>();
            let right: f32 = odds().filter(|(_, row)| row.1).map(|(odds, _)| odds).sum();
            for (_, is_right) in &choice.rows {
                let odds = scores[slopes.len()].exp();
                let (probability, wanted) = (odds / all, if *is_right { odds / right } else { 0.0 });
                let curvature = probability * (1.0 - probability);
                slopes.push(Slope(choice.weight * (probability - wanted), choice.weight * curvature));
            }
        }
        let seen: Vec<&Column> = columns.iter().filter(|_| random.below(FEATURE_DIVISOR) == 0).collect();
        text += &(grow(&seen, &rows, &slopes, &mut scores, DEPTH, &mut random) + "\n");
    }
    text
}
