//! Splits a message into words, and marks those that are values (numbers, ids, paths) and not fixed text.

use std::ops::Range;

use logpleat_model::starts_thousands;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub range: Range<usize>,
    /// The word looks like a value, which may differ between lines from the same log statement.
    pub is_value: bool,
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
/// Punctuation that may lie inside a word but not at its end.
const JOINER: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT,
            // Two-byte characters are the alphabets. Longer ones, from 0xE0, are symbols and scripts without spaces.
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'%' | 0x80..=0xdf => LETTER,
            b'-' | b'.' | b'/' | b'@' | b'+' | b'~' => JOINER,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub fn words(text: &str) -> impl Iterator<Item = Word> {
    let bytes = text.as_bytes();
    let class = move |at: usize| bytes.get(at).map_or(0, |&byte| CLASSES[usize::from(byte)]);
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let byte = *bytes.get(at)?;
            let starts_value =
                (byte == b'/' && class(at + 1) & (LETTER | DIGIT) != 0) || (byte == b'-' && class(at + 1) == DIGIT);
            if class(at) & (LETTER | DIGIT) != 0 || starts_value {
                break;
            }
            at += byte.leading_ones().max(1) as usize;
        }
        let start = at;
        let mut seen = if bytes[at] == b'/' { DIGIT } else { 0 };
        loop {
            let mut length = 0;
            for &byte in &bytes[at..] {
                let class = CLASSES[usize::from(byte)];
                if class == 0 {
                    break;
                }
                (seen, length) = (seen | class, length + 1);
            }
            at += length;
            // Most words are letters alone.
            if seen == LETTER && bytes.get(at) != Some(&b':') {
                return Some(Word { range: start..at, is_value: false });
            }
            // A colon lies inside times, addresses and URLs, but ends a label.
            match &bytes[at..] {
                [b':', b'/', b'/', ..] => seen |= DIGIT,
                [b':', ..] if seen & DIGIT != 0 && class(at + 1) & (LETTER | DIGIT) != 0 => {}
                [b':', b'0'..=b'9', ..] if bytes[start..at].contains(&b'.') => {}
                after @ [b',', b'0'..=b'9', ..] if starts_thousands(&bytes[start..at], after) => {}
                // The query of a URL.
                [b'?', ..] if bytes[start..at].contains(&b'/') && class(at + 1) & LETTER != 0 => {
                    seen |= DIGIT;
                    at += bytes[at..]
                        .iter()
                        .take_while(|byte| byte.is_ascii_graphic() && !b"\"'<>)".contains(byte))
                        .count();
                    break;
                }
                _ => break,
            }
            at += 1;
        }
        let end =
            start + bytes[start..at].iter().rposition(|byte| !matches!(byte, b'-' | b'.' | b'+' | b'~' | b'@'))? + 1;
        let word = &bytes[start..end];
        let is_value = (seen & DIGIT != 0 && !is_acronym(word)) || (seen & JOINER != 0 && has_generated_suffix(word));
        Some(Word { range: start..end, is_value })
    })
}

/// Whether `word` is an acronym such as `UTF8` or `SOCKS4`, but not a hexadecimal number.
fn is_acronym(word: &[u8]) -> bool {
    matches!(word, [letters @ .., b'0'..=b'9']
        if letters.len() >= 3 && letters.iter().all(u8::is_ascii_uppercase) && !letters.iter().all(u8::is_ascii_hexdigit))
}

/// Whether `word` ends in random consonants, as the names that Kubernetes generates do.
fn has_generated_suffix(word: &[u8]) -> bool {
    let is_consonant =
        |byte: &&u8| byte.is_ascii_lowercase() && !matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
    let suffix = word.iter().rev().take_while(is_consonant).count();
    suffix >= 5 && word[..word.len() - suffix].ends_with(b"-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> String {
        let mark =
            |word: Word| if word.is_value { format!("<{}>", &text[word.range]) } else { text[word.range].into() };
        words(text).map(mark).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn values_are_told_from_wording() {
        assert_eq!(marked("took 27.5µs, retry -1 of 3."), "took <27.5µs> retry <-1> of <3>");
        assert_eq!(
            marked("GET https://shop/cart from 10.0.0.1:80: ok"),
            "GET <https://shop/cart> from <10.0.0.1:80> ok"
        );
        assert_eq!(marked("{Name:web-bcdfg,Dir:/srv/www} read/write"), "Name <web-bcdfg> Dir </srv/www> read/write");
        assert_eq!(
            marked("UTF8 FAB1 shop.example:80 /cart?all=yes&n=2 ok"),
            "UTF8 <FAB1> <shop.example:80> </cart?all=yes&n=2> ok"
        );
        assert_eq!(marked("48,210 rows of 1,2 at 3.00e-04"), "<48,210> rows of <1> <2> at <3.00e-04>");
        assert_eq!(marked("--- 接続に3回失敗 → déjà-vu ---"), "<3> déjà-vu");
    }
}
