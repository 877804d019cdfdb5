//! Titles a part by the words of its first line.

use logpleat_model::LineNo;

use super::{Part, PartFinder};
use crate::{
    analysis::{
        chapter::boundary::ChapterKind,
        errors::Trace,
        message::{Cue, Message, http_status, quote, without_trace_prefix},
    },
    read::{
        index::Index,
        record::{LineKind, Record},
        text::{self, english},
    },
};

pub const START_UP: &str = "Start-up";
pub const RUNNING: &str = "Running";
pub const SHUTDOWN: &str = "Shutdown";

const MAX_TITLE_CHARS: usize = 120;
/// An exception is followed by this much of the message that it was logged with.
const MAX_CONTEXT_BYTES: usize = 50;

impl PartFinder<'_> {
    pub(super) fn title_of(&self, part: &Part) -> Option<String> {
        let (index, line) = (self.index, part.start);
        match part.kind {
            ChapterKind::Running => Some(RUNNING.to_owned()),
            ChapterKind::Shutdown => Some(SHUTDOWN.to_owned()),
            ChapterKind::Change => Some(String::new()),
            _ => {
                // A title may stand under a ruler.
                let mut head = index.records(line..=index.columns.len()).take(2);
                let line = head.find(|&line| !self.cues(line).has(Cue::Ruler))?;
                // One word of a program's says too little, unless it stands out as a heading.
                let stands_out = self.is_build || self.is_banner(line);
                let is_named = |title: &String| stands_out || title.contains(' ');
                title(index, line)
                    .filter(|title| !is_report(index.example(line)) && !self.is_quoted(line) && is_named(title))
            }
        }
    }

    /// Whether a line is indented under a sentence that leads on to it, as a command is in a report of its failure.
    fn is_quoted(&self, line: LineNo) -> bool {
        line > 1
            && self.index.example(line).starts_with("  ")
            && is_match!(self.index.example(line - 1), r"\w \w+ \w+:\s*$")
    }

    pub(super) fn title_of_first_line(&self, line: LineNo) -> Option<String> {
        let is_error = self.errors.of(self.index, line).is_some();
        let words = if is_error {
            self.title_of_trouble(line, line)
        } else {
            title(self.index, line).filter(|title| title.contains(' ') && !is_report(self.index.example(line)))
        };
        words.as_deref().map(from)
    }

    /// Names the message that comes on `line`, and again on `last`.
    pub(super) fn title_of_trouble(&self, line: LineNo, last: LineNo) -> Option<String> {
        let index = self.index;
        let shape = index.shapes.get(index.columns.shape(line)?);
        let group = self.errors.of(index, line);
        if group.is_none() && !shape.request.is_empty() {
            // One route's requests do not name the traffic around them, unless they fail.
            return (http_status(index, shape)? >= 400).then(|| quote::shorten(&shape.request, MAX_TITLE_CHARS));
        }
        let message = || {
            let own = own_words(index, line, true).filter(|own| !is_match!(own, r"^(?:[{`(]|\S*[/\\]\S*[/\\])"))?;
            Some(without_changes(&own, own_words(index, last, true).as_deref()))
        };
        let cause_of = |line: LineNo| {
            let cause =
                self.errors.of(index, line)?.trace.as_ref().map(|_| Trace::read(&mut index.reader(), line).cause);
            own_words(index, cause.filter(|&cause| cause != line)?, true)
        };
        let title = match (cause_of(line).map(|cause| without_changes(&cause, cause_of(last).as_deref())), message()) {
            (Some(cause), Some(message))
                if index.columns.has_header(line)
                    && message.split(' ').count() > 2
                    && !message.contains(&cause)
                    && !cause.contains(&message) =>
            {
                return Some(format!(
                    "{} · {}",
                    quote::shorten(&cause, MAX_TITLE_CHARS),
                    text::shorten(&message, MAX_CONTEXT_BYTES)
                ));
            }
            (cause, message) => cause.or(message)?,
        };
        // A document, a frame and a file's path say nothing by themselves.
        ((Message::at(index, line).has_cue(Cue::Crash)
            || group.is_some_and(|group| group.trace.is_some())
            || english::plain_words(&title).count() > 1)
            && !is_match!(&title, r"^[{`(]"))
        .then(|| quote::shorten(&title, MAX_TITLE_CHARS))
    }
}

