//! Links lines into records: a stack trace, or the rest of a message, goes with the line that began it.

use logpleat_model::{Level, LineNo, Millis};

use super::Index;
use crate::record::LineKind;

/// The lines of one record are written at once.
const SAME_MOMENT: Millis = 1000;
/// An unindented line that comes this often is a message of its own that lacks a header.
const OWN_MESSAGE_LINES: u32 = 5;
const MAX_BLANK_LINES: u32 = 2;
/// How far an exception's message may run before its frames.
const LOOK_AHEAD_LINES: u32 = 3;

#[derive(Default)]
struct OpenRecord {
    start: LineNo,
    /// Its last line so far, and the last that has a time.
    end: LineNo,
    time: Option<Millis>,
    in_trace: bool,
    /// Python's frames have come, and its exception has not.
    awaits_exception: bool,
}

pub struct RecordLinker {
    next: LineNo,
    current: OpenRecord,
    /// A logger wrote most of it, so a line with no header is more likely the rest of a message.
    is_loggers: bool,
    last_headed: LineNo,
    /// The lines that may open or close a section, from the last back to the current one.
    markers: Vec<LineNo>,
    /// By shape, over the lines that start a record: count, first and last.
    extents: Vec<(u32, LineNo, LineNo)>,
}

impl RecordLinker {
    pub fn new(index: &Index) -> Self {
        let stats = &index.stats;
        Self {
            next: 1,
            current: OpenRecord::default(),
            is_loggers: stats.clock.timed_lines >= stats.bare_lines / 2 && stats.clock.timed_lines > 0,
            last_headed: index.body().1,
            markers: index.markers.lines().into_iter().rev().collect(),
            extents: vec![(0, 0, 0); index.shapes.all.len()],
        }
    }

    /// Looks at about `lines` more, and says whether that was the end.
    pub fn step(&mut self, index: &mut Index, lines: u32) -> bool {
        if !index.stats.may_continue {
            return true;
        }
        let stop = index.columns.len().min(self.next.saturating_add(lines));
        for line in self.next..=stop {
            self.add(index, line);
        }
        self.next = stop + 1;
        if stop == index.columns.len() {
            for (shape, &(count, first, last)) in index.shapes.all.iter_mut().zip(&self.extents) {
                (shape.count, shape.first, shape.last) = (count, first, last);
            }
        }
        stop == index.columns.len()
    }

    fn add(&mut self, index: &mut Index, line: LineNo) {
        let Some(shape) = index.columns.shape(line) else {
            if index.columns.is_absent(line) {
                self.current = OpenRecord::default();
            } else if index.columns.is_joined(line) {
                self.current.end = line;
            }
            return;
        };
        let kind = index.columns.kind(line);
        while self.markers.pop_if(|marker| *marker < line).is_some() {}
        if self.continues(index, line, kind) {
            (self.current.end + 1..=line).for_each(|line| index.columns.set_continues(line));
        } else {
            self.current = OpenRecord { start: line, ..OpenRecord::default() };
            let extent = &mut self.extents[shape as usize];
            *extent = (extent.0 + 1, if extent.0 == 0 { line } else { extent.1 }, line);
        }
        let current = &mut self.current;
        (current.end, current.time) = (line, index.columns.time(line).or(current.time));
        current.in_trace |= kind.is_frame() || matches!(kind, LineKind::Opener | LineKind::Crash);
        current.awaits_exception =
            kind == LineKind::PythonFrame || (current.awaits_exception && kind == LineKind::Indented);
    }

    fn continues(&self, index: &Index, line: LineNo, kind: LineKind) -> bool {
        let (columns, current) = (&index.columns, &self.current);
        let blanks = line - current.end - 1;
        if current.start == 0
            || blanks > MAX_BLANK_LINES
            || kind == LineKind::Crash
            || (current.end + 1..=line).any(|line| columns.has_new_source(line))
        {
            return false;
        }
        let (time, head_level) = (columns.time(line), columns.level(current.start));
        let is_at_once = time.zip(current.time).is_none_or(|(time, before)| (time - before).abs() <= SAME_MOMENT);
        let ahead = |lines: u32| {
            (line + 1..=columns.len().min(line + lines))
                .take_while(|&next| columns.shape(next).is_some())
                .map(|next| columns.kind(next))
        };
        let has_frame_within = |lines: u32| ahead(lines).any(LineKind::is_frame);
        let shape = || columns.shape(line).map(|shape| index.shapes.get(shape));
        let is_under_header = columns.has_header(current.start) && is_at_once;
        let ends_python = current.awaits_exception && blanks == 0;

        if columns.has_header(line) {
            // Some loggers put the whole header before each line of a trace.
            let is_in_trace = match kind {
                LineKind::Frame | LineKind::PythonFrame | LineKind::Cause | LineKind::Opener => true,
                LineKind::Indented | LineKind::Call if current.in_trace && has_frame_within(1) => true,
                _ => ends_python || (current.in_trace && shape().is_some_and(|shape| shape.example.is_empty())),
            };
            return is_under_header
                && (kind == LineKind::Continuation
                    || (is_in_trace && columns.level(line) == head_level && blanks == 0));
        }
        let is_complaint = is_under_header && (self.is_loggers || head_level >= Some(Level::Warn));
        let is_after_crash = columns.kind(current.start) == LineKind::Crash;
        match kind {
            LineKind::Frame | LineKind::PythonFrame => blanks <= 1,
            LineKind::Cause | LineKind::Opener => current.in_trace || is_complaint,
            _ if ends_python => true,
            _ if self.markers.last() == Some(&line) => false,
            LineKind::Call if has_frame_within(1) => current.in_trace || is_under_header,
            LineKind::Exception if has_frame_within(LOOK_AHEAD_LINES) => is_complaint,
            _ if blanks > 0 => false,
            LineKind::Indented => is_under_header || (current.in_trace && (is_after_crash || has_frame_within(1))),
            _ if is_after_crash && line - current.start <= LOOK_AHEAD_LINES => {
                ahead(LOOK_AHEAD_LINES).any(|kind| kind == LineKind::Opener)
            }
            _ if is_complaint && current.end > current.start && has_frame_within(LOOK_AHEAD_LINES) => true,
            _ => {
                let is_rare = shape().is_some_and(|shape| shape.count < OWN_MESSAGE_LINES);
                let is_inside = self.is_loggers
                    && is_under_header
                    && time.is_none()
                    && current.time.is_some()
                    && line <= self.last_headed;
                is_inside
                    && !current.in_trace
                    && (is_rare || head_level >= Some(Level::Warn) || current.end > current.start)
            }
        }
    }
}
