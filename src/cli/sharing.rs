//! The page's links and HTML files, for CI jobs.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use flate2::{Compression, write::GzEncoder};
use logpleat_engine::Log;
use logpleat_model::{Link, Masking, Origin, ShareFormat, ShareOutput, ShareRequest, ShareScope, format, standalone};

#[derive(Args)]
pub struct Options {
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

impl Options {
    fn extent(&self) -> ShareScope {
        if self.folded { ShareScope::Folded } else { ShareScope::Whole }
    }

    fn share(&self, log: &Log, product: ShareFormat, base: &str) -> Result<ShareOutput, String> {
        let mut link = link_to(log, &self.file);
        link.name = self.name.clone().unwrap_or(link.name);
        let (patterns, kept) = (self.mask.clone(), self.keep.iter().cloned().collect());
        let masking = Masking { emails: self.mask_emails, ip_addresses: self.mask_ips, patterns, kept };
        log.share(ShareRequest { link, product, masking, base: base.to_owned() })
    }
}

fn link_to(log: &Log, file: &Path) -> Link {
    // The folders around a file are nobody else's business.
    let name = file.file_name().filter(|name| *name != "-").map_or("log".into(), |name| name.to_string_lossy());
    Link { reading: log.reading().clone(), ..Link::new(Origin::File(log.fingerprint.clone()), name) }
}

pub fn summary(log: &Log, file: &Path) -> Result<String, String> {
    let request = ShareRequest {
        link: link_to(log, file),
        product: ShareFormat::Summary,
        masking: Masking::default(),
        base: String::new(),
    };
    log.share(request).map(|shared| shared.text)
}

/// Falls back to less of the log, as the page does, until the link fits.
pub fn link(log: &Log, options: &Options, base: &str, chat: bool) -> Result<String, String> {
    let extents = [ShareScope::Whole, ShareScope::Folded, ShareScope::Chat];
    let first = if chat { ShareScope::Chat } else { options.extent() };
    let mut outcome = Err(String::new());
    for extent in extents.into_iter().skip_while(|&extent| extent != first) {
        outcome = outcome.or_else(|_| options.share(log, ShareFormat::Link(extent), base));
    }
    outcome.map(|shared| report(log, shared) + "\n")
}

pub fn html(log: &Log, options: &Options, site: Option<&Path>) -> Result<String, String> {
    let viewer = viewer(site)?;
    Ok(standalone::page(&viewer, &report(log, options.share(log, ShareFormat::Page(options.extent()), "")?)))
}

/// Says on standard error what was left out and masked, never the values themselves.
fn report(log: &Log, shared: ShareOutput) -> String {
    if shared.lines < log.progress().lines() {
        let all = format::count(log.progress().lines(), "line");
        eprintln!("logpleat: this is an excerpt, {} of {all}", format::number(shared.lines));
    }
    if shared.masked_values > 0 {
        eprintln!("logpleat: masked {}; detection is best effort", format::count(shared.masked_values, "value"));
    }
    shared.text
}

fn viewer(site: Option<&Path>) -> Result<String, String> {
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
