//! PostgreSQL: a time, whatever else `log_line_prefix` adds, and then `LABEL:  MESSAGE` with two spaces.

use super::Format;
use crate::read::record::{LineStart, Record, Value, level, pairs::is_number, parser::ParseContext, time::Timestamp};

/// The labels of lines that continue the previous record.
const CONTINUATIONS: &str = "DETAIL HINT STATEMENT CONTEXT QUERY LOCATION TIPP ANWEISUNG ZUSAMMENHANG ANFRAGE DÉTAIL ASTUCE \
    INSTRUCTION CONTEXTE DETALLE SENTENCIA CONTEXTO DETTAGLI SUGGERIMENTO ISTRUZIONE CONTESTO DETALHE DICA COMANDO";

pub(super) const FORMAT: Format = Format {
    name: "PostgreSQL",
    starts: &[LineStart::Name, LineStart::Digit],
    parse,
    samples: &[
        (
            "2024-03-01 11:00:00.500 CET [7] ann@shop ERROR:  no rye",
            "2024-03-01T10:00:00.500Z | error |  | no rye | pid=7,session=ann@shop",
        ),
        (
            "2024-03-01 10:00:00 UTC [7]: [2-1] user=ann,db= LOG:  ready",
            "2024-03-01T10:00:00Z | info |  | ready | pid=7,session=2-1,user=ann",
        ),
        ("2024-03-01 10:00:00 UTC [7] FEHLER:  kein Roggen", "2024-03-01T10:00:00Z | error |  | kein Roggen | pid=7"),
        ("2024-03-01 10:00:00 UTC [7] HINT:  Bake some.", "2024-03-01T10:00:00Z |  |  | HINT:  Bake some. | pid=7"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (time, rest) =
        Timestamp::parse(line.get(4..5).filter(|&dash| dash == "-").map(|_| line)?, context.parser.dates)?;
    let (header, message) = rest.split_once(":  ")?;
    // French has a space before the colon, and the debug levels end in a digit.
    let header = header.trim_ascii_end();
    let prefix = header.trim_end_matches(char::is_numeric).trim_end_matches(char::is_uppercase);
    let label = &header[prefix.len()..];
    let level = if label.len() > 2 { level::from_level_column(label) } else { None };
    let is_continuation = CONTINUATIONS.split(' ').any(|name| name == label);
    let level = if is_continuation { None } else { level };
    let parts = prefix.split([' ', ',', '[', ']']).map(|part| part.trim_matches(':')).filter(|part| !part.is_empty());
    // Another logger's message may have such a label in it, after its own level.
    ((level.is_some() || is_continuation) && parts.clone().all(|part| level::from_name(part).is_none()))
        .then_some(())?;
    (record.time, record.level, record.is_continuation) = (Some(time), level, is_continuation);
    record.message = Value::plain(if is_continuation { &rest[prefix.len()..] } else { message });
    for part in parts {
        let (key, value) = part.split_once('=').unwrap_or((if is_number(part) { "pid" } else { "session" }, part));
        record.add(key, value);
    }
    Some(())
}