/// The title of a part whose first `words` may not hold for all of it. It says only where the part begins.
pub(super) fn from(words: &str) -> String {
    format!("From “{words}”")
}

/// Whether a title says only where its part begins.
pub fn is_from_title(title: &str) -> bool {
    title.starts_with("From “")
}

/// Leaves out the words in which a `later` record of the same message differs.
pub(super) fn without_changes(message: &str, later: Option<&str>) -> String {
    let [own, other] = [message, later.unwrap_or(message)].map(|text| Vec::from_iter(text.split(' ')));
    let mut words = if own.len() == other.len() {
        Vec::from_iter(own.iter().zip(other).map(|(&own, other)| if own == other { own } else { "…" }))
    } else {
        let head = own.iter().zip(&other).take_while(|(own, other)| own == other).count();
        let tail = own[head..].iter().rev().zip(other[head..].iter().rev()).take_while(|(own, other)| own == other);
        [&own[..head], &["…"], &own[own.len() - tail.count()..]].concat()
    };
    words.dedup_by(|word, before| *word == "…" && word == before);
    words.join(" ")
}

/// Whether a line reports on work, and so begins none.
fn is_report(message: &str) -> bool {
    let tells_progress = is_match!(
        message,
        r"[ (]\d[\d.]* ?m?s\)?\s*$|\btook \d|\([1-9]\d*/\d+\)\s*$|^[\W\d]*(?:Done|Finished|\w+ completed?:) "
    );
    let remarks = is_match!(message, r"^[\W\d]*(?i:warning|note): ");
    let quotes_code = is_match!(message, r"^[> ]*\d+ +\| |^\++ '?\[");
    tells_progress || remarks || quotes_code
}

/// The line's own words, or `None` if they are debris.
pub fn title(index: &Index, line: LineNo) -> Option<String> {
    own_words(index, line, false).map(|words| quote::shorten(&words, MAX_TITLE_CHARS))
}

/// The message with the first field after it, which usually says what it is about.
fn with_subject(record: &Record) -> String {
    let message = record.plain_message();
    let after = record.body.split_once(record.message.raw).map_or("", |(_, after)| after);
    match record.fields.iter().find(|field| after.contains(field.key) && after.contains(field.value.raw)) {
        Some(field) => format!("{} {}={}", message.trim_end(), field.key, field.value.text()),
        None => message.into_owned(),
    }
}

fn own_words(index: &Index, line: LineNo, with_error: bool) -> Option<String> {
    if index.columns.kind(line) == LineKind::Opener || index.columns.kind(line).is_frame() {
        return None;
    }
    let read = |record: &Record| if with_error { record.message_with_error() } else { with_subject(record) };
    let message = text::on_one_line(&index.reader().with_record(line, read).ok()?);
    let is_decoration = |sign: char| !sign.is_alphanumeric() && !"\"'`()[]{}<$/%".contains(sign);
    // A call site, an id or a logger's name that the header has left in the message is no part of a title.
    let message = groups!(&message, r"^(?:[\w.]+\.\w+:\d+[\]:] +|\[[\da-f +.-]{8,}\] *|<[\d.]+> *)*(.*?)(?: +[\[(][a-z]+(?:\.[\w$]+){2,}(?::\d+)?[\])])?$")
        .map_or(&*message, |[words]| words);
    let name = Message::of_text(without_trace_prefix(message).trim_matches(is_decoration)).step_name();
    let name = groups!(name, r"^(?:[a-z]\w*\.)+([A-Z]\w*(?:Error|Exception)\b.*)").map_or(name, |[class]| class);
    let name = groups!(name, r#"^"([^"]+)"$"#).map_or(name, |[inside]| inside);
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let head = &quote::shorten(&name, MAX_TITLE_CHARS);
    let has_word = english::plain_words(head)
        .any(|word| word.len() >= 3 && !word.bytes().all(|letter| letter == word.as_bytes()[0]));
    let is_debris = is_match!(head, r"^[\da-f]{12}|^\S+ [{}]$");
    (has_word && !is_debris && head.matches(char::is_alphabetic).count() * 2 >= head.chars().count()).then_some(name)
}
