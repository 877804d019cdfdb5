//! Gives every access log the same fields, whatever its layout: `method`, `path`, `route`, `status`, `bytes` and `took`.
//!
//! They are derived on demand from a record's own fields and message, so the scan pays nothing for them and a row does
//! not show a value twice.

use logpleat_model::quantity;

use super::Record;
use crate::read::text::english::is_http_method;

pub const REQUEST_KEYS: [&str; 6] = ["method", "path", "route", "status", "bytes", "took"];

/// The keys that servers, proxies and specifications use, in lower case and without punctuation.
const METHOD_KEYS: &str =
    "method httpmethod requestmethod csmethod verb reqmethod httprequestmethod httprequestrequestmethod";
const PATH_KEYS: &str = "path uri url requesturi requesturl requestpath csuristem csuri httppath httptarget httpurl urlpath \
    urloriginal requrl httprequestrequesturl";
const STATUS_KEYS: &str = "status statuscode httpstatus httpstatuscode responsecode responsestatus scstatus downstreamstatus \
    httpresponsestatuscode resstatuscode httprequeststatus resp code";
const BYTES_KEYS: &str = "bytes size bodybytessent bytessent bytesout scbytes responsesize responselength contentlength \
    downstreamcontentsize httpresponsebodybytes httprequestresponsesize";
/// Each with the unit of a bare number. An empty unit means that loggers disagree, so the number is left as it is.
const TOOK_KEYS: [(&str, &str); 4] = [
    ("requesttime rt reqtime durationseconds latencyseconds upstreamresponsetime", "s"),
    ("timetaken responsetime durationms latencyms elapsedms tookms timems responsetimems elapsedmilliseconds", "ms"),
    ("durationus latencyus reqtimemicrosec", "us"),
    ("took duration latencyhuman latency elapsed service httprequestlatency", ""),
];
/// The objects in which JSON logs keep a request and its response.
pub(super) const CONTAINERS: [&str; 7] = ["request", "req", "res", "response", "http", "httpRequest", "url"];
const MAX_MESSAGE_BYTES: usize = 4000;

#[derive(Default)]
struct HttpRequest {
    method: Option<String>,
    target: Option<String>,
    status: Option<String>,
    bytes: Option<String>,
    took: Option<String>,
}

/// A quick test on a message and its fields. It is true for every record that has a request's fields.
pub fn may_be_request(message: &str, fields: &[(String, String)]) -> bool {
    let has_method = |text: &str| text.split(|letter: char| !letter.is_ascii_uppercase()).any(is_http_method);
    has_method(message) || fields.iter().any(|(key, value)| has_method(value) || CONTAINERS.contains(&key.as_str()))
}

impl Record<'_> {
    /// The fields of the HTTP request that the record describes. It is empty unless there is a method and a path.
    pub fn request_fields(&self) -> Vec<(&'static str, String)> {
        let (keyed, message) = (self.request_from_keys(), self.plain_message());
        let request_line =
            self.fields.iter().find(|field| field.key == "request" && field.value.raw.contains(" HTTP/"));
        let written = request_line.map_or_else(
            || from_text(crate::read::text::head(&message, MAX_MESSAGE_BYTES)),
            |field| from_text(field.value.raw),
        );
        let (Some(method), Some(target)) = (keyed.method.or(written.method), keyed.target.or(written.target)) else {
            return Vec::new();
        };
        let path = path_of(&target).to_owned();
        let values = [
            Some(method),
            Some(path.clone()),
            Some(route_of(&path)),
            keyed.status.or(written.status),
            keyed.bytes.or(written.bytes),
            keyed.took.or(written.took),
        ];
        REQUEST_KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// The request's fields that the record does not have under the same name itself.
    pub fn derived_fields(&self) -> Vec<(&'static str, String)> {
        let mut fields = self.request_fields();
        fields.retain(|(key, _)| self.fields.iter().all(|field| field.key != *key));
        fields
    }

    pub fn request_field(&self, key: &str) -> Option<String> {
        let key = REQUEST_KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key))?;
        self.request_fields().into_iter().find(|field| field.0 == key).map(|field| field.1)
    }

    /// Adds the unit to a bare number under a key whose unit a format defines.
    pub fn with_unit(&self, key: &str, value: String) -> String {
        let (key, has) = (normalise(key), |key: &str| self.fields.iter().any(|field| field.key == key));
        let unit = match key.as_str() {
            _ if value.parse::<f64>().is_err() => "",
            // Only IIS counts `time-taken` in whole milliseconds. Other servers write seconds with a fraction.
            "timetaken" if value.contains('.') && has("time-taken") => "s",
            // These are the access logs of Caddy and of Traefik.
            "duration" if has("resp_headers") => "s",
            "duration" if has("DownstreamStatus") => "ns",
            _ => TOOK_KEYS
                .iter()
                .find(|(keys, _)| keys.split(' ').any(|known| known == key))
                .map_or("", |(_, unit)| unit),
        };
        value + unit
    }

    fn request_from_keys(&self) -> HttpRequest {
        let is_nested =
            self.fields.iter().any(|field| CONTAINERS.contains(&field.key) && field.value.raw.starts_with('{'));
        let pairs: Vec<(String, String)> = if is_nested {
            self.tree()
                .into_iter()
                .filter(|node| !node.has_children)
                .map(|node| (normalise(&node.path), node.value))
                .collect()
        } else {
            self.fields.iter().map(|field| (normalise(field.key), field.value.text().into_owned())).collect()
        };
        let find = |keys: &str, is_valid: fn(&str) -> bool| {
            let value_of = |key: &str| pairs.iter().find(|pair| pair.0 == key && is_valid(&pair.1));
            keys.split(' ').find_map(value_of).map(|pair| pair.1.clone())
        };
        let took = TOOK_KEYS.iter().flat_map(|(keys, _)| keys.split(' ')).find_map(|key| {
            let value = find(key, |value| quantity(value).is_some())?;
            Some(self.with_unit(key, value))
        });
        HttpRequest {
            method: find(METHOD_KEYS, is_http_method),
            target: find(PATH_KEYS, |value| value.starts_with('/') || value.contains("://")),
            status: find(STATUS_KEYS, |value| value.parse().is_ok_and(|code: u16| (100..600).contains(&code))),
            bytes: find(BYTES_KEYS, |value| value.parse::<u64>().is_ok()),
            took,
        }
    }
}

