//! The names of months and weekdays, in English and the other main European languages.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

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

/// The month of each abbreviation. It is `None` for one such as French `jui`, which could be June or July.
static MONTH_ABBREVIATIONS: LazyLock<HashMap<&str, Option<u32>>> = LazyLock::new(|| {
    let mut months = HashMap::default();
    for (month, name) in
        (1..).zip(TRANSLATED_MONTHS).flat_map(|(month, all)| all.split(' ').map(move |name| (month, name)))
    {
        for (at, last) in name.char_indices().skip(2) {
            let known = months.entry(&name[..at + last.len_utf8()]).or_insert(Some(month));
            *known = known.filter(|&known| known == month);
        }
    }
    months
});
static WEEKDAY_ABBREVIATIONS: LazyLock<HashSet<&[u8]>> =
    LazyLock::new(|| TRANSLATED_WEEKDAYS.split(' ').map(str::as_bytes).collect());

/// For each first two letters of a month or a weekday, a bit for each third letter.
static THIRD_LETTERS: LazyLock<[[u32; 26]; 26]> = LazyLock::new(|| {
    let lists = MONTHS.iter().chain(&WEEKDAYS).chain(&TRANSLATED_MONTHS).chain([&TRANSLATED_WEEKDAYS]);
    let mut bits = [[0; 26]; 26];
    for [first, second, third] in lists.flat_map(|list| list.split(' ')).filter_map(first_letters) {
        bits[first][second] |= 1 << third;
    }
    bits
});

/// The positions in the alphabet of the first three characters, if they are ASCII letters.
#[inline]
fn first_letters(text: &str) -> Option<[usize; 3]> {
    let &[first, second, third] = text.as_bytes().first_chunk()?;
    let position = |letter: u8| usize::from((letter | 0x20).wrapping_sub(b'a'));
    Some([position(first), position(second), position(third)]).filter(|letters| letters.iter().all(|&at| at < 26))
}

/// Whether `text` starts with three letters that begin no month or weekday, and so with no time.
#[inline]
pub fn starts_with_other_word(text: &str) -> bool {
    first_letters(text).is_some_and(|[first, second, third]| THIRD_LETTERS[first][second] >> third & 1 == 0)
}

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
    number
        .strip_prefix("de ")
        .unwrap_or(number)
        .starts_with(|first: char| first.is_ascii_digit())
        .then_some((word, rest))
}

/// The month that `text` starts with, from 1, and the text after it.
pub fn month(text: &str) -> Option<(u32, &str)> {
    if starts_with_other_word(text) || text.bytes().next()? < b'A' {
        return None;
    }
    english(text, &MONTHS).or_else(|| {
        let (word, rest) = word_before_number(text).filter(|(word, _)| word.len() >= 3)?;
        Some(((*MONTH_ABBREVIATIONS.get(word.to_lowercase().as_str())?)?, rest))
    })
}

/// The text after the English weekday that `text` starts with.
pub fn after_weekday(text: &str) -> Option<&str> {
    text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    english(text, &WEEKDAYS).map(|(_, rest)| rest.trim_start_matches([',', '.', ' ']))
}

/// The text after the abbreviated weekday of another language that `text` starts with.
pub fn after_translated_weekday(text: &str) -> Option<&str> {
    text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let (word, rest) = text.split_at(text.bytes().take(5).position(|byte| b"., ".contains(&byte))?);
    let mut lower = [0; 4];
    lower.iter_mut().zip(word.bytes()).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    WEEKDAY_ABBREVIATIONS.contains(&lower[..word.len()]).then(|| rest.trim_start_matches([',', '.', ' ']))
}
