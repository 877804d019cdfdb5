//! Tells whether times come at a regular beat, in constant memory.

use logpleat_model::{Millis, Rhythm};

/// Gaps are sorted into buckets that each span an eighth of a doubling.
const BUCKETS_PER_DOUBLING: f32 = 8.0;
const MIN_GAPS: u32 = 3;
/// A few lines in quick succession are evenly spaced by chance.
const MIN_BEATING_TIME: Millis = 1000;
/// Lines stamped in whole seconds would otherwise all come "in bursts every 1 s".
const MIN_BURST_PERIOD: Millis = 2000;

#[derive(Clone, Debug, Default)]
pub struct Beats {
    /// The earliest and the latest.
    times: Option<(Millis, Millis)>,
    gaps: u32,
    /// Ordered by `index`. A gap of no time, or to a time out of order, is in none.
    buckets: Vec<Bucket>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    index: u32,
    gaps: u32,
    total: Millis,
}

impl Beats {
    pub fn add(&mut self, time: Option<Millis>) {
        let Some(time) = time else { return };
        let (earliest, latest) = *self.times.get_or_insert((time, time));
        // A log may run newest first.
        let gap = (time - latest).max(earliest - time);
        self.times = Some((earliest.min(time), latest.max(time)));
        self.gaps += 1;
        if gap > 0 {
            let index = ((gap as f32).log2() * BUCKETS_PER_DOUBLING) as u32;
            let at = self.buckets.binary_search_by_key(&index, |bucket| bucket.index).unwrap_or_else(|at| {
                self.buckets.insert(at, Bucket { index, ..Bucket::default() });
                at
            });
            self.buckets[at].gaps += 1;
            self.buckets[at].total += gap;
        }
    }

    pub fn times(&self) -> Option<(Millis, Millis)> {
        self.times
    }

    /// The gaps in the buckets that `accept` takes, and their total length.
    fn sum(&self, accept: impl Fn(&Bucket) -> bool) -> (u32, Millis) {
        self.buckets
            .iter()
            .filter(|bucket| accept(bucket))
            .fold((0, 0), |sum, bucket| (sum.0 + bucket.gaps, sum.1 + bucket.total))
    }

    pub fn rhythm(&self) -> Option<Rhythm> {
        self.rounds().map(|(_, rhythm)| rhythm)
    }

    /// How many beats there were, if they were regular.
    pub fn rounds(&self) -> Option<(u32, Rhythm)> {
        // The beat is the band of like gaps that fills the most time.
        let band_from = |low: &Bucket| self.sum(|bucket| (low.index..low.index + 3).contains(&bucket.index));
        let (beats, beat_time) = self.buckets.iter().map(band_from).max_by_key(|band| band.1)?;
        let period = beat_time / Millis::from(beats);
        // Gaps far below the period lie inside a burst.
        let (pauses, pause_time) = self.sum(|bucket| bucket.total / Millis::from(bucket.gaps) * 10 >= period);
        let in_bursts = u64::from(self.gaps - 1) * 4 > u64::from(pauses) * 5;
        let is_regular = beats >= MIN_GAPS
            && beat_time >= MIN_BEATING_TIME
            && u64::from(beats) * 5 >= u64::from(pauses) * 4
            && beat_time * 10 >= pause_time * 7;
        (is_regular && (!in_bursts || period >= MIN_BURST_PERIOD)).then_some((pauses + 1, Rhythm { period, in_bursts }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rhythm(gaps: &[Millis]) -> Option<(Millis, bool)> {
        let (mut beats, mut time) = (Beats::default(), 0);
        for gap in [0].iter().chain(gaps.iter().cycle().take(60)) {
            time += gap;
            beats.add(Some(time));
        }
        beats.rhythm().map(|rhythm| (rhythm.period, rhythm.in_bursts))
    }

    #[test]
    fn a_period_is_claimed_only_for_tight_gaps() {
        assert_eq!(rhythm(&[4900, 5100]), Some((5000, false)));
        assert_eq!(rhythm(&[0, 1, 30_000]), Some((30_000, true)));
        assert_eq!(rhythm(&[200, 3000, 9000, 14_000, 40_000]), None);
        assert_eq!(rhythm(&[0, 0, 0, 1000]), None);
        assert_eq!(rhythm(&[0]), None);
        assert_eq!(rhythm(&[13]), None);
        assert_eq!(rhythm(&[-1000]), Some((1000, false)));
    }
}
