//! CI systems, whose markers divide a job into stages.

pub mod azure;
pub mod buildkite;
pub mod github;
pub mod gitlab;
pub mod jenkins;
pub mod teamcity;
pub mod travis;
