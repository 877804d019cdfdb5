//! One dialect's candidate markers.
//!
//! Their texts are packed into pages. A string for each takes twice the memory, and so does one string that keeps growing.

use std::ops::RangeInclusive;

use logpleat_model::LineNo;
use serde::{Deserialize, Serialize};

/// Past this many markers, only the last ones and those around a possible failure are kept.
pub const MAX_MARKERS: usize = 100_000;
const MAX_MARKERS_WITH_FAILURES: usize = 4 * MAX_MARKERS;
/// How many markers are kept on each side of a failure, so that its section has a start and an end.
const CONTEXT_MARKERS: usize = 12;

const PAGE_BYTES: usize = 16 << 10;

/// A line that may be a section marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MarkerLine<'a> {
    pub line: LineNo,
    /// The start of the line's text, with its indentation.
    pub text: &'a str,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    line: LineNo,
    page: u32,
    /// Where the text lies in the page.
    start: u16,
    end: u16,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MarkerList {
    /// In line order.
    entries: Vec<Entry>,
    pages: Vec<String>,
    /// This many markers must stay, because a failure is among the last of them.
    #[serde(skip)]
    protected: usize,
}

impl MarkerList {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The text must be shorter than a page.
    pub fn push(&mut self, MarkerLine { line, text }: MarkerLine) {
        if self.pages.last().is_none_or(|page| page.len() + text.len() > PAGE_BYTES) {
            self.pages.push(String::with_capacity(PAGE_BYTES));
        }
        let page = self.pages.len() - 1;
        let start = self.pages[page].len() as u16;
        self.pages[page].push_str(text);
        self.entries.push(Entry { line, page: page as u32, start, end: start + text.len() as u16 });
    }

    pub fn iter(&self) -> impl Iterator<Item = MarkerLine<'_>> {
        self.within(0..=LineNo::MAX)
    }

    pub fn within(&self, lines: RangeInclusive<LineNo>) -> impl Iterator<Item = MarkerLine<'_>> {
        let first = self.entries.partition_point(|entry| entry.line < *lines.start());
        let later = self.entries[first..].iter().take_while(move |entry| entry.line <= *lines.end());
        later.map(|&Entry { line, page, start, end }| MarkerLine {
            line,
            text: &self.pages[page as usize][start.into()..end.into()],
        })
    }

    /// Adds the markers of a chunk that starts after line `base`.
    pub fn append(&mut self, chunk: &Self, base: LineNo) {
        for marker in chunk.iter() {
            let is_near_cap = self.len() + CONTEXT_MARKERS >= MAX_MARKERS;
            if is_near_cap && self.len() < MAX_MARKERS_WITH_FAILURES && is_match!(marker.text, "(?i)error|fail") {
                self.protected = self.len() + 1 + CONTEXT_MARKERS;
            }
            self.push(MarkerLine { line: marker.line + base, ..marker });
            // The newest markers wait at the end, because a failure may yet follow them.
            let first_waiting = MAX_MARKERS.max(self.protected);
            if self.len() > first_waiting + CONTEXT_MARKERS {
                self.remove(first_waiting);
            }
        }
    }

    /// Takes time in proportion to the markers after it on its page.
    fn remove(&mut self, at: usize) {
        let Entry { page, start, end, .. } = self.entries.remove(at);
        let text = &mut self.pages[page as usize];
        text.drain(usize::from(start)..usize::from(end));
        for later in self.entries[at..].iter_mut().take_while(|later| later.page == page) {
            (later.start, later.end) = (later.start - (end - start), later.end - (end - start));
        }
        if self.entries.get(at).is_some_and(|next| next.page != page) {
            text.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_cap_the_markers_around_a_failure_and_the_last_ones_keep_their_texts() {
        let text = |line: LineNo| format!("{} {line}", if line == 110_000 { "FAIL" } else { "ok" });
        let (mut chunk, mut kept) = (MarkerList::default(), MarkerList::default());
        (1..=120_000).for_each(|line| chunk.push(MarkerLine { line, text: &text(line) }));
        kept.append(&chunk, 0);
        assert!(kept.iter().all(|marker| marker.text == text(marker.line)));
        let late: Vec<LineNo> = kept.within(100_001..=LineNo::MAX).map(|marker| marker.line).collect();
        assert_eq!(late, Vec::from_iter((109_988..=110_012).chain(119_989..=120_000)));
    }
}
