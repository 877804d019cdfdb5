//! Titles a part by the words of its first line.

use std::borrow::Cow;

use logpleat_model::LineNo;

use super::{
    Part, PartFinder,
    episode::{Theme, Tone},
};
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
        let (index, line) = (self.index, part.start);
        match part.kind {
            ChapterKind::Running => Some("Running".to_owned()),
            ChapterKind::Shutdown => Some("Shutdown".to_owned()),
            ChapterKind::Change => Some(String::new()),
            _ => {
                // A title may stand under a ruler.
                let mut head = index.records(line..=index.columns.len()).take(2);
                let line = head.find(|&line| !self.cues(line).has(Cue::Ruler))?;
                // One word of a program's says too little, unless it stands out as a heading.
                let stands_out = self.is_build || self.is_banner(line);
                let is_named = |title: &String| stands_out || title.contains(' ');
                title(index, line).filter(|title| !is_report(index.example(line)) && is_named(title))
            }
        }
    }

    pub(super) fn title_of_theme(&self, theme: &Theme) -> Option<String> {
        let (index, line) = (self.index, theme.first);
        let shape = index.shapes.get(index.columns.shape(line)?);
        let group = self.errors.of(index, line);
        if group.is_none() && !shape.request.is_empty() {
            // One route's requests do not name the traffic around them, unless they fail.
            return (http_status(index, shape)? >= 400).then(|| text::shorten(&shape.request, MAX_TITLE_BYTES));
        }
        let message = || {
            let own = own_words(index, line, true).filter(|own| !is_match!(own, r"^(?:[{`(]|\S*[/\\]\S*[/\\])"))?;
            Some(without_changes(&own, own_words(index, theme.last, true)))
        };
        let cause = group.filter(|group| group.cause() != group.first);
        let title = match (cause.and_then(|group| own_words(index, group.cause(), true)), message()) {
            (Some(cause), Some(message))
                if index.columns.has_header(line)
                    && message.split(' ').count() > 2
                    && !message.contains(&cause)
                    && !cause.contains(&message) =>
            {
                return Some([cause, message].map(|half| text::shorten(&half, MAX_TITLE_BYTES * 2 / 3)).join(" · "));
            }
            (cause, message) => cause.or(message)?,
        };
        // A document, a frame and a file's path say nothing by themselves.
        ((theme.tone == Tone::Failure || english::plain_words(&title).count() > 1) && !is_match!(&title, r"^[{`(]"))
            .then(|| with_reason(&title))
    }
}

/// Shortens a message. In a chain such as `sync: list pods: access is forbidden`, the gravest of the later links stays.
fn with_reason(message: &str) -> String {
    let short = text::shorten(message, MAX_TITLE_BYTES);
    let is_reason = |link: &&str| english::plain_words(link).count() > 1 && Message::of_text(link).is_suspect();
    let reasons = message.split(": ").skip(1).filter(is_reason);
    let reason = reasons.max_by_key(|link| Message::of_text(link).gravity().mean().to_bits());
    let Some(reason) = reason.filter(|reason| !short.contains(text::head(reason, MAX_TITLE_BYTES / 3))) else {
        return short;
    };
    let head = text::head(message, MAX_TITLE_BYTES / 2);
    let whole_words = head.rsplit_once(' ').map_or(head, |(words, _)| words);
    format!("{whole_words} … {}", text::shorten(reason, MAX_TITLE_BYTES * 2 / 3))
}

/// The end of a path tells it from others, and would be the first to be cut.
fn without_folders(word: &str) -> Cow<'_, str> {
    match groups!(word, r#"^(["'(\[]*)(?:[A-Z]:)?(?:[/\\][^/\\]+){2,}([/\\][^/\\]+)$"#) {
        Some([opening, name]) => format!("{opening}…{name}").into(),
        None => word.into(),
    }
}

/// Leaves out the words in which a `later` record of the same message differs.
fn without_changes(message: &str, later: Option<String>) -> String {
    let Some(later) = later.filter(|later| later.split(' ').count() == message.split(' ').count()) else {
        return message.to_owned();
    };
    let mut words = Vec::from_iter(
        message.split(' ').zip(later.split(' ')).map(|(own, other)| if own == other { own } else { "…" }),
    );
    words.dedup_by(|word, before| *word == "…" && word == before);
    words.join(" ").trim_start_matches("… ").to_owned()
}

/// Whether a line reports on work, and so begins none.
fn is_report(message: &str) -> bool {
    let tells_progress =
        is_match!(message, r"[ (]\d[\d.]* ?m?s\)?\s*$|\btook \d|\([1-9]\d*/\d+\)\s*$|^[\W\d]*(?:Done|Finished) ");
    let remarks = is_match!(message, r"^[\W\d]*(?i:warning|note): |^\s*\+ \w+ +: ");
    let quotes_code = is_match!(message, r"^[> ]*\d+ +\| |^\++ '?\[");
    tells_progress || remarks || quotes_code
}

/// The line's own words, or `None` if they are debris.
pub fn title(index: &Index, line: LineNo) -> Option<String> {
    own_words(index, line, false).map(|words| text::shorten(&words, MAX_TITLE_BYTES))
}

fn own_words(index: &Index, line: LineNo, with_error: bool) -> Option<String> {
    if index.columns.kind(line) == LineKind::Opener || index.columns.kind(line).is_frame() {
        return None;
    }
    let read =
        |record: &Record| if with_error { record.message_with_error() } else { record.plain_message().into_owned() };
    let message = text::on_one_line(&index.reader().with_record(line, read).ok()?);
    let is_decoration = |sign: char| !sign.is_alphanumeric() && !"\"'`()[]{}<$/%".contains(sign);
    let message =
        groups!(&message, r"^[\w.]+\.\w+:\d+[\]:] +(.*)").map_or(&*message, |[after_location]| after_location);
    let name = Message::of_text(without_trace_prefix(message).trim_matches(is_decoration)).step_name();
    let name = groups!(name, r"^(?:[a-z]\w*\.)+([A-Z]\w*(?:Error|Exception)\b.*)").map_or(name, |[class]| class);
    let name = groups!(name, r#"^"([^"]+)"$"#)
        .map_or(name, |[inside]| inside)
        .split_whitespace()
        .map(|word| if name.len() > MAX_TITLE_BYTES { without_folders(word) } else { word.into() })
        .collect::<Vec<_>>()
        .join(" ");
    let head = text::head(&name, MAX_TITLE_BYTES);
    let has_word = english::plain_words(head)
        .any(|word| word.len() >= 3 && !word.bytes().all(|letter| letter == word.as_bytes()[0]));
    let begins_with_id = is_match!(head, r"^[\da-f]{12}");
    (has_word && !begins_with_id && head.matches(char::is_alphabetic).count() * 2 >= head.chars().count())
        .then_some(name)
}
