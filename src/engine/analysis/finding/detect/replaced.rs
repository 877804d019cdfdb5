//! A steady message that stops while the log goes on, and the one that takes its place.

use logpleat_model::{LineNo, Millis, Rhythm};

use crate::{
    analysis::{
        finding::{
            Candidate, Facts, FindingContext,
            candidate::SteadyMessage,
            weights::{Feature, replaced::*},
        },
        message::Message,
        pattern::PatternId,
    },
    read::text::english,
};

#[derive(Clone, Copy)]
struct SteadyPattern {
    id: PatternId,
    from: Millis,
    to: Millis,
    rhythm: Option<Rhythm>,
    is_trouble: bool,
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    if context.index.profile.timing.is_newest_first {
        return Vec::new();
    }
    let Some((start, end)) = context.log.times else { return Vec::new() };
    let describe = |(id, series): (PatternId, &crate::analysis::timeline::PatternSeries)| {
        let (pattern, (from, to)) = (context.patterns.get(id), series.gaps.times()?);
        let is_trouble = Message::at(context.index, pattern.first).is_warning_or_failure();
        (pattern.count >= MIN_ROUNDS).then(|| SteadyPattern { id, from, to, rhythm: series.gaps.rhythm(), is_trouble })
    };
    let all: Vec<SteadyPattern> = (0..).zip(context.pattern_series).filter_map(describe).collect();
    let reach = |old: &SteadyPattern| old.rhythm.map_or(0, |rhythm| rhythm.period * MISSED_PERIODS);
    let has_stopped = |old: &&SteadyPattern| {
        let is_steady = old.rhythm.is_some() && (old.to - old.from) * MIN_SHARE_DIVISOR >= end - start;
        is_steady && !old.is_trouble && end - old.to > reach(old).max((end - start) / 10)
    };
    let stopped: Vec<&SteadyPattern> = all.iter().filter(has_stopped).collect();
    let Some(&old) = stopped.first() else { return Vec::new() };
    let with_it = stopped.iter().filter(|other| (other.to - old.to).abs() <= reach(old));
    let last = with_it.clone().map(|other| context.patterns.get(other.id).last).max().unwrap_or(1);
    let follows = |new: &&SteadyPattern| (new.from - old.to).abs() <= reach(old) && new.to > old.to + reach(old);
    let successor = all.iter().filter(follows).max_by_key(|new| (new.is_trouble, std::cmp::Reverse(new.id)));
    let about = successor.into_iter().chain(with_it.copied()).map(|steady| steady.id);
    let message = |steady: &SteadyPattern| SteadyMessage {
        title: context.pattern_title(steady.id),
        count: context.patterns.get(steady.id).count,
        rhythm: steady.rhythm,
        lasted: steady.to - steady.from,
    };
    // The first line of each kind that came between.
    let between = |until: LineNo| {
        let is_new =
            move |&line: &LineNo| context.pattern(line).is_some_and(|id| context.patterns.get(id).first == line);
        (last + 1..until)
            .take(5000)
            .filter(is_new)
            .filter(|&line| english::plain_words(context.log.example(line)).count() > 2)
            .take(4)
    };
    let candidate = match successor {
        // Giving way to other ordinary work is progress.
        Some(new) if !new.is_trouble => return Vec::new(),
        Some(new) => {
            let (first, lasts_to_the_end) = (context.patterns.get(new.id).first, context.lasts_to_the_end(new.id));
            let facts = Facts::Replaced {
                new: message(new),
                first,
                lasts_to_the_end,
                old_title: context.pattern_title(old.id),
            };
            let lines = [first, last].into_iter().chain(between(first)).chain([context.patterns.get(new.id).last]);
            Candidate::new(facts, Feature::Replaced, lines).problem_if(true)
        }
        None => {
            let own_last = context.patterns.get(old.id).last;
            Candidate::new(
                Facts::Stopped { old: message(old), last: own_last, remaining: end - old.to },
                Feature::Stopped,
                [own_last].into_iter().chain(between(context.index.columns.len() + 1)),
            )
        }
    };
    vec![candidate.covering(about)]
}
