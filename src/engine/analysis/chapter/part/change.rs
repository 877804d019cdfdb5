//! Makes a part of each change that can be named: by trouble that keeps coming, or else by its first line.

use foldhash::HashMap;
use logpleat_model::{LineNo, SortOn};

use super::{Part, PartFinder, SAME_PLACE_LINES, title::without_changes};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        message::Message,
    },
    read::text,
};

/// The least probability of a change that is named by a warning, and of one that is named by its first line.
const MIN_WARNING: f32 = 0.12;
const MIN_FIRST_LINE: f32 = 0.2;
/// From this probability on, less of a message is enough to name a change.
const MIN_SURE: f32 = 0.25;
/// A part that is named by its first line needs this many lines, and one part in so many of its run.
/// As many must come before it, and a run with fewer than [`MIN_RUN_LINES`] is read at a glance.
const MIN_LINES: LineNo = 8;
const MIN_RUN_LINES: LineNo = 50;
const RUN_DIVISOR: LineNo = 300;
/// Its first line with words is among this many records.
const HEAD_RECORDS: usize = 3;
/// An episode may go on past another that has less than one part in so many of its lines so far.
const BRIEF_DIVISOR: LineNo = 4;
/// Titles read alike if this many first bytes do.
const ALIKE_BYTES: usize = 24;

impl<'a> PartFinder<'a> {
    /// Adds to the `parts` of `run`, which stay in order.
    #[inline(never)]
    pub(super) fn name_changes(&self, run: &Run, mut changes: Vec<Part<'a>>, parts: &mut Vec<Part<'a>>) {
        changes.sort_on(|change| !change.probability.to_bits());
        // Failures come first, so that no lesser change cuts one short.
        for is_last_pass in [false, true] {
            changes.retain(|change| {
                let part = match self.episode(run, change, parts) {
                    None if is_last_pass => self.by_first_line(run, change, parts),
                    part => part.filter(|part| is_last_pass || part.theme.is_some_and(|theme| theme.is_failure)),
                };
                let Some(part) = part else { return true };
                parts.insert(parts.partition_point(|other| other.start <= part.start), part);
                false
            });
        }
        // An episode inside one of the same title adds nothing.
        let mut reach = HashMap::default();
        parts.retain(|part| {
            let Some(theme) = part.theme else { return true };
            let end = reach.entry(text::hash(0, part.title.as_bytes())).or_insert(0);
            std::mem::replace(end, theme.end.max(*end)) < theme.end
        });
        parts.dedup_by(|later, earlier| {
            let (Some(next), Some(theme)) = (later.theme, &mut earlier.theme) else { return false };
            let reads_alike = text::head(&earlier.title, ALIKE_BYTES) == text::head(&later.title, ALIKE_BYTES);
            if next.end < theme.last {
                return false;
            }
            let goes_on = (reads_alike || theme.topic == next.topic) && theme.is_soon_followed_by(&next, self.index);
            if self.is_sequel(theme, &next) {
                theme.end = next.end;
                return true;
            }
            if goes_on {
                theme.extend(&next);
                earlier.title = match theme.topic == next.topic {
                    true => self.title_of_trouble(theme.first, theme.last).unwrap_or(earlier.title.clone()),
                    false => without_changes(&earlier.title, Some(&later.title)),
                };
            }
            goes_on
        });
    }

    /// The episode that begins at a change. `parts` are the phases, the steps and the likelier episodes.
    fn episode(&self, run: &Run, change: &Part<'a>, parts: &[Part]) -> Option<Part<'a>> {
        let later = &parts[parts.partition_point(|part| part.start <= change.start + SAME_PLACE_LINES)..];
        let is_brief = |next: &Part| {
            next.theme.is_some_and(|own| BRIEF_DIVISOR * (own.end - next.start) < next.start - change.start)
        };
        let next = later.iter().find(|next| next.kind != ChapterKind::Step && !is_brief(next));
        let themes = self.themes(run, change.start, self.end_before(run, change, next), change.probability >= MIN_SURE);
        let mut themes = themes.into_iter().filter(|theme| theme.is_failure || change.probability >= MIN_WARNING);
        let (theme, title) = themes.find_map(|theme| Some((theme, self.title_of_trouble(theme.first, theme.last)?)))?;
        // The lines before its message are other work, except one failure that may be its cause.
        let has_cause = change.start + 1 == theme.first && Message::at(self.index, change.start).is_failure();
        // Trouble that begins with a phase or a step lies inside it.
        let start =
            part_at(parts, change.start).map_or(theme.first - u32::from(has_cause), |here| here.start.max(theme.first));
        (start < theme.end).then_some(Part { start, theme: Some(theme), title, ..*change })
    }

    /// The part that begins at a change with no trouble to name it.
    fn by_first_line(&self, run: &Run, change: &Part<'a>, parts: &[Part]) -> Option<Part<'a>> {
        let (earlier, later) = parts.split_at(parts.partition_point(|part| part.start <= change.start));
        let is_stopping = earlier.iter().any(|part| part.kind == ChapterKind::Shutdown);
        let mut themes = earlier.iter().filter_map(|part| part.theme);
        let is_in_trouble =
            themes.any(|theme| theme.first >= change.start || theme.end > change.start + SAME_PLACE_LINES);
        let end = self.end_before(run, change, later.first());
        let is_long = end - change.start >= MIN_LINES.max((run.end - run.start) / RUN_DIVISOR)
            && change.start >= run.start.max(self.index.body().0) + MIN_LINES
            && run.end - run.start >= MIN_RUN_LINES;
        let is_taken = part_at(parts, change.start).is_some();
        if is_taken || is_stopping || is_in_trouble || !is_long || change.probability < MIN_FIRST_LINE {
            return None;
        }
        let mut head = self.index.records(change.start..=end).take(HEAD_RECORDS);
        let (start, title) = head.find_map(|line| Some((line, self.title_of_first_line(line)?)))?;
        Some(Part { start, title, ..*change })
    }
}

/// The part that begins at the same place as `line`.
fn part_at<'a>(parts: &'a [Part<'a>], line: LineNo) -> Option<&'a Part<'a>> {
    let (earlier, later) = parts.split_at(parts.partition_point(|part| part.start <= line));
    later.first().into_iter().chain(earlier.last()).find(|part| part.start.abs_diff(line) <= SAME_PLACE_LINES)
}
