//! A sort whose code is shared by all callers. The standard library's adds 10 KB of wasm for each call site.

use std::cmp::Ordering;

/// Sorts a slice by key, like `sort_by_cached_key` but with less generated code.
pub trait SortOn<T> {
    /// Sorts stably, and computes each key once.
    fn sort_on<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> SortOn<T> for [T] {
    fn sort_on<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        swaps.into_iter().enumerate().for_each(|(at, with)| self.swap(at, with));
    }
}

/// Sorts stably, like `sort_by` but with less generated code.
pub fn sort_with<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|one, other| compare(&items[one], &items[other]));
    swaps.into_iter().enumerate().for_each(|(at, with)| items.swap(at, with));
}

/// Returns, for each index in turn, the index to swap it with to sort the slice.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    // This sort merges the runs that are in order already, which most of a log's lists consist of.
    order.sort_by(|&one, &other| compare(one, other));
    for at in 0..length {
        // An element at an earlier index has already been swapped away, so follow it to where it is now.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sort_on_agrees_with_the_standard_sort() {
        for length in 0..200_u32 {
            let mut ours: Vec<(u32, u32)> = (0..length).map(|at| (at * at * length % 17, at)).collect();
            let mut standard = ours.clone();
            ours.sort_on(|pair| pair.0);
            standard.sort_by_key(|pair| pair.0);
            assert_eq!(ours, standard);
        }
    }
}
