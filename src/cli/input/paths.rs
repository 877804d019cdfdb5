//! Expands folders and globs into files.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::file::{self, FileSource};
use crate::{error::CliError, output};

/// Returns the files in the order given, and those of a folder by name. It is never empty.
pub fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>, CliError> {
    let mut files = Vec::new();
    for argument in arguments {
        let (before, name) = (files.len(), file::name(argument));
        for path in matches(argument)? {
            if !path.is_dir() || file::is_stdin(&path) {
                files.push(path);
                continue;
            }
            for entry in WalkDir::new(path).sort_by_file_name() {
                match entry {
                    // A link to a file counts, as in /var/log/containers. One to a folder could lead in a circle.
                    Ok(entry) => files.extend(entry.path().is_file().then(|| entry.into_path())),
                    Err(error) => output::note(&format!("skipped part of {name}: {error}")),
                }
            }
        }
        if files.len() == before {
            return Err(CliError::Read(
                name,
                "It is a folder with no files, or a pattern that matches none.".to_owned(),
            ));
        }
    }
    Ok(files)
}

/// A shell has expanded most globs already. A quoted one, or one on Windows, arrives as it was typed.
fn matches(argument: &Path) -> Result<Vec<PathBuf>, CliError> {
    match argument.to_str().filter(|pattern| pattern.contains(['*', '?', '[']) && !argument.exists()) {
        Some(pattern) => Ok(glob::glob(pattern).map_err(CliError::reading(pattern))?.flatten().collect()),
        None => Ok(vec![argument.to_owned()]),
    }
}

/// Opens each file, and names it by its path below the folder that all share. The rest of a path may be private.
pub fn open_all(files: &[PathBuf]) -> Result<Vec<(String, FileSource)>, CliError> {
    let parts = |path: &PathBuf| -> Vec<String> {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        names.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
    };
    let all: Vec<Vec<String>> = files.iter().map(parts).collect();
    let is_shared = |&depth: &usize| all.iter().all(|path| depth + 1 < path.len() && path[depth] == all[0][depth]);
    let shared = (0..).take_while(is_shared).count();
    let open = |(path, parts): (&PathBuf, &Vec<String>)| {
        let name = if file::is_stdin(path) { file::name(path) } else { parts[shared..].join("/") };
        Ok((name, FileSource::open_later(path).map_err(CliError::reading(&file::name(path)))?))
    };
    files.iter().zip(&all).map(open).collect()
}
