//! The names and numbers that loggers give to levels.

use logpleat_model::Level;

pub fn from_name(name: &str) -> Option<Level> {
    let mut lower = [0; 13];
    let lower = lower.get_mut(..name.len())?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"info" | b"inf" | b"information" | b"informational" | b"notice" => Level::Info,
        b"warn" | b"wrn" | b"warning" => Level::Warn,
        b"error" | b"erro" | b"err" | b"eror" | b"severe" | b"dpanic" => Level::Error,
        b"debug" | b"dbg" | b"debu" | b"dbug" | b"fine" => Level::Debug,
        b"trace" | b"trc" | b"trac" | b"trce" | b"verbose" | b"vrb" | b"finer" | b"finest" | b"silly" => Level::Trace,
        b"fatal" | b"ftl" | b"fata" | b"panic" | b"pani" | b"critical" | b"crit" | b"alert" | b"emerg"
        | b"emergency" => Level::Fatal,
        _ => return None,
    })
}

pub fn from_letter(letter: &str) -> Option<Level> {
    Some(match letter {
        "V" | "T" => Level::Trace,
        "D" => Level::Debug,
        "I" => Level::Info,
        "W" => Level::Warn,
        "E" => Level::Error,
        "F" | "A" => Level::Fatal,
        _ => return None,
    })
}

/// Parses the value of a level field: a name, a letter, or a number on syslog's or pino's scale.
#[inline]
pub fn from_value(value: &str) -> Option<Level> {
    if value == "info" {
        return Some(Level::Info);
    }
    from_name(value.trim_ascii()).or_else(|| from_letter(value)).or_else(|| match value.parse::<u8>().ok()? {
        priority @ 0..=7 => Some(from_priority(priority.into())),
        number @ 10..70 => Some(Level::ALL[usize::from(number / 10 - 1)]),
        _ => None,
    })
}

/// A syslog priority, with or without its facility.
pub fn from_priority(priority: u32) -> Level {
    use Level::*;
    [Fatal, Fatal, Fatal, Error, Warn, Info, Info, Debug][priority as usize % 8]
}

/// OpenTelemetry has four numbers for each level.
pub fn from_severity_number(number: &str) -> Option<Level> {
    Level::ALL.get(number.parse::<usize>().ok()?.checked_sub(1)? / 4).copied()
}
