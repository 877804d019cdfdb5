//! A long silence in a log that is otherwise busy.

use logpleat_model::{LineNo, Millis};

use crate::finding::{
    Candidate, Facts, FindingContext,
    weights::{Feature, silence::*},
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let (mut before, mut longest, mut runner_up) = (None::<(LineNo, Millis)>, (0, 0, 0), 0);
    let mut latest = Millis::MIN;
    let (first, end) = context.index.body();
    context.index.columns.for_each_line(first..=end, |line, _, time| {
        let Some(time) = time else { return };
        // Lines that are merely out of order make no silence.
        let from =
            |known: Millis| if context.index.profile.timing.is_newest_first { known - time } else { time - latest };
        if let Some((last, gap)) = before.replace((line, time)).map(|(last, known)| (last, from(known)))
            && gap >= runner_up
        {
            runner_up = runner_up.max(gap.min(longest.0));
            longest = longest.max((gap, last, line));
        }
        latest = latest.max(time);
    });
    let (gap, last, next) = longest;
    let is_inside = last >= first + MIN_LINES_ON_EACH_SIDE && next + MIN_LINES_ON_EACH_SIDE <= end;
    if !is_inside || !(MIN_GAP.max(runner_up * FACTOR)..MAX_GAP).contains(&gap) || !context.index.gaps.is_empty() {
        return Vec::new();
    }
    vec![Candidate::new(Facts::Silence { gap, next_longest: runner_up, last, next }, Feature::Silence, [last, next])]
}
