//! A bundle's verdict, as JSON and as Markdown.

use std::cmp::Reverse;

use logpleat_engine::{Bundle, LogMasker};
use logpleat_model::{
    BundleFinding, Finding, FindingKind, JobRuns, LineNo, Member, MemberState, Overview, Severity, SortOn,
    bundle_verdict,
    format::{self, code_span, fenced, printable},
};
use serde::Serialize;

use crate::{error::CliError, input, job_report::JobReport};

const MAX_OTHER_FILES: usize = 5;
const MAX_LISTED_FILES: usize = 20;

#[derive(Serialize)]
pub struct Verdict {
    #[serde(skip)]
    title: String,
    verdict: Vec<VerdictFinding>,
    /// Set if several of the files are runs of one job.
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<JobReport>,
    /// The most troubled first.
    files: Vec<FileReport>,
}

#[derive(Serialize)]
struct VerdictFinding {
    kind: FindingKind,
    severity: Severity,
    text: String,
    files: Vec<Place>,
    in_time_order: bool,
    came_first: bool,
    #[serde(skip)]
    circumstances: String,
}

#[derive(Serialize)]
pub struct Place {
    pub path: String,
    pub line: LineNo,
}

#[derive(Serialize)]
struct FileReport {
    path: String,
    size: u64,
    kind: FileKind,
    lines: u32,
    errors: u32,
    warnings: u32,
    /// That of the top finding.
    severity: Option<Severity>,
    fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum FileKind {
    Log,
    Unreadable,
    Configuration,
    Skipped,
}

impl Verdict {
    /// The bundle must have been read. A `masker` must know its secrets.
    pub fn of(bundle: &Bundle, title: &str, mut masker: Option<&mut LogMasker>) -> Result<Self, CliError> {
        let (members, mut verdict) = (bundle.members(), Vec::new());
        let findings = bundle_verdict(members);
        let texts = findings.iter().map(|finding| match &mut masker {
            Some(masker) => masked_sentence(bundle, finding, masker),
            None => Ok(finding.lead().sentence.clone()),
        });
        let texts: Vec<String> = texts.collect::<Result<_, _>>()?;
        let mut mask = |text: &str| masker.as_mut().map_or(text.to_owned(), |masker| masker.mask_text(text));
        for (finding, text) in findings.iter().zip(texts) {
            let files =
                finding.files.iter().map(|(at, own)| Place { path: mask(&members[*at as usize].path), line: own.line });
            verdict.push(VerdictFinding {
                kind: finding.lead().kind,
                severity: finding.lead().severity,
                text,
                files: files.collect(),
                in_time_order: finding.is_in_time_order,
                came_first: finding.came_first,
                circumstances: finding.circumstances(),
            });
        }
        let mut listed: Vec<&Member> = members.iter().filter(|member| member.state != MemberState::Archive).collect();
        listed.sort_on(|member| (file_kind(member), Reverse(member.trouble())));
        let describe = |member: &Member| {
            let summary = member.summary().cloned().unwrap_or_default();
            FileReport {
                path: mask(&member.path),
                size: member.size,
                kind: file_kind(member),
                lines: summary.counts.total(),
                errors: summary.counts.errors(),
                warnings: summary.counts.warnings(),
                severity: summary.finding.map(|finding| finding.0),
                fault: input::fault(member).map(str::to_owned),
            }
        };
        let files = listed.into_iter().map(describe).collect();
        let title = mask(title);
        let job = JobRuns::of(members).map(|runs| JobReport::of(&runs, bundle, masker)).transpose()?;
        Ok(Self { title, verdict, job, files })
    }

    pub fn severities(&self) -> impl Iterator<Item = Severity> {
        self.verdict.iter().map(|finding| finding.severity)
    }

