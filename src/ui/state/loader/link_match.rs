//! Checks whether an opened log is the one that a link was made for.

use logpleat_model::{Fingerprint, Origin};

#[derive(Debug, PartialEq)]
pub enum LinkMatch {
    /// The fingerprints agree, or the link has none.
    Same,
    /// The log came from the link's URL, but has changed since the link was made.
    Changed { old_size: u64 },
    /// The user gave another log.
    OtherLog,
}

impl LinkMatch {
    /// `came_from_link` is false if the user dropped the log while the link was waiting for one.
    pub fn of(link: &Origin, opened: &Fingerprint, came_from_link: bool) -> Self {
        match link {
            Origin::Url { fingerprint: Some(old), .. } if old.hash != opened.hash && came_from_link => {
                Self::Changed { old_size: old.size }
            }
            Origin::File(wanted) | Origin::Url { fingerprint: Some(wanted), .. } if wanted.hash != opened.hash => {
                Self::OtherLog
            }
            _ => Self::Same,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(hash: &str, size: u64) -> Fingerprint {
        Fingerprint { hash: hash.to_owned(), size }
    }

    #[test]
    fn a_file_is_matched_by_hash_alone() {
        let link = Origin::File(fingerprint("a", 10));
        assert_eq!(LinkMatch::of(&link, &fingerprint("a", 12), false), LinkMatch::Same);
        assert_eq!(LinkMatch::of(&link, &fingerprint("b", 10), false), LinkMatch::OtherLog);
    }

    #[test]
    fn other_content_is_a_change_only_if_it_came_from_the_url() {
        let url = |fingerprint| Origin::Url { address: "https://example.com/a.log".to_owned(), fingerprint };
        let (link, opened) = (url(Some(fingerprint("a", 10))), fingerprint("b", 20));
        assert_eq!(LinkMatch::of(&link, &opened, true), LinkMatch::Changed { old_size: 10 });
        assert_eq!(LinkMatch::of(&link, &opened, false), LinkMatch::OtherLog);
        assert_eq!(LinkMatch::of(&url(None), &opened, true), LinkMatch::Same);
    }
}
