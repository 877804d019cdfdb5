//! Links lines into records: a stack trace, or the rest of a message, goes with the line that began it.

use logpleat_model::{Level, LineNo, Millis};

use super::{Index, LineFlag, LineMeta, ShapeId};
use crate::read::record::LineKind;

/// The most time that may pass between two lines of one record.
const MAX_RECORD_GAP: Millis = 1000;
/// An unindented line with no header starts its own record if its shape occurs this often.
const OWN_MESSAGE_LINES: u32 = 5;
const MAX_BLANK_LINES: u32 = 2;
/// How many lines an exception's message may take before its frames.
const LOOK_AHEAD_LINES: u32 = 3;

/// When lines are appended, at most this many of the last record are gone over again.
const MAX_REPLAYED_LINES: u32 = 500;
const CHAIN_LINES: u32 = 6;

/// Whether a line joins two Python tracebacks.
fn is_chain_link(index: &Index, line: LineNo) -> bool {
    index.columns.kind(line) == LineKind::Opener && index.example(line).contains("above exception")
}

#[derive(Default)]
struct OpenRecord {
    start: LineNo,
    /// The record's last line so far.
    end: LineNo,
    /// The time of its latest line that has one.
    time: Option<Millis>,
    in_trace: bool,
    /// The record has Python frames, and the exception line that ends them has not come yet.
    awaits_exception: bool,
}

impl OpenRecord {
    fn is_trace(&self) -> bool {
        self.in_trace || self.awaits_exception
    }
}

#[inline(always)]
fn is_plain_headed(meta: LineMeta) -> bool {
    meta.kind() == LineKind::Plain && meta.has(LineFlag::HasHeader)
}

pub struct RecordLinker {
    next: LineNo,
    current: OpenRecord,
    /// A logger wrote most of the log, so a line with no header is more likely the rest of a message.
    is_mostly_headed: bool,
    last_headed: LineNo,
    /// The remaining lines that may open or close a section, in reverse order.
    markers: Vec<LineNo>,
    /// For each shape, the count, first line and last line of the records that it starts.
    shape_ranges: Vec<(u32, LineNo, LineNo)>,
}

impl RecordLinker {
    pub fn new(index: &Index) -> Self {
        Self {
            last_headed: index.body().1,
            shape_ranges: vec![(0, 0, 0); index.shapes.all.len()],
            ..Self::starting_at(index, 1)
        }
    }

    /// Links the lines from `first` on, which were appended after the others had been linked.
    pub fn link_tail(index: &mut Index, first: LineNo) {
        let mut earlier = first.saturating_sub(MAX_REPLAYED_LINES).max(1)..first;
        let start = earlier
            .clone()
            .rfind(|&line| index.columns.record_shape(line).is_some())
            .or(earlier.next())
            .unwrap_or(first);
        let mut linker = Self::starting_at(index, start);
        for line in start..=index.columns.len() {
            let shape = index.columns.record_shape(line);
            linker.add(index, line);
            if let Some(shape) = shape.filter(|_| index.columns.continues(line)) {
                index.shapes.all[shape as usize].count -= 1;
            }
        }
    }

    fn starting_at(index: &Index, next: LineNo) -> Self {
        let stats = &index.stats;
        Self {
            next,
            current: OpenRecord::default(),
            is_mostly_headed: stats.clock.timed_lines >= stats.bare_lines / 2 && stats.clock.timed_lines > 0,
            last_headed: LineNo::MAX,
            markers: index.markers.lines_from(next).into_iter().rev().collect(),
            shape_ranges: Vec::new(),
        }
    }

    /// Links about `lines` more lines. Returns true at the end of the log.
    pub fn step(&mut self, index: &mut Index, lines: u32) -> bool {
        if !index.stats.may_continue {
            return true;
        }
        let stop = index.columns.len().min(self.next.saturating_add(lines));
        let metas: Vec<LineMeta> = index.columns.metas(self.next..=stop).collect::<Vec<_>>().concat();
        for (at, line) in (self.next..stop + 1).enumerate() {
            // A plain record before another is one line long, and the next needs to know nothing of it.
            let is_alone = metas.get(at + 1).is_some_and(|&next| is_plain_headed(next)) && !self.current.is_trace();
            match metas[at].shape() {
                Some(shape) if is_alone && is_plain_headed(metas[at]) => self.count(shape, line),
                _ => self.add(index, line),
            }
        }
        self.next = stop + 1;
        if stop == index.columns.len() {
            for (shape, &(count, first, last)) in index.shapes.all.iter_mut().zip(&self.shape_ranges) {
                (shape.count, shape.first, shape.last) = (count, first, last);
            }
        }
        stop == index.columns.len()
    }

