//! Makes a part of each change that can be named: by a message that keeps coming, or else by its first line.

use logpleat_model::{LineNo, SortOn};

use super::{
    Part, PartFinder, SAME_PLACE_LINES,
    episode::{Theme, Tone},
    title,
};
use crate::{
    analysis::chapter::{boundary::ChapterKind, run::Run},
    read::text,
};

/// The least probability of a change that is named by a warning, by any other message, and by its first line.
const MIN_WARNING: f32 = 0.12;
const MIN_ROUTINE: f32 = 0.15;
const MIN_FIRST_LINE: f32 = 0.2;
/// From this probability on, less of a message is enough to name a change.
const MIN_SURE: f32 = 0.25;
/// A part that is named by its first line needs this many lines, and one part in so many of its run.
/// As many must come before it.
const MIN_LINES: LineNo = 10;
const RUN_DIVISOR: LineNo = 50;
/// Its first line with words is among this many records.
const HEAD_RECORDS: usize = 3;
/// Titles read alike if this many first bytes do.
const ALIKE_BYTES: usize = 24;

impl<'a> PartFinder<'a> {
    /// Adds to the `parts` of `run`, which stay in order.
    #[inline(never)]
    pub(super) fn name_changes(&self, run: &Run, mut changes: Vec<Part<'a>>, parts: &mut Vec<Part<'a>>) {
        changes.sort_on(|change| !change.probability.to_bits());
        for change in changes {
            if let Some(part) = self.name(run, change, parts) {
                parts.insert(parts.partition_point(|other| other.start <= part.start), part);
            }
        }
        parts.dedup_by(|later, earlier| {
            let (Some(next), Some(theme)) = (later.theme, &mut earlier.theme) else { return false };
            let reads_alike = text::head(&earlier.title, ALIKE_BYTES) == text::head(&later.title, ALIKE_BYTES);
            let goes_on = ((reads_alike && !theme.is_turn && theme.tone != Tone::Routine) || theme.topic == next.topic)
                && theme.is_soon_followed_by(&next);
            if goes_on && self.is_stray(theme, later.start) {
                std::mem::swap(earlier, later);
            } else if goes_on {
                (theme.last, theme.end) = (next.last, next.end);
                earlier.title = match theme.topic == next.topic {
                    true => self.title_of_theme(theme).unwrap_or(earlier.title.clone()),
                    false => shared_start(&earlier.title, &later.title),
                };
            }
            goes_on
        });
    }

    /// `parts` are the phases, the steps and the likelier changes.
    fn name(&self, run: &Run, change: Part<'a>, parts: &[Part]) -> Option<Part<'a>> {
        let (earlier, later) = parts.split_at(parts.partition_point(|part| part.start <= change.start));
        let is_here = |part: &&Part| part.start.abs_diff(change.start) <= SAME_PLACE_LINES;
        let here = later.first().into_iter().chain(earlier.last()).find(is_here);
        let is_starting = run.has_start && later.iter().any(|part| part.kind == ChapterKind::Running);
        let is_stopping = earlier.iter().any(|part| part.kind == ChapterKind::Shutdown);
        let is_logged = self.is_logged() && self.index.columns.time(change.start).is_some();
        // The usual messages of a start-up, a shutdown or a step say no more than its title does.
        let needs_trouble = !is_logged || here.is_some() || is_starting || is_stopping;
        let is_wanted = |theme: &Theme| match theme.tone {
            Tone::Failure => true,
            Tone::Warning => change.probability >= MIN_WARNING,
            Tone::Routine => change.probability >= MIN_ROUTINE && !needs_trouble,
        };
        let next = later.iter().find(|next| next.kind != ChapterKind::Step && !is_here(next));
        let themes =
            self.themes(run, change.start, self.end_before(run, &change, next), change.probability >= MIN_SURE);
        let titled = themes.into_iter().filter(is_wanted).find_map(|theme| Some((theme, self.title_of_theme(&theme)?)));
        if let Some((theme, title)) = titled {
            let title = if theme.is_turn { from(&title) } else { title };
            // Trouble that follows the beginning of a phase or a step lies inside it.
            let start = here.map_or(change.start, |here| here.start.max(theme.first));
            return (start < theme.end).then_some(Part { start, theme: Some(theme), title, ..change });
        }
        let end = self.end_before(run, &change, later.first());
        let is_long = end - change.start >= MIN_LINES.max((run.end - run.start) / RUN_DIVISOR)
            && change.start - run.start >= MIN_LINES;
        let head = self.index.records(change.start..=end).take(HEAD_RECORDS);
        let mut head = head.filter(|_| change.probability >= MIN_FIRST_LINE && is_long && !needs_trouble);
        Some(Part { title: from(&head.find_map(|line| title(self.index, line))?), ..change })
    }
}

/// One line says nothing of those after it, so such a title says only where its part begins.
fn from(first_line: &str) -> String {
    format!("From “{first_line}”")
}

/// The first words that two titles have in common.
fn shared_start(one: &str, other: &str) -> String {
    let shared = one.split(' ').zip(other.split(' ')).take_while(|(own, other)| own == other && *own != "…");
    let shared: Vec<&str> = shared.map(|(own, _)| own).collect();
    if one == other || shared.is_empty() { one.to_owned() } else { shared.join(" ") + " …" }
}
