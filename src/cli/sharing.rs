//! The `summary`, `link` and `html` commands, whose output is masked.

use std::{
    env,
    error::Error,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use flate2::{Compression, write::GzEncoder};
use logpleat_engine::{Log, ShareError};
use logpleat_model::{Link, Masking, Origin, ShareFormat, ShareOutput, ShareRequest, ShareScope, format, standalone};

#[derive(Args)]
pub struct ShareArgs {
    /// The log, or - for standard input
    pub file: PathBuf,
    /// What the recipient's page calls the log [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Share the folded view, not the whole log
    #[arg(long)]
    folded: bool,
    /// Mask e-mail addresses too
    #[arg(long)]
    mask_emails: bool,
    /// Mask IP addresses too
    #[arg(long)]
    mask_ips: bool,
    /// Mask this text, or this /regex/, too; may be repeated
    #[arg(long, value_name = "PATTERN")]
    mask: Vec<String>,
    /// Leave this value as it is, though it looks secret; may be repeated
    #[arg(long, value_name = "VALUE")]
    keep: Vec<String>,
}

impl ShareArgs {
    fn scope(&self) -> ShareScope {
        if self.folded { ShareScope::Folded } else { ShareScope::Whole }
    }

    fn share(&self, log: &Log, share_format: ShareFormat, base: &str) -> Result<ShareOutput, ShareError> {
        let mut link = link_to(log, &self.file);
        link.name = self.name.clone().unwrap_or(link.name);
        let (patterns, kept) = (self.mask.clone(), self.keep.iter().cloned().collect());
        let masking = Masking { emails: self.mask_emails, ip_addresses: self.mask_ips, patterns, kept };
        log.export(ShareRequest { link, product: share_format, masking, base: base.to_owned() })
    }
}

fn link_to(log: &Log, file: &Path) -> Link {
    // Only the file name is shared, because the rest of the path may be private.
    let name = file.file_name().filter(|name| *name != "-").map_or("log".into(), |name| name.to_string_lossy());
    Link { reading: log.parse_options().clone(), ..Link::new(Origin::File(log.fingerprint.clone()), name) }
}

pub fn summary(log: &Log, file: &Path) -> Result<String, Box<dyn Error>> {
    let request = ShareRequest {
        link: link_to(log, file),
        product: ShareFormat::Summary,
        masking: Masking::default(),
        base: String::new(),
    };
    Ok(log.export(request)?.text)
}

/// Makes a link. If it does not fit, this falls back to a smaller scope, as the page does.
pub fn link(log: &Log, options: &ShareArgs, base: &str, chat: bool) -> Result<String, Box<dyn Error>> {
    let scopes = [ShareScope::Whole, ShareScope::Folded, ShareScope::Chat];
    let first = if chat { ShareScope::Chat } else { options.scope() };
    let mut outcome = options.share(log, ShareFormat::Link(first), base);
    for scope in scopes.into_iter().skip_while(|&scope| scope != first).skip(1) {
        outcome = outcome.or_else(|_| options.share(log, ShareFormat::Link(scope), base));
    }
    Ok(print_notes(log, outcome?) + "\n")
}

pub fn html(log: &Log, options: &ShareArgs, site: Option<&Path>) -> Result<String, Box<dyn Error>> {
    let viewer_html = viewer_html(site)?;
    Ok(standalone::page(&viewer_html, &print_notes(log, options.share(log, ShareFormat::Page(options.scope()), "")?)))
}

/// Says on standard error how much was left out and masked, but never the values. Returns the output's text.
fn print_notes(log: &Log, output: ShareOutput) -> String {
    if output.lines < log.progress().lines() {
        let all = format::count(log.progress().lines(), "line");
        eprintln!("logpleat: this is an excerpt, {} of {all}", format::number(output.lines));
    }
    if output.masked_values > 0 {
        eprintln!("logpleat: masked {}; detection is best effort", format::count(output.masked_values, "value"));
    }
    output.text
}

fn viewer_html(site: Option<&Path>) -> Result<String, String> {
    let beside_the_build = env::current_exe().ok().and_then(|binary| Some(binary.ancestors().nth(3)?.join("dist")));
    let site = site.map(Path::to_owned).or(beside_the_build.filter(|dist| dist.is_dir())).unwrap_or("dist".into());
    let assemble = || -> io::Result<String> {
        let list = fs::read_to_string(site.join(standalone::SITE_LIST))?;
        let element = |(role, name): (&str, &str)| {
            let content = fs::read(site.join(name))?;
            Ok(standalone::element(role, &if standalone::is_loader(role) { content } else { gzip(&content)? }))
        };
        standalone::files(&list).map(element).collect()
    };
    assemble().map_err(|_| {
        format!(
            "There is no built site in {}. Build it with ./run build, and name its dist folder with --site.",
            site.display()
        )
    })
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

pub fn parse_base(address: &str) -> Result<String, String> {
    let is_address =
        ["https://", "http://"].iter().any(|scheme| address.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty()));
    if !is_address || address.contains(char::is_whitespace) {
        return Err("give the address where logpleat is hosted, starting with https://".to_owned());
    }
    Ok(address.split('#').next().unwrap_or(address).to_owned())
}
