//! A section before its lines are measured.

use logpleat_model::{Exemption, LineNo, Millis, SectionKind, Status};

use crate::text::shorten;

const MAX_TITLE_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct SectionDraft {
    pub title: String,
    /// What its dialect knows it by, if not its title.
    pub name: String,
    pub kind: SectionKind,
    pub start: LineNo,
    pub end: LineNo,
    /// As the log states it. One that passed excuses any failure inside it.
    pub status: Option<Status>,
    /// It came to its end without complaint, so it passed unless something inside it failed.
    pub is_quiet: bool,
    pub excuse: Option<Exemption>,
    /// The line that says that it failed.
    pub focus: Option<LineNo>,
    /// How long the log says that it took.
    pub stated: Option<Millis>,
    /// When it began and ended, if that is not just the earliest and latest times in it.
    pub times: Option<(Millis, Millis)>,
    pub titled_by_line: bool,
    pub unfinished: bool,
    /// The same for all the stretches of one piece of interleaved work.
    pub interleave_id: Option<u64>,
    /// It is not the first of those.
    pub resumes: bool,
    /// Where two sections cross, the one with the lower rank stays whole.
    pub rank: usize,
    /// How many sections lie around it, once the outline has placed it.
    pub depth: u8,
}

impl SectionDraft {
    pub fn new(kind: SectionKind, title: impl AsRef<str>, start: LineNo, end: LineNo) -> Self {
        let title = shorten(title.as_ref().trim(), MAX_TITLE_BYTES);
        let (status, is_quiet, excuse, focus, stated, times, titled_by_line, unfinished, interleave_id, resumes) =
            Default::default();
        let (name, rank) = (title.clone(), usize::MAX);
        Self {
            title,
            name,
            kind,
            start,
            end,
            status,
            is_quiet,
            excuse,
            focus,
            stated,
            times,
            titled_by_line,
            unfinished,
            interleave_id,
            resumes,
            rank,
            depth: 0,
        }
    }

    pub fn fail(&mut self, line: LineNo) {
        self.status = Some(Status::Failed);
        self.focus.get_or_insert(line);
    }

    pub fn ended(&mut self, status: Status, took: Option<Millis>) -> &mut Self {
        (self.status, self.stated) = (Some(status), took.or(self.stated));
        self
    }

    pub fn named(&mut self, name: &str) -> &mut Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Its first line has something to say beyond the title.
    pub fn keep_first_line(&mut self) -> &mut Self {
        self.titled_by_line = false;
        self
    }
}
