//! Writes the template of any message, so that it can be recognised in another log.

use std::ops::Range;

use logpleat_model::{Style, StyledText, template};

use crate::read::{
    record::deciding::DecidingNumbers,
    text::{self, words::words},
};

/// What follows this much of a message is left open.
const MAX_BYTES: usize = 240;

/// `slots` are the places where this log varies the message. The values that decide its meaning stay.
pub fn template_of(message: &str, slots: &[Range<usize>]) -> String {
    let head = text::head(message, MAX_BYTES);
    let head = if head.len() < message.len() { head.rsplit_once(' ').map_or(head, |(head, _)| head) } else { head };
    let (mut runs, mut done, mut deciding) = (Vec::new(), 0, DecidingNumbers::default());
    for word in words(head) {
        let decides = !deciding.add(&head[word.range.clone()], &head[word.range.end..]).is_empty();
        let slot = slots.iter().find(|slot| slot.start == word.range.start && head.is_char_boundary(slot.end));
        if let Some(value) =
            slot.or(word.is_value.then_some(&word.range)).filter(|value| value.start >= done && !decides)
        {
            runs.push(StyledText::new(&head[done..value.start], Style::PLAIN));
            runs.push(StyledText::new(&head[value.clone()], Style::Variable));
            done = value.end;
        }
    }
    runs.push(StyledText::new(&head[done..], Style::PLAIN));
    runs.extend((head.len() < message.len()).then(|| StyledText::new("", Style::Clipped)));
    template::of(&runs)
}
