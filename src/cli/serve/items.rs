//! Keeps the page's marks, filter sets and settings in a private folder, a file for each item. The browser cannot keep
//! them, because the page's origin changes with the port.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use logpleat_model::served_items::ItemChange;
use tempfile::NamedTempFile;

const FOLDER_VARIABLE: &str = "LOGPLEAT_DATA";
const LOCK: &str = ".lock";
/// No item has another extension, so other files in the folder are never sent or deleted.
const EXTENSION: &str = ".item";
const MAX_NAME_BYTES: usize = 100;
/// Stands for a file that cannot be read as text. The page leaves such an item alone.
const UNREADABLE: &str = "unreadable";

pub struct ItemFolder(Option<PathBuf>);

impl ItemFolder {
    pub fn find() -> Self {
        let named = env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self(named.or_else(|| Some(dirs::data_local_dir()?.join("logpleat"))))
    }

    pub fn all(&self) -> BTreeMap<String, String> {
        let item = |entry: fs::DirEntry| {
            let name = entry.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned();
            is_name(&name).then_some(name).zip(read(&entry.path()))
        };
        self.0.iter().flat_map(fs::read_dir).flatten().flatten().filter_map(item).collect()
    }

    /// Makes all the changes, or none if an item is not as the page knew it. Returns whether it made them.
    pub fn change(&self, changes: &[ItemChange]) -> io::Result<bool> {
        if changes.is_empty() {
            return Ok(true);
        }
        if !changes.iter().all(|change| is_name(&change.name)) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "an item's name is not valid"));
        }
        let folder = self.0.as_ref().ok_or_else(|| io::Error::other(format!("set {FOLDER_VARIABLE} to a folder")))?;
        create_private(folder)?;
        // Another command may be changing the same items.
        let mut lock = fd_lock::RwLock::new(File::create(folder.join(LOCK))?);
        let _guard = lock.write()?;
        let path = |change: &ItemChange| folder.join(format!("{}{EXTENSION}", change.name));
        if changes.iter().any(|change| read(&path(change)) != change.before) {
            return Ok(false);
        }
        for change in changes {
            match &change.after {
                Some(text) => replace(folder, &path(change), text)?,
                None => fs::remove_file(path(change))?,
            }
        }
        Ok(true)
    }
}

/// A name comes from a request, so it must not lead out of the folder.
fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-~".contains(&byte))
}

fn read(path: &Path) -> Option<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        text => Some(text.unwrap_or_else(|_| UNREADABLE.to_owned())),
    }
}

/// A reader sees the old text or the new, never a part. Only the owner can read a temporary file.
fn replace(folder: &Path, path: &Path, text: &str) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
