//! A view as a URL fragment. docs/links.md describes the format; keys that this version does not know are ignored.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::{FoldDefault, LevelClass, LineNo, Mark, Millis, ParseOptions, RowKey, TimeMode, View};

const VERSION: u32 = 1;
/// The most queries, highlights or columns that a link may set. Each query costs a pass over the log, and each column
/// takes room on every row.
pub(crate) const MAX_VALUES_PER_KEY: usize = 32;
const HASH_DIGITS: usize = 16;
/// A bound on times in a link, far beyond any real time and far from overflowing.
const MAX_MILLIS: Millis = 1 << 48;

/// Where links get pasted, and the most characters that each place accepts, shortest first.
pub const LINK_LIMITS: [(&str, usize); 4] =
    [("chat", CHAT_LINK_LIMIT), ("Jira", 16_000), ("GitHub", 65_000), ("browsers", BROWSER_LINK_LIMIT)];
/// The most characters in a link that fits in a chat message.
pub const CHAT_LINK_LIMIT: usize = 3990;
/// The most characters in any link that logpleat makes.
pub const BROWSER_LINK_LIMIT: usize = 1_000_000;

/// Everything that a shared link says: where the log is, how to parse it, and what to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Where the recipient gets the log from.
    pub origin: Origin,
    /// The log's display name.
    pub name: String,
    /// The sender's overrides for parsing the log.
    pub parse_options: ParseOptions,
    /// The filters, search, folds and marks to apply.
    pub view: View,
    /// The row at the top of the screen. With `None`, the log opens where a dropped file would.
    pub at: Option<RowKey>,
    /// How many values were masked in the embedded log.
    pub masked: u32,
    /// The number of lines, if the fingerprint is of a masked copy. The sender never had the file, whose hash would let
    /// anyone test guesses at the masked values.
    pub count: Option<u32>,
}

/// Where the recipient gets the log from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The log is embedded in the link.
    Carried {
        /// Whether the data is an excerpt, which starts with a table of the lines that it omits.
        excerpt: bool,
        /// The log as xz in base64url.
        data: String,
    },
    /// The log is fetched from an address.
    Url {
        /// The URL of the log, or of a page that shows it.
        address: String,
        /// Identifies the log that the sender saw. A link that was typed by hand has none.
        fingerprint: Option<Fingerprint>,
    },
    /// The recipient opens their own copy of the file.
    File(Fingerprint),
}

/// Identifies a log, so that a recipient can check that they have the same one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The size in bytes. It is only a hint for the user, because a copy with other line ends has the same hash.
    pub size: u64,
    /// A hash of the content, as 16 hexadecimal digits.
    pub hash: String,
}

/// Why [`Link::parse`] failed. Its `Display` text is written for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "This link was cut short, as chat tools do to long ones. Ask the sender for a shorter link, or for the \
         saved page."
    )]
    /// The end of the link is missing.
    CutShort,
    /// A value in the link is not valid.
    #[error("This link is damaged: part of it was changed on the way. Ask the sender to copy it again.")]
    Damaged,
    #[error(
        "This link was made by a newer logpleat (link version {0}). Reload while online, or open it in an up-to-date \
         copy."
    )]
    /// The link has this version, which is newer than this release reads.
    Newer(u32),
}

impl Link {
    /// Creates a link with the default view and parse options.
    pub fn new(origin: Origin, name: impl Into<String>) -> Self {
        Self {
            origin,
            name: name.into(),
            parse_options: ParseOptions::default(),
            view: View::default(),
            at: None,
            masked: 0,
            count: None,
        }
    }

    /// Encodes the link as a URL fragment, without the `#`.
    ///
    /// The origin comes last and its size comes early, so that [`Link::parse`] can detect a truncated link.
    pub fn fragment(&self) -> String {
        let mut fragment = format!("v={VERSION}");
        let mut put = |key: &str, value: String| {
            if !value.is_empty() {
                write!(fragment, "&{key}={value}").ok();
            }
        };
        match &self.origin {
            Origin::Carried { data, .. } => put("len", data.len().to_string()),
            Origin::Url { fingerprint, .. } => {
                put("size", list(fingerprint.iter().map(|fingerprint| fingerprint.size)))
            }
            Origin::File(fingerprint) => put("size", fingerprint.size.to_string()),
        }
        put("name", encode(&self.name));
        put("masked", list(Some(self.masked).filter(|&count| count > 0)));
        put("count", list(self.count));
        ParseOptions::KEYS.iter().for_each(|key| put(key, encode(&self.parse_options.get(key))));
        put("at", list(self.at));
        view_pairs(&self.view).into_iter().for_each(|(key, value)| put(key, value));
        match &self.origin {
            Origin::Carried { excerpt, data } => put(if *excerpt { "excerpt" } else { "log" }, data.clone()),
            Origin::Url { address, fingerprint } => {
                put("url", encode(address));
                put("fp", list(fingerprint.iter().map(|fingerprint| &fingerprint.hash)));
            }
            Origin::File(fingerprint) => put("fp", fingerprint.hash.clone()),
        }
        fragment
    }

