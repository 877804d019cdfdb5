//! Finds where JSON records keep their time, level and message when no known key says so: by the values, at any depth.

use std::collections::BTreeMap;

use foldhash::HashSet;

use logpleat_model::Level;

use super::clocks::advances;
use crate::read::record::{
    LineStart, Record, Value,
    format::{
        self,
        json::{member, members},
    },
    keys::{KeyRole, names_time, role},
    layers::whole_record,
    level,
    pairs::quoted,
    parser::ParseContext,
    time::{Calendar, Timestamp},
};

const MAX_DEPTH: usize = 6;
/// A member must be on this percentage of the records that lack its part.
const REQUIRED_PERCENT: usize = 80;

/// The keys that lead from the top of a record to a value.
type Path = Vec<String>;

#[derive(Clone, Debug, Default)]
pub struct LearntMembers {
    time: Option<Path>,
    level: Option<Path>,
    message: Option<Path>,
}

/// A list of strings stands for its first, as an export wraps each value and as tags begin with the level.
fn scalar(value: Value<'_>) -> Value<'_> {
    let first = value.raw.strip_prefix('[').filter(|_| !value.escaped).and_then(|list| quoted(list.trim_ascii_start()));
    first.map_or(value, |(first, _)| first)
}

fn collect<'a>(object: &'a str, path: &mut Vec<&'a str>, values: &mut BTreeMap<Vec<&'a str>, Vec<Value<'a>>>) {
    members(object, |key, value, is_nested| {
        path.push(key);
        match value.raw.starts_with('{') && is_nested {
            true if path.len() < MAX_DEPTH => collect(value.raw, path, values),
            true => {}
            false => values.entry(path.clone()).or_default().push(scalar(value)),
        }
        path.pop();
    });
}

/// Among the objects that lack a part, finds the member that `rank` likes best. The shallower wins a tie.
fn best<R: Ord>(lacking: &[&str], all: usize, rank: impl Fn(&str, &[Value]) -> Option<R>) -> Option<Path> {
    let mut values = BTreeMap::new();
    lacking
        .iter()
        .filter(|_| lacking.len() * 4 >= all)
        .for_each(|object| collect(object, &mut Vec::new(), &mut values));
    let usual = values.iter().filter(|(_, values)| is_most(values.len(), lacking.len()));
    let ranked = usual.filter_map(|(path, values)| Some(((rank(path.last()?, values)?, MAX_DEPTH - path.len()), path)));
    ranked.max_by(|one, other| one.0.cmp(&other.0)).map(|(_, path)| path.iter().map(|&key| key.to_owned()).collect())
}

fn is_most(part: usize, whole: usize) -> bool {
    part * 100 >= whole * REQUIRED_PERCENT
}

/// Keys of one or two letters mean too much else in a payload.
fn has_role(key: &str, roles: &[KeyRole]) -> bool {
    (key.len() > 2 || key == "ts") && role(key).is_some_and(|role| roles.contains(&role))
}

/// A time in the payload, such as when an account was made, does not advance with the log.
fn rank_time(key: &str, values: &[Value], context: &ParseContext) -> Option<(bool, bool, usize)> {
    let is_named = has_role(key, &[KeyRole::Time]);
    let time = |value: &Value| {
        let may_be_time =
            is_named || names_time(key) || is_match!(key, "(?i)created|date|_at$") || value.raw.contains(':');
        let time =
            Timestamp::parse_value(value.raw, context.parser.dates).filter(|time| may_be_time && time.has_day())?;
        (value.raw.len() <= 40).then(|| time.millis(&Calendar::default()))
    };
    let times: Vec<_> = values.iter().filter_map(time).collect();
    let newest_first: Vec<_> = times.iter().rev().copied().collect();
    let is_clock = is_most(times.len(), values.len()) && (is_named || advances(&times) || advances(&newest_first));
    is_clock.then(|| (is_named, names_time(key), times.iter().map(|&time| time as u64).collect::<HashSet<_>>().len()))
}

fn rank_level(key: &str, values: &[Value]) -> Option<(bool, usize)> {
    let is_named = has_role(key, &[KeyRole::Level]) || is_match!(key, "(?i)level|severity|^tags$");
    let levels: Vec<Level> = values.iter().filter_map(|value| level::from_name(value.raw)).collect();
    let kinds = levels.iter().map(|&level| level as u64).collect::<HashSet<_>>().len();
    // A result may be `error` too, but is never `info`.
    (is_most(levels.len(), values.len()) && (is_named || levels.contains(&Level::Info))).then_some((is_named, kinds))
}

fn rank_message(key: &str, values: &[Value], context: &ParseContext) -> Option<(bool, bool, usize)> {
    let is_record = |value: &&Value| whole_record(&value.text(), &context.parser.context()).is_some();
    let are_records = values.iter().filter(is_record).count() * 2 > values.len();
    let is_named = has_role(key, &[KeyRole::Message, KeyRole::Envelope]);
    let is_text = is_match!(key, "(?i)(?:message|msg)$|^(?:line|text|content|description|summary)$")
        && values.iter().filter(|value| value.raw.contains(' ')).count() * 2 > values.len();
    (are_records || is_named || is_text)
        .then(|| (are_records, is_named, values.iter().map(|value| value.raw.len()).sum()))
}

impl LearntMembers {
    /// `objects` are records of the log, in its order.
    pub fn learn<'a>(objects: &[&'a str], context: &ParseContext<'a>) -> Self {
        let parse = |&object: &&'a str| {
            let mut record = Record::default();
            format::read(object, LineStart::of(object), &mut record, context);
            (object, record)
        };
        let records: Vec<_> = objects.iter().map(parse).collect();
        let lacking = |lacks: fn(&Record) -> bool| -> Vec<&str> {
            records.iter().filter(|(_, record)| lacks(record)).map(|(object, _)| *object).collect()
        };
        let no_level = lacking(|record| record.level.is_none() && record.numeric_level.is_none());
        let mut no_message = lacking(|record| !record.has_message_key);
        // The dialect of `go test -json` reads its output.
        no_message.retain(|object| member(object, "Output").is_none());
        Self {
            time: best(&lacking(|record| record.time.is_none()), objects.len(), |key, values| {
                rank_time(key, values, context)
            }),
            level: best(&no_level, objects.len(), rank_level),
            message: best(&no_message, objects.len(), |key, values| rank_message(key, values, context)),
        }
    }

    /// Gives the record the parts that it lacks.
    pub fn fill<'a>(&self, object: &'a str, record: &mut Record<'a>, context: &ParseContext) {
        let find = |path: &Option<Path>, is_lacking: bool| {
            let path = path.as_ref().filter(|_| is_lacking)?;
            path.iter().try_fold(Value::plain(object), |outer, key| member(outer.raw, key)).map(scalar)
        };
        let time = find(&self.time, record.time.is_none());
        let level = find(&self.level, record.level.is_none());
        let message = find(&self.message, !record.has_message_key);
        let time = time.and_then(|value| Some((value, Timestamp::parse_value(value.raw, context.parser.dates)?)));
        let level = level.and_then(|value| Some((value, level::from_value(value.raw)?)));
        record.time = record.time.or(time.map(|(_, time)| time));
        record.level = record.level.or(level.map(|(_, level)| level));
        if let Some(message) = message {
            (record.message, record.has_message_key) = (message, true);
        }
        let taken = [time.map(|(value, _)| value), level.map(|(value, _)| value), message];
        record.fields.retain(|field| !taken.iter().flatten().any(|value| std::ptr::eq(value.raw, field.value.raw)));
    }
}
