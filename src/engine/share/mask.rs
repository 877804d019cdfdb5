//! Replaces secrets with placeholders, one for each distinct value, and lists them. Line ends are never changed.

use std::{borrow::Cow, cmp::Reverse, ops::Range, rc::Rc};

use foldhash::HashMap;
use logpleat_model::{LineNo, Masking, Needle, Secret, SortOn};
use regex::bytes::Regex;

use super::{
    error::ShareError,
    secret::{self, KnownSecrets, MASK, SecretKind, SecretScan},
};
use crate::{
    explore::query,
    read::{record::LineBuffer, text},
};

/// A shorter part of a secret says nothing about it.
const MIN_PART_BYTES: usize = 3;
const MAX_LISTED: usize = 200;
/// Only this many values are described in case a later export has their placeholders.
const MAX_REMEMBERED: usize = 2000;
const PREVIEW_BYTES: usize = 32;

#[derive(Clone)]
pub struct Masker {
    masking: Masking,
    patterns: Vec<Regex>,
    /// The values that have a placeholder, in order of first appearance. Copies of the masker share them until one adds any.
    numbered: Rc<KnownSecrets>,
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
            masking: Masking { values: Vec::new(), ..masking.clone() },
            patterns,
            numbered: Rc::default(),
            first_seen: Vec::new(),
            met: HashMap::default(),
            listed: Vec::new(),
            masked_values: 0,
        })
    }

    /// Masks a text, which is a whole line of a scanned log if `line` is given. A text with a secret loses its escape
    /// sequences, because they may split a secret or hide one.
    pub fn mask<'a>(&mut self, secret_scan: &SecretScan, bytes: &'a [u8], line: Option<LineNo>) -> Cow<'a, [u8]> {
        let (places, buffer) = (line.and_then(|_| secret_scan.places(bytes)), LineBuffer::decode(bytes));
        let (plain, is_scanned) = (buffer.plain().as_bytes(), line.is_some());
        let spans = self.spans(secret_scan, plain, places.unwrap_or_default(), is_scanned);
        let has_hidden_secret =
            || plain != bytes && (places.is_some() || !self.spans(secret_scan, bytes, &[], is_scanned).is_empty());
        if spans.is_empty() && !has_hidden_secret() {
            return bytes.into();
        }
        self.replace(secret_scan, plain, spans, line).into()
    }

    /// Masks a text that was taken from the log and may end or begin in the middle of a secret. A word that is part of a
    /// secret stays only if `shown`, a masked text, has it too.
    pub fn mask_extract(&mut self, secret_scan: &SecretScan, extract: &str, shown: &str) -> String {
        let (extract, numbered) = (self.mask_text(secret_scan, extract), self.numbered.clone());
        let part_of_secret = |word: &str| {
            let stores = [&secret_scan.known, &*numbered]
                .into_iter()
                .filter(|_| word.len() >= MIN_PART_BYTES && !shown.contains(word));
            let (kind, value) =
                stores.filter_map(|known| Some(known.owner(known.containing(word.as_bytes())?))).next()?;
            let start = word.as_ptr().addr() - extract.as_ptr().addr();
            Some(MaskedSpan { range: start..start + word.len(), kind, value })
        };
        let spans = extract.split(|character: char| !character.is_alphanumeric()).filter_map(part_of_secret).collect();
        text::decode(&self.replace(secret_scan, extract.as_bytes(), spans, None)).into_owned()
    }

    pub fn mask_text(&mut self, secret_scan: &SecretScan, text: &str) -> String {
        text::decode(&self.mask(secret_scan, text.as_bytes(), None)).into_owned()
    }

    /// Returns false if the secret scan shows that no line of the log needs masking.
    pub fn may_mask(&self, secret_scan: &SecretScan) -> bool {
        !secret_scan.is_empty() || self.masks_more_than_secrets()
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
    pub fn masked_spellings<'a>(&'a self, secret_scan: &'a SecretScan) -> impl Iterator<Item = &'a [u8]> {
        let masked = |known: &'a KnownSecrets| {
            known.ids().filter(|&id| !self.is_kept(known.owner(id).1)).map(|id| known.value(id))
        };
        masked(&secret_scan.known).chain(masked(&self.numbered))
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
        !self.masking.kept.is_empty() && self.masking.kept.contains(text::decode(value).as_ref())
    }

    /// `places` are those of a scanned line, whose secrets the scan has found already.
    fn spans<'a>(
        &self,
        secret_scan: &'a SecretScan,
        bytes: &'a [u8],
        places: &[(Range<usize>, u32)],
        is_scanned: bool,
    ) -> Vec<MaskedSpan<'a>> {
        let (mut spans, mut found) = (Vec::new(), Vec::new());
        let mut add_known = |range: Range<usize>, id: u32| {
            let (kind, value) = secret_scan.known.owner(id);
            spans.push(MaskedSpan { range, kind, value });
        };
        places.iter().filter(|place| place.0.end <= bytes.len()).for_each(|(range, id)| add_known(range.clone(), *id));
        secret_scan.known.find(bytes, add_known);
        if !is_scanned {
            secret::find_secrets(bytes, &mut found);
        }
        if self.masking.emails {
            let mut emails = Vec::new();
            secret::find_emails(bytes, &mut emails);
            // In a URL, a password and the host after it look like an address.
            let ends: foldhash::HashSet<usize> =
                spans.iter().map(|span| span.range.end).chain(found.iter().map(|found| found.0.end)).collect();
            let is_password = |range: &Range<usize>| {
                let word = bytes[..range.start].rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
                memchr::memchr(b'@', &bytes[range.clone()]).is_some_and(|at| ends.contains(&(range.start + at)))
                    && memchr::memmem::find(word, b"://").is_some()
            };
            found.extend(emails.into_iter().filter(|(range, _)| !is_password(range)));
        }
        if self.masking.ip_addresses {
            secret::find_ip_addresses(bytes, &mut found);
        }
        let custom =
            self.patterns.iter().flat_map(|pattern| pattern.find_iter(bytes)).filter(|found| !found.is_empty());
        found.extend(custom.map(|found| (found.range(), SecretKind::Custom)));
        spans.extend(found.into_iter().map(|(range, kind)| MaskedSpan { value: &bytes[range.clone()], range, kind }));
        spans.retain(|span| !span.range.is_empty());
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
                let quote = json_quote(&masked, &bytes[span.range.end..]).to_vec();
                masked.extend([&quote, placeholder.as_bytes(), &quote].concat());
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
        let next = self.numbered.ids().len();
        let known = self.numbered.id_of(span.value);
        let number =
            known.unwrap_or_else(|| Rc::make_mut(&mut self.numbered).add(span.value, span.kind, None, false)) as usize;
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

/// A placeholder for a number in JSON needs the quotes that its key has, so that the line stays JSON.
fn json_quote<'a>(before: &'a [u8], after: &[u8]) -> &'a [u8] {
    let key =
        before.strip_suffix(b" ").unwrap_or(before).strip_suffix(b"\":").filter(|_| matches!(after, [b',' | b'}', ..]));
    key.map_or(&[], |key| &before[key.len() - key.iter().rev().take_while(|&&byte| byte == b'\\').count()..=key.len()])
}