    /// Decodes a URL fragment, given without the `#`.
    pub fn parse(fragment: &str) -> Result<Self, LinkError> {
        // An address that was typed by hand after `#url=` keeps its own `&` and `%`.
        if let Some(address) = fragment.strip_prefix("url=").filter(|address| address.contains('/')) {
            return Ok(Self::new(Origin::Url { address: address.to_owned(), fingerprint: None }, ""));
        }
        let pairs = FragmentPairs(form_urlencoded::parse(fragment.as_bytes()).into_owned().collect());
        match pairs.one("v", str::parse::<u32>)? {
            Some(version) if version > VERSION => return Err(LinkError::Newer(version)),
            None if pairs.get("url").is_none() && !"v=".starts_with(fragment) => return Err(LinkError::Damaged),
            _ => {}
        }
        Ok(Self {
            origin: pairs.origin()?,
            name: pairs.get("name").unwrap_or_default().to_owned(),
            parse_options: pairs.parse_options()?,
            view: pairs.view()?,
            at: pairs.one("at", str::parse)?,
            masked: pairs.one("masked", str::parse)?.unwrap_or(0),
            count: pairs.one("count", str::parse)?,
        })
    }
}

impl View {
    /// Writes the filters as a link does. Views with the same text let the same lines pass.
    pub fn filter_fragment(&self) -> String {
        let context = if self.filter_queries().next().is_some() { self.context } else { 0 };
        let pairs = view_pairs(&Self { context, times: TimeMode::default(), ..self.filters() }).into_iter();
        let pairs = pairs.filter(|pair| !pair.1.is_empty()).map(|(key, value)| format!("{key}={value}"));
        pairs.collect::<Vec<_>>().join("&")
    }
}

