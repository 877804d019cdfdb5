//! Fields that have one value on most lines, so that they can be stated once.

use crate::read::index::{KeyUse, Shapes};

const MIN_LINES: u32 = 20;
const MAX_FIELDS: usize = 6;

/// Returns the key and the value of each such field.
pub fn common_fields(shapes: &Shapes) -> Vec<(String, String)> {
    let lines: u32 = shapes.all.iter().map(|shape| shape.count).sum();
    let is_common = |key: &KeyUse| key.is_constant && key.lines >= MIN_LINES.max(lines / 5 * 3);
    let keys = shapes.keys().into_iter().filter(is_common).take(MAX_FIELDS);
    keys.map(|key| (key.name.to_owned(), key.example.to_owned())).collect()
}
