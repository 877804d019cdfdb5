//! A long silence in a log that is otherwise busy.

use logpleat_model::{FindingKind, LineNo, Millis, wording};

use super::{Proposal, Scene};

const MIN_SILENCE: Millis = 30_000;
const MIN_LINES_ON_EACH_SIDE: u32 = 30;
/// It is this many times as long as the next longest gap.
const FACTOR: Millis = 10;
/// A longer one is a clock being set, or logs of other days in one file.
const MAX_SILENCE: Millis = 86_400_000;

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let (mut before, mut longest, mut runner_up) = (None::<(LineNo, Millis)>, (0, 0, 0), 0);
    let mut latest = Millis::MIN;
    let (first, end) = scene.index.body();
    scene.index.columns.each(first..=end, |line, _, time| {
        let Some(time) = time else { return };
        // Lines that are merely out of order make no silence.
        let from =
            |known: Millis| if scene.index.profile.timing.is_newest_first { known - time } else { time - latest };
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
    if !is_inside || !(MIN_SILENCE.max(runner_up * FACTOR)..MAX_SILENCE).contains(&gap) || !scene.index.gaps.is_empty()
    {
        return Vec::new();
    }
    let headline = format!("Nothing is logged for {} after {}", wording::duration(gap), scene.when(last.min(next)));
    let detail = format!(
        "the next longest gap is {}, and the last line before is {}",
        wording::duration(runner_up),
        scene.quote_line(last)
    );
    vec![Proposal::new(FindingKind::Silence, 48, headline, detail, [last, next])]
}
