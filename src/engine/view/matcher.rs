//! Finds the lines of a chunk that hold a needle. A search ignores case, which leaves `regex` only its slow ways in
//! wasm. So where a needle starts or ends with known text, that is looked for first, in a copy of the chunk with its case blurred.

use logpleat_model::Needle;
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::literal::{ExtractKind, Extractor};

const MAX_CLUES: usize = 6;
const MIN_CLUE_BYTES: usize = 3;

pub struct Matcher {
    pub regex: Regex,
    /// Every match holds one of these, once it is [blurred](blur). Empty if no such texts are known.
    clues: Vec<Finder<'static>>,
    /// All of the needle, if it is plain ASCII text. Comparing with it is quicker than the regex.
    literal: Option<Vec<u8>>,
}

pub fn build(needle: &Needle) -> Option<Regex> {
    RegexBuilder::new(&needle.engine_pattern()).multi_line(true).crlf(true).size_limit(64 << 20).build().ok()
}

/// Sets the bit that tells small letters from capitals in every byte, which is done many bytes at a time.
pub fn blur(bytes: &[u8], blurred: &mut Vec<u8>) {
    blurred.resize(bytes.len(), 0);
    let ((words, rest), (blurred_words, blurred_rest)) = (bytes.as_chunks::<8>(), blurred.as_chunks_mut::<8>());
    for (word, blurred) in words.iter().zip(blurred_words) {
        *blurred = (u64::from_ne_bytes(*word) | 0x2020_2020_2020_2020).to_ne_bytes();
    }
    rest.iter().zip(blurred_rest).for_each(|(byte, blurred)| *blurred = byte | 0x20);
}

impl Matcher {
    pub fn new(needle: &Needle) -> Option<Self> {
        let pattern = logpleat_model::with_ascii_classes(needle.matcher().as_str());
        let tree = regex_syntax::parse(&pattern).ok();
        let clues_at = |end: ExtractKind| {
            let found = Extractor::new()
                .kind(end.clone())
                .limit_class(MAX_CLUES)
                .limit_total(MAX_CLUES)
                .extract(tree.as_ref()?);
            let clue = |text: &[u8]| {
                let mut ascii = text.split(|byte| !byte.is_ascii());
                if end.is_prefix() { ascii.next() } else { ascii.next_back() }.unwrap_or_default().to_ascii_lowercase()
            };
            let mut clues: Vec<Vec<u8>> = found.literals()?.iter().map(|text| clue(text.as_bytes())).collect();
            clues.dedup();
            Some(clues).filter(|clues| !clues.is_empty() && clues.iter().all(|clue| clue.len() >= MIN_CLUE_BYTES))
        };
        let worth =
            |clues: &Vec<Vec<u8>>| clues.iter().map(Vec::len).min().unwrap_or(0).min(12) * MAX_CLUES / clues.len();
        let clues = [ExtractKind::Suffix, ExtractKind::Prefix].into_iter().filter_map(clues_at).max_by_key(worth);
        let clues = clues.unwrap_or_default();
        let is_whole =
            |clue: &&Vec<u8>| regex_syntax::escape(&String::from_utf8_lossy(clue)).eq_ignore_ascii_case(&pattern);
        let finder = |clue: &Vec<u8>| {
            let mut blurred = Vec::new();
            blur(clue, &mut blurred);
            Finder::new(&blurred).into_owned()
        };
        Some(Self {
            regex: build(needle)?,
            literal: clues.iter().find(is_whole).cloned(),
            clues: clues.iter().map(finder).collect(),
        })
    }

    pub fn needs_blurred(&self) -> bool {
        !self.clues.is_empty()
    }

    /// Calls `take` with each place that may hold a match, and the end of the match if it is sure. `take` says from
    /// where to go on.
    pub fn each(&self, chunk: &[u8], blurred: &[u8], mut take: impl FnMut(usize, Option<usize>) -> Option<usize>) {
        for clue in &self.clues {
            let mut from = Some(0);
            while let Some(at) = from.and_then(|from| Some(from + clue.find(&blurred[from..])?)) {
                let end = at + clue.needle().len();
                let is_sure =
                    self.literal.as_ref().is_some_and(|literal| literal.eq_ignore_ascii_case(&chunk[at..end]));
                from = take(at, is_sure.then_some(end));
            }
        }
        let mut from = self.clues.is_empty().then_some(0);
        while let Some(hit) = from.and_then(|from| self.regex.find_at(chunk, from)) {
            from = take(hit.start(), Some(hit.end()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clues_are_what_every_match_must_hold() {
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
            let clues: Vec<_> = matcher.clues.iter().map(|clue| String::from_utf8_lossy(clue.needle())).collect();
            assert_eq!(
                (&clues, matcher.literal.is_some()),
                (&expected.iter().map(|&clue| clue.into()).collect(), is_exact),
                "{search}"
            );
        }
    }
}
