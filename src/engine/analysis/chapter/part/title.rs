//! Titles a part by the words of its first line.

use logpleat_model::LineNo;

use crate::{
    analysis::message::Message,
    read::{
        index::Index,
        record::Record,
        text::{self, english},
    },
};

const MAX_TITLE_BYTES: usize = 80;

/// The line's own words, or `None` if they are debris.
pub fn title(index: &Index, line: LineNo, with_error: bool) -> Option<String> {
    let read =
        |record: &Record| if with_error { record.message_with_error() } else { record.plain_message().into_owned() };
    let message = text::on_one_line(&index.reader().with_record(line, read).ok()?);
    let is_decoration = |sign: char| !sign.is_alphanumeric() && !"\"'`()[]{}<$/%".contains(sign);
    let name = Message::of_text(message.trim_matches(is_decoration)).step_name();
    let name = groups!(name, r#"^"([^"]+)"$"#)
        .map_or(name, |[inside]| inside)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let head = text::head(&name, MAX_TITLE_BYTES);
    let has_word = english::plain_words(head)
        .any(|word| word.len() >= 3 && !word.bytes().all(|letter| letter == word.as_bytes()[0]));
    (has_word && head.matches(char::is_alphabetic).count() * 2 >= head.chars().count())
        .then(|| text::shorten(&name, MAX_TITLE_BYTES))
}
