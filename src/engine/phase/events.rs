//! Reads again the lines that begin or end something or change its state, and no others.

use logpleat_model::LineNo;

use super::{Operations, pairs::Pairer, passes::passes, transitions::Transitions};
use crate::{index::Index, pattern::Patterns, source::ReadError};

/// Past this many, the rest of the log has no such spans.
const MAX_READ_LINES: u32 = 250_000;

pub struct EventFinder {
    pairer: Pairer,
    transitions: Transitions,
    /// By shape.
    wanted: Vec<bool>,
    next: LineNo,
    read: u32,
}

impl EventFinder {
    pub fn new(index: &Index) -> Self {
        let (pairer, transitions) = (Pairer::new(index), Transitions::new(index));
        let wanted =
            (0..index.shapes.all.len() as u32).map(|shape| pairer.wants(shape) || transitions.wants(shape)).collect();
        Self { pairer, transitions, wanted, next: 1, read: 0 }
    }

    /// Looks at about `lines` more, and says whether that was the end.
    pub fn step(&mut self, index: &Index, lines: u32) -> Result<bool, ReadError> {
        let (mut reader, last) = (index.reader(), index.columns.len());
        let stop = if self.wanted.contains(&true) { last.min(self.next.saturating_add(lines)) } else { last };
        for line in (self.next..=stop).take_while(|_| stop - self.next <= lines) {
            let Some(shape) = index.columns.record_shape(line).filter(|&shape| self.wanted[shape as usize]) else {
                continue;
            };
            self.read += 1;
            reader.with_record(line, |record| {
                if self.pairer.wants(shape) {
                    self.pairer.add(shape, record, line);
                }
                if self.transitions.wants(shape) {
                    self.transitions.add(record, line);
                }
            })?;
        }
        self.next = stop + 1;
        Ok(stop == last || self.read >= MAX_READ_LINES)
    }

    /// The last line that was looked at, if that is not the log's last.
    pub fn stopped_at(&self, index: &Index) -> Option<LineNo> {
        (self.next <= index.columns.len()).then(|| self.next - 1)
    }

    pub fn finish(self, index: &Index, patterns: &Patterns) -> (Vec<Operations>, Transitions) {
        let has_seen_all = self.stopped_at(index).is_none() && index.gaps.is_empty();
        let mut lanes = self.pairer.finish(has_seen_all);
        lanes.extend(passes(index, patterns, &lanes));
        (lanes, self.transitions)
    }
}
