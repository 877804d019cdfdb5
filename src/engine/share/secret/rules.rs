//! Finds a secret by its shape, or by the address, header or command that it is part of.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::{Captures, Regex};

use super::{
    SecretKind::{self, Authorization, Declared, Password, Token, UrlPassword},
    SecretMatch, compile, tokens,
    value::{self, Extent, QUOTE},
    vocabulary::Requirement::{self, Any, Generated, Unusual},
};

struct SecretRule {
    kind: SecretKind,
    requirement: Requirement,
    pattern: String,
    place: Place,
}

/// Where the secret is, given a match of the rule's pattern.
#[derive(Clone, Copy)]
enum Place {
    /// It is the pattern's one capture group.
    Group,
    /// It is the argument after the match, with or without quotes.
    Argument,
    /// It is all that follows the match in its line or string.
    Rest,
    /// It follows the user's name in a URL.
    UrlPassword,
}

fn rule(kind: SecretKind, requirement: Requirement, place: Place, pattern: impl Into<String>) -> SecretRule {
    SecretRule { kind, requirement, pattern: pattern.into(), place }
}

fn all() -> Vec<SecretRule> {
    let shapes = tokens::shapes().into_iter().map(|(kind, pattern)| rule(kind, Any, Place::Group, pattern));
    shapes.chain([addresses(), headers(), commands(), declarations()].into_iter().flatten()).collect()
}

/// All rules as one expression.
pub fn any() -> String {
    all().into_iter().map(|rule| rule.pattern).collect::<Vec<_>>().join("|")
}

pub fn find(line: &[u8], found: &mut Vec<SecretMatch>) {
    static RULES: LazyLock<Vec<(Regex, SecretRule)>> =
        LazyLock::new(|| all().into_iter().map(|rule| (compile(&rule.pattern), rule)).collect());
    if !bytes_regex!(any()).is_match(line) {
        return;
    }
    for (regex, rule) in RULES.iter().filter(|(regex, _)| regex.is_match(line)) {
        let values = regex.captures_iter(line).filter_map(|groups| rule.place.in_line(line, &groups));
        let is_secret = |range: &Range<usize>| rule.requirement.is_met_by(&line[range.clone()]);
        found.extend(values.filter(is_secret).map(|range| (range, rule.kind)));
    }
}

impl Place {
    fn in_line(self, line: &[u8], groups: &Captures) -> Option<Range<usize>> {
        let at = groups.get_match().end();
        match self {
            Self::Group => groups.iter().skip(1).flatten().next().map(|group| group.range()),
            Self::Argument => value::quoted(line, at)
                .map(|quoted| quoted.0)
                .or_else(|| value::bare(line, at, Extent::Word).filter(|_| line.get(at) != Some(&b'-'))),
            Self::Rest => Some(at..at + line[at..value::end_of_text(line, at)].trim_ascii_end().len()),
            Self::UrlPassword => url_password(line, groups),
        }
    }
}

/// A password may have any sign in it, so it goes on to the first `@` before a certain host, or else to the last.
fn url_password(line: &[u8], groups: &Captures) -> Option<Range<usize>> {
    let (scheme, user, rest) = (&groups[1], &groups[2], groups.get(3)?);
    let text = &line[rest.start()..rest.end().min(value::end_of_text(line, rest.start()))];
    let is_host =
        scheme.starts_with(b"http") || scheme.starts_with(b"ws") || user.contains(&b'.') || user == b"localhost";
    let has_port = bytes_regex!(r"\A\d{1,5}(?:[/?#,;]|\\/)").is_match(text);
    let before_host =
        bytes_regex!(r"[^/]@(?:[\w-]+(?:\.[\w-]+)*(?:\.[a-z]{2,}|\.\d+|:\d+)(?:\z|[/?,;)\]]|\\/))").find(text);
    let end = before_host.map(|found| found.start() + 1).or_else(|| memchr::memrchr(b'@', text))?;
    let is_path = text[..end].contains(&b'/') && (text[..end].ends_with(b"/") || text[end..].starts_with(b"@sha256:"));
    (!(is_path || has_port && is_host)).then(|| rest.start()..rest.start() + end)
}

