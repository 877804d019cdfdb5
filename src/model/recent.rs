//! The list of logs that a browser keeps, in the form of a URL query with a version.

use crate::{Link, Millis};

const KNOWN_KEYS: [&str; 6] = ["hash", "link", "opened", "bytes", "composed", "cut"];

/// One log that the browser keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentLog {
    /// The hash of its fingerprint, which is also the key of its content.
    pub hash: String,
    /// Its name, its origin and the view in which it was left.
    pub link: Link,
    /// When it was last opened.
    pub opened: Millis,
    /// The size of the stored copy. It is 0 if only an address, a handle or a name is kept.
    pub stored_bytes: u64,
    /// It was unpacked or merged from a bundle, so the user has no file of it.
    pub is_composed: bool,
    /// Why part of it is missing, if it came from a damaged archive.
    pub truncation_reason: Option<String>,
    /// The keys and values that another release has stored with it.
    pub unknown: Vec<(String, String)>,
}

/// The logs that the browser keeps, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecentLogs(pub Vec<RecentLog>);

impl RecentLogs {
    /// The most logs that are listed.
    pub const MAX_LOGS: usize = 10;
    /// A larger log is not copied.
    pub const MAX_LOG_BYTES: u64 = 50_000_000;
    /// The most that all copies take together.
    pub const MAX_TOTAL_BYTES: u64 = 200_000_000;

    /// Decodes the output of [`RecentLogs::stored`], skipping invalid entries.
    pub fn parse(stored: &str) -> Self {
        let entry = |text: &str| {
            let get = |key: &str| {
                form_urlencoded::parse(text.as_bytes()).find(|pair| pair.0 == key).map(|pair| pair.1.into_owned())
            };
            Some(RecentLog {
                hash: get("hash")?,
                link: Link::parse(&get("link")?).ok()?,
                opened: get("opened")?.parse().ok()?,
                stored_bytes: get("bytes")?.parse().ok()?,
                is_composed: get("composed").is_some(),
                truncation_reason: get("cut"),
                unknown: form_urlencoded::parse(text.as_bytes())
                    .into_owned()
                    .filter(|pair| !KNOWN_KEYS.contains(&&*pair.0))
                    .collect(),
            })
        };
        Self(
            form_urlencoded::parse(stored.as_bytes())
                .filter(|pair| pair.0 == "log")
                .filter_map(|pair| entry(&pair.1))
                .collect(),
        )
    }

    /// Encodes the list as a URL query.
    pub fn stored(&self) -> String {
        let query = || form_urlencoded::Serializer::new(String::new());
        let entry = |log: &RecentLog| {
            query()
                .extend_pairs([("hash", &log.hash), ("link", &log.link.fragment())])
                .extend_pairs([("opened", log.opened.to_string()), ("bytes", log.stored_bytes.to_string())])
                .extend_pairs(log.is_composed.then_some(("composed", "1")))
                .extend_pairs(log.truncation_reason.iter().map(|reason| ("cut", reason)))
                .extend_pairs(&log.unknown)
                .finish()
        };
        query().append_pair("v", "1").extend_pairs(self.0.iter().map(|log| ("log", entry(log)))).finish()
    }

    /// Puts a log first, and drops the oldest that no longer fit.
    pub fn add(&mut self, mut log: RecentLog) {
        if let Some(known) = self.0.iter().find(|known| known.hash == log.hash) {
            log.is_composed |= known.is_composed;
            log.unknown.clone_from(&known.unknown);
        }
        self.0.retain(|known| known.hash != log.hash);
        self.0.insert(0, log);
        let mut total = 0;
        self.0.retain(|log| {
            total += log.stored_bytes;
            log.stored_bytes == 0 || total <= Self::MAX_TOTAL_BYTES
        });
        self.0.truncate(Self::MAX_LOGS);
    }

    /// Replaces the view of the log with this hash.
    pub fn set_link(&mut self, hash: &str, link: &Link) {
        self.0.iter_mut().filter(|log| log.hash == hash).for_each(|log| log.link.clone_from(link));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fingerprint, Origin};

    fn log(number: u64, stored_bytes: u64) -> RecentLog {
        let hash = format!("{number:016x}");
        let link = Link::new(Origin::File(Fingerprint { size: 9, hash: hash.clone() }), "a&b.log");
        RecentLog {
            hash,
            link,
            opened: 5,
            stored_bytes,
            is_composed: true,
            truncation_reason: Some("It is cut.".to_owned()),
            unknown: Vec::new(),
        }
    }

    #[test]
    fn version_1_still_reads() {
        let stored = "v=1&log=hash%3D0000000000000001%26link%3Dv%253D1%2526size%253D9%2526name%253Da%252526b.log%2526fp%253D0000000000000001%26opened%3D5%26bytes%3D9%26composed%3D1%26cut%3DIt%2Bis%2Bcut.";
        let logs = RecentLogs(vec![log(1, 9)]);
        assert_eq!((RecentLogs::parse(stored), RecentLogs::parse(&logs.stored())), (logs.clone(), logs));
    }

    #[test]
    fn a_log_that_is_opened_again_keeps_its_unknown_members() {
        let stored = RecentLogs(vec![log(1, 9)]).stored() + "%26pinned%3D1";
        let mut logs = RecentLogs::parse(&stored);
        logs.add(log(1, 9));
        assert_eq!(logs.stored(), stored);
    }

    #[test]
    fn the_oldest_logs_give_way_by_number_and_by_size() {
        let kept = |bytes: u64| {
            let mut logs = RecentLogs::default();
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 9].into_iter().for_each(|number| logs.add(log(number, bytes)));
            logs.0.iter().map(|log| u64::from_str_radix(&log.hash, 16).unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(kept(9), [9, 11, 10, 8, 7, 6, 5, 4, 3, 2]);
        assert_eq!(kept(RecentLogs::MAX_LOG_BYTES), [9, 11, 10, 8]);
    }
}
