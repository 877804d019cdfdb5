//! Sections for each start of a program. A restart shows as the log's opening records coming again, in order.

use logpleat_model::LineNo;

use super::{MIN_PART_LINES, split_at};
use crate::{dialect::SectionDraft, index::Index, pattern::Patterns};

const OPENING_RECORDS: usize = 3;
const MAX_STARTS: u32 = 500;

/// Returns a section for each start of the program. It returns none if `headings` are mostly distinct, because they
/// then make a better outline.
pub fn drafts(headings: &[SectionDraft], index: &Index, patterns: &Patterns) -> Vec<SectionDraft> {
    let titles: foldhash::HashSet<&str> = headings.iter().map(|heading| heading.title.as_str()).collect();
    if titles.len() * 3 <= headings.len() { restarts(index, patterns) } else { Vec::new() }
}

fn restarts(index: &Index, patterns: &Patterns) -> Vec<SectionDraft> {
    let (first, last) = index.body();
    let pattern = |line: LineNo| if index.columns.has_header(line) { patterns.of_line(index, line) } else { None };
    let opening = |from: LineNo| (from..=last).take(50).filter_map(pattern).take(OPENING_RECORDS).collect::<Vec<_>>();
    let first_opening = opening(first);
    // The lines of a loop recur too, but far more often than a program restarts.
    let is_rare = |&id: &u32| (2..=MAX_STARTS.min((last - first) / MIN_PART_LINES)).contains(&patterns.get(id).count);
    let mentions_startup = |&id: &u32| {
        let template = patterns.template(id, &index.shapes, "").to_ascii_lowercase();
        ["start", "version", "boot", "launch", "initiali", "enabled", "config"]
            .iter()
            .any(|word| template.contains(word))
    };
    if first_opening.len() < OPENING_RECORDS
        || !is_rare(&first_opening[0])
        || !first_opening.iter().any(mentions_startup)
    {
        return Vec::new();
    }
    let starts = (first..=last).filter(|&line| {
        pattern(line) == Some(first_opening[0])
            && opening(line).iter().zip(&first_opening).filter(|(one, other)| one == other).count()
                >= OPENING_RECORDS - 1
    });
    let title = |(number, line): (usize, LineNo)| {
        if number == 0 { (first, "First start".to_owned()) } else { (line, format!("Restart {number}")) }
    };
    split_at(starts.enumerate().map(title).collect(), index)
}
