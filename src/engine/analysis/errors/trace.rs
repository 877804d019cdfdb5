//! Finds a stack trace's chain of causes, the innermost of them, and the frames of the program's own code.

use logpleat_model::{CauseNote, LineNo};

use crate::{
    analysis::message::{Message, Says},
    read::{
        index::{Index, LineReader},
        record::LineKind,
        text::{self, english},
    },
};

/// Only this many frames are read in search of the program's own.
const MAX_READ_FRAMES: usize = 60;
const MAX_MESSAGE_LINES: usize = 8;
const MAX_OWN_FRAMES: usize = 3;
const MAX_CAUSES: usize = 5;
/// The frames of a longer exception, such as a stack overflow, are not told apart.
const MAX_COUNTED_FRAMES: usize = 500;
const MAX_TEXT_BYTES: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The line of the innermost exception. If none is printed, it is the record's first line.
    pub cause: LineNo,
    /// The first few frames that are not a library's, from the innermost out.
    pub own_frames: Vec<LineNo>,
}

/// Returns a hash of the shapes of the record that starts on `start`, or `None` if it has no stack frames and
/// its first line has a message.
pub fn shapes_hash(index: &Index, start: LineNo) -> Option<u64> {
    let (mut hash, mut has_frames) = (0_u64, false);
    for meta in (start..=index.columns.record_end(start)).map(|line| index.columns.meta(line)) {
        has_frames |= meta.kind().is_frame() && meta.continues();
        hash = text::hash(hash, &meta.shape().unwrap_or(u32::MAX).to_le_bytes());
    }
    (has_frames || (is_bare_header(index, start) && index.columns.record_end(start) > start)).then_some(hash)
}

/// Like [`shapes_hash`], of only the level and the line that most likely names the exception.
pub fn coarse_hash(index: &Index, start: LineNo) -> u64 {
    let names_exception = |&line: &LineNo| matches!(index.columns.kind(line), LineKind::Cause | LineKind::Exception);
    let cause = (start..=index.columns.record_end(start)).rfind(names_exception).unwrap_or(start);
    let level = index.columns.level(start).map_or(u64::MAX, |level| level as u64);
    !text::hash(level, &index.columns.shape(cause).unwrap_or(u32::MAX).to_le_bytes())
}

/// Whether a record's message is all on the lines under its header.
fn is_bare_header(index: &Index, start: LineNo) -> bool {
    index.example(start).trim().is_empty()
}

/// Returns the start of a line's message, or nothing if it cannot be read. Its row reports the error.
pub fn line_text(reader: &mut LineReader, line: LineNo) -> String {
    let text = reader.with_record(line, |record| text::head(&record.plain_message(), MAX_TEXT_BYTES).to_owned());
    text.unwrap_or_default()
}

/// The line of a message that says most: the longest that states trouble, or else the first with words.
fn telling_line(index: &Index, lines: &[LineNo]) -> Option<LineNo> {
    let text = |line: LineNo| index.example(line);
    let lines = || lines.iter().copied().take(MAX_MESSAGE_LINES);
    let troubled =
        lines().rev().filter(|&line| Message::at(index, line).says(Says::Failure)).max_by_key(|&line| text(line).len());
    troubled.or_else(|| lines().find(|&line| english::plain_words(text(line)).nth(2).is_some()))
}

/// Go prints each frame as a call and then a file.
fn starts_frame(index: &Index, line: LineNo) -> bool {
    let columns = &index.columns;
    match columns.kind(line) {
        LineKind::Call => line < columns.len() && columns.kind(line + 1) == LineKind::Frame,
        kind => kind.is_frame() && columns.kind(line - 1) != LineKind::Call,
    }
}

fn is_library_frame(reader: &mut LineReader, line: LineNo) -> bool {
    let last = line + LineNo::from(reader.index.columns.kind(line) == LineKind::Call);
    (line..=last).any(|line| match reader.index.columns.shape(line).map(|shape| reader.index.shapes.get(shape)) {
        Some(shape) if shape.has_constant_text() => Message::of(shape).says(Says::LibraryFrame),
        _ => Message::of_text(&line_text(reader, line)).says(Says::LibraryFrame),
    })
}

/// One exception of a trace.
#[derive(Debug)]
pub struct Cause {
    pub line: LineNo,
    /// The frames of the program's own code that are nearest to where it was raised.
    pub own_frames: Vec<LineNo>,
    pub note: CauseNote,
}

