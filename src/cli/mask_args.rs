//! The flags that say what to mask.

use std::{collections::BTreeMap, env};

use clap::Args;
use logpleat_engine::LogMasker;
use logpleat_model::Masking;
use serde_json::Value;

use crate::{
    error::CliError,
    input::{NamedLog, Purpose},
};

#[derive(Args)]
#[command(next_help_heading = "Masking")]
pub struct MaskArgs {
    /// Mask what looks secret. Links, pages, the text and the Markdown summary always do, and the other flags here imply it.
    #[arg(long)]
    mask_secrets: bool,
    /// Mask e-mail addresses too
    #[arg(long)]
    mask_emails: bool,
    /// Mask IP addresses too
    #[arg(long)]
    mask_ips: bool,
    /// Mask this text, or this /regex/, too; may be repeated
    #[arg(long, value_name = "PATTERN")]
    mask: Vec<String>,
    /// Mask the secrets in this environment variable: the values of a JSON object, and one on each other line; may be repeated
    #[arg(long, value_name = "NAME", value_parser = read_variable)]
    mask_env: Vec<Secrets>,
    /// Leave this value as it is, though it looks secret; may be repeated
    #[arg(long, value_name = "VALUE")]
    keep: Vec<String>,
}

#[derive(Clone)]
struct Secrets(Vec<String>);

/// A secret as an argument would be visible to other users of the computer.
fn read_variable(name: &str) -> Result<Secrets, String> {
    let text = env::var(name).map_err(|_| "no environment variable has that name and holds text".to_owned())?;
    let mut objects = serde_json::Deserializer::from_str(&text).into_iter::<BTreeMap<String, Value>>();
    let members = objects.by_ref().map_while(Result::ok).flat_map(BTreeMap::into_values);
    let mut values: Vec<String> =
        members.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).collect();
    values.push(text[objects.byte_offset()..].to_owned());
    // A log has no value of several lines, and a line such as `{` is no secret.
    let lines = values
        .iter()
        .flat_map(|value| value.lines())
        .map(str::trim)
        .filter(|line| line.contains(char::is_alphanumeric));
    Ok(Secrets(lines.map(str::to_owned).collect()))
}

impl MaskArgs {
    /// `secrets` are those that other files have given away.
    pub fn masking(&self, secrets: &[String]) -> Masking {
        let values = self.mask_env.iter().flat_map(|given| &given.0).chain(secrets).cloned().collect();
        let (patterns, kept) = (self.mask.clone(), self.keep.iter().cloned().collect());
        Masking { emails: self.mask_emails, ip_addresses: self.mask_ips, patterns, values, kept }
    }

    /// Whether an output that is raw by design is to be masked.
    pub fn is_asked_for(&self) -> bool {
        self.mask_secrets || !self.mask_env.is_empty() || self.masking(&[]) != Masking::default()
    }

    /// For an output that is raw unless masking is asked for.
    pub fn purpose(&self) -> Purpose {
        if self.is_asked_for() { Purpose::Masked } else { Purpose::Raw }
    }

    pub fn mask<const COUNT: usize>(&self, logs: [NamedLog; COUNT]) -> Result<[NamedLog; COUNT], CliError> {
        let secrets: Vec<String> = logs.iter().flat_map(|named| named.secrets.clone()).collect();
        let mut masker = LogMasker::new(&self.masking(&secrets)).map_err(CliError::sharing(&logs[0].name))?;
        logs.iter().skip(1).try_for_each(|named| masker.scan(&named.log).map_err(CliError::sharing(&named.name)))?;
        let mask = |NamedLog { log, name, title, secrets, view }| {
            Ok(NamedLog { log: masker.mask(log).map_err(CliError::sharing(&name))?, name, title, secrets, view })
        };
        let masked: Vec<NamedLog> = logs.into_iter().map(mask).collect::<Result<_, CliError>>()?;
        Ok(masked.try_into().ok().expect("as many logs as were given"))
    }

    pub fn mask_if_asked<const COUNT: usize>(&self, logs: [NamedLog; COUNT]) -> Result<[NamedLog; COUNT], CliError> {
        if self.is_asked_for() { self.mask(logs) } else { Ok(logs) }
    }
}
