//! What a scan finds out about each line, packed so that a chunk's lines cross from a scan worker as one block of bytes.

use logpleat_model::Millis;
use serde::{Deserialize, Serialize};

use super::{LineMeta, ShapeId};

/// A line's time takes the bits of a word that its metadata leaves. That is enough for 17,000 years from 1970.
const META_BITS: u32 = u32::BITS - LineMeta::LEVEL_AT;
const NO_TIME: Millis = Millis::MIN >> META_BITS;

#[derive(Clone, Copy)]
pub struct ScannedLine {
    pub offset: u32,
    pub time: Option<Millis>,
    /// `None` for a blank line.
    pub shape: Option<ShapeId>,
    /// Its shape is not kept.
    pub meta: LineMeta,
}

/// Two words for each line.
#[derive(Default, Serialize, Deserialize)]
pub struct ScannedLines(#[serde(with = "serde_bytes")] Vec<u8>);

impl ScannedLines {
    pub fn len(&self) -> usize {
        self.0.len() / 16
    }

    #[inline(always)]
    pub fn push(&mut self, ScannedLine { offset, time, shape, meta }: ScannedLine) {
        let facts = time.unwrap_or(NO_TIME) << META_BITS | Millis::from(meta.0 >> LineMeta::LEVEL_AT);
        let place = u64::from(offset) | u64::from(shape.unwrap_or(ShapeId::MAX)) << 32;
        self.0.extend_from_slice([facts.to_le_bytes(), place.to_le_bytes()].as_flattened());
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = ScannedLine> {
        self.0.as_chunks().0.as_chunks().0.iter().map(|&[facts, place]: &[[u8; 8]; 2]| {
            let (facts, place) = (Millis::from_le_bytes(facts), u64::from_le_bytes(place));
            ScannedLine {
                offset: place as u32,
                time: Some(facts >> META_BITS).filter(|&time| time != NO_TIME),
                shape: Some((place >> 32) as ShapeId).filter(|&shape| shape != ShapeId::MAX),
                meta: LineMeta((facts as u32) << LineMeta::LEVEL_AT),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_of_all_years_come_back() {
        let (mut lines, times) =
            (ScannedLines::default(), [Some(-377_705_000_000_000), None, Some(253_402_300_799_999)]);
        times.iter().for_each(|&time| lines.push(ScannedLine { offset: 0, time, shape: None, meta: LineMeta::ABSENT }));
        assert!(lines.iter().map(|line| (line.time, line.meta.is_absent())).eq(times.map(|time| (time, true))));
    }
}
