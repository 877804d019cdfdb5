//! Converts the address of a web page that shows a log into one that a browser can fetch the log from.

use regex_lite::Regex;

/// A link may fetch from these hosts without asking the user.
const KNOWN_HOSTS: [&str; 9] = [
    "raw.githubusercontent.com",
    "gist.githubusercontent.com",
    "gitlab.com",
    "storage.googleapis.com",
    "prow.k8s.io",
    "prow.ci.openshift.org",
    "bugzilla.redhat.com",
    "bugzilla.mozilla.org",
    "bugzilla.kernel.org",
];

const MAX_SLASHES_IN_REF: usize = 4;

/// Where and how to fetch a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    /// The URL to fetch.
    pub address: String,
    /// The URL to try if `address` is not found.
    pub fallback: Option<String>,
    /// The id of a Bugzilla attachment. If it is set, the response is JSON that holds the log as base64.
    pub attachment: Option<String>,
    /// A display name for the log.
    pub name: String,
}

/// A regular expression for an address, and a function of its groups.
type UrlRule = (&'static str, fn(&[&str]) -> Remote);

const RULES: [UrlRule; 7] = [
    (r"^https://(?:www\.)?github\.com/([^/]+/[^/]+)/(?:blob|raw)/([^?]+)", |part| {
        plain(format!("https://raw.githubusercontent.com/{}/{}", part[0], part[1]))
    }),
    (r"^https://gist\.github\.com/([^/]+/[0-9a-f]+)(?:/raw(/[^?]+)?)?/?$", |part| {
        plain(format!("https://gist.githubusercontent.com/{}/raw{}", part[0], part[1]))
    }),
    (r"^(https?://[^/]+)/(.+?)/-/(?:blob|raw)/([^/]+)/([^?]+)", |part| {
        let [project, file] = [part[1], part[3]].map(encode_slashes);
        named(format!("{}/api/v4/projects/{project}/repository/files/{file}/raw?ref={}", part[0], part[2]), part[3])
    }),
    (r"^(https?://[^/]+)/(.+?)/-/jobs/(\d+)(?:/raw)?/?(?:\?|$)", |part| {
        let address = format!("{}/api/v4/projects/{}/jobs/{}/trace", part[0], encode_slashes(part[1]), part[2]);
        named(address, &format!("job {}", part[2]))
    }),
    (r"^https://(?:[^/]+/view/gc?s|gcsweb[^/]*/gcs)/([^/]+)/([^?]+?)/?(?:\?|$)", |part| {
        let is_job = part[1].rsplit('/').next().is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
        gcs_object(part[0], &format!("{}{}", part[1], if is_job { "/build-log.txt" } else { "" }))
    }),
    // A signed address works only as it is.
    (r"^https://storage\.(?:googleapis|cloud\.google)\.com/([^/]+)/([^?]+)$", |part| gcs_object(part[0], part[1])),
    (r"^(https?://[^?]+)/attachment\.cgi\?(?:.*&)?id=(\d+)", |part| {
        let at = |rest: &str| format!("{}/{rest}/bug/attachment/{}", part[0], part[1]);
        let remote = named(at("rest"), &format!("attachment {}", part[1]));
        Remote { fallback: Some(at("rest.cgi")), attachment: Some(part[1].to_owned()), ..remote }
    }),
];

impl Remote {
    /// Rewrites the address of a GitHub, GitLab, Prow, Cloud Storage or Bugzilla page. Other addresses are kept.
    ///
    /// `address` must be normalised as a browser does it, and have no fragment.
    pub fn of(address: &str) -> Self {
        let apply = |(pattern, rule): &UrlRule| {
            let found = Regex::new(pattern).ok()?.captures(address)?;
            Some(rule(&found.iter().skip(1).map(|part| part.map_or("", |part| part.as_str())).collect::<Vec<_>>()))
        };
        RULES.iter().find_map(apply).unwrap_or_else(|| plain(address.to_owned()))
    }

    /// Returns the addresses to try, in order, if [`address`](Self::address) is not found.
    ///
    /// A GitLab page's address does not say where a ref such as `release/2.0` ends and the path begins, so each later
    /// slash is tried.
    pub fn alternatives(&self) -> Vec<String> {
        let gitlab_file = Regex::new(r"^(.+/repository/files/)([^/]+)/raw\?ref=([^&]+)$").ok();
        let Some(parts) = gitlab_file.and_then(|pattern| pattern.captures(&self.address)) else {
            return self.fallback.iter().cloned().collect();
        };
        let (base, path, first) = (&parts[1], &parts[2], &parts[3]);
        let split = |(at, slash): (usize, &str)| {
            format!("{base}{}/raw?ref={first}{slash}{}", &path[at + slash.len()..], &path[..at])
        };
        path.match_indices("%2F").take(MAX_SLASHES_IN_REF).map(split).collect()
    }

    /// Returns whether this is the log of a GitLab job, which GitLab gives only to a user who is logged in.
    pub fn is_gitlab_job(&self) -> bool {
        self.address.contains("/api/v4/projects/") && self.address.ends_with("/trace")
    }

    /// If this is a whole gist, returns the address of the JSON that lists its files.
    pub fn gist_listing(&self) -> Option<String> {
        let owner_and_id = self.address.strip_prefix("https://gist.githubusercontent.com/")?.strip_suffix("/raw")?;
        Some(format!("https://api.github.com/gists/{}", owner_and_id.split_once('/')?.1))
    }

    /// Narrows a gist to the one of its files that a fragment such as `#file-build-log-L12` points at.
    pub fn gist_file(&self, fragment: &str, file_names: &[String]) -> Option<Self> {
        let anchor = fragment.strip_prefix("#file-")?;
        let anchor = anchor.split("-L").next().unwrap_or(anchor);
        // The anchor is the name in lower case, with hyphens for punctuation.
        let letters =
            |text: &str| text.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        let exact = |name: &&String| name.to_ascii_lowercase().replace(['.', ' '], "-") == anchor;
        let name = file_names
            .iter()
            .find(exact)
            .or_else(|| file_names.iter().find(|name| letters(name) == letters(anchor)))?;
        let encoded = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
        Some(Self { address: format!("{}/{encoded}", self.address), name: name.clone(), ..self.clone() })
    }

    /// Returns the authority part of the address.
    pub fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap_or_default()
    }

    /// Returns whether a link may fetch this address without asking the user.
    pub fn is_known(&self) -> bool {
        self.address.starts_with("https://") && KNOWN_HOSTS.contains(&self.host())
    }
}

