//! `logpleat text`: the folded log, or a part of it, as text of a given length.

use std::io::Write;

use clap::Args;
use logpleat_model::{ExportForm, LineNo, ParseOptions, Query, ShareScope, TEXT_CHARS, View, format};

use crate::{
    error::CliError,
    input::{InputArgs, NamedLog, Purpose},
    mask_args::MaskArgs,
    output, sharing,
    view_args::{self, ViewArgs},
};

#[derive(Args)]
pub struct TextArgs {
    #[command(flatten)]
    input: InputArgs,
    /// The most characters to print
    #[arg(long, value_name = "N", default_value_t = TEXT_CHARS)]
    max_chars: usize,
    /// Print only these lines, unfolded: 40-90, 40- or 40
    #[arg(long, value_name = "A-B", value_parser = parse_lines)]
    lines: Option<(LineNo, LineNo)>,
    /// Print only the records that this query finds, unfolded, such as 'level>=warn -timeout'
    #[arg(long, short, allow_hyphen_values = true)]
    query: Option<String>,
    /// With --query, print this many lines before and after each record too
    #[arg(long, short = 'C', value_name = "N", requires = "query", default_value_t = 0)]
    context: u8,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

fn parse_lines(text: &str) -> Result<(LineNo, LineNo), String> {
    let (start, end) = text.split_once('-').unwrap_or((text, text));
    let end = if end.is_empty() { Ok(LineNo::MAX) } else { end.trim().parse() };
    match (start.trim().parse(), end) {
        (Ok(start @ 1..), Ok(end)) if start <= end => Ok((start, end)),
        _ => Err("give a first and a last line number, such as 40-90. Lines count from 1".to_owned()),
    }
}

pub fn run(arguments: &TextArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    if let Some(error) = arguments.query.as_deref().and_then(Query::parse).and_then(|query| query.error) {
        output::note(&format!("{error} It is searched for as plain text."));
    }
    let view = arguments.view.view()?;
    let named = view_args::correct(NamedLog::read(&arguments.input.files, options, Purpose::Masked)?, view);
    let last = named.log.progress().last_line;
    if arguments.lines.is_some_and(|(start, _)| start > last) {
        return Err(CliError::Usage(format!(
            "--lines starts after the end of the log, which has {}",
            format::count(last, "line")
        )));
    }
    let mut view = View { context: arguments.context, ..named.view.clone() };
    view.filter.lines = arguments.lines.map(|(start, end)| (start, end.min(last)));
    view.filter.queries.extend(arguments.query.clone());
    let scope =
        if arguments.lines.is_some() || arguments.query.is_some() { ShareScope::Filtered } else { ShareScope::Folded };
    let text = sharing::export_view(&named, view, ExportForm::Text(scope, arguments.max_chars), &arguments.masking, "");
    Ok(out.write_all(sharing::report_masking(text.map_err(CliError::sharing(&named.name))?).as_bytes())?)
}
