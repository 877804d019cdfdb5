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

/// What the Share dialog can make. The first two are main actions only.
#[derive(Clone, Copy, PartialEq)]
pub enum ShareForm {
    Comment,
    FittedLink,
    WholeLogLink,
    ExcerptLink,
    SourceLink,
    ViewOnlyLink,
    HtmlFile,
    Summary,
    Text,
    Lines,
}

impl ShareForm {
    pub fn is_link(self) -> bool {
        matches!(
            self,
            Self::FittedLink | Self::WholeLogLink | Self::ExcerptLink | Self::SourceLink | Self::ViewOnlyLink
        )
    }

    /// The label of the form's button among the main actions.
    pub fn main_action(self) -> &'static str {
        if self == Self::HtmlFile { "Save page" } else { self.action() }
    }

    pub fn action(self) -> &'static str {
        match self {
            Self::Comment => "Copy bug comment",
            Self::HtmlFile => "Download the HTML file",
            Self::Lines => "Download the lines",
            Self::Text => "Copy as text",
            Self::Summary => "Copy summary",
            _ => "Copy link",
        }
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
    pub shows_more: RwSignal<bool>,
    pub destination: Memo<Destination>,
    /// Says that the output was copied or saved, or why not.
    pub outcome: RwSignal<&'static str>,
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
            shows_more: RwSignal::new(false),
            destination: Memo::new(move |_| {
                storage.read::<ChosenDestination>(&Item::named(DESTINATION_ITEM)).0.unwrap_or_default()
            }),
            outcome: RwSignal::new(""),
            form: RwSignal::new(ShareForm::Comment),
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
            ShareForm::ExcerptLink => vec![selection, filtered, folded, Some(ShareScope::Chat)],
            ShareForm::HtmlFile => vec![whole, selection, filtered, folded],
            ShareForm::Text => vec![folded, selection, filtered],
            ShareForm::Lines => vec![filtered, selection, whole],
            _ => vec![whole],
        };
        choices.into_iter().flatten().collect()
    }

    /// Opens the dialog on the bug comment.
    pub fn open(self) {
        self.latest.set(None);
        self.is_open.set(true);
        self.show_more(false);
    }

    /// Switches between the main actions and the list of all forms.
    pub fn show_more(self, shows_more: bool) {
        self.shows_more.set(shows_more);
        let is_only_new = self.pane.view.read_untracked().filter.only_new;
        self.choose(match (shows_more, is_only_new) {
            (false, _) => ShareForm::Comment,
            // A link cannot hold the good run, so the lines that are new in this run can be shared only as an excerpt.
            (true, true) => ShareForm::ExcerptLink,
            _ if self.has_source() => ShareForm::SourceLink,
            _ => ShareForm::WholeLogLink,
        });
        self.pending.write_value().is_automatic = shows_more;
    }

    /// Carries out one of the main actions. It must be called during the user's click.
    pub fn send(self, form: ShareForm) {
        if self.form.get_untracked() != form {
            self.choose(form);
        }
        self.pending.write_value().is_automatic = form == ShareForm::HtmlFile;
        self.deliver();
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
    }

    pub fn choose(self, form: ShareForm) {
        self.form.set(form);
        self.choose_scope(self.scopes(form)[0]);
    }

    pub fn choose_scope(self, scope: ShareScope) {
        self.pending.write_value().delivery = None;
        self.scope.set(scope);
        self.pending.write_value().is_automatic = false;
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
        let (scope, destination) = (self.scope.get_untracked(), self.destination.get_untracked());
        self.request(ExportForm::Format(match self.form.get_untracked() {
            ShareForm::Comment => return self.request(ExportForm::Comment(destination, destination.comment_limit())),
            ShareForm::FittedLink => return self.request(ExportForm::FittedLink(destination)),
            ShareForm::WholeLogLink | ShareForm::ExcerptLink => ShareFormat::Link(scope),
            ShareForm::SourceLink | ShareForm::ViewOnlyLink => ShareFormat::Pointer,
            ShareForm::HtmlFile => ShareFormat::Page(scope),
            ShareForm::Text => return self.request(ExportForm::Text(scope, TEXT_CHARS)),
            ShareForm::Summary => ShareFormat::Summary,
            ShareForm::Lines => ShareFormat::Lines(scope),
        }));
    }

    fn request(self, form: ExportForm) {
        let Some(log) = self.log.get_untracked() else { return };
        let is_to_source = self.form.get_untracked() == ShareForm::SourceLink;
        let origin = if is_to_source { log.origin.clone() } else { Origin::File(log.fingerprint.clone()) };
        let (view, at, host) = untrack(|| (self.pane.view.get(), self.pane.top_key(), self.host.get()));
        let base = if site::is_local() && !host.is_empty() { host } else { site::address() };
        let request = ExportRequest {
            link: Link { origin, ..log.link(view, at) },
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
                    Some((form, scope)) => {
                        self.form.set(form);
                        self.scope.set(scope);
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
    fn smaller_choice(self) -> Option<(ShareForm, ShareScope)> {
        match (self.form.get_untracked(), self.scope.get_untracked()) {
            (ShareForm::HtmlFile, ShareScope::Whole) => Some((ShareForm::HtmlFile, ShareScope::Folded)),
            (ShareForm::HtmlFile, _) | (_, ShareScope::Chat) => None,
            (ShareForm::ExcerptLink, _) => Some((ShareForm::ExcerptLink, ShareScope::Chat)),
            _ => Some((ShareForm::ExcerptLink, self.scopes(ShareForm::ExcerptLink)[0])),
        }
    }
}
