//! Keeps the items with `logpleat open`, whose origin changes with its port.
//!
//! An edit shows at once, and is sent in the background. If another page has changed the item meanwhile, the command
//! refuses the change, and the edit is made again on what it now has.

use std::collections::BTreeMap;

use leptos::prelude::{document, window};
use logpleat_model::served_items::{self, ItemChange};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReferrerPolicy, RequestInit, Response};

use super::{Edit, item::apply};

/// Browsers refuse a larger request that is to outlive the page.
const MAX_KEEPALIVE_BYTES: usize = 60_000;
const CONFLICT: u16 = 409;

#[derive(Default)]
pub struct ServedItems {
    /// What the command last reported.
    confirmed: BTreeMap<String, String>,
    unconfirmed: Vec<Edit>,
    /// `confirmed` after the `unconfirmed` edits.
    pub current: BTreeMap<String, String>,
    pub is_sending: bool,
}

pub struct Answer {
    is_applied: bool,
    items: BTreeMap<String, String>,
}

impl ServedItems {
    pub fn of_page() -> Option<Self> {
        let items = served_items::decode(&document().document_element()?.get_attribute(served_items::ATTRIBUTE)?);
        Some(Self { current: items.clone(), confirmed: items, ..Self::default() })
    }

    pub fn push(&mut self, edit: Edit) {
        apply(edit(&self.current), &mut self.current);
        self.unconfirmed.push(edit);
    }

    pub fn unconfirmed_edits(&self) -> usize {
        self.unconfirmed.len()
    }

    pub fn changes(&self) -> Vec<ItemChange> {
        let added = self.current.keys().filter(|name| !self.confirmed.contains_key(*name));
        let change = |name: &String| ItemChange {
            name: name.clone(),
            before: self.confirmed.get(name).cloned(),
            after: self.current.get(name).cloned(),
        };
        added.chain(self.confirmed.keys()).map(change).filter(|change| change.before != change.after).collect()
    }

    /// Takes the answer to the changes that the first `sent_edits` edits made.
    pub fn confirm(&mut self, sent_edits: usize, answer: Answer) {
        let remaining = self.unconfirmed.split_off(if answer.is_applied { sent_edits } else { 0 });
        (self.current, self.confirmed, self.unconfirmed) = (answer.items.clone(), answer.items, Vec::new());
        remaining.into_iter().for_each(|edit| self.push(edit));
    }
}

/// Returns `None` if the command has ended or cannot write.
pub async fn send(changes: &[ItemChange]) -> Option<Answer> {
    let (options, body) = (RequestInit::new(), ItemChange::encode(changes));
    options.set_method("PUT");
    options.set_body(&body.as_str().into());
    // Under the page's own policy, some browsers hide the origin, which the command checks.
    options.set_referrer_policy(ReferrerPolicy::SameOrigin);
    js_sys::Reflect::set(&options, &"keepalive".into(), &(body.len() <= MAX_KEEPALIVE_BYTES).into()).ok()?;
    let request = window().fetch_with_str_and_init(served_items::PATH, &options);
    let response: Response = JsFuture::from(request).await.ok()?.unchecked_into();
    let text = JsFuture::from(response.text().ok()?).await.ok()?.as_string()?;
    (response.ok() || response.status() == CONFLICT)
        .then(|| Answer { is_applied: response.ok(), items: served_items::decode(&text) })
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn a_refused_edit_is_made_again_on_what_the_other_page_stored() {
        let answer = |is_applied, text: &str| Answer { is_applied, items: [("a".to_owned(), text.to_owned())].into() };
        let mut served = ServedItems::default();
        served.push(Rc::new(|items| vec![("a".to_owned(), Some(items.text("a").unwrap_or_default() + "mine"))]));
        served.confirm(1, answer(false, "theirs,"));
        let (before, after) = (Some("theirs,".to_owned()), Some("theirs,mine".to_owned()));
        assert_eq!(served.changes(), [ItemChange { name: "a".to_owned(), before, after }]);
        served.confirm(1, answer(true, "theirs,mine"));
        assert_eq!((served.changes(), served.unconfirmed_edits()), (Vec::new(), 0));
    }
}
