//! Finds likely secrets in one line. This is best effort: it knows the formats of common secrets and the names of their
//! keys.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::{Regex, RegexBuilder};

use super::secret_rules::{self, SecretRule};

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

/// The lazy DFA of all rules together is slow if it has to clear its cache.
pub(super) const DFA_CACHE_BYTES: usize = 16 << 20;

pub(super) fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .multi_line(true)
        .dfa_size_limit(DFA_CACHE_BYTES)
        .build()
        .expect("a fixed pattern")
}

/// All rules as one expression, which rules out most lines in a single pass.
static ANY_RULE: LazyLock<Regex> = LazyLock::new(|| compile(&secret_rules::any()));
static RULES: LazyLock<Vec<(Regex, SecretRule)>> =
    LazyLock::new(|| secret_rules::all().into_iter().map(|rule| (compile(&rule.pattern), rule)).collect());
static EMAIL: LazyLock<Regex> = LazyLock::new(|| compile(r"\b[\w.+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}\b"));
static IP_LIKE: LazyLock<Regex> = LazyLock::new(|| compile(r"\b\d{1,3}(?:\.\d+){3,}|\b\w{1,4}(?::\w{0,4}){2,}\w"));

pub type SecretMatch = (Range<usize>, SecretKind);

/// Appends the secrets in `line` to `found`. The ranges may overlap.
pub fn find_secrets(line: &[u8], found: &mut Vec<SecretMatch>) {
    if !ANY_RULE.is_match(line) {
        return;
    }
    for (regex, rule) in RULES.iter().filter(|(regex, _)| regex.is_match(line)) {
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
pub(super) fn is_harmless(value: &[u8], is_unquoted: bool) -> bool {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(?i:|0|1|b|u|r|true|false|yes|no|null|nil|none|undefined|unset|via|is|the|to|for|flag|option|required|missing|empty|and|or|if|not)";
        let names = r"\$?[A-Z]+(?:_[A-Z]+)+|[a-z0-9-]+-(?:tls|certs?|creds)|(?:[~.]?/[a-z0-9._-]+){2,}|id=.*|[|>][+-]?|x-oauth-basic";
        compile(&format!(r"^(?:{words}|{names}|[*xX.]+)$|^(?:{MASK}|\$[{{(]|\{{\{{|\*\*\*)|(?i:redacted)"))
    });
    static UNQUOTED: LazyLock<Regex> = LazyLock::new(|| compile(r"^(?:[<{\[(=:]|map\[|[A-Z][A-Za-z]+\{)"));
    ANYWHERE.is_match(value) || (is_unquoted && UNQUOTED.is_match(value))
}

/// Returns whether a value has letters with digits, or is long and has capitals, and is not a path or a name.
pub(super) fn looks_generated(value: &[u8]) -> bool {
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
            found.sort_by_key(|found| (found.0.start, std::cmp::Reverse(found.0.end)));
            found.dedup_by_key(|found| found.0.start);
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
                r#"{"X-Api-Key":["«rye-loaf»"]} secret_key=b'«crumb»' token: Some("«crust»")"#,
                r#"{"body":"{\"password\":\"«a\\\"b»\"}"}"#,
                "<db><password>«two words»</password><user>baker</user></db>",
                r#"<add key="ShopSecret" value="«crumb»" /> <key>Token</key><string>«crust»</string>"#,
                "next=%2Fa%3Ftoken%3D«abc123»%26b user[password]=«crumb»",
                "Uid=baker;Pwd=«cr!umb»;Encrypt=yes",
                "SECRET_KEY_BASE=«crumb» OVEN_KEY=«a1b2c3d4e5f6a7b8c9»",
                "open baker:«crumb»@tcp(db:3306)/shop and jdbc:oracle:thin:baker/«crust»@db",
                "mysql -u baker -p«crumb» shop",
                "docker login -u baker -p «crumb» shop.example",
                "sshpass -p '«crumb»' ssh -p 2222 oven",
                "echo «crumb» | docker login --password-stdin",
                r#"run ["bake", "--api-key", "«crumb»", "--now"]"#,
                "CREATE USER baker IDENTIFIED BY '«crumb»'",
                "machine shop.example login baker password «rye4Life9»",
                "POST /bot12345¦6789:«AA0123456789abcdefghijABCDEFGHIJ012»/send",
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
                "docker run -p 8080:80 --secret id=npmrc,src=.npmrc --password-file /run/phrase mkdir -p out",
                "token_type=Bearer max_tokens=9 private_key=/etc/oven/key.pem password authentication failed",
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
