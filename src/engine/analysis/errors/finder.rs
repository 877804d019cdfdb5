//! Assigns each record that shows trouble to its group, in one pass over the columns.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, Millis};

use super::{
    ErrorGroup, ErrorGroups, SPARKLINE_BINS, Trace, TroubleKind,
    trace::{line_text, shapes_hash},
};
use crate::{
    analysis::{
        message::{self, EvidenceKind},
        pattern::{self, PatternId, Patterns},
    },
    read::{
        index::{Index, LineReader, Shape, ShapeId},
        record::{self, LineKind},
        text::{self, english},
    },
};

/// Past this many forms of trace, a record is grouped by its first line.
const MAX_TRACE_FORMS: usize = 3000;
/// Past this many groups below error level, and this many of errors, records get no group.
const MAX_GROUPS: [usize; 2] = [2000, 5000];

const TIME_REACH_LINES: LineNo = 300;
const MAX_CAUSE_BYTES: usize = 300;
/// The error fields of this many records are read. The records of further shapes are grouped by pattern.
const MAX_FIELD_READS: u32 = 20_000;

#[derive(PartialEq, Eq, Hash)]
enum GroupKey {
    Pattern(PatternId),
    /// A hash of the cause's words and of the program's own frame.
    Trace(u64),
    /// The record's pattern, and a hash of the words of the last cause in its error field.
    Field(PatternId, u64),
}

pub struct ErrorFinder {
    groups: ErrorGroups,
    ids: HashMap<GroupKey, u32>,
    /// For each shape, the trouble that its text shows. It is worked out when the shape first starts a record.
    kinds: Vec<Option<Option<TroubleKind>>>,
    /// How many groups there are below error level, and of errors.
    counts: [usize; 2],
    /// For each shape whose records are grouped by their error field, that field's key.
    error_keys: HashMap<ShapeId, String>,
    field_reads_left: u32,
    last_timed: Option<(LineNo, Millis)>,
    next_line: LineNo,
}

fn trouble_in(shape: &Shape, line_kind: LineKind) -> Option<TroubleKind> {
    let error_field = error_field(shape);
    let text = shape.example.trim();
    let is_routine = shape.level.is_some_and(|level| level < Level::Info);
    let may_complain = !is_routine && (error_field.is_some() || message::may_show_trouble(text));
    if shape.is_overflow
        || line_kind.is_frame()
        || (shape.level.is_none() && message::is_format_expression(text))
        || (line_kind == LineKind::Opener && text.contains("above exception"))
        || (!text.contains(char::is_alphanumeric) && (!text.is_empty() || shape.fields.is_empty()))
    {
        None
    } else if shape.level >= Some(Level::Warn) && (message::is_routine_error(text) || is_access_record(shape)) {
        Some(TroubleKind::Routine)
    } else if !is_routine && message::crash_kind(text).is_some() {
        Some(TroubleKind::Crash)
    } else if shape.level >= Some(Level::Error)
        || (may_complain && shape.level.is_none() && message::calls_itself_error(text, EvidenceKind::of(text)))
    {
        Some(TroubleKind::Error)
    } else if may_complain && (error_field.is_some() || message::states_trouble(text)) {
        Some(TroubleKind::Complaint)
    } else {
        (shape.level == Some(Level::Warn)).then_some(TroubleKind::Warning)
    }
}

/// Some servers log a request at error level for its status alone.
fn is_access_record(shape: &Shape) -> bool {
    let text = shape.example.as_str();
    record::may_be_request(text, &shape.fields)
        && english::plain_words(text).take(3).any(|word| word.eq_ignore_ascii_case("request"))
        && english::plain_words(text).nth(2).is_none()
        && !message::mentions_failure(text)
        && error_field(shape).is_none()
}

fn error_field(shape: &Shape) -> Option<&str> {
    let is_error = |(key, value): &&(String, String)| {
        english::key_ends_in(key, "err error exception") && value.contains(' ') && !value.starts_with(['{', '['])
    };
    shape.fields.iter().find(is_error).map(|(key, _)| key.as_str())
}

impl ErrorFinder {
    pub fn new(index: &Index) -> Self {
        let shapes = index.shapes.all.len();
        let groups = ErrorGroups { of_shape: vec![None; shapes], ..ErrorGroups::default() };
        Self {
            groups,
            ids: HashMap::default(),
            kinds: vec![None; shapes],
            counts: [0; 2],
            error_keys: HashMap::default(),
            field_reads_left: MAX_FIELD_READS,
            last_timed: None,
            next_line: 1,
        }
    }

