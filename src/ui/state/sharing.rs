//! The Share dialog's state: the user's choices, and the output that the worker made for them.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, Masking, Origin, Request, ShareFormat, ShareOutput, ShareReply, ShareRequest, ShareScope};
use web_sys::Blob;

use super::{BrowserStorage, OpenLog, Pane};
use crate::{dom, site, worker_handle::WorkerHandle};

/// The choices down the side of the Share dialog.
#[derive(Clone, Copy, PartialEq)]
pub enum ShareForm {
    WholeLogLink,
    ExcerptLink,
    SourceLink,
    ViewOnlyLink,
    HtmlFile,
    Summary,
    Markdown,
    Text,
}

impl ShareForm {
    pub fn is_link(self) -> bool {
        matches!(self, Self::WholeLogLink | Self::ExcerptLink | Self::SourceLink | Self::ViewOnlyLink)
    }

    pub fn has_lines(self) -> bool {
        !matches!(self, Self::SourceLink | Self::ViewOnlyLink)
    }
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
}

#[derive(Clone, Copy)]
pub struct ShareState {
    worker: WorkerHandle,
    log: RwSignal<Option<Arc<OpenLog>>>,
    pane: Pane,
    pending: StoredValue<PendingShare, LocalStorage>,
    pub is_open: RwSignal<bool>,
    pub form: RwSignal<ShareForm>,
    pub scope: RwSignal<ShareScope>,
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
        storage: BrowserStorage,
    ) -> Self {
        Self {
            worker,
            log,
            pane,
            pending: StoredValue::new_local(PendingShare::default()),
            is_open: RwSignal::new(false),
            form: RwSignal::new(ShareForm::WholeLogLink),
            scope: RwSignal::new(ShareScope::Whole),
            masking: RwSignal::new(Masking::default()),
            storage,
            host: Memo::new(move |_| storage.settings.read().host.clone()),
            status: RwSignal::new(ShareStatus::Working { percent: 0 }),
            latest: RwSignal::new(None),
        }
    }

    /// Whether the log was fetched from a URL.
    pub fn has_source(self) -> bool {
        self.log.read_untracked().as_ref().is_some_and(|log| matches!(log.origin, Origin::Url { .. }))
    }

    /// The scopes that `form` offers for the current view, with the default first.
    pub fn scopes(self, form: ShareForm) -> Vec<ShareScope> {
        let view = self.pane.view.read_untracked();
        let selection = view.selection.map(|_| ShareScope::Selection);
        let filtered = view.is_filtered().then_some(ShareScope::Filtered);
        let (whole, folded) = (Some(ShareScope::Whole), Some(ShareScope::Folded));
        let choices = match form {
            ShareForm::WholeLogLink | ShareForm::SourceLink | ShareForm::ViewOnlyLink | ShareForm::Summary => {
                vec![whole]
            }
            ShareForm::ExcerptLink => vec![selection, filtered, folded, Some(ShareScope::Chat)],
            ShareForm::HtmlFile => vec![whole, selection, filtered, folded],
            ShareForm::Markdown => vec![selection, folded, filtered],
            ShareForm::Text => vec![filtered, selection, whole],
        };
        choices.into_iter().flatten().collect()
    }

    pub fn open(self) {
        self.latest.set(None);
        self.is_open.set(true);
        // A link cannot hold the good run, so the lines that are new in this run can be shared only as an excerpt.
        let is_only_new = self.pane.view.read_untracked().filter.only_new;
        self.choose(if is_only_new {
            ShareForm::ExcerptLink
        } else if self.has_source() {
            ShareForm::SourceLink
        } else {
            ShareForm::WholeLogLink
        });
        self.pending.write_value().is_automatic = true;
    }

    pub fn open_summary(self) {
        self.latest.set(None);
        self.is_open.set(true);
        self.choose(ShareForm::Summary);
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
    }

    pub fn choose(self, form: ShareForm) {
        self.form.set(form);
        self.choose_scope(self.scopes(form)[0]);
    }

    pub fn choose_scope(self, scope: ShareScope) {
        self.scope.set(scope);
        self.pending.write_value().is_automatic = false;
        self.request_output();
    }

    pub fn edit_masking(self, edit: impl FnOnce(&mut Masking)) {
        self.masking.update(edit);
        self.pending.write_value().is_automatic = false;
        self.request_output();
    }

    /// Returns whether the browser stored the address.
    pub fn set_host(self, host: String) -> bool {
        let is_saved = self.storage.change(|settings| settings.host = host);
        self.request_output();
        is_saved
    }

    fn request_output(self) {
        let Some(log) = self.log.get_untracked() else { return };
        let (form, scope) = (self.form.get_untracked(), self.scope.get_untracked());
        let share_format = match form {
            ShareForm::WholeLogLink | ShareForm::ExcerptLink => ShareFormat::Link(scope),
            ShareForm::SourceLink | ShareForm::ViewOnlyLink => ShareFormat::Pointer,
            ShareForm::HtmlFile => ShareFormat::Page(scope),
            ShareForm::Markdown => ShareFormat::Markdown(scope),
            ShareForm::Summary => ShareFormat::Summary,
            ShareForm::Text => ShareFormat::Text(scope),
        };
        let origin =
            if form == ShareForm::SourceLink { log.origin.clone() } else { Origin::File(log.fingerprint.clone()) };
        let (view, at) = untrack(|| (self.pane.view.get(), self.pane.top_key()));
        let link = Link { origin, ..log.link(view, at) };
        let host = self.host.get_untracked();
        let request = ShareRequest {
            link,
            product: share_format,
            masking: self.masking.get_untracked(),
            base: if site::is_local() && !host.is_empty() { host } else { site::address() },
        };
        let mut pending = self.pending.write_value();
        (pending.ticket, pending.parts) = (pending.ticket + 1, Vec::new());
        self.status.set(ShareStatus::Working { percent: 0 });
        self.worker.send(Request::Share { ticket: pending.ticket, request: Box::new(request) });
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
                self.status.set(ShareStatus::Ready(output));
            }
            ShareReply::Failed(_)
                if self.pending.read_value().is_automatic && self.scope.get_untracked() != ShareScope::Chat =>
            {
                let is_first = self.form.get_untracked() != ShareForm::ExcerptLink;
                self.form.set(ShareForm::ExcerptLink);
                self.scope.set(if is_first { self.scopes(ShareForm::ExcerptLink)[0] } else { ShareScope::Chat });
                self.request_output();
            }
            ShareReply::Failed(reason) => self.status.set(ShareStatus::Failed(reason)),
        }
    }

    /// The whole text of an output that arrived in parts.
    pub fn parts(self, output: &ShareOutput) -> Vec<Blob> {
        self.pending.read_value().parts.iter().cloned().chain([dom::text_blob(&output.text)]).collect()
    }
}
