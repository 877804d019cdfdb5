//! The Share dialog's state: the user's choices, and the output that the worker made for them.

mod delivery;
mod own_masks;

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{
    Destination, ExportForm, ExportRequest, Link, Masking, Origin, Request, ShareFormat, ShareOutput, ShareReply,
    ShareScope, TEXT_CHARS,
};
use web_sys::Blob;

use self::delivery::Delivery;
pub(super) use self::own_masks::OwnMasks;
use super::{
    BrowserStorage, BundleState, OpenLog, Pane,
    storage::{Item, PairFormat, encode_pairs, values},
};
use crate::{dom, site, worker_handle::WorkerHandle};

const DESTINATION_ITEM: &str = "destination";

#[derive(Clone, Default, PartialEq)]
struct ChosenDestination(Option<Destination>);

impl PairFormat for ChosenDestination {
    fn parse(text: &str) -> Self {
        Self(values(text, "for").find_map(|name| Destination::named(&name)))
    }

    fn stored(&self) -> String {
        encode_pairs(self.0.map(|destination| ("for", destination.name().to_owned())))
    }
}

/// What the Share dialog can make.
#[derive(Clone, Copy, PartialEq)]
pub enum ShareForm {
    Link,
    Comment,
    Text,
    Page,
}

/// What a link, a text or a page holds of the log.
#[derive(Clone, Copy, PartialEq)]
pub enum ShareContent {
    Lines(ShareScope),
    /// As much as the destination takes.
    Fitted(Destination),
    /// Only the address that the log was fetched from.
    Address,
    /// Nothing, because the recipient has the file.
    ViewOnly,
    /// All lines of the scope as they were written, as a file.
    File(ShareScope),
}

#[derive(Clone, PartialEq)]
pub enum ShareStatus {
    Working { percent: u8 },
    Ready(Arc<ShareOutput>),
    Failed(String),
}

#[derive(Default)]
struct PendingShare {
    ticket: u32,
    /// The user has chosen nothing yet, so an output that is too large falls back to a smaller form.
    is_automatic: bool,
    parts: Vec<Blob>,
    /// What to do with the output once it is ready.
    delivery: Option<Delivery>,
    /// What to ask for once the bundle has been read, because any of its files may show that a value is secret.
    after_bundle: Option<ExportForm>,
}

#[derive(Clone, Copy)]
pub struct ShareState {
    worker: WorkerHandle,
    log: RwSignal<Option<Arc<OpenLog>>>,
    pane: Pane,
    bundle: BundleState,
    pending: StoredValue<PendingShare, LocalStorage>,
    pub is_open: RwSignal<bool>,
    pub destination: Memo<Destination>,
    /// Says that the output was copied or saved, or why not.
    pub outcome: RwSignal<&'static str>,
    pub form: RwSignal<ShareForm>,
    pub content: RwSignal<ShareContent>,
    /// The words of the comment for each destination, if the user has edited them.
    pub edits: RwSignal<Vec<(Destination, String)>>,
    pub masking: RwSignal<Masking>,
    storage: BrowserStorage,
    /// The address of a hosted copy of the page, or empty if the user has set none.
    pub host: Memo<String>,
    pub status: RwSignal<ShareStatus>,
    /// The last output, which stays on screen while the next is made.
    pub latest: RwSignal<Option<Arc<ShareOutput>>>,
}

impl ShareState {
    pub(super) fn new(
        worker: WorkerHandle,
        log: RwSignal<Option<Arc<OpenLog>>>,
        pane: Pane,
        bundle: BundleState,
        storage: BrowserStorage,
    ) -> Self {
        Self {
            worker,
            log,
            pane,
            bundle,
            pending: StoredValue::new_local(PendingShare::default()),
            is_open: RwSignal::new(false),
            destination: Memo::new(move |_| {
                storage.read::<ChosenDestination>(&Item::named(DESTINATION_ITEM)).0.unwrap_or_default()
            }),
            outcome: RwSignal::new(""),
            form: RwSignal::new(ShareForm::Comment),
            content: RwSignal::new(ShareContent::Lines(ShareScope::Whole)),
            edits: RwSignal::default(),
            masking: RwSignal::new(Masking::default()),
            storage,
            host: Memo::new(move |_| storage.settings.read().host.clone()),
            status: RwSignal::new(ShareStatus::Working { percent: 0 }),
            latest: RwSignal::new(None),
        }
    }

