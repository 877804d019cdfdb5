//! A hash that identifies a log. Links and saved marks store it, so the algorithm must never change.

use logpleat_model::Fingerprint;
use xxhash_rust::xxh3::Xxh3;

use super::{ReadError, Source};

const WHOLE_BYTES: u64 = 8 << 20;
const PIECES: u64 = 16;
const PIECE_BYTES: u64 = 32 << 10;

/// Hashes a small log whole, ignoring the BOM, CRs and trailing white space that pasting changes. A large log is
/// hashed by its size and a sample. A small log's number of lines is returned too.
pub fn fingerprint(source: &dyn Source) -> Result<(Fingerprint, Option<u32>), ReadError> {
    let (size, mut hasher, mut bytes, mut lines) = (source.size(), Xxh3::new(), Vec::new(), None);
    if size <= WHOLE_BYTES {
        source.read_range(0..size, &mut bytes)?;
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii_end();
        text.split(|&byte| byte == b'\r').for_each(|piece| hasher.update(piece));
        lines = Some(memchr::memchr_iter(b'\n', text).count() as u32 + 1);
    } else {
        hasher.update(&size.to_le_bytes());
        for start in (0..PIECES).map(|piece| (size - PIECE_BYTES) * piece / (PIECES - 1)) {
            source.read_range(start..start + PIECE_BYTES, &mut bytes)?;
            hasher.update(&bytes);
        }
    }
    Ok((Fingerprint { size, hash: format!("{:016x}", hasher.digest()) }, lines))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn hash(text: &str) -> String {
        fingerprint(&text.as_bytes().to_vec()).unwrap().0.hash
    }

    #[test]
    fn a_pasted_copy_is_the_same_log_and_an_edited_one_is_not() {
        assert_eq!(hash("\u{feff}one\r\ntwo\r\n"), hash("one\ntwo"));
        assert_ne!(hash("one\ntwo"), hash("one\ntoo"));
    }

    #[test]
    fn the_algorithm_is_frozen() {
        let large: String = (0..1_300_000).map(|number| format!("{number}\n")).collect();
        expect!["b01da31010489bb7 262594f95cd1a0ee"].assert_eq(&format!("{} {}", hash("one\ntwo\n"), hash(&large)));
    }
}
