//! The words and signs of a message that hint at the beginning or the end of a chapter.

use strum::{IntoStaticStr, VariantArray};

use super::{Message, Says, lexicon::Tag, word};
use crate::read::text::{english, head};

const HEAD_BYTES: usize = 160;
/// These begin an item of a list or a result, where any other symbol begins a heading.
const LIST_SIGNS: &str = "•·●○◦✓✔√✗✘✖×⚠\u{fe0f}│├└─";

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Cue {
    /// It announces the start of a program or a machine.
    Start,
    StartWord,
    /// It gives a version or a process id.
    Version,
    /// It has a word that is typical of start-up.
    SetUp,
    /// It says that the program is ready, or listens.
    Ready,
    /// It says so outright, unlike one part of it that listens.
    WhollyReady,
    ReadyWord,
    Shutdown,
    StopWord,
    Crash,
    Retry,
    Done,
    /// It begins with a verb in -ing.
    Doing,
    /// It names a kind of work that builds and jobs have a step for.
    Work,
    /// It has a word such as "phase" or "epoch" near its start.
    Step,
    /// It has signs before it or around it, or is in capitals.
    Banner,
    Ruler,
    Command,
    /// It ends in dots or a colon.
    LeadsOn,
}

#[derive(Clone, Copy, Default)]
pub struct Cues(u32);

impl Cues {
    pub fn has(self, cue: Cue) -> bool {
        self.0 >> cue as u32 & 1 == 1
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn announces_start(self) -> bool {
        self.has(Cue::Start) || self.has(Cue::Version)
    }

    pub fn is_heading(self) -> bool {
        self.has(Cue::Banner) || self.has(Cue::Step) || (self.has(Cue::Doing) && self.has(Cue::Work))
    }
}

impl Message<'_> {
    pub fn cues(&self) -> Cues {
        Cues(Cue::VARIANTS.iter().fold(0, |cues, &cue| cues | u32::from(self.has_cue(cue)) << cue as u32))
    }

    pub fn has_cue(&self, cue: Cue) -> bool {
        let (text, whole) = (head(self.text.trim(), HEAD_BYTES), self.text.trim());
        match cue {
            Cue::Start => self.says(Says::Start) || self.says(Says::Boot),
            Cue::StartWord => Tag::StartWord.is_in(text),
            Cue::Version => {
                (Tag::ProcessId.is_in(text) && !Tag::Part.is_in(text))
                    || ((Tag::VersionWord.is_in(text) || Tag::Version.is_in(text)) && !Tag::NoVersion.is_in(text))
            }
            Cue::SetUp => Tag::SetUpWord.is_in(text),
            Cue::Ready => self.says(Says::Ready),
            Cue::WhollyReady => self.says(Says::Ready) && Tag::Ready.is_in(text),
            Cue::ReadyWord => Tag::ReadyWord.is_in(text) && !self.is_failure(),
            Cue::Shutdown => self.says(Says::Shutdown),
            Cue::StopWord => Tag::StopWord.is_in(text),
            Cue::Crash => self.crash().is_some() || self.says(Says::GivesUp),
            Cue::Retry => self.says(Says::Retry),
            Cue::Done => english::plain_words(text).take(8).any(word::is_ending),
            Cue::Doing => english::plain_words(text).next().is_some_and(english::is_ongoing),
            Cue::Work => Tag::WorkWord.is_in(head(text, HEAD_BYTES / 3)),
            Cue::Step => Tag::StepWord.is_in(text),
            Cue::Banner => is_banner(whole),
            // Carets underline a piece of code.
            Cue::Ruler => whole.len() >= 8 && !whole.contains(|sign: char| sign.is_alphanumeric() || sign == '^'),
            // A shell does not indent its trace, as a listing of changes or a quotation does.
            Cue::Command => is_match!(text, r"^(?:[$+>]|\S+@\S+[$#]) [\w./@]") && !is_match!(self.text, r"^  +\+|^ +>"),
            Cue::LeadsOn => whole.ends_with("..") || whole.ends_with([':', '…']),
        }
    }
}

fn is_banner(text: &str) -> bool {
    let Some(first_letter) = text.find(char::is_alphabetic) else { return false };
    let signs = &text[..first_letter];
    let is_decorated = signs.matches(['=', '-', '*', '#', '>', '~']).count() >= 2
        || signs.contains(|sign: char| !sign.is_ascii() && !LIST_SIGNS.contains(sign));
    is_decorated
        || (text.len() >= 5 && text.chars().all(|letter| letter.is_ascii_uppercase() || " _:".contains(letter)))
}
