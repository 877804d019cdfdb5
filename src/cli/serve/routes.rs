//! Answers the page's requests. `logpleat_model::served` and `served_items` describe them.

use std::sync::Arc;

use logpleat_engine::Source;
use logpleat_model::{
    Link, Origin, ParseOptions,
    served::{self, Listing, ServedKind},
    served_items::{self, ItemChange},
};

use super::{
    feed::Feed,
    http::{Request, Response},
    items::ItemFolder,
};
use crate::{input::file::FileSource, output, site::Site};

const BYTES: &str = "application/octet-stream";

pub enum ServedLogs {
    Files(Vec<(String, FileSource)>),
    Live(Arc<Feed>),
}

pub struct Served {
    pub site: Site,
    pub name: String,
    pub logs: ServedLogs,
    pub options: ParseOptions,
    pub items: ItemFolder,
}

impl Served {
    pub fn answer(&self, Request { path, body }: Request) -> Response {
        let response = match body {
            None => self.route(path.split('?').next().unwrap_or_default()),
            Some(body) if path == served_items::PATH => ItemChange::decode(&body).map(|changes| self.change(&changes)),
            Some(_) => None,
        };
        response.unwrap_or_else(|| Response::error("404 Not Found", "There is nothing here."))
    }

    fn change(&self, changes: &[ItemChange]) -> Response {
        match self.items.change(changes) {
            Ok(true) => Response::new("text/plain", served_items::encode(&self.items.all()).into_bytes()),
            Ok(false) => Response::error("409 Conflict", &served_items::encode(&self.items.all())),
            Err(error) => {
                output::note(&format!("cannot keep marks and settings: {error}"));
                Response::error("500 Internal Server Error", "The items could not be stored.")
            }
        }
    }

    fn route(&self, path: &str) -> Option<Response> {
        match (&path.split('/').collect::<Vec<_>>()[..], &self.logs) {
            ([""], _) => {
                let page = String::from_utf8(self.site.file("index.html")?).ok()?;
                let items = served_items::encode(&self.items.all()).replace('&', "&amp;");
                let root = format!("<html {} {}=\"{items}\"", served::ATTRIBUTE, served_items::ATTRIBUTE);
                Some(Response::new("text/html", page.replacen("<html", &root, 1).into_bytes()))
            }
            ([served::LISTING], _) => {
                Some(Response::new("application/json", serde_json::to_vec(&self.listing()).ok()?))
            }
            ([served::FILE, number], ServedLogs::Files(files)) => {
                Some(Response::new(BYTES, files.get(number.parse::<usize>().ok()?)?.1.clone()))
            }
            ([served::FEED, offset, changes], ServedLogs::Live(feed)) => {
                let (bytes, status) = feed.read(offset.parse().ok()?, changes.parse().ok()?).ok()?;
                Some(
                    Response::new(BYTES, bytes)
                        .with_header(served::STATUS_HEADER, &serde_json::to_string(&status).ok()?),
                )
            }
            _ => Some(Response::new(mime_guess::from_path(path).first_raw().unwrap_or(BYTES), self.site.file(path)?)),
        }
    }

    fn listing(&self) -> Listing {
        let kind = match &self.logs {
            ServedLogs::Files(files) => {
                ServedKind::Files(files.iter().map(|(path, source)| (path.clone(), source.size())).collect())
            }
            ServedLogs::Live(_) => ServedKind::Live,
        };
        let origin = Origin::Url { address: served::LISTING.to_owned(), fingerprint: None };
        Listing { link: Link { parse_options: self.options.clone(), ..Link::new(origin, &self.name) }.fragment(), kind }
    }
}
