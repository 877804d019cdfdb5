//! Finds the secrets of a log.
//!
//! A secret is recognised by its own shape (`tokens`), by the name before it (`keys`), by the command, header or address
//! that it is part of (`rules`), or by the lines around it (`blocks`, `tables`, `pieces`). `value` finds where it ends,
//! and `vocabulary` judges whether it could be a secret at all. [`SecretScan`] runs these over a whole log.

/// A regular expression over bytes, which is compiled once.
macro_rules! bytes_regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::OnceLock<regex::bytes::Regex> = std::sync::OnceLock::new();
        REGEX.get_or_init(|| crate::share::secret::compile(&$pattern))
    }};
}

mod addresses;
mod blocks;
mod keys;
mod known;
mod line;
mod line_filter;
mod pem;
mod pieces;
mod rules;
mod scan;
mod spellings;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;
mod value;
mod vocabulary;

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

pub use addresses::{find_emails, find_ip_addresses};
pub use known::KnownSecrets;
pub use scan::{ChunkFilter, FilteredChunk, FilteredChunks, SecretScan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    PrivateKey,
    Jwt,
    Token,
    CloudKey,
    UrlPassword,
    Authorization,
    Password,
    /// The log tells its CI service to mask the value.
    Declared,
    /// The user or another file of the bundle says that the value is secret.
    Given,
    Email,
    IpAddress,
    Custom,
}

impl SecretKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::PrivateKey => "private key",
            Self::Jwt => "JWT",
            Self::Token => "token",
            Self::CloudKey => "cloud key",
            Self::UrlPassword => "password in a URL",
            Self::Authorization => "authorization",
            Self::Password => "password or key",
            Self::Declared => "secret of the CI job",
            Self::Given => "secret in another file",
            Self::Email => "e-mail address",
            Self::IpAddress => "IP address",
            Self::Custom => "your pattern",
        }
    }

    /// Whether the value is secret on someone's word, however ordinary it looks.
    fn is_certain(self) -> bool {
        matches!(self, Self::Declared | Self::Given)
    }
}

/// The prefix of every placeholder.
pub const MASK: &str = "MASKED";

/// The lazy DFA of all rules together is slow if it has to clear its cache.
const DFA_CACHE_BYTES: usize = 16 << 20;

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .multi_line(true)
        .dfa_size_limit(DFA_CACHE_BYTES)
        .build()
        .expect("a fixed pattern")
}

pub type SecretMatch = (Range<usize>, SecretKind);

/// Appends the secrets that `line` shows on its own to `found`. The ranges may overlap.
pub fn find_secrets(line: &[u8], found: &mut Vec<SecretMatch>) {
    rules::find(line, found);
    keys::find(line, found);
}
