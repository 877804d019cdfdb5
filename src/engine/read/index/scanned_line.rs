//! What a scan finds out about one line, and how a chunk's lines are serialised.
//!
//! They cross from a scan worker as one block of fixed-size entries, which is several times quicker than field by field.

use logpleat_model::Millis;
use serde::{Deserialize, Deserializer, Serializer};

use super::{LineMeta, ShapeId};

const ENTRY_BYTES: usize = 24;

#[derive(Clone, Copy)]
pub struct ScannedLine {
    pub offset: u32,
    pub time: Option<Millis>,
    /// `None` for a blank line.
    pub shape: Option<ShapeId>,
    pub meta: LineMeta,
    /// A hash of the line's pod, unit or other source, or 0.
    pub source: u32,
}

pub fn serialize<S: Serializer>(lines: &[ScannedLine], serializer: S) -> Result<S::Ok, S::Error> {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let mut words: Vec<[u8; 8]> = Vec::with_capacity(lines.len() * ENTRY_BYTES / 8);
    for line in lines {
        words.push(line.time.unwrap_or(Millis::MIN).to_le_bytes());
        words.push(pair(line.offset, line.shape.unwrap_or(ShapeId::MAX)).to_le_bytes());
        words.push(pair(line.meta.0, line.source).to_le_bytes());
    }
    serializer.serialize_bytes(words.as_flattened())
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ScannedLine>, D::Error> {
    let line = |&[time, place, rest]: &[[u8; 8]; ENTRY_BYTES / 8]| {
        let (place, rest) = (u64::from_le_bytes(place), u64::from_le_bytes(rest));
        ScannedLine {
            offset: place as u32,
            time: Some(Millis::from_le_bytes(time)).filter(|&time| time != Millis::MIN),
            shape: Some((place >> 32) as ShapeId).filter(|&shape| shape != ShapeId::MAX),
            meta: LineMeta(rest as u32),
            source: (rest >> 32) as u32,
        }
    };
    Ok(<&[u8]>::deserialize(deserializer)?.as_chunks().0.as_chunks().0.iter().map(line).collect())
}