    pub fn markdown(&self) -> String {
        let count = |kind: FileKind| self.files.iter().filter(|file| file.kind == kind).count() as u32;
        let counts = [
            (FileKind::Log, "log"),
            (FileKind::Configuration, "configuration file"),
            (FileKind::Skipped, "binary or empty file"),
            (FileKind::Unreadable, "unreadable file"),
        ];
        let counts: Vec<String> = counts
            .iter()
            .filter(|(kind, _)| count(*kind) > 0)
            .map(|&(kind, noun)| format::count(count(kind), noun))
            .collect();
        let job = self.job.as_ref().map(JobReport::markdown).unwrap_or_default();
        let mut text = format!("{}: {}\n\n{job}**What stands out**\n\n", code_span(&self.title), counts.join(" · "));
        if self.verdict.is_empty() {
            text += &format!("{}\n\n", format::nothing_stands_out(self.files.iter().any(|file| file.fault.is_some())));
        }
        for (number, finding) in (1..).zip(&self.verdict) {
            let place = |place: &Place| format!("{} line {}", code_span(&place.path), place.line);
            let facts = [place(&finding.files[0]), finding.circumstances.clone()];
            let others: Vec<String> = finding.files[1..].iter().take(MAX_OTHER_FILES).map(place).collect();
            let more = if finding.files.len() > 1 + MAX_OTHER_FILES { ", …" } else { "" };
            let others = if others.is_empty() { String::new() } else { format!(": {}{more}", others.join(", ")) };
            text += &format!(
                "{number}. {}\n\n   {}{others}\n\n",
                code_span(&finding.text),
                facts.join(" · ").trim_end_matches(" · ")
            );
        }
        let logs: Vec<&FileReport> = self.files.iter().filter(|file| file.kind <= FileKind::Unreadable).collect();
        let mut rows: String = logs.iter().take(MAX_LISTED_FILES).map(|file| file_row(file)).collect();
        rows.extend(
            (logs.len() > MAX_LISTED_FILES)
                .then(|| format!("and {} more\n", format::number((logs.len() - MAX_LISTED_FILES) as u64))),
        );
        let faults = self.files.iter().filter(|file| file.fault.is_some()).count() as u32;
        text.extend(
            (faults > 0)
                .then(|| format!("**Warning:** {} could not be read in full.\n\n", format::count(faults, "file"))),
        );
        format!("{text}**Logs**\n\n{}\n", fenced(&rows))
    }
}

fn file_kind(member: &Member) -> FileKind {
    match member.state {
        MemberState::Log(_) if member.is_configuration() => FileKind::Configuration,
        MemberState::Log(_) => FileKind::Log,
        MemberState::Skipped(_) => FileKind::Skipped,
        _ => FileKind::Unreadable,
    }
}

fn file_row(file: &FileReport) -> String {
    let counts = [(file.lines, "line"), (file.errors, "error"), (file.warnings, "warning")];
    let counts = counts.into_iter().filter(|count| count.0 > 0).map(|(count, noun)| format::count(count, noun));
    let facts: Vec<String> = counts.chain(file.fault.clone()).collect();
    let mark = if file.severity == Some(Severity::Problem) { "problem" } else { "" };
    printable(&format!("{mark:7}  {}  ({})", file.path, facts.join(", "))) + "\n"
}

/// A sentence shortens its quotes, so it is written again from the masked log.
fn masked_sentence(bundle: &Bundle, finding: &BundleFinding, masker: &mut LogMasker) -> Result<String, CliError> {
    let (member, line) = (finding.files[0].0, finding.lead().line);
    let findings = masked_overview(bundle, member, masker)?.findings;
    Ok(findings.iter().find(|masked| masked.line() == line).map(Finding::sentence).unwrap_or_default())
}

pub fn masked_overview(bundle: &Bundle, member: u32, masker: &mut LogMasker) -> Result<Overview, CliError> {
    let path = &bundle.members()[member as usize].path;
    let log = bundle.read_member(member).map_err(CliError::reading(path))?;
    Ok(masker.mask(log).map_err(CliError::sharing(path))?.overview())
}
