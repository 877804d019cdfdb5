//! Finds where something new begins: a program's runs, the phases in them, and the outline that holds both.

// Each module imports only from those listed before it.
pub mod run;

pub mod phase;

pub mod outline;
