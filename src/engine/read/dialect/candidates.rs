//! Finds the dialects that may have a use for a line, with a few table lookups.

use std::sync::LazyLock;

use super::{DialectId, DialectSet};

/// A test for candidate markers that have no fixed prefix. It runs only on lines with one of the hints, because a call
/// for each dialect and line would take a sixth of the scan.
pub struct CandidateTest {
    pub hints: &'static [Hint],
    pub accepts: fn(&str) -> bool,
}

pub enum Hint {
    /// The line starts with one of these characters.
    First(&'static str),
    /// The line ends in one of these characters.
    Last(&'static str),
    /// The line has these two bytes side by side.
    Pair(&'static [u8; 2]),
    Byte(u8),
}

impl Hint {
    pub const DIGIT_FIRST: Self = Self::First("0123456789");
}

/// What one byte of a line says about it.
#[derive(Default)]
struct ByteEntry {
    /// The prefixes that start with the byte, each with its dialect.
    prefixes: Vec<(&'static str, DialectId)>,
    as_first: DialectSet,
    as_last: DialectSet,
}

struct Tables {
    by_byte: [ByteEntry; 256],
    /// For each byte, the dialects with a pair that starts with it, and those with one that ends in it.
    pairs: [[DialectSet; 2]; 256],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let (mut by_byte, mut pairs): ([ByteEntry; 256], _) =
        (std::array::from_fn(|_| ByteEntry::default()), [[DialectSet::empty(); 2]; 256]);
    for id in DialectId::all() {
        let dialect = id.entry();
        dialect
            .prefixes
            .iter()
            .for_each(|&prefix| by_byte[usize::from(prefix.as_bytes()[0])].prefixes.push((prefix, id)));
        for hint in dialect.candidate_test.iter().flat_map(|test| test.hints) {
            match *hint {
                Hint::First(bytes) => bytes.bytes().for_each(|byte| by_byte[usize::from(byte)].as_first |= id),
                Hint::Last(bytes) => bytes.bytes().for_each(|byte| by_byte[usize::from(byte)].as_last |= id),
                Hint::Pair(pair) => (0..2).for_each(|at| pairs[usize::from(pair[at])][at] |= id),
                Hint::Byte(byte) => {
                    pairs.iter_mut().for_each(|entry| entry[0] |= id);
                    pairs[usize::from(byte)][1] |= id;
                }
            }
        }
    }
    Tables { by_byte, pairs }
});

/// Returns those of `dialects` for which the trimmed `text` is a candidate marker.
pub fn accepting(text: &str, dialects: DialectSet) -> DialectSet {
    let (bytes, Tables { by_byte, pairs }) = (text.as_bytes(), &*TABLES);
    let Some((&first, &last)) = bytes.first().zip(bytes.last()) else { return DialectSet::empty() };
    let (mut accepted, first) = (DialectSet::empty(), &by_byte[usize::from(first)]);
    for &(prefix, dialect) in &first.prefixes {
        // Comparing the last byte first saves most calls to compare the rest.
        if bytes.get(prefix.len() - 1) == prefix.as_bytes().last() && text.starts_with(prefix) {
            accepted |= dialect;
        }
    }
    let (mut hinted, mut begun) = (first.as_first | by_byte[usize::from(last)].as_last, pairs[usize::from(b' ')][0]);
    for &byte in bytes {
        let [begins, ends] = pairs[usize::from(byte)];
        (hinted, begun) = (hinted | begun & ends, begins);
    }
    for dialect in (hinted & dialects) - accepted {
        if passes_test(dialect, text) {
            accepted |= dialect;
        }
    }
    accepted & dialects
}

fn passes_test(dialect: DialectId, text: &str) -> bool {
    dialect.entry().candidate_test.as_ref().is_some_and(|test| (test.accepts)(text))
}

#[cfg(test)]
mod tests {
    use super::{super::samples, *};

    #[test]
    fn a_test_accepts_no_line_without_one_of_its_hints() {
        let lines = samples().flat_map(|(log, _)| log.lines());
        let ends = |line: &'static str| line.char_indices().flat_map(|(cut, _)| [&line[..cut], &line[cut..]]);
        for text in lines.flat_map(ends).map(str::trim_ascii) {
            for dialect in DialectId::all().filter(|&dialect| passes_test(dialect, text)) {
                assert!(accepting(text, DialectSet::all()).contains(dialect), "{dialect:?}: {text}");
            }
        }
    }
}
