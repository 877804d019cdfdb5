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
    Tick => ScrollMark,
    Window => RowWindow,
}

// Enums are re-exported instead, because `use Place::*` cannot go through a type alias.
#[deprecated(note = "renamed to `Exemption`, `RowTarget`, `ShareFormat` and `ShareScope`")]
#[doc(hidden)]
pub use crate::{Exemption as Excuse, RowTarget as Place, ShareFormat as Product, ShareScope as Extent};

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
