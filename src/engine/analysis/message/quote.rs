//! Shortens the log's text for a sentence or a title. Paths and packages go first, and the clause that gives the reason last.

use super::{Grade, Gravity};

/// A longer path is shortened even where there is room.
const LONG_PATH_CHARS: usize = 48;
const MAX_CLAUSES: usize = 200;
/// A clause gives a reason if it is a failure with this share of the gravest one's probability, and of this least one.
const NEARLY: f32 = 0.6;
const MIN_REASON: f32 = 0.2;

/// At most `most` characters, with `…` wherever something is left out.
pub fn shorten(text: &str, most: usize) -> String {
    let fits = |text: &str| text.chars().count() <= most;
    // A comma is left at the end of a message that fields followed.
    let text = text.trim_end().trim_end_matches(',').replace(['“', '”'], "\"");
    let words: Vec<&str> = text.split_whitespace().filter(|word| !is_rule(word)).collect();
    let with_each = |shorten: fn(&str) -> String| words.iter().copied().map(shorten).collect::<Vec<_>>().join(" ");
    let mild =
        with_each(|word| if word.chars().count() > LONG_PATH_CHARS { shorten_path(word, 2) } else { word.to_owned() });
    if fits(&mild) {
        return mild;
    }
    let text = with_each(|word| shorten_path(&without_query(&without_package(word)), 1));
    if fits(&text) { text } else { around_reason(&text, most) }
}

/// A row of signs that only draws a line.
fn is_rule(word: &str) -> bool {
    word.len() >= 4
        && ["=", "_", "-", "━", "⎯"].iter().any(|sign| word.trim_matches(|found| sign.contains(found)).is_empty())
}

/// Keeps a class's own name, from a word such as `org.bakery.oven.ColdException:`.
fn without_package(word: &str) -> String {
    match groups!(word, r"^(\W*)(?:[a-z][a-z\d_]*\.){3,}([A-Z][a-z][^/\\]*)$") {
        Some([opening, class]) => format!("{opening}…{class}"),
        None => word.to_owned(),
    }
}

/// Drops the parameters of an address, if it has several.
fn without_query(word: &str) -> String {
    match groups!(word, r#"^([^?]*/[^?]*\?)[^&]+=[^&]*&.*?(["'`)\]>,:;.]*)$"#) {
        Some([address, closing]) => format!("{address}…{closing}"),
        None => word.to_owned(),
    }
}

/// Keeps the last `kept` parts of a path, the host of an address, and a call or key that the path is given to.
fn shorten_path(word: &str, kept: usize) -> String {
    let first_part = word.split(['/', '\\']).next().unwrap_or(word);
    let opening = first_part
        .rmatch_indices(['"', '\'', '`', '(', '[', '<', '‘', '='])
        .next()
        .map_or(0, |(at, sign)| at + sign.len());
    let host_end = word.find("://").and_then(|scheme| Some(scheme + 4 + word[scheme + 3..].find('/')?));
    let start = host_end.unwrap_or(opening);
    let path = word[start..].trim_end_matches(['/', '\\']);
    // A backslash before a quote is an escape.
    let mut separators = path.rmatch_indices(['/', '\\']).filter(|(at, _)| !path[at + 1..].starts_with(['"', '\'']));
    match separators.nth(kept - 1) {
        Some((cut, _)) if separators.next().is_some() && cut > 3 => {
            format!("{}…{}", &word[..start], &word[start + cut..])
        }
        _ => word.to_owned(),
    }
}

/// Keeps the start of a message, and as much as fits from the clause that gives the reason.
fn around_reason(text: &str, most: usize) -> String {
    let is_break = |&(at, _): &(usize, &str)| text[..at].ends_with([':', '.', ';', ',', '-']);
    let starts: Vec<usize> = [0]
        .into_iter()
        .chain(text.match_indices(' ').filter(is_break).map(|(at, _)| at + 1))
        .take(MAX_CLAUSES)
        .collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let weigh = |(&start, end): (&usize, usize)| (Gravity::of(&text[start..end]).at_least(Grade::Failure), start, end);
    let clauses: Vec<(f32, usize, usize)> = starts.iter().zip(ends).map(weigh).collect();
    // A wrapper comes before the cause that it quotes, so the last clause that is nearly the gravest is the reason.
    let gravest = clauses.iter().map(|clause| clause.0).fold(MIN_REASON, f32::max);
    let reason = clauses.iter().rfind(|clause| clause.0 >= gravest * NEARLY);
    let Some(&(_, start, _)) = reason.filter(|clause| clause.1 > 0 && text[..clause.2].chars().count() + 2 > most)
    else {
        return head(text, most);
    };
    let opening = text[..starts[1]].trim_end();
    let opening = if opening.chars().count() > most / 3 { head(opening, most / 3) } else { format!("{opening} …") };
    let room = most.saturating_sub(opening.chars().count() + 1);
    // The clauses just before the reason are kept too, if all fits from there.
    let fits = |&&from: &&usize| from <= start && text[from..].chars().count() <= room;
    let from = *starts[1..].iter().find(fits).unwrap_or(&start);
    if from == starts[1] && text[..from].chars().count() <= most / 2 {
        return head(text, most);
    }
    let rest = &text[from..];
    format!("{opening} {}", if rest.chars().count() > room { head(rest, room) } else { rest.to_owned() })
}

/// The start of a text, cut between words if it can be.
fn head(text: &str, most: usize) -> String {
    let end = text.char_indices().nth(most.saturating_sub(2)).map_or(text.len(), |(end, _)| end);
    match text[..end].rfind(' ').filter(|&space| space * 2 > end) {
        Some(space) => format!("{} …", &text[..space]),
        None => format!("{}…", &text[..end]),
    }
}

#[cfg(test)]
mod tests {
    use super::shorten;

    #[test]
    fn paths_are_shortened_before_the_message() {
        let error = "/srv/bakery/ovens/north/src/heat.c:4:9: error: 'gas' undeclared";
        assert_eq!(shorten(error, 80), error);
        assert_eq!(shorten(error, 45), "…/heat.c:4:9: error: 'gas' undeclared");
        assert_eq!(
            shorten("GET https://mill.example/sacks/rye/fine.tgz refused", 48),
            "GET https://mill.example/…/fine.tgz refused"
        );
    }

    #[test]
    fn a_path_keeps_the_call_or_key_before_it() {
        assert_eq!(shorten("no Oven.heat(Lbakery/oven/gas/Flame;I)V", 30), "no Oven.heat(…/Flame;I)V");
        assert_eq!(shorten("bad recipe=/srv/bakery/rye/loaf.toml", 30), "bad recipe=…/loaf.toml");
    }

    #[test]
    fn packages_and_parameters_are_dropped_only_to_make_room() {
        let error = "org.bakery.oven.gas.ColdException: GET \"/heat?oven=4&gas=on&probe=top\": timed out";
        assert_eq!(shorten(error, 90), error);
        assert_eq!(shorten(error, 60), "…ColdException: GET \"/heat?…\": timed out");
    }

    #[test]
    fn a_message_loses_its_end_and_a_chain_loses_whole_errors() {
        assert_eq!(shorten("the oven did not reach the heat that rye needs", 30), "the oven did not reach the …");
        assert_eq!(
            shorten("OvenException: cannot light the gas in the north oven", 40),
            "OvenException: cannot light the gas …"
        );
        let chain = "cannot bake: order 4 needs flour from the mill: dial mill: connection refused";
        assert_eq!(shorten(chain, 50), "cannot bake: … dial mill: connection refused");
    }
}
