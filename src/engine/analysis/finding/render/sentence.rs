//! A sentence as our own words and quotes of the log, and how it is kept short enough to read.

use crate::analysis::message::quote;

pub const FACT_SEPARATOR: &str = " · ";
/// A longer sentence does not fit on a card.
const MAX_SENTENCE_CHARS: usize = 296;
const MAX_NAME_CHARS: usize = 100;
/// Names give way to a message, down to this length for the first and half of it for each other.
const MIN_NAME_CHARS: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub enum SentencePart {
    Words(String),
    /// The log's text that names something: a test, a step or a value.
    Name(String),
    /// A message of the log.
    Message(String),
}

/// A run of parts. `+` joins two, or appends our own words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(pub Vec<SentencePart>);

pub fn words(text: impl Into<String>) -> Phrase {
    Phrase(vec![SentencePart::Words(text.into())])
}

pub fn name(text: &str) -> Phrase {
    Phrase(vec![SentencePart::Name(text.to_owned())])
}

pub fn message(text: &str) -> Phrase {
    Phrase(vec![SentencePart::Message(text.to_owned())])
}

/// Joins the facts that are present. Each must stand alone.
pub fn list(phrases: Vec<Option<Phrase>>) -> Phrase {
    phrases.into_iter().flatten().reduce(|list, next| list + FACT_SEPARATOR + next).unwrap_or_default()
}

impl std::ops::Add for Phrase {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl std::ops::Add<&str> for Phrase {
    type Output = Self;

    fn add(self, text: &str) -> Self {
        self + words(text)
    }
}

impl Phrase {
    /// Writes each quote with `quoted`.
    pub fn write(&self, quoted: &mut dyn FnMut(&str) -> String) -> String {
        let write = |part: &SentencePart| match part {
            SentencePart::Words(text) => text.clone(),
            SentencePart::Name(text) | SentencePart::Message(text) => quoted(text),
        };
        self.0.iter().map(write).collect()
    }
}

pub struct Sentence {
    pub headline: Phrase,
    /// The text after the headline and a colon. It may be empty.
    pub detail: Phrase,
}

impl Sentence {
    /// Shortens the quotes until the sentence fits.
    pub fn new(mut headline: Phrase, mut detail: Phrase) -> Self {
        let length = |text: &str| text.chars().count();
        let (mut room, mut names, mut messages) = (MAX_SENTENCE_CHARS, Vec::new(), Vec::new());
        for part in headline.0.iter_mut().chain(&mut detail.0) {
            let (text, quotes, most) = match part {
                SentencePart::Words(text) => {
                    room = room.saturating_sub(length(text));
                    continue;
                }
                SentencePart::Name(text) => (text, &mut names, MAX_NAME_CHARS),
                SentencePart::Message(text) => (text, &mut messages, usize::MAX),
            };
            *text = quote::shorten(text, most);
            room = room.saturating_sub(length("“”"));
            quotes.push(text);
        }
        let wanted: usize = messages.iter().map(|text| length(text)).sum();
        let room_for_names = room.saturating_sub(wanted).max(MIN_NAME_CHARS / 2 * (names.len() + 1)).min(room);
        room -= fit_quotes(&mut names, room_for_names);
        fit_quotes(&mut messages, room);
        Self { headline, detail }
    }

    /// The whole sentence, with each quote written by `quoted`.
    pub fn write(&self, quoted: &mut dyn FnMut(&str) -> String) -> String {
        let colon = if self.detail.0.is_empty() { "" } else { ": " };
        format!("{}{colon}{}.", self.headline.write(quoted), self.detail.write(quoted))
    }
}

/// Shortens the longest of `quotes` until all fit in `room`, and returns their length.
fn fit_quotes(quotes: &mut [&mut String], room: usize) -> usize {
    use logpleat_model::SortOn;
    quotes.sort_on(|text| text.chars().count());
    let (count, mut used) = (quotes.len(), 0);
    for (at, text) in quotes.iter_mut().enumerate() {
        **text = quote::shorten(text, room.saturating_sub(used) / (count - at));
        used += text.chars().count();
    }
    used.min(room)
}
