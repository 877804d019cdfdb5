//! A log's stored marks, and how those of a link join them.

use logpleat_model::Mark;

use super::storage::{PairFormat, digest, encode_pairs, values};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// In line order. Marks on the same lines are in the order in which they came.
    pub marks: Vec<Mark>,
    /// The digests of the marks that the user has removed or reworded, which an old link must not bring back.
    removed: Vec<String>,
    /// The digests of the causes that came in a link.
    received: Vec<String>,
}

fn digest_of(mark: &Mark) -> String {
    digest(if mark.is_cause { format!("cause {mark}") } else { mark.to_string() })
}

fn lines(mark: &Mark) -> (u32, u32) {
    (mark.start, mark.end)
}

impl Notes {
    /// Adds a mark beside those on the same lines. Of two marks, one goes if the other says all that it does.
    pub fn add(&mut self, mark: &Mark) {
        let says_as_much = |one: &Mark, other: &Mark| {
            lines(one) == lines(other)
                && (other.note.is_empty() || one.note == other.note)
                && one.is_cause >= other.is_cause
        };
        if !self.marks.iter().any(|known| says_as_much(known, mark)) {
            self.marks.retain(|known| !says_as_much(mark, known));
            self.marks.insert(self.marks.partition_point(|known| lines(known) <= lines(mark)), mark.clone());
        }
    }

    pub fn remove(&mut self, mark: &Mark) {
        if self.marks.contains(mark) && !self.was_removed(mark) {
            self.removed.push(digest_of(mark));
        }
        self.marks.retain(|known| known != mark);
    }

    pub fn add_linked(&mut self, linked: &[Mark]) {
        for mark in linked {
            if !self.was_removed(mark) {
                let is_news = mark.is_cause && !self.marks.contains(mark) && !self.was_received(mark);
                self.received.extend(is_news.then(|| digest_of(mark)));
                self.add(mark);
            }
        }
    }

    /// Makes these lines the user's one cause, with the note that they have. An earlier one stays as a mark if it has a
    /// note.
    pub fn set_cause(&mut self, (start, end): (u32, u32)) {
        let own: Vec<Mark> =
            self.marks.iter().filter(|mark| mark.is_cause && !self.was_received(mark)).cloned().collect();
        own.iter().for_each(|cause| self.unset_cause(cause));
        let noted = self.marks.iter().find(|mark| lines(mark) == (start, end) && !mark.is_cause).cloned();
        noted.iter().for_each(|mark| self.remove(mark));
        self.add(&Mark { is_cause: true, ..noted.unwrap_or(Mark::new(start, end)) });
    }

    pub fn unset_cause(&mut self, cause: &Mark) {
        self.remove(cause);
        if !cause.note.is_empty() {
            self.add(&Mark { is_cause: false, ..cause.clone() });
        }
    }

    pub fn was_received(&self, mark: &Mark) -> bool {
        self.received.contains(&digest_of(mark))
    }

    fn was_removed(&self, mark: &Mark) -> bool {
        self.removed.contains(&digest_of(mark))
    }
}

impl PairFormat for Notes {
    fn parse(text: &str) -> Self {
        Self {
            marks: Mark::parse_stored(text),
            removed: values(text, "removed").collect(),
            received: values(text, "received").collect(),
        }
    }

    fn stored(&self) -> String {
        let digests = [("removed", &self.removed), ("received", &self.received)];
        let digests =
            digests.into_iter().flat_map(|(key, digests)| digests.iter().map(move |digest| (key, digest.clone())));
        encode_pairs(self.marks.iter().map(Mark::pair).chain(digests))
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
    fn a_new_cause_replaces_only_the_readers_own_and_keeps_its_note() {
        let cause = |text: &str| Mark { is_cause: true, ..text.parse().unwrap() };
        let mut notes = Notes { marks: marks(&["2:why?"]), ..Notes::default() };
        notes.add_linked(&[cause("7:theirs")]);
        notes.set_cause((2, 2));
        assert_eq!(notes.marks, [cause("2:why?"), cause("7:theirs")]);
        let mut notes = Notes::parse(&notes.stored());
        notes.set_cause((4, 4));
        assert_eq!(notes.marks, [marks(&["2:why?"])[0].clone(), cause("4:"), cause("7:theirs")]);
        assert_eq!([cause("4:"), cause("7:theirs")].map(|mark| notes.was_received(&mark)), [false, true]);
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
