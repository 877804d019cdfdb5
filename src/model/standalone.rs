//! Builds the single HTML file that holds the viewer, a log and a view. The page and the command both use it.

use base64::{Engine, engine::general_purpose::STANDARD};

/// The name of the file that lists the built site's files. Each line has a role, a space and a file name.
pub const SITE_LIST: &str = "site.txt";
/// The id of the element that holds the viewer's files.
pub const VIEWER_ID: &str = "viewer";
/// The id of the element that holds the link's fragment.
pub const LINK_ID: &str = "link";

/// A Content Security Policy under which the file can load nothing and send nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; \
                      style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// Parses the contents of [`SITE_LIST`] into roles and file names.
pub fn files(site_list: &str) -> impl Iterator<Item = (&str, &str)> {
    site_list.lines().filter_map(|line| line.split_once(' '))
}

/// Returns whether a file is the loader script. The loader is embedded as it is, and the caller must gzip the others.
pub fn is_loader(role: &str) -> bool {
    role == "loader"
}

/// Wraps one of the viewer's files in a `script` element.
pub fn element(role: &str, content: &[u8]) -> String {
    if is_loader(role) {
        format!("<script type=\"module\">{}</script>\n", String::from_utf8_lossy(content))
    } else {
        format!("<script type=\"application/gzip\" data-role=\"{role}\">{}</script>\n", STANDARD.encode(content))
    }
}

/// Builds the HTML file from the viewer's [`element`]s and a link's fragment.
///
/// A fragment has no character that is special in a `script` element, so log text cannot inject markup.
pub fn page(viewer: &str, fragment: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<title>logpleat</title>\n\
         <p id=\"loading\">This file is a log with its own viewer. Download it, then open it in a browser with \
         JavaScript on.</p>\n\
         <script type=\"text/plain\" id=\"{LINK_ID}\">{fragment}</script>\n<div id=\"{VIEWER_ID}\" hidden>{viewer}</div>\n"
    )
}
