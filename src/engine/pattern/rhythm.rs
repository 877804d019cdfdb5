//! Tells whether times come at a regular beat, in constant memory.

use logpleat_model::{Millis, Rhythm};

/// Gaps are sorted into buckets that each span an eighth of a doubling. This is the eighth for the six bits after the
/// highest.
const EIGHTHS: [u8; 64] = {
    let (mut eighths, mut bits) = ([0; 64], 0);
    while bits < 64 {
        eighths[bits] = ((64 + bits as u64).pow(8).ilog2() - 48) as u8;
        bits += 1;
    }
    eighths
};
const MIN_GAPS: u32 = 3;
/// A few lines in quick succession are evenly spaced by chance.
const MIN_BEATING_TIME: Millis = 1000;
/// Lines stamped in whole seconds would otherwise all come "in bursts every 1 s".
const MIN_BURST_PERIOD: Millis = 2000;

#[derive(Clone, Debug, Default)]
pub struct GapHistogram {
    /// The earliest and the latest.
    times: Option<(Millis, Millis)>,
    gaps: u32,
    /// A gap of no time, or to a time out of order, is in none.
    buckets: Vec<Bucket>,
    /// By a bucket's `index`, its place in `buckets` counted from 1.
    places: Vec<u16>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    index: u32,
    gaps: u32,
    total: Millis,
}

impl GapHistogram {
    #[inline]
    pub fn add(&mut self, time: Option<Millis>) {
        let Some(time) = time else { return };
        let (earliest, latest) = *self.times.get_or_insert((time, time));
        // A log may run newest first.
        let gap = (time - latest).max(earliest - time);
        self.times = Some((earliest.min(time), latest.max(time)));
        self.gaps += 1;
        if gap > 0 {
            let after_highest = (gap as u64) << gap.leading_zeros() >> 57 & 63;
            let index = gap.ilog2() * 8 + u32::from(EIGHTHS[after_highest as usize]);
            if self.places.len() <= index as usize {
                self.places.resize(index as usize + 1, 0);
            }
            let place = &mut self.places[index as usize];
            if *place == 0 {
                self.buckets.push(Bucket { index, ..Bucket::default() });
                *place = self.buckets.len() as u16;
            }
            let at = usize::from(*place) - 1;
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
        let (beats, beat_time) =
            self.buckets.iter().map(|low| (band_from(low), low.index)).max_by_key(|(band, low)| (band.1, *low))?.0;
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
        let (mut beats, mut time) = (GapHistogram::default(), 0);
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
