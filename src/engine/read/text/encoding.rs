//! Chooses a log's encoding from a sample of its bytes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::tables;

/// In this many bytes, one byte that is not UTF-8 is taken as damage and not as another encoding.
const BYTES_PER_STRAY_BYTE: usize = 256 << 10;
const MAX_DETECTOR_BYTES: usize = 64 << 10;

/// `pieces[0]` is the start of the log. Returns `None` if the log needs the detector, and that is not available.
pub fn detect(pieces: &[Vec<u8>]) -> Option<&'static Encoding> {
    if let Some(encoding) = Encoding::for_bom(&pieces[0]).map(|(encoding, _)| encoding).or_else(|| utf16(&pieces[0])) {
        return Some(encoding);
    }
    // chardetng rules UTF-8 out for a single bad byte, so it is asked only if bad bytes outnumber good characters.
    let chunks = || pieces.iter().flat_map(|piece| piece.utf8_chunks());
    let good = chunks().flat_map(|chunk| chunk.valid().chars()).filter(|character| !character.is_ascii()).count();
    let bad = chunks().filter(|chunk| chunk.invalid().len() == 1).count();
    if bad <= good + pieces.iter().map(Vec::len).sum::<usize>() / BYTES_PER_STRAY_BYTE {
        return Some(UTF_8);
    }
    // A piece may start or end inside a character, so the detector gets only whole lines.
    let lines = pieces.iter().enumerate().flat_map(|(index, piece)| {
        piece
            .split_inclusive(|byte| b"\r\n".contains(byte))
            .skip(index.min(1))
            .filter(|line| pieces.len() == 1 || line.ends_with(b"\n"))
    });
    let text: Vec<u8> = lines.filter(|line| !line.is_ascii()).flatten().copied().take(MAX_DETECTOR_BYTES).collect();
    tables::guess(&text)
}

/// chardetng does not detect UTF-16. Without a byte order mark, it shows in the NUL beside each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let units = || head.chunks_exact(2).filter(|unit| *unit != [0, 0]).take(4096);
    let is_ascii_with_nul_at = |nul: usize| {
        let count =
            |nul: usize| units().filter(|unit| unit[nul] == 0 && (b'\t'..0x7f).contains(&unit[1 - nul])).count();
        count(nul) >= 2 && count(nul) * 3 > units().count() && count(nul) > 10 * count(1 - nul)
    };
    is_ascii_with_nul_at(1).then_some(UTF_16LE).or(is_ascii_with_nul_at(0).then_some(UTF_16BE))
}
