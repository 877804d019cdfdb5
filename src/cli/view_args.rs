//! The flags that correct the analysis: where chapters begin, and what is known noise.

use std::{fs, path::PathBuf};

use clap::Args;
use logpleat_model::{FilterSet, Query, SetFileHeader, View};
use serde::Deserialize;

use crate::{error::CliError, input::NamedLog, output};

#[derive(Args)]
pub struct ViewArgs {
    /// Begin a chapter at each line whose message has these words; <*> stands for any others
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    split: String,
    /// Leave out the findings that the sets in this file dismiss or hide. The page exports such a file.
    #[arg(long, value_name = "FILE")]
    sets: Option<PathBuf>,
    /// Use only the set with this name
    #[arg(long, value_name = "NAME", requires = "sets")]
    set: Option<String>,
}

#[derive(Deserialize)]
struct SetFile {
    #[serde(flatten)]
    header: SetFileHeader,
    #[serde(default)]
    sets: Vec<FilterSet>,
}

impl ViewArgs {
    pub fn view(&self) -> Result<View, CliError> {
        let mut view = View { split: self.split.clone(), ..View::default() };
        for set in self.read_sets()? {
            set.dismissed.iter().for_each(|template| view.dismiss(template));
            let only_hides = |query: &String| Query::parse(query).is_some_and(|query| query.only_hides);
            view.filter.queries.extend(set.filters.into_iter().filter(only_hides));
        }
        Ok(view)
    }

    fn read_sets(&self) -> Result<Vec<FilterSet>, CliError> {
        let Some(path) = &self.sets else { return Ok(Vec::new()) };
        let name = path.display().to_string();
        let text = fs::read_to_string(path).map_err(CliError::reading(&name))?;
        let file = serde_json::from_str::<SetFile>(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("{} ({error})", SetFileHeader::MISSING));
        let SetFile { header, mut sets } = file.map_err(CliError::reading(&name))?;
        header.check().map_err(CliError::reading(&name))?;
        if let Some(wanted) = &self.set {
            let names = sets.iter().map(|set| format!("“{}”", set.name)).collect::<Vec<_>>().join(", ");
            sets.retain(|set| set.name == *wanted);
            if sets.is_empty() {
                return Err(CliError::Usage(format!("{name} has no set “{wanted}”. It has: {names}")));
            }
        }
        Ok(sets)
    }
}

pub fn correct(mut named: NamedLog, view: View) -> NamedLog {
    let sections = (!view.split.is_empty()).then(|| named.log.overview().sections);
    if named.log.correct(&view) && sections == Some(named.log.overview().sections) {
        output::note("--split changes nothing. Give words as they stand in a message, without its time or level");
    }
    NamedLog { view, ..named }
}
