//! The stages after a query's first `|`, which turn the matching records into a table or a chart.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Query;

/// What to compute over the records that a query finds, as in `count, p95(took) by route | top 10`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pipeline {
    /// The numbers to compute for each group.
    pub measures: Vec<Measure>,
    /// The keys to group by.
    pub keys: Vec<String>,
    /// Whether the first measure is drawn over time or by line, with a series for each group.
    pub is_chart: bool,
    /// The name of the column to sort by, and whether the greatest comes first. By default it is the first measure.
    pub sort: Option<(String, bool)>,
    /// How many rows to keep.
    pub limit: Option<usize>,
}

/// One column of numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measure {
    /// What is computed.
    pub function: Aggregate,
    /// The field that it is computed of. It is empty for a count or a share of records.
    pub key: String,
}

/// A function of a group's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregate {
    /// The number of records, or of those that have the field.
    Count,
    /// The group's part of all matching records, from 0 to 1.
    Share,
    /// The number of different values.
    Distinct,
    /// The total.
    Sum,
    /// The arithmetic mean.
    Mean,
    /// The least value.
    Min,
    /// The greatest value.
    Max,
    /// The least value that this many thousandths of the values do not exceed.
    Permille(u16),
}

impl Aggregate {
    /// The functions that are offered for a numeric field.
    pub const OF_NUMBERS: [Self; 7] =
        [Self::Sum, Self::Mean, Self::Min, Self::Max, Self::Permille(500), Self::Permille(950), Self::Permille(990)];
    /// The first name of each is the one that is written.
    const NAMES: [(&str, Self); 10] = [
        ("count", Self::Count),
        ("share", Self::Share),
        ("distinct", Self::Distinct),
        ("dc", Self::Distinct),
        ("sum", Self::Sum),
        ("mean", Self::Mean),
        ("avg", Self::Mean),
        ("min", Self::Min),
        ("max", Self::Max),
        ("median", Self::Permille(500)),
    ];

    fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let percentile = || {
            let percent = name.strip_prefix("perc").or(name.strip_prefix('p'))?;
            let (whole, tenths) = percent.split_once('.').unwrap_or((percent, "0"));
            format!("{whole}{tenths}")
                .parse()
                .ok()
                .filter(|permille| tenths.len() == 1 && (10..1000).contains(permille))
        };
        Self::NAMES
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1)
            .or_else(|| percentile().map(Self::Permille))
    }

    /// Returns whether the function needs its field's values as numbers.
    pub fn is_of_numbers(self) -> bool {
        !matches!(self, Self::Count | Self::Share | Self::Distinct)
    }
}

impl fmt::Display for Aggregate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Permille(permille) if permille % 10 == 0 => write!(out, "p{}", permille / 10),
            Self::Permille(permille) => write!(out, "p{}.{}", permille / 10, permille % 10),
            _ => out.write_str(Self::NAMES.iter().find(|known| known.1 == *self).map_or("", |known| known.0)),
        }
    }
}

impl Measure {
    /// Creates a measure. `key` is empty for a count or a share.
    pub fn new(function: Aggregate, key: &str) -> Self {
        Self { function, key: key.to_owned() }
    }

    /// Names the measure in words, given a name for its key: `Highest loss`.
    pub fn title(&self, subject: &str) -> String {
        match self.function {
            Aggregate::Count if self.key.is_empty() => "Records".to_owned(),
            Aggregate::Share => "Share of the records".to_owned(),
            Aggregate::Count => format!("Records with {subject}"),
            Aggregate::Distinct => format!("Different values of {subject}"),
            Aggregate::Sum => format!("Total {subject}"),
            Aggregate::Mean => format!("Mean {subject}"),
            Aggregate::Min => format!("Lowest {subject}"),
            Aggregate::Max => format!("Highest {subject}"),
            Aggregate::Permille(_) => format!("{} of {subject}", self.function),
        }
    }
}

/// Writes the name of the measure's column: `count` or `p95(took)`.
impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.key.is_empty() {
            self.function.fmt(out)
        } else {
            write!(out, "{}({})", self.function, Query::for_key(&self.key))
        }
    }
}

impl Pipeline {
    /// The most keys to group by.
    pub const MAX_KEYS: usize = 2;
    /// The most measures.
    pub const MAX_MEASURES: usize = 16;

    /// Splits text into a query and the pipeline after it. Text whose stages are not all valid has no pipeline, so a
    /// pasted line with a bar in it is still a query.
    pub fn split(text: &str) -> (&str, Option<Self>) {
        let split = |at: usize| Some((text[..at].trim(), Some(Self::parse(&text[at + 1..]).ok()?)));
        bars(text).find_map(split).unwrap_or((text, None))
    }

