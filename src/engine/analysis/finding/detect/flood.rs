//! A message that takes over the log.

use logpleat_model::Level;

use crate::analysis::{
    finding::{
        Candidate, Facts, FindingContext,
        candidate::MessageSeries,
        weights::{Feature, flood::*},
    },
    message::Message,
    pattern::PatternId,
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let records: u32 = context.patterns.all.iter().map(|pattern| pattern.count).sum();
    let propose = |(id, pattern): (PatternId, &crate::analysis::pattern::PatternEntry)| {
        let share = pattern.count as f32 / records as f32;
        let is_trouble = Message::at(context.index, pattern.first).is_warning_or_failure();
        let gaps = &context.pattern_series.get(id as usize)?.gaps;
        // A frequent message with no sign of trouble is normal, unless it comes all at once.
        let is_sudden = gaps
            .times()
            .zip(context.log.times)
            .is_some_and(|(own, all)| (own.1 - own.0) * SUDDEN_DIVISOR < all.1 - all.0);
        let is_flood =
            if is_trouble { share >= MIN_SHARE_OF_TROUBLE } else { share >= MIN_SHARE_OF_OTHER && is_sudden };
        if !is_flood
            || pattern.count < MIN_LINES
            || pattern.level >= Some(Level::Error)
            || context.index.shapes.get(pattern.shape).is_overflow
        {
            return None;
        }
        let series = MessageSeries {
            count: pattern.count,
            first: pattern.first,
            last: pattern.last,
            rhythm: gaps.rhythm(),
            lasts_to_the_end: context.lasts_to_the_end(id),
        };
        let facts = Facts::Flood { title: context.pattern_title(id), series };
        let lines = context.patterns.lines(context.index, id).take(2).chain([pattern.last]);
        Some(Candidate::new(facts, Feature::Flood, lines).with(Feature::ShareOfLog, share).covering([id]))
    };
    context.patterns.iter().take(4).filter_map(propose).collect()
}
