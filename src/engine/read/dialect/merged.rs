//! The sections of a merged log. Each file is outlined by itself, so that one job's markers never close or fail another's.

use logpleat_model::{LineNo, Status};

use super::{DialectSections, LineLookup, Markers, SectionDraft};

/// Past this many segments, a section that other files interrupt keeps only its first and the one with its failure.
const MAX_SEGMENTS: usize = 2000;

/// `files` has each line at which the file changes, with the file's number.
pub fn sections(markers: &Markers, lines: &dyn LineLookup, files: &[(LineNo, u16)]) -> DialectSections {
    let position = |line: LineNo| files.partition_point(|change| change.0 <= line).saturating_sub(1);
    let mut numbers: Vec<u16> = markers.lines_from(1).into_iter().map(|line| files[position(line)].1).collect();
    logpleat_model::sort_with(&mut numbers, Ord::cmp);
    numbers.dedup();
    let mut all = DialectSections::default();
    for file in numbers {
        let mut own = Markers::default();
        for (own, all) in own.0.iter_mut().zip(&markers.0) {
            all.iter().filter(|marker| files[position(marker.line)].1 == file).for_each(|marker| own.push(marker));
        }
        let found = own.sections(lines, &[]);
        all.hidden_markers.extend(found.hidden_markers);
        all.add_tally(found.tally);
        for (number, draft) in found.drafts.into_iter().enumerate() {
            let stretches = (position(draft.start)..=position(draft.end)).filter(|&at| files[at].1 == file);
            let ranges = stretches.map(|at| {
                (files[at].0.max(draft.start), files.get(at + 1).map_or(draft.end, |next| draft.end.min(next.0 - 1)))
            });
            let has_failure =
                |(start, end): (LineNo, LineNo)| draft.failure_line.is_some_and(|line| (start..=end).contains(&line));
            let has_room = all.drafts.len() < MAX_SEGMENTS
                && (draft.status == Some(Status::Failed) || draft.kind == logpleat_model::SectionKind::Stage);
            let ranges: Vec<_> = ranges
                .enumerate()
                .filter(|&(at, range)| at == 0 || has_room || has_failure(range))
                .take(MAX_SEGMENTS)
                .collect();
            let interleave_id = (ranges.len() > 1).then_some(u64::MAX - (u64::from(file) << 32 | number as u64));
            all.drafts.extend(ranges.into_iter().map(|(at, (start, end))| SectionDraft {
                start,
                end,
                resumes: draft.resumes || at > 0,
                titled_by_line: draft.titled_by_line && at == 0,
                failure_line: if has_failure((start, end)) { draft.failure_line } else { None },
                interleave_id: interleave_id.or(draft.interleave_id),
                ..draft.clone()
            }));
        }
    }
    all
}
