//! Follows one field's values, apart for each value of another field, and judges whether they are phases.

use foldhash::{HashMap, HashSet};
use logpleat_model::LineNo;

/// Objects past this many get no lane.
const MAX_OBJECTS: usize = 2000;
const MAX_RUNS_PER_OBJECT: usize = 200;
/// Enough runs to tell a field that flaps from one that has gone back once or twice.
const RUNS_TO_JUDGE: u32 = 200;

pub struct StateRun {
    pub value: String,
    pub first: LineNo,
    pub last: LineNo,
    pub lines: u32,
}

#[derive(Default)]
pub struct StateTracker {
    /// The field that names the object; `None` to follow the log as a whole.
    pub object_key: Option<String>,
    /// In order of first appearance.
    pub objects: Vec<(String, Vec<StateRun>)>,
    positions: HashMap<String, usize>,
    lines: u32,
    pub runs: u32,
    /// Runs of a value that their object had left before.
    pub returns: u32,
}

impl StateTracker {
    pub fn new(object_key: Option<&str>) -> Self {
        Self { object_key: object_key.map(str::to_owned), ..Self::default() }
    }

    /// Says whether the values may still turn out to be phases.
    pub fn add(&mut self, object: &str, value: &str, line: LineNo) -> bool {
        let position = match self.positions.get(object) {
            Some(&position) => position,
            None if self.objects.len() == MAX_OBJECTS => return self.objects_advance(),
            None => {
                self.positions.insert(object.to_owned(), self.objects.len());
                self.objects.push((object.to_owned(), Vec::new()));
                self.objects.len() - 1
            }
        };
        let runs = &mut self.objects[position].1;
        self.lines += 1;
        match runs.last_mut().filter(|run| run.value == value) {
            Some(run) => (run.last, run.lines) = (line, run.lines + 1),
            None => {
                self.returns += u32::from(runs.iter().any(|run| run.value == value));
                self.runs += 1;
                runs.push(StateRun { value: value.to_owned(), first: line, last: line, lines: 1 });
            }
        }
        runs.len() <= MAX_RUNS_PER_OBJECT && (self.runs < RUNS_TO_JUDGE || !self.flaps())
    }

    fn flaps(&self) -> bool {
        self.returns * 4 > self.runs
    }

    fn objects_advance(&self) -> bool {
        self.runs as usize * 2 > self.objects.len() * 3
    }

    /// A field called "phase" or the like need only advance. Any other must show it in its values: long runs that
    /// never come back, or several objects that go the same way.
    pub fn shows_phases(&self, named_like_phase: bool) -> bool {
        if named_like_phase {
            return self.objects_advance() && !self.flaps();
        }
        let runs = || self.objects.iter().flat_map(|object| &object.1);
        let advances_far = self.runs as usize >= self.objects.len() * 3 && self.returns == 0;
        let dwells =
            self.lines >= self.runs * 5 && runs().filter(|run| run.lines > 1).count() * 4 >= self.runs as usize * 3;
        let values: HashSet<&str> = runs().map(|run| run.value.as_str()).collect();
        let steps =
            self.objects.iter().flat_map(|object| object.1.windows(2)).map(|pair| (&pair[0].value, &pair[1].value));
        let goes_one_way = self.objects.len() >= 3
            && values.len() * 2 <= self.runs as usize
            && steps.collect::<HashSet<_>>().len() <= values.len();
        advances_far && (dwells || goes_one_way)
    }
}
