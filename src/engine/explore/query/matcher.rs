//! Finds a needle's matches in a chunk.
//!
//! Searches ignore case, which leaves the `regex` crate only its slow strategies in wasm. So if every match must start
//! or end with known text, `memmem` first looks for that text in a case-folded copy of the chunk.

use logpleat_model::Needle;
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::literal::{ExtractKind, Extractor};

const MAX_PREFILTERS: usize = 6;
const MIN_PREFILTER_BYTES: usize = 3;

pub struct Matcher {
    pub regex: Regex,
    /// Every match contains one of these literals, after [`fold_case`]. The list is empty if none are known.
    prefilters: Vec<Finder<'static>>,
    /// The whole needle, if it is plain ASCII text. Comparing with it is faster than running the regex.
    exact_text: Option<Vec<u8>>,
}

pub fn build_regex(needle: &Needle) -> Option<Regex> {
    RegexBuilder::new(&needle.engine_pattern()).multi_line(true).crlf(true).size_limit(64 << 20).build().ok()
}

/// Copies `bytes` with the ASCII lower-case bit set in every byte, eight bytes at a time. This also changes bytes that
/// are not letters, so a match in the copy must be confirmed.
pub fn fold_case(bytes: &[u8], folded: &mut Vec<u8>) {
    folded.resize(bytes.len(), 0);
    let ((words, rest), (folded_words, folded_rest)) = (bytes.as_chunks::<8>(), folded.as_chunks_mut::<8>());
    for (word, folded) in words.iter().zip(folded_words) {
        *folded = (u64::from_ne_bytes(*word) | 0x2020_2020_2020_2020).to_ne_bytes();
    }
    rest.iter().zip(folded_rest).for_each(|(byte, folded)| *folded = byte | 0x20);
}

impl Matcher {
    pub fn new(needle: &Needle) -> Option<Self> {
        let pattern = logpleat_model::with_ascii_classes(needle.core().as_str());
        let tree = regex_syntax::parse(&pattern).ok();
        let literals_at = |end: ExtractKind| {
            let found = Extractor::new()
                .kind(end.clone())
                .limit_class(MAX_PREFILTERS)
                .limit_total(MAX_PREFILTERS)
                .extract(tree.as_ref()?);
            let prefilter = |text: &[u8]| {
                let mut ascii = text.split(|byte| !byte.is_ascii());
                if end.is_prefix() { ascii.next() } else { ascii.next_back() }.unwrap_or_default().to_ascii_lowercase()
            };
            let mut prefilters: Vec<Vec<u8>> =
                found.literals()?.iter().map(|text| prefilter(text.as_bytes())).collect();
            prefilters.dedup();
            Some(prefilters).filter(|prefilters| {
                !prefilters.is_empty() && prefilters.iter().all(|prefilter| prefilter.len() >= MIN_PREFILTER_BYTES)
            })
        };
        let selectivity = |prefilters: &Vec<Vec<u8>>| {
            prefilters.iter().map(Vec::len).min().unwrap_or(0).min(12) * MAX_PREFILTERS / prefilters.len()
        };
        let prefilters =
            [ExtractKind::Suffix, ExtractKind::Prefix].into_iter().filter_map(literals_at).max_by_key(selectivity);
        let prefilters = prefilters.unwrap_or_default();
        let is_whole = |prefilter: &&Vec<u8>| {
            regex_syntax::escape(&String::from_utf8_lossy(prefilter)).eq_ignore_ascii_case(needle.matcher().as_str())
        };
        let finder = |prefilter: &Vec<u8>| {
            let mut folded = Vec::new();
            fold_case(prefilter, &mut folded);
            Finder::new(&folded).into_owned()
        };
        Some(Self {
            regex: build_regex(needle)?,
            exact_text: prefilters.iter().find(is_whole).cloned(),
            prefilters: prefilters.iter().map(finder).collect(),
        })
    }

    pub fn needs_case_folding(&self) -> bool {
        !self.prefilters.is_empty()
    }

    /// Calls `on_candidate` with the offset of each possible match, and with its end if it is confirmed. The callback
    /// returns the offset to resume from, or `None` to stop.
    pub fn for_each_candidate(
        &self,
        chunk: &[u8],
        folded: &[u8],
        mut on_candidate: impl FnMut(usize, Option<usize>) -> Option<usize>,
    ) {
        for prefilter in &self.prefilters {
            let mut from = Some(0);
            while let Some(at) = from.and_then(|from| Some(from + prefilter.find(&folded[from..])?)) {
                let end = at + prefilter.needle().len();
                let is_confirmed =
                    self.exact_text.as_ref().is_some_and(|exact_text| exact_text.eq_ignore_ascii_case(&chunk[at..end]));
                from = on_candidate(at, is_confirmed.then_some(end));
            }
        }
        let mut from = self.prefilters.is_empty().then_some(0);
        while let Some(hit) = from.and_then(|from| self.regex.find_at(chunk, from)) {
            from = on_candidate(hit.start(), Some(hit.end()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_match_contains_one_of_the_prefilters() {
        for (search, expected, is_exact) in [
            ("Oven.Door", &["oven.door"][..], true),
            ("crème brûlée", &[], false),
            ("Baked à point", &["baked "], false),
            (r"/tray \d+/", &["tray "], false),
            (r"/\d+ Loaves\b/", &[" loaves"], false),
            ("/burnt|RAW/", &["burnt", "raw"], false),
            ("/burnt|.x/", &[], false),
            ("/(?-i)Rye/", &["rye"], false),
            ("/^rye/", &["rye"], false),
        ] {
            let matcher = Matcher::new(&Needle::parse(search).unwrap().unwrap()).unwrap();
            let prefilters: Vec<_> =
                matcher.prefilters.iter().map(|prefilter| String::from_utf8_lossy(prefilter.needle())).collect();
            assert_eq!(
                (&prefilters, matcher.exact_text.is_some()),
                (&expected.iter().map(|&prefilter| prefilter.into()).collect(), is_exact),
                "{search}"
            );
        }
    }
}
