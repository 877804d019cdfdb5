//! A steady message that stops while the log goes on, and the one that takes its place.

use logpleat_model::{FindingKind, Level, LineNo, Millis, Rhythm, wording};

use super::{
    Proposal, Scene,
    scene::{facts, times},
};
use crate::{pattern::PatternId, text::sense};

const MIN_ROUNDS: u32 = 10;
/// It has stopped once it has missed this many beats, and what starts within as many takes its place.
const BEATS: Millis = 5;
/// What ran for less than this fraction of the log was never its normal state.
const MIN_SHARE: Millis = 5;

#[derive(Clone, Copy)]
struct Steady {
    id: PatternId,
    from: Millis,
    to: Millis,
    rhythm: Option<Rhythm>,
    is_trouble: bool,
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let Some((start, end)) = scene.times.filter(|_| !scene.index.profile.timing.is_newest_first) else {
        return Vec::new();
    };
    let describe = |(id, course): (PatternId, &crate::timeline::Course)| {
        let (pattern, (from, to)) = (scene.patterns.get(id), course.beats.times()?);
        let is_trouble = pattern.level >= Some(Level::Warn) || sense::complains(scene.example(pattern.first));
        (pattern.count >= MIN_ROUNDS).then(|| Steady { id, from, to, rhythm: course.beats.rhythm(), is_trouble })
    };
    let all: Vec<Steady> = (0..).zip(scene.courses).filter_map(describe).collect();
    let reach = |old: &Steady| old.rhythm.map_or(0, |rhythm| rhythm.period * BEATS);
    let has_stopped = |old: &&Steady| {
        let is_steady = old.rhythm.is_some() && (old.to - old.from) * MIN_SHARE >= end - start;
        is_steady && !old.is_trouble && end - old.to > reach(old).max((end - start) / 10)
    };
    let stopped: Vec<&Steady> = all.iter().filter(has_stopped).collect();
    let Some(&old) = stopped.first() else { return Vec::new() };
    let with_it = stopped.iter().filter(|other| (other.to - old.to).abs() <= reach(old));
    let last = with_it.clone().map(|other| scene.patterns.get(other.id).last).max().unwrap_or(1);
    let follows = |new: &&Steady| (new.from - old.to).abs() <= reach(old) && new.to > old.to + reach(old);
    let successor = all.iter().filter(follows).max_by_key(|new| (new.is_trouble, std::cmp::Reverse(new.id)));
    let about = successor.into_iter().chain(with_it.copied()).map(|steady| steady.id);
    let history = |steady: &Steady| {
        let lasted = format!("for {}", wording::duration(steady.to - steady.from));
        facts([Some(times(scene.patterns.get(steady.id).count)), steady.rhythm.map(wording::rhythm), Some(lasted)])
    };
    // The first line of each kind that came between.
    let between = |until: LineNo| {
        let is_new = move |&line: &LineNo| scene.pattern(line).is_some_and(|id| scene.patterns.get(id).first == line);
        (last + 1..until)
            .take(5000)
            .filter(is_new)
            .filter(|&line| sense::wording(scene.example(line)).count() > 2)
            .take(4)
    };
    let proposal = match successor {
        // Giving way to other ordinary work is progress.
        Some(new) if !new.is_trouble => return Vec::new(),
        Some(new) => {
            let (first, tail) = (scene.patterns.get(new.id).first, scene.lasts_to_the_end(new.id));
            let headline = format!(
                "{} {} from {}",
                scene.quote_pattern(new.id),
                if tail { "repeats to the end of the log" } else { "repeats" },
                scene.when(first)
            );
            let detail = format!("{}, in place of {}, which never returns", history(new), scene.quote_pattern(old.id));
            let lines = [first, last].into_iter().chain(between(first)).chain([scene.patterns.get(new.id).last]);
            Proposal::new(FindingKind::Replaced, 88, headline, detail, lines).problem_if(true)
        }
        None => {
            let own_last = scene.patterns.get(old.id).last;
            let headline = format!("{} stops at {}", scene.quote_pattern(old.id), scene.when(own_last));
            let detail =
                format!("it came {}, and the log goes on for {}", history(old), wording::duration(end - old.to));
            Proposal::new(
                FindingKind::Stopped,
                50,
                headline,
                detail,
                [own_last].into_iter().chain(between(scene.index.columns.len() + 1)),
            )
        }
    };
    vec![proposal.about(about)]
}
