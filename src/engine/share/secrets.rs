//! Finds likely secrets in one line. This is best effort: it knows the formats of common secrets and the names of their
//! keys.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    PrivateKey,
    Jwt,
    Token,
    CloudKey,
    UrlPassword,
    Authorization,
    Password,
    Email,
    IpAddress,
    Custom,
}

impl SecretKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::PrivateKey => "private key",
            Self::Jwt => "JWT",
            Self::Token => "token",
            Self::CloudKey => "cloud key",
            Self::UrlPassword => "password in a URL",
            Self::Authorization => "authorization",
            Self::Password => "password or key",
            Self::Email => "e-mail address",
            Self::IpAddress => "IP address",
            Self::Custom => "your pattern",
        }
    }
}

/// The prefix of every placeholder.
pub const MASK: &str = "MASKED";

const SECRET_KEY: &str = r"(?i:pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd|secret|token|credentials?|(?:api|access|account|secret|private|license|signing|encryption|master|auth)[_-]?key|key-data|\bauth|(?-i:\bpass)|\bsig|signature)";
/// A quote, perhaps inside a string that is itself quoted.
const QUOTE: &str = r#"\\*["']"#;

struct SecretRule {
    kind: SecretKind,
    /// A regular expression whose one capture group is the secret.
    pattern: String,
    /// Whether the value must look machine-generated, because the pattern also matches prose such as `no token:
    /// timeout`.
    needs_generated_value: bool,
}

