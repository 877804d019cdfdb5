//! What the query being typed could become: a past query, a field's name, or one of its values.

use logpleat_model::{Level, Query, Slots, format};

const MAX_OFFERS: usize = 8;

#[derive(Clone, PartialEq)]
pub struct Offer {
    /// The whole query that taking it gives.
    pub query: String,
    pub label: String,
    pub hint: String,
}

/// `is_asked_for` when the reader has pressed the down arrow, and not merely typed.
pub fn offers(typed: &str, fields: Option<&Slots>, history: &[String], is_asked_for: bool) -> Vec<Offer> {
    let slots = fields.map_or(&[][..], |fields| &fields.slots);
    let last = typed.rsplit([' ', '(']).next().unwrap_or_default().trim_start_matches('-');
    let is_start_of =
        |start: &str, whole: &str| whole.len() > start.len() && whole.to_lowercase().starts_with(&start.to_lowercase());
    let offer = |replaced: &str, with: String, label: &str, hint: String| Offer {
        query: typed[..typed.len() - replaced.len()].to_owned() + &with,
        label: label.to_owned(),
        hint,
    };
    let mut offers: Vec<Offer> = match last.find(['=', '<', '>', '!']).map(|at| last.split_at(at)) {
        Some((key, rest)) => {
            let start = rest.trim_start_matches(['=', '<', '>', '!']);
            let levels = Level::ALL.iter().filter(|_| key == "level").map(|level| (level.name(), String::new()));
            let values = slots.iter().filter(|slot| slot.key == key).flat_map(|slot| &slot.top);
            let values =
                levels.chain(values.map(|(value, count)| (value.as_str(), format!("×{}", format::number(*count)))));
            let spelled = |value: &str| {
                if value.contains([' ', '"', '(', ')', '*']) { Query::for_text(value) } else { value.to_owned() }
            };
            let fitting =
                values.filter(|(value, _)| is_start_of(start.trim_start_matches('"'), value) && !value.ends_with('…'));
            fitting.map(|(value, hint)| offer(start, spelled(value), value, hint)).collect()
        }
        None if last.len() >= 2 || (is_asked_for && !typed.is_empty()) => {
            let keys = slots.iter().map(|slot| (slot.key.as_str(), "=")).chain([("level", ">="), ("time", ">=")]);
            keys.filter(|(key, _)| is_start_of(last, &format!("{key}=")))
                .map(|(key, sign)| offer(last, format!("{key}{sign}"), key, "field".to_owned()))
                .collect()
        }
        None => Vec::new(),
    };
    let past = history.iter().filter(|query| is_asked_for && is_start_of(typed, query));
    offers.extend(past.map(|query| offer(typed, query.clone(), query, "earlier".to_owned())));
    offers.truncate(MAX_OFFERS);
    offers
}
