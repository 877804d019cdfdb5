//! Masks what a link says apart from its lines: the name, the address, queries and notes.

use logpleat_model::{Link, Origin};

use super::{mask::Masker, queries, secret::SecretScan};
use crate::read::{index::Index, source::ReadError};

/// A link that is safe to send. It keeps the masker, whose placeholders the lines must share.
#[derive(Clone)]
pub struct MaskedLink {
    pub link: Link,
    pub masker: Masker,
    /// Says what was left out of the view.
    pub notes: Vec<String>,
}

impl MaskedLink {
    pub fn new(
        original: &Link,
        mut masker: Masker,
        secret_scan: &SecretScan,
        index: &Index,
    ) -> Result<Self, ReadError> {
        let (mut link, mut notes) = (original.clone(), Vec::new());
        let view = &mut link.view;
        let notes_of_marks = view.marks.iter_mut().map(|mark| &mut mark.note);
        for text in [&mut link.name, &mut link.parse_options.layout, &mut link.parse_options.time_format]
            .into_iter()
            .chain(notes_of_marks)
            .chain(&mut view.columns)
        {
            *text = masker.mask_text(secret_scan, text);
        }
        let lists = [&mut view.filter.queries, &mut view.highlights, &mut view.dismissed];
        for query in [&mut view.search, &mut view.split].into_iter().chain(lists.into_iter().flatten()) {
            let masked = masker.mask_text(secret_scan, query);
            if queries::reveals_secret(&masked, &masker, secret_scan, index)? {
                notes.push(format!("The query “{query}” is left out, because it holds part of a masked value."));
                query.clear();
            } else {
                *query = masked;
            }
        }
        for list in [&mut view.filter.queries, &mut view.highlights, &mut view.dismissed] {
            list.retain(|query| !query.is_empty());
        }
        Ok(Self { link, masker, notes })
    }

    /// Masks the address that the log came from. Returns whether that changed it.
    pub fn mask_address(&mut self, secret_scan: &SecretScan) -> bool {
        let Origin::Url { address, .. } = &mut self.link.origin else { return false };
        let masked = self.masker.mask_text(secret_scan, address);
        std::mem::replace(address, masked) != *address
    }
}
