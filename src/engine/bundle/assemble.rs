//! Builds the text of one log from the chosen members: a copy of one, or a merge of several.

use logpleat_model::{MAX_MERGED_FILES, Millis, OpenParams, ParseOptions, format};

use super::{
    content::MemberContent,
    merge::{MergeInput, Merger},
};
use crate::{
    Log,
    read::{
        record::time::{DAY_MILLIS, date_of},
        source::{Slice, Source},
    },
};

const COPY_BYTES: u64 = 8 << 20;

pub struct ChosenMember {
    pub path: String,
    pub content: MemberContent,
    /// The amount to add to the member's times.
    pub offset: Millis,
    pub options: ParseOptions,
}

/// Produces the log's bytes a step at a time. Its errors are messages for the user.
pub enum LogAssembler {
    /// A single member is copied. The number is the bytes copied so far.
    Copying(Slice, u64),
    /// Each log is indexed before the next is opened.
    Indexing(Vec<ChosenMember>, Vec<Log>),
    Merging(Merger),
}

fn prefix_path(path: &str, error: impl std::fmt::Display) -> String {
    format!("“{path}”: {error}")
}

impl ChosenMember {
    fn open(&self, year: Option<i16>) -> Result<Log, String> {
        let file = self.content.file().map_err(|error| prefix_path(&self.path, error))?;
        let params = OpenParams {
            packing: None,
            parse_options: ParseOptions { year: year.or(self.options.year), ..self.options.clone() },
        };
        Log::open(Box::new(file), &params).map_err(|error| prefix_path(&self.path, error))
    }
}

impl LogAssembler {
    pub fn new(chosen: Vec<ChosenMember>) -> Result<Self, String> {
        match &chosen[..] {
            [only] if only.offset == 0 => Ok(Self::Copying(only.content.file().map_err(|error| error.0)?, 0)),
            _ if chosen.len() > MAX_MERGED_FILES => {
                Err(format!("At most {} can be merged. Choose fewer.", format::count(MAX_MERGED_FILES as u32, "file")))
            }
            _ => Ok(Self::Indexing(chosen, Vec::new())),
        }
    }

    pub fn percent(&self) -> u8 {
        (match self {
            Self::Copying(file, done) => 100.0 * *done as f64 / file.size().max(1) as f64,
            Self::Indexing(chosen, logs) => 50.0 * logs.len() as f64 / (chosen.len() + 1) as f64,
            Self::Merging(merger) => 50.0 + 50.0 * merger.progress(),
        }) as u8
    }

    pub fn truncation_reason(&self) -> Option<String> {
        match self {
            Self::Copying(file, _) => file.truncation_reason(),
            Self::Indexing(..) => None,
            Self::Merging(merger) => {
                let reason =
                    |input: &MergeInput| Some(prefix_path(&input.name, input.index.text.source.truncation_reason()?));
                merger.inputs().filter_map(reason).reduce(|all, next| all + " " + &next)
            }
        }
    }

    /// Returns the next bytes, or `None` at the end. The bytes are empty while members are being indexed.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut bytes = Vec::new();
        match self {
            Self::Copying(file, done) => {
                file.read_range(*done..*done + COPY_BYTES, &mut bytes).map_err(|error| error.0)?;
                *done += bytes.len() as u64;
            }
            Self::Merging(merger) => bytes = merger.step().map_err(|error| error.0)?.into_bytes(),
            Self::Indexing(chosen, logs) => {
                if let Some(at) = logs.iter().position(|log| !log.is_indexed()) {
                    logs[at].step_in_background().map_err(|error| prefix_path(&chosen[at].path, error))?;
                    if logs[at].is_indexed() {
                        logs[at].index.release_memory();
                    }
                } else if let Some(next) = chosen.get(logs.len()) {
                    logs.push(next.open(None)?);
                } else if let Some((at, year)) = missing_year(logs) {
                    logs[at] = chosen[at].open(Some(year))?;
                } else {
                    *self = Self::Merging(Merger::new(merge_inputs(chosen, std::mem::take(logs))));
                }
                return Ok(Some(bytes));
            }
        }
        Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
    }
}

/// Finds a log that gives no year, and returns its index with the year that puts it nearest to a log that does.
fn missing_year(logs: &[Log]) -> Option<(usize, i16)> {
    let start = |log: &Log| log.index.columns.total().times.map(|times| times.0);
    let known = logs.iter().filter(|log| log.index.stats.clock.year_known).find_map(start)?;
    let lacks_year = |log: &Log| {
        log.index.stats.clock.day_known && !log.index.stats.clock.year_known && log.parse_options().year.is_none()
    };
    let at = logs.iter().position(lacks_year)?;
    let into_year = Millis::from(date_of(start(&logs[at])?)?.day_of_year()) * DAY_MILLIS;
    Some((at, date_of(known - into_year + 183 * DAY_MILLIS)?.year()))
}

/// Names each input by its path, without the folders that all have in common. Characters that would end the name in a
/// merged line are replaced.
fn merge_inputs(chosen: &[ChosenMember], logs: Vec<Log>) -> Vec<MergeInput> {
    let mut ends = chosen[0].path.rmatch_indices('/').map(|(at, _)| at + 1);
    let common_prefix =
        ends.find(|&end| chosen.iter().all(|other| other.path.starts_with(&chosen[0].path[..end]))).unwrap_or(0);
    let input = |(chosen, log): (&ChosenMember, Log)| {
        let name = chosen.path[common_prefix..]
            .replace(|character: char| character.is_control() || "[]|".contains(character), "_");
        MergeInput { name, index: log.index, offset: chosen.offset }
    };
    chosen.iter().zip(logs).map(input).collect()
}
