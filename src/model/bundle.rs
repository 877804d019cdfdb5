//! Several files, a folder or an archive: what is in it, and what the page asks of the worker that reads it.

use serde::{Deserialize, Serialize};

use crate::{LevelCounts, Millis, Severity, TimeStats, quantity};

/// Each file of a merge keeps its index in memory.
pub const MAX_MERGED_FILES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// With a slash after each folder or archive around it. It is only ever text.
    pub path: String,
    pub size: u64,
    pub state: MemberState,
    /// The lines that the search of the bundle found in it, once it has been searched.
    pub hits: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemberState {
    Unread,
    Log(FileSummary),
    /// Its members are listed in its place.
    Archive,
    /// What it is in place of a log.
    Skipped(String),
    /// Why it cannot be read.
    Faulty(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileSummary {
    pub counts: LevelCounts,
    pub times: Option<(Millis, Millis)>,
    pub clock: TimeStats,
    pub finding: Option<(Severity, String)>,
    /// Why a part of it is missing.
    pub shortfall: Option<String>,
}

impl Member {
    pub fn digest(&self) -> Option<&FileSummary> {
        if let MemberState::Log(summary) = &self.state { Some(summary) } else { None }
    }

    pub fn may_be_log(&self) -> bool {
        matches!(self.state, MemberState::Unread | MemberState::Log(_))
    }

    /// Greater is worse: a problem, then errors, then warnings.
    pub fn trouble(&self) -> (bool, u32, u32) {
        self.digest().map_or_else(Default::default, |FileSummary { counts, finding, .. }| {
            (matches!(finding, Some((Severity::Problem, _))), counts.errors(), counts.warnings())
        })
    }

    /// The path of the log that it is a rotated part of, or its own, and a rank that puts older parts first.
    pub fn rotation(&self) -> (&str, (bool, i64)) {
        let path =
            [".gz", ".xz", ".zst", ".bz2"].iter().find_map(|end| self.path.strip_suffix(end)).unwrap_or(&self.path);
        let stem = path.trim_end_matches(|character: char| character.is_ascii_digit() || ".-_".contains(character));
        let (suffix, digits) = (&path[stem.len()..], path[stem.len()..].replace(['.', '-', '_'], ""));
        match digits.parse::<i64>() {
            _ if stem.is_empty() || stem.ends_with('/') => (path, (true, 0)),
            Ok(age) if digits.len() <= 3 && suffix.strip_prefix('.') == Some(&digits) => (stem, (false, -age)),
            Ok(date) if is_rotation_timestamp(&digits, stem) && suffix.starts_with(['.', '-']) => (stem, (false, date)),
            _ => (path, (true, 0)),
        }
    }
}

/// What to add to a clock: `+2h`, `-250ms`, `+05:30`, or nothing.
pub fn parse_offset(text: &str) -> Option<Millis> {
    let (text, sign) = (text.trim(), if text.trim().starts_with(['-', '−']) { -1.0 } else { 1.0 });
    let amount = text.trim_start_matches(['+', '-', '−']);
    let millis = match amount.split_once(':') {
        _ if matches!(amount, "" | "0") => Some(0.0),
        Some((hours, minutes)) => quantity(&format!("{hours}h{minutes}m")),
        None if amount.ends_with(['s', 'm', 'n', 'h', 'd']) && !amount.ends_with("bytes") => quantity(amount),
        None => None,
    };
    millis.filter(|millis| *millis < 1e12).map(|millis| (sign * millis).round() as Millis)
}

/// In the largest unit that gives it exactly.
pub fn offset_name(offset: Millis) -> String {
    let units = [(3_600_000, "h"), (60_000, "m"), (1000, "s")];
    let (size, unit) = units.into_iter().find(|unit| offset % unit.0 == 0).unwrap_or((1, "ms"));
    format!("{:+}{unit}", offset / size)
}

/// A date, with or without a time. A count of seconds looks like any id, so it must follow a log's name.
fn is_rotation_timestamp(digits: &str, stem: &str) -> bool {
    let is_between = |at: usize, min: &str, max: &str| (min..=max).contains(&&digits[at..at + min.len()]);
    let is_date = || is_between(0, "1990", "2099") && is_between(4, "01", "12") && is_between(6, "01", "31");
    (matches!(digits.len(), 8 | 10 | 14) && is_date()) || (digits.len() == 10 && stem.ends_with("log"))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BundleRequest {
    /// Stop reading and searching, or take them up again.
    Pause(bool),
    /// An empty query ends the search.
    Search(String),
    /// Make one log of these members, each with what to add to its times. With none, stop doing so.
    Compose(Vec<(u32, Millis)>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BundleUpdate {
    /// In order. A member that is new comes with the next number.
    pub changed: Vec<(u32, Member)>,
    /// How many members are still to be read or searched.
    pub left: u32,
    /// In percent.
    pub composed: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BundleReply {
    Update(BundleUpdate),
    /// The log's text comes beside the reply, with any shortfall. The error is fit to show.
    Composed(Result<(), String>),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_are_read_in_units_or_as_zones_are_written() {
        let names = ["+2h", "−90s", "250ms", "+05:30", "-1d", " "].map(|text| offset_name(parse_offset(text).unwrap()));
        assert_eq!(names, ["+2h", "-90s", "+250ms", "+330m", "-24h", "+0h"]);
        assert_eq!(["2", "two hours", "5kb", "1:2:3"].map(parse_offset), [None; 4]);
    }

    #[test]
    fn rotated_parts_share_a_name_and_come_oldest_first() {
        let member = |path: &str| Member { path: path.to_owned(), size: 0, state: MemberState::Unread, hits: None };
        for paths in [
            ["a/oven.log.10.gz", "a/oven.log.2", "a/oven.log"],
            ["0.log.20240301-100000.gz", "0.log.20240301-110000", "0.log"],
            ["oven.log-1709287200", "oven.log-1709373600.gz", "oven.log"],
            ["messages-20231231", "messages-2024-01-07", "messages"],
        ] {
            let members = paths.map(member);
            assert!(members.iter().all(|member| member.rotation().0 == paths[2]), "{paths:?}");
            assert!(members.is_sorted_by_key(|member| member.rotation().1), "{paths:?}");
        }
        for path in ["etcd-0", "node2", "pods/7", "10.0.0.1", "oven-1.2.3", "node-10.20.30.40", "run-1234567890"] {
            assert_eq!(member(path).rotation().0, path);
        }
    }
}