    fn add(&mut self, index: &mut Index, line: LineNo) {
        let meta = index.columns.meta(line);
        let Some(shape) = meta.shape() else {
            if meta.is_absent() {
                self.current = OpenRecord::default();
            } else if meta.is_joined() {
                self.current.end = line;
            }
            return;
        };
        let kind = meta.kind();
        while self.markers.pop_if(|marker| *marker < line).is_some() {}
        // Nearly every line of a logger's is settled by this test.
        let is_plain_record = is_plain_headed(meta) && !self.current.is_trace();
        if !is_plain_record && self.continues(index, line, kind) {
            (self.current.end + 1..=line).for_each(|line| index.columns.set_continues(line));
        } else {
            self.current = OpenRecord { start: line, ..OpenRecord::default() };
            self.count(shape, line);
        }
        let current = &mut self.current;
        (current.end, current.time) = (line, index.columns.time(line).or(current.time));
        current.in_trace |= kind.is_frame() || matches!(kind, LineKind::Opener | LineKind::Crash);
        current.awaits_exception =
            kind == LineKind::PythonFrame || (current.awaits_exception && kind == LineKind::Indented);
    }

    #[inline(always)]
    fn count(&mut self, shape: ShapeId, line: LineNo) {
        if let Some(range) = self.shape_ranges.get_mut(shape as usize) {
            *range = (range.0 + 1, if range.0 == 0 { line } else { range.1 }, line);
        }
    }

    #[inline(never)]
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
        let is_soon_after = time.zip(current.time).is_none_or(|(time, before)| (time - before).abs() <= MAX_RECORD_GAP);
        let ahead = |lines: u32| {
            (line + 1..=columns.len().min(line + lines))
                .take_while(|&next| columns.shape(next).is_some())
                .map(|next| columns.kind(next))
        };
        let has_frame_within = |lines: u32| ahead(lines).any(LineKind::is_frame);
        let shape = || columns.shape(line).map(|shape| index.shapes.get(shape));
        let is_under_header = columns.has_header(current.start) && is_soon_after;
        let ends_python = current.awaits_exception && blanks == 0;

        if columns.has_header(line) {
            // Some loggers put the whole header before each line of a trace.
            let is_in_trace = match kind {
                LineKind::Frame | LineKind::PythonFrame | LineKind::Cause | LineKind::Opener => true,
                LineKind::Exception if columns.kind(current.end) == LineKind::Crash => true,
                LineKind::Indented | LineKind::Call if current.in_trace && has_frame_within(1) => true,
                _ => ends_python || (current.in_trace && shape().is_some_and(|shape| shape.example.is_empty())),
            };
            return is_under_header
                && (kind == LineKind::Continuation
                    || (is_in_trace && columns.level(line) == head_level && blanks == 0));
        }
        let may_carry_trace = is_under_header && (self.is_mostly_headed || head_level >= Some(Level::Warn));
        let is_after_crash = columns.kind(current.start) == LineKind::Crash;
        match kind {
            LineKind::Frame | LineKind::PythonFrame => blanks <= 1,
            LineKind::Cause | LineKind::Opener => current.in_trace || may_carry_trace,
            _ if ends_python => true,
            _ if self.markers.last() == Some(&line) => false,
            // An exception's message may have several lines before Python goes on to the next of a chain.
            _ if current.in_trace
                && blanks == 0
                && (line + 1..=columns.len().min(line + CHAIN_LINES))
                    .take_while(|&next| !columns.has_header(next))
                    .any(|next| is_chain_link(index, next)) =>
            {
                true
            }
            LineKind::Call if has_frame_within(1) => current.in_trace || is_under_header,
            LineKind::Exception if has_frame_within(LOOK_AHEAD_LINES) => may_carry_trace,
            // A header with no message introduces a report, which may have paragraphs.
            _ if is_under_header
                && head_level >= Some(Level::Warn)
                && !current.in_trace
                && line <= self.last_headed
                && index.example(current.start).trim().is_empty() =>
            {
                true
            }
            _ if blanks > 0 => false,
            // A trace that stands inside JSON ends with the signs that close that.
            _ if current.in_trace && is_match!(index.example(line), r#"^"[\]}]"#) => true,
            LineKind::Indented => is_under_header || (current.in_trace && (is_after_crash || has_frame_within(1))),
            _ if is_after_crash && line - current.start <= LOOK_AHEAD_LINES => {
                ahead(LOOK_AHEAD_LINES).any(|kind| kind == LineKind::Opener)
            }
            _ if may_carry_trace && current.end > current.start && has_frame_within(LOOK_AHEAD_LINES) => true,
            _ => {
                let is_rare = shape().is_some_and(|shape| shape.count < OWN_MESSAGE_LINES);
                let is_inside = self.is_mostly_headed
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