    /// What `form` can hold for the current view, with the default first.
    pub fn contents(self, form: ShareForm) -> Vec<ShareContent> {
        use ShareContent::{Address, File, Fitted, Lines, ViewOnly};
        let view = self.pane.view.read_untracked();
        let selection = view.selection.map(|_| ShareScope::Selection);
        let filtered = view.is_filtered().then_some(ShareScope::Filtered);
        let parts = [selection, filtered].map(|scope| scope.map(Lines));
        let [whole, folded] = [ShareScope::Whole, ShareScope::Folded].map(|scope| Some(Lines(scope)));
        let has_source = self.log.read_untracked().as_ref().is_some_and(|log| matches!(log.origin, Origin::Url { .. }));
        let fitted: Vec<_> = Destination::ALL.iter().map(|&destination| Some(Fitted(destination))).collect();
        let choices = match form {
            // A link cannot hold the good run, so the lines that are new in this run can be shared only as an excerpt.
            ShareForm::Link if view.filter.only_new => [&[parts[1], parts[0], whole][..], &fitted].concat(),
            ShareForm::Link => {
                [&[has_source.then_some(Address), whole][..], &parts, &fitted, &[Some(ViewOnly)]].concat()
            }
            ShareForm::Page => [&[whole][..], &parts, &[folded]].concat(),
            ShareForm::Text => {
                [&[folded][..], &parts, &[Some(File(selection.or(filtered).unwrap_or(ShareScope::Whole)))]].concat()
            }
            ShareForm::Comment => vec![whole],
        };
        choices.into_iter().flatten().collect()
    }

    pub fn open(self, form: ShareForm) {
        self.latest.set(None);
        self.is_open.set(true);
        self.choose(form);
    }

    /// Replaces the words of the comment, or with `None` writes them anew.
    pub fn edit_comment(self, words: Option<String>) {
        let destination = self.destination.get_untracked();
        self.edits.write().retain(|edit| edit.0 != destination);
        self.edits.write().extend(words.map(|words| (destination, words)));
        self.request_output();
    }

    /// The user's words for the chosen destination.
    pub fn edited_words(self) -> Option<String> {
        self.edits.read().iter().find(|edit| edit.0 == self.destination.get()).map(|edit| edit.1.clone())
    }

    pub fn set_destination(self, destination: Destination) {
        self.storage.edit(Item::named(DESTINATION_ITEM), move |chosen| *chosen = ChosenDestination(Some(destination)));
        self.request_output();
    }

    pub fn close(self) {
        self.is_open.set(false);
        self.pending
            .update_value(|pending| *pending = PendingShare { ticket: pending.ticket + 1, ..PendingShare::default() });
        self.worker.send(Request::StopSharing);
    }

    /// Closes the dialog and masks all values again. A value that was safe in one log may be secret in the next.
    pub(super) fn reset(self) {
        self.close();
        self.masking.write().kept.clear();
        self.edits.write().clear();
    }

    pub fn choose(self, form: ShareForm) {
        self.form.set(form);
        self.choose_content(self.contents(form)[0]);
        self.pending.write_value().is_automatic = true;
    }

    pub fn choose_content(self, content: ShareContent) {
        self.pending.update_value(|pending| (pending.delivery, pending.is_automatic) = (None, false));
        self.content.set(content);
        self.request_output();
    }

    pub fn edit_masking(self, edit: impl FnOnce(&mut Masking)) {
        let before = untrack(|| self.own_masks());
        self.masking.update(edit);
        self.store_masks(before, untrack(|| self.own_masks()));
        self.pending.write_value().is_automatic = false;
        self.request_output();
    }

    /// Returns whether the browser stored the address.
    pub fn set_host(self, host: String) -> bool {
        let is_saved = self.storage.change(move |settings| settings.host.clone_from(&host));
        self.request_output();
        is_saved
    }

