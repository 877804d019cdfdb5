//! The names of months and weekdays, in English and the other main European languages.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// German, French, Spanish, Italian, Portuguese, Dutch, the Scandinavian languages, Polish and Russian. Locales
/// abbreviate a name to its first three letters or more.
const TRANSLATED_MONTHS: [&str; 12] = [
    "januari jänner janvier enero gennaio janeiro stycznia января январь",
    "februari février fevrier febrero febbraio fevereiro lutego февраля февраль",
    "märz maerz mrz mars marzo março maart mrt marts marca марта",
    "april avril abril aprile kwietnia апреля апрель",
    "maio mayo maggio mei maja мая май",
    "junio juin giugno junho czerwca июня июнь",
    "julio juillet luglio julho lipca июля июль",
    "augustus augusti août aout aoû agosto sierpnia августа",
    "september septembre septiembre settembre setembro września сентября сентябрь",
    "oktober octobre octubre ottobre outubro października октября октябрь",
    "november novembre noviembre novembro listopada ноября ноябрь",
    "dezember décembre decembre diciembre dicembre dezembro desember grudnia декабря декабрь",
];
const TRANSLATED_WEEKDAYS: &str =
    "mo di mi do fr sa so ma wo vr za zo lun mar mer jeu ven sam dim mié jue vie sáb dom gio sab seg ter qua qui sex";

/// Matches one of `names`, whole or by its first three letters, at the start of `text`. Returns its position, from 1.
#[inline]
fn english<'a>(text: &'a str, names: &[&str]) -> Option<(u32, &'a str)> {
    let start = text.as_bytes().first_chunk::<3>()?.map(|letter| letter | 0x20);
    let index = names.iter().position(|name| name.as_bytes().first_chunk() == Some(&start))?;
    let (word, rest) = text.split_at(text.bytes().take(10).take_while(u8::is_ascii_alphabetic).count());
    let is_whole = rest.bytes().next().is_none_or(|next| next.is_ascii());
    (is_whole && (word.len() == 3 || word.eq_ignore_ascii_case(names[index]))).then_some((index as u32 + 1, rest))
}

/// Splits off the first word, if a number follows it as a day or a year would. That rules out most prose quickly.
fn word_before_number(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take(24).position(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())?;
    let (word, rest) = text.split_at(length);
    let number = rest.trim_start_matches(['.', ',', ' ', '-', '/']);
    number.trim_start_matches("de ").starts_with(|first: char| first.is_ascii_digit()).then_some((word, rest))
}

/// The month that `text` starts with, from 1, and the text after it.
pub fn month(text: &str) -> Option<(u32, &str)> {
    english(text, &MONTHS).or_else(|| {
        let (word, rest) = word_before_number(text).filter(|(word, _)| word.chars().count() >= 3)?;
        let word = word.to_lowercase();
        let mut months =
            (1..).zip(TRANSLATED_MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(&word)));
        // French `jui` could be June or July.
        let (month, _) = months.next()?;
        months.next().is_none().then_some((month, rest))
    })
}

/// The text after the English weekday that `text` starts with.
pub fn after_weekday(text: &str) -> Option<&str> {
    english(text, &WEEKDAYS).map(|(_, rest)| rest.trim_start_matches([',', '.', ' ']))
}

/// The text after the abbreviated weekday of another language that `text` starts with.
pub fn after_translated_weekday(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at(text.bytes().take(5).position(|byte| b"., ".contains(&byte))?);
    let is_weekday = word.len() >= 2 && TRANSLATED_WEEKDAYS.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    is_weekday.then(|| rest.trim_start_matches([',', '.', ' ']))
}
