//! `logpleat compare`, as text and as JSON.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::Args;
use logpleat_model::{FIRST_FINDINGS, ParseOptions, PatternChange, RunDiff, format, report};
use serde::Serialize;

use crate::{error::CliError, input::NamedLog, mask_args::MaskArgs, output, terminal};

const MAX_ITEMS: usize = 15;

#[derive(Args)]
pub struct CompareArgs {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// The log of a run that went well. The logs in a folder, a glob or an archive are merged.
    good: PathBuf,
    /// The log of the run in question
    bad: PathBuf,
    /// Accepted as in the other commands. Several logs are always merged here.
    #[arg(long, hide = true)]
    merge: bool,
    #[command(flatten)]
    masking: MaskArgs,
}

pub fn run(arguments: &CompareArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let read = |path: &PathBuf| NamedLog::read(std::slice::from_ref(path), options, arguments.masking.purpose());
    let [mut bad, good] = arguments.masking.mask_if_asked([read(&arguments.bad)?, read(&arguments.good)?])?;
    let diff = bad.log.compare_with(good.log).map_err(CliError::reading(&bad.name))?;
    let report = CompareReport { version: report::VERSION, diff, findings: bad.log.summary().findings };
    Ok(if arguments.json { output::write_json(out, &report) } else { report.write_text(out) }?)
}

#[derive(Serialize)]
struct CompareReport {
    version: u32,
    #[serde(flatten)]
    diff: RunDiff,
    findings: Vec<report::Finding>,
}

impl CompareReport {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let RunDiff { new, gone, shifted, values, divergence, remarks, .. } = &self.diff;
        if self.diff.differences() == 0 {
            writeln!(out, "{}", RunDiff::ALIKE)?;
        }
        let side = |(name, side): (&str, &Option<(u32, String)>)| match side {
            Some((line, text)) => format!("{name} line {line}: {text}"),
            None => format!("{name}: it has ended"),
        };
        let counted = |change: &PatternChange| {
            // A message whose level alone has changed is both new and gone, so the level tells the two apart.
            let is_twice = new.iter().chain(gone).filter(|other| other.example == change.example).count() > 1;
            let level = match change.level {
                Some(level) if is_twice => format!(", {}", level.name()),
                _ => String::new(),
            };
            format!("line {}, ×{}{}: {}", change.first, format::number(change.count), level, change.example)
        };
        let shift = |change: &PatternChange| format!("{}: {}", change.shift(), change.example);
        let sections = self.diff.changed_sections().map(|pair| format!("{}: {}", pair.title, pair.change_in_words()));
        let values = values.iter().map(|new| format!("line {}: {}, in: {}", new.first, new.change(), new.example));
        let lists: [(&str, Vec<String>); 8] = [
            (
                "What stands out",
                self.findings.iter().take(FIRST_FINDINGS).map(|finding| finding.text.clone()).collect(),
            ),
            (
                "Where the runs part",
                divergence.iter().flat_map(|lines| [("good", &lines.good), ("bad", &lines.bad)]).map(side).collect(),
            ),
            ("Sections", sections.collect()),
            ("New", new.iter().map(counted).collect()),
            ("New values", values.collect()),
            ("More or less often", shifted.iter().map(shift).collect()),
            ("Gone", gone.iter().map(counted).collect()),
            ("Left out", remarks.clone()),
        ];
        for (title, items) in lists.iter().filter(|list| !list.1.is_empty()) {
            writeln!(out, "{}", terminal::heading(title))?;
            items
                .iter()
                .take(MAX_ITEMS)
                .try_for_each(|item| writeln!(out, "{}", terminal::fit(&format!("  {}", format::printable(item)))))?;
            if items.len() > MAX_ITEMS {
                writeln!(out, "  and {} more", format::number((items.len() - MAX_ITEMS) as u32))?;
            }
        }
        Ok(())
    }
}
