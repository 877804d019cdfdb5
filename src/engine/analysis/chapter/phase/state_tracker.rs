//! Follows one field's values separately for each object, and judges whether they are phases.

use foldhash::HashSet;
use logpleat_model::LineNo;

use super::objects::{Objects, StateEntry};
use crate::read::index::Index;

/// The tracker is dropped if one object has more runs than this.
const MAX_RUNS_PER_OBJECT: usize = 200;
/// A field is ruled out for flapping only after this many runs, since a real state may go back once or twice.
const RUNS_TO_JUDGE: u32 = 200;

/// Consecutive lines of one object that have the same value.
pub struct StateRun {
    pub value: String,
    pub first: LineNo,
    pub last: LineNo,
    pub lines: u32,
}

impl StateEntry for StateRun {
    fn state(&self) -> &str {
        &self.value
    }

    fn line(&self) -> LineNo {
        self.first
    }
}

#[derive(Default)]
pub struct StateTracker {
    /// The field that names the object; `None` to follow the log as a whole.
    pub object_key: Option<String>,
    pub objects: Objects<StateRun>,
    lines: u32,
    pub runs: u32,
    /// The number of runs that go back to a value which their object had before.
    pub returns: u32,
}

impl StateTracker {
    pub fn new(object_key: Option<&str>) -> Self {
        Self { object_key: object_key.map(str::to_owned), ..Self::default() }
    }

    /// Returns whether the values may still turn out to be phases.
    pub fn add(&mut self, object: &str, value: &str, line: LineNo, index: &Index) -> bool {
        // Objects that do not advance are not worth following past the table's limit.
        if self.objects.dropped > 0 && !self.objects_advance() {
            return false;
        }
        let runs = self.objects.history(object, index);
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

    /// Whether the objects have more than one and a half runs each, on average.
    fn objects_advance(&self) -> bool {
        self.runs as usize * 2 > self.object_count() * 3
    }

    fn object_count(&self) -> usize {
        self.objects.all.len() + self.objects.dropped
    }

    /// A field with a name such as "phase" need only advance without flapping. Any other field must never go back, and
    /// must have long runs or several objects that take the same path.
    pub fn shows_phases(&self, named_like_phase: bool) -> bool {
        if named_like_phase {
            return self.objects_advance() && !self.flaps();
        }
        let runs = || self.objects.all.iter().flat_map(|object| &object.1);
        let advances_far = self.runs as usize >= self.object_count() * 3 && self.returns == 0;
        let has_long_runs =
            self.lines >= self.runs * 5 && runs().filter(|run| run.lines > 1).count() * 4 >= runs().count() * 3;
        let values: HashSet<&str> = runs().map(|run| run.value.as_str()).collect();
        let steps =
            self.objects.all.iter().flat_map(|object| object.1.windows(2)).map(|pair| (&pair[0].value, &pair[1].value));
        let shares_one_path = self.object_count() >= 3
            && values.len() * 2 <= self.runs as usize
            && steps.collect::<HashSet<_>>().len() <= values.len();
        advances_far && (has_long_runs || shares_one_path)
    }
}
