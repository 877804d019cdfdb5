//! The reasons why a command fails. Each is one line for the user.

use std::{fmt::Display, io};

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    /// The input's name and the cause.
    #[error("cannot read {0}. {1}")]
    Read(String, String),
    #[error("cannot share {0}. {1}")]
    Share(String, String),
    #[error("cannot show the viewer. {0}")]
    Viewer(String),
    #[error("cannot write the output: {0}")]
    Write(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

impl CliError {
    /// Returns a function for `map_err`.
    pub fn reading<E: Display>(name: &str) -> impl Fn(E) -> Self {
        move |cause| Self::Read(name.to_owned(), cause.to_string())
    }

    /// Returns a function for `map_err`.
    pub fn sharing<E: Display>(name: &str) -> impl Fn(E) -> Self {
        move |cause| Self::Share(name.to_owned(), cause.to_string())
    }
}