fn normalise(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

/// Reads `METHOD TARGET` anywhere in a message, with the status, size and duration that stand around it.
fn from_text(text: &str) -> HttpRequest {
    let Some([before, method, target, after]) = groups!(
        text,
        r#"^(.*?)\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|TRACE) +"?((?:/|https?://)[^\s"]*)"?(?: HTTP/[\d.]+"?)?(.*)"#
    ) else {
        return HttpRequest::default();
    };
    let owned = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let duration = |text: &str| {
        let [number, unit] = groups!(text, r"(?:^|[\s(|=])(\d+(?:\.\d+)?) ?(ns|µs|us|ms|s)(?:$|[\s),|])")?;
        Some(format!("{number}{unit}"))
    };
    let mut request = HttpRequest { method: owned(method), target: owned(target), ..HttpRequest::default() };
    if let Some([status, rest]) =
        groups!(after, r#"^[,)]? *(?:-> |- |returned |responded |status[:=]? ?)?([1-5]\d\d)\b(.*)"#)
    {
        // Envoy writes its response flags, the bytes received and sent, and milliseconds.
        let envoy = groups!(rest, r#"^ (?:-|[A-Z,]+)(?: \S+ \S+ "[^"]*")? \d+ (\d+) (\d+) \S+ ""#);
        let bytes = groups!(rest, r"^ (\d+)(?:$| [^mnsuµ])|(?:s|ms) - (\d+)$").map(|[first, last]| first.max(last));
        request.status = owned(status);
        request.bytes = envoy.map(|[bytes, _]| bytes).or(bytes).and_then(owned);
        request.took = envoy.map(|[_, millis]| format!("{millis}ms")).or_else(|| duration(rest));
    } else if let Some([millis, status, bytes]) = groups!(before, r"(?:-?\d+/){4}\+?(\d+) ([1-5]\d\d) \+?(\d+) ") {
        // HAProxy's five timers end in the total.
        (request.took, request.status, request.bytes) = (Some(format!("{millis}ms")), owned(status), owned(bytes));
    } else if let Some([seconds, status, bytes]) =
        groups!(before, r#" (\S+) \S+ ([1-5]\d\d) (?:\d\d\d|-) \d+ (\d+) "$"#)
    {
        // AWS load balancers write three durations, of which the target's is the second.
        let took = (!seconds.starts_with('-')).then(|| format!("{seconds}s"));
        (request.took, request.status, request.bytes) = (took, owned(status), owned(bytes));
    } else if let Some([status]) = groups!(before, r"(?:^|\| *)([1-5]\d\d) *\|") {
        // Gin and Fiber write the status and the duration first, between bars.
        (request.status, request.took) = (owned(status), duration(before));
    }
    request
}

/// The target without its scheme, host and query.
fn path_of(target: &str) -> &str {
    let target = target.split(['?', '#']).next().unwrap_or(target);
    match target.split_once("://") {
        Some((_, rest)) if !target.starts_with('/') => rest.find('/').map_or("/", |slash| &rest[slash..]),
        _ => target,
    }
}

fn route_of(path: &str) -> String {
    route_segments(path).map(|parts| parts.concat()).collect::<Vec<_>>().join("/")
}

/// Yields the name and the file extension of each segment. A name that is a number, a UUID, a hash or a date is `{id}`.
pub fn route_segments(path: &str) -> impl Iterator<Item = [&str; 2]> {
    path.split('/').map(|segment| {
        let is_extension = |&dot: &usize| {
            (3..=6).contains(&(segment.len() - dot))
                && segment[dot + 1..].bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        let (name, extension) = segment.split_at(segment.rfind('.').filter(is_extension).unwrap_or(segment.len()));
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        let is_number = digits > 0 && !name.contains(char::is_alphabetic);
        let is_hex = name.len() >= 8 && digits > 0 && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        // Names such as `v2`, `oauth2` and `sha256` have a few digits too.
        let is_id = is_number
            || is_hex
            || digits >= 4
            || (name.len() >= 16 && digits >= 2 && name.contains(char::is_uppercase));
        [if is_id { "{id}" } else { name }, extension]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_replaced_and_names_are_kept() {
        for (path, route) in [
            ("/api/v2/trays/41/loaves", "/api/v2/trays/{id}/loaves"),
            ("/orders/0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f", "/orders/{id}"),
            ("/oauth2/sha256/decade", "/oauth2/sha256/decade"),
            ("/photos/20240301.png", "/photos/{id}.png"),
            ("/", "/"),
        ] {
            assert_eq!(route_of(path), route);
        }
    }
}
