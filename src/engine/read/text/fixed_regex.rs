//! The code behind the macros for fixed regular expressions. All uses share it, which keeps the wasm small.

use std::sync::OnceLock;

use regex::Regex;

#[inline(never)]
pub fn compiled(cell: &'static OnceLock<Regex>, pattern: &str) -> &'static Regex {
    cell.get_or_init(|| Regex::new(&logpleat_model::with_ascii_classes(pattern)).expect("a fixed pattern"))
}

#[inline(never)]
pub fn is_match(regex: &Regex, text: &str) -> bool {
    regex.is_match(text)
}

#[inline(never)]
pub fn groups<'a, const N: usize>(regex: &Regex, text: &'a str) -> Option<[&'a str; N]> {
    // Most texts do not match, and this test needs no allocation.
    let found = regex.is_match(text).then(|| regex.captures(text)).flatten()?;
    Some(std::array::from_fn(|at| found.get(at + 1).map_or("", |group| group.as_str())))
}
