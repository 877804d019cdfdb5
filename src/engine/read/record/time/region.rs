//! A zone that the user has named, such as `Europe/Berlin`.

use std::cell::Cell;

use logpleat_model::Millis;

use super::DAY_MILLIS;
use crate::read::text::tables::zone_offset;

const MINUTE: Millis = 60_000;
/// Clocks change on a quarter of an hour.
const QUARTER: Millis = 15 * MINUTE;

#[derive(Clone, Debug)]
pub struct Region {
    name: String,
    /// The last quarter of an hour that was asked for, and its offset.
    last: Cell<Option<(Millis, i16)>>,
}

impl Region {
    pub fn named(name: &str) -> Option<Self> {
        zone_offset(name, 0).map(|_| Self { name: name.to_owned(), last: Cell::new(None) })
    }

    /// The minutes east of UTC when the region's clocks show `local`. Of an hour that comes twice, the first is meant.
    pub fn offset(&self, local: Millis) -> Option<i16> {
        let quarter = local.div_euclid(QUARTER);
        if self.last.get().is_none_or(|last| last.0 != quarter) {
            let before = zone_offset(&self.name, local - DAY_MILLIS)?;
            self.last.set(Some((quarter, zone_offset(&self.name, local - Millis::from(before) * MINUTE)?)));
        }
        self.last.get().map(|last| last.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offset_changes_with_the_clocks() {
        let berlin = Region::named("Europe/Berlin").unwrap();
        let offset =
            |local: &str| berlin.offset(format!("2024-{local}Z").parse::<jiff::Timestamp>().unwrap().as_millisecond());
        let times = ["03-31T01:59", "03-31T03:00", "10-27T02:59", "10-27T03:00"];
        assert_eq!(times.map(offset), [60, 120, 120, 60].map(Some));
        assert!(Region::named("Europe/Nowhere").is_none());
    }
}
