//! The flags that say what to mask.

use clap::Args;
use logpleat_engine::LogMasker;
use logpleat_model::Masking;

use crate::{
    error::CliError,
    input::{NamedLog, Purpose},
};

#[derive(Args)]
#[command(next_help_heading = "Masking")]
pub struct MaskArgs {
    /// Mask what looks secret. Links, pages and the Markdown summary always do, and the other flags here imply it.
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
    /// Leave this value as it is, though it looks secret; may be repeated
    #[arg(long, value_name = "VALUE")]
    keep: Vec<String>,
}

impl MaskArgs {
    pub fn masking(&self) -> Masking {
        let (patterns, kept) = (self.mask.clone(), self.keep.iter().cloned().collect());
        Masking { emails: self.mask_emails, ip_addresses: self.mask_ips, patterns, kept }
    }

    /// Whether an output that is raw by design is to be masked.
    pub fn is_asked_for(&self) -> bool {
        self.mask_secrets || self.masking() != Masking::default()
    }

    /// For an output that is raw unless masking is asked for.
    pub fn purpose(&self) -> Purpose {
        if self.is_asked_for() { Purpose::Masked } else { Purpose::Raw }
    }

    pub fn mask<const COUNT: usize>(&self, logs: [NamedLog; COUNT]) -> Result<[NamedLog; COUNT], CliError> {
        let mut masker = LogMasker::new(&self.masking()).map_err(CliError::sharing(&logs[0].name))?;
        logs.iter().try_for_each(|named| masker.scan(&named.log).map_err(CliError::sharing(&named.name)))?;
        let mask = |NamedLog { log, name, title }| {
            Ok(NamedLog { log: masker.mask(log).map_err(CliError::sharing(&name))?, name, title })
        };
        let masked: Vec<NamedLog> = logs.into_iter().map(mask).collect::<Result<_, CliError>>()?;
        Ok(masked.try_into().ok().expect("as many logs as were given"))
    }

    pub fn mask_if_asked<const COUNT: usize>(&self, logs: [NamedLog; COUNT]) -> Result<[NamedLog; COUNT], CliError> {
        if self.is_asked_for() { self.mask(logs) } else { Ok(logs) }
    }
}
