//! Build and deployment tools.

pub mod ansible;
pub mod buildkit;
pub mod goroutines;
pub mod gradle;
pub mod maven;
pub mod terraform;
