//! Whom `logpleat open` answers, and what it keeps. The browser tests cover what it serves.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
};

use super::folder;

struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn command(folder: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_logpleat"));
        command
            .args(["open", "--site", "site", "oven.log"])
            .current_dir(folder)
            .env("LOGPLEAT_DATA", folder.join("data"));
        command
    }

    fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = address.strip_prefix("http://").unwrap().trim_end_matches('/').split_once('/').unwrap();
        Self { process, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status and the body of the answer.
    fn send(&self, request: &str) -> (u16, String) {
        let (mut connection, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        connection.write_all(request.as_bytes()).unwrap();
        connection.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn page(&self) -> String {
        self.send(&format!("GET /{}/ HTTP/1.1\r\nHost: {}\r\n\r\n", self.token, self.host)).1
    }

    fn change(&self, changes: &str) -> (u16, String) {
        let (Self { token, host, .. }, length) = (self, changes.len());
        self.send(&format!("PUT /{token}/items HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{changes}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn site_and_log() -> tempfile::TempDir {
    folder(&[("site/site.txt", ""), ("site/index.html", "<html>"), ("oven.log", "the log\n")])
}

#[cfg(unix)]
fn mode(path: impl AsRef<Path>) -> u32 {
    std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777
}

#[test]
fn items_outlast_the_command_and_a_stale_change_is_refused() {
    let files = site_and_log();
    let start = || Server::start(Server::command(files.path()).arg("--no-browser"));
    let (one, other) = (start(), start());
    assert_eq!(one.change("name=sets&after=%22one%22"), (200, "sets=%22one%22".to_owned()));
    assert_eq!(other.change("name=settings&after=x&name=sets&after=two"), (409, "sets=%22one%22".to_owned()));
    assert_eq!(other.change("name=settings&after=x").0, 200);
    assert_eq!(one.change("name=../oven&after=x").0, 500);
    drop((one, other));
    assert_eq!(start().page(), "<html data-served data-items=\"sets=%22one%22&amp;settings=x\">");
    #[cfg(unix)]
    assert_eq!(["data", "data/sets.item"].map(|name| mode(files.path().join(name))), [0o700, 0o600]);

    fs::write(files.path().join("data/sets.item"), b"v=1&\xff").unwrap();
    assert_eq!(start().change("name=settings&before=x"), (200, "sets=unreadable".to_owned()));
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_a_private_file_and_never_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let files = site_and_log();
    let (opener, opened) = (files.path().join("xdg-open"), files.path().join("opened"));
    fs::write(&opener, "#!/bin/sh\necho \"$@\" >opened\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o700)).unwrap();
    let server =
        Server::start(Server::command(files.path()).envs(["PATH", "HOME", "TMPDIR"].map(|name| (name, files.path()))));
    let argument = (0..6000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Some(fs::read_to_string(&opened).ok()?.strip_suffix('\n')?.to_owned())
    });
    let argument = argument.expect("no browser was started");
    assert!(!argument.contains(&server.token));
    assert_eq!(mode(&argument), 0o600);
    assert!(
        fs::read_to_string(&argument).unwrap().contains(&format!("0;url=http://{}/{}/", server.host, server.token))
    );
    server.page();
    assert!(!Path::new(&argument).exists());
}

#[test]
fn only_a_request_with_the_token_from_the_own_page_is_answered() {
    let files = site_and_log();
    let server = Server::start(Server::command(files.path()).arg("--no-browser"));
    let Server { host, token, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32, "{host} {token}");

    let ask = |request: &str, headers: &str| {
        let (status, body) = server.send(&format!("{request} HTTP/1.1\r\n{headers}\r\n\r\n"));
        (status, body == "the log\n")
    };
    let (log, own) = (format!("GET /{token}/file/0"), format!("Host: {host}"));
    assert_eq!(ask(&log, &own), (200, true));
    assert_eq!(ask(&log, "Host: localhost:9000\r\nOrigin: http://localhost:9000"), (200, true), "through a tunnel");
    for (request, headers, status) in [
        ("GET /file/0", own.as_str(), 403),
        (&format!("GET /{}/file/0", "0".repeat(32)), &own, 403),
        (&log, "Host: other.example", 403),
        (&log, "Accept: */*", 403),
        (&log, &format!("{own}\r\nOrigin: http://other.example"), 403),
        (&log, &format!("{own}\r\nOrigin: null"), 403),
        (&log.replace("GET", "POST"), &own, 403),
        ("PUT /items", &own, 403),
        (&format!("PUT /{token}/items"), &format!("{own}\r\nOrigin: http://other.example"), 403),
        (&format!("PUT /{token}/items"), &format!("{own}\r\nContent-Length: 99999999"), 400),
        (&format!("GET /{token}/../oven.log"), &own, 404),
        (&format!("GET /{token}/file/1"), &own, 404),
    ] {
        assert_eq!(ask(request, headers), (status, false), "{request} {headers}");
    }
}
