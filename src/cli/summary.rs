//! `logpleat summary`: the first screen, a bug comment, or a bundle's verdict.

use std::io::Write;

use clap::{Args, ValueEnum};
use logpleat_engine::LogMasker;
use logpleat_model::{Destination, ExportForm, ParseOptions, Severity, ShareFormat, report};
use serde::Serialize;

use crate::{
    error::CliError,
    input::{self, Content, Input, InputArgs, NamedLog, Purpose},
    mask_args::MaskArgs,
    output, sharing, terminal,
    verdict::Verdict,
    view_args::{self, ViewArgs},
};

#[derive(Args)]
pub struct SummaryArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// Print a bug comment, with a link to an excerpt in the viewer that is hosted at this address
    #[arg(long, value_name = "URL", value_parser = sharing::parse_base, conflicts_with = "json")]
    base: Option<String>,
    /// Where the comment will be pasted: github, jira or slack
    #[arg(long = "for", value_name = "SERVICE", requires = "base", value_parser = parse_destination)]
    destination: Option<Destination>,
    /// The most characters in the comment, with its link [default: what the service takes]
    #[arg(long, value_name = "N", requires = "base")]
    max_chars: Option<usize>,
    /// Exit with 3 if a finding is at least this serious
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Threshold>,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Problem,
    Notice,
}

fn parse_destination(name: &str) -> Result<Destination, String> {
    Destination::named(name).ok_or("choose github, jira or slack".to_owned())
}

#[derive(Serialize)]
struct MergedReport {
    #[serde(flatten)]
    summary: report::Summary,
    #[serde(flatten)]
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct BundleReport {
    version: u32,
    #[serde(flatten)]
    verdict: Verdict,
}

pub fn run(
    arguments: &SummaryArgs,
    options: &ParseOptions,
    out: &mut impl Write,
    has_failed: &mut bool,
) -> Result<(), CliError> {
    let fails = |severity: Severity| {
        matches!(
            (arguments.fail_on, severity),
            (Some(Threshold::Notice), _) | (Some(Threshold::Problem), Severity::Problem)
        )
    };
    let view = arguments.view.view()?;
    let purpose = if arguments.json { arguments.masking.purpose() } else { Purpose::Masked };
    let (mut input, mut verdict) = (Input::open(&arguments.input.files, options, purpose)?, None);
    if let Content::Bundle(bundle) = &mut input.content {
        bundle.correct(view.clone());
        input::read_bundle(bundle, &input.name)?;
        let masker =
            (purpose == Purpose::Masked).then(|| LogMasker::new(&arguments.masking.masking(&bundle.secrets())));
        let mut masker = masker.transpose().map_err(CliError::sharing(&input.name))?;
        // A comment's link holds one log, so it needs the merge.
        let has_several = input::logs_of(bundle).len() > 1 && arguments.base.is_none();
        verdict = has_several.then(|| Verdict::of(bundle, &input.title, masker.as_mut())).transpose()?;
        *has_failed = verdict.as_ref().is_some_and(|verdict| verdict.severities().any(fails));
        if let Some(verdict) = verdict.take_if(|_| !arguments.input.merge) {
            return Ok(match arguments.json {
                true => output::write_json(out, &BundleReport { version: report::VERSION, verdict }),
                false => out.write_all(terminal::render(verdict.markdown()).as_bytes()),
            }?);
        }
    }
    let named = view_args::correct(input.into_log()?, view);
    *has_failed |= named.log.overview().findings.iter().any(|finding| fails(finding.severity));
    if arguments.json {
        let [NamedLog { log, .. }] = arguments.masking.mask_if_asked([named])?;
        return Ok(output::write_json(out, &MergedReport { summary: log.summary(), verdict })?);
    }
    let export =
        |form, base| sharing::export(&named, form, &arguments.masking, base).map_err(CliError::sharing(&named.name));
    let text = match &arguments.base {
        Some(base) => {
            let destination = arguments.destination.unwrap_or_default();
            let form = ExportForm::Comment(destination, arguments.max_chars.unwrap_or(destination.comment_limit()));
            sharing::report_masking(export(form, base)?)
        }
        None => {
            let before =
                verdict.map(|verdict| verdict.markdown() + "**The logs merged by time**\n\n").unwrap_or_default();
            terminal::render(before + &export(ExportForm::Format(ShareFormat::Summary), "")?.text)
        }
    };
    Ok(out.write_all(text.as_bytes())?)
}
