//! What a browser remembers between visits, in the form of a URL query with a version.

/// The user's preferences, which the browser stores.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The address of a hosted copy, for links made on a page that teammates cannot reach.
    pub host: String,
    /// Past queries, most recent first.
    pub history: Vec<String>,
    /// The width of the side panel in pixels, if the user has resized it.
    pub side_width: Option<u32>,
    /// The height of the details panel in pixels, if the user has resized it.
    pub detail_height: Option<u32>,
}

impl Settings {
    /// Decodes the output of [`Settings::stored`]. A missing or invalid setting keeps its default.
    pub fn parse(stored: &str) -> Self {
        let mut settings = Self::default();
        for (key, value) in form_urlencoded::parse(stored.as_bytes()) {
            match &*key {
                "host" => settings.host = value.into_owned(),
                "query" => settings.history.push(value.into_owned()),
                "side" => settings.side_width = value.parse().ok().or(settings.side_width),
                "detail" => settings.detail_height = value.parse().ok().or(settings.detail_height),
                _ => {}
            }
        }
        settings
    }

    /// Encodes the settings as a URL query.
    pub fn stored(&self) -> String {
        let sizes = [("side", self.side_width), ("detail", self.detail_height)];
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("v", "1"), ("host", &self.host)])
            .extend_pairs(self.history.iter().map(|query| ("query", query)))
            .extend_pairs(sizes.into_iter().filter_map(|(key, size)| Some((key, size?.to_string()))))
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_settings_open() {
        let host = "https://logs.example/a&b/".to_owned();
        let settings = Settings {
            host,
            history: vec!["a=1".to_owned(), "b".to_owned()],
            side_width: Some(300),
            detail_height: Some(90),
        };
        assert_eq!(
            Settings::parse("v=1&host=https%3A%2F%2Flogs.example%2Fa%26b%2F&query=a%3D1&query=b&side=300&detail=90"),
            settings
        );
        assert_eq!(Settings::parse(&settings.stored()), settings);
    }
}
