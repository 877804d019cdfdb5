//! The flag that splits a log into chapters.

use clap::Args;

use crate::{input::NamedLog, output};

#[derive(Args)]
pub struct SplitArgs {
    /// Begin a chapter at each line whose message has these words; <*> stands for any others
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    split: String,
}

impl SplitArgs {
    pub fn apply(&self, mut named: NamedLog) -> NamedLog {
        let sections = (!self.split.is_empty()).then(|| named.log.overview().sections);
        if named.log.set_split(&self.split) && sections == Some(named.log.overview().sections) {
            output::note("--split changes nothing. Give words as they stand in a message, without its time or level");
        }
        named
    }
}
