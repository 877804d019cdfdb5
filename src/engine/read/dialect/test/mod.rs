//! Test runners and their reports.

pub mod cargo;
pub mod ctest;
pub mod dotnet;
pub mod ginkgo_v1;
pub mod ginkgo_v2;
pub mod go;
pub mod jest;
pub mod junit;
pub mod nextest;
pub mod numbered;
pub mod pytest;
pub mod results_page;
pub mod surefire;
pub mod unittest;
