//! A value that changed between two printings of a document.

use logpleat_model::{FindingKind, wording};

use super::{Proposal, Scene, scene::quote};
use crate::{pattern::Change, text::sense};

const MAX_CHANGES: usize = 3;
const MAX_FINDINGS: usize = 2;
/// These differ between any two printings.
const VOLATILE: &str = "time timestamp date at generation resourceVersion revision elapsed duration age uptime count";

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let propose = |fold: &crate::pattern::Fold| {
        let difference =
            fold.difference.as_ref().filter(|difference| difference.count as usize == difference.changes.len())?;
        let changes: Vec<&Change> =
            difference.changes.iter().filter(|change| !sense::key_ends_in(&change.path, VOLATILE)).collect();
        // With another name, it is another object of the same kind.
        if changes.len() > MAX_CHANGES
            || changes
                .iter()
                .any(|change| sense::names_object(&change.path) || sense::key_ends_in(&change.path, "uid uuid"))
        {
            return None;
        }
        let (path, before, after) =
            changes.iter().find_map(|change| Some((&change.path, change.before.as_ref()?, change.after.as_ref()?)))?;
        let headline = format!(
            "{} changed from {} to {} at {}",
            quote(path),
            quote(&before.1),
            quote(&after.1),
            scene.when(after.0)
        );
        let which = if difference.count == 1 {
            "the only difference".to_owned()
        } else {
            format!("one of {} differences", difference.count)
        };
        let detail = format!("{which} between two printings of a document of {}", wording::count(fold.lines(), "line"));
        let lines = changes.iter().flat_map(|change| [&change.after, &change.before]).flatten().map(|side| side.0);
        Some((path.clone(), Proposal::new(FindingKind::Changed, 60, headline, detail, lines)))
    };
    let all: Vec<(String, Proposal)> = scene.folds.iter().filter_map(propose).collect();
    // A value that changes all the time is a reading, not a setting.
    let is_rare: Vec<bool> =
        all.iter().map(|(path, _)| all.iter().filter(|other| other.0 == *path).nth(2).is_none()).collect();
    all.into_iter()
        .zip(is_rare)
        .filter(|(_, is_rare)| *is_rare)
        .map(|((_, proposal), _)| proposal)
        .take(MAX_FINDINGS)
        .collect()
}
