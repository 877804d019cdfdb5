//! Phases from messages that say "from A to B" or "A -> B", with a lane for each object.

use foldhash::HashMap;
use logpleat_model::LineNo;

use super::{PhaseLane, pairs::keys, state_tracker::StateRun, states::phases};
use crate::{
    index::{Index, ShapeId},
    lexicon,
    record::Record,
    text::shorten,
};

const MAX_OBJECTS: usize = 2000;
const MAX_STEPS: usize = 200;
const MAX_IDLE_LINES: u32 = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub line: LineNo,
    pub from: String,
    pub to: String,
    /// The message says that it is a state that changes.
    pub is_declared: bool,
}

/// The transitions of each object, in order.
#[derive(Debug, Default)]
pub struct Transitions {
    /// By shape.
    wanted: Vec<bool>,
    /// By shape, its lines since one added a step.
    idle_lines: Vec<u32>,
    pub objects: Vec<(String, Vec<Transition>)>,
    positions: HashMap<String, usize>,
}

/// The text before them, and the two states.
fn states(text: &str) -> Option<[&str; 3]> {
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
        let wanted = index.shapes.all.iter().map(|shape| states(&shape.example).is_some()).collect();
        Self { wanted, idle_lines: vec![0; index.shapes.all.len()], ..Self::default() }
    }

    pub fn wants(&self, shape: ShapeId) -> bool {
        self.wanted[shape as usize]
    }

    /// Stops following the shapes that have come again and again with nothing to add.
    pub fn give_up_hopeless(&mut self) {
        self.wanted.iter_mut().zip(&self.idle_lines).for_each(|(wanted, &idle)| *wanted &= idle < MAX_IDLE_LINES);
    }

    pub fn add(&mut self, shape: ShapeId, record: &Record, line: LineNo) {
        self.idle_lines[shape as usize] += 1;
        let message = record.plain_message();
        let Some([before, from, to]) = states(crate::text::head(&message, 1024)) else { return };
        let is_declared = lexicon::plain_words(before)
            .any(|word| lexicon::is_among(word, "state status phase transition transitioned transitioning"));
        // Whatever is quoted says which of the object's states it is.
        let quoted = before.split('"').skip(1).step_by(2);
        let mut names: Vec<&str> = keys(record, before).into_iter().take(1).chain(quoted).collect();
        names.dedup();
        let unnamed = || lexicon::plain_words(before).take(3).collect::<Vec<_>>().join(" ");
        let object = shorten(&if names.is_empty() { unnamed() } else { names.join(" ") }, 120);
        if !self.positions.contains_key(&object) && self.objects.len() < MAX_OBJECTS {
            self.positions.insert(object.clone(), self.objects.len());
            self.objects.push((object.clone(), Vec::new()));
        }
        let steps = self.positions.get(&object).map(|&at| &mut self.objects[at].1);
        if let Some(steps) = steps.filter(|steps| steps.len() < MAX_STEPS && from != to) {
            self.idle_lines[shape as usize] = 0;
            steps.push(Transition { line, from: from.to_owned(), to: to.to_owned(), is_declared });
        }
    }

    /// They are states if each step mostly starts where the one before ended.
    pub fn lanes(&self, index: &Index) -> Vec<PhaseLane> {
        let is_chain = |(_, steps): &&(String, Vec<Transition>)| {
            let links = steps.windows(2).filter(|pair| pair[0].to == pair[1].from).count();
            links > 0 && links * 3 >= (steps.len() - 1) * 2 && steps.len() < MAX_STEPS
        };
        let lane = |(object, steps): &(String, Vec<Transition>)| {
            let run =
                |step: &Transition| StateRun { value: step.to.clone(), first: step.line, last: step.line, lines: 1 };
            let name = if object.is_empty() { "State" } else { object };
            PhaseLane {
                name: name.to_owned(),
                object: Some(name.to_owned()),
                is_inferred: false,
                phases: phases(&steps.iter().map(run).collect::<Vec<_>>(), index),
            }
        };
        self.objects.iter().filter(is_chain).map(lane).collect()
    }
}
