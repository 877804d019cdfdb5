//! Reads and edits one stored item, without losing what this release cannot read.
//!
//! An edit starts from what is stored at that moment. Parts of the item that are damaged or unknown are written back as
//! they were. An item that cannot be read at all is left alone, and a spare one beside it is used instead.

use std::collections::BTreeMap;

use super::seal::{Seal, digest};

const VERSION_PAIR: &str = "v=1";

/// The stored texts, by name.
pub trait Items {
    fn text(&self, name: &str) -> Option<String>;
    fn names(&self) -> Vec<String>;
}

impl Items for BTreeMap<String, String> {
    fn text(&self, name: &str) -> Option<String> {
        self.get(name).cloned()
    }

    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

/// The new text of each item that an edit changes, in the order in which to store them. `None` removes an item.
pub type Changes = Vec<(String, Option<String>)>;

pub fn apply(changes: Changes, items: &mut BTreeMap<String, String>) {
    for (name, text) in changes {
        match text {
            Some(text) => items.insert(name, text),
            None => items.remove(&name),
        };
    }
}

pub trait Format: Default + Clone + PartialEq + 'static {
    /// Returns `None` if the text as a whole is damaged or of a later version.
    fn read(text: &str) -> Option<Self>;
    /// Encodes the value together with the parts of `old` that `read` passed over. `old` may be empty.
    fn write(&self, old: &str) -> String;
}

/// A format in the form of a URL query that starts with `v=1`, in which each pair can be read by itself.
pub trait PairFormat: Default + Clone + PartialEq + 'static {
    fn parse(text: &str) -> Self;
    fn stored(&self) -> String;
}

pub fn encode_pairs<'a>(pairs: impl IntoIterator<Item = (&'a str, String)>) -> String {
    form_urlencoded::Serializer::for_suffix(VERSION_PAIR.to_owned(), 0).extend_pairs(pairs).finish()
}

/// The values of `key` in a URL query.
pub fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = String> + 'a {
    form_urlencoded::parse(text.as_bytes()).filter(move |pair| pair.0 == key).map(|pair| pair.1.into_owned())
}

impl<T: PairFormat> Format for T {
    fn read(text: &str) -> Option<Self> {
        (text.split('&').next() == Some(VERSION_PAIR)).then(|| Self::parse(text))
    }

    fn write(&self, old: &str) -> String {
        let (blank, new) = (Self::default().stored(), self.stored());
        let is_telling = |pair: &&str| !pair.is_empty() && blank.split('&').all(|usual| usual != *pair);
        let (mut spellings, mut unknown) = (BTreeMap::new(), Vec::new());
        for pair in old.split('&').filter(is_telling) {
            match Self::parse(pair).stored().split('&').find(is_telling) {
                Some(understood) => _ = spellings.insert(understood.to_owned(), pair),
                None => unknown.push(pair),
            }
        }
        // A pair that is unchanged keeps its old text, which may have unknown members.
        let known = new.split('&').map(|pair| spellings.get(pair).copied().unwrap_or(pair));
        known.chain(unknown).collect::<Vec<_>>().join("&")
    }
}

/// Says where a value is stored.
#[derive(Clone)]
pub struct Item {
    name: String,
    seal: Option<Seal>,
    /// The name that a sealed item had in releases that did not seal it.
    plain_name: Option<String>,
}

/// The place that holds an item's value, or will.
struct Slot<T> {
    name: String,
    /// The decrypted text and its value, unless the place is free.
    content: Option<(String, T)>,
}