    /// Says what is wrong with text that has a stage's first word after a bar, but no valid pipeline.
    pub fn error_in(text: &str) -> Option<String> {
        let is_meant = |&at: &usize| tokens(&text[at + 1..]).first().is_some_and(|first| is_stage_word(first));
        let at = bars(text).find(is_meant).filter(|_| Self::split(text).1.is_none())?;
        Self::parse(&text[at + 1..]).err()
    }

    /// Parses stages with bars between them. The error is a message for the user.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (all, mut pipeline) = (tokens(text), Self::default());
        for stage in all.split(|token| *token == "|") {
            pipeline.add_stage(stage)?;
        }
        if pipeline.measures.is_empty() {
            return Err("Say what to compute, as in “| count by level”.".to_owned());
        }
        match &pipeline.sort {
            Some((column, _)) if !pipeline.columns().contains(column) => {
                Err(format!("There is no column “{column}” to sort by."))
            }
            _ if pipeline.keys.len() > Self::MAX_KEYS => Err("Group by one field or two.".to_owned()),
            _ if pipeline.measures.len() > Self::MAX_MEASURES => {
                Err(format!("Ask for at most {} measures.", Self::MAX_MEASURES))
            }
            _ if pipeline.is_chart && pipeline.measures.len().max(pipeline.keys.len()) > 1 => {
                Err("A chart has one measure, by at most one field.".to_owned())
            }
            _ => Ok(pipeline),
        }
    }

    /// The names of the table's columns: the keys, and then the measures.
    pub fn columns(&self) -> Vec<String> {
        self.keys.iter().cloned().chain(self.measures.iter().map(Measure::to_string)).collect()
    }

    fn add_stage(&mut self, stage: &[&str]) -> Result<(), String> {
        let first = stage.first().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
        let is_first_stage = self.measures.is_empty();
        match (first.as_str(), stage.get(1..).unwrap_or_default()) {
            ("top" | "head" | "limit", [count, rest @ ..])
                if count.parse::<usize>().is_ok() && (rest.is_empty() || is_first_stage) =>
            {
                self.limit = count.parse().ok();
                if !rest.is_empty() {
                    self.count_by(rest)?;
                }
            }
            ("top", rest @ [_, ..]) if is_first_stage => {
                self.limit = Some(10);
                self.count_by(rest)?;
            }
            ("top" | "head" | "limit", _) => return Err("Give a number of rows, as in “| top 10”.".to_owned()),
            ("sort", rest) => self.sort = Some(sort_order(rest.strip_prefix(&["by"]).unwrap_or(rest))?),
            _ if !is_first_stage => return Err("Only “sort” and “top” may follow the measures.".to_owned()),
            ("chart" | "timechart", rest) => {
                self.is_chart = true;
                self.aggregate(rest)?;
            }
            ("stats", rest) => self.aggregate(rest)?,
            _ => self.aggregate(stage)?,
        }
        Ok(())
    }

    fn count_by(&mut self, names: &[&str]) -> Result<(), String> {
        self.measures = [Aggregate::Count, Aggregate::Share].map(|function| Measure::new(function, "")).into();
        self.keys = keys(names)?;
        Ok(())
    }

    fn aggregate(&mut self, stage: &[&str]) -> Result<(), String> {
        let by = stage.iter().position(|word| word.eq_ignore_ascii_case("by"));
        let mut rest = &stage[..by.unwrap_or(stage.len())];
        self.keys = by.map(|by| keys(&stage[by + 1..])).transpose()?.unwrap_or_default();
        // A spike is what a chart is looked at for, so a bare field is drawn by its greatest values.
        if let [only] = rest
            && self.is_chart
            && Aggregate::parse(only).is_none()
        {
            self.measures.push(Measure { function: Aggregate::Max, key: key(only)? });
            return Ok(());
        }
        while !rest.is_empty() {
            let (next, after) = measure(rest)?;
            self.measures.push(next);
            rest = after.strip_prefix(&[","]).unwrap_or(after);
        }
        Ok(())
    }
}

/// Writes the stages, without a leading bar.
impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let measures: Vec<String> = self.measures.iter().map(Measure::to_string).collect();
        write!(out, "{}{}", if self.is_chart { "chart " } else { "" }, measures.join(", "))?;
        if !self.keys.is_empty() {
            write!(out, " by {}", self.keys.iter().map(|key| Query::for_key(key)).collect::<Vec<_>>().join(", "))?;
        }
        if let Some((column, is_descending)) = &self.sort {
            let column = if self.keys.contains(column) { Query::for_key(column) } else { column.clone() };
            write!(out, " | sort {column} {}", if *is_descending { "desc" } else { "asc" })?;
        }
        self.limit.iter().try_for_each(|limit| write!(out, " | top {limit}"))
    }
}

fn is_stage_word(word: &str) -> bool {
    Aggregate::parse(word).is_some() || ["stats", "chart", "timechart", "top", "sort"].contains(&word)
}

