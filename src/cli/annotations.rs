//! `logpleat annotations`: each problem as a workflow command of GitHub Actions, at the source line that it names.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use clap::Args;
use logpleat_model::{FIRST_FINDINGS, Finding, ParseOptions, Severity, format};
use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use crate::{
    error::CliError,
    input::{InputArgs, NamedLog, Purpose},
    mask_args::MaskArgs,
};

/// `src/a.rs:7`, `a.cs(7,2)`, `"a.py", line 7`, `A.java:[7,2]` and `a.php on line 7`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w@+./\\-]*\w\.[A-Za-z]\w*)(?::\[?|\(|", line | on line |:line )(\d{1,7})"#)
        .expect("a fixed pattern")
});
/// Files in these folders are not the project's own.
const DEPENDENCY_FOLDERS: [&str; 5] = [".git", "node_modules", "target", "vendor", "site-packages"];

#[derive(Args)]
pub struct AnnotationsArgs {
    /// The checkout that the log's file names refer to
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    root: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

pub fn run(arguments: &AnnotationsArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let [NamedLog { log, .. }] =
        arguments.masking.mask([NamedLog::read(&arguments.input.files, options, Purpose::Masked)?])?;
    let (findings, files) = (log.overview().findings, project_files(&arguments.root));
    for warning in log.overview().warnings {
        writeln!(out, "::warning title=logpleat::{}", escape(&warning))?;
    }
    for finding in findings.iter().filter(|finding| finding.severity == Severity::Problem).take(FIRST_FINDINGS) {
        let root = arguments.root.canonicalize().unwrap_or_default();
        let place = source_place(finding, &files, &root)
            .map(|(file, line)| format!("file={},line={line},", escape_property(file)));
        let title = escape_property(&format!("logpleat: line {} of the log", finding.line()));
        writeln!(out, "::error {}title={title}::{}", place.unwrap_or_default(), escape(&finding.sentence()))?;
    }
    Ok(())
}

/// The paths below `root`, with slashes.
fn project_files(root: &Path) -> Vec<String> {
    let is_own =
        |entry: &DirEntry| entry.depth() == 0 || !DEPENDENCY_FOLDERS.iter().any(|folder| entry.file_name() == *folder);
    let files =
        WalkDir::new(root).into_iter().filter_entry(is_own).flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))).collect()
}

/// The first place in the evidence that is in exactly one file of the project.
fn source_place<'a>(finding: &Finding, files: &'a [String], root: &Path) -> Option<(&'a str, u32)> {
    let root = root.to_string_lossy().replace('\\', "/");
    // A Windows path is matched without its drive.
    let root = &root[root.rfind(':').map_or(0, |colon| colon + 1)..];
    finding.evidence.iter().flat_map(|evidence| PLACE.captures_iter(&evidence.text)).find_map(|place| {
        let named = place[1].replace('\\', "/");
        let named = named
            .strip_prefix(&format!("{root}/"))
            .unwrap_or(&named)
            .trim_start_matches("./")
            .trim_start_matches("../");
        let is_below = |file: &&String| file.strip_suffix(named).is_some_and(|folder| folder.ends_with('/'));
        let only =
            || Some(files.iter().filter(is_below).collect::<Vec<_>>()).filter(|all| all.len() == 1).map(|all| all[0]);
        Some((files.iter().find(|file| *file == named).or_else(only)?.as_str(), place[2].parse().ok()?))
    })
}

/// `printable` removes line ends. The runner also takes `##[` anywhere in a line for a command.
fn escape(text: &str) -> String {
    format::printable(text).replace('%', "%25").replace("##[", "## [")
}

fn escape_property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}
