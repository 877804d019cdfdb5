//! A section as a dialect or the outline first describes it, before it is nested and its lines are measured.

use logpleat_model::{Exemption, LineNo, Millis, SectionKind, Status};

use crate::read::text::shorten;

const MAX_TITLE_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct SectionDraft {
    pub title: String,
    /// The name that the dialect looks the section up by. It is the title unless [`Self::named`] sets another.
    pub name: String,
    pub kind: SectionKind,
    pub start: LineNo,
    pub end: LineNo,
    /// The status that the log states. A section that passed exempts any failure inside it.
    pub status: Option<Status>,
    /// The section ended with no failure reported, so it passed unless something inside it failed.
    pub ended_cleanly: bool,
    pub exemption: Option<Exemption>,
    /// The line that reports the failure.
    pub failure_line: Option<LineNo>,
    /// The duration that the log states.
    pub stated_duration: Option<Millis>,
    /// The start and end times, if they are not just the earliest and latest times in the section's lines.
    pub times: Option<(Millis, Millis)>,
    /// The work ran from the time of the first of these lines to that of the second. They may lie outside the section.
    pub timed_by_lines: Option<(LineNo, LineNo)>,
    /// The times of the section's own lines do not say how long it took, as in a report that is printed afterwards.
    pub is_report: bool,
    /// Overrides whether the section starts open.
    pub starts_open: Option<bool>,
    /// The first line says no more than the title, so the header row replaces it.
    pub titled_by_line: bool,
    /// The log ends before the section does.
    pub unfinished: bool,
    /// Equal for all segments of one piece of interleaved work, such as a parallel test.
    pub interleave_id: Option<u64>,
    /// This is a segment of interleaved work other than the first.
    pub resumes: bool,
    /// Where two sections cross, the one with the lower rank stays whole.
    pub rank: usize,
    /// The number of enclosing sections. The outline sets it.
    pub depth: u8,
}

impl SectionDraft {
    pub fn new(kind: SectionKind, title: impl AsRef<str>, start: LineNo, end: LineNo) -> Self {
        let title = shorten(title.as_ref().trim(), MAX_TITLE_BYTES);
        Self {
            name: title.clone(),
            title,
            kind,
            start,
            end,
            status: None,
            ended_cleanly: false,
            exemption: None,
            failure_line: None,
            stated_duration: None,
            times: None,
            titled_by_line: false,
            unfinished: false,
            interleave_id: None,
            resumes: false,
            rank: usize::MAX,
            depth: 0,
            timed_by_lines: None,
            is_report: false,
            starts_open: None,
        }
    }

    pub fn fail(&mut self, line: LineNo) {
        self.status = Some(Status::Failed);
        self.failure_line.get_or_insert(line);
    }

    /// Sets the status, and the stated duration if there is one.
    pub fn set_result(&mut self, status: Status, took: Option<Millis>) -> &mut Self {
        (self.status, self.stated_duration) = (Some(status), took.or(self.stated_duration));
        self
    }

    pub fn named(&mut self, name: &str) -> &mut Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Shows the first line as a row of its own, because it says more than the title.
    pub fn keep_first_line(&mut self) -> &mut Self {
        self.titled_by_line = false;
        self
    }
}
