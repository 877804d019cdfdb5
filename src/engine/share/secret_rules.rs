//! The rules that recognise a secret in one line: by its own shape, or by the key, flag or header before it.

use super::secrets::SecretKind::{self, Authorization, CloudKey, Jwt, Password, PrivateKey, Token, UrlPassword};

pub struct SecretRule {
    pub kind: SecretKind,
    /// A regular expression whose one capture group is the secret.
    pub pattern: String,
    /// Whether the value must look machine-generated, because the pattern also matches prose such as `no token:
    /// timeout`.
    pub needs_generated_value: bool,
}

/// A quote, perhaps inside a string that is itself quoted.
const QUOTE: &str = r#"(?:\\*["']|&quot;)"#;
/// A value with no quotes around it.
const BARE: &str = r#"([^\s"'\\&;,]+)"#;
/// A command's argument that is not another flag.
const ARGUMENT: &str = r#"(?:\\*["'])?([^\s"'\\-][^\s"'\\]*)"#;

const KEY_OWNERS: &str = "api|app|application|access|account|secret|private|priv|license|signing|encryption|master|auth|\
                          client|consumer|subscription|session|shared|deploy|ssh|admin|service|hmac|storage|\
                          integration|write|functions|certificate";

/// The end of a name that always holds a secret.
pub fn secret_name() -> String {
    format!(
        r"(?i:pass(?:word|wd|phrase|code)|(?:[_.-]|store|key|require|db)pass|[_.-]pwd?|(?:bind|root)pw|secret|token|credentials?|(?:{KEY_OWNERS})[_-]?key|key-data|dockerconfigjson)"
    )
}

fn always(kind: SecretKind, pattern: impl Into<String>) -> SecretRule {
    SecretRule { kind, pattern: pattern.into(), needs_generated_value: false }
}

fn if_generated(kind: SecretKind, pattern: impl Into<String>) -> SecretRule {
    SecretRule { needs_generated_value: true, ..always(kind, pattern) }
}

pub fn all() -> Vec<SecretRule> {
    [shapes(), addresses(), headers(), keys(), commands()].into_iter().flatten().collect()
}

/// All rules as one expression.
pub fn any() -> String {
    all().into_iter().map(|rule| rule.pattern).collect::<Vec<_>>().join("|")
}

fn shapes() -> Vec<SecretRule> {
    let prefixes = r"gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|cbt|oas|agent|ft|soat)-|xox[abcdeprs]-|xapp-\d|sha256~|pypi-Ag|dckr_pat_|[sr]k_(?:live|test)_|whsec_|hv[sbr]\.|shp(?:at|ca|pa|ss)_|do[opr]_v1_|sq0(?:atp|csp)-|lin_api_|ATATT3|sntry[su]_|gl(?:sa|c)_|NRAK-|tskey-|AGE-SECRET-KEY-1|GOCSPX-|PMAK-|figd_|bkua_|CCIPAT_|dp\.[sp]t\.|\.atlasv1\.";
    vec![
        always(PrivateKey, r"PRIVATE KEY(?: BLOCK)?-----(?:\\+[rn]|\s)*([A-Za-z0-9+/=\\ ]{32,}[A-Za-z0-9+/=])"),
        always(Jwt, r"(eyJ[\w-]{8,}\.[\w-]*\.[\w.-]*[\w-]|eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.)"),
        always(Token, format!(r"((?:{prefixes})[\w-]{{16,}})")),
        always(
            Token,
            r"\b((?:npm_|hf_|gsk_|r8_|sbp_|nfp_|rubygems_|xai-|pul-|AKCp)[A-Za-z0-9]{30,}|sk-[\w-]{32,}|SG\.[\w-]{20,}\.[\w-]{20,}|(?:dapi|SK)[0-9a-f]{32}\b)",
        ),
        always(Token, r"\d{8}:(AA[\w-]{30,})"),
        always(
            CloudKey,
            r"\b((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|ya29\.[\w.-]{20,}|1//0[\w-]{30,}|LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|BQUklWQVRF)[A-Za-z0-9+/=]+)",
        ),
        always(CloudKey, r"(\dQ~[\w~.-]{31,})"),
        always(Password, r"(\$(?:2[aby]\$\d\d|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,})"),
    ]
}

