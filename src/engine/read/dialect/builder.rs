//! [`SectionBuilder`], the stack of open sections that a dialect works with.
//!
//! *Interleaved* work, such as parallel tests, takes turns in the log. Each turn is a section of its own, called a
//! segment.

use foldhash::{HashMap, HashSet};
use logpleat_model::{Exemption, LineNo, SectionKind, Status, TestTally};

use super::{DialectSections, LineLookup, SectionDraft};

/// A log that never closes what it opens would otherwise make every search of the stack longer.
const MAX_OPEN: usize = 32;

pub struct SectionBuilder<'a> {
    pub lines: &'a dyn LineLookup,
    /// The first and last lines of the part of the log that the dialect runs on.
    pub first: LineNo,
    pub last: LineNo,
    pub drafts: Vec<SectionDraft>,
    /// The open sections, outermost first, as indices into `drafts`.
    open: Vec<usize>,
    /// Maps the name of each piece of interleaved work to the index of its first segment.
    first_segments: HashMap<String, usize>,
    /// The index of each later segment, with that of its first.
    resumed: Vec<(usize, usize)>,
    hidden: Vec<LineNo>,
    pub tally: Option<TestTally>,
}

impl<'a> SectionBuilder<'a> {
    pub fn new(lines: &'a dyn LineLookup, first: LineNo, last: LineNo) -> Self {
        let (drafts, open, first_segments, resumed, hidden) = Default::default();
        Self { lines, first, last, drafts, open, first_segments, resumed, hidden, tally: None }
    }

    /// Adds a complete section. Its header replaces its first line, unless [`SectionDraft::keep_first_line`] is called.
    pub fn add(&mut self, kind: SectionKind, title: &str, start: LineNo, end: LineNo) -> &mut SectionDraft {
        let at = self.drafts.len();
        self.drafts.push(SectionDraft { titled_by_line: true, ..SectionDraft::new(kind, title, start, end) });
        &mut self.drafts[at]
    }

    /// Opens a section inside the open ones. It runs to the end of the part unless it is closed.
    pub fn open(&mut self, kind: SectionKind, title: &str, line: LineNo) -> &mut SectionDraft {
        self.close_to(MAX_OPEN, line - 1);
        self.open.push(self.drafts.len());
        self.add(kind, title, line, self.last)
    }

