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
        let (number, after) = rest.split_at(number_length(rest));
        let (unit, after) =
            after.split_at(after.find(|character: char| character.is_ascii_digit()).unwrap_or(after.len()));
        let (name, scale) = UNITS.iter().find(|known| known.0.eq_ignore_ascii_case(unit.trim()))?;
        // Only hours and minutes may be followed by another amount, which needs a unit too. `3d4b` is an id.
        if (!after.is_empty() && !matches!(*name, "h" | "m" | "min")) || (sum.is_some() && name.is_empty()) {
            return None;
        }
        let number: f64 = number.parse().or_else(|_| number.replace(',', "").parse()).ok()?;
        (sum, rest) = (Some(sum.unwrap_or(0.0) + number * scale), after);
    }
    sum.map(|sum| sign * sum).filter(|sum| sum.is_finite())
}

/// Returns whether `after` starts with a comma that separates thousands, given the text `before` it.
pub fn starts_thousands(before: &[u8], after: &[u8]) -> bool {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut groups = before.strip_prefix(b"-").unwrap_or(before).split(|&byte| byte == b',');
    after.strip_prefix(b",").is_some_and(|rest| digits(rest) == 3)
        && groups.all(|group| (1..=3).contains(&group.len()) && digits(group) == group.len())
        && !before.starts_with(b"0")
}

/// The length of the number that `text` starts with. An exponent needs a point or a sign, because `3e41` is an id.
fn number_length(text: &str) -> usize {
    let (bytes, mut end) = (text.as_bytes(), 0);
    loop {
        end += match &bytes[end..] {
            [b'0'..=b'9' | b'.', ..] => 1,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] if end > 0 => 2,
            [b'e' | b'E', b'0'..=b'9', ..] if text[..end].contains('.') => 1,
            after if starts_thousands(&bytes[..end], after) => 1,
            _ => return end,
        };
    }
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
        assert_eq!(["", "s", "3d4b", "10.0.0.1", "1 2", "0x10", "3e41"].map(quantity), [None; 7]);
    }

    #[test]
    fn thousands_and_exponents_are_read_and_lists_are_not() {
        assert_eq!(
            ["48,210", "-1,200,000.5", "1,024 KB", "3.00e-04", "1e+06", "2.5E3ms"].map(quantity),
            [48_210.0, -1_200_000.5, 1_024_000.0, 3e-4, 1e6, 2500.0].map(Some)
        );
        assert_eq!(["1,2", "0,125", "1234,567", "1,2345", "1.5,200", "1e+999"].map(quantity), [None; 6]);
    }
}
