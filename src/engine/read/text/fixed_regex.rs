//! The code behind the macros for fixed regular expressions. All uses share it, which keeps the wasm small.

use std::sync::OnceLock;

pub use regex_automata::meta::Regex;

#[inline(never)]
pub fn compiled(cell: &'static OnceLock<Regex>, pattern: &str) -> &'static Regex {
    cell.get_or_init(|| compile(pattern).expect("a fixed pattern"))
}

pub fn compile(pattern: &str) -> Result<Regex, String> {
    // Finding a pattern's literals takes half the time of compiling it, and gains nothing on a text as short as a line.
    let config = Regex::config().auto_prefilter(false);
    Regex::builder()
        .configure(config)
        .build(&logpleat_model::with_ascii_classes(pattern))
        .map_err(|error| error.to_string())
}

#[inline(never)]
pub fn is_match(regex: &Regex, text: &str) -> bool {
    regex.is_match(text)
}

#[inline(never)]
pub fn groups<'a, const N: usize>(regex: &Regex, text: &'a str) -> Option<[&'a str; N]> {
    // Most texts do not match, and this test needs no allocation.
    regex.is_match(text).then(|| {
        let mut found = regex.create_captures();
        regex.captures(text, &mut found);
        std::array::from_fn(|at| found.get_group(at + 1).map_or("", |group| &text[group]))
    })
}

/// The pattern of one use of the macros. A test build collects them all, whether or not their code runs.
#[cfg(test)]
pub struct FixedPattern(pub &'static str);

#[cfg(test)]
mod tests {
    use super::*;

    inventory::collect!(FixedPattern);

    fn fault(pattern: &str) -> Option<String> {
        // The tests' dependencies turn on Unicode tables that the product lacks, so `\p` would compile only here.
        if is_match!(&pattern.replace(r"\\", ""), r"\\[pP]") {
            return Some(format!("{pattern} needs a Unicode table"));
        }
        compile(pattern).err()
    }

    #[test]
    fn every_fixed_pattern_compiles() {
        let faults: Vec<_> = inventory::iter::<FixedPattern>().filter_map(|pattern| fault(pattern.0)).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn a_pattern_is_collected_even_if_it_never_runs() {
        let _never_called = || regex!("^never run$");
        assert!(inventory::iter::<FixedPattern>().any(|pattern| pattern.0 == "^never run$"));
    }

    #[test]
    fn bad_syntax_and_unicode_classes_are_faults() {
        assert!([r"(\d", r"\p{L}", r"[\PN]"].into_iter().all(|pattern| fault(pattern).is_some()));
        assert_eq!(fault(r"(?i)C:\\path\b"), None);
    }
}
