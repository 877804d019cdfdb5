//! Picks the lines around a likely cause that a reader needs: what failed, the message, and the place in the code.

use std::ops::Range;

use super::{BuildOutput, OutputLine};
use crate::{
    analysis::{
        finding::candidate::Reason,
        message::{Message, Role, Says},
    },
    read::text::english,
};

/// How many lines may lie between the name of a failed test and its message.
const TEST_REACH: u32 = 12;
const MAX_CONTINUATION_LINES: usize = 3;
const PLACE_REACH: u32 = 20;
/// A line with fewer words says too little by itself.
const MIN_MESSAGE_WORDS: usize = 3;

/// The lines around a likely cause, as positions in [`BuildOutput::lines`].
pub struct Passage {
    /// The name of the failed test, or the file that a linter prints above its messages.
    pub subject: Option<usize>,
    pub message: usize,
    /// The lines that finish the message.
    pub continuation: Vec<usize>,
    pub place: Option<usize>,
    /// The line just before the message, which is often the command that printed it.
    pub context: Option<usize>,
}

impl Passage {
    /// The passage around the line at `best`. It stays inside `within`.
    pub fn around(output: &BuildOutput, best: usize, within: Range<usize>) -> Self {
        let lines = &output.lines;
        let (subject, message) = match lines[best].kind {
            Role::FailedTest => {
                message_below(lines, best, within.end).map_or((None, best), |message| (Some(best), message))
            }
            Role::Heading => (None, message_below(lines, best, within.end).unwrap_or(best)),
            Role::Tally => (None, best),
            _ => (subject_above(lines, best, within.start), best),
        };
        let is_place =
            |&at: &usize| lines[at].kind == Role::Place && lines[at].line.abs_diff(lines[message].line) <= PLACE_REACH;
        let place = (message..within.end)
            .take(5)
            .chain((within.start..message).rev().take(5))
            .chain((message..within.end).take(20))
            .find(is_place);
        let context = (within.start..message)
            .next_back()
            .filter(|&at| lines[at].line + 2 >= lines[message].line && lines[at].kind != Role::Passed);
        Self { subject, message, context, continuation: continuation(lines, message, within.end), place }
    }

    /// Returns the lines that the sentence quotes. They include the continuation if the message is incomplete without
    /// it.
    pub fn reason(&self, output: &BuildOutput) -> Reason {
        let lines = &output.lines;
        let repeats = |at: usize| lines[at - 1].text.replace('\\', "").contains(lines[at].text.trim());
        let needs_rest = is_open(&lines[self.message]);
        let rest = self.continuation.iter().take_while(|&&at| needs_rest && lines[at].kind != Role::Place);
        // A dump of a value may open with its type, and repeat its text.
        let rest = rest.filter(|&&at| !lines[at].text.trim_end().ends_with('{') && !repeats(at));
        let quoted: Vec<&OutputLine> = [&self.message].into_iter().chain(rest).map(|&at| &lines[at]).collect();
        Reason {
            subject: self.subject.map(|at| lines[at].line),
            message: quoted.iter().map(|line| line.line).collect(),
            signature: quoted.iter().fold(0, |hash: u64, line| hash.rotate_left(1) ^ signature(line)),
        }
    }
}

/// Equal for lines that differ only in numbers, paths and other values.
pub fn signature(line: &OutputLine) -> u64 {
    let words: Vec<&str> = english::plain_words(&line.text).collect();
    xxhash_rust::xxh3::xxh3_64(words.join(" ").as_bytes())
}

/// Whether a line only announces what follows, as `Expected error:` does.
fn is_open(line: &OutputLine) -> bool {
    line.text.trim_end().ends_with([':', '{'])
        || Message::of_text(&line.text).says(Says::ReasonFollows)
        || english::plain_words(&line.text).count() < MIN_MESSAGE_WORDS
}

fn ends_passage(line: &OutputLine) -> bool {
    use Role::{Command, Consequence, FailedTest, Passed, Tally};
    matches!(line.kind, FailedTest | Passed | Command | Consequence | Tally)
}

fn message_below(lines: &[OutputLine], heading: usize, end: usize) -> Option<usize> {
    let below = (heading + 1..end)
        .take_while(|&at| lines[at].line <= lines[heading].line + TEST_REACH && !ends_passage(&lines[at]));
    let candidates = below.filter(|&at| lines[at].probability > 0.0);
    let by_probability = |&one: &usize, &other: &usize| lines[one].probability.total_cmp(&lines[other].probability);
    // Without an error, the line straight under the name is the message if it is indented under it.
    let indented = candidates
        .clone()
        .find(|&at| at == heading + 1 && lines[at].indent() > lines[heading].indent() && !is_open(&lines[at]));
    let errors = candidates.clone().filter(|&at| lines[at].kind.is_error()).max_by(by_probability);
    errors.or_else(|| candidates.filter(|&at| lines[at].is_trouble()).max_by(by_probability)).or(indented)
}

fn subject_above(lines: &[OutputLine], message: usize, start: usize) -> Option<usize> {
    let mut above = (start..message).rev().take_while(|&at| lines[at].line + TEST_REACH >= lines[message].line);
    if is_match!(&lines[message].text, r"^\s+\d+:\d+\s") {
        return above.find(|&at| lines[at].indent() == 0);
    }
    above.find(|&at| ends_passage(&lines[at])).filter(|&at| lines[at].kind == Role::FailedTest)
}

/// The lines after a message that finish it: what a colon announces, what is indented under it, and its place.
fn continuation(lines: &[OutputLine], message: usize, end: usize) -> Vec<usize> {
    let mut continuation = Vec::new();
    for at in (message + 1..end).take(MAX_CONTINUATION_LINES) {
        let (before, line) = (&lines[at - 1], &lines[at]);
        let is_other_half = before.kind == line.kind && matches!(line.kind, Role::Assertion | Role::Marked);
        let goes_on = before.text.trim_end().ends_with([':', '{'])
            || line.indent() > lines[message].indent()
            || (line.text.starts_with("> ") && !lines[message].text.starts_with('>'))
            || is_other_half
            || (lines[message].kind == Role::Assertion && is_match!(&line.text, r"^\s*(?:not )?to "))
            || (at == message + 1 && line.kind == Role::Place);
        if line.line > before.line + 2 || !goes_on || ends_passage(line) || line.kind == Role::Advice {
            break;
        }
        continuation.push(at);
        if line.kind == Role::Place {
            break;
        }
    }
    continuation
}
