//! The subcommands. Each one's own flags are in its module.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use crate::{annotations, compare, lines, parse_args::ParseArgs, serve, sharing, stats, summary, text};

#[derive(Parser)]
#[command(version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub parse_args: ParseArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what stands out, the outline, phases and repeats, as Markdown with what looks secret masked
    Summary(summary::SummaryArgs),
    /// Print the findings, the outline and the folded log as text of a given length, with what looks secret masked
    Text(text::TextArgs),
    /// Show logs in the browser, and keep following a pipe or a file
    Open(serve::OpenArgs),
    /// Print each line with its time, level and pattern, as JSON Lines
    Lines(lines::LinesArgs),
    /// Print counts, sums and percentiles, such as 'status>=500 | count, p95(took) by route | top 10'
    Stats(stats::StatsArgs),
    /// Print how a bad run differs from a good one, ignoring times, ids and order
    Compare(compare::CompareArgs),
    /// Print a link that holds the log, with what looks secret masked
    Link(sharing::LinkArgs),
    /// Print one HTML file that holds the viewer and the log, with what looks secret masked
    Html(sharing::HtmlArgs),
    /// Print the problems as annotations for GitHub Actions, with what looks secret masked
    Annotations(annotations::AnnotationsArgs),
    /// Print the script that completes this command in a shell
    Completions { shell: Shell },
    /// Print the man page
    Man {
        /// Write a page for each subcommand into this folder instead
        folder: Option<PathBuf>,
    },
}
