//! What a browser remembers between visits, in the form of a URL query with a version.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The address of a hosted copy, for links made on a page that teammates cannot reach.
    pub host: String,
}

impl Settings {
    /// What it cannot read is left at its default.
    pub fn parse(stored: &str) -> Self {
        let host = form_urlencoded::parse(stored.as_bytes()).find(|pair| pair.0 == "host");
        Self { host: host.map(|pair| pair.1.into_owned()).unwrap_or_default() }
    }

    pub fn stored(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).append_pair("v", "1").append_pair("host", &self.host).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_settings_open() {
        let settings = Settings { host: "https://logs.example/a&b/".to_owned() };
        assert_eq!(Settings::parse("v=1&host=https%3A%2F%2Flogs.example%2Fa%26b%2F"), settings);
        assert_eq!(Settings::parse(&settings.stored()), settings);
    }
}
