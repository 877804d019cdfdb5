//! A bundle is several files, a folder or an archive. This module has its members, and the messages between the page
//! and the worker that reads it.

use serde::{Deserialize, Serialize};

use crate::{BuildSummary, FileFinding, LevelCounts, Millis, Severity, TimeStats, quantity};

/// The most files that one merge takes. The limit exists because each file's index stays in memory.
pub const MAX_MERGED_FILES: usize = 200;

/// One file of a bundle, which may lie inside an archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The path, with a slash after each enclosing folder or archive. It is for display and is never opened.
    pub path: String,
    /// The size in bytes, as the file system or the archive states it.
    pub size: u64,
    /// What is known about the file so far.
    pub state: MemberState,
    /// How many lines the bundle's search found in this file. `None` until it has been searched.
    pub hits: Option<u32>,
}

/// What is known about a [`Member`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemberState {
    /// The file is listed but has not been read yet.
    Unread,
    /// The file was read as a log.
    Log(FileSummary),
    /// The file is an archive, whose members are listed separately.
    Archive,
    /// The file is not a log. The text says what it is instead: "empty" or "binary".
    Skipped(String),
    /// The file cannot be read, for the given reason.
    Faulty(String),
}

/// What the file list shows about one log of a bundle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileSummary {
    /// The records by level.
    pub counts: LevelCounts,
    /// The earliest and latest times. `None` if the log has no times, or only uptimes.
    pub times: Option<(Millis, Millis)>,
    /// How complete the log's timestamps are.
    pub clock: TimeStats,
    /// The severity and sentence of the top finding.
    pub finding: Option<(Severity, String)>,
    /// Why part of the file is missing, if it is truncated.
    pub truncation_reason: Option<String>,
    /// The top findings.
    pub findings: Vec<FileFinding>,
    /// Whether the file is configuration or a manifest, and no log.
    pub is_configuration: bool,
    /// Set if the file is the log of a build.
    pub build: Option<BuildSummary>,
}

impl Member {
    /// Returns the summary if the member has been read as a log.
    pub fn summary(&self) -> Option<&FileSummary> {
        if let MemberState::Log(summary) = &self.state { Some(summary) } else { None }
    }

    /// Returns whether the member has been read, and is configuration or a manifest.
    pub fn is_configuration(&self) -> bool {
        self.summary().is_some_and(|summary| summary.is_configuration)
    }

    /// Returns whether the member is the log of a build that passed.
    pub fn has_passed(&self) -> bool {
        self.summary().and_then(|summary| summary.build.as_ref()).is_some_and(|build| build.has_passed)
    }

    /// Returns whether the member is a log, or is unread and could be one.
    pub fn may_be_log(&self) -> bool {
        matches!(self.state, MemberState::Unread | MemberState::Log(_))
    }

    /// Returns a sort key that is greater for a worse log: whether it has a problem, then errors, then warnings.
    pub fn trouble(&self) -> (bool, u32, u32) {
        self.summary().map_or_else(Default::default, |FileSummary { counts, finding, .. }| {
            (matches!(finding, Some((Severity::Problem, _))), counts.errors(), counts.warnings())
        })
    }

    /// Returns the path without any rotation suffix such as `.2.gz`, and a sort key that puts older files first.
    fn rotation(&self) -> (&str, (bool, i64)) {
        let path =
            [".gz", ".xz", ".zst", ".bz2"].iter().find_map(|end| self.path.strip_suffix(end)).unwrap_or(&self.path);
        let stem = path.trim_end_matches(|character: char| character.is_ascii_digit() || ".-_".contains(character));
        let (suffix, digits) = (&path[stem.len()..], path[stem.len()..].replace(['.', '-', '_'], ""));
        match digits.parse::<i64>() {
            _ if stem.is_empty() || stem.ends_with('/') => (path, (true, 0)),
            Ok(age) if digits.len() <= 3 && suffix.strip_prefix('.') == Some(&digits) && is_log_name(stem) => {
                (stem, (false, -age))
            }
            Ok(date) if is_rotation_timestamp(&digits, stem) && suffix.starts_with(['.', '-']) => (stem, (false, date)),
            _ => (path, (true, 0)),
        }
    }

