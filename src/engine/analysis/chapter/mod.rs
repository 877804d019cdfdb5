//! Finds where something new begins: a program's runs, the chapters in them, and the outline that holds both.
//!
//! [`boundary`] proposes places and scores them with fitted models. [`run`] and [`part`] each keep a consistent set.

// Each module imports only from those listed before it.
pub mod boundary;

pub mod run;

pub mod phase;

pub mod part;

pub mod split;

pub mod outline;
