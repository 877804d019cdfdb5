//! A long silence in a log that is otherwise busy.

use logpleat_model::{LineNo, Millis};

use crate::analysis::{
    chapter::run::run_of,
    finding::{Candidate, Facts, FindingContext, limits::silence::*},
};

#[derive(Default)]
struct Silence {
    length: Millis,
    line_before: LineNo,
    line_after: LineNo,
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let (index, (first, end)) = (context.index, context.index.body());
    if !context.has_clock || !index.gaps.is_empty() {
        return Vec::new();
    }
    let (mut longest, mut next_longest) = (Silence::default(), 0);
    // The previous line with a time, and the furthest time so far. A line that is merely out of order makes no silence.
    let mut previous: Option<(LineNo, Millis)> = None;
    let direction = if index.profile.timing.is_newest_first { -1 } else { 1 };
    index.columns.for_each_line(first..=end, |line, _, time| {
        let Some(time) = time.map(|time| time * direction) else { return };
        let is_set = index.clock.breaks.binary_search(&line).is_ok();
        let (line_before, furthest) = previous.filter(|_| !is_set).unwrap_or((line, time));
        previous = Some((line, furthest.max(time)));
        let length = time - furthest;
        // Between two runs the program is not running.
        if length > next_longest && run_of(context.runs, line).contains(line_before) {
            next_longest = length.min(longest.length);
            if length > longest.length {
                longest = Silence { length, line_before, line_after: line };
            }
        }
    });
    let Silence { length, line_before, line_after } = longest;
    let is_inside = line_before >= first + MIN_LINES_ON_EACH_SIDE && line_after + MIN_LINES_ON_EACH_SIDE <= end;
    if !is_inside || !(MIN_GAP.max(next_longest * MIN_TIMES_LONGER)..MAX_GAP).contains(&length) {
        return Vec::new();
    }
    let facts = Facts::Silence { gap: length, next_longest, last: line_before, next: line_after };
    vec![Candidate::new(facts, [line_before, line_after]).with("silence", true)]
}
