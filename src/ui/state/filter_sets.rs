//! The user's named sets. They are stored, exported and imported as the same JSON.

use js_sys::{Array, JSON, Object, Reflect};
use leptos::prelude::*;
use logpleat_model::{FilterSet, SetFileHeader};
use logpleat_wire::{from_js, to_js};
use wasm_bindgen::JsValue;

use super::{
    BrowserStorage,
    storage::{Format, Item},
};

const ITEM: &str = "sets";

/// A file of sets as JSON values, which keep the members and the sets that this release cannot read.
struct SetFile {
    root: JsValue,
    entries: Vec<(JsValue, Option<FilterSet>)>,
}

impl SetFile {
    /// The error is a message for the user.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let root = JSON::parse(text.trim_start_matches('\u{feff}')).map_err(|_| SetFileHeader::MISSING)?;
        from_js::<SetFileHeader>(root.clone()).ok_or(SetFileHeader::MISSING)?.check()?;
        let sets = Reflect::get(&root, &"sets".into()).ok().filter(Array::is_array).ok_or(SetFileHeader::MISSING)?;
        Ok(Self { root, entries: Array::from(&sets).iter().map(|entry| (entry.clone(), from_js(entry))).collect() })
    }

    fn empty() -> Self {
        Self { root: to_js(&SetFileHeader::current()), entries: Vec::new() }
    }

    fn sets(&self) -> Vec<FilterSet> {
        self.entries.iter().filter_map(|(_, set)| set.clone()).collect()
    }

    /// `set` with the unknown members of the entry that has its name.
    fn entry_for(&self, set: &FilterSet) -> JsValue {
        let old = self.entries.iter().find(|(_, old)| old.as_ref().is_some_and(|old| old.name == set.name));
        let entry =
            old.map_or_else(Object::new, |(entry, _)| Object::assign(&Object::new(), &Object::from(entry.clone())));
        Object::assign(&entry, &Object::from(to_js(set))).into()
    }
}

#[derive(Clone, Default, PartialEq)]
struct SetList(Vec<FilterSet>);

impl Format for SetList {
    fn read(text: &str) -> Option<Self> {
        SetFile::parse(text).ok().map(|file| Self(file.sets()))
    }

    fn write(&self, old: &str) -> String {
        let file = SetFile::parse(old).unwrap_or_else(|_| SetFile::empty());
        let damaged = file.entries.iter().filter(|(_, set)| set.is_none()).map(|(entry, _)| entry.clone());
        let entries: Array = self.0.iter().map(|set| file.entry_for(set)).chain(damaged).collect();
        _ = Reflect::set(&file.root, &"sets".into(), &entries);
        let json = JSON::stringify_with_replacer_and_space(&file.root, &JsValue::NULL, &2.into());
        json.map_or_else(|_| old.to_owned(), String::from)
    }
}

impl SetList {
    /// Adds a set unless it is there. If another has its name, it gets a number.
    fn add_beside(&mut self, set: &FilterSet) {
        let (mut renamed, mut number) = (set.clone(), 1);
        while let Some(known) = self.0.iter().find(|known| known.name == renamed.name) {
            if *known == renamed {
                return;
            }
            number += 1;
            renamed.name = format!("{} ({number})", set.name);
        }
        self.0.push(renamed);
    }
}

#[derive(Clone, Copy)]
pub struct FilterSets {
    storage: BrowserStorage,
    pub all: Memo<Vec<FilterSet>>,
}

impl FilterSets {
    pub fn load(storage: BrowserStorage) -> Self {
        Self { storage, all: Memo::new(move |_| storage.read::<SetList>(&Item::named(ITEM)).0) }
    }

    /// Whether there are stored sets that are damaged as a whole, or from a later release.
    pub fn has_unreadable(self) -> bool {
        self.storage.has_unreadable::<SetList>(&Item::named(ITEM))
    }

    pub fn json(self) -> String {
        SetList(self.all.get_untracked()).write("")
    }

    /// Whether saving `set` would overwrite a different one.
    pub fn would_replace(self, set: &FilterSet) -> bool {
        self.all.read_untracked().iter().any(|known| known.name == set.name && known != set)
    }

    pub fn add(self, set: FilterSet) -> Result<(), &'static str> {
        self.edit(move |list| list.add_beside(&set))
    }

    pub fn replace(self, set: FilterSet) -> Result<(), &'static str> {
        self.edit(move |list| match list.0.iter_mut().find(|known| known.name == set.name) {
            Some(known) => known.clone_from(&set),
            None => list.0.push(set.clone()),
        })
    }

    pub fn remove(self, set: FilterSet) -> Result<(), &'static str> {
        self.edit(move |list| list.0.retain(|known| *known != set))
    }

    pub fn import(self, text: &str) -> Result<(), &'static str> {
        let file = SetFile::parse(text)?;
        let sets = file.sets();
        let is_whole = sets.len() == file.entries.len();
        self.edit(move |list| sets.iter().for_each(|set| list.add_beside(set)))?;
        if is_whole { Ok(()) } else { Err("Some sets in that file are damaged. The others were imported.") }
    }

    fn edit(self, edit: impl Fn(&mut SetList) + 'static) -> Result<(), &'static str> {
        let is_saved = self.storage.edit(Item::named(ITEM), edit);
        if is_saved { Ok(()) } else { Err("This browser is not storing anything. Export the sets to keep them.") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_keeps_both_sets_of_one_name_and_adds_nothing_twice() {
        let set = |name: &str, filter: &str| FilterSet {
            name: name.to_owned(),
            filters: vec![filter.to_owned()],
            ..FilterSet::default()
        };
        let mut list = SetList(vec![set("Slow", "a")]);
        ["a", "b", "c", "b"].into_iter().for_each(|filter| list.add_beside(&set("Slow", filter)));
        assert_eq!(list.0, [set("Slow", "a"), set("Slow (2)", "b"), set("Slow (3)", "c")]);
    }
}
