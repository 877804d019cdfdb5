//! Finds the time, level and message among key-value pairs: by well-known keys, or else by what the values look like.

use super::{
    Field, Record, UserOption, Value, level, level_scale,
    parser::ParseContext,
    time::{Day, Timestamp},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRole {
    Time,
    Level,
    Message,
    /// A message that is a whole line of another log.
    Envelope,
    Origin,
    /// An object that may hold the time, level or message.
    Container,
}

impl KeyRole {
    /// The option with which the user names the key of this role.
    pub fn option(self) -> Option<UserOption> {
        match self {
            Self::Time => Some(UserOption::TimeKey),
            Self::Level => Some(UserOption::LevelKey),
            Self::Message => Some(UserOption::MessageKey),
            Self::Envelope | Self::Origin | Self::Container => None,
        }
    }
}

/// The keys that the user chose. A nested key is written `outer.inner`.
#[derive(Clone, Debug, Default)]
pub struct ChosenKeys(pub Vec<(String, KeyRole)>);

impl ChosenKeys {
    #[inline(never)]
    fn role(&self, key: &str) -> Option<KeyRole> {
        let leads_into = |chosen: &str| chosen.split('.').rev().skip(1).any(|outer| outer == key);
        let is_last = |chosen: &str| chosen == key || chosen.rsplit('.').next() == Some(key);
        let chosen = self.0.iter().find_map(|(chosen, role)| {
            is_last(chosen).then_some(*role).or(leads_into(chosen).then_some(KeyRole::Container))
        });
        chosen.or(role(key).filter(|&usual| {
            !self.0.iter().any(|chosen| chosen.1 == usual || (chosen.1, usual) == (KeyRole::Message, KeyRole::Envelope))
        }))
    }
}

#[inline]
pub fn role(key: &str) -> Option<KeyRole> {
    match key {
        "ts" | "time" => Some(KeyRole::Time),
        "level" => Some(KeyRole::Level),
        "msg" => Some(KeyRole::Message),
        "caller" => Some(KeyRole::Origin),
        "MESSAGE" => Some(KeyRole::Envelope),
        "instant" | "observedTimeUnixNano" => Some(KeyRole::Time),
        // No name in the list starts with these.
        _ if matches!(key.as_bytes(), [b'g'..=b'i' | b'k' | b'n' | b'o' | b'q' | b'u'..=b'z', ..]) => None,
        _ => role_by_letters(key),
    }
}

fn role_by_letters(key: &str) -> Option<KeyRole> {
    let (mut letters, mut length) = ([0; 24], 0);
    for letter in key.bytes().filter(u8::is_ascii_alphabetic) {
        *letters.get_mut(length)? = letter.to_ascii_lowercase();
        length += 1;
    }
    Some(match &letters[..length] {
        b"t" | b"ts" | b"time" | b"timestamp" | b"date" | b"datetime" | b"asctime" | b"eventtime" | b"logtime"
        | b"timeunixnano" | b"timemillis" | b"timelocal" | b"timeiso" | b"realtimetimestamp" | b"timegenerated"
        | b"timegeneratedutc" | b"timecreated" | b"dateandtime" | b"startutc" | b"timestamputc" | b"timeutc"
        | b"logdate" | b"datum" | b"zeit" | b"uhrzeit" | b"zeitstempel" | b"datumunduhrzeit" | b"heure"
        | b"dateetheure" | b"fecha" | b"hora" | b"fechayhora" => KeyRole::Time,
        b"l"
        | b"s"
        | b"level"
        | b"lvl"
        | b"severity"
        | b"severitytext"
        | b"severitylevel"
        | b"loglevel"
        | b"levelname"
        | b"leveldisplayname"
        | b"priority"
        | b"at"
        | b"severitynumber"
        | b"errorseverity"
        | b"leveltext"
        | b"levelno"
        | b"entrytype"
        | b"syslogseverity"
        | b"syslogseveritycode"
        | b"ebene"
        | b"niveau"
        | b"nivel" => KeyRole::Level,
        b"m" | b"mt" | b"msg" | b"message" | b"messagetemplate" | b"renderedmessage" | b"shortmessage" | b"body"
        | b"stringvalue" | b"meldung" | b"nachricht" | b"mensaje" => KeyRole::Message,
        b"log" | b"textpayload" | b"raw" => KeyRole::Envelope,
        b"caller" | b"source" | b"file" => KeyRole::Origin,
        b"fields" | b"record" | b"jsonpayload" => KeyRole::Container,
        _ => return None,
    })
}

impl<'a> Record<'a> {
    /// Stores a pair as the time, level, message or call site if its key says so, and otherwise as a field.
    pub(super) fn take_pair(&mut self, key: &'a str, value: Value<'a>, context: &ParseContext) {
        if !self.take_header_pair(key, value, context) {
            self.fields.push(Field { key, value });
        }
    }

    /// Stores a pair as the time, level, message or call site. Returns false if it is none of them.
    pub(super) fn take_header_pair(&mut self, key: &'a str, value: Value<'a>, context: &ParseContext) -> bool {
        let (raw, role) = (value.raw, role_in(key, context));
        let is_taken = match role {
            Some(KeyRole::Time) => fill(&mut self.time, || {
                self.time_text = raw;
                Timestamp::parse_value(raw, context.parser.dates)
            }),
            // These keys have other common meanings, so a number under them is not a level.
            Some(KeyRole::Level) if matches!(key, "priority" | "l" | "at") => {
                fill(&mut self.level, || level::from_name(raw))
            }
            Some(KeyRole::Level) if key == "s" => {
                fill(&mut self.level, || if raw.len() <= 2 { level::from_value(raw) } else { None })
            }
            Some(KeyRole::Level) if raw.parse::<i32>().is_ok() => {
                fill(&mut self.numeric_level, || Some(Field { key, value }))
            }
            Some(KeyRole::Level) => fill(&mut self.level, || level::from_value(raw)),
            Some(role @ (KeyRole::Message | KeyRole::Envelope)) if self.message.raw.is_empty() => {
                (self.message, self.is_envelope, self.has_message_key) = (value, role == KeyRole::Envelope, true);
                true
            }
            Some(KeyRole::Origin) if self.origin.is_empty() && is_call_site(raw) => {
                self.origin = raw;
                true
            }
            _ => false,
        };
        if is_taken && context.parser.keys.0.iter().any(|chosen| Some(chosen.1) == role) {
            self.used_options.extend(role.and_then(KeyRole::option));
        }
        is_taken
    }

    /// Settles what depends on several pairs: a level that is a number, and a date that is apart from its time.
    #[inline]
    pub(super) fn finish_pairs(&mut self, context: &ParseContext) {
        if let Some(field) = self.numeric_level
            && self.level.is_none()
        {
            let scale = level_scale::of_key(field.key).or(context.parser.level_scale);
            self.level = field.value.raw.parse().ok().and_then(|number| level_scale::level_of(number, scale));
            if self.level.is_none() {
                self.fields.push(field);
            }
        } else {
            self.numeric_level = None;
        }
        if let Some(time) = self.time.filter(|time| time.day == Day::Unknown) {
            let date = |(at, field): (usize, &Field)| {
                let date = Timestamp::parse_date_value(field.value.raw, context.parser.dates)?;
                (role_in(field.key, context) == Some(KeyRole::Time)).then_some((at, date))
            };
            if let Some((at, date)) = self.fields.iter().enumerate().find_map(date) {
                self.fields.remove(at);
                self.time = Some(time.on_day_of(&date));
            }
        }
    }

    /// Fills a missing time, level or message from a field whose value looks like one, whatever its key.
    pub(super) fn take_by_value(&mut self, context: &ParseContext) {
        if self.time.is_none() {
            let time = |(at, field): (usize, &Field)| {
                let time = Timestamp::parse_value(field.value.raw, context.parser.dates).filter(Timestamp::has_day)?;
                let is_formatted = field.value.raw.contains(':');
                ((at < 2 && is_formatted) || (names_time(field.key) && (is_formatted || self.level.is_some())))
                    .then_some((at, time))
            };
            match self.fields.iter().enumerate().find_map(time) {
                Some((at, time)) => {
                    self.fields.remove(at);
                    self.time = Some(time);
                }
                // The build events of `go test -json` have no time.
                None if self.fields.iter().any(|field| field.key == "Output") => {}
                None => return,
            }
        }
        if self.level.is_none() && !self.is_envelope {
            let found =
                self.fields.iter().enumerate().find_map(|(at, field)| Some((at, level::from_name(field.value.raw)?)));
            if let Some((at, level)) =
                found.filter(|&(at, _)| at < 3 || self.fields[at].key.eq_ignore_ascii_case("status"))
            {
                self.fields.remove(at);
                self.level = Some(level);
            }
        }
        if !self.has_message_key {
            let is_named = |field: &Field| {
                ["event", "text", "content", "line", "Output"].iter().any(|name| field.key.eq_ignore_ascii_case(name))
            };
            let is_sentence = |field: &Field| {
                self.level.is_some() && field.value.raw.contains(' ') && !field.value.raw.starts_with(['{', '['])
            };
            let candidates = self.fields.iter().enumerate().filter(|(_, field)| is_named(field) || is_sentence(field));
            if let Some((at, _)) = candidates.max_by_key(|(_, field)| (is_named(field), field.value.raw.len())) {
                self.message = self.fields.remove(at).value;
            }
        }
    }
}

/// Whether a key has a word that is typical of a record's time.
pub fn names_time(key: &str) -> bool {
    ["time", "stamp", "when", "logged"].iter().any(|word| key.to_ascii_lowercase().contains(word))
}

#[inline(always)]
pub fn role_in(key: &str, context: &ParseContext) -> Option<KeyRole> {
    let chosen = &context.parser.keys;
    if chosen.0.is_empty() { role(key) } else { chosen.role(key) }
}

fn fill<T>(slot: &mut Option<T>, parse: impl FnOnce() -> Option<T>) -> bool {
    slot.is_none() && {
        *slot = parse();
        slot.is_some()
    }
}

/// Whether `text` is a source file and a line, such as `server.go:41`.
pub fn is_call_site(text: &str) -> bool {
    let digits = text.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_source = |file: &str| {
        file.bytes().rposition(|byte| byte == b'.').is_some_and(|dot| SOURCE_SUFFIXES.contains(&&file[dot + 1..]))
    };
    digits > 0 && text[..text.len() - digits].strip_suffix(':').is_some_and(is_source)
}

const SOURCE_SUFFIXES: [&str; 20] = [
    "go", "py", "rs", "java", "kt", "scala", "js", "mjs", "ts", "c", "cc", "cpp", "h", "hpp", "cs", "rb", "php",
    "swift", "ex", "lua",
];