fn encode_slashes(path: &str) -> String {
    path.replace('/', "%2F")
}

/// Uses the JSON API of Cloud Storage, which allows any origin whatever the bucket's CORS setting.
fn gcs_object(bucket: &str, path: &str) -> Remote {
    named(format!("https://storage.googleapis.com/storage/v1/b/{bucket}/o/{}?alt=media", encode_slashes(path)), path)
}

fn plain(address: String) -> Remote {
    let path = address.split('?').next().unwrap_or_default().trim_end_matches("/raw").to_owned();
    named(address, &path)
}

fn named(address: String, path: &str) -> Remote {
    let last = path.rsplit('/').find(|segment| !segment.is_empty()).unwrap_or_default();
    let name = percent_encoding::percent_decode_str(last).decode_utf8_lossy().into_owned();
    Remote { address, fallback: None, attachment: None, name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_addresses_become_fetchable_ones() {
        let stored = "https://storage.googleapis.com/storage/v1/b/jobs/o/logs%2Fbake%2F71%2Fbuild-log.txt?alt=media";
        for (page, fetched, name) in [
            (
                "https://github.com/o/r/blob/main/a/b%20c.log?plain=1",
                "https://raw.githubusercontent.com/o/r/main/a/b%20c.log",
                "b c.log",
            ),
            ("https://gist.github.com/u/0a1b", "https://gist.githubusercontent.com/u/0a1b/raw", "0a1b"),
            (
                "https://gist.github.com/u/0a1b/raw/ff/x.log",
                "https://gist.githubusercontent.com/u/0a1b/raw/ff/x.log",
                "x.log",
            ),
            (
                "https://gitlab.com/g/s/p/-/blob/v1/a/x.log?ref_type=tags",
                "https://gitlab.com/api/v4/projects/g%2Fs%2Fp/repository/files/a%2Fx.log/raw?ref=v1",
                "x.log",
            ),
            ("https://git.example/g/p/-/jobs/12", "https://git.example/api/v4/projects/g%2Fp/jobs/12/trace", "job 12"),
            ("https://prow.example/view/gs/jobs/logs/bake/71", stored, "build-log.txt"),
            ("https://gcsweb.example/gcs/jobs/logs/bake/71/", stored, "build-log.txt"),
            ("https://storage.cloud.google.com/jobs/logs/bake/71/build-log.txt", stored, "build-log.txt"),
            (
                "https://bugs.example/bz/attachment.cgi?id=9&action=edit",
                "https://bugs.example/bz/rest/bug/attachment/9",
                "attachment 9",
            ),
            ("https://storage.googleapis.com/jobs/x?sig=1", "https://storage.googleapis.com/jobs/x?sig=1", "x"),
            (stored, stored, "logs/bake/71/build-log.txt"),
        ] {
            let remote = Remote::of(page);
            assert_eq!((remote.address.as_str(), remote.name.as_str()), (fetched, name));
        }
    }

    #[test]
    fn a_gitlab_ref_may_end_at_any_slash() {
        let files = "https://gitlab.com/api/v4/projects/g%2Fp/repository/files";
        assert_eq!(
            Remote::of("https://gitlab.com/g/p/-/blob/fix/oven/logs/x.log").alternatives(),
            [format!("{files}/logs%2Fx.log/raw?ref=fix%2Foven"), format!("{files}/x.log/raw?ref=fix%2Foven%2Flogs")]
        );
        assert!(Remote::of("https://logs.example/a/b.log").alternatives().is_empty());
    }

    #[test]
    fn a_fragment_chooses_one_file_of_a_gist() {
        let (gist, names) =
            (Remote::of("https://gist.github.com/u/0a1b"), ["a.md", "Night_Bake 2.log"].map(String::from));
        assert_eq!(gist.gist_listing().unwrap(), "https://api.github.com/gists/0a1b");
        let file = gist.gist_file("#file-night_bake-2-log-L3-L9", &names).unwrap();
        assert_eq!(file.address, "https://gist.githubusercontent.com/u/0a1b/raw/Night%5FBake%202%2Elog");
        assert_eq!(file.name, "Night_Bake 2.log");
        assert_eq!(gist.gist_file("#file-gone-log", &names), None);
    }

    #[test]
    fn only_the_exact_host_over_https_is_known() {
        assert!(Remote::of("https://github.com/o/r/blob/main/x").is_known());
        for other in [
            "https://gitlab.com.example/x",
            "https://gitlab.com@logs.example/x",
            "http://gitlab.com/x",
            "https://logs.example/gitlab.com",
        ] {
            assert!(!Remote::of(other).is_known(), "{other}");
        }
    }
}
