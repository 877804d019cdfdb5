//! What the reader needs to be told, and what they can do about it.

use std::sync::Arc;

use logpleat_model::{Link, Origin, format};

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    pub action: Option<Action>,
}

#[derive(Clone, PartialEq)]
pub enum Action {
    /// Fetch the log that this link names.
    Fetch(Arc<Link>),
    /// Open this address in a new tab, to download the log there.
    Visit(String),
    /// Show this link's view, though it was made for another log.
    ApplyView(Arc<Link>),
}

impl Notice {
    /// `“build.log” (120 KB)`
    pub fn wanted_file(link: &Link) -> String {
        let size = match &link.origin {
            Origin::File(print) | Origin::Url { fingerprint: Some(print), .. } => {
                format!(" ({})", format::size(print.size))
            }
            _ => String::new(),
        };
        if link.name.is_empty() { format!("the log{size}") } else { format!("“{}”{size}", link.name) }
    }

    pub(super) fn other_file(link: Arc<Link>) -> Self {
        let wanted = Self::wanted_file(&link);
        let text = format!("This is not the log that the link was made for. Drop {wanted} to see the shared view.");
        Self { text, action: Some(Action::ApplyView(link)) }
    }

    pub(super) fn changed(then: u64, now: u64) -> Self {
        let (then, now) = (format::size(then), format::size(now));
        let sizes = if then == now { String::new() } else { format!(" (it was {then}, and is {now})") };
        let text = format!(
            "The log at this address has changed since the link was made{sizes}. The sender may have seen other lines here."
        );
        Self { text, action: None }
    }
}
