//! Records where in a run each message comes first and last, which shows where much begins or ends at once.

use logpleat_model::{LineNo, SortOn};

use super::PartFinder;
use crate::analysis::{
    chapter::{
        boundary::{Features, ratio},
        run::Run,
    },
    pattern::PatternId,
};

/// What begins and ends is added up over this many records on each side of a place.
const REACHES: [(usize, &str); 4] = [(1, "here"), (3, "close"), (10, "near"), (40, "far")];
/// The sums are of all messages, of those that are amiss, and of failures.
const GRADES: [[&str; 3]; 3] = [
    ["begins", "ends", "across"],
    ["amiss-begins", "amiss-ends", "amiss-across"],
    ["failure-begins", "failure-ends", "failure-across"],
];

/// A message's records in one run.
#[derive(Clone, Copy, Default)]
pub struct Stay {
    first: LineNo,
    last: LineNo,
    count: u32,
    lines: u32,
    urgency: u8,
}

/// For each grade, the share of the run's lines and the sum of the densities of some messages.
type Sums = [[f32; 2]; GRADES.len()];

#[derive(Default)]
pub struct Presence {
    /// Indexed by topic. Only those in `topics` are set.
    stays: Vec<Stay>,
    topics: Vec<usize>,
    /// The first and the last lines of the messages, each in order and with the sums up to it.
    edges: [Vec<(LineNo, Sums)>; 2],
}

impl Presence {
    /// The sums of the messages that begin, or end, before a line.
    fn before(&self, edge: usize, line: LineNo) -> Sums {
        let edges = &self.edges[edge];
        edges[..edges.partition_point(|edge| edge.0 < line)].last().map_or(Sums::default(), |edge| edge.1)
    }
}

impl PartFinder<'_> {
    /// Numbers the message of the record on `line`. One error is one topic, though it has a pattern for each route.
    pub(super) fn topic(&self, line: LineNo, pattern: PatternId) -> usize {
        let group = (self.survey.habits_of(pattern).urgency > 0).then(|| self.errors.id_of(self.index, line));
        group.flatten().map_or(pattern as usize, |group| self.patterns.all.len() + group)
    }

    /// Fills `presence` for a run. It is used again, so that many short runs do not each pay for all topics.
    #[inline(never)]
    pub(super) fn survey_run(&self, run: &Run, presence: &mut Presence) {
        let Presence { stays, topics, edges } = presence;
        stays.resize(self.patterns.all.len() + self.errors.all.len(), Stay::default());
        topics.drain(..).for_each(|topic| stays[topic] = Stay::default());
        let mut topic = usize::MAX;
        for (line, &meta) in (run.start..).zip(self.index.columns.metas(run.start..=run.end).flatten()) {
            if let Some(pattern) = self.patterns.of_meta(meta) {
                topic = self.topic(line, pattern);
                let stay = &mut stays[topic];
                if stay.count == 0 {
                    (stay.first, stay.urgency) = (line, self.survey.habits_of(pattern).urgency);
                    topics.push(topic);
                }
                (stay.last, stay.count, stay.lines) = (line, stay.count + 1, stay.lines + 1);
            } else if let Some(stay) = stays.get_mut(topic).filter(|_| meta.continues()) {
                stay.lines += 1;
            }
        }
        for (edges, is_end) in edges.iter_mut().zip([false, true]) {
            let line = |&topic: &usize| if is_end { stays[topic].last } else { stays[topic].first };
            topics.sort_on(line);
            let mut sums = Sums::default();
            edges.clear();
            for topic in topics.iter() {
                let Stay { first, last, count, lines, urgency } = stays[*topic];
                for [share, density] in sums.iter_mut().take(usize::from(urgency) + 1) {
                    *share += ratio(lines as usize, (run.end - run.start + 1) as usize);
                    *density += ratio(count as usize, (last - first + 1) as usize);
                }
                edges.push((line(topic), sums));
            }
        }
    }

    /// For each grade, how much of the run is messages that begin within so many records of `line`, and that end.
    pub(super) fn turnover(
        &self,
        presence: &Presence,
        run: &Run,
        line: LineNo,
        records: usize,
    ) -> ([f32; 3], [f32; 3]) {
        let between = |edge: usize, from: LineNo, to: LineNo| {
            let [from, to] = [from, to].map(|line| presence.before(edge, line));
            std::array::from_fn(|grade| to[grade][0] - from[grade][0])
        };
        let ahead = self.index.records(line..=run.end).nth(records).unwrap_or(LineNo::MAX);
        (between(0, line, ahead), between(1, self.index.records(run.start..=line).nth_back(records).unwrap_or(0), line))
    }

    /// How much of the run is messages that begin just after `line`, that end just before it, and that go on across it.
    #[inline(never)]
    pub(super) fn describe_presence(&self, presence: &Presence, run: &Run, line: LineNo, features: &mut Features) {
        let [begun, ended] = [0, 1].map(|edge| presence.before(edge, line));
        for (records, name) in REACHES {
            let (beginning, ending) = self.turnover(presence, run, line, records);
            for (grade, [begins, ends, _]) in GRADES.into_iter().enumerate() {
                features.put(begins, name, beginning[grade]);
                features.put(ends, name, ending[grade]);
            }
        }
        let lately = presence.before(0, self.index.records(run.start..=line).nth_back(REACHES[2].0).unwrap_or(0));
        for (grade, [begins, _, across]) in GRADES.into_iter().enumerate() {
            features.put(begins, "lately", begun[grade][0] - lately[grade][0]);
            features.put(begins, "before", begun[grade][0]);
            features.put(across, "density", ((begun[grade][1] - ended[grade][1]) * 100.0).round());
        }
        let topic = self.patterns.of_line(self.index, line).map(|pattern| self.topic(line, pattern));
        let own = topic.map_or(Stay::default(), |topic| presence.stays[topic]);
        features.put("topic", "count", own.count);
        features.flag("topic", "first", own.first == line);
        features.put("topic", "rest", ratio((own.last - line) as usize, (run.end - run.start) as usize));
        features.put("topic", "density", ratio(own.lines as usize, (own.last - own.first + 1) as usize));
        features.put("topic", "lines", self.index.columns.record_end(line) - line);
    }
}
