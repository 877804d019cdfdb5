//! Opens the address in a browser. Other users of the computer can see a program's arguments, so the browser is given
//! a private file that redirects, and not the address with its token.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use tempfile::TempPath;

/// The file is removed after this long even if no browser has come.
const MAX_WAIT: Duration = Duration::from_secs(120);

#[derive(Clone, Default)]
pub struct RedirectFile(Arc<Mutex<Option<TempPath>>>);

impl RedirectFile {
    pub fn open(address: &str) -> io::Result<Self> {
        // Only the owner can read a temporary file.
        let mut file = tempfile::Builder::new().prefix("logpleat-").suffix(".html").tempfile_in(folder())?;
        write!(
            file,
            "<!doctype html>\n<meta charset=\"utf-8\">\n<meta http-equiv=\"refresh\" content=\"0;url={address}\">\n\
             <title>logpleat</title>\n<a href=\"{address}\">Open logpleat</a>\n"
        )?;
        let path = file.into_temp_path();
        open::that_detached(&*path)?;
        let redirect = Self(Arc::new(Mutex::new(Some(path))));
        let late = redirect.clone();
        thread::spawn(move || {
            thread::sleep(MAX_WAIT);
            late.remove();
        });
        Ok(redirect)
    }

    pub fn remove(&self) {
        if let Ok(mut path) = self.0.lock() {
            *path = None;
        }
    }
}

/// A browser that is installed as a snap, as on Ubuntu, can read neither the temporary folder nor hidden ones.
fn folder() -> PathBuf {
    let has_snap_browser =
        |home: &PathBuf| ["snap/firefox", "snap/chromium"].iter().any(|snap| home.join(snap).is_dir());
    dirs::home_dir().filter(has_snap_browser).unwrap_or_else(env::temp_dir)
}
