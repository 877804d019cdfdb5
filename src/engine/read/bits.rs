//! Small sets that are held as the bits of a word.

/// Yields the positions of the set bits, from the lowest.
#[inline]
pub fn positions(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}
