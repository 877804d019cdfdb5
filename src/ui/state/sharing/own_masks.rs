//! What the user has chosen to mask beyond what is detected. It is stored for each log, as its marks are.

use leptos::prelude::*;
use logpleat_model::Masking;

use super::ShareState;
use crate::state::{
    BrowserStorage,
    storage::{Item, PairFormat, encode_pairs, values},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnMasks(Vec<OwnMask>);

#[derive(Clone, Debug, PartialEq)]
enum OwnMask {
    Emails,
    IpAddresses,
    Pattern(String),
}

impl OwnMasks {
    pub(in crate::state) fn item(key: &str) -> Item {
        BrowserStorage::item_of_log("masks", key)
    }

    pub fn of(masking: &Masking) -> Self {
        let kinds = [masking.emails.then_some(OwnMask::Emails), masking.ip_addresses.then_some(OwnMask::IpAddresses)];
        Self(kinds.into_iter().flatten().chain(masking.patterns.iter().cloned().map(OwnMask::Pattern)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn apply(&self, masking: &mut Masking) {
        let pattern = |mask: &OwnMask| if let OwnMask::Pattern(pattern) = mask { Some(pattern.clone()) } else { None };
        masking.emails = self.0.contains(&OwnMask::Emails);
        masking.ip_addresses = self.0.contains(&OwnMask::IpAddresses);
        masking.patterns = self.0.iter().filter_map(pattern).collect();
    }

    /// Makes the change from `before` to `after`, and leaves what another tab has changed.
    fn change(&mut self, before: &Self, after: &Self) {
        self.0.retain(|mask| after.0.contains(mask) || !before.0.contains(mask));
        for mask in &after.0 {
            if !before.0.contains(mask) && !self.0.contains(mask) {
                self.0.push(mask.clone());
            }
        }
    }
}

impl PairFormat for OwnMasks {
    fn parse(text: &str) -> Self {
        let kind = |name: String| match name.as_str() {
            "emails" => Some(OwnMask::Emails),
            "ips" => Some(OwnMask::IpAddresses),
            _ => None,
        };
        Self(values(text, "all").filter_map(kind).chain(values(text, "pattern").map(OwnMask::Pattern)).collect())
    }

    fn stored(&self) -> String {
        encode_pairs(self.0.iter().map(|mask| match mask {
            OwnMask::Emails => ("all", "emails".to_owned()),
            OwnMask::IpAddresses => ("all", "ips".to_owned()),
            OwnMask::Pattern(pattern) => ("pattern", pattern.clone()),
        }))
    }
}

impl ShareState {
    fn masks_item(self) -> Option<Item> {
        self.log.read().as_ref().map(|log| OwnMasks::item(&log.key))
    }

    pub fn own_masks(self) -> OwnMasks {
        OwnMasks::of(&self.masking.read())
    }

    /// Adds masks to those of the open log.
    pub(in crate::state) fn add_masks(self, masks: OwnMasks) {
        if !masks.is_empty() {
            self.store_masks(OwnMasks::default(), masks);
        }
    }

    pub(super) fn store_masks(self, before: OwnMasks, after: OwnMasks) {
        if let Some(item) = untrack(|| self.masks_item()) {
            self.storage.edit_or_warn(item, move |masks: &mut OwnMasks| masks.change(&before, &after));
            untrack(|| self.load_masks());
        }
    }

    /// Uses the open log's stored masks. In an effect, it follows what other tabs store and forget.
    pub(in crate::state) fn load_masks(self) {
        let stored: OwnMasks = self.masks_item().map(|item| self.storage.read(&item)).unwrap_or_default();
        let mut masking = self.masking.get_untracked();
        stored.apply(&mut masking);
        if masking != *self.masking.read_untracked() {
            self.masking.set(masking);
            if self.is_open.get_untracked() {
                untrack(|| self.request_output());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_opens() {
        let mut masking = Masking::default();
        OwnMasks::parse("v=1&all=emails&all=ips&pattern=%2Fa%2B%2F&pattern=rye").apply(&mut masking);
        let patterns = vec!["/a+/".to_owned(), "rye".to_owned()];
        assert_eq!(masking, Masking { emails: true, ip_addresses: true, patterns, ..Masking::default() });
    }

    #[test]
    fn a_change_leaves_what_another_tab_has_added() {
        let mut stored = OwnMasks::parse("pattern=old&pattern=theirs");
        stored.change(&OwnMasks::parse("pattern=old"), &OwnMasks::parse("all=ips"));
        assert_eq!(stored.stored(), "v=1&pattern=theirs&all=ips");
    }
}