fn encode(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

const FOLD_DEFAULTS: [(&str, FoldDefault); 3] =
    [("", FoldDefault::Suggested), ("open", FoldDefault::AllOpen), ("closed", FoldDefault::AllClosed)];

fn view_pairs(view: &View) -> Vec<(&'static str, String)> {
    let View {
        filter,
        folds,
        raw,
        search,
        is_filtering,
        context,
        expanded,
        highlights,
        split,
        columns,
        marks,
        dismissed,
        times,
        wrap,
        selection,
    } = view;
    let range =
        |(start, end): (LineNo, LineNo)| if start == end { start.to_string() } else { format!("{start}-{end}") };
    let texts = [("where", &filter.queries), ("hl", highlights), ("col", columns), ("dismiss", dismissed)];
    let texts = texts.into_iter().flat_map(|(key, texts)| texts.iter().map(move |text| (key, encode(text))));
    let single = [
        ("split", encode(split)),
        ("sel", list(selection.map(range))),
        ("q", encode(search)),
        ("level", list(filter.levels.iter().map(|class| class.name()))),
        ("only", list(filter.only_like)),
        ("hide", list(&filter.hide_like)),
        ("time", list(filter.time.into_iter().flat_map(<[Millis; 2]>::from))),
        ("lines", list(filter.lines.map(range))),
        ("section", list(filter.section)),
        ("raw", list(raw.then_some(1))),
        ("folds", list(FOLD_DEFAULTS.iter().filter(|known| known.1 == folds.default).map(|known| known.0))),
        ("open", list(&folds.opened)),
        ("closed", list(&folds.closed)),
        ("mode", list(is_filtering.then_some("filter"))),
        ("context", list(Some(context).filter(|&&lines| lines > 0))),
        ("also", list(expanded.iter().copied().map(range))),
        ("times", times.to_string()),
        ("wrap", list(wrap.then_some(1))),
    ];
    let marks = marks.iter().map(Mark::pair).map(|(key, value)| (key, encode(&value)));
    single.into_iter().chain(texts).chain(marks).collect()
}

pub(crate) fn line_range(range: &str) -> Result<(LineNo, LineNo), ()> {
    let (start, end) = range.split_once('-').unwrap_or((range, range));
    start.parse().ok().zip(end.parse().ok()).filter(|(start, end)| start <= end && *end < LineNo::MAX).ok_or(())
}

/// The decoded `key=value` pairs of a fragment. An empty value counts as absent.
struct FragmentPairs(Vec<(String, String)>);

impl FragmentPairs {
    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).next()
    }

    fn all<'a, 'k>(&'a self, key: &'k str) -> impl Iterator<Item = &'a str> + use<'a, 'k> {
        self.0.iter().filter(move |pair| pair.0 == key && !pair.1.is_empty()).map(|pair| pair.1.as_str())
    }

    fn one<T, E>(&self, key: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>, LinkError> {
        self.get(key).map(parse).transpose().map_err(|_| LinkError::Damaged)
    }

    fn many<T, E, All: FromIterator<T>>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<All, LinkError> {
        let items = self.get(key).into_iter().flat_map(|list| list.split(','));
        items.map(|item| parse(item).map_err(|_| LinkError::Damaged)).collect()
    }

    /// Reads the origin. Text after the data or the hash is ignored, because it belongs to the sentence that the link
    /// was pasted into.
    fn origin(&self) -> Result<Origin, LinkError> {
        let exactly = |key: &str, length: usize| {
            // Mail programs wrap long links.
            let text: String = self.get(key).unwrap_or_default().split_ascii_whitespace().collect();
            let text: String = text.chars().take(length).collect();
            if text.len() < length { Err(LinkError::CutShort) } else { Ok(text) }
        };
        if let Some(length) = self.one("len", str::parse)? {
            let excerpt = self.get("excerpt").is_some();
            return Ok(Origin::Carried { excerpt, data: exactly(if excerpt { "excerpt" } else { "log" }, length)? });
        }
        let fingerprint = match self.one("size", str::parse)? {
            Some(size) => Some(Fingerprint { size, hash: exactly("fp", HASH_DIGITS)? }),
            None => None,
        };
        match self.get("url") {
            Some(address) => Ok(Origin::Url { address: address.to_owned(), fingerprint }),
            None => fingerprint.map(Origin::File).ok_or(LinkError::CutShort),
        }
    }

    fn parse_options(&self) -> Result<ParseOptions, LinkError> {
        let mut options = ParseOptions::default();
        for &key in ParseOptions::KEYS {
            options.try_set(key, self.get(key).unwrap_or_default()).map_err(|_| LinkError::Damaged)?;
        }
        Ok(options)
    }

    fn view(&self) -> Result<View, LinkError> {
        let mut view = View { search: self.get("q").unwrap_or_default().to_owned(), ..View::default() };
        view.raw = self.get("raw") == Some("1");
        (view.selection, view.filter.lines) = (self.one("sel", line_range)?, self.one("lines", line_range)?);
        (view.is_filtering, view.wrap) = (self.get("mode") == Some("filter"), self.get("wrap") == Some("1"));
        (view.context, view.times) =
            (self.one("context", str::parse)?.unwrap_or(0), self.one("times", str::parse)?.unwrap_or_default());
        view.split = self.all("split").next().unwrap_or_default().to_owned();
        view.expanded = self.many("also", line_range)?;
        [view.filter.queries, view.highlights, view.columns] =
            ["where", "hl", "col"].map(|key| self.all(key).take(MAX_VALUES_PER_KEY).map(str::to_owned).collect());
        let marks =
            self.0.iter().filter(|pair| !pair.1.is_empty()).filter_map(|pair| Mark::from_pair(&pair.0, &pair.1));
        view.marks = marks.collect::<Result<_, ()>>().map_err(|()| LinkError::Damaged)?;
        view.dismissed = self.all("dismiss").map(str::to_owned).collect();
        view.filter.section = self.one("section", str::parse)?;
        view.filter.levels =
            self.many("level", |name| LevelClass::ALL.into_iter().find(|class| class.name() == name).ok_or(()))?;
        view.filter.only_like = self.one("only", str::parse)?;
        view.filter.hide_like = self.many("hide", str::parse)?;
        view.filter.time = match self.many::<Millis, _, Vec<_>>("time", str::parse)?[..] {
            [] => None,
            [from, to] if -MAX_MILLIS < from && from <= to && to < MAX_MILLIS => Some((from, to)),
            _ => return Err(LinkError::Damaged),
        };
        let named = |name: &str| FOLD_DEFAULTS.iter().find(|known| known.0 == name).map(|known| known.1).ok_or(());
        view.folds.default = self.one("folds", named)?.unwrap_or_default();
        view.folds.opened = self.many("open", str::parse)?;
        view.folds.closed = self.many("closed", str::parse)?;
        Ok(view)
    }
}

#[cfg(test)]
mod tests;
