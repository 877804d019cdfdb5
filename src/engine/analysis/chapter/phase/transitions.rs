//! Phases from messages that say "from A to B" or "A -> B", with a lane for each object.

use logpleat_model::LineNo;

use super::{
    PhaseLane, object_keys,
    objects::{Objects, StateEntry},
    state_tracker::StateRun,
    states::phases,
};
use crate::read::{
    index::{Index, ShapeId},
    record::Record,
    text::{english, shorten},
};

/// An object that reaches this many transitions gets no lane.
const MAX_TRANSITIONS_PER_OBJECT: usize = 200;
const MAX_IDLE_LINES: u32 = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub line: LineNo,
    pub from: String,
    pub to: String,
    /// The message has a word such as "state" or "status", so the two words are surely states.
    pub is_declared: bool,
}

impl StateEntry for Transition {
    fn state(&self) -> &str {
        &self.to
    }

    fn line(&self) -> LineNo {
        self.line
    }
}

/// The transitions of each object, in order.
#[derive(Debug, Default)]
pub struct Transitions {
    /// Whether a line may be a transition, indexed by shape.
    wanted: Vec<bool>,
    /// For each shape, the lines read since one last added a transition.
    idle_lines: Vec<u32>,
    pub objects: Objects<Transition>,
}

/// Returns the text before the states, the old state and the new state.
fn parse_transition(text: &str) -> Option<[&str; 3]> {
    let arrow = || {
        groups!(
            text,
            r#"^(.*?)["'\[]?\b([A-Za-z][A-Za-z_]+)["'\]]? ?(?:->|=>|→) ?["'\[]?([A-Za-z][A-Za-z_]+)(?:$|[^\w./(:-]|\.$)"#
        )
    };
    let words = || {
        groups!(
            text,
            r#"^(.*?)\b[Ff]rom (?:state |status )?["'\[]?([A-Za-z][A-Za-z_]+)["'\]]? to (?:state |status )?["'\[]?([A-Za-z][A-Za-z_]+)(?:$|[^\w./(-]|\.$)"#
        )
    };
    let has_arrow = ["->", "=>", "→"].iter().any(|sign| text.contains(sign));
    (text.contains("rom ") && text.contains(" to ")).then(words).flatten().or_else(|| has_arrow.then(arrow).flatten())
}

impl Transitions {
    pub fn new(index: &Index) -> Self {
        let wanted = index.shapes.all.iter().map(|shape| parse_transition(&shape.example).is_some()).collect();
        Self { wanted, idle_lines: vec![0; index.shapes.all.len()], ..Self::default() }
    }

    pub fn wants(&self, shape: ShapeId) -> bool {
        self.wanted[shape as usize]
    }

    /// Stops reading the shapes that have had [`MAX_IDLE_LINES`] lines without adding a transition.
    pub fn prune_shapes(&mut self) {
        self.wanted.iter_mut().zip(&self.idle_lines).for_each(|(wanted, &idle)| *wanted &= idle < MAX_IDLE_LINES);
    }

    pub fn add(&mut self, shape: ShapeId, record: &Record, line: LineNo, index: &Index) {
        self.idle_lines[shape as usize] += 1;
        let message = record.plain_message();
        let Some([before, from, to]) = parse_transition(crate::read::text::head(&message, 1024)) else { return };
        let is_declared = english::plain_words(before)
            .any(|word| english::is_among(word, "state status phase transition transitioned transitioning"));
        // Quoted text says which of the object's states is meant, so it is part of the lane's name.
        let quoted = before.split('"').skip(1).step_by(2);
        // A number from the header is a thread or a process, and one with dots is a version.
        let is_name = |key: &&str| {
            (before.contains(key) || key.parse::<u64>().is_err())
                && !is_match!(key, r"^v?\d+\.\d+(?:\.\d+)?(?:$|[-+~])")
        };
        let mut names: Vec<&str> =
            object_keys(record, before).into_iter().filter(is_name).take(1).chain(quoted).collect();
        names.dedup();
        let unnamed = || english::plain_words(before).take(3).collect::<Vec<_>>().join(" ");
        let object = shorten(&if names.is_empty() { unnamed() } else { names.join(" ") }, 120);
        let transitions = (from != to).then(|| self.objects.history(&object, index));
        if let Some(transitions) = transitions.filter(|transitions| transitions.len() < MAX_TRANSITIONS_PER_OBJECT) {
            self.idle_lines[shape as usize] = 0;
            transitions.push(Transition { line, from: from.to_owned(), to: to.to_owned(), is_declared });
        }
    }

    /// Returns a lane for each object whose transitions mostly start in the state where the previous one ended.
    pub fn lanes(&self, index: &Index) -> Vec<PhaseLane> {
        let is_chain = |(_, transitions): &&(String, Vec<Transition>)| {
            let links = transitions.windows(2).filter(|pair| pair[0].to == pair[1].from).count();
            // There and back may be any two things, unless the log calls them states.
            let ends = transitions.first().zip(transitions.last());
            let is_round_trip = ends.is_some_and(|(first, last)| !first.is_declared && first.from == last.to);
            links > usize::from(is_round_trip)
                && links * 3 >= (transitions.len() - 1) * 2
                && transitions.len() < MAX_TRANSITIONS_PER_OBJECT
        };
        let lane = |(object, transitions): &(String, Vec<Transition>)| {
            let run = |transition: &Transition| StateRun {
                value: transition.to.clone(),
                first: transition.line,
                last: transition.line,
                lines: 1,
            };
            let name = if object.is_empty() { "State" } else { object };
            PhaseLane {
                name: name.to_owned(),
                object: Some(name.to_owned()),

                phases: phases(&transitions.iter().map(run).collect::<Vec<_>>(), index),
            }
        };
        self.objects.all.iter().filter(is_chain).map(lane).collect()
    }
}
