//! Which lines pass the filter. It needs the columns only.

use logpleat_model::{Filter, LevelClass, LineNo, Millis, RowKey};

use super::{Subject, line_set::LineSet};

#[derive(Default)]
pub struct Shown {
    pub lines: LineSet,
    /// The same, less the pieces of joined lines and the hidden markers.
    whole_lines: LineSet,
    hidden_levels: [bool; LevelClass::ALL.len()],
    /// By pattern; empty when no pattern is filtered.
    hidden_patterns: Vec<bool>,
    hides_blank_lines: bool,
    record_passes: bool,
    time: Option<(Millis, Millis)>,
    /// In order, the stretches that the filter on lines or on a section leaves, if there is one.
    ranges: Option<Vec<(LineNo, LineNo)>>,
    /// The time that a line without one goes with.
    carried_time: Option<Millis>,
}

impl Shown {
    pub fn new(filter: &Filter, subject: Subject) -> Self {
        let mut shown = Self {
            hidden_levels: LevelClass::ALL.map(|class| !filter.levels.is_empty() && !filter.levels.contains(&class)),
            time: filter.time,
            ranges: ranges(filter, subject),
            ..Self::default()
        };
        if let Some(analysis) = subject.analysis.filter(|_| filter.only_like.is_some() || !filter.hide_like.is_empty())
        {
            let exists = |line: &LineNo| (1..=subject.index.columns.len()).contains(line);
            let pattern = |line: LineNo| {
                Some(line)
                    .filter(exists)
                    .and_then(|line| analysis.patterns.of_line(subject.index, subject.index.columns.record_start(line)))
            };
            let only = filter.only_like.and_then(pattern);
            shown.hidden_patterns =
                (0..analysis.patterns.all.len() as u32).map(|id| only.is_some_and(|only| only != id)).collect();
            filter
                .hide_like
                .iter()
                .filter_map(|&line| pattern(line))
                .for_each(|id| shown.hidden_patterns[id as usize] = true);
            shown.hides_blank_lines = only.is_some();
        }
        shown
    }

    /// The lines that have rows.
    pub fn with_rows(&self, raw: bool) -> &LineSet {
        if raw { &self.lines } else { &self.whole_lines }
    }

    /// Decides the lines that were indexed since the last call, and says whether there were any.
    pub fn catch_up(&mut self, subject: Subject) -> bool {
        let (index, first) = (subject.index, self.lines.len() + 1);
        let sections = subject.analysis.map_or(&[][..], |analysis| analysis.sections());
        let mut top_sections =
            sections.iter().filter(|section| section.depth == 0 && section.start >= first).peekable();
        let mut hidden = subject.analysis.iter().flat_map(|analysis| &analysis.hidden).peekable();
        for line in first..=index.columns.len() {
            let in_time = self.time.is_none_or(|(from, to)| {
                // A heading goes with the lines under it, not with the section before.
                if let Some(section) = top_sections.next_if(|section| section.start == line) {
                    self.carried_time = section.time;
                }
                self.carried_time = index.columns.time(line).or(self.carried_time);
                self.carried_time.is_some_and(|time| (from..=to).contains(&time))
            });
            let pattern_hidden =
                subject.analysis.filter(|_| !self.hidden_patterns.is_empty()).is_some_and(|analysis| {
                    analysis
                        .patterns
                        .of_line(index, line)
                        .map_or(self.hides_blank_lines, |id| self.hidden_patterns[id as usize])
                });
            let level_hidden = self.hidden_levels[LevelClass::of(index.columns.level(line)) as usize];
            let in_range = self.ranges.as_ref().is_none_or(|ranges| {
                ranges.get(ranges.partition_point(|range| range.1 < line)).is_some_and(|range| range.0 <= line)
            });
            let passes = in_time && !pattern_hidden && !level_hidden && !index.columns.is_absent(line);
            let passes = if index.columns.continues(line) { self.record_passes } else { passes };
            self.record_passes = passes;
            self.lines.push(passes && in_range);
            let is_hidden = std::iter::from_fn(|| hidden.next_if(|&&hidden| hidden <= line)).last() == Some(&line);
            self.whole_lines.push(passes && in_range && !index.columns.is_joined(line) && !is_hidden);
        }
        first <= index.columns.len()
    }
}

fn ranges(filter: &Filter, subject: Subject) -> Option<Vec<(LineNo, LineNo)>> {
    let sections = subject.analysis.map_or(&[][..], |analysis| analysis.sections());
    // In a link from another release, the section may lie at another depth.
    let starts_there = |key: RowKey| {
        sections
            .iter()
            .filter(move |section| section.start == key.line)
            .min_by_key(|section| section.depth.abs_diff(key.rank))
    };
    let Some(chosen) = filter.section.and_then(starts_there) else { return filter.lines.map(|lines| vec![lines]) };
    let stretches = sections.iter().filter(|section| {
        section.key() == chosen.key() || (section.strand.is_some() && section.strand == chosen.strand)
    });
    let (first, last) = filter.lines.unwrap_or((1, LineNo::MAX));
    Some(
        stretches
            .map(|section| (section.start.max(first), section.end.min(last)))
            .filter(|(start, end)| start <= end)
            .collect(),
    )
}
