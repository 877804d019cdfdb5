//! Numbers as logs write them, with a unit of time or size.

const UNITS: [(&str, f64); 24] = [
    ("", 1.0),
    ("%", 1.0),
    ("ns", 1e-6),
    ("us", 1e-3),
    ("µs", 1e-3),
    ("μs", 1e-3),
    ("ms", 1.0),
    ("milliseconds", 1.0),
    ("s", 1e3),
    ("sec", 1e3),
    ("seconds", 1e3),
    ("m", 6e4),
    ("min", 6e4),
    ("h", 3.6e6),
    ("d", 8.64e7),
    ("b", 1.0),
    ("bytes", 1.0),
    ("kb", 1e3),
    ("mb", 1e6),
    ("gb", 1e9),
    ("tb", 1e12),
    ("kib", 1024.0),
    ("mib", 1_048_576.0),
    ("gib", 1_073_741_824.0),
];

/// Parses a number with an optional unit. Times are returned in milliseconds and sizes in bytes. The parts of `1m30s`
/// are added up.
pub fn quantity(text: &str) -> Option<f64> {
    let (sign, mut rest) = text.trim().strip_prefix('-').map_or((1.0, text.trim()), |rest| (-1.0, rest));
    let mut sum = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(
            rest.find(|character: char| !character.is_ascii_digit() && character != '.').unwrap_or(rest.len()),
        );
        let (unit, after) =
            after.split_at(after.find(|character: char| character.is_ascii_digit()).unwrap_or(after.len()));
        let (name, scale) = UNITS.iter().find(|known| known.0.eq_ignore_ascii_case(unit.trim()))?;
        // Only hours and minutes may be followed by another amount, which needs a unit too. `3d4b` is an id.
        if (!after.is_empty() && !matches!(*name, "h" | "m" | "min")) || (sum.is_some() && name.is_empty()) {
            return None;
        }
        (sum, rest) = (Some(sum.unwrap_or(0.0) + number.parse::<f64>().ok()? * scale), after);
    }
    sum.map(|sum| sign * sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_comparable_and_ids_are_not_numbers() {
        assert_eq!(
            ["2s", "1m30s", "250µs", "-3", "1.5 KB"].map(quantity),
            [2000.0, 90_000.0, 0.25, -3.0, 1500.0].map(Some)
        );
        assert_eq!(["", "s", "3d4b", "10.0.0.1", "1 2", "0x10"].map(quantity), [None; 6]);
    }
}
