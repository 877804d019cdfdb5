//! CI systems, whose markers divide a job into stages.

pub mod azure;
pub mod buildkite;
pub mod github;
pub mod gitlab;
pub mod jenkins;
pub mod teamcity;
pub mod travis;

/// Whether a shell command only prepares for the real work, so that it makes a poor title.
fn is_preparation(command: &str) -> bool {
    is_match!(
        command.trim(),
        r"^(?:$|[#{}()\[]|\w+=(?:\S*$|\$\(|[\x22'])|(?:set|export|cd|echo|printf|source|\.|mkdir|if|then|else|fi|for|do|done|trap|shopt|pushd|popd|unset|sudo mkdir)(?:[ ;]|$))"
    )
}
