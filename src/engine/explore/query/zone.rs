//! Converts a line's time to the zone that its row shows, because that is the time that a user types.

use std::sync::OnceLock;

use logpleat_model::{LineNo, Millis, TimeMode};

use crate::read::{index::LineReader, source::ReadError};

static LOCAL_ZONE: OnceLock<fn(Millis) -> Millis> = OnceLock::new();

/// Tells the engine how far the user's zone is ahead of UTC at a given time. Until then, local time is UTC.
///
/// Only the first call has an effect.
pub fn set_local_zone(offset_at: fn(Millis) -> Millis) {
    LOCAL_ZONE.get_or_init(|| offset_at);
}

/// Returns what to add to the time of `line` to get the time that `mode` shows for it.
pub fn zone_shift(reader: &mut LineReader, line: LineNo, mode: TimeMode) -> Result<Millis, ReadError> {
    let index = reader.index;
    Ok(match mode {
        TimeMode::Written => {
            let zone = reader.with_record(line, |record| record.time.and_then(|time| time.zone))?;
            Millis::from(zone.or(index.profile.timing.calendar.zone).unwrap_or(0)) * 60_000
        }
        TimeMode::Local if index.stats.clock.zoned_lines > 0 => {
            LOCAL_ZONE.get().zip(index.columns.time(line)).map_or(0, |(offset_at, time)| offset_at(time))
        }
        _ => 0,
    })
}
