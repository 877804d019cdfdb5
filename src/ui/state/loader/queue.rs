//! The logs that were sent to the worker and have no answer yet.

/// Gives each entry an id, and matches the worker's answers to the entries.
pub struct OpenQueue<T> {
    last_id: u32,
    /// Oldest first.
    waiting: Vec<(u32, T)>,
}

impl<T> Default for OpenQueue<T> {
    fn default() -> Self {
        Self { last_id: 0, waiting: Vec::new() }
    }
}

impl<T> OpenQueue<T> {
    /// Returns the entry's id, which is greater than all earlier ids.
    pub fn push(&mut self, entry: T) -> u32 {
        self.last_id += 1;
        self.waiting.push((self.last_id, entry));
        self.last_id
    }

    /// Removes and returns entry `id`. Older entries are removed too, because the worker has dropped them.
    pub fn take(&mut self, id: u32) -> Option<T> {
        let position = self.waiting.iter().position(|(waiting_id, _)| *waiting_id == id)?;
        self.waiting.drain(..=position).next_back().map(|(_, entry)| entry)
    }

    pub fn newest(&self) -> Option<&T> {
        self.waiting.last().map(|(_, entry)| entry)
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_drops_older_entries_and_keeps_newer_ones() {
        let mut queue = OpenQueue::default();
        let [first, second, _] = ["a.log", "b.log", "c.log"].map(|name| queue.push(name));
        assert_eq!(queue.take(second), Some("b.log"));
        assert_eq!(queue.take(first), None);
        assert_eq!(queue.newest(), Some(&"c.log"));
    }

    #[test]
    fn a_late_answer_never_matches_a_later_entry() {
        let mut queue = OpenQueue::default();
        let old = queue.push("a.log");
        queue.clear();
        queue.push("b.log");
        assert_eq!(queue.take(old), None);
        assert!(!queue.is_empty());
    }
}
