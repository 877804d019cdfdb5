//! An object that ends in a failed state, or is still in one phase far longer than its other phases or its peers took.

use logpleat_model::{FindingKind, LineNo, Millis, SortOn, Status, wording};

use super::{
    Proposal, Scene,
    scene::{and_others, facts, quote, times},
};
use crate::{dialect::Draft, phase::Lane, text::sense};

const MIN_STAY: Millis = 60_000;
const FACTOR: Millis = 5;
/// States that an object is meant to stay in.
const HEALTHY: &str = "running ready active available healthy bound idle up online started connected established steady \
                       stable serving leader leading follower following synced enabled open true ok normal";

fn length(phase: &Draft) -> Millis {
    phase.times.map_or(0, |(from, to)| to - from)
}

fn subject(lane: &Lane) -> String {
    lane.object.as_deref().map_or("The program".to_owned(), quote)
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let lanes = || scene.lanes.iter().filter(|lane| !lane.is_inferred);
    let mut longest_stays = foldhash::HashMap::<&str, Millis>::default();
    for phase in lanes().flat_map(|lane| &lane.phases).filter(|phase| !phase.unfinished) {
        let known = longest_stays.entry(&phase.title).or_default();
        *known = length(phase).max(*known);
    }
    let is_stuck = |lane: &Lane, phase: &Draft| {
        let others = lane.phases.iter().filter(|other| !other.unfinished).map(length).max();
        let usual = longest_stays.get(phase.title.as_str()).copied();
        // Without peers to go by, it must keep saying so: a state may simply be the last one that is logged.
        let is_far_longer = usual
            .or(others.filter(|_| phase.end > phase.start + 2))
            .is_some_and(|usual| length(phase) > usual * FACTOR);
        phase.unfinished && length(phase) >= MIN_STAY && is_far_longer && !sense::key_ends_in(&phase.title, HEALTHY)
    };
    let ending_in = |test: &dyn Fn(&Lane, &Draft) -> bool| -> Vec<(&Lane, &Draft)> {
        lanes().filter_map(|lane| Some((lane, lane.phases.iter().find(|phase| test(lane, phase))?))).collect()
    };
    let (mut stuck, failed) = (ending_in(&is_stuck), ending_in(&|_, phase| phase.status == Some(Status::Failed)));
    stuck.sort_on(|(_, phase)| -length(phase));
    let starts = |all: &[(&Lane, &Draft)]| all.iter().map(|(_, phase)| phase.start).take(4).collect::<Vec<LineNo>>();

    let still = stuck.first().map(|&(lane, phase)| {
        let (columns, pattern) = (&scene.index.columns, scene.pattern(phase.start));
        let repeats = (phase.start..=phase.end).filter(|&line| scene.pattern(line) == pattern).count() as u32;
        let done = lane.phases.iter().filter(|other| !other.unfinished);
        let usual = match longest_stays.get(phase.title.as_str()) {
            Some(&usual) => format!("when others left it within {}", wording::duration(usual)),
            None => format!(
                "when its {} took {}",
                wording::count(done.clone().count() as u32, "other phase"),
                wording::duration(done.map(length).sum())
            ),
        };
        let said = (scene.lanes.len() == 1 && repeats > 2).then(|| format!("logged {}", times(repeats)));
        let detail = facts([
            Some(format!("{} from {}", wording::duration(length(phase)), scene.when(phase.start))),
            said,
            Some(usual),
            and_others(stuck.len() - 1),
        ]);
        let before = (1..phase.start).rev().filter(|&line| columns.record_shape(line).is_some()).take(1);
        let headline = format!("{} is still in {} when the log ends", subject(lane), quote(&phase.title));
        Proposal::new(
            FindingKind::Stuck,
            90,
            headline,
            detail,
            starts(&stuck).into_iter().chain(before).chain([phase.end]),
        )
        .problem_if(true)
        .about(pattern)
    });
    let ended = failed.first().map(|&(lane, phase)| {
        let headline = format!("{} ends in {}", subject(lane), quote(&phase.title));
        let detail = facts([
            Some(format!("it is in that state from {}", scene.when(phase.start))),
            and_others(failed.len() - 1),
        ]);
        Proposal::new(FindingKind::Failure, 85, headline, detail, starts(&failed)).problem_if(true)
    });
    still.into_iter().chain(ended).collect()
}