    /// Closes the sections at this depth and deeper, and opens one in their place.
    pub fn open_at(&mut self, depth: usize, kind: SectionKind, title: &str, line: LineNo) -> &mut SectionDraft {
        self.close_to(depth, line - 1);
        self.open(kind, title, line)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Returns the open section at this depth.
    pub fn at(&mut self, depth: usize) -> Option<&mut SectionDraft> {
        self.open.get(depth).map(|&at| &mut self.drafts[at])
    }

    /// Returns the depth of the innermost open section that passes `test`.
    pub fn depth_of(&self, test: impl Fn(&SectionDraft) -> bool) -> Option<usize> {
        self.open.iter().rposition(|&at| test(&self.drafts[at]))
    }

    /// Returns the innermost open section.
    pub fn current(&mut self) -> Option<&mut SectionDraft> {
        self.at(self.depth().checked_sub(1)?)
    }

    pub fn innermost(&mut self, kind: SectionKind) -> Option<&mut SectionDraft> {
        self.at(self.depth_of(|draft| draft.kind == kind)?)
    }

    /// Closes the sections at this depth and deeper, and returns the outermost of them.
    pub fn close_to(&mut self, depth: usize, end: LineNo) -> Option<&mut SectionDraft> {
        let outermost = *self.open.get(depth)?;
        for at in self.open.drain(depth..) {
            self.drafts[at].end = end.max(self.drafts[at].start);
        }
        Some(&mut self.drafts[outermost])
    }

    /// Closes the innermost open section of this kind with all inside it, and returns it.
    pub fn close(&mut self, kind: SectionKind, end: LineNo) -> Option<&mut SectionDraft> {
        self.close_to(self.depth_of(|draft| draft.kind == kind)?, end)
    }

    pub fn close_named(&mut self, name: &str, end: LineNo) -> Option<&mut SectionDraft> {
        self.close_to(self.depth_of(|draft| draft.name == name)?, end)
    }

    /// Assigns the lines from `line` on to the interleaved work called `name`. Returns the segment that this opens, or
    /// `None` if the work is already open at this depth.
    pub fn switch(
        &mut self,
        depth: usize,
        kind: SectionKind,
        name: &str,
        title: &str,
        line: LineNo,
    ) -> Option<&mut SectionDraft> {
        if self.at(depth).is_some_and(|open| open.name == name) && self.first_segments.contains_key(name) {
            return None;
        }
        let at = self.drafts.len();
        let first = *self.first_segments.entry(name.to_owned()).or_insert(at);
        if first != at {
            self.resumed.push((at, first));
        }
        Some(self.open_at(depth, kind, title, line).named(name))
    }

    /// Returns the first segment of the interleaved work called `name`. Its status applies to all the segments.
    pub fn first_segment(&mut self, name: &str) -> Option<&mut SectionDraft> {
        self.first_segments.get(name).map(|&at| &mut self.drafts[at])
    }

    /// Makes the next [`Self::switch`] to `name` start new work instead of resuming the old.
    pub fn forget(&mut self, name: &str) {
        self.first_segments.remove(name);
    }

    pub fn forget_all(&mut self) {
        self.first_segments.clear();
    }

    /// Gives a marker line no row outside raw mode.
    pub fn hide(&mut self, line: LineNo) {
        self.hidden.push(line);
    }

    /// Marks each step that has no status as passed, for a job that succeeded.
    pub fn pass_all(&mut self) {
        for draft in self.drafts.iter_mut().filter(|draft| draft.kind == SectionKind::Stage) {
            draft.status.get_or_insert(Status::Passed);
        }
    }

    /// Marks a failure as retried if a later section with the same name passed.
    pub fn exempt_retries(&mut self) {
        let mut passed = HashSet::default();
        for draft in self.drafts.iter_mut().rev() {
            match draft.status {
                Some(Status::Passed) => _ = passed.insert(draft.name.clone()),
                Some(Status::Failed) if passed.contains(&draft.name) => draft.exemption = Some(Exemption::Retried),
                _ => {}
            }
        }
    }

    /// Returns the number and text of the first line that is not blank, among `line` and the three after it.
    pub fn text_from(&self, line: LineNo) -> (LineNo, String) {
        let line = (line..=self.last.min(line + 3)).find(|&line| !self.lines.is_blank(line)).unwrap_or(line);
        (line, self.lines.text(line))
    }

    /// Returns the last line of the paragraph that starts at `line`. It ends above `before` at the latest.
    pub fn paragraph_end(&self, line: LineNo, before: Option<LineNo>) -> LineNo {
        let limit = before.map_or(self.last, |next| next - 1);
        (line..limit).find(|&line| self.lines.is_blank(line + 1)).unwrap_or(limit)
    }

    /// Adds the drafts to `found`, each with this `rank`. Hidden lines count only if the dialect found a section.
    pub fn finish(mut self, rank: usize, found: &mut DialectSections) {
        for &(later, first) in &self.resumed {
            let interleave_id = Some(u64::from(self.drafts[first].start) << 32 | (rank << 24 | first) as u64);
            let SectionDraft { status, ended_cleanly, exemption, .. } = self.drafts[first];
            self.drafts[first].interleave_id = interleave_id;
            let later = &mut self.drafts[later];
            (later.status, later.ended_cleanly, later.exemption, later.interleave_id, later.resumes) =
                (status, ended_cleanly, exemption, interleave_id, true);
        }
        // A stage that nothing closed was still going when the log was cut.
        for &at in &self.open {
            let draft = &mut self.drafts[at];
            draft.unfinished = draft.kind == SectionKind::Stage
                && draft.status.is_none()
                && !draft.ended_cleanly
                && self.last == self.lines.count();
        }
        found.add_tally(self.tally);
        if !self.drafts.is_empty() {
            found.hidden_markers.append(&mut self.hidden);
            found.drafts.extend(self.drafts.into_iter().map(|draft| SectionDraft {
                rank,
                name: String::new(),
                ..draft
            }));
        }
    }
}
