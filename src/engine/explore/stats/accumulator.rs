//! The running figures of one field in one group.

use foldhash::HashSet;
use logpleat_model::{Aggregate, LineNo, format};
use sketches_ddsketch::{Config, DDSketch};

/// Percentiles are exact while all groups together hold no more numbers than this.
const MAX_EXACT_NUMBERS: usize = 500_000;
/// After that, a group keeps only this many, which take less memory than a sketch.
const MAX_NUMBERS_OF_GROUP: usize = 256;
const MAX_DISTINCT_VALUES: usize = 3_000_000;
/// A sketch's relative error. It is below the stated 1%, so that rounding for display stays within that.
const SKETCH_ERROR: f64 = 0.005;
/// At that error, this many bins span 17 orders of magnitude.
const SKETCH_BINS: u32 = 4096;

/// What all accumulators of a job hold.
#[derive(Default)]
pub struct Budget {
    exact_numbers: usize,
    distinct_values: usize,
    has_sketches: bool,
}

impl Budget {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let distinct = || {
            format!(
                "Counting stopped at {} distinct values, so there may be more.",
                format::number(MAX_DISTINCT_VALUES as u32)
            )
        };
        let percentiles = self.has_sketches.then(|| "Percentiles are within 1%.".to_owned());
        percentiles.into_iter().chain((self.distinct_values == MAX_DISTINCT_VALUES).then(distinct))
    }
}

#[derive(Default)]
pub struct Accumulator {
    values: u32,
    /// The hashes of the values.
    distinct: HashSet<u64>,
    is_distinct_capped: bool,
    numbers: u32,
    sum: f64,
    /// The least and the greatest number, each with its line.
    extremes: Option<[(f64, LineNo); 2]>,
    exact: Vec<f64>,
    sketch: Option<Box<DDSketch>>,
}

impl Accumulator {
    /// Counts a value. It is passed only if distinct values are wanted.
    pub fn add_value(&mut self, value: Option<&str>, budget: &mut Budget) {
        self.values += 1;
        let Some(hash) = value.map(|value| xxhash_rust::xxh3::xxh3_64(value.as_bytes())) else { return };
        if budget.distinct_values < MAX_DISTINCT_VALUES {
            budget.distinct_values += usize::from(self.distinct.insert(hash));
        } else {
            self.is_distinct_capped |= !self.distinct.contains(&hash);
        }
    }

    pub fn add_number(&mut self, number: f64, line: LineNo, wants_percentiles: bool, budget: &mut Budget) {
        (self.numbers, self.sum) = (self.numbers + 1, self.sum + number);
        let [least, greatest] = self.extremes.get_or_insert([(number, line); 2]);
        if number < least.0 {
            *least = (number, line);
        } else if number > greatest.0 {
            *greatest = (number, line);
        }
        match &mut self.sketch {
            _ if !wants_percentiles => {}
            Some(sketch) => sketch.add(number),
            None if budget.exact_numbers < MAX_EXACT_NUMBERS || self.exact.len() < MAX_NUMBERS_OF_GROUP => {
                self.exact.push(number);
                budget.exact_numbers += 1;
            }
            None => {
                let mut sketch = DDSketch::new(Config::new(SKETCH_ERROR, SKETCH_BINS, 1e-12));
                std::mem::take(&mut self.exact).into_iter().chain([number]).for_each(|number| sketch.add(number));
                (self.sketch, budget.has_sketches) = (Some(Box::new(sketch)), true);
            }
        }
    }

    pub fn is_approximate(&self, function: Aggregate) -> bool {
        match function {
            Aggregate::Permille(_) => self.sketch.is_some(),
            _ => function == Aggregate::Distinct && self.is_distinct_capped,
        }
    }

    pub fn extreme_line(&self, function: Aggregate) -> Option<LineNo> {
        self.extremes.map(|extremes| extremes[usize::from(function != Aggregate::Min)].1)
    }

    pub fn value(&mut self, function: Aggregate) -> Option<f64> {
        let extremes = self.extremes.map(|extremes| extremes.map(|extreme| extreme.0));
        match function {
            Aggregate::Distinct => Some(self.distinct.len() as f64),
            Aggregate::Sum => extremes.map(|_| self.sum),
            Aggregate::Mean => extremes.map(|_| self.sum / f64::from(self.numbers)),
            Aggregate::Min => Some(extremes?[0]),
            Aggregate::Max => Some(extremes?[1]),
            Aggregate::Permille(permille) => {
                let ([least, greatest], rank) =
                    (extremes?, (u64::from(self.numbers) * u64::from(permille)).div_ceil(1000) as usize - 1);
                let Some(sketch) = &self.sketch else {
                    return Some(*self.exact.select_nth_unstable_by(rank, f64::total_cmp).1);
                };
                // The sketch rounds a quantile down to a rank.
                let quantile = ((rank as f64 + 0.5) / f64::from(self.numbers - 1)).min(1.0);
                Some(sketch.quantile(quantile).ok()??.clamp(least, greatest))
            }
            _ => Some(self.values.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sketched_percentile_is_within_one_percent_and_says_so() {
        let (mut sketched, mut exact) = (Accumulator::default(), Accumulator::default());
        let mut spent = Budget { exact_numbers: MAX_EXACT_NUMBERS, ..Budget::default() };
        for number in (0..5000_u32).map(|n| f64::from(n * 7919 % 5000).powi(3) / 1e4 - 900.0) {
            sketched.add_number(number, 1, true, &mut spent);
            exact.add_number(number, 1, true, &mut Budget::default());
        }
        for function in (10..1000).step_by(7).map(Aggregate::Permille) {
            let (estimate, truth) = (sketched.value(function).unwrap(), exact.value(function).unwrap());
            assert!((estimate - truth).abs() <= truth.abs() / 100.0, "{function}: {estimate} for {truth}");
            assert!(sketched.is_approximate(function) && !exact.is_approximate(function));
        }
        assert_eq!(spent.notes().collect::<Vec<_>>(), ["Percentiles are within 1%."]);
    }
}
