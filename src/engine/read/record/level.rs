//! The names that loggers give to levels. Numbers are in `level_scale`.

use logpleat_model::Level;

const MAX_NAME_BYTES: usize = 14;
const LONG_NAMES: [&str; 5] = ["information", "warning", "critical", "emergency", "verbose"];

/// Calls `look_up` with `name` in lower case, without allocating.
#[inline]
fn with_lower_case(name: &str, look_up: impl FnOnce(&[u8]) -> Option<Level>) -> Option<Level> {
    let mut lower = [0; MAX_NAME_BYTES];
    let lower = lower.get_mut(..name.len())?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    look_up(lower)
}

/// Parses a word that is a level's name in any header, in any case.
pub fn from_name(name: &str) -> Option<Level> {
    with_lower_case(name, |name| {
        Some(match name {
            b"info" | b"inf" | b"information" | b"informational" | b"notice" => Level::Info,
            b"warn" | b"wrn" | b"warning" => Level::Warn,
            b"error" | b"erro" | b"err" | b"eror" | b"severe" | b"dpanic" => Level::Error,
            b"debug" | b"dbg" | b"debu" | b"debg" | b"dbug" | b"fine" => Level::Debug,
            b"trace" | b"trc" | b"trac" | b"trce" | b"verbose" | b"vrb" | b"finer" | b"finest" | b"silly" => {
                Level::Trace
            }
            b"fatal" | b"ftl" | b"fata" | b"fatl" | b"panic" | b"pani" | b"critical" | b"crit" | b"alert"
            | b"emerg" | b"emergency" => Level::Fatal,
            _ => return None,
        })
    })
}

/// Parses a level's initial, in upper case.
pub fn from_letter(letter: &str) -> Option<Level> {
    Some(match letter {
        "V" | "T" => Level::Trace,
        "D" => Level::Debug,
        "I" | "N" => Level::Info,
        "W" => Level::Warn,
        "E" => Level::Error,
        "F" | "A" | "C" => Level::Fatal,
        _ => return None,
    })
}

/// Parses a word from a place that is known to hold the level. Many of these words mean other things elsewhere.
#[inline]
pub fn from_level_column(word: &str) -> Option<Level> {
    from_name(word).or_else(|| from_letter(word)).or_else(|| from_rare_name(word))
}

fn from_rare_name(word: &str) -> Option<Level> {
    match word.as_bytes() {
        // Xorg doubles the initial.
        [first, second] if first == second => return from_letter(word.get(..1)?),
        // Some loggers number their debug levels: `D2`, `DEBUG3`, `trace1`.
        [.., b'1'..=b'9'] => {
            let name = &word[..word.len() - 1];
            return from_name(name).or_else(|| from_letter(name)).filter(|&level| level <= Level::Debug);
        }
        _ if !word.is_ascii() => return from_translation(word),
        _ => {}
    }
    let level = with_lower_case(word, |name| {
        Some(match name {
            b"veryverbose" | b"verb" | b"tra" | b"spam" => Level::Trace,
            b"deb" | b"detail" | b"config" => Level::Debug,
            b"success" | b"note" | b"noti" | b"ntc" | b"display" | b"log" | b"system" | b"http" | b"normal"
            | b"message" | b"lifecycle" | b"nfo" => Level::Info,
            b"war" | b"deprecated" | b"fixme" => Level::Warn,
            b"exception" | b"fail" => Level::Error,
            b"assert" | b"crt" | b"cri" | b"fat" | b"wtf" => Level::Fatal,
            // A column of fixed width cuts the long names short.
            _ => {
                return LONG_NAMES
                    .iter()
                    .find(|long| name.len() > 4 && long.as_bytes().starts_with(name))
                    .and_then(|long| from_name(long));
            }
        })
    });
    level.or_else(|| from_translation(word))
}

/// Parses the names that Java, PostgreSQL and Windows use in the main European languages.
pub fn from_translation(word: &str) -> Option<Level> {
    const NAMES: [(Level, &[&str]); 4] = [
        (
            Level::Info,
            &[
                "informationen",
                "informations",
                "infos",
                "información",
                "informazioni",
                "informações",
                "informatie",
                "hinweis",
                "сведения",
                "сообщение",
            ],
        ),
        (
            Level::Warn,
            &[
                "warnung",
                "avertissement",
                "attention",
                "advertencia",
                "avviso",
                "avvertenza",
                "attenzione",
                "aviso",
                "waarschuwing",
                "varning",
                "ostrzeżenie",
                "предупреждение",
            ],
        ),
        (Level::Error, &["fehler", "schwerwiegend", "erreur", "grave", "errore", "fout", "fel", "błąd", "ошибка"]),
        (Level::Fatal, &["kritisch", "critique", "crítico", "critico", "kritiek", "panik", "важно"]),
    ];
    let is_word = |name: &&str| {
        name.len() == word.len()
            && (name.eq_ignore_ascii_case(word)
                || (!word.is_ascii() && word.chars().flat_map(char::to_lowercase).eq(name.chars())))
    };
    NAMES.iter().find(|(_, names)| names.iter().any(is_word)).map(|(level, _)| *level)
}

/// Parses the text under a level's key or column.
#[inline]
pub fn from_value(value: &str) -> Option<Level> {
    if value == "info" { Some(Level::Info) } else { from_level_column(value.trim_ascii()) }
}

/// The severity in a syslog priority, with or without its facility.
pub fn from_priority(priority: u32) -> Level {
    use Level::*;
    [Fatal, Fatal, Fatal, Error, Warn, Info, Info, Debug][priority as usize % 8]
}
