//! A minimal HTTP server for one browser. It answers only requests that have the token and come from its own page.

use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    thread,
    time::Duration,
};

use logpleat_engine::Source;
use subtle::ConstantTimeEq;

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_BODY_BYTES: u64 = 16 << 20;
const MAX_HEADERS: usize = 64;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const WRITE_BYTES: u64 = 1 << 20;
/// Any other name could be one that an attacker's DNS points here. The port is free, because a tunnel may change it.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const COMMON_HEADERS: &str = "connection: close\r\ncache-control: no-store\r\nreferrer-policy: no-referrer\r\n\
                              x-content-type-options: nosniff\r\nx-frame-options: DENY\r\n\
                              cross-origin-resource-policy: same-origin\r\n";

pub struct Request<'a> {
    /// What follows `/TOKEN/`.
    pub path: &'a str,
    /// The body of a `PUT`. A `GET` has none.
    pub body: Option<Vec<u8>>,
}

pub struct Response {
    status: &'static str,
    headers: String,
    body: Box<dyn Source>,
}

impl Response {
    pub fn new(content_type: &str, body: impl Source + 'static) -> Self {
        Self { status: "200 OK", headers: format!("content-type: {content_type}\r\n"), body: Box::new(body) }
    }

    pub fn error(status: &'static str, advice: &str) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", advice.as_bytes().to_vec()) }
    }

    pub fn with_header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    fn write(&self, mut connection: &TcpStream) -> io::Result<()> {
        let (Self { status, headers, body }, mut piece) = (self, Vec::new());
        connection.write_all(
            format!("HTTP/1.1 {status}\r\n{COMMON_HEADERS}{headers}content-length: {}\r\n\r\n", body.size()).as_bytes(),
        )?;
        for start in (0..body.size()).step_by(WRITE_BYTES as usize) {
            body.read_range(start..start + WRITE_BYTES, &mut piece).map_err(io::Error::other)?;
            connection.write_all(&piece)?;
        }
        Ok(())
    }
}

/// 128 random bits, in hexadecimal.
pub fn new_token() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

/// Never returns.
pub fn serve(listener: &TcpListener, token: &str, answer: &(dyn Fn(Request) -> Response + Sync)) {
    thread::scope(|scope| {
        for connection in listener.incoming().flatten() {
            // A connection that fails, or that gets no thread, is only closed.
            _ = thread::Builder::new().spawn_scoped(scope, move || handle(&connection, token, answer));
        }
    });
}

fn handle(mut connection: &TcpStream, token: &str, answer: &dyn Fn(Request) -> Response) -> io::Result<()> {
    connection.set_read_timeout(Some(HEAD_TIMEOUT))?;
    connection.set_nodelay(true)?;
    let (mut head, mut length) = (vec![0; MAX_HEAD_BYTES], 0);
    loop {
        let read = connection.read(&mut head[length..])?;
        length += read;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let response = match request.parse(&head[..length]) {
            Ok(httparse::Status::Partial) if read > 0 => continue,
            Ok(httparse::Status::Complete(head_bytes)) => match permitted_path(&request, token) {
                Some(path) if request.method == Some("GET") => answer(Request { path, body: None }),
                Some(path) => match read_body(&request, head[head_bytes..length].chain(connection)) {
                    Some(body) => answer(Request { path, body: Some(body) }),
                    None => Response::error("400 Bad Request", "The request is too large, or was cut short."),
                },
                None => Response::error("403 Forbidden", "Open the whole address that logpleat printed."),
            },
            _ => Response::error("400 Bad Request", "This is not a request that logpleat can read."),
        };
        return response.write(connection);
    }
}

fn header<'a>(request: &httparse::Request<'_, 'a>, name: &str) -> Option<&'a [u8]> {
    request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
}

fn read_body(request: &httparse::Request, rest: impl Read) -> Option<Vec<u8>> {
    let stated = str::from_utf8(header(request, "content-length")?).ok()?;
    let (length, mut body) = (stated.parse().ok().filter(|&length| length <= MAX_BODY_BYTES)?, Vec::new());
    (rest.take(length).read_to_end(&mut body).ok()? as u64 == length).then_some(body)
}

fn permitted_path<'a>(request: &httparse::Request<'_, 'a>, token: &str) -> Option<&'a str> {
    let host = str::from_utf8(header(request, "host")?).ok()?;
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let is_own_origin = header(request, "origin").is_none_or(|origin| origin == format!("http://{host}").as_bytes());
    let (given, path) = request.path?.strip_prefix('/')?.split_once('/')?;
    let has_token: bool = given.as_bytes().ct_eq(token.as_bytes()).into();
    (matches!(request.method?, "GET" | "PUT") && LOOPBACK_NAMES.contains(&name) && is_own_origin && has_token)
        .then_some(path)
}