/// Credentials in URLs and connection strings, and addresses that are secret as a whole.
fn addresses() -> Vec<SecretRule> {
    vec![
        always(UrlPassword, r#":(?://|\\/\\/)[^\s/:"']*:([^\s/"']+)@"#),
        // A password with a slash in it is told from a port and a path by its first characters.
        if_generated(UrlPassword, r#"://[\w.-]+:(\d*[A-Za-z+][\w+=]*/[\w+/=]*)@"#),
        always(UrlPassword, r"%3A%2F%2F[\w.-]*%3A([\w.~-]+)%40"),
        if_generated(UrlPassword, r"://([\w-]{20,})(?::x-oauth-basic|:)?@"),
        always(UrlPassword, r#"\w:([^\s"':]+)@(?:tcp|unix)\("#),
        always(UrlPassword, r#"(?:oracle:\w+:|\bsqlplus +(?:-\w+ +)*)\w+/([^\s"'@]+)@"#),
        if_generated(
            Token,
            r"[?&](?:amp;)?(?i:key|code|ticket|sid|session|jwt|hmac|assertion|code_verifier)=([\w.~%+/-]{16,})",
        ),
        always(
            Token,
            r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/(?:v\d+/)?webhooks|office\.com/webhook\w*|hooks\.zapier\.com/hooks/catch|ifttt\.com/trigger)/([\w/@-]{12,})",
        ),
        if_generated(Token, r"/(?:web)?hooks?/([A-Za-z0-9]{24,})"),
    ]
}

fn headers() -> Vec<SecretRule> {
    let header = |name: &str| format!(r"(?i:{name}){QUOTE}?[ \t]*(?:=>|[:=,])[ \t]*(?:\[\]string\{{|\[)?b?{QUOTE}?");
    let schemes = "(?i:bearer|basic|token|negotiate|ntlm|api-?key|bot|ssws|splunk|oauth|key|sharedkey)";
    vec![
        always(Authorization, header("authorization") + schemes + r#" +([^\s"'\\,\]]+)"#),
        if_generated(Authorization, header("authorization") + r#"([^\s"'\\,\]]{8,})"#),
        always(Authorization, header("authorization") + r#"Digest .*response=\\*"?(\w+)"#),
        always(Authorization, header("cookie") + r#"([\w.-]+=[^\r\n"'\\\]]*[^\s"'\\\]])"#),
        if_generated(Authorization, r"\b(?i:bearer)(?: +|%20)([\w.~+/-]{12,}=*)"),
        if_generated(
            Authorization,
            r"\b(?i:jsessionid|phpsessid|sessionid|connect\.sid|[\w.]+_session)=([\w.%+/-]{16,})",
        ),
    ]
}

/// The value of a key with a secret's name, in each syntax.
fn keys() -> Vec<SecretRule> {
    let name = format!(r"{}(?i:[_-]?(?:base|base64|b64|value|hex|hash|string|plain|text|\d+))?", secret_name());
    let key = format!(r"(?:{name}|\b(?i:auth|sig|psk|otp)|\bpass|(?i:signature|_auth|_pat|_creds))");
    let separator = format!(r"\]?{QUOTE}?\]?[ \t]*(?:=>|:=|[:=])[ \t]*");
    let keyed = |value: &str| format!(r"{key}{separator}(?:(?:\[\]string\{{|\[ ?|\w+\()?[bur]?){value}");
    let between = format!(r"(?:{QUOTE}?,? ?{QUOTE}?(?i:(?:parameter)?value){separator}|</\w+>\s*<(?:value|string)>)");
    vec![
        always(Password, keyed(r#""((?:[^"\\\n]|\\.)+)""#)),
        always(Password, keyed(r#"\\"((?:[^"\\\n]|\\\\\\"|\\\\[^"])+)\\""#)),
        always(Password, keyed(r#"\\+["']([^"'\\\n]+)\\"#)),
        always(Password, keyed(r"'([^'\n]+)'")),
        always(Password, keyed(r"(?:`|&quot;)([^`&\n]+)[`&]")),
        always(Password, format!(r"{key}(?:\]|%5D)?(?:=|\\u003[dD]){BARE}")),
        always(Password, format!(r"{name}(?:%22)?%3[ADad](?:%22)?((?:[\w.~+-]|%2[BbFf5]|%3[Dd])+)")),
        always(Password, r#"(?:\b[Pp]wd|; ?PWD)=([^\s"'\\;,/{][^\s"'\\;]*)"#),
        always(Password, r"(?i:password|pwd)=\{([^}\n]+)\};"),
        // A generated password may hold the signs that end another value.
        always(Password, r#"(?i:pass(?:word|wd|phrase))(?:: +| = )([^\s"'\\]+)[ \t\r]*$"#),
        always(Password, r#"(?:PASS(?:WORD|WD|PHRASE)?|SECRET)=([^\s"'\\]+)[ \t\r]*$"#),
        if_generated(Password, format!(r"{key}{separator}\[?{BARE}")),
        if_generated(
            Password,
            format!(
                r"(?:\b(?i:pwd)|[A-Z]_KEY|(?:SECRET|TOKEN|PASSWORD|KEY)_(?:PROD|DEV|TEST|STAG|LIVE|OLD|NEW)\w*){separator}{QUOTE}?([\w+/=.~-]{{16,}})"
            ),
        ),
        if_generated(
            Password,
            r#"(?i:pass(?:word|wd|phrase)|api[ _]?key|(?:access|auth) token|secret key)(?: is| was| set to)?:? +["']?([^\s"'\\,;]{8,})"#,
        ),
        always(Password, format!(r#"<[\w:.-]*{name}(?: [^<>\n]*[^<>/\n])?>(?:<!\[CDATA\[)?([^<\]\n]+)[<\]]"#)),
        always(Password, format!(r#"{name}{between}{QUOTE}?([^\s"'\\,<]+)"#)),
        always(Password, format!(r#"\({QUOTE}[\w.-]*{name}{QUOTE}, ?b?{QUOTE}([^"'\\\n]+){QUOTE}\)"#)),
        always(
            Password,
            r"\b(?:PASSWORD|(?i:(?:with|encrypted|login) password|identified (?:with \w+ )?by)) +[EN]?\\*'([^'\\\n]+)\\*'",
        ),
    ]
}

/// Flags, and the commands that take a password in a flag of one letter.
fn commands() -> Vec<SecretRule> {
    let flag = format!(r#"(?:^|[\s"'\[])--?[\w.-]*{}"#, secret_name());
    let after = |command: &str, flag: &str| format!(r"\b(?:{command})\b(?:[^|;&\n]*)? {flag}");
    vec![
        always(Password, format!(r"{flag}(?: +|{QUOTE}, ?{QUOTE}){ARGUMENT}")),
        always(Password, format!(r#"{flag} +["']([^"'\n]+)["']"#)),
        always(
            Password,
            after("curl|wget|https?", r#"(?:-[uU]|--(?:proxy-)?user|-a|--auth)[ =]*["']?[^\s:"']+:([^\s"'\\]+)"#),
        ),
        always(Password, after(r"(?:mysql|mariadb)\w*|7za?|sshpass", r#"-p["']?([^\s"'\\]+)"#)),
        always(
            Password,
            after(
                r"(?:docker|podman|buildah|skopeo|oras|registry|oc|az|cf) login|mongo(?:sh|dump|restore|import|export)?|cqlsh",
                &format!("-p +{ARGUMENT}"),
            ),
        ),
        always(Password, format!(r"\bsshpass +-p +{ARGUMENT}")),
        always(Password, after("redis-cli|valkey-cli", &format!("-a +{ARGUMENT}"))),
        always(Password, after(r"sqlcmd|bcp|mosquitto_\w+|ipmitool|unzip|zip", &format!("-P +{ARGUMENT}"))),
        always(Password, after(r"ldap\w+", &format!("-w +{ARGUMENT}"))),
        always(
            Password,
            format!(r"(?:-pass(?:in|out)? +pass:|\b(?:requirepass|masterauth) +|\bvault login +){ARGUMENT}"),
        ),
        always(Password, format!(r"\becho +(?:-n +)?{ARGUMENT}{QUOTE}? *\|[^|\n]*--(?:password-stdin|with-token)")),
    ]
}
