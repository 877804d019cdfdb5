//! Walks dropped folders, and opens their files as a bundle.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use crate::state::Session;

/// Symbolic links may form a cycle.
const MAX_ENTRIES: usize = 50_000;

pub fn open(session: Session, entries: Vec<FileSystemEntry>) {
    let name = if let [only] = &entries[..] { only.name() } else { format!("{} items", entries.len()) };
    session.loader.cancel_opening();
    session.loader.opening_name.set(Some(name.clone()));
    spawn_local(async move {
        let (mut waiting, mut files, mut unreadable, mut seen) = (entries, Vec::new(), Vec::new(), 0);
        let is_wanted = || session.loader.opening_name.read_untracked().as_ref() == Some(&name);
        while seen < MAX_ENTRIES
            && is_wanted()
            && let Some(entry) = waiting.pop()
        {
            let (path, is_folder) = (entry.full_path().trim_start_matches('/').to_owned(), entry.is_directory());
            let read = match is_folder {
                true => children(entry.unchecked_into()).await.map(|children| waiting.extend(children)),
                false => file(entry.unchecked_into()).await.map(|blob| files.push((path.clone(), blob))),
            };
            if read.is_none() {
                unreadable.push(path);
            }
            seen += 1;
        }
        if !is_wanted() {
            return;
        }
        session.loader.opening_name.set(None);
        if files.is_empty() {
            return session
                .notices
                .show_open_error(&name, "It is a folder with no files that can be read. Drop another, or a log file.");
        }
        session.bundle_loader.open(name, files);
        let error = match &unreadable[..] {
            _ if seen == MAX_ENTRIES => Some("The folder is too large to list whole. Drop a part of it.".to_owned()),
            [] => None,
            [first, others @ ..] => {
                Some(format!("The browser could not read “{first}” and {} more, so they are not listed.", others.len()))
            }
        };
        if error.is_some() {
            session.bundle.error.set(error);
        }
    });
}

async fn file(entry: FileSystemFileEntry) -> Option<Blob> {
    let file = Promise::new(&mut |resolve, reject| entry.file_with_callback_and_callback(&resolve, &reject));
    JsFuture::from(file).await.ok()?.dyn_into().ok()
}

/// The browser gives a folder's entries in batches.
async fn children(folder: FileSystemDirectoryEntry) -> Option<Vec<FileSystemEntry>> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    loop {
        let batch =
            Promise::new(&mut |resolve, reject| _ = reader.read_entries_with_callback_and_callback(&resolve, &reject));
        let batch: Array = JsFuture::from(batch).await.ok()?.unchecked_into();
        if batch.length() == 0 {
            return Some(all);
        }
        all.extend(batch.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}
