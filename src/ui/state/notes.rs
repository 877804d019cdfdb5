//! A log's stored marks, and how those of a link join them.

use logpleat_model::Mark;

use super::storage::{PairFormat, digest, encode_pairs, values};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// In line order. Marks on the same lines are in the order in which they came.
    pub marks: Vec<Mark>,
    /// The digests of the marks that the user has removed or reworded, which an old link must not bring back.
    removed: Vec<String>,
}

fn lines(mark: &Mark) -> (u32, u32) {
    (mark.start, mark.end)
}

impl Notes {
    /// Adds a mark beside those on the same lines. A mark without a note adds nothing to one that has a note.
    pub fn add(&mut self, mark: &Mark) {
        let says_as_much = |known: &Mark| known == mark || (lines(known) == lines(mark) && mark.note.is_empty());
        if !self.marks.iter().any(says_as_much) {
            self.marks.retain(|known| lines(known) != lines(mark) || !known.note.is_empty());
            self.marks.insert(self.marks.partition_point(|known| lines(known) <= lines(mark)), mark.clone());
        }
    }

    pub fn remove(&mut self, mark: &Mark) {
        if self.marks.contains(mark) && !self.was_removed(mark) {
            self.removed.push(digest(mark.to_string()));
        }
        self.marks.retain(|known| known != mark);
    }

    pub fn add_linked(&mut self, linked: &[Mark]) {
        for mark in linked {
            if !self.was_removed(mark) {
                self.add(mark);
            }
        }
    }

    fn was_removed(&self, mark: &Mark) -> bool {
        self.removed.contains(&digest(mark.to_string()))
    }
}

impl PairFormat for Notes {
    fn parse(text: &str) -> Self {
        Self { marks: Mark::parse_stored(text), removed: values(text, "removed").collect() }
    }

    fn stored(&self) -> String {
        let marks = self.marks.iter().map(|mark| ("mark", mark.to_string()));
        encode_pairs(marks.chain(self.removed.iter().map(|digest| ("removed", digest.clone()))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(texts: &[&str]) -> Vec<Mark> {
        texts.iter().map(|text| text.parse().unwrap()).collect()
    }

    #[test]
    fn a_links_notes_stand_beside_the_readers_own_once() {
        let mut notes = Notes { marks: marks(&["2:why?", "5:", "9:mine"]), ..Notes::default() };
        for _ in 0..2 {
            notes.add_linked(&marks(&["2:why?", "2:because", "5:look", "9:", "1:"]));
            assert_eq!(notes.marks, marks(&["1:", "2:why?", "2:because", "5:look", "9:mine"]));
        }
    }

    #[test]
    fn an_old_link_does_not_bring_back_what_was_removed() {
        let (mut notes, linked) = (Notes::default(), marks(&["2:old", "2:new"]));
        notes.add_linked(&linked);
        notes.remove(&linked[0]);
        let mut notes = Notes::parse(&notes.stored());
        notes.add_linked(&linked);
        assert_eq!(notes.marks, marks(&["2:new"]));
        notes.add(&linked[0]);
        assert_eq!(notes.marks, marks(&["2:new", "2:old"]));
    }
}
