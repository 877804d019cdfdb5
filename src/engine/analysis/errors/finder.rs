//! Assigns each record that shows trouble to its group, in one pass over the columns.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, Millis};

use super::{
    ErrorGroup, ErrorGroups, SPARKLINE_BINS, Trace,
    trace::{coarse_hash, line_text, shapes_hash},
};
use crate::{
    analysis::{
        message::{self, Message, Says, Trouble},
        pattern::{self, PatternId, Patterns},
    },
    read::{
        index::{Index, LineReader, Shape, ShapeId},
        record::{self, LineKind},
        text,
    },
};

/// Past this many forms of trace, a new one is told from others by its exception alone. The number of groups then grows
/// only with that of the shapes.
const MAX_TRACE_FORMS: usize = 3000;
const TIME_REACH_LINES: LineNo = 300;

#[derive(PartialEq, Eq, Hash)]
enum GroupKey {
    Pattern(PatternId),
    /// A hash of the cause's words and of the program's own frame.
    Trace(u64),
    /// The record's pattern, and a hash of the words of the last cause in its error field.
    Field(PatternId, u64),
    /// A hash of a request's words and status, and the cause as above. One fault fails requests on many routes.
    Request(u64, Option<u64>),
}

pub struct ErrorFinder {
    groups: ErrorGroups,
    ids: HashMap<GroupKey, u32>,
    /// For each shape, the trouble that its text shows. It is worked out when the shape first starts a record.
    kinds: Vec<Option<Option<Trouble>>>,
    last_timed: Option<(LineNo, Millis)>,
    next_line: LineNo,
}

fn trouble_in(shape: &Shape, line_kind: LineKind) -> Option<Trouble> {
    if line_kind.is_frame() || (line_kind == LineKind::Opener && shape.example.contains("above exception")) {
        None
    } else if shape.is_overflow {
        (shape.level >= Some(Level::Error)).then_some(Trouble::Error)
    } else {
        Message::of(shape).trouble()
    }
}

impl ErrorFinder {
    pub fn new(index: &Index) -> Self {
        let shapes = index.shapes.all.len();
        let groups = ErrorGroups { of_shape: vec![None; shapes], ..ErrorGroups::default() };
        Self { groups, ids: HashMap::default(), kinds: vec![None; shapes], last_timed: None, next_line: 1 }
    }

