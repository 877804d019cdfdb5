//! The flags that override how a log is parsed.

use clap::Args;
use logpleat_model::ParseOptions;

#[derive(Args)]
#[command(next_help_heading = "How to read the log (detected unless given)")]
pub struct ParseArgs {
    /// Such as utf-8, utf-16le or windows-1252
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
    /// The year of the earliest line that gives none
    #[arg(long, global = true)]
    year: Option<String>,
    /// The zone of times that give none: UTC, an offset such as +02:00, or a name such as Europe/Berlin
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "OFFSET")]
    zone: Option<String>,
    /// day-first, month-first or year-first
    #[arg(long, global = true, value_name = "ORDER")]
    dates: Option<String>,
    /// The key of the time in JSON, logfmt or a table
    #[arg(long, global = true, value_name = "KEY")]
    time_key: Option<String>,
    /// The key of the level
    #[arg(long, global = true, value_name = "KEY")]
    level_key: Option<String>,
    /// The key of the message
    #[arg(long, global = true, value_name = "KEY")]
    message_key: Option<String>,
    /// A regular expression with groups named time, level, message, and any other for fields
    #[arg(long, global = true, value_name = "REGEX")]
    layout: Option<String>,
    /// What numeric levels mean: syslog, zap, zerolog, slog, dotnet, windows, pino, python or opentelemetry
    #[arg(long, global = true, value_name = "SCALE")]
    level_scale: Option<String>,
    /// How the time is written, as for strptime, such as '%d.%m.%Y %H:%M'
    #[arg(long, global = true, value_name = "FORMAT")]
    time_format: Option<String>,
}

impl ParseArgs {
    pub fn into_options(self) -> Result<ParseOptions, String> {
        let Self { encoding, year, zone, dates, time_key, level_key, message_key, layout, level_scale, time_format } =
            self;
        let mut options = ParseOptions::default();
        for (key, value) in ParseOptions::KEYS.iter().zip([
            encoding,
            year,
            zone,
            dates,
            time_key,
            level_key,
            message_key,
            layout,
            level_scale,
            time_format,
        ]) {
            options.try_set(key, &value.unwrap_or_default()).map_err(|advice| format!("--{key}: {advice}"))?;
        }
        Ok(options)
    }
}
