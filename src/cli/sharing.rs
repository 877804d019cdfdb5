//! The `link` and `html` commands, whose output is masked.

use std::{io::Write, path::PathBuf};

use clap::Args;
use logpleat_engine::ShareError;
use logpleat_model::{
    ExportForm, ExportRequest, Link, Origin, ParseOptions, ShareFormat, ShareOutput, ShareScope, View, format,
    standalone,
};

use crate::{
    error::CliError,
    input::{InputArgs, NamedLog, Purpose},
    mask_args::MaskArgs,
    output,
    site::Site,
    view_args::{self, ViewArgs},
};

#[derive(Args)]
pub struct LinkArgs {
    /// The address where logpleat is hosted
    #[arg(long, value_name = "URL", value_parser = parse_base)]
    base: String,
    /// Keep the link under 4,000 characters, with the most telling lines
    #[arg(long, conflicts_with = "folded")]
    chat: bool,
    #[command(flatten)]
    share: ShareArgs,
}

#[derive(Args)]
pub struct HtmlArgs {
    /// The built site [default: the one inside the command, or else the checkout's dist folder]
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    #[command(flatten)]
    share: ShareArgs,
}

#[derive(Args)]
struct ShareArgs {
    #[command(flatten)]
    input: InputArgs,
    /// What the recipient's page calls the log [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Share the folded view, not the whole log
    #[arg(long)]
    folded: bool,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

impl ShareArgs {
    fn scope(&self) -> ShareScope {
        if self.folded { ShareScope::Folded } else { ShareScope::Whole }
    }

    fn read(&self, options: &ParseOptions) -> Result<NamedLog, CliError> {
        let view = self.view.view()?;
        let named = view_args::correct(NamedLog::read(&self.input.files, options, Purpose::Masked)?, view);
        Ok(NamedLog { title: self.name.clone().unwrap_or(named.title), ..named })
    }
}

pub fn export(named: &NamedLog, form: ExportForm, masking: &MaskArgs, base: &str) -> Result<ShareOutput, ShareError> {
    export_view(named, named.view.clone(), form, masking, base)
}

pub fn export_view(
    NamedLog { log, title, secrets, .. }: &NamedLog,
    view: View,
    form: ExportForm,
    masking: &MaskArgs,
    base: &str,
) -> Result<ShareOutput, ShareError> {
    let link = Link {
        view,
        parse_options: log.parse_options().clone(),
        ..Link::new(Origin::File(log.fingerprint.clone()), title)
    };
    log.export(ExportRequest { link, form, masking: masking.masking(secrets), base: base.to_owned() })
}

/// Prints a link. If it does not fit, this falls back to a smaller scope, as the page does.
pub fn link(
    LinkArgs { base, chat, share }: &LinkArgs,
    options: &ParseOptions,
    out: &mut impl Write,
) -> Result<(), CliError> {
    let (named, first) = (share.read(options)?, if *chat { ShareScope::Chat } else { share.scope() });
    let with_scope = |scope| export(&named, ExportForm::Format(ShareFormat::Link(scope)), &share.masking, base);
    let smaller = [ShareScope::Whole, ShareScope::Folded, ShareScope::Chat]
        .into_iter()
        .skip_while(|&scope| scope != first)
        .skip(1);
    let shared = smaller.fold(with_scope(first), |outcome, scope| outcome.or_else(|_| with_scope(scope)));
    Ok(writeln!(out, "{}", report_excerpt(&named, shared.map_err(CliError::sharing(&named.name))?))?)
}

pub fn html(HtmlArgs { site, share }: &HtmlArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let (viewer, named) = (Site::find(site.as_deref())?.standalone_viewer()?, share.read(options)?);
    let shared = export(&named, ExportForm::Format(ShareFormat::Page(share.scope())), &share.masking, "");
    let fragment = report_excerpt(&named, shared.map_err(CliError::sharing(&named.name))?);
    Ok(out.write_all(standalone::page(&viewer, &fragment).as_bytes())?)
}

/// Like `report_masking`, and also says how many lines were left out.
fn report_excerpt(named: &NamedLog, shared: ShareOutput) -> String {
    let all = named.log.progress().lines();
    if shared.lines < all {
        output::note(&format!(
            "this is an excerpt, {} of {}",
            format::number(shared.lines),
            format::count(all, "line")
        ));
    }
    report_masking(shared)
}

/// Says on standard error how many values were masked, but never which. Returns the output's text.
pub fn report_masking(shared: ShareOutput) -> String {
    if shared.masked_values > 0 {
        output::note(&format!("masked {}", format::count(shared.masked_values, "value")));
    }
    shared.text
}

pub fn parse_base(address: &str) -> Result<String, String> {
    let is_address =
        ["https://", "http://"].iter().any(|scheme| address.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty()));
    if !is_address || address.contains(char::is_whitespace) {
        return Err("give the address where logpleat is hosted, starting with https://".to_owned());
    }
    Ok(address.split('#').next().unwrap_or(address).to_owned())
}