    /// Examines about `lines` more lines. Returns true once the whole log is done.
    #[inline(never)]
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let (columns, mut reader) = (&index.columns, index.reader());
        let stop = columns.len().min(self.next_line.saturating_add(lines));
        let counts = columns.total().counts;
        let has_continuations = counts.records() < counts.total();
        columns.for_each_line(self.next_line..=stop, |line, meta, time| {
            self.last_timed = time.map(|time| (line, time)).or(self.last_timed);
            let Some(shape) = meta.record_shape() else { return };
            // A trace that is printed past the logger has the time of the line above it.
            let time = self.last_timed.filter(|&(timed, _)| line - timed <= TIME_REACH_LINES).map(|(_, time)| time);
            let kind =
                *self.kinds[shape as usize].get_or_insert_with(|| trouble_in(index.shapes.get(shape), meta.kind()));
            let hash = if has_continuations && columns.continues(line + 1) { shapes_hash(index, line) } else { None };
            let by_trace = hash.and_then(|hash| self.trace_group(&mut reader, patterns, line, hash, kind));
            let id = by_trace
                .or(self.groups.of_shape[shape as usize])
                .or_else(|| self.shape_group(&mut reader, patterns, line, shape, kind?));
            let Some(group) = id.map(|id| &mut self.groups.all[id as usize]) else { return };
            (group.count, group.last) = (group.count + 1, line);
            group.gaps.add(time);
            group.sparkline[(u64::from(line - 1) * SPARKLINE_BINS as u64 / u64::from(columns.len())) as usize] += 1;
        });
        self.next_line = stop + 1;
        stop == columns.len()
    }

    pub fn finish(self) -> ErrorGroups {
        self.groups
    }

    /// Returns the group of a shape's records that have no trace. They share the cause in their error field, if they have one.
    fn shape_group(
        &mut self,
        reader: &mut LineReader,
        patterns: &Patterns,
        line: LineNo,
        shape: ShapeId,
        kind: Trouble,
    ) -> Option<u32> {
        let (index, pattern) = (reader.index, patterns.of_shape(shape));
        let error = index.shapes.get(shape).fields.iter().find(|(key, value)| record::error_field(key, value));
        let cause = error.and_then(|(key, _)| {
            let hash = |record: &record::Record| {
                let error = record.fields.iter().find(|field| field.key == key)?.value.text();
                Some(pattern::fixed_words_hash(record::deciding::root_cause(&error)))
            };
            reader.with_record(line, hash).ok()?
        });
        let Shape { request, example, .. } = index.shapes.get(shape);
        let key = match request.split(' ').nth(2) {
            Some(status) => GroupKey::Request(text::hash(pattern::fixed_words_hash(example), status.as_bytes()), cause),
            None => cause.map_or(GroupKey::Pattern(pattern), |cause| GroupKey::Field(pattern, cause)),
        };
        self.groups.of_shape[shape as usize] = self.group(key, kind, index, patterns, line, None);
        self.groups.of_shape[shape as usize]
    }

    /// Returns the group of a record with a trace. `kind` is the trouble that its first line shows.
    fn trace_group(
        &mut self,
        reader: &mut LineReader,
        patterns: &Patterns,
        line: LineNo,
        hash: u64,
        kind: Option<Trouble>,
    ) -> Option<u32> {
        let is_coarse = self.groups.of_trace.len() >= MAX_TRACE_FORMS && !self.groups.of_trace.contains_key(&hash);
        let hash = if is_coarse { coarse_hash(reader.index, line) } else { hash };
        if let Some(&known) = self.groups.of_trace.get(&hash) {
            self.groups.is_coarse |= is_coarse;
            return known;
        }
        let (index, trace) = (reader.index, Trace::read(reader, line));
        let is_routine = index.columns.level(line).is_some_and(|level| level < Level::Info);
        let kind = match kind {
            Some(Trouble::Crash) => kind,
            _ if is_routine => None,
            _ if !(line..=index.columns.record_end(line)).any(|line| index.columns.kind(line).is_frame()) => kind,
            // Some programs print the current stack under an ordinary message.
            _ if trace.cause == line && index.columns.kind(line) != LineKind::Exception => {
                kind.map(|kind| if kind == Trouble::Error { Trouble::Exception } else { kind })
            }
            _ => Some(Trouble::Exception),
        };
        let cause = line_text(reader, trace.cause);
        let kind = if Message::of_text(&cause).says(Says::Interrupt) { Some(Trouble::Routine) } else { kind };
        let frame = trace.own_frames.first().map(|&frame| line_text(reader, frame)).unwrap_or_default();
        let key = text::hash(
            pattern::fixed_words_hash(message::without_trace_prefix(&cause)),
            without_numbers(&frame).as_bytes(),
        );
        let id = kind.and_then(|kind| self.group(GroupKey::Trace(key), kind, index, patterns, line, Some(trace)));
        self.groups.of_trace.insert(hash, id);
        id
    }

    /// Finds or creates a group. A new one has its first record on `line`, and a count of 0.
    fn group(
        &mut self,
        key: GroupKey,
        kind: Trouble,
        index: &Index,
        patterns: &Patterns,
        line: LineNo,
        trace: Option<Trace>,
    ) -> Option<u32> {
        if !self.ids.contains_key(&key) {
            self.groups.all.push(ErrorGroup {
                kind,
                level: index.columns.level(line),
                pattern: patterns.of_line(index, line)?,
                is_whole_pattern: matches!(key, GroupKey::Pattern(_)),
                count: 0,
                first: line,
                last: line,
                trace,
                gaps: Default::default(),
                sparkline: [0; SPARKLINE_BINS],
            });
            return Some(*self.ids.entry(key).or_insert(self.groups.all.len() as u32 - 1));
        }
        self.ids.get(&key).copied()
    }
}

/// Line numbers and addresses change from one version of a program to the next.
fn without_numbers(frame: &str) -> String {
    let call = frame.split_once("(0x").map_or(frame, |(call, _)| call);
    call.trim().replace(|character: char| character.is_ascii_digit(), "")
}
