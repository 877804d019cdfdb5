//! A message that takes over the log.

use logpleat_model::{FindingKind, Level, wording};

use super::{Proposal, Scene, scene::facts};
use crate::{pattern::PatternId, text::sense};

const MIN_LINES: u32 = 100;
/// In a hundred lines: for a warning or a complaint, and for any other message.
const MIN_SHARES: (u64, u64) = (15, 70);

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let records: u32 = scene.patterns.all.iter().map(|pattern| pattern.count).sum();
    let propose = |(id, pattern): (PatternId, &crate::pattern::Pattern)| {
        let share = u64::from(pattern.count) * 100 / u64::from(records);
        let is_trouble = pattern.level >= Some(Level::Warn) || sense::complains(scene.example(pattern.first));
        let beats = &scene.courses.get(id as usize)?.beats;
        // An ordinary message is the log's daily work, unless it comes all at once.
        let is_sudden = beats.times().zip(scene.times).is_some_and(|(own, all)| (own.1 - own.0) * 10 < all.1 - all.0);
        let is_flood = if is_trouble { share >= MIN_SHARES.0 } else { share >= MIN_SHARES.1 && is_sudden };
        if !is_flood
            || pattern.count < MIN_LINES
            || pattern.level >= Some(Level::Error)
            || scene.index.shapes.get(pattern.shape).is_overflow
        {
            return None;
        }
        let noun = if pattern.level == Some(Level::Warn) { "warning" } else { "message" };
        let headline = format!(
            "One {noun} is {} of {}",
            wording::number(pattern.count),
            wording::count(scene.index.columns.len(), "line")
        );
        let until = if scene.lasts_to_the_end(id) {
            Some("to the end of the log".to_owned())
        } else {
            scene.over(pattern.first, pattern.last)
        };
        let detail = facts([
            Some(scene.quote_pattern(id)),
            beats.rhythm().map(wording::rhythm),
            Some(format!("from {}", scene.when(pattern.first))),
            until,
        ]);
        let lines = scene.patterns.lines(scene.index, id).take(2).chain([pattern.last]);
        Some(Proposal::new(FindingKind::Flood, 30 + share as u32 / 2, headline, detail, lines).about([id]))
    };
    scene.patterns.iter().take(4).filter_map(propose).collect()
}
