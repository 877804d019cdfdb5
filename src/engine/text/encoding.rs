//! Tells a log's encoding from a sample of its bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// With fewer bytes outside ASCII, a guess at any other legacy encoding would be noise.
const TELLING_BYTES: usize = 12;
const MAX_EVIDENCE_BYTES: usize = 64 << 10;

/// `pieces[0]` is the start of the log.
pub fn detect(pieces: &[Vec<u8>]) -> &'static Encoding {
    if let Some(encoding) = Encoding::for_bom(&pieces[0]).map(|(encoding, _)| encoding).or_else(|| utf16(&pieces[0])) {
        return encoding;
    }
    // Whole lines only, because a piece may start or end inside a character.
    let lines = pieces.iter().enumerate().filter(|(_, piece)| std::str::from_utf8(piece).is_err()).flat_map(
        |(index, piece)| {
            let lines = piece.split_inclusive(|byte| b"\r\n".contains(byte)).skip(index.min(1));
            lines.filter(|line| !line.is_ascii() && (pieces.len() == 1 || line.ends_with(b"\n")))
        },
    );
    let (mut valid, mut invalid, mut evidence) = (0, 0, Vec::<u8>::new());
    for line in lines {
        for chunk in line.utf8_chunks() {
            valid += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
            // The first bytes of a longer character are UTF-8 that was cut.
            invalid += usize::from(chunk.invalid().len() == 1);
        }
        evidence.extend(line.iter().take(MAX_EVIDENCE_BYTES.saturating_sub(evidence.len())));
    }
    if invalid <= valid {
        return UTF_8;
    }
    if evidence.iter().filter(|byte| !byte.is_ascii()).count() < TELLING_BYTES {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&evidence, false);
    detector.guess(None, Utf8Detection::Deny)
}

/// Without a byte order mark, UTF-16 shows in the NUL beside each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let units = || head.chunks_exact(2).filter(|unit| *unit != [0, 0]).take(4096);
    let is_ascii_with_nul_at = |nul: usize| {
        let count =
            |nul: usize| units().filter(|unit| unit[nul] == 0 && (b'\t'..0x7f).contains(&unit[1 - nul])).count();
        count(nul) >= 2 && count(nul) * 3 > units().count() && count(nul) > 10 * count(1 - nul)
    };
    is_ascii_with_nul_at(1).then_some(UTF_16LE).or(is_ascii_with_nul_at(0).then_some(UTF_16BE))
}
