//! Titles a part by the words of its first line.

use logpleat_model::LineNo;

use super::{Part, PartFinder};
use crate::{
    analysis::{
        chapter::boundary::ChapterKind,
        message::{Cue, Message, http_status, without_trace_prefix},
    },
    read::{
        index::Index,
        record::{LineKind, Record},
        text::{self, english},
    },
};

const MAX_TITLE_BYTES: usize = 80;

impl PartFinder<'_> {
    pub(super) fn title_of(&self, part: &Part) -> Option<String> {
        let (index, line) = (self.index, part.candidate.line);
        match part.kind {
            ChapterKind::Running => Some("Running".to_owned()),
            ChapterKind::Shutdown => Some("Shutdown".to_owned()),
            ChapterKind::Episode => self.title_of_episode(line),
            _ => {
                // A title may stand under a ruler.
                let mut head = index.records(line..=index.columns.len()).take(2);
                let line = head.find(|&line| !self.cues(line).has(Cue::Ruler))?;
                // One word of a program's says too little, unless it stands out as a heading.
                let stands_out = self.is_build || self.is_banner(line);
                let is_named = |title: &String| stands_out || title.contains(' ');
                title(index, line, false).filter(|title| !is_report(index.example(line)) && is_named(title))
            }
        }
    }

    pub(super) fn title_of_episode(&self, line: LineNo) -> Option<String> {
        let shape = self.index.shapes.get(self.index.columns.shape(line)?);
        match self.errors.of(self.index, line) {
            // One route's requests do not name the traffic around them, unless they fail.
            None if !shape.request.is_empty() => {
                (http_status(self.index, shape)? >= 400).then(|| text::shorten(&shape.request, MAX_TITLE_BYTES))
            }
            group => title(self.index, group.map_or(line, |group| group.cause()), true),
        }
    }
}

/// Whether a line reports on work, and so begins none: it says that the work is over, warns, or quotes source code.
fn is_report(message: &str) -> bool {
    is_match!(message, r"[ (]\d[\d.]* ?m?s\)?\s*$|^[\W\d]*(?:Done |Finished |(?i:warning|note): )|^[> ]*\d+ +\| ")
}

/// The line's own words, or `None` if they are debris.
pub fn title(index: &Index, line: LineNo, with_error: bool) -> Option<String> {
    if index.columns.kind(line) == LineKind::Opener || index.columns.kind(line).is_frame() {
        return None;
    }
    let read =
        |record: &Record| if with_error { record.message_with_error() } else { record.plain_message().into_owned() };
    let message = text::on_one_line(&index.reader().with_record(line, read).ok()?);
    let is_decoration = |sign: char| !sign.is_alphanumeric() && !"\"'`()[]{}<$/%".contains(sign);
    let name = Message::of_text(without_trace_prefix(&message).trim_matches(is_decoration)).step_name();
    let name = groups!(name, r#"^"([^"]+)"$"#)
        .map_or(name, |[inside]| inside)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let head = text::head(&name, MAX_TITLE_BYTES);
    let has_word = english::plain_words(head)
        .any(|word| word.len() >= 3 && !word.bytes().all(|letter| letter == word.as_bytes()[0]));
    let begins_with_id = is_match!(head, r"^[\da-f]{12}");
    (has_word && !begins_with_id && head.matches(char::is_alphabetic).count() * 2 >= head.chars().count())
        .then(|| text::shorten(&name, MAX_TITLE_BYTES))
}
