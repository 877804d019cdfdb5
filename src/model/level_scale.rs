//! The scales of levels that loggers write as numbers.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// What the numbers in a log's level field mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum LevelScale {
    /// 0 is an emergency, 3 an error and 7 debug. GELF and the journal use it too.
    Syslog,
    /// -1 is debug, 0 info and 2 an error.
    Zap,
    /// 0 is debug, 1 info and 3 an error. Nextcloud and Application Insights use it too.
    Zerolog,
    /// -4 is debug, 0 info and 8 an error.
    Slog,
    /// 0 is trace, 2 info and 4 an error. Serilog uses it too.
    Dotnet,
    /// 1 is critical, 2 an error and 4 info.
    Windows,
    /// 20 is debug, 30 info and 50 an error. bunyan uses it too.
    Pino,
    /// 10 is debug, 20 info and 40 an error.
    Python,
    /// 5 is debug, 9 info and 17 an error.
    OpenTelemetry,
}

impl LevelScale {
    /// Every scale, in the order of the page's menu.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Returns the scale with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|scale| scale.name() == name)
    }

    /// The scale's name in links and in the command's options.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
