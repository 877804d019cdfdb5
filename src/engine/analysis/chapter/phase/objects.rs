//! A bounded table of objects, each with its history of states.

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis};

use crate::{
    analysis::message::word::StateKind,
    read::{
        capacity::{self, Claim},
        index::Index,
    },
};

/// A table with this many objects drops half of them.
const MAX_OBJECTS: usize = 4000;

/// An entry in an object's history.
pub trait StateEntry {
    fn state(&self) -> &str;
    /// The line on which the object entered the state.
    fn line(&self) -> LineNo;
}

#[derive(Debug)]
pub struct Objects<T> {
    /// Each object's name and history, in order of first appearance.
    pub all: Vec<(String, Vec<T>)>,
    positions: HashMap<String, usize>,
    /// How many objects have been dropped to make room.
    pub dropped: usize,
}

impl<T> Default for Objects<T> {
    fn default() -> Self {
        Self { all: Vec::new(), positions: HashMap::default(), dropped: 0 }
    }
}

impl<T: StateEntry> Objects<T> {
    pub fn history(&mut self, name: &str, index: &Index) -> &mut Vec<T> {
        let position = self.positions.get(name).copied().unwrap_or_else(|| {
            if self.all.len() == MAX_OBJECTS {
                self.make_room(index);
            }
            self.positions.insert(name.to_owned(), self.all.len());
            self.all.push((name.to_owned(), Vec::new()));
            self.all.len() - 1
        });
        &mut self.all[position].1
    }

    /// Keeps those that have not ended well, and for each state the one that stayed longest, which others are measured by.
    fn make_room(&mut self, index: &Index) {
        let mut longest: HashMap<&str, (Millis, LineNo)> = HashMap::default();
        for (_, history) in &self.all {
            for pair in history.windows(2) {
                let times = index.columns.time(pair[0].line()).zip(index.columns.time(pair[1].line()));
                let known = longest.entry(pair[0].state()).or_default();
                *known = (times.map_or(0, |(from, to)| (to - from).abs()), history[0].line()).max(*known);
            }
        }
        let yardsticks: foldhash::HashSet<LineNo> = longest.into_values().map(|(_, first)| first).collect();
        capacity::retain(&mut self.all, MAX_OBJECTS / 2, |(_, history)| {
            let gravity = match history.last().map(|last| StateKind::of(last.state())) {
                Some(StateKind::Failed) => 3,
                Some(StateKind::Passing) => 2,
                Some(StateKind::Unknown) => 1,
                _ => 0,
            };
            let is_yardstick = history.first().is_some_and(|first| yardsticks.contains(&first.line()));
            Claim { gravity, weight: is_yardstick.into(), last: history.last().map_or(0, T::line) }
        });
        self.dropped += MAX_OBJECTS - self.all.len();
        self.positions = self.all.iter().enumerate().map(|(at, (name, _))| (name.clone(), at)).collect();
    }
}
