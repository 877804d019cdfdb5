//! Copies or saves an output. The user may click before it is ready, and it is then delivered once it is.

use leptos::prelude::*;
use logpleat_model::{ExportForm, ShareOutput};
use wasm_bindgen_futures::spawn_local;

use super::{ShareContent, ShareForm, ShareState, ShareStatus};
use crate::{clipboard::PendingCopy, dom, site};

const REFUSED: &str = "The browser refused the clipboard. Select the text and copy it.";

pub(super) enum Delivery {
    Copy(PendingCopy),
    Save,
    /// The function makes the text to copy from the masked texts.
    CopyTexts(PendingCopy, Box<dyn FnOnce(Vec<String>) -> String>),
}

impl ShareState {
    pub fn is_file(self) -> bool {
        self.form.get() == ShareForm::Page || matches!(self.content.get(), ShareContent::File(_))
    }

    pub fn is_refused(self) -> bool {
        self.outcome.get() == REFUSED
    }

    /// Copies or saves the current form's output. It must be called during the user's click.
    pub fn deliver(self) {
        let is_file = untrack(|| self.is_file());
        self.outcome.set("");
        match self.status.get_untracked() {
            ShareStatus::Failed(_) => {}
            status => {
                self.pending.write_value().delivery =
                    Some(if is_file { Delivery::Save } else { Delivery::Copy(PendingCopy::start()) });
                if let ShareStatus::Ready(output) = status {
                    self.complete_delivery(&output);
                }
            }
        }
    }

    /// Masks `texts` as the log is masked, and copies what `write` makes of them.
    pub fn copy_masked(self, texts: Vec<String>, write: impl FnOnce(Vec<String>) -> String + 'static) {
        self.pending.write_value().delivery = Some(Delivery::CopyTexts(PendingCopy::start(), Box::new(write)));
        self.request(ExportForm::Texts(texts));
    }

    pub(super) fn complete_delivery(self, output: &ShareOutput) {
        let delivery = self.pending.write_value().delivery.take();
        let stem = output.name.trim_end_matches(".log").trim_end_matches(".txt").to_owned();
        match delivery {
            None => {}
            Some(Delivery::Copy(copy)) => {
                copy.finish(&output.text, move |is_copied| self.outcome.set(if is_copied { "Copied" } else { REFUSED }))
            }
            Some(Delivery::CopyTexts(copy, write)) => {
                copy.finish(&write(output.texts.clone()), move |is_copied| self.pane.announce_copy(is_copied))
            }
            Some(Delivery::Save) if self.form.get_untracked() == ShareForm::Text => {
                let parts: Vec<_> =
                    self.pending.read_value().parts.iter().cloned().chain([dom::text_blob(&output.text)]).collect();
                self.save(&format!("{stem} (lines).log"), &dom::join_blobs(&parts));
            }
            Some(Delivery::Save) => {
                let fragment = output.text.clone();
                spawn_local(async move {
                    match site::standalone_file(&fragment).await {
                        Ok(file) => self.save(&format!("{stem}.html"), &file),
                        Err(_) => {
                            self.outcome.set("The viewer’s own files did not load. Reload the page and try again.")
                        }
                    }
                });
            }
        }
    }

    fn save(self, name: &str, content: &web_sys::Blob) {
        dom::save(name, content);
        self.outcome.set("Saved to your downloads");
    }
}