/// Reads the exceptions of the record that starts on `start`. Of a long chain it returns the first and the last few.
pub fn chain(reader: &mut LineReader, start: LineNo) -> Vec<Cause> {
    let (index, columns, end) = (reader.index, &reader.index.columns, reader.index.columns.record_end(start));
    let innermost = Trace::read(reader, start).cause;
    // Python prints an exception after its frames, and other runtimes before them.
    let is_python = (start..=end).any(|line| columns.kind(line) == LineKind::PythonFrame);
    let (mut exceptions, mut frames) = (vec![(start, Vec::new())], Vec::new());
    for line in (start + 1..=end).filter(|&line| columns.shape(line).is_some()) {
        let (kind, count) = (columns.kind(line), exceptions.len());
        if !is_python && kind == LineKind::Opener && !exceptions[count - 1].1.is_empty() {
            // The frames from here on are another thread's.
            break;
        } else if starts_frame(index, line) {
            let is_elision = is_match!(index.example(line).trim_start(), r"^(?:\.\.\.|---) ");
            if is_python { &mut frames } else { &mut exceptions[count - 1].1 }.extend((!is_elision).then_some(line));
        } else if is_python && !frames.is_empty() && kind != LineKind::Indented {
            exceptions.push((line, frames.drain(..).rev().collect()));
        } else if !is_python && (line == innermost || matches!(kind, LineKind::Cause | LineKind::Exception)) {
            exceptions.push((line, Vec::new()));
        }
    }
    exceptions.retain(|(line, frames)| *line > start || *line == innermost || !frames.is_empty());
    let (count, mut causes) = (exceptions.len(), Vec::new());
    for (at, (line, mut frames)) in exceptions.into_iter().enumerate() {
        if at > 0 && at + MAX_CAUSES <= count && line != innermost {
            continue;
        }
        let all = frames.len();
        frames.retain(|&frame| all > MAX_COUNTED_FRAMES || !is_library_frame(reader, frame));
        let note =
            CauseNote { is_innermost: line == innermost && count > 1, library_frames: (all - frames.len()) as u32 };
        frames.truncate(if line == innermost { MAX_OWN_FRAMES } else { 1 });
        causes.push(Cause { line, own_frames: frames, note });
    }
    causes
}

impl Trace {
    /// Reads the trace of the record that starts on `start`.
    pub fn read(reader: &mut LineReader, start: LineNo) -> Self {
        let (index, columns) = (reader.index, &reader.index.columns);
        let lines: Vec<LineNo> = (start..=columns.record_end(start))
            .filter(|&line| line == start || columns.shape(line).is_some())
            .collect();
        let example = |line: LineNo| columns.shape(line).map_or("", |shape| &index.shapes.get(shape).example);
        let of_kind = |kind: LineKind| lines.iter().copied().filter(move |&line| columns.kind(line) == kind);
        let (cause, frames): (LineNo, Vec<LineNo>) = if of_kind(LineKind::PythonFrame).next().is_some() {
            // An exception that was being handled when another was raised is seldom the cause of that one.
            let from =
                of_kind(LineKind::Opener).rfind(|&line| example(line).contains("During handling")).unwrap_or(start);
            let first_frame = of_kind(LineKind::PythonFrame).find(|&line| line > from).unwrap_or(start);
            let is_exception = |line: &LineNo| {
                *line > first_frame && !matches!(columns.kind(*line), LineKind::Indented | LineKind::PythonFrame)
            };
            let cause = lines.iter().copied().find(is_exception);
            let frames = of_kind(LineKind::PythonFrame).rev().filter(|&line| cause.is_none_or(|cause| line < cause));
            (cause.unwrap_or(start), frames.collect())
        } else {
            let first_frame = of_kind(LineKind::Frame).next().unwrap_or(start);
            // Rust prints a panic's message under the line that says where it was.
            let panic_message = lines
                .get(1)
                .filter(|_| example(start).trim_end().ends_with(':') && columns.kind(start) == LineKind::Crash);
            let exceptions = || of_kind(LineKind::Exception).take_while(|&line| line < first_frame);
            let cause = of_kind(LineKind::Cause)
                .rfind(|&line| !example(line).contains("Suppressed:") && !example(line).starts_with("\t\t"))
                .or(panic_message.copied().filter(|&line| line < first_frame))
                .or_else(|| exceptions().find(|&line| example(line).contains(':')).or(exceptions().next()))
                .or_else(|| is_bare_header(index, start).then(|| telling_line(index, &lines[1..])).flatten())
                .unwrap_or(start);
            let (outer, inner) = lines.split_at(lines.partition_point(|&line| line <= cause));
            (
                cause,
                inner.iter().chain(outer).copied().filter(|&line| line > start && starts_frame(index, line)).collect(),
            )
        };
        let is_own = |&line: &LineNo| !is_library_frame(reader, line);
        Self {
            cause,
            own_frames: frames.into_iter().take(MAX_READ_FRAMES).filter(is_own).take(MAX_OWN_FRAMES).collect(),
        }
    }
}
