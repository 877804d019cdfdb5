//! The names that public items had in release 0.1. They stay so that programs written against it still compile.

/// Declares a deprecated alias for each renamed struct.
macro_rules! aliases {
    ($($old:ident => $new:ident,)*) => {$(
        #[doc = concat!("The former name of [`", stringify!($new), "`](crate::", stringify!($new), ").")]
        #[deprecated(note = "renamed; its documentation gives the new name")]
        pub type $old = crate::$new;
    )*};
}

aliases! {
    Clock => TimeStats,
    Contrast => RunDiff,
    Digest => FileSummary,
    Moment => TimeSpec,
    Opening => OpenParams,
    Parting => Divergence,
    Reading => ParseOptions,
    Rehearsed => WarmupData,
    Run => StyledText,
    Shared => ShareOutput,
    Window => RowWindow,
}

// Enums are re-exported instead, because `use Place::*` cannot go through a type alias.
#[deprecated(note = "renamed to `Exemption`, `RowTarget`, `ScrollMark`, `ShareFormat` and `ShareScope`")]
#[doc(hidden)]
pub use crate::{
    Exemption as Excuse, RowTarget as Place, ScrollMark as Tick, ShareFormat as Product, ShareScope as Extent,
};

/// The former name of [`format`](crate::format).
#[deprecated(note = "renamed to `format`")]
pub mod wording {
    pub use crate::format::*;
}

impl crate::View {
    /// The former name of [`View::filter_queries`](crate::View::filter_queries).
    #[deprecated(note = "renamed to `filter_queries`")]
    pub fn sieves(&self) -> impl Iterator<Item = (crate::Criterion, &String)> {
        self.filter_queries()
    }
}

impl crate::ParseOptions {
    /// [`ParseOptions::try_set`](crate::ParseOptions::try_set) with the error as text.
    #[deprecated(note = "use `try_set`, which returns a `ParseOptionError`")]
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), &'static str> {
        self.try_set(key, value).map_err(crate::ParseOptionError::advice)
    }
}

impl crate::ShareFormat {
    /// The former name of [`ShareFormat::scope`](crate::ShareFormat::scope).
    #[deprecated(note = "renamed to `scope`")]
    pub fn extent(self) -> Option<crate::ShareScope> {
        self.scope()
    }
}

impl crate::TimeSpec {
    /// The former name of [`TimeSpec::compare`](crate::TimeSpec::compare).
    #[deprecated(note = "renamed to `compare`")]
    pub fn place(self, time: crate::Millis) -> std::cmp::Ordering {
        self.compare(time)
    }
}