/// The offsets of the bars that are outside quotes and start a word.
fn bars(text: &str) -> impl Iterator<Item = usize> {
    let offsets =
        tokens(text).into_iter().filter(|token| *token == "|").map(|bar| bar.as_ptr().addr() - text.as_ptr().addr());
    offsets.filter(|&at| at == 0 || text[..at].ends_with(' '))
}

/// Splits text into words, quoted names and the signs `(`, `)`, `,` and `|`.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let is_sign = |character: char| "(),|".contains(character);
    while !rest.is_empty() {
        let length = match crate::query::quoted(rest) {
            Some((_, after)) => rest.len() - after.len(),
            None if rest.starts_with(is_sign) => 1,
            None => rest
                .char_indices()
                .skip(1)
                .find(|&(_, next)| next.is_whitespace() || is_sign(next) || next == '"')
                .map_or(rest.len(), |(at, _)| at),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn key(token: &str) -> Result<String, String> {
    let name = crate::query::quoted(token)
        .map(|(name, _)| name)
        .or((Query::for_key(token) == token).then(|| token.to_owned()));
    name.filter(|name| !name.is_empty())
        .ok_or(format!("“{token}” is not a field’s name. Put an unusual name in quotes."))
}

fn keys(tokens: &[&str]) -> Result<Vec<String>, String> {
    let names = tokens.strip_prefix(&["("]).and_then(|inside| inside.strip_suffix(&[")"])).unwrap_or(tokens);
    let keys = names.iter().filter(|token| **token != ",").map(|token| key(token)).collect::<Result<Vec<_>, _>>()?;
    if keys.is_empty() { Err("Name a field after “by”.".to_owned()) } else { Ok(keys) }
}

fn measure<'t, 's>(tokens: &'t [&'s str]) -> Result<(Measure, &'t [&'s str]), String> {
    let name = tokens.first().copied().unwrap_or_default();
    let unknown = || format!("“{name}” is not a measure. Try count, share, distinct, sum, mean, min, max or p95.");
    match (Aggregate::parse(name).ok_or_else(unknown)?, &tokens[1..]) {
        (function, ["(", field, ")", rest @ ..]) if function != Aggregate::Share => {
            Ok((Measure { function, key: key(field)? }, rest))
        }
        (function @ (Aggregate::Count | Aggregate::Share), ["(", ")", rest @ ..] | rest) => {
            Ok((Measure::new(function, ""), rest))
        }
        (function, _) => Err(format!("Name a field, as in “{function}(took)”.")),
    }
}

fn sort_order(tokens: &[&str]) -> Result<(String, bool), String> {
    let (is_descending, tokens) = match tokens {
        [column @ .., "desc"] | ["-", column @ ..] => (true, column),
        [column @ .., "asc"] | column => (false, column),
    };
    let [first, rest @ ..] = tokens else { return Err("Name a column, as in “| sort -count”.".to_owned()) };
    let tokens = [&[first.trim_start_matches(['-', '+'])], rest].concat();
    let column = match measure(&tokens) {
        Ok((measure, [])) => measure.to_string(),
        _ => key(&tokens.concat())?,
    };
    Ok((column, is_descending || first.starts_with('-')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_other_tools_are_understood_and_written_in_one() {
        for (text, query, written) in [
            ("status>=500 | count, p95(took) by route | top 10", "status>=500", "count, p95(took) by route | top 10"),
            ("| stats count() avg(took) dc(user) BY a b", "", "count, mean(took), distinct(user) by a, b"),
            (
                "/a|b/ \"x | count\" | sum(n) by (pod) | sort -sum(n)",
                "/a|b/ \"x | count\"",
                "sum(n) by pod | sort sum(n) desc",
            ),
            ("a | b | top 3 \"Event ID\"", "a | b", "count, share by \"Event ID\" | top 3"),
            ("| P99.9(took), median(took)", "", "p99.9(took), p50(took)"),
            ("| timechart loss by $2", "", "chart max(loss) by $2"),
            ("|count by pod|sort pod|head 2", "", "count by pod | sort pod asc | top 2"),
        ] {
            let (found, pipeline) = Pipeline::split(text);
            assert_eq!((found, pipeline.as_ref().map(Pipeline::to_string).as_deref()), (query, Some(written)));
            assert_eq!(Pipeline::parse(written).ok(), pipeline);
        }
    }

    #[test]
    fn text_with_a_bar_and_no_valid_stages_stays_a_query() {
        for text in ["10:00 | INFO | count is 3", "ls | sort", "ps | head 3", "a|count", "x | sum", "| | |", "a | top"]
        {
            assert_eq!(Pipeline::split(text), (text, None));
        }
        assert_eq!(Pipeline::error_in("10:00 | INFO | ready"), None);
        assert_eq!(Pipeline::error_in("x | p95 by a").as_deref(), Some("Name a field, as in “p95(took)”."));
    }
}
