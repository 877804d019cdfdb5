//! The shapes of tokens that are secret wherever they stand. They were checked against gitleaks' list of rules.

use super::SecretKind::{self, CloudKey, Jwt, Password, PrivateKey, Token};

/// Prefixes that nothing else has. Whatever follows one is taken, so that no new layout of a token leaves a part.
const PREFIXES: &str = concat!(
    r"gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|cbt|oas|agent|ft|soat|imt|ffct)-|GR1348941|xox[abcdeoprs][-.]|xapp-\d",
    r"|sha256~|pypi-Ag|dckr_[op]at_|[sr]k_(?:live|test|prod)_|whsec_|hv[sbr]\.|shp(?:at|ca|pa|ss)_|do[opr]_v1_",
    r"|sq0(?:atp|csp)-|lin_api_|ATATT3|ATBB|sntry[su]_|gl(?:sa|c)_|NR(?:AK|II|JS)-|tskey-|AGE-SECRET-KEY-1|GOCSPX-|PMAK-",
    r"|figd_|bkua_|CCIPAT_|dp\.(?:pt|st|sa|ct)\.|ops_eyJ|bedrock-api-key-|CLOJARS_[a-f0-9]{8}|dnkey-|duffel_(?:test|live)_",
    r"|dt0[cs]\d\d\.|FLWSECK(?:_TEST)?-|fio-u-|eyJrIjoi|HRKU-|s-s4t2(?:ud|af)-|pscale_(?:tkn|oauth|pw)_|xkeysib-",
    r"|sm_[aps]at_|shippo_(?:live|test)_|tk-us-|access-(?:sandbox|development|production)-[0-9a-f]{8}|sb_secret_|ZXlKaGJHY2lP",
);
/// Prefixes that names have too. They count at the start of a word, and before a long run of letters and digits.
const SHORT_PREFIXES: &str = "npm_|hf_|gsk_|r8_|sbp_|nfp_|rubygems_|xai-|pul-|AKCp|cmVmd|p8e-|EZ[AT]K|api_org_|ico-|ntn_|pplx-\
                              |pnu_|rdme_|sq[upa]_|tfp_|secret_|EAA[ACM]";
/// Tokens that are known by their whole layout.
const LAYOUTS: &str = concat!(
    r"sk-[\w-]{32,}|SG\.[\w-]{20,}\.[\w-]{20,}|(?:dapi|SK|key-)[0-9a-f]{32}\b|fo1_[\w-]{43}|sgp_\w{40,}|API-[A-Z0-9]{26}\b",
    r"|A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}|pat[A-Za-z0-9]{14}\.[0-9a-f]{64}|LTAI[A-Za-z0-9]{20}\b|4b1d[A-Za-z0-9]{38}\b",
    r"|v1\.0-[0-9a-f]{24}-[0-9a-f]{146}|[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}|[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}",
    r"|[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk|[0-9a-f]{32}-us\d\d?\b|sl\.[\w=.-]{130,}|A{21}[A-Za-z0-9%]{20}%[A-Za-z0-9%]{30,}",
    r"|(?:sc|ext|scauth|authress)_[A-Za-z0-9]{5,30}\.[A-Za-z0-9]{4,6}\.acc[_-][\w.+/=-]{40,}|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
);

/// Regular expressions whose one capture group is the secret.
pub fn shapes() -> Vec<(SecretKind, String)> {
    let rest = r"(?:[\w+/=-]|\.[\w-])";
    let fixed = [
        (PrivateKey, r"PRIVATE KEY(?: BLOCK)?-----(?:\\+[rn]|\s)*([A-Za-z0-9+/=\\ ]{32,}[A-Za-z0-9+/=])"),
        (Jwt, r"(eyJ[\w-]{8,}\.[\w-]*\.[\w.-]*[\w-]|eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.)"),
        (Token, r"\d{8}:(AA[\w-]{30,})"),
        (
            CloudKey,
            r"\b((?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b|AIza[\w-]{35}|ya29\.[\w.-]{20,}|1//0[\w-]{30,})",
        ),
        (CloudKey, r"\b(LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|BQUklWQVRF)[A-Za-z0-9+/=]+)"),
        (CloudKey, r"([\w~.]{0,3}\dQ~[\w~.-]{31,})"),
        (Password, r"(\$(?:2[aby]\$\d\d|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,})"),
    ];
    let tokens = [
        format!(r"((?:{PREFIXES}){rest}{{10,}})"),
        format!(r"\b((?:{SHORT_PREFIXES})[A-Za-z0-9]{{30,}}{rest}*|(?:ABSK|fm[12][ar]?_)[A-Za-z0-9+/]{{60,}}{rest}*)"),
        format!(r"\b({LAYOUTS})"),
    ];
    let fixed = fixed.map(|(kind, pattern)| (kind, pattern.to_owned()));
    fixed.into_iter().chain(tokens.map(|pattern| (Token, pattern))).collect()
}
