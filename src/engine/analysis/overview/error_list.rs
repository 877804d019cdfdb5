//! Fills in the overview's list of errors by root cause.

use std::cmp::Reverse;

use logpleat_model::{Overview, SortOn};

use crate::{
    analysis::{
        errors::{ErrorGroup, ErrorGroups},
        pattern::template_of,
    },
    read::{capacity, index::Index, text},
};

const MAX_LISTED: usize = 300;
const MAX_TEXT_BYTES: usize = 300;

pub fn fill(overview: &mut Overview, index: &Index, errors: &ErrorGroups, has_clock: bool) {
    let mut groups: Vec<&ErrorGroup> = errors.all.iter().filter(|group| group.is_error()).collect();
    overview.error_groups = groups.len() as u32;
    capacity::retain(&mut groups, MAX_LISTED, |group| group.claim());
    // Lines that are read in order share their reads.
    groups.sort_on(|group| group.first);
    let mut reader = index.reader();
    let describe = |group: &&ErrorGroup| {
        let frame = group.trace.as_ref().and_then(|trace| trace.own_frames.first().copied());
        let frame = frame.and_then(|line| {
            reader.with_record(line, |record| text::shorten(record.plain_message().trim(), MAX_TEXT_BYTES)).ok()
        });
        let title = text::shorten(&group.title(&mut reader), MAX_TEXT_BYTES);
        logpleat_model::ErrorGroup {
            template: template_of(&title, &[]),
            title,
            frame,
            count: group.count,
            first: group.first,
            last: group.last,
            times: if has_clock { group.gaps.times() } else { None },
            sparkline: group.sparkline.to_vec(),
            is_ongoing: group.is_ongoing(index),
        }
    };
    overview.errors = groups.iter().map(describe).collect();
    overview.errors.sort_on(|group| Reverse(group.count));
}
