//! What a reload or Back needs apart from the link. It is in `history.state`, which no link can set or carry.

use logpleat_model::Millis;

use super::{
    ReloadCopy,
    sharing::OwnMasks,
    storage::{PairFormat, encode_pairs, values},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HistoryEntry {
    /// The name of the log that was shown.
    pub name: String,
    /// The key under which the log's marks and masks are stored. The stored ones count, and not those in the link,
    /// which may have been removed or forgotten since. `None` if nothing could be stored.
    pub key: Option<String>,
    /// The user's masks, if they could not be stored.
    pub masks: OwnMasks,
    pub log: Option<ReloadCopy>,
    pub good_run: Option<ReloadCopy>,
    pub bundle: Option<ReloadCopy>,
    pub shows_files: bool,
    /// The bundle's members that the log is made of, with their clock offsets.
    pub picks: Vec<(u32, Millis)>,
    /// The link's fragment, if the page was left before the address had it.
    pub fragment: Option<String>,
}

impl HistoryEntry {
    pub fn encode(&self) -> String {
        let copy = |copy: &Option<ReloadCopy>| copy.as_ref().map(ReloadCopy::encode);
        let pairs = [
            ("name", Some(self.name.clone())),
            ("key", self.key.clone()),
            ("fragment", self.fragment.clone()),
            ("masks", Some(self.masks.stored())),
            ("log", copy(&self.log)),
            ("good", copy(&self.good_run)),
            ("bundle", copy(&self.bundle)),
            ("files", self.shows_files.then(|| "1".to_owned())),
        ];
        let picks = self.picks.iter().map(|(member, offset)| ("pick", format!("{member}:{offset}")));
        encode_pairs(pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).chain(picks))
    }

    pub fn decode(text: &str) -> Self {
        let get = |key| values(text, key).next();
        let copy = |key| ReloadCopy::decode(&get(key)?);
        let pick = |text: String| {
            let (member, offset) = text.split_once(':')?;
            member.parse().ok().zip(offset.parse().ok())
        };
        Self {
            name: get("name").unwrap_or_default(),
            key: get("key"),
            fragment: get("fragment"),
            masks: OwnMasks::parse(&get("masks").unwrap_or_default()),
            log: copy("log"),
            good_run: copy("good"),
            bundle: copy("bundle"),
            shows_files: get("files").is_some(),
            picks: values(text, "pick").filter_map(pick).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_opens() {
        let copy = "v%3D1%26size%3D9%26made%3D5%26list%3D20%26name%3Da.zip%26secret%3Dab";
        let text = format!("v=1&name=a.log&key=0f&masks=v%3D1%26pattern%3Drye&bundle={copy}&files=1&pick=2%3A-500");
        let entry = HistoryEntry::decode(&text);
        assert_eq!((entry.key.as_deref(), &*entry.bundle.as_ref().unwrap().name), (Some("0f"), "a.zip"));
        assert_eq!(entry.encode(), text);
    }
}