/// Credentials in URLs and connection strings, and addresses that are secret as a whole.
fn addresses() -> Vec<SecretRule> {
    let webhooks = r"hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/(?:v\d+/)?webhooks|office\.com/webhook\w*|hooks\.zapier\.com/hooks/catch|ifttt\.com/trigger";
    let parameters = "key|code|ticket|sid|session|jwt|hmac|assertion|code_verifier";
    vec![
        rule(
            UrlPassword,
            Any,
            Place::UrlPassword,
            r#"(\w*):(?://|\\/\\/)([^\s/:"'\[]*):((?:[^\s:]|:[^\s/])*@[^\s:"']*(?::\d+[/?]?)?)"#,
        ),
        rule(UrlPassword, Any, Place::Group, r"%3A%2F%2F[\w.-]*%3A([\w.~%-]+?)%40"),
        rule(UrlPassword, Generated, Place::Group, r"://([\w-]{20,})(?::x-oauth-basic|:)?@"),
        rule(UrlPassword, Any, Place::Group, r#"\w:([^\s"':]+)@(?:tcp|unix)\("#),
        rule(UrlPassword, Any, Place::Group, r#"(?:oracle:\w+:|\bsqlplus +(?:-\w+ +)*)\w+/([^\s"'@]+)@"#),
        rule(Token, Generated, Place::Group, format!(r"[?&](?:amp;)?(?i:{parameters})=([\w.~%+/-]{{16,}})")),
        rule(Token, Any, Place::Group, format!(r"(?:{webhooks})/([\w/@-]{{12,}})")),
        rule(Token, Generated, Place::Group, r"/(?:web)?hooks?/([A-Za-z0-9]{24,})"),
    ]
}

fn headers() -> Vec<SecretRule> {
    let header = |name: &str| format!(r"(?i:{name}){QUOTE}*[ \t]*(?:=>|[:=,])[ \t]*(?:\[\]string\{{|\[)?b?{QUOTE}*");
    let schemes = "(?i:bearer|basic|token|negotiate|ntlm|api-?key|bot|ssws|splunk|oauth|key|sharedkey)";
    let sessions = r"jsessionid|phpsessid|sessionid|connect\.sid|[\w.]+_session";
    vec![
        rule(Authorization, Any, Place::Group, header("authorization") + schemes + r#" +([^\s"'\\,\]]+)"#),
        rule(
            Authorization,
            Generated,
            Place::Group,
            header("authorization") + r#"(?:[\w-]{1,24} +([^\s"'\\,\]]{8,})|([^\s"'\\,\]]{8,}))"#,
        ),
        rule(Authorization, Generated, Place::Group, header("authorization") + r#"([^\s"'\\,\]]{16,})"#),
        rule(Authorization, Any, Place::Group, header("authorization") + r#"Digest .*response=\\*"?(\w+)"#),
        rule(
            Authorization,
            Any,
            Place::Group,
            header("cookie") + r#"([\w.-]+=(?:\\*"[^\s"\\;]+\\*"|[^\r\n"'\\\]])*[^\s"'\\\]]?)"#,
        ),
        rule(Authorization, Generated, Place::Group, r"\b(?i:bearer)(?: +|%20)([\w.~+/-]{12,}=*)"),
        rule(Authorization, Generated, Place::Group, format!(r"\b(?i:{sessions})=([\w.%+/-]{{16,}})")),
    ]
}

/// Commands that take a password in a flag of one letter, or by its position.
fn commands() -> Vec<SecretRule> {
    let after = |command: &str, flag: &str| format!(r"\b(?:{command})\b(?:[^|;&\n]*)? {flag}");
    let argument = |pattern: String| rule(Password, Any, Place::Argument, pattern);
    let logins =
        r"(?:docker|podman|buildah|skopeo|oras|registry|oc|az|cf) login|mongo(?:sh|dump|restore|import|export)?|cqlsh";
    let with_user = r"(?:-[uU]|--(?:proxy-)?user|-a|--auth)[ =]*";
    vec![
        rule(
            Password,
            Any,
            Place::Group,
            after("curl|wget|https?", &format!(r#"{with_user}(?:\\*"[^\s:"]+:([^"]*[^"\\])\\*"|'[^\s:']+:([^']+)')"#)),
        ),
        argument(after("curl|wget|https?", &format!(r#"{with_user}[^\s:"']+:"#))),
        argument(after(r"(?:mysql|mariadb)\w*|7za?", "-p")),
        argument(after(logins, "-p +")),
        argument(r"\bsshpass +-p *".to_owned()),
        argument(after("redis-cli|valkey-cli", "-a +")),
        argument(after(r"sqlcmd|bcp|mosquitto_\w+|ipmitool|unzip|zip", "-P +")),
        argument(after("openssl", "-[kK] +")),
        argument(after(r"smb\w+|rpcclient", r"-U *[^\s%]+%")),
        argument(after(r"ldap\w+", "-w +")),
        argument(after(r"gh secret set", "(?:-b|--body)[ =]+")),
        argument(
            r"-pass(?:in|out)? +pass:|\b(?:requirepass|masterauth) +|\bvault login +|\bhtpasswd +-\w*b\w* +\S+ +\S+ +"
                .to_owned(),
        ),
        argument(r#"--from-literal[= ]["']?[\w.-]+="#.to_owned()),
        rule(
            Password,
            Any,
            Place::Group,
            r"\b(?:PASSWORD|(?i:(?:with|encrypted|login) password|identified (?:with \w+ )?by)) +[EN]?\\*'((?:[^'\n]|'')*[^'\\\n])\\*'",
        ),
        rule(
            Password,
            Any,
            Place::Group,
            r#""[Vv]alue\\*": ?\\*"([^"\\]+)\\*", ?\\*"(?i:name|key)\\*": ?\\*"[\w.-]*(?i:password|secret|token|api_?key)\\*""#,
        ),
        // Any tool's `-p` is a password if the tool was given a user too, and if it is not a port.
        rule(
            Password,
            Unusual,
            Place::Group,
            r#" (?:-[uU]|--user(?:name)?)[ =]+["']?[A-Za-z_][^|;&\n]* -[pP] +["']?(\S*[A-Za-z]\S*[^\s"'])"#,
        ),
        rule(
            Password,
            Generated,
            Place::Group,
            r#" -[pP] +["']?(\S*[A-Za-z]\S*[^\s"'])["']? (?:[^|;&\n]* )?(?:-[uU]|--user(?:name)?)[ =]+["']?[A-Za-z_]"#,
        ),
        rule(
            Password,
            Any,
            Place::Group,
            r#"\becho +(?:-n +)?(?:\\*"([^"]*[^"\\])\\*"|'([^']+)'|([^\s|]+)) *\|[^|\n]*--(?:password-stdin|with-token)"#,
        ),
        rule(
            Password,
            Generated,
            Place::Argument,
            r"\b(?i:api key|(?:access|auth|bearer|session) token|(?:secret|access|license) key|client secret)(?: is| was| set to)?:? +",
        ),
    ]
}

/// What a job tells its CI service to mask.
fn declarations() -> Vec<SecretRule> {
    let pattern =
        r"::add-mask::|##\[add-mask\]|##vso\[task\.(?i:setsecret[^\]]*|setvariable [^\]]*issecret=true[^\]]*)\]";
    vec![rule(Declared, Any, Place::Rest, pattern)]
}