fn rules() -> Vec<SecretRule> {
    let always = |kind: SecretKind, pattern: &str| SecretRule {
        kind,
        pattern: pattern.to_owned(),
        needs_generated_value: false,
    };
    let if_generated =
        |kind: SecretKind, pattern: &str| SecretRule { needs_generated_value: true, ..always(kind, pattern) };
    let keyed = |value: &str| format!(r"{SECRET_KEY}(?:{QUOTE})?[ \t]*(?:=>|[:=])[ \t]*{value}");
    let header = |name: &str| format!(r"(?i:{name})(?:{QUOTE})?[ \t]*[:=][ \t]*(?:\[\]string\{{|\[)?(?:{QUOTE})?");
    vec![
        always(
            SecretKind::PrivateKey,
            r"PRIVATE KEY(?: BLOCK)?-----(?:\\+[rn]|\s)*([A-Za-z0-9+/=\\ ]{32,}[A-Za-z0-9+/=])",
        ),
        always(SecretKind::Jwt, r"(eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)"),
        always(
            SecretKind::Token,
            r"((?:gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|cbt)-|xox[abeprs]-|sha256~|pypi-AgE|dckr_pat_|[sr]k_(?:live|test)_|hvs\.)[\w-]{16,}|\b(?:npm_|hf_)[A-Za-z0-9]{30,}|\bsk-[\w-]{32,}|\bSG\.[\w-]{20,}\.[\w-]{20,})",
        ),
        always(SecretKind::Token, r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})"),
        always(
            SecretKind::CloudKey,
            r"\b((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|ya29\.[\w.-]{20,}|LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|BQUklWQVRF)[A-Za-z0-9+/=]+)",
        ),
        always(SecretKind::UrlPassword, r#"://[^\s/:@"']*:([^\s/"']+)@"#),
        if_generated(SecretKind::UrlPassword, r"://([\w-]{20,})@"),
        always(
            SecretKind::Authorization,
            &(header("authorization") + r#"(?i:bearer|basic|token|negotiate|apikey) +([^\s"'\\,\]]+)"#),
        ),
        if_generated(SecretKind::Authorization, &(header("authorization") + r#"([^\s"'\\,\]]{8,})"#)),
        always(SecretKind::Authorization, &(header("cookie") + r#"([\w.-]+=[^\r"'\\\]]*[^\s"'\\\]])"#)),
        if_generated(SecretKind::Authorization, r"\b(?i:bearer) +([\w.~+/-]{12,}=*)"),
        always(SecretKind::Password, &keyed(r#""((?:[^"\\]|\\.)+)""#)),
        always(SecretKind::Password, &keyed(r#"\\+"([^"\\]+)\\"#)),
        always(SecretKind::Password, &keyed(r"'([^']+)'")),
        always(SecretKind::Password, &format!(r#"{SECRET_KEY}=([^\s"'\\&;,]+)"#)),
        always(SecretKind::Password, r#"(?i:pass(?:word|wd|phrase))(?:: +| = )([^\s"'\\]+)\s*$"#),
        if_generated(SecretKind::Password, &keyed(r#"([^\s"'\\&;,]+)"#)),
        always(SecretKind::Password, r#"--(?:[\w-]+-)?(?:password|token|secret|api-key) +["']?([^\s"'\\-][^\s"'\\]*)"#),
        always(SecretKind::Password, r#"\bcurl\b[^|;]* (?:-u|--user) +["']?[^\s:"']+:([^\s"'\\]+)"#),
        always(
            SecretKind::Password,
            &format!(
                r#"(?i:pass(?:word|wd)|secret|token|_key)(?:{QUOTE})?, ?(?:{QUOTE})?[Vv]alue(?:{QUOTE})?: ?(?:{QUOTE})?([^\s"'\\,]+)"#
            ),
        ),
    ]
}

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("a fixed pattern")
}

struct CompiledRules {
    /// All rules as one expression, which rules out most lines in a single pass.
    any: Regex,
    each: Vec<(SecretRule, Regex)>,
}

static SECRETS: LazyLock<CompiledRules> = LazyLock::new(|| {
    let any = compile(&rules().into_iter().map(|rule| rule.pattern).collect::<Vec<_>>().join("|"));
    let with_regex = |rule: SecretRule| {
        let regex = compile(&rule.pattern);
        (rule, regex)
    };
    CompiledRules { any, each: rules().into_iter().map(with_regex).collect() }
});

static EMAIL: LazyLock<Regex> = LazyLock::new(|| compile(r"\b[\w.+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}\b"));
static IP_LIKE: LazyLock<Regex> = LazyLock::new(|| compile(r"\b\d{1,3}(?:\.\d+){3,}|\b\w{1,4}(?::\w{0,4}){2,}\w"));

pub type SecretMatch = (Range<usize>, SecretKind);

/// Appends the secrets in `line` to `found`. The ranges may overlap.
pub fn find_secrets(line: &[u8], found: &mut Vec<SecretMatch>) {
    if !SECRETS.any.is_match(line) {
        return;
    }
    for (rule, regex) in &SECRETS.each {
        for value in regex.captures_iter(line).filter_map(|groups| groups.get(1)) {
            let is_unquoted = !line[..value.start()].ends_with(b"\"") && !line[..value.start()].ends_with(b"'");
            let text = if is_unquoted { trim_closing_brackets(value.as_bytes()) } else { value.as_bytes() };
            if !is_harmless(text, is_unquoted) && (!rule.needs_generated_value || looks_generated(text)) {
                found.push((value.start()..value.start() + text.len(), rule.kind));
            }
        }
    }
}

/// Removes unmatched closing brackets, such as the one at the end of `{Token:abc}`.
fn trim_closing_brackets(mut value: &[u8]) -> &[u8] {
    while let [rest @ .., last] = value
        && [b"()", b"[]", b"{}"].iter().any(|pair| *last == pair[1] && !rest.contains(&pair[0]))
    {
        value = rest;
    }
    value
}

/// Returns whether a value is an ordinary word such as `null`, a placeholder, or the name of where a secret is kept.
fn is_harmless(value: &[u8], is_unquoted: bool) -> bool {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(?i:|0|1|true|false|yes|no|null|nil|none|undefined|unset|via|is|the|to|for|flag|option)";
        let names = r"\$?[A-Z]+(?:_[A-Z]+)+|[a-z0-9-]+-(?:tls|certs?|creds)";
        compile(&format!(r"^(?:{words}|{names}|[*xX.]+)$|^(?:{MASK}|\$[{{(]|\{{\{{|\*\*\*)|(?i:redacted)"))
    });
    static UNQUOTED: LazyLock<Regex> = LazyLock::new(|| compile(r"^(?:[<{\[(=:]|map\[|[A-Z][A-Za-z]+\{)"));
    ANYWHERE.is_match(value) || (is_unquoted && UNQUOTED.is_match(value))
}

/// Returns whether a value has letters with digits, or is long and has capitals, and is not a path or a name.
fn looks_generated(value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let is_name = !has(u8::is_ascii_uppercase)
        && value
            .split(|byte| b"-/_.".contains(byte))
            .filter(|part| part.len() > 2 && part.iter().all(u8::is_ascii_lowercase))
            .count()
            > 1;
    let is_mixed = has(u8::is_ascii_digit) || (value.len() >= 20 && has(u8::is_ascii_uppercase));
    value.len() >= 6 && has(u8::is_ascii_alphabetic) && is_mixed && !is_name
}

pub fn find_emails(line: &[u8], found: &mut Vec<SecretMatch>) {
    let is_unit = |text: &[u8]| text.ends_with(b".service") || text.starts_with(b"git@");
    found.extend(
        EMAIL
            .find_iter(line)
            .filter(|email| !is_unit(email.as_bytes()))
            .map(|email| (email.range(), SecretKind::Email)),
    );
}

/// Appends the IP addresses in `line` to `found`. Loopback and unspecified addresses identify nobody, and are skipped.
pub fn find_ip_addresses(line: &[u8], found: &mut Vec<SecretMatch>) {
    let mut at = 0;
    while let Some(candidate) = IP_LIKE.find_at(line, at) {
        let text = String::from_utf8_lossy(candidate.as_bytes());
        let address = if text.contains(char::is_numeric) { text.parse::<std::net::IpAddr>().ok() } else { None };
        let is_whole = !line.get(candidate.end()).is_some_and(u8::is_ascii_alphanumeric);
        if address.is_some_and(|address| is_whole && !address.is_loopback() && !address.is_unspecified()) {
            found.push((candidate.range(), SecretKind::IpAddress));
        }
        // An IPv4 address may begin in the last group of what looked like IPv6.
        let ends_in_dot = line.get(candidate.end()) == Some(&b'.');
        at = match text.rfind(':') {
            Some(colon) if ends_in_dot => candidate.start() + colon + 1,
            _ => candidate.end(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line has its secret between « and », or has none.
    fn check(find: fn(&[u8], &mut Vec<SecretMatch>), lines: &[&str]) {
        for marked in lines {
            let (line, mut found) = (marked.replace(['«', '»', '¦'], ""), Vec::new());
            find(line.as_bytes(), &mut found);
            let mut values: Vec<&str> = found.iter().map(|found| &line[found.0.clone()]).collect();
            values.dedup();
            let expected: Vec<String> =
                marked.split(['«', '»']).skip(1).step_by(2).map(|value| value.replace('¦', "")).collect();
            assert_eq!(values, expected, "{line}");
        }
    }

    // The ¦ keeps secret scanners from taking these made-up values for real ones.
    #[test]
    fn secrets_are_found_by_shape_and_by_key() {
        check(
            find_secrets,
            &[
                "sent «eyJ¦hbGciOiJub25lIn0.eyJzdWIiOiJiIn0.c2ln» on",
                "using «gh¦p_0123456789abcdefghijABCDEFGHIJ012345».",
                "id «AK¦IAABCDEFGHIJKLMNOP» in use",
                "dial postgres://baker:«p@ss:1»@db:5432/shop failed",
                "> Authorization: Basic «YmFrZXI6cnll»",
                r#"Header{"Authorization":[]string{"Bearer «abc.def»"}}"#,
                "Cookie: «sid=7f3a; theme=dark»",
                r#"{"db_password":"«two \" words»","user":"baker"}"#,
                r#"body="{\"apiKey\": \"«rye-loaf»\"}""#,
                "AWS_SECRET_ACCESS_KEY=«abc/DEF+123» make",
                "GET /x?access_token=«opensesame»&page=2",
                "{User:baker Password:«rye4Life»}",
                "  password: «sourdough»",
                "login --password «sourdough» --quiet",
                "curl -s -u baker:«sourdough» shop.example",
                "{Name:DB_PASSWORD,Value:«sourdough»,}",
                r"-----BEGIN PRIVATE¦ KEY-----\n«AAAAB3NzaC1yc2EAAAADAQABAAABAQC7\nvb8x==\n»-----END",
            ],
        );
    }

    #[test]
    fn mentions_of_secrets_are_not_secrets() {
        check(
            find_secrets,
            &[
                "failed to refresh token: connection refused",
                "secretName=db-creds tokens=512 PWD=/srv bypass=1 pass=true",
                "mounted secret: kube-system/default-token-x7k2p",
                r#"token: *** password="" api_key=${KEY} secret=<nil> "token":null Secret:&Source{"#,
                "password=MASKED-1 token=[REDACTED]",
                r#"CI_TOKEN=$JOB_TOKEN token=Token{7f3a "peerSecret": "oven-peer-tls" lex::token::Kind2 --password via"#,
                "  server-password: DEPLOY_PASSWORD",
                "https://shop.example:8443/a@b --- PASS: TestOven2 (0.01s)",
            ],
        );
    }

    #[test]
    fn addresses_are_distinguished_from_lookalikes() {
        check(find_emails, &["to «a.b+c@shop.example», not git@host.example or oven@2.service"]);
        check(
            find_ip_addresses,
            &[
                "from «10.0.0.7»:80 to [«2001:db8::7»]:443 and ::ffff:«192.0.2.1».",
                "v 1.2.3.4.5 at 10:20:30 on 127.0.0.1, 999.1.1.1, aa:bb:cc:dd:ee:01, a::b",
            ],
        );
    }
}
