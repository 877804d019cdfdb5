//! What a message announces, by a fitted model of its first words.

use std::sync::LazyLock;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::terms::{TermWeights, Terms};
use crate::read::text::head;

/// An announcement comes at the start of a message.
const HEAD_BYTES: usize = 120;

/// What a message may announce. That a worker or a connection starts or stops is none of these.
#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Event {
    /// The program starts.
    Start,
    /// Its start-up is over.
    Ready,
    /// It begins to stop.
    Stop,
    /// It has stopped.
    Stopped,
    /// A named piece of work begins.
    Step,
}

/// How many events there are.
pub const EVENTS: usize = Event::VARIANTS.len();

/// For each event, the probability that a message announces it.
#[derive(Clone, Copy, Default)]
pub struct Announcement([f32; EVENTS]);

impl Announcement {
    /// Weighs a message.
    pub fn of(text: &str) -> Self {
        static FITTED: LazyLock<TermWeights<EVENTS>> =
            LazyLock::new(|| TermWeights::parse(include_str!("announcement.tsv")));
        Self(FITTED.probabilities(Self::weighed(&Self::terms(text))))
    }

    /// Splits as much of a message as the model sees.
    pub fn terms(text: &str) -> Terms {
        Terms::of(head(text.trim(), HEAD_BYTES))
    }

    /// Adds the message's length to its terms, because words that the model does not know make an announcement unlikely.
    pub fn weighed(terms: &Terms) -> impl Iterator<Item = (&str, f32)> {
        terms.all().chain([("%length", (terms.all().count() as f32).ln())])
    }

    /// The probability that the message announces `event`.
    pub fn chance(self, event: Event) -> f32 {
        self.0[event as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_tell_the_program_from_its_parts() {
        let event = |text| {
            let likely = |event: &&Event| Announcement::of(text).chance(**event) > 0.35;
            Event::VARIANTS.iter().find(likely).map_or("", |event| event.into())
        };
        let texts = ["Starting Oven version 2.1", "Oven is ready for orders", "Oven is shutting down", "Oven stopped"];
        assert_eq!(texts.map(event), ["start", "ready", "stop", "stopped"]);
        assert_eq!(["Started worker 7", "Closing connection 3", "Sold a loaf", "----"].map(event), [""; 4]);
    }
}
