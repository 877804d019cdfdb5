//! The one HTML file that holds the viewer, a log and a view. The page and the command line both make it here.

use base64::{Engine, engine::general_purpose::STANDARD};

/// Lists the built site's files, a line each: its role, a space, and its name.
pub const SITE_LIST: &str = "site.txt";
/// The ids of the elements that hold the viewer's files and the link.
pub const VIEWER_ID: &str = "viewer";
pub const LINK_ID: &str = "link";

/// The file can load nothing and send nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; \
                      style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// The roles and names of the files that the viewer needs.
pub fn files(site_list: &str) -> impl Iterator<Item = (&str, &str)> {
    site_list.lines().filter_map(|line| line.split_once(' '))
}

/// The loader goes in as it is, and unpacks the others, which `gzip` must pack.
pub fn is_loader(role: &str) -> bool {
    role == "loader"
}

/// One of the viewer's files as an element.
pub fn element(role: &str, content: &[u8]) -> String {
    if is_loader(role) {
        format!("<script type=\"module\">{}</script>\n", String::from_utf8_lossy(content))
    } else {
        format!("<script type=\"application/gzip\" data-role=\"{role}\">{}</script>\n", STANDARD.encode(content))
    }
}

/// A fragment holds no character that means anything in HTML's script element, so nothing of the log can.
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
