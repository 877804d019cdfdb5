//! Parses the numbers of one field, which nearly always have the unit of the one before.

use logpleat_model::Unit;

/// Whole numbers with up to this many digits are exact as floats.
const MAX_EXACT_DIGITS: usize = 15;

#[derive(Default)]
pub struct NumberParser {
    /// The text after the previous number's digits, and what it makes of a 1.
    suffix: Option<(String, (f64, Unit))>,
}

impl NumberParser {
    /// Gives what [`Unit::parse`] does.
    pub fn parse(&mut self, text: &str) -> Option<(f64, Unit)> {
        let (digits, suffix) =
            text.split_at(text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count());
        if self.suffix.as_ref().is_none_or(|known| known.0 != suffix) {
            let is_plain = suffix.bytes().all(|byte| !byte.is_ascii_digit());
            self.suffix = Unit::parse(&format!("1{suffix}")).filter(|_| is_plain).map(|one| (suffix.to_owned(), one));
        }
        match (&self.suffix, number(digits)) {
            (Some((_, (scale, unit))), Some(number)) => Some((number * scale, *unit)),
            _ => Unit::parse(text),
        }
    }
}

fn number(digits: &str) -> Option<f64> {
    if !(1..=MAX_EXACT_DIGITS).contains(&digits.len()) {
        return None;
    }
    let whole = digits.bytes().try_fold(0, |sum, byte| Some(sum * 10 + u64::from(byte.checked_sub(b'0')?)));
    whole.map(|whole| whole as f64).or_else(|| digits.parse().ok())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::properties::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_number_does_not_depend_on_the_one_before(texts in prop::collection::vec("-?[0-9.]{0,4}(|ms| s|KB|%|e3|m30s|µs| |x)", 1..40)) {
            let mut parser = NumberParser::default();
            for text in texts {
                prop_assert_eq!(parser.parse(&text), Unit::parse(&text), "{}", text);
            }
        }
    }
}
