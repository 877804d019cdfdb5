//! Messages for the user, each with an optional button.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Link, Origin, format};

/// The page shows one notice at a time. A new notice replaces the old one.
#[derive(Clone, Copy, Default)]
pub struct NoticeState {
    pub current: RwSignal<Option<Notice>>,
}

impl NoticeState {
    pub fn show(self, text: String) {
        self.current.set(Some(Notice { text, action: None }));
    }

    /// Adds to the notice that is shown, as when a reload has lost several things.
    pub fn add(self, text: String) {
        self.current.update(|current| match current {
            Some(notice) => notice.text = format!("{} {text}", notice.text),
            None => *current = Some(Notice { text, action: None }),
        });
    }

    pub fn show_with_action(self, text: String, action: NoticeAction) {
        self.current.set(Some(Notice { text, action: Some(action) }));
    }

    pub fn show_open_error(self, name: &str, reason: &str) {
        self.show(format!("Could not open “{name}”. {reason}"));
    }

    pub fn clear(self) {
        self.current.set(None);
    }
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub action: Option<NoticeAction>,
}

#[derive(Clone, PartialEq)]
pub enum NoticeAction {
    /// Fetch the log that this link names.
    Fetch(Arc<Link>),
    /// Fetch it again, after a failure that may pass.
    Retry(Arc<Link>),
    /// Open this address in a new tab, to download the log there.
    Visit(String),
    /// Read this link's file again by its handle, which needs a click.
    Reopen(Arc<Link>),
    /// Show this link's view, though it was made for another log.
    ApplyView(Arc<Link>),
    /// Go back from a good run to the log that it was compared with.
    ReturnToComparison,
}

impl Notice {
    /// For example, `“build.log” (120 KB)`.
    pub fn describe_linked_log(link: &Link) -> String {
        let size = match &link.origin {
            Origin::File(fingerprint) | Origin::Url { fingerprint: Some(fingerprint), .. } => {
                format!(" ({})", format::size(fingerprint.size))
            }
            _ => String::new(),
        };
        if link.name.is_empty() { format!("the log{size}") } else { format!("“{}”{size}", link.name) }
    }

    pub(super) fn other_file(link: Arc<Link>) -> Self {
        let wanted = Self::describe_linked_log(&link);
        let text = format!("This is not the log that the link was made for. Drop {wanted} to see the shared view.");
        Self { text, action: Some(NoticeAction::ApplyView(link)) }
    }

    pub(super) fn log_changed(old_size: u64, new_size: u64) -> Self {
        let (old_size, new_size) = (format::size(old_size), format::size(new_size));
        let sizes =
            if old_size == new_size { String::new() } else { format!(" (it was {old_size}, and is {new_size})") };
        let text = format!(
            "The log at this address has changed since the link was made{sizes}. The sender may have seen other lines here."
        );
        Self { text, action: None }
    }
}
