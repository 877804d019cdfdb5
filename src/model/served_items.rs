//! How the page that `logpleat open` serves keeps its marks and settings with the command. Both come from one build, so
//! this may change in any release.

use std::collections::BTreeMap;

/// The root element's attribute that has all items, as [`encode`] writes them.
pub const ATTRIBUTE: &str = "data-items";
/// A `PUT` to this path has [`ItemChange`]s. The answer has all items, and the status 409 if nothing was changed
/// because an item is no longer as the page knew it.
pub const PATH: &str = "items";

/// Encodes items as a URL query.
pub fn encode(items: &BTreeMap<String, String>) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(items).finish()
}

/// Decodes the output of [`encode`].
pub fn decode(text: &str) -> BTreeMap<String, String> {
    form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

/// A change to one item. `None` means that there is no such item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemChange {
    /// The item's name.
    pub name: String,
    /// The text that the page knew.
    pub before: Option<String>,
    /// The text to store.
    pub after: Option<String>,
}

impl ItemChange {
    /// Encodes changes as a URL query.
    pub fn encode(changes: &[Self]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        for Self { name, before, after } in changes {
            query.append_pair("name", name);
            query.extend_pairs(before.iter().map(|text| ("before", text)));
            query.extend_pairs(after.iter().map(|text| ("after", text)));
        }
        query.finish()
    }

    /// Decodes the output of [`ItemChange::encode`].
    pub fn decode(query: &[u8]) -> Option<Vec<Self>> {
        let mut changes = Vec::new();
        for (key, value) in form_urlencoded::parse(query).into_owned() {
            match key.as_str() {
                "name" => changes.push(Self { name: value, before: None, after: None }),
                "before" => changes.last_mut()?.before = Some(value),
                "after" => changes.last_mut()?.after = Some(value),
                _ => return None,
            }
        }
        Some(changes)
    }
}
