//! Looks words up in a list. A list is one string of lower-case words with spaces between.

/// Whether `word` is in `list`, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    let Some(first) = word.bytes().next().map(|first| first.to_ascii_lowercase()) else { return false };
    let list = list.as_bytes();
    memchr::memchr_iter(first, list).any(|at| {
        list.get(at + word.len()).is_none_or(|&after| after == b' ')
            && (at == 0 || list[at - 1] == b' ')
            && list[at..]
                .get(..word.len())
                .is_some_and(|known| known.eq_ignore_ascii_case(word.as_bytes()) && !known.contains(&b' '))
    })
}

/// Whether a key's numbers name things, so that their median or sum would mean nothing.
pub fn is_identifier_key(key: &str) -> bool {
    key_ends_in(key, "id id2 id3 pid ppid tid uid gid thread process port line code status errno version")
}

/// Whether a key's last word is in `list`, as in `pod.phase`, `job_state` or `taskID`.
pub fn key_ends_in(key: &str, list: &str) -> bool {
    let Some(end) = key.bytes().last().map(|end| end.to_ascii_lowercase()) else { return false };
    list.split_ascii_whitespace().filter(|name| name.as_bytes().last() == Some(&end)).any(|name| {
        let Some((before, last)) = key.len().checked_sub(name.len()).and_then(|at| key.split_at_checked(at)) else {
            return false;
        };
        last.eq_ignore_ascii_case(name)
            && (!before.ends_with(char::is_alphabetic) || last.starts_with(char::is_uppercase))
    })
}
