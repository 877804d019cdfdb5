//! The phases within a run that its own messages name: start-up, migrations, numbered rounds, serving and shutdown.

use logpleat_model::{LineNo, Millis};

use super::{MIN_GAP_LINES, Phase};
use crate::{
    analysis::{
        chapter::run::Run,
        message::{Message, Says},
        pattern::Patterns,
    },
    read::index::Index,
};

pub const START_UP: &str = "Start-up";

/// A shorter run is quicker to read than its phases.
const MIN_RUN_LINES: u32 = 20;
/// Start-up has ended within this many records, and a shutdown takes no more than that.
const MAX_PHASE_RECORDS: usize = 3000;
const MAX_START_UP: Millis = 900_000;
const MAX_SHUTDOWN: Millis = 60_000;
const MAX_SHUTDOWN_RECORDS: usize = 150;
const MAX_ROUNDS: usize = 200;

/// What the lines of one pattern say about the program's life.
#[derive(Clone, Copy, PartialEq)]
enum Milestone {
    Ready,
    Listening,
    Shutdown,
    Migration,
    Round,
}

impl Milestone {
    fn of(message: Message) -> Option<Self> {
        let said = [
            (Says::Ready, Self::Ready),
            (Says::Listening, Self::Listening),
            (Says::Shutdown, Self::Shutdown),
            (Says::Migration, Self::Migration),
        ];
        let said = said.into_iter().find_map(|(what, milestone)| message.says(what).then_some(milestone));
        said.or_else(|| message.round().map(|_| Self::Round))
    }
}

pub struct LifecycleFinder<'a> {
    index: &'a Index,
    /// The lines that may begin or end a phase, in order.
    milestones: Vec<(LineNo, Milestone)>,
}

impl<'a> LifecycleFinder<'a> {
    pub fn new(index: &'a Index, patterns: &Patterns) -> Self {
        let of_pattern: Vec<Option<Milestone>> =
            patterns.all.iter().map(|pattern| Milestone::of(Message::at(index, pattern.first))).collect();
        let (mut milestones, last) =
            (Vec::new(), if of_pattern.iter().any(Option::is_some) { index.columns.len() } else { 0 });
        index.columns.for_each_line(1..=last, |line, meta, _| {
            milestones.extend(
                patterns.of_meta(meta).and_then(|id| of_pattern[id as usize]).map(|milestone| (line, milestone)),
            );
        });
        Self { index, milestones }
    }

    /// Returns a run's phases in order. They need not cover it.
    pub fn phases(&self, run: &Run) -> Vec<Phase> {
        if run.end - run.start < MIN_RUN_LINES {
            return Vec::new();
        }
        let position = |line: LineNo| self.milestones.partition_point(|milestone| milestone.0 < line);
        let milestones = &self.milestones[position(run.start)..position(run.end + 1)];
        let lines_of = |kind: Milestone| milestones.iter().filter(move |own| own.1 == kind).map(|own| own.0);
        let shutdown = lines_of(Milestone::Shutdown)
            .find(|&line| self.is_within(line, run.end, MAX_SHUTDOWN_RECORDS, MAX_SHUTDOWN));
        let end = shutdown.map_or(run.end, |shutdown| shutdown - 1);
        let is_in_start_up = |line: &LineNo| {
            run.has_start && *line <= end && self.is_within(run.start, *line, MAX_PHASE_RECORDS, MAX_START_UP)
        };
        let ready =
            [Milestone::Ready, Milestone::Listening].into_iter().find_map(|kind| lines_of(kind).find(is_in_start_up));
        let start = ready.map_or(run.start, |ready| self.index.columns.record_end(ready) + 1);

        let mut phases: Vec<Phase> =
            ready.map(|_| Phase::new(START_UP, run.start.max(self.index.body().0), start - 1)).into_iter().collect();
        let rounds = self.rounds(lines_of(Milestone::Round).filter(|line| (start..=end).contains(line)), end);
        let migrations: Vec<LineNo> =
            lines_of(Milestone::Migration).filter(|line| (start..=end).contains(line)).collect();
        if !rounds.is_empty() {
            phases.extend(rounds);
        } else if let [first, .., last] = migrations[..]
            && self.index.records(first..=last).nth(migrations.len() * 20).is_none()
        {
            phases.push(Phase::new("Migrations", first, self.index.columns.record_end(last)));
        } else if ready.is_some() && start + MIN_GAP_LINES <= end {
            phases.push(Phase::new("Running", start, end));
        }
        // The rest of a run that shuts down is named too, so that the outline does not begin at its end.
        if phases.is_empty() && shutdown.is_some() && start + MIN_GAP_LINES <= end {
            phases.push(Phase::new("Running", start.max(self.index.body().0), end));
        }
        phases.extend(
            shutdown
                .filter(|&line| line > run.start && line < run.end)
                .map(|line| Phase::new("Shutdown", line, run.end)),
        );
        phases
    }

    fn is_within(&self, first: LineNo, last: LineNo, records: usize, duration: Millis) -> bool {
        self.index.records(first..=last).nth(records).is_none()
            && self.index.columns.stats(first..=last).times.is_none_or(|(from, to)| to - from <= duration)
    }

    /// Returns a phase for each number, if the numbers only rise and the rounds have several lines each.
    fn rounds(&self, lines: impl Iterator<Item = LineNo>, end: LineNo) -> Vec<Phase> {
        let (mut reader, mut rounds) = (self.index.reader(), Vec::<(u32, Phase)>::new());
        for line in lines {
            let read = reader.with_record(line, |record| {
                let message = record.plain_message();
                let [word, number] = Message::of_text(&message).round()?;
                Some((number.parse::<u32>().ok()?, word[..1].to_uppercase() + &word[1..].to_lowercase()))
            });
            let Ok(Some((number, word))) = read else { continue };
            if rounds.len() > MAX_ROUNDS {
                return Vec::new();
            }
            match rounds.last_mut() {
                Some((known, _)) if number < *known => return Vec::new(),
                Some((known, round)) if number == *known => round.end = line,
                before => {
                    if let Some((_, round)) = before {
                        round.end = line - 1;
                    }
                    rounds.push((number, Phase::new(&format!("{word} {number}"), line, line)));
                }
            }
        }
        let lines: u32 = rounds.iter().map(|(_, round)| round.end.min(end) - round.start + 1).sum();
        let is_useful = (2..=MAX_ROUNDS).contains(&rounds.len()) && lines >= rounds.len() as u32 * 3;
        if is_useful { rounds.into_iter().map(|(_, round)| round).collect() } else { Vec::new() }
    }
}
