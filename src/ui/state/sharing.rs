//! The Share dialog's state: what is chosen, and what the worker made of it.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, Masking, Origin, Request, ShareFormat, ShareOutput, ShareReply, ShareRequest, ShareScope};
use web_sys::Blob;

use super::{OpenLog, Pane, Storage};
use crate::{dom, site, worker_link::Line};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Whole,
    Excerpt,
    Source,
    ViewOnly,
    Page,
    Summary,
    Markdown,
    Text,
}

impl Form {
    pub fn is_link(self) -> bool {
        matches!(self, Self::Whole | Self::Excerpt | Self::Source | Self::ViewOnly)
    }

    pub fn has_lines(self) -> bool {
        !matches!(self, Self::Source | Self::ViewOnly)
    }
}

#[derive(Clone, PartialEq)]
pub enum Outcome {
    Working { percent: u8 },
    Ready(Arc<ShareOutput>),
    Failed(String),
}

#[derive(Default)]
struct Job {
    ticket: u32,
    /// The reader has chosen nothing yet, so what does not fit gives way to the next best.
    is_automatic: bool,
    parts: Vec<Blob>,
}

#[derive(Clone, Copy)]
pub struct Sharing {
    line: Line,
    log: RwSignal<Option<Arc<OpenLog>>>,
    pane: Pane,
    job: StoredValue<Job, LocalStorage>,
    pub is_open: RwSignal<bool>,
    pub form: RwSignal<Form>,
    pub extent: RwSignal<ShareScope>,
    pub masking: RwSignal<Masking>,
    storage: Storage,
    /// The hosted address that the reader has set, if any.
    pub host: Memo<String>,
    pub outcome: RwSignal<Outcome>,
    /// The last result, which stays in sight while the next is made.
    pub latest: RwSignal<Option<Arc<ShareOutput>>>,
}

impl Sharing {
    pub(super) fn new(line: Line, log: RwSignal<Option<Arc<OpenLog>>>, pane: Pane, storage: Storage) -> Self {
        Self {
            line,
            log,
            pane,
            job: StoredValue::new_local(Job::default()),
            is_open: RwSignal::new(false),
            form: RwSignal::new(Form::Whole),
            extent: RwSignal::new(ShareScope::Whole),
            masking: RwSignal::new(Masking::default()),
            storage,
            host: Memo::new(move |_| storage.settings.read().host.clone()),
            outcome: RwSignal::new(Outcome::Working { percent: 0 }),
            latest: RwSignal::new(None),
        }
    }

    pub fn has_source(self) -> bool {
        self.log.read_untracked().as_ref().is_some_and(|log| matches!(log.origin, Origin::Url { .. }))
    }

    /// What a form may hold of this view, the likeliest first.
    pub fn extents(self, form: Form) -> Vec<ShareScope> {
        let view = self.pane.view.read_untracked();
        let selection = view.selection.map(|_| ShareScope::Selection);
        let filtered = view.is_filtered().then_some(ShareScope::Filtered);
        let (whole, folded) = (Some(ShareScope::Whole), Some(ShareScope::Folded));
        let choices = match form {
            Form::Whole | Form::Source | Form::ViewOnly | Form::Summary => vec![whole],
            Form::Excerpt => vec![selection, filtered, folded, Some(ShareScope::Chat)],
            Form::Page => vec![whole, selection, filtered, folded],
            Form::Markdown => vec![selection, folded, filtered],
            Form::Text => vec![filtered, selection, whole],
        };
        choices.into_iter().flatten().collect()
    }

    pub fn open(self) {
        self.latest.set(None);
        self.is_open.set(true);
        // A link cannot hold the good run, so what is new in this one can travel only as an excerpt.
        let is_only_new = self.pane.view.read_untracked().filter.only_new;
        self.choose(if is_only_new {
            Form::Excerpt
        } else if self.has_source() {
            Form::Source
        } else {
            Form::Whole
        });
        self.job.write_value().is_automatic = true;
    }

    pub fn open_summary(self) {
        self.latest.set(None);
        self.is_open.set(true);
        self.choose(Form::Summary);
    }

    pub fn close(self) {
        self.is_open.set(false);
        self.job.update_value(|job| *job = Job { ticket: job.ticket + 1, ..Job::default() });
        self.line.send(&Request::StopSharing);
    }

    /// A value that was fit to show in one log need not be in the next.
    pub(super) fn forget(self) {
        self.close();
        self.masking.write().kept.clear();
    }

    pub fn choose(self, form: Form) {
        self.form.set(form);
        self.choose_extent(self.extents(form)[0]);
    }

    pub fn choose_extent(self, extent: ShareScope) {
        self.extent.set(extent);
        self.job.write_value().is_automatic = false;
        self.make();
    }

    pub fn mask(self, edit: impl FnOnce(&mut Masking)) {
        self.masking.update(edit);
        self.job.write_value().is_automatic = false;
        self.make();
    }

    /// Says whether the browser will remember it.
    pub fn set_host(self, host: String) -> bool {
        let is_saved = self.storage.change(|settings| settings.host = host);
        self.make();
        is_saved
    }

    fn make(self) {
        let Some(log) = self.log.get_untracked() else { return };
        let (form, extent) = (self.form.get_untracked(), self.extent.get_untracked());
        let product = match form {
            Form::Whole | Form::Excerpt => ShareFormat::Link(extent),
            Form::Source | Form::ViewOnly => ShareFormat::Pointer,
            Form::Page => ShareFormat::Page(extent),
            Form::Markdown => ShareFormat::Markdown(extent),
            Form::Summary => ShareFormat::Summary,
            Form::Text => ShareFormat::Text(extent),
        };
        let origin = if form == Form::Source { log.origin.clone() } else { Origin::File(log.fingerprint.clone()) };
        let (view, at) = untrack(|| (self.pane.view.get(), self.pane.place()));
        let link = Link { origin, ..log.link(view, at) };
        let base = Some(self.host.get_untracked()).filter(|host| site::is_local() && !host.is_empty());
        let request = ShareRequest {
            link,
            product,
            masking: self.masking.get_untracked(),
            base: base.unwrap_or_else(site::address),
        };
        let mut job = self.job.write_value();
        (job.ticket, job.parts) = (job.ticket + 1, Vec::new());
        self.outcome.set(Outcome::Working { percent: 0 });
        self.line.send(&Request::Share { ticket: job.ticket, request: Box::new(request) });
    }

    pub(super) fn receive(self, ticket: u32, reply: ShareReply) {
        if ticket != self.job.read_value().ticket {
            return;
        }
        match reply {
            ShareReply::Working { percent } => self.outcome.set(Outcome::Working { percent }),
            ShareReply::Part(text) => self.job.write_value().parts.push(dom::text_blob(&text)),
            ShareReply::Done(shared) => {
                let shared = Arc::new(shared);
                self.latest.set(Some(shared.clone()));
                self.outcome.set(Outcome::Ready(shared));
            }
            ShareReply::Failed(_)
                if self.job.read_value().is_automatic && self.extent.get_untracked() != ShareScope::Chat =>
            {
                let is_first = self.form.get_untracked() != Form::Excerpt;
                self.form.set(Form::Excerpt);
                self.extent.set(if is_first { self.extents(Form::Excerpt)[0] } else { ShareScope::Chat });
                self.make();
            }
            ShareReply::Failed(reason) => self.outcome.set(Outcome::Failed(reason)),
        }
    }

    /// All of a text that came in parts.
    pub fn parts(self, shared: &ShareOutput) -> Vec<Blob> {
        self.job.read_value().parts.iter().cloned().chain([dom::text_blob(&shared.text)]).collect()
    }
}