    /// Examines about `lines` more lines. Returns true once the whole log is done.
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
            let kind = self.kinds[shape as usize].unwrap_or_else(|| self.examine(index, shape, meta.kind()));
            let hash = if has_continuations && columns.continues(line + 1) { shapes_hash(index, line) } else { None };
            let by_trace = hash.and_then(|hash| self.trace_group(&mut reader, patterns, line, hash, kind));
            let by_cause = by_trace.or_else(|| self.field_group(&mut reader, patterns, line, shape, kind?));
            let id = by_cause.or(self.groups.of_shape[shape as usize]).or_else(|| {
                let pattern = patterns.of_shape(shape);
                let id = self.group(GroupKey::Pattern(pattern), kind?, index, patterns, line, None);
                self.groups.of_shape[shape as usize] = id;
                id
            });
            let Some(group) = id.map(|id| &mut self.groups.all[id as usize]) else { return };
            (group.count, group.last) = (group.count + 1, line);
            if group.count == 2 {
                group.second = Some(line);
            }
            group.gaps.add(time);
            group.sparkline[(u64::from(line - 1) * SPARKLINE_BINS as u64 / u64::from(columns.len())) as usize] += 1;
        });
        self.next_line = stop + 1;
        stop == columns.len()
    }

    pub fn finish(self) -> ErrorGroups {
        self.groups
    }

    /// Works out the trouble that a shape shows, and whether its records are grouped by their error field.
    fn examine(&mut self, index: &Index, id: ShapeId, line_kind: LineKind) -> Option<TroubleKind> {
        let shape = index.shapes.get(id);
        let kind = trouble_in(shape, line_kind);
        self.kinds[id as usize] = Some(kind);
        if let Some(key) = error_field(shape).filter(|_| kind.is_some() && shape.count <= self.field_reads_left) {
            self.field_reads_left -= shape.count;
            self.error_keys.insert(id, key.to_owned());
        }
        kind
    }

    /// Returns the group of a record with an error field. A chain of wrapped errors ends in its root cause.
    fn field_group(
        &mut self,
        reader: &mut LineReader,
        patterns: &Patterns,
        line: LineNo,
        shape: ShapeId,
        kind: TroubleKind,
    ) -> Option<u32> {
        let key = self.error_keys.get(&shape)?;
        let root_cause = |record: &record::Record| {
            let error = record.fields.iter().find(|field| field.key == key)?.value.text();
            Some(pattern::fixed_words_hash(text::head(error.rsplit(": ").next()?, MAX_CAUSE_BYTES)))
        };
        let key = GroupKey::Field(patterns.of_shape(shape), reader.with_record(line, root_cause).ok()??);
        let id = self.group(key, kind, reader.index, patterns, line, None)?;
        self.groups.of_line.insert(line, id);
        Some(id)
    }

    /// Returns the group of a record with a trace. `kind` is the trouble that its first line shows.
    fn trace_group(
        &mut self,
        reader: &mut LineReader,
        patterns: &Patterns,
        line: LineNo,
        hash: u64,
        kind: Option<TroubleKind>,
    ) -> Option<u32> {
        if let Some(&known) = self.groups.of_trace.get(&hash) {
            return known;
        }
        if self.groups.of_trace.len() == MAX_TRACE_FORMS {
            return None;
        }
        let (index, trace) = (reader.index, Trace::read(reader, line));
        let is_routine = index.columns.level(line).is_some_and(|level| level < Level::Info);
        let kind = match kind {
            Some(TroubleKind::Crash) => kind,
            _ if is_routine => None,
            _ if !(line..=index.columns.record_end(line)).any(|line| index.columns.kind(line).is_frame()) => kind,
            // Some programs print the current stack under an ordinary message.
            _ if trace.cause == line && index.columns.kind(line) != LineKind::Exception => {
                kind.map(|kind| if kind == TroubleKind::Error { TroubleKind::Exception } else { kind })
            }
            _ => Some(TroubleKind::Exception),
        };
        let cause = line_text(reader, trace.cause);
        let kind = if message::is_interrupt(&cause) { Some(TroubleKind::Routine) } else { kind };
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
        kind: TroubleKind,
        index: &Index,
        patterns: &Patterns,
        line: LineNo,
        trace: Option<Trace>,
    ) -> Option<u32> {
        let tier = usize::from(kind >= TroubleKind::Error);
        if !self.ids.contains_key(&key) && self.counts[tier] < MAX_GROUPS[tier] {
            self.counts[tier] += 1;
            self.groups.all.push(ErrorGroup {
                kind,
                level: index.columns.level(line),
                pattern: patterns.of_line(index, line)?,
                is_whole_pattern: matches!(key, GroupKey::Pattern(_)),
                count: 0,
                first: line,
                second: None,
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
