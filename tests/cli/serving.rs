//! Whom `logpleat open` answers. The browser tests cover what it serves.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use super::folder;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn only_a_request_with_the_token_from_the_own_page_is_answered() {
    let files = folder(&[("site/site.txt", ""), ("site/index.html", "<html>"), ("oven.log", "the log\n")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_logpleat"));
    command.args(["open", "--no-browser", "--site", "site", "oven.log"]).current_dir(files.path());
    let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let address = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, token) = address.strip_prefix("http://").unwrap().trim_end_matches('/').split_once('/').unwrap();
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32, "{address}");

    let ask = |request: &str, headers: &str| {
        let (mut connection, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(connection, "{request} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        connection.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse::<u16>().unwrap(), answer.ends_with("the log\n"))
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
        (&format!("GET /{token}/../oven.log"), &own, 404),
        (&format!("GET /{token}/file/1"), &own, 404),
    ] {
        assert_eq!(ask(request, headers), (status, false), "{request} {headers}");
    }
}
