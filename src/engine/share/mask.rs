//! Replaces secrets with placeholders, one for each distinct value, and lists them. Line ends are never changed.

use std::{borrow::Cow, cmp::Reverse, ops::Range};

use foldhash::HashMap;
use logpleat_model::{LineNo, Masking, Needle, Secret, SortOn};
use regex::bytes::Regex;

use super::{
    error::ShareError,
    secret_scan::SecretScan,
    secrets::{self, MASK, SecretKind},
};
use crate::{
    query,
    text::{self, escapes},
};

/// A known value that is shorter is masked only where it is a whole word.
const DISTINCTIVE_BYTES: usize = 6;
const MAX_LISTED: usize = 200;
/// Only this many values are described in case a later export has their placeholders.
const MAX_REMEMBERED: usize = 2000;
const PREVIEW_BYTES: usize = 32;

#[derive(Clone)]
pub struct Masker {
    masking: Masking,
    patterns: Vec<Regex>,
    /// The index of each value, in order of first appearance.
    numbers: HashMap<Vec<u8>, usize>,
    /// The first occurrence of each value, by its index.
    first_seen: Vec<Secret>,
    /// The position in `listed` of each index that this export has met.
    met: HashMap<usize, usize>,
    pub listed: Vec<Secret>,
    pub masked_values: u32,
}

struct MaskedSpan<'a> {
    range: Range<usize>,
    kind: SecretKind,
    /// The value that identifies the secret, which is the same for all of its spellings.
    value: &'a [u8],
}

impl Masker {
    /// Fails if one of the user's patterns is invalid.
    pub fn new(masking: &Masking) -> Result<Self, ShareError> {
        let compile = |pattern: &String| match Needle::parse(pattern) {
            Ok(None) => None,
            Ok(Some(_)) => Some(
                query::compile_needle(pattern)
                    .ok_or_else(|| ShareError::PatternTooComplex { pattern: pattern.clone() }),
            ),
            Err(cause) => Some(Err(ShareError::InvalidPattern { pattern: pattern.clone(), cause })),
        };
        let patterns = masking.patterns.iter().filter_map(compile).collect::<Result<_, _>>()?;
        Ok(Self {
            masking: masking.clone(),
            patterns,
            numbers: HashMap::default(),
            first_seen: Vec::new(),
            met: HashMap::default(),
            listed: Vec::new(),
            masked_values: 0,
        })
    }