    /// Returns the path without its rotation, as in `web.log.2.gz` or `web.2024-03-01.log`, and a key that sorts by age.
    pub fn unrotated(&self) -> (String, (bool, i64)) {
        // A build's log is whole, whatever number or date it has.
        if self.summary().is_some_and(|summary| summary.build.is_some()) {
            return (self.path.clone(), (true, 0));
        }
        let (path, age) = self.rotation();
        let inside = || {
            let extension = [".log", ".txt", ".json", ".out"].into_iter().find(|end| path.ends_with(end))?;
            let name = &path[..path.len() - extension.len()];
            let stem = name.trim_end_matches(|character: char| character.is_ascii_digit() || ".-_".contains(character));
            let digits = name[stem.len()..].replace(['.', '-', '_'], "");
            // A date may have the number of that day's part after it.
            let (date, part) =
                digits.split_at_checked(8).filter(|(date, part)| part.len() <= 6 && is_rotation_timestamp(date, ""))?;
            let order = date.parse::<i64>().ok()? * 1_000_000 + part.parse().unwrap_or(0);
            (!stem.is_empty() && !stem.ends_with('/')).then(|| (format!("{stem}{extension}"), (false, order)))
        };
        inside().unwrap_or((path.to_owned(), age))
    }
}

/// Parses a clock offset such as `+2h`, `-250ms` or `+05:30`. Empty text is zero.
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

/// Formats a clock offset in the largest unit that gives it exactly.
pub fn offset_name(offset: Millis) -> String {
    let units = [(3_600_000, "h"), (60_000, "m"), (1000, "s")];
    let (size, unit) = units.into_iter().find(|unit| offset % unit.0 == 0).unwrap_or((1, "ms"));
    format!("{:+}{unit}", offset / size)
}

/// Returns whether a number after this path would be a log's age. After `worker` it would say which worker.
fn is_log_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.contains('.') || name.ends_with("log") || ["messages", "secure", "dmesg", "cron", "debug"].contains(&name)
}

/// Returns whether a file name's suffix is a date, with or without a time. Seconds since 1970 look like any id, so they
/// count only after a name that ends in `log`.
fn is_rotation_timestamp(digits: &str, stem: &str) -> bool {
    let is_between = |at: usize, min: &str, max: &str| (min..=max).contains(&&digits[at..at + min.len()]);
    let is_date = || is_between(0, "1990", "2099") && is_between(4, "01", "12") && is_between(6, "01", "31");
    (matches!(digits.len(), 8 | 10 | 14) && is_date()) || (digits.len() == 10 && stem.ends_with("log"))
}

/// A request from the page to the engine's `Bundle`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BundleRequest {
    /// Pauses (`true`) or resumes (`false`) reading and searching.
    Pause(bool),
    /// Counts a query's hits in every member. An empty query ends the search.
    Search(String),
    /// Builds one log from these members, each given by its index and an offset for its times. An empty list cancels
    /// the build.
    Compose(Vec<(u32, Millis)>),
}

/// The changes to a bundle since the previous update.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BundleUpdate {
    /// The secrets that have been found since, for [`Masking::values`](crate::Masking::values).
    pub secrets: Vec<String>,
    /// The new and changed members, in order of index. A new member has the next free index.
    pub changed: Vec<(u32, Member)>,
    /// How many members are still to be read or searched.
    pub left: u32,
    /// The progress in percent, while a log is being composed.
    pub composed: Option<u8>,
}

/// A message from the bundle's worker to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BundleReply {
    /// Members were listed, read or searched.
    Update(BundleUpdate),
    /// Composing has ended. The log's text and any truncation reason are sent beside this reply. The error is a message
    /// for the user.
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
            ["syslog.2.gz", "syslog.1", "syslog"],
            ["web.2024-02-29.log.gz", "web-2024-03-01.0.log", "web.log"],
        ] {
            let members = paths.map(member);
            assert!(members.iter().all(|member| member.unrotated().0 == paths[2]), "{paths:?}");
            assert!(members.is_sorted_by_key(|member| member.unrotated().1), "{paths:?}");
        }
        for path in [
            "worker.0",
            "worker-2.log",
            "etcd-0",
            "node2",
            "pods/7",
            "10.0.0.1",
            "oven-1.2.3",
            "node-10.20.30.40",
            "run-1234567890",
        ] {
            assert_eq!(member(path).unrotated().0, path);
        }
    }
}
