//! Sizes the columns of values that rows may have before their messages.

use std::collections::BTreeMap;

use leptos::{html::Div, prelude::*};
use logpleat_model::RowBody;

use crate::state::Pane;

const MAX_COLUMN_CHARACTERS: usize = 28;

/// A column is as wide as the widest of its values so far, so that it seldom changes as the rows scroll.
pub fn size_columns(pane: Pane, viewport: NodeRef<Div>) {
    Effect::new(move |before: Option<BTreeMap<String, usize>>| {
        let (window, mut widths) = (pane.window.read(), before.unwrap_or_default());
        for (at, key) in pane.view.read().columns.iter().enumerate() {
            let cells = window.rows.iter().filter_map(|row| match &row.body {
                RowBody::Line(line) => line.cells.get(at),
                RowBody::Fold(fold) => fold.cells.get(at),
                _ => None,
            });
            let width = widths.entry(key.clone()).or_default();
            *width =
                cells.chain([key]).map(|cell| cell.chars().count().min(MAX_COLUMN_CHARACTERS)).fold(*width, usize::max);
            if let Some(viewport) = viewport.get() {
                _ = web_sys::HtmlElement::style(&viewport)
                    .set_property(&format!("--column-{at}"), &format!("{}ch", *width + 2));
            }
        }
        widths
    });
}

/// Sizes the file name column of a merged log. That column also only grows.
pub fn size_file_column(pane: Pane, viewport: NodeRef<Div>) {
    let width = Memo::new(move |before: Option<&usize>| {
        let window = pane.window.read();
        let files = window.rows.iter().filter_map(|row| match &row.body {
            RowBody::Line(line) => line.file.as_ref(),
            RowBody::Fold(fold) => fold.file.as_ref(),
            _ => None,
        });
        files.map(|file| file.name.chars().count() + file.line.len()).fold(before.copied().unwrap_or(0), usize::max)
    });
    Effect::new(move || {
        let width = format!("{}ch", width.get() + 3);
        if let Some(viewport) = viewport.get() {
            _ = web_sys::HtmlElement::style(&viewport).set_property("--file-width", &width);
        }
    });
}
