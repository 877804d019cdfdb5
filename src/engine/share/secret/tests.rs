use super::*;
use crate::tests::sharing::masked;

/// Each line has its secret between « and », or has none.
fn check(find: fn(&[u8], &mut Vec<SecretMatch>), lines: &[&str]) {
    let mut misses = Vec::new();
    for marked in lines {
        let (line, mut found) = (marked.replace(['«', '»', '¦'], ""), Vec::new());
        find(line.as_bytes(), &mut found);
        found.sort_by_key(|found| (found.0.start, std::cmp::Reverse(found.0.end)));
        found.dedup_by_key(|found| found.0.start);
        let mut values: Vec<&str> = found.iter().map(|found| &line[found.0.clone()]).collect();
        values.dedup();
        let expected: Vec<String> =
            marked.split(['«', '»']).skip(1).step_by(2).map(|value| value.replace('¦', "")).collect();
        misses.extend((values != expected).then(|| format!("{marked} gave {values:?}")));
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

// The ¦ keeps secret scanners from taking these made-up values for real ones.
#[test]
fn secrets_are_found_by_shape_and_by_key() {
    check(
        find_secrets,
        &[
            "sent «eyJ¦hbGciOiJub25lIn0.eyJzdWIiOiJiIn0.c2ln» on",
            "using «gh¦p_0123456789abcdefghijABCDEFGHIJ012345».",
            "“the mill refused password=«rye4Life»”: twice",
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
fn a_value_ends_where_its_syntax_says() {
    check(
        find_secrets,
        &[
            "dial user=baker password=«r&y;e,4\"L(f» host=oven",
            "GET /a?password=«ry,e4»&crumb=1 and (password=«rye4»), {password=«ry}e4», user=baker}",
            "Server=oven;Password=«two rye loaves»;Encrypt=yes",
            "Server=oven;PWD={«ry;e4»};Encrypt=yes",
            "  password: «two rye loaves» # for the oven",
            "2024-03-01T10:00:00Z OVEN_PASSWORD=«two rye loaves»",
            "PGPASSWORD=«rye4Life» psql -h oven",
            "login user: baker, password: «admin», host: oven",
            r#"{"msg":"env:\nOVEN_PASS=«ry e4»\nHOME=/srv","password":«80412277»,"ovenPwd":"«TWO_RYE_LOAVES»"}"#,
            r#"{"apiKeys":["«rye4Life»", "«crumb9Crust»"],"passwords":[]}"#,
            r#"{"key":"oven.password","value":{"stringValue":"«crumb»"}}"#,
            r#"a,"{""password"":""«ry,e4»""}",b"#,
            r#"{"a":"{\"b\":\"{\\\"password\\\":\\\"«ry\\\\\\\"e4»\\\"}\"}"}"#,
            r"password: '«it''s rye»' and PASSWORD='«it'\''s rye»' make",
            r#"{"password":"«cut short, and never clo»"#,
            "OVEN_TOKEN\t«rye4Life9Crust»",
            "with token=«Oven a1b2c3d4e5f6a7b8c9» now",
            r#"{"secrets":{"oven":"«a1b2c3d4e5f6a7b8c9»","keyId":"b1b2c3d4e5f6a7b8c9"},"apiKey":«804122771923»}"#,
            "dial postgres://baker:«12/y#e@4»@db:5432/shop?by=a@b.example",
            "Authorization: OvenKey «rye4Life9»",
            "OVEN_TOKEN_NORTH=«a1b2c3d4e5f6a7b8c9»",
            "oven config set north.secret_key «rye4Life9Crust»",
            "bake -u baker -p «rye4Life» rye.zip",
            "##vso[task.setvariable variable=a;issecret=true]«two rye loaves»",
            "echo \"::add-mask::«rye»\"",
            "push «gl¦c_a1b2c3d4e5+f6a7b8c9/d0e1f2a3b4c5d6e7=».",
        ],
    );
}

#[test]
fn other_lines_say_what_is_secret() {
    let logs = [
        "password: |\n  «crumb»\n\n  «two loaves»\nuser: baker\n",
        "- name: DB_PASSWORD\n  value: \"«two words»\"\n- name: MODE\n  value: fan\n",
        "OVEN_SECRET=\"«rye4»\n«Life»\"\nready\n",
        "api_keys:\n- «rye4Life»\n- «crumb9Crust»\nsecret:\n  secretName: oven-2\n",
        "\"apiKeys\": [\n  \"«rye4Life»\"\n],\n\"mode\": \"fan\"\n",
        "apiVersion: v1\ndata:\n  url: «b3Zlbg==»\nkind: Secret\n---\ndata:\n  url: ZmFu\nkind: ConfigMap\n",
        "{\"data\":{\"url\":\"«b3Zlbg==»\"},\"kind\":\"Secret\"}\n",
        " user  | password\n-------+---------\n admin | «admin»\n(1 row)\n",
        "time,message,password\n2024-03-01T10:00:00Z,admin,«admin»\n2024-03-01T10:00:01Z,\"two\nlines\",\"«a,b»\"\n",
        "#Fields: date time cs-uri-stem cs(Cookie)\n2024-03-01 10:00:00 /rye «sid=7f3a»\n",
        "2024-03-01T10:00:00Z stderr P with pass\n2024-03-01T10:00:01Z stdout F ok\n\
         2024-03-01T10:00:02Z stderr P word=«ry»\n2024-03-01T10:00:03Z stderr F «e4Life» now\n",
        "{\"log\":\"token=«rye4Life» and «rye4»\",\"stream\":\"stdout\",\"time\":\"2024-03-01T10:00:00Z\"}\n\
         {\"log\":\"«Life» again\\n\",\"stream\":\"stdout\",\"time\":\"2024-03-01T10:00:00Z\"}\n",
        "{\"time\":\"2024-03-01T10:00:00Z\",\"msg\":\"hi\",\"password\":\"«rye»\n«4Life»\",\"level\":\"info\"}\n",
        "a -----BEGIN PRIVATE¦ KEY-----\n\na «QUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJD»\nb GET /health 200\n\
         a «QUJD»\na -----END PRIVATE KEY-----\n",
    ];
    let placeholder = regex::Regex::new("MASKED-[0-9]+").unwrap();
    for marked in logs {
        let expected: Vec<&str> = marked.split(['«', '»']).step_by(2).collect();
        let text = masked(&marked.replace(['«', '»', '¦'], ""), Default::default());
        let text = placeholder.replace_all(&text, "§");
        assert_eq!(text, expected.join("§").replace('¦', ""));
    }
}

#[test]
fn only_a_value_that_could_be_a_secret_is_masked_elsewhere() {
    let is_masked_elsewhere = |value: &str| {
        !masked(&format!("password={value}\nsaw {value}\n"), Default::default()).ends_with(&format!("saw {value}\n"))
    };
    for ordinary in
        ["503", "2024", "0.512", "1709287200", "2024-03-01", "WARN", "postgres", "connection refused", "30s"]
    {
        assert!(!is_masked_elsewhere(ordinary), "{ordinary}");
    }
    for secret in ["sourdough", "admin123", "804122", "r4e!", "two rye loaves"] {
        assert!(is_masked_elsewhere(secret), "{secret}");
    }
    assert!(
        masked("password=804122\n10:00:00.804122 took 1804122\n", Default::default())
            .ends_with(".804122 took 1804122\n")
    );
}

#[test]
fn mentions_of_secrets_are_not_secrets() {
    check(
        find_secrets,
        &[
            "failed to refresh token: connection refused",
            "secretName=db-creds tokens=512 PWD=/srv -v $(pwd):/work bypass=1 pass=true",
            "mounted secret: kube-system/default-token-x7k2p",
            r#"token: *** password="" api_key=${KEY} secret=<nil> "token":null Secret:&Source{"#,
            "password=MASKED-1 token=[REDACTED]",
            r#"CI_TOKEN=$JOB_TOKEN token=Token{7f3a "peerSecret": "oven-peer-tls" lex::token::Kind2 --password via"#,
            "docker run -p 8080:80 --secret id=npmrc,src=.npmrc --password-file /run/phrase mkdir -p out",
            "token_type=Bearer max_tokens=9 private_key=/etc/oven/key.pem password authentication failed",
            "  server-password: DEPLOY_PASSWORD",
            "ms_per_token=503 next_token=2024 eos_token=end time_to_first_token=0.512 could not check password: timeout",
            r#"password = self.password, token = get_token(user) msg="Enter password:" user=baker"#,
            "installing passwd  x86_64 libsecret-1-0:amd64 oven-auth==0.7.3 oven-token 1.6.3-5.fc42 sig=0x806c1",
            "  password = (sensitive value)",
            "token: the server has closed the connection",
            "docker://registry:5000/oven@sha256:7f3a at a.TokenFilter.java:41 cache_key=a1b2c3d4e5f6a7b8c9",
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