    fn request_output(self) {
        let destination = self.destination.get_untracked();
        self.request(match (self.form.get_untracked(), self.content.get_untracked()) {
            (ShareForm::Comment, _) => match untrack(|| self.edited_words()) {
                Some(words) => ExportForm::EditedComment(destination, words),
                None => ExportForm::Comment(destination, destination.comment_limit()),
            },
            (_, ShareContent::Fitted(destination)) => ExportForm::FittedLink(destination),
            (_, ShareContent::Address | ShareContent::ViewOnly) => ExportForm::Format(ShareFormat::Pointer),
            (_, ShareContent::File(scope)) => ExportForm::Format(ShareFormat::Lines(scope)),
            (ShareForm::Link, ShareContent::Lines(scope)) => ExportForm::Format(ShareFormat::Link(scope)),
            (ShareForm::Page, ShareContent::Lines(scope)) => ExportForm::Format(ShareFormat::Page(scope)),
            (ShareForm::Text, ShareContent::Lines(scope)) => ExportForm::Text(scope, TEXT_CHARS),
        });
    }

    fn request(self, form: ExportForm) {
        let Some(log) = self.log.get_untracked() else { return };
        let is_to_source = self.content.get_untracked() == ShareContent::Address;
        let origin = if is_to_source { log.origin.clone() } else { Origin::File(log.fingerprint.clone()) };
        let (view, at, host) = untrack(|| (self.pane.view.get(), self.pane.top_key(), self.host.get()));
        let base = if site::is_local() && !host.is_empty() { host } else { site::address() };
        let request = ExportRequest {
            link: Link { origin, count: log.count, ..log.link(view, at) },
            form,
            masking: Masking {
                values: self.bundle.secrets.read_value().iter().cloned().collect(),
                ..self.masking.get_untracked()
            },
            base,
        };
        let mut pending = self.pending.write_value();
        (pending.ticket, pending.parts) = (pending.ticket + 1, Vec::new());
        let bundle_percent = untrack(|| self.bundle.percent_read());
        self.status.set(ShareStatus::Working { percent: bundle_percent.unwrap_or(0) });
        self.outcome.set("");
        pending.after_bundle = bundle_percent.map(|_| request.form.clone());
        match bundle_percent {
            Some(_) => self.bundle.pause(false),
            None => self.worker.send(Request::Share { ticket: pending.ticket, request: request.into() }),
        }
    }

    /// Goes on with an export that waits for the bundle, whenever more of that has been read.
    pub(super) fn follow_bundle(self) {
        let percent = Memo::new(move |_| self.bundle.percent_read());
        Effect::new(move || {
            // A memo that is only tracked is never computed, and so never changes.
            percent.with(|_| {});
            let waiting = self.pending.write_value().after_bundle.take();
            waiting.into_iter().for_each(|form| self.request(form));
        });
    }

    pub(super) fn on_reply(self, ticket: u32, reply: ShareReply) {
        if ticket != self.pending.read_value().ticket {
            return;
        }
        match reply {
            ShareReply::Working { percent } => self.status.set(ShareStatus::Working { percent }),
            ShareReply::Part(text) => self.pending.write_value().parts.push(dom::text_blob(&text)),
            ShareReply::Done(output) => {
                let output = Arc::new(output);
                self.latest.set(Some(output.clone()));
                self.status.set(ShareStatus::Ready(output.clone()));
                self.complete_delivery(&output);
            }
            ShareReply::Failed(reason) => {
                match self.smaller_choice().filter(|_| self.pending.read_value().is_automatic) {
                    Some(content) => {
                        self.content.set(content);
                        self.request_output();
                    }
                    None if self.is_open.get_untracked() => {
                        self.pending.write_value().delivery = None;
                        self.status.set(ShareStatus::Failed(reason));
                    }
                    None => {
                        self.close();
                        self.pane.announce(reason);
                    }
                }
            }
        }
    }

    /// What to try when the output is too large.
    fn smaller_choice(self) -> Option<ShareContent> {
        match (self.form.get_untracked(), self.content.get_untracked()) {
            (ShareForm::Page, ShareContent::Lines(ShareScope::Whole)) => Some(ShareContent::Lines(ShareScope::Folded)),
            (ShareForm::Link, ShareContent::Lines(_)) => Some(ShareContent::Fitted(self.destination.get_untracked())),
            _ => None,
        }
    }
}
