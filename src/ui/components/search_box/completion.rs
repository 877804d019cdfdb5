//! Completes the query being typed, with a past query, a field's name, or one of a field's values.

use logpleat_model::{Level, Pipeline, Query, Slot, Slots, format};

const MAX_COMPLETIONS: usize = 8;

#[derive(Clone, PartialEq)]
pub struct Completion {
    /// The whole query after this completion is accepted.
    pub query: String,
    pub label: String,
    pub hint: String,
}

/// The words that may come after `before` in a pipeline, each with a hint.
fn stage_words(before: &str, slots: &[Slot]) -> Vec<(String, &'static str)> {
    let stage = before.rsplit('|').next().unwrap_or_default().trim();
    let fixed = |words: &[&str], hint| words.iter().map(|word| ((*word).to_owned(), hint)).collect::<Vec<_>>();
    let keys = |after: &str| slots.iter().map(|slot| (Query::for_key(&slot.key) + after, "field")).collect::<Vec<_>>();
    let measures =
        fixed(&["count", "p95(", "mean(", "max(", "min(", "sum(", "distinct(", "p50(", "p99(", "share"], "measure");
    match stage {
        "" if Pipeline::split(before.trim_end_matches([' ', '|'])).1.is_some() => fixed(&["top 10", "sort "], "stage"),
        "" => [fixed(&["count by ", "chart "], "stage"), measures].concat(),
        _ if stage.ends_with('(') => keys(")"),
        _ if stage.ends_with(" by") || (stage.contains(" by ") && stage.ends_with(',')) => {
            [keys(""), fixed(&["level", "$pattern"], "field")].concat()
        }
        "chart" => [keys(""), measures].concat(),
        _ if stage.ends_with(',') => measures,
        _ if !stage.contains(" by ") && before.ends_with(' ') && Pipeline::parse(stage).is_ok() => {
            fixed(&["by "], "group")
        }
        _ => Vec::new(),
    }
}

/// `is_explicit` is true if the user pressed the down arrow. Past queries are listed only then.
pub fn completions(typed: &str, fields: Option<&Slots>, history: &[String], is_explicit: bool) -> Vec<Completion> {
    let slots = fields.map_or(&[][..], |fields| &fields.slots);
    let last = typed.rsplit([' ', '(']).next().unwrap_or_default().trim_start_matches('-');
    let is_start_of =
        |start: &str, whole: &str| whole.len() > start.len() && whole.to_lowercase().starts_with(&start.to_lowercase());
    let completion = |replaced: &str, with: String, label: &str, hint: String| Completion {
        query: typed[..typed.len() - replaced.len()].to_owned() + &with,
        label: label.to_owned(),
        hint,
    };
    let stage =
        typed.rsplit_once('|').filter(|(query, _)| query.is_empty() || query.ends_with(' ')).map(|(_, stage)| stage);
    let mut completions: Vec<Completion> = match last.find(['=', '<', '>', '!']).map(|at| last.split_at(at)) {
        _ if stage.is_some() => {
            let start = typed.rsplit([' ', '(', ',', '|']).next().unwrap_or_default();
            let words = stage_words(&typed[..typed.len() - start.len()], slots)
                .into_iter()
                .filter(|(word, _)| is_start_of(start, word));
            words.map(|(word, hint)| completion(start, word.clone(), word.trim_end(), hint.to_owned())).collect()
        }
        Some((key, rest)) => {
            let start = rest.trim_start_matches(['=', '<', '>', '!']);
            let levels = if key == "level" { &Level::ALL[..] } else { &[] };
            let levels = levels.iter().map(|level| (level.name(), String::new()));
            let values = slots.iter().filter(|slot| slot.key == key).flat_map(|slot| &slot.top);
            let values =
                levels.chain(values.map(|(value, count)| (value.as_str(), format!("×{}", format::number(*count)))));
            let quoted = |value: &str| {
                if value.contains([' ', '"', '(', ')', '*']) { Query::for_text(value) } else { value.to_owned() }
            };
            let matching =
                values.filter(|(value, _)| is_start_of(start.trim_start_matches('"'), value) && !value.ends_with('…'));
            matching.map(|(value, hint)| completion(start, quoted(value), value, hint)).collect()
        }
        None if last.len() >= 2 || (is_explicit && !typed.is_empty()) => {
            let keys = slots.iter().map(|slot| (slot.key.as_str(), "=")).chain([("level", ">="), ("time", ">=")]);
            keys.filter(|(key, _)| is_start_of(last, &format!("{key}=")))
                .map(|(key, sign)| completion(last, format!("{key}{sign}"), key, "field".to_owned()))
                .collect()
        }
        None => Vec::new(),
    };
    let past = history.iter().filter(|query| is_explicit && is_start_of(typed, query));
    completions.extend(past.map(|query| completion(typed, query.clone(), query, "earlier".to_owned())));
    completions.truncate(MAX_COMPLETIONS);
    completions
}

#[cfg(test)]
mod tests {
    use logpleat_model::Slot;

    use super::*;

    fn complete(typed: &str, is_explicit: bool) -> Vec<String> {
        let top = ["web-1", "web 2", "web-with-a-long…"].map(|value| (value.to_owned(), 1)).into();
        let pod = Slot {
            key: "pod".to_owned(),
            label: "pod".to_owned(),
            lines: 3,
            distinct: 3,
            has_more: false,
            top,
            spread: None,
        };
        let fields = Slots { slots: vec![pod], ..Slots::default() };
        let found = completions(typed, Some(&fields), &["power cut".to_owned()], is_explicit);
        found.into_iter().map(|completion| completion.query).collect()
    }

    #[test]
    fn the_last_word_completes_to_a_field_from_two_characters_on() {
        assert_eq!(complete("oven -po", false), ["oven -pod="]);
        assert!(complete("oven p", false).is_empty());
    }

    #[test]
    fn values_are_quoted_when_needed_and_left_out_when_cut() {
        assert_eq!(complete("pod=w", false), ["pod=web-1", "pod=\"web 2\""]);
        assert_eq!(complete("level>=w", false), ["level>=warn"]);
    }

    #[test]
    fn past_queries_are_listed_only_on_request() {
        assert_eq!(complete("po", false), ["pod="]);
        assert_eq!(complete("po", true), ["pod=", "power cut"]);
    }
}
