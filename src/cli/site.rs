//! The viewer's files: inside the binary, or in a folder.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use logpleat_model::standalone;

use crate::error::CliError;

const NO_SITE: &str =
    concat!("This build has no site inside. ", env!("LOGPLEAT_SITE_ADVICE"), " Or name a built site with --site.");

/// It is empty if `build.rs` found no site.
static EMBEDDED: include_dir::Dir = include_dir::include_dir!("$LOGPLEAT_SITE");

pub enum Site {
    Embedded,
    Folder(PathBuf),
}

impl Site {
    pub fn find(named: Option<&Path>) -> Result<Self, CliError> {
        let is_built = |site: &Self| site.file(standalone::SITE_LIST).is_some();
        if let Some(folder) = named {
            let advice = format!(
                "There is no built site in {}. Build it with ./run build, and name its dist folder with --site.",
                folder.display()
            );
            return Some(Self::Folder(folder.to_owned())).filter(is_built).ok_or(CliError::Viewer(advice));
        }
        let beside_the_build = env::current_exe().ok().and_then(|binary| Some(binary.ancestors().nth(3)?.join("dist")));
        let folders = beside_the_build.into_iter().chain(["dist".into()]).map(Self::Folder);
        [Self::Embedded].into_iter().chain(folders).find(is_built).ok_or(CliError::Viewer(NO_SITE.to_owned()))
    }

    /// `name` may come from a request, so it must not lead out of the site.
    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        match self {
            _ if !name.split('/').all(is_plain) => None,
            Self::Embedded => EMBEDDED.get_file(name).map(|file| file.contents().to_vec()),
            Self::Folder(folder) => fs::read(folder.join(name)).ok(),
        }
    }

    /// The elements that hold the viewer in an HTML file.
    pub fn standalone_viewer(&self) -> Result<String, CliError> {
        let read = |name: &str| {
            self.file(name)
                .ok_or_else(|| CliError::Viewer(format!("The site lacks {name}. Build it again with ./run build.")))
        };
        let element = |(role, name): (&str, &str)| {
            let content = read(name)?;
            Ok(standalone::element(role, &if standalone::is_loader(role) { content } else { gzip(&content)? }))
        };
        standalone::files(&String::from_utf8_lossy(&read(standalone::SITE_LIST)?)).map(element).collect()
    }
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}