impl Item {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), seal: None, plain_name: None }
    }

    /// An item about one log. If it is sealed, only someone who knows the log's key can find or read it.
    pub fn of_log(kind: &str, key: &str, is_sealed: bool) -> Self {
        let plain_name = format!("{kind}.{key}");
        match is_sealed {
            true => Self {
                name: format!("{kind}.sealed.{}", digest(key)),
                seal: Some(Seal::new(key)),
                plain_name: Some(plain_name),
            },
            false => Self::named(plain_name),
        }
    }

    pub fn read<T: Format>(&self, items: &dyn Items) -> T {
        let content = self.slot(items).content.or_else(|| self.plain_slot(items)?.content);
        content.map(|(_, value)| value).unwrap_or_default()
    }

    /// Whether something that cannot be read is stored under the item's name.
    pub fn has_unreadable<T: Format>(&self, items: &dyn Items) -> bool {
        let is_plain_unreadable = |name: &String| Self::named(name).has_unreadable::<T>(items);
        self.slot::<T>(items).name != self.name || self.plain_name.as_ref().is_some_and(is_plain_unreadable)
    }

    pub fn edit<T: Format>(&self, items: &dyn Items, edit: impl FnOnce(&mut T)) -> Changes {
        let Slot { name, content } = self.slot::<T>(items);
        let plain = self.plain_slot::<T>(items).filter(|_| content.is_none());
        let (old_text, old) = content.or_else(|| plain.as_ref()?.content.clone()).unwrap_or_default();
        let mut new = old.clone();
        edit(&mut new);
        // The plain item moves under the seal, unless it has parts that another release may look for there.
        let moved = plain.filter(|plain| plain.content.is_some() && old.write("") == old_text);
        if new == old && moved.is_none() {
            return Vec::new();
        }
        let text = new.write(&old_text);
        let Some(text) = self.seal.as_ref().map_or(Some(text.clone()), |seal| seal.close_text(&text)) else {
            return Vec::new();
        };
        [(name, Some(text))].into_iter().chain(moved.map(|plain| (plain.name, None))).collect()
    }

    /// Removes the item with its spares, whether they can be read or not.
    pub fn remove(&self, items: &dyn Items) -> Changes {
        let is_own = |name: &String| {
            let unnumbered = name.split('~').next().unwrap_or_default();
            unnumbered == self.name || Some(unnumbered) == self.plain_name.as_deref()
        };
        items.names().into_iter().filter(is_own).map(|name| (name, None)).collect()
    }

    /// The first of the item's name and its spares that is free or can be read.
    fn slot<T: Format>(&self, items: &dyn Items) -> Slot<T> {
        let (mut name, mut spares) = (self.name.clone(), 0);
        while let Some(stored) = items.text(&name) {
            let text = self.seal.as_ref().map_or(Some(stored.clone()), |seal| seal.open_text(&stored));
            if let Some((text, value)) = text.and_then(|text| T::read(&text).map(|value| (text, value))) {
                return Slot { name, content: Some((text, value)) };
            }
            spares += 1;
            name = format!("{}~{spares}", self.name);
        }
        Slot { name, content: None }
    }

    fn plain_slot<T: Format>(&self, items: &dyn Items) -> Option<Slot<T>> {
        Some(Self::named(self.plain_name.as_ref()?).slot(items))
    }
}

#[cfg(test)]
mod tests {
    use logpleat_model::{RecentLogs, Settings};

    use super::*;

    fn stored(name: &str, text: &str) -> BTreeMap<String, String> {
        [(name.to_owned(), text.to_owned())].into()
    }

    fn add_query(item: &Item, items: &mut BTreeMap<String, String>, query: &str) {
        apply(item.edit(items, |settings: &mut Settings| settings.history.push(query.to_owned())), items);
    }

    #[test]
    fn unknown_and_damaged_pairs_outlive_an_edit() {
        let (item, mut items) = (Item::named("a"), stored("a", "v=1&host=h&theme=dark&side=wide&query=old"));
        apply(
            item.edit(&items, |all: &mut Settings| (all.side_width, all.history) = (Some(9), Vec::new())),
            &mut items,
        );
        assert_eq!(items, stored("a", "v=1&host=h&side=9&theme=dark&side=wide"));
        assert_eq!(item.read::<Settings>(&items).side_width, Some(9));
    }

    #[test]
    fn an_entry_keeps_its_unknown_members() {
        let entry =
            |hash: &str| format!("log=hash%3D{hash}%26link%3Durl%253D%252Fa%26opened%3D5%26bytes%3D0%26pinned%3D1");
        let mut items = stored("a", &format!("v=1&{}&{}&log=torn", entry("1"), entry("2")));
        apply(Item::named("a").edit(&items, |logs: &mut RecentLogs| _ = logs.0.remove(0)), &mut items);
        assert_eq!(items, stored("a", &format!("v=1&{}&log=torn", entry("2"))));
    }

    #[test]
    fn an_unreadable_item_is_left_alone_and_edits_are_kept_beside_it() {
        for item in [Item::named("a"), Item::of_log("a", "rye", true)] {
            for text in ["v=2&query=later", "v=10", "{\"torn", "v=1x"] {
                let mut items = stored(&item.name, text);
                ["one", "two"].into_iter().for_each(|query| add_query(&item, &mut items, query));
                assert_eq!((&*items[&item.name], items.len()), (text, 2));
                assert_eq!(item.read::<Settings>(&items).history, ["one", "two"]);
                assert!(item.has_unreadable::<Settings>(&items));
                apply(item.remove(&items), &mut items);
                assert!(items.is_empty());
            }
        }
    }

    #[test]
    fn a_plain_item_moves_under_the_seal_and_gives_nothing_away() {
        let (item, mut items) = (Item::of_log("a", "0123abcd", true), stored("a.0123abcd", "v=1&host=&query=hunter2"));
        add_query(&item, &mut items, "swordfish");
        assert_eq!(item.read::<Settings>(&items).history, ["hunter2", "swordfish"]);
        let all = format!("{items:?}");
        assert!(["0123abcd", "hunter2", "swordfish"].iter().all(|secret| !all.contains(secret)), "{all}");
    }

    #[test]
    fn a_plain_item_with_unknown_parts_stays_as_it_is() {
        let (item, mut items) = (Item::of_log("a", "k", true), stored("a.k", "v=1&host=&query=one&theme=dark"));
        add_query(&item, &mut items, "two");
        assert_eq!(items["a.k"], "v=1&host=&query=one&theme=dark");
        assert_eq!(item.read::<Settings>(&items).history, ["one", "two"]);
    }
}
