//! The hash of the scan's hot path. The usual fast ones multiply to 128 bits, which wasm does in a slow routine.

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(ODD);
    product ^ product >> 29
}

/// `seed` may be the hash of what came before.
#[inline]
pub fn hash(seed: u64, bytes: &[u8]) -> u64 {
    let start = mix(seed, bytes.len() as u64 + 1);
    let last = match (bytes.last_chunk::<8>(), bytes.first_chunk::<4>().zip(bytes.last_chunk::<4>())) {
        (Some(last), _) => u64::from_le_bytes(*last),
        (_, Some((first, last))) => u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last)),
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let (words, _) = bytes[..bytes.len().saturating_sub(1)].as_chunks::<8>();
    mix(words.iter().fold(start, |hash, word| mix(hash, u64::from_le_bytes(*word))), last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_any_two_bytes_or_in_length_differ() {
        let mut texts = std::collections::BTreeSet::new();
        for length in 1..26 {
            for (one, other) in (0..length).flat_map(|one| (0..length).map(move |other| (one, other))) {
                for (first, second) in [(b'a', b'b'), (b'0', 0), (0x80, b'A'), (b'q', b'q' | 0x80)] {
                    let mut text = vec![b'q'; length];
                    (text[one], text[other]) = (first, second);
                    texts.insert(text);
                }
            }
        }
        assert_eq!(
            texts.iter().map(|text| hash(0, text)).collect::<std::collections::BTreeSet<_>>().len(),
            texts.len()
        );
    }
}
