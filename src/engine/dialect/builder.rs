//! What a dialect builds its sections with: a stack of the open ones.

use foldhash::{HashMap, HashSet};
use logpleat_model::{Exemption, LineNo, SectionKind, Status};

use super::{DialectSections, LineLookup, SectionDraft};

/// A log that never closes what it opens would otherwise make every search of the stack longer.
const MAX_OPEN: usize = 32;

pub struct SectionBuilder<'a> {
    pub lines: &'a dyn LineLookup,
    /// The part of the log that it covers.
    pub first: LineNo,
    pub last: LineNo,
    pub drafts: Vec<SectionDraft>,
    open: Vec<usize>,
    /// By name, the first stretch of each piece of interleaved work.
    strands: HashMap<String, usize>,
    /// Each later stretch, with the first.
    resumed: Vec<(usize, usize)>,
    hidden: Vec<LineNo>,
}

impl<'a> SectionBuilder<'a> {
    pub fn new(lines: &'a dyn LineLookup, first: LineNo, last: LineNo) -> Self {
        let (drafts, open, strands, resumed, hidden) = Default::default();
        Self { lines, first, last, drafts, open, strands, resumed, hidden }
    }

    /// A section that is complete, and whose first line is its title.
    pub fn add(&mut self, kind: SectionKind, title: &str, start: LineNo, end: LineNo) -> &mut SectionDraft {
        let at = self.drafts.len();
        self.drafts.push(SectionDraft { titled_by_line: true, ..SectionDraft::new(kind, title, start, end) });
        &mut self.drafts[at]
    }

    /// One that runs to the end of the part, unless it is closed.
    pub fn open(&mut self, kind: SectionKind, title: &str, line: LineNo) -> &mut SectionDraft {
        self.close_to(MAX_OPEN, line - 1);
        self.open.push(self.drafts.len());
        self.add(kind, title, line, self.last)
    }

    /// Opens one in place of all that are open at this depth and below.
    pub fn open_at(&mut self, depth: usize, kind: SectionKind, title: &str, line: LineNo) -> &mut SectionDraft {
        self.close_to(depth, line - 1);
        self.open(kind, title, line)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The open section at this depth.
    pub fn at(&mut self, depth: usize) -> Option<&mut SectionDraft> {
        self.open.get(depth).map(|&at| &mut self.drafts[at])
    }

    /// The depth of the innermost open section that passes `test`.
    pub fn depth_of(&self, test: impl Fn(&SectionDraft) -> bool) -> Option<usize> {
        self.open.iter().rposition(|&at| test(&self.drafts[at]))
    }

    pub fn innermost(&mut self, kind: SectionKind) -> Option<&mut SectionDraft> {
        self.at(self.depth_of(|draft| draft.kind == kind)?)
    }

    /// Closes all at this depth and below, and gives the outermost of them.
    pub fn close_to(&mut self, depth: usize, end: LineNo) -> Option<&mut SectionDraft> {
        let outermost = *self.open.get(depth)?;
        for at in self.open.drain(depth..) {
            self.drafts[at].end = end.max(self.drafts[at].start);
        }
        Some(&mut self.drafts[outermost])
    }

    pub fn close(&mut self, kind: SectionKind, end: LineNo) -> Option<&mut SectionDraft> {
        self.close_to(self.depth_of(|draft| draft.kind == kind)?, end)
    }

    pub fn close_named(&mut self, name: &str, end: LineNo) -> Option<&mut SectionDraft> {
        self.close_to(self.depth_of(|draft| draft.name == name)?, end)
    }

    /// Gives the lines from here on to this piece of interleaved work. If it has none open at this depth, one is
    /// opened and given back.
    pub fn switch(
        &mut self,
        depth: usize,
        kind: SectionKind,
        name: &str,
        title: &str,
        line: LineNo,
    ) -> Option<&mut SectionDraft> {
        if self.at(depth).is_some_and(|open| open.name == name) && self.strands.contains_key(name) {
            return None;
        }
        let at = self.drafts.len();
        let first = *self.strands.entry(name.to_owned()).or_insert(at);
        self.resumed.extend((first != at).then_some((at, first)));
        Some(self.open_at(depth, kind, title, line).named(name))
    }

    /// The first stretch of a piece of interleaved work, which keeps its status.
    pub fn interleaved(&mut self, name: &str) -> Option<&mut SectionDraft> {
        self.strands.get(name).map(|&at| &mut self.drafts[at])
    }

    /// The next work by this name is new work.
    pub fn forget(&mut self, name: &str) {
        self.strands.remove(name);
    }

    pub fn forget_all(&mut self) {
        self.strands.clear();
    }

    pub fn hide(&mut self, line: LineNo) {
        self.hidden.push(line);
    }

    /// The whole job succeeded, so each of its sections did.
    pub fn pass_all(&mut self) {
        for draft in self.drafts.iter_mut().filter(|draft| draft.kind == SectionKind::Stage) {
            draft.status.get_or_insert(Status::Passed);
        }
    }

    /// A failure is excused if a later section by the same name passed.
    pub fn excuse_retries(&mut self) {
        let mut passed = HashSet::default();
        for draft in self.drafts.iter_mut().rev() {
            match draft.status {
                Some(Status::Passed) => _ = passed.insert(draft.name.clone()),
                Some(Status::Failed) if passed.contains(&draft.name) => draft.excuse = Some(Exemption::Retried),
                _ => {}
            }
        }
    }

    /// The first line from this one on that is not blank.
    pub fn text_from(&self, line: LineNo) -> (LineNo, String) {
        let line = (line..=self.last.min(line + 3)).find(|&line| !self.lines.is_blank(line)).unwrap_or(line);
        (line, self.lines.text(line))
    }

    /// The last line of the paragraph that starts here.
    pub fn paragraph_end(&self, line: LineNo, before: Option<LineNo>) -> LineNo {
        let limit = before.map_or(self.last, |next| next - 1);
        (line..limit).find(|&line| self.lines.is_blank(line + 1)).unwrap_or(limit)
    }

    pub fn finish(mut self, rank: usize, found: &mut DialectSections) {
        for &(later, first) in &self.resumed {
            let interleave_id = Some(u64::from(self.drafts[first].start) << 32 | (rank << 24 | first) as u64);
            let SectionDraft { status, is_quiet, excuse, .. } = self.drafts[first];
            self.drafts[first].interleave_id = interleave_id;
            let later = &mut self.drafts[later];
            (later.status, later.is_quiet, later.excuse, later.interleave_id, later.resumes) =
                (status, is_quiet, excuse, interleave_id, true);
        }
        // A stage that nothing closed was still going when the log was cut.
        for &at in &self.open {
            let draft = &mut self.drafts[at];
            draft.unfinished = draft.kind == SectionKind::Stage
                && draft.status.is_none()
                && !draft.is_quiet
                && self.last == self.lines.count();
        }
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