    /// Masks a text, which is a whole line of a scanned log if `line` is given. A text with a secret loses its escape
    /// sequences, because they may split a secret or hide one.
    pub fn mask<'a>(&mut self, secret_scan: &SecretScan, bytes: &'a [u8], line: Option<LineNo>) -> Cow<'a, [u8]> {
        if line.is_some() && !self.masks_more_than_secrets() && !secret_scan.may_have_secret(bytes) {
            return bytes.into();
        }
        let (spans, decoded) = (self.spans(secret_scan, bytes), text::decode(bytes));
        let plain = escapes::strip(&decoded);
        if plain.as_bytes() != bytes {
            let plain_spans = self.spans(secret_scan, plain.as_bytes());
            if !spans.is_empty() || !plain_spans.is_empty() {
                return self.replace(secret_scan, plain.as_bytes(), plain_spans, line).into();
            }
        }
        if spans.is_empty() { bytes.into() } else { self.replace(secret_scan, bytes, spans, line).into() }
    }

    pub fn mask_text(&mut self, secret_scan: &SecretScan, text: &str) -> String {
        text::decode(&self.mask(secret_scan, text.as_bytes(), None)).into_owned()
    }

    /// Returns false if the secret scan shows that no line of the log needs masking.
    pub fn may_mask(&self, secret_scan: &SecretScan) -> bool {
        !secret_scan.known.is_empty() || self.masks_more_than_secrets()
    }

    fn masks_more_than_secrets(&self) -> bool {
        !self.patterns.is_empty() || self.masking.emails || self.masking.ip_addresses
    }

    /// Returns a masker with the same placeholders, which has met none of its values yet.
    pub fn for_next_export(&self) -> Self {
        Self { met: HashMap::default(), listed: Vec::new(), masked_values: 0, ..self.clone() }
    }

    /// Lists the values that `text` has as placeholders, or has unmasked because the user keeps them.
    pub fn list_placeholders_in(&mut self, text: &str) {
        let is_whole = |&(start, found): &(usize, &str)| {
            !text[start + found.len()..].starts_with(|next: char| next.is_ascii_digit())
        };
        for (number, secret) in self.first_seen.clone().into_iter().enumerate() {
            let is_kept = self.masking.kept.contains(&secret.value);
            let count =
                text.match_indices(if is_kept { &secret.value } else { &secret.placeholder }).filter(is_whole).count();
            if count > 0 && !self.met.contains_key(&number) {
                self.meet(number, is_kept, || Secret { count: count as u32, ..secret });
            }
        }
    }

    /// Yields every spelling of the values that are masked.
    pub fn masked_spellings<'a>(&'a self, secret_scan: &'a SecretScan) -> impl Iterator<Item = &'a Vec<u8>> {
        let known = secret_scan.known.iter().map(|known| (&known.spelling, &secret_scan.known[known.owner].spelling));
        known
            .chain(self.numbers.keys().map(|value| (value, value)))
            .filter(|(_, owner)| !self.is_kept(owner))
            .map(|pair| pair.0)
    }

    /// Counts an occurrence of the value with this number.
    fn meet(&mut self, number: usize, is_kept: bool, describe: impl FnOnce() -> Secret) {
        let next = self.met.len();
        let position = *self.met.entry(number).or_insert(next);
        if position == next {
            self.masked_values += u32::from(!is_kept);
            self.listed.extend((next < MAX_LISTED).then(describe));
        } else if let Some(secret) = self.listed.get_mut(position) {
            secret.count += 1;
        }
    }

    fn is_kept(&self, value: &[u8]) -> bool {
        self.masking.kept.contains(text::decode(value).as_ref())
    }

    fn spans<'a>(&self, secret_scan: &'a SecretScan, bytes: &'a [u8]) -> Vec<MaskedSpan<'a>> {
        let mut spans = Vec::new();
        for found in secret_scan.finder.iter().flat_map(|finder| finder.find_overlapping_iter(bytes)) {
            let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
            if found.len() >= DISTINCTIVE_BYTES
                || !(is_word(bytes[..found.start()].last()) || is_word(bytes.get(found.end())))
            {
                let owner = &secret_scan.known[secret_scan.known[found.pattern()].owner];
                spans.push(MaskedSpan { range: found.range(), kind: owner.kind, value: &owner.spelling });
            }
        }
        let mut found = Vec::new();
        secrets::find_secrets(bytes, &mut found);
        if self.masking.emails {
            secrets::find_emails(bytes, &mut found);
        }
        if self.masking.ip_addresses {
            secrets::find_ip_addresses(bytes, &mut found);
        }
        let custom =
            self.patterns.iter().flat_map(|pattern| pattern.find_iter(bytes)).filter(|found| !found.is_empty());
        found.extend(custom.map(|found| (found.range(), SecretKind::Custom)));
        spans.extend(found.into_iter().map(|(range, kind)| MaskedSpan { value: &bytes[range.clone()], range, kind }));
        spans.sort_on(|span| (span.range.start, Reverse(span.range.end)));
        spans.dedup_by_key(|span| span.range.clone());
        spans
    }

    fn replace(
        &mut self,
        secret_scan: &SecretScan,
        bytes: &[u8],
        spans: Vec<MaskedSpan>,
        line: Option<LineNo>,
    ) -> Vec<u8> {
        let (mut masked, mut done) = (Vec::new(), 0);
        for span in spans {
            if span.range.end <= done {
                continue;
            }
            masked.extend_from_slice(&bytes[done..span.range.start.max(done)]);
            done = done.max(span.range.start);
            let placeholder = self.placeholder_for(secret_scan, &span, &masked, line);
            if !self.is_kept(span.value) {
                masked.extend_from_slice(placeholder.as_bytes());
                done = span.range.end;
            }
        }
        masked.extend_from_slice(&bytes[done..]);
        masked
    }

    /// Records an occurrence of a secret and returns its placeholder. The placeholder is one word with a digit, so that
    /// pattern detection treats it as a value.
    fn placeholder_for(
        &mut self,
        secret_scan: &SecretScan,
        span: &MaskedSpan,
        before: &[u8],
        line: Option<LineNo>,
    ) -> String {
        let next = self.numbers.len();
        let number = *self.numbers.entry(span.value.to_vec()).or_insert(next);
        let label = match span.kind {
            SecretKind::Email => "EMAIL-",
            SecretKind::IpAddress => "IP-",
            _ => "",
        };
        let placeholder = format!("{MASK}-{label}{}", secret_scan.last_number as usize + number + 1);
        let describe = || {
            let before = text::decode(&before[before.len().saturating_sub(PREVIEW_BYTES)..]).into_owned();
            let (kind, value) = (span.kind.name().to_owned(), text::decode(span.value).into_owned());
            Secret { kind, value, placeholder: placeholder.clone(), count: 1, line, before }
        };
        if number == next && number < MAX_REMEMBERED {
            self.first_seen.push(describe());
        }
        self.meet(number, self.is_kept(span.value), describe);
        placeholder
    }
}
