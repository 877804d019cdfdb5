//! A value that changed between two printings of a document.

use logpleat_model::{LineNo, Millis};

use crate::{
    analysis::{
        finding::{Candidate, Facts, FindingContext, candidate::ChangeFacts, limits::changed::*},
        fold::{Block, DocumentChange},
    },
    read::text::english,
};

/// Keys whose values differ between any two printings.
const VOLATILE: &str = "time timestamp date at generation resourceVersion revision elapsed duration age uptime count";

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let propose = |document: &Block| {
        let difference =
            document.difference.as_ref().filter(|difference| difference.count as usize == difference.changes.len())?;
        let changes: Vec<&DocumentChange> =
            difference.changes.iter().filter(|change| !english::key_ends_in(&change.path, VOLATILE)).collect();
        // With another name, it is another object of the same kind.
        if changes.len() > MAX_DIFFERENCES
            || changes
                .iter()
                .any(|change| english::names_object(&change.path) || english::key_ends_in(&change.path, "uid uuid"))
        {
            return None;
        }
        let (path, before, after) =
            changes.iter().find_map(|change| Some((&change.path, change.before.as_ref()?, change.after.as_ref()?)))?;
        let lead = trouble_after(context, after.0);
        let facts = Facts::Changed(ChangeFacts {
            path: path.clone(),
            before: before.1.clone(),
            after: after.1.clone(),
            line: after.0,
            differences: difference.count,
            document_lines: document.lines(),
            lead,
        });
        let lines = changes.iter().flat_map(|change| [&change.after, &change.before]).flatten().map(|side| side.0);
        Some((
            path.clone(),
            Candidate::new(facts, lines).with("changed", true).with("changed-before-trouble", lead.is_some()),
        ))
    };
    let all: Vec<(String, Candidate)> = context.blocks.iter().filter_map(propose).collect();
    // A value that changes all the time is a reading, not a setting.
    let is_rare: Vec<bool> =
        all.iter().map(|(path, _)| all.iter().filter(|other| other.0 == *path).nth(2).is_none()).collect();
    all.into_iter()
        .zip(is_rare)
        .filter(|(_, is_rare)| *is_rare)
        .map(|((_, candidate), _)| candidate)
        .take(MAX_FINDINGS)
        .collect()
}

/// Returns how long after `line` lasting trouble begins, and where, if that is soon.
fn trouble_after(context: &FindingContext, line: LineNo) -> Option<(Millis, LineNo)> {
    let later = context.errors.all.iter().filter(|group| (line..=line + NEAR_LINES).contains(&group.first));
    let first = later.filter(|group| group.count >= MIN_LASTING_RECORDS).map(|group| group.first).next()?;
    Some((context.log.time_between(line, first).filter(|&lead| lead <= NEAR_TIME)?, first))
}
