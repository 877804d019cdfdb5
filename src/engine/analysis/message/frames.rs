//! Tells the stack frames of libraries from those of the program.

/// Whether a frame lies in a language's runtime, in a widely used framework, or in a folder of installed packages.
pub fn is_library_frame(text: &str) -> bool {
    is_match!(
        text,
        r#"(?x)(?:site|dist)-packages | [/\\][Ll]ib(?:64)?[/\\]python | \\Python\d*\\[Ll]ib\\ | <frozen\ | node_modules | \bnode:[a-z]
        | [(\ ]internal/ | /gems/ | /lib/ruby/ | <internal: | [/\\]vendor[/\\] | \{main\} | /pkg/mod/ | /go/src/[a-z]+/[\w/]+\.go | /rustc/ | \.cargo/registry
        | ^\s*(?:\#011)?at\ (?:\S*/)?(?:java|javax|jakarta|jdk|sun|com\.sun|kotlin|kotlinx|scala|groovy|android|com\.android|dalvik|reactor|System|Microsoft)\.
        | ^\s*(?:\#011)?at\ (?:\S*/)?(?:org\.(?:springframework|apache|hibernate|junit|eclipse|gradle|jboss|codehaus|postgresql)|io\.(?:netty|undertow|grpc)|com\.(?:google|fasterxml|zaxxer|mysql))\.
        | ^\s*(?:created\ by\ )?(?:runtime[./]|testing\.|reflect\.|sync\.|net/http\.|panic\(|go\.uber\.org/zap|github\.com/go-logr/)
        | ^\s*\d+:\s+(?:0x\w+\ -\ )?<?(?:std|core|alloc|tokio)::|rust_begin_unwind|__rust
        | ^\s*\.\.\.\ \d+ | ^\s*---\ End\ of | <anonymous>\)$"#
    )
}
