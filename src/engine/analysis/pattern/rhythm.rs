//! Finds whether a series of times has a regular period, in constant memory.

use logpleat_model::{Millis, Rhythm};

/// Each bucket spans an eighth of a doubling. This table gives a gap's eighth from the six bits below its highest bit.
const EIGHTHS: [u8; 64] = {
    let (mut eighths, mut bits) = ([0; 64], 0);
    while bits < 64 {
        eighths[bits] = ((64 + bits as u64).pow(8).ilog2() - 48) as u8;
        bits += 1;
    }
    eighths
};
const MIN_GAPS: u32 = 3;
/// A shorter series may be evenly spaced by chance.
const MIN_REGULAR_TIME: Millis = 1000;
/// Lines stamped in whole seconds would otherwise all come "in bursts every 1 s".
const MIN_BURST_PERIOD: Millis = 2000;

/// A logarithmic histogram of the gaps between consecutive times.
#[derive(Clone, Debug, Default)]
pub struct GapHistogram {
    /// The earliest and the latest time.
    times: Option<(Millis, Millis)>,
    gaps: u32,
    /// Only the buckets in use. A gap of zero, or a gap to a time that is out of order, is in no bucket.
    buckets: Vec<GapBucket>,
    /// Maps a bucket's `index` to its position in `buckets` plus one, or to 0 if it is not in use.
    positions: Vec<u16>,
}

#[derive(Clone, Copy, Debug, Default)]
struct GapBucket {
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
            if self.positions.len() <= index as usize {
                self.positions.resize(index as usize + 1, 0);
            }
            let position = &mut self.positions[index as usize];
            if *position == 0 {
                self.buckets.push(GapBucket { index, ..GapBucket::default() });
                *position = self.buckets.len() as u16;
            }
            let at = usize::from(*position) - 1;
            self.buckets[at].gaps += 1;
            self.buckets[at].total += gap;
        }
    }

    pub fn times(&self) -> Option<(Millis, Millis)> {
        self.times
    }

    /// Returns the number and the total length of the gaps in the buckets that `accept` takes.
    fn sum(&self, accept: impl Fn(&GapBucket) -> bool) -> (u32, Millis) {
        self.buckets
            .iter()
            .filter(|bucket| accept(bucket))
            .fold((0, 0), |sum, bucket| (sum.0 + bucket.gaps, sum.1 + bucket.total))
    }

    pub fn rhythm(&self) -> Option<Rhythm> {
        self.rounds().map(|(_, rhythm)| rhythm)
    }

    /// Returns the number of rounds and their rhythm, or `None` if the gaps are irregular.
    pub fn rounds(&self) -> Option<(u32, Rhythm)> {
        // The period comes from the three adjacent buckets that hold the most time.
        let band_from = |low: &GapBucket| self.sum(|bucket| (low.index..low.index + 3).contains(&bucket.index));
        let (regular_gaps, regular_time) =
            self.buckets.iter().map(|low| (band_from(low), low.index)).max_by_key(|(band, low)| (band.1, *low))?.0;
        let period = regular_time / Millis::from(regular_gaps);
        // Gaps far below the period lie inside a burst.
        let (pauses, pause_time) = self.sum(|bucket| bucket.total / Millis::from(bucket.gaps) * 10 >= period);
        let in_bursts = u64::from(self.gaps - 1) * 4 > u64::from(pauses) * 5;
        let is_regular = regular_gaps >= MIN_GAPS
            && regular_time >= MIN_REGULAR_TIME
            && u64::from(regular_gaps) * 5 >= u64::from(pauses) * 4
            && regular_time * 10 >= pause_time * 7;
        // A period runs from one burst's start to the next, so it has the length of a burst in it.
        let period = period + (self.sum(|_| true).1 - pause_time) / Millis::from(pauses.max(1));
        (is_regular && (!in_bursts || period >= MIN_BURST_PERIOD)).then_some((pauses + 1, Rhythm { period, in_bursts }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rhythm(gaps: &[Millis]) -> Option<(Millis, bool)> {
        let (mut histogram, mut time) = (GapHistogram::default(), 0);
        for gap in [0].iter().chain(gaps.iter().cycle().take(60)) {
            time += gap;
            histogram.add(Some(time));
        }
        histogram.rhythm().map(|rhythm| (rhythm.period, rhythm.in_bursts))
    }

    #[test]
    fn a_period_is_claimed_only_for_tight_gaps() {
        assert_eq!(rhythm(&[4900, 5100]), Some((5000, false)));
        assert_eq!(rhythm(&[1000, 1000, 28_000]), Some((30_000, true)));
        assert_eq!(rhythm(&[200, 3000, 9000, 14_000, 40_000]), None);
        assert_eq!(rhythm(&[0, 0, 0, 1000]), None);
        assert_eq!(rhythm(&[0]), None);
        assert_eq!(rhythm(&[13]), None);
        assert_eq!(rhythm(&[-1000]), Some((1000, false)));
    }
}
