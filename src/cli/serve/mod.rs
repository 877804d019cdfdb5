//! `logpleat open` serves the viewer and the logs to a browser on this computer. The analysis runs in the tab.
//!
//! `http` accepts connections and checks who asks, `routes` answers them, `feed` holds a growing log, and `follow`
//! reads one. `browser` opens the page, and `items` keeps what the page stores.

mod browser;
mod feed;
mod follow;
mod http;
mod items;
mod routes;

use std::{
    io::{self, IsTerminal, Write},
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
    thread,
};

use clap::Args;
use logpleat_model::{ParseOptions, format};

use self::{
    browser::RedirectFile,
    feed::Feed,
    follow::FollowedFile,
    items::ItemFolder,
    routes::{Served, ServedLogs},
};
use crate::{
    error::CliError,
    input::{self, Content, Input, file, paths},
    output,
    site::Site,
};

#[derive(Args)]
pub struct OpenArgs {
    /// Logs, folders, globs, zips or tars [default: standard input, which is followed]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Keep reading the file as it grows, also after it is truncated or rotated
    #[arg(long, short, conflicts_with = "merge")]
    follow: bool,
    /// Merge the logs into one by time, instead of listing them
    #[arg(long, requires = "files")]
    merge: bool,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// The port on this computer's loopback address [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// The built site [default: the one inside a release binary, or else the checkout's dist folder]
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
}

/// Serves until the process is ended, so that the page can be reloaded.
pub fn run(arguments: &OpenArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let site = Site::find(arguments.site.as_deref())?;
    let (name, logs) = open_logs(arguments, options)?;
    let cannot_listen =
        |error: io::Error| CliError::Viewer(format!("The port cannot be used ({error}). Name another with --port."));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port.unwrap_or(0))).map_err(cannot_listen)?;
    let token =
        http::new_token().map_err(|error| CliError::Viewer(format!("The system gave no random numbers ({error}).")))?;
    let address = format!("http://{}/{token}/", listener.local_addr().map_err(cannot_listen)?);
    writeln!(out, "{address}")?;
    out.flush()?;
    let redirect = if arguments.no_browser { Ok(RedirectFile::default()) } else { RedirectFile::open(&address) };
    if redirect.is_err() {
        output::note("no browser could be started; open the address above");
    }
    output::note("serving until you press Ctrl+C");
    let options = if arguments.merge { ParseOptions::default() } else { options.clone() };
    let served = Served { site, name, logs, options, items: ItemFolder::find() };
    http::serve(&listener, &token, &|request| {
        redirect.iter().for_each(RedirectFile::remove);
        served.answer(request)
    });
    Ok(())
}

fn open_logs(arguments: &OpenArgs, options: &ParseOptions) -> Result<(String, ServedLogs), CliError> {
    let is_stdin = match &arguments.files[..] {
        [] if io::stdin().is_terminal() => return Err(CliError::Usage("name a log, or pipe one in".to_owned())),
        [] => true,
        files => matches!(files, [only] if file::is_stdin(only)),
    };
    if is_stdin {
        return start_feed("standard input".to_owned(), |feed| follow::read_pipe(io::stdin().lock(), feed));
    }
    if arguments.merge {
        let Input { name, title, content } = Input::open(&arguments.files, options, input::Purpose::Raw)?;
        if let Content::Bundle(mut bundle) = content {
            input::read_bundle(&mut bundle, &name)?;
            return Ok((title.clone(), ServedLogs::Files(vec![(title, input::merge(&mut bundle, &name)?)])));
        }
    }
    let files = paths::expand(&arguments.files)?;
    let title = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    match (&files[..], &arguments.files[..]) {
        ([only], _) if arguments.follow => {
            let followed =
                FollowedFile::open(only).map_err(file::describe_error).map_err(CliError::reading(&file::name(only)))?;
            start_feed(title(only), |feed| followed.follow(feed))
        }
        _ if arguments.follow => {
            Err(CliError::Usage("--follow takes one file; for several, use tail -F FILE… | logpleat open".to_owned()))
        }
        (_, [only]) => Ok((title(only), ServedLogs::Files(paths::open_all(&files)?))),
        _ => Ok((format::count(files.len() as u32, "file"), ServedLogs::Files(paths::open_all(&files)?))),
    }
}

fn start_feed(
    name: String,
    read: impl FnOnce(&Feed) -> io::Result<()> + Send + 'static,
) -> Result<(String, ServedLogs), CliError> {
    let feed = Arc::new(Feed::new().map_err(CliError::reading(&name))?);
    let (written, input_name) = (feed.clone(), name.clone());
    thread::spawn(move || {
        let outcome = read(&written);
        if let Err(error) = &outcome {
            output::note(&format!("cannot read {input_name} any further: {error}"));
        }
        written.end(outcome.is_ok());
    });
    Ok((name, ServedLogs::Live(feed)))
}
