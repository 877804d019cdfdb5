//! Arranges a bundle's files into rows: folders, and logs with their rotated parts.

use std::cmp::Reverse;

use logpleat_model::{Member, MemberState, SortOn};

use crate::state::ListFilter;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileNode {
    pub path: String,
    pub label: String,
    pub depth: usize,
    pub is_folder: bool,
    /// The members in a folder, or the rotated parts of a log, oldest first.
    pub members: Vec<u32>,
}

/// Returns the rows in display order. With `is_searched`, logs without a search hit are left out.
pub fn nodes(members: &[Member], list_filter: &ListFilter, is_searched: bool) -> Vec<FileNode> {
    let member = |at: &u32| &members[*at as usize];
    let unrotated: Vec<(String, (bool, i64))> = members.iter().map(Member::unrotated).collect();
    let rotation = |at: &u32| (unrotated[*at as usize].0.as_str(), unrotated[*at as usize].1);
    let mut order: Vec<u32> = (0..members.len() as u32).filter(|at| member(at).state != MemberState::Archive).collect();
    order.sort_on(|at| {
        let (log, age) = rotation(at);
        (natural_sort_key(if member(at).may_be_log() { log } else { &member(at).path }), age)
    });
    let is_same_log = |one: &u32, next: &u32| {
        [one, next].iter().all(|at| member(at).may_be_log())
            && rotation(one).0 == rotation(next).0
            && rotation(one).1 != rotation(next).1
    };
    let path = |parts: &[u32]| if parts.len() > 1 { rotation(&parts[0]).0 } else { &member(&parts[0]).path };
    let (mut logs, name): (Vec<&[u32]>, _) =
        (order.chunk_by(is_same_log).collect(), list_filter.name.trim().to_lowercase());
    let shared = shared_prefix_len(logs.iter().map(|parts| path(parts)));
    logs.retain(|parts| {
        // What could not be read may hold a match, so it stays listed.
        let is_incomplete = |at: &u32| {
            matches!(member(at).state, MemberState::Faulty(_))
                || member(at).summary().is_some_and(|file| file.truncation_reason.is_some())
        };
        path(parts).to_lowercase().contains(&name)
            && (!is_searched || parts.iter().any(|at| member(at).hits > Some(0) || is_incomplete(at)))
    });
    let leaf = |parts: &[u32], from: usize, depth| FileNode {
        path: path(parts).to_owned(),
        label: path(parts)[from..].to_owned(),
        depth,
        is_folder: false,
        members: parts.to_vec(),
    };
    let with_parts = |node: FileNode| {
        let (from, depth) = (node.path.len() - node.label.len(), node.depth + 1);
        let is_apart = node.members.len() > 1 && list_filter.taken_apart.contains(&node.path);
        let parts: Vec<FileNode> =
            node.members.chunks(1).filter(|_| is_apart).map(|part| leaf(part, from, depth)).collect();
        [node].into_iter().chain(parts)
    };
    let is_configuration = |parts: &mut &[u32]| parts.iter().all(|at| member(at).is_configuration());
    let configuration: Vec<&[u32]> = logs.extract_if(.., is_configuration).collect();
    let is_open =
        is_searched || !name.is_empty() || logs.is_empty() || !list_filter.closed.contains(ListFilter::CONFIGURATION);
    let heading = FileNode {
        path: ListFilter::CONFIGURATION.to_owned(),
        label: ListFilter::CONFIGURATION.to_owned(),
        depth: 0,
        is_folder: true,
        members: configuration.concat(),
    };
    let set_apart = (!configuration.is_empty())
        .then_some(heading)
        .into_iter()
        .chain(configuration.iter().filter(|_| is_open).map(|parts| leaf(parts, shared, 1)));
    if list_filter.sorts_by_problems {
        logs.sort_on(|parts| Reverse(parts.iter().map(|at| member(at).trouble()).max()));
        return logs.into_iter().flat_map(|parts| with_parts(leaf(parts, shared, 0))).chain(set_apart).collect();
    }
    let mut nodes = Vec::new();
    // A stack of the logs still to list, each group with the length of its listed prefix and with its depth.
    let mut waiting = vec![(&logs[..], shared, 0)];
    while let Some((logs, from, depth)) = waiting.pop() {
        let Some(first) = logs.first() else { continue };
        let folder = path(first)[from..].find('/').map(|slash| &path(first)[..=from + slash]);
        let (inside, after) = logs.split_at(
            folder.map_or(1, |folder| logs.iter().take_while(|parts| path(parts).starts_with(folder)).count()),
        );
        waiting.push((after, from, depth));
        if inside.len() == 1 {
            nodes.extend(with_parts(leaf(first, from, depth)));
            continue;
        }
        // A chain of folders with one child each becomes one row.
        let folder = &path(first)[..shared_prefix_len(inside.iter().map(|parts| path(parts)))];
        nodes.push(FileNode {
            path: folder.to_owned(),
            label: folder[from..].to_owned(),
            depth,
            is_folder: true,
            members: inside.concat(),
        });
        if !list_filter.closed.contains(folder) {
            waiting.push((inside, folder.len(), depth + 1));
        }
    }
    nodes.extend(set_apart);
    nodes
}

/// The length in bytes of the folder prefix that all the paths share.
fn shared_prefix_len<'a>(mut paths: impl Iterator<Item = &'a str>) -> usize {
    let first = paths.next().unwrap_or_default().as_bytes();
    let alike = paths.map(|path| path.bytes().zip(first).take_while(|(one, other)| one == *other).count()).min();
    first[..alike.unwrap_or(first.len())].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)
}

/// A key that puts `9_test` before `10_post`.
fn natural_sort_key(path: &str) -> Vec<u8> {
    let runs = path.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    runs.flat_map(|run| {
        run[0].is_ascii_digit().then_some([b'0', run.len() as u8]).into_iter().flatten().chain(run.iter().copied())
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_data::member;

    const PATHS: [&str; 5] =
        ["run/pods/a/10_post.log", "run/pods/a/9_test.log", "run/till.log", "run/till.log.1", "run/api.json"];

    fn rows(list_filter: &ListFilter) -> Vec<String> {
        let row = |node: &FileNode| format!("{}{} {:?}", "  ".repeat(node.depth), node.label, node.members);
        nodes(&PATHS.map(member), &ListFilter { sorts_by_problems: false, ..list_filter.clone() }, false)
            .iter()
            .map(row)
            .collect()
    }

    #[test]
    fn files_are_grouped_by_folder_and_rotation_in_natural_order() {
        assert_eq!(
            rows(&ListFilter::default()),
            ["api.json [4]", "pods/a/ [1, 0]", "  9_test.log [1]", "  10_post.log [0]", "till.log [3, 2]"]
        );
    }

    #[test]
    fn a_closed_folder_hides_its_files() {
        let list_filter = ListFilter { closed: ["run/pods/a/".to_owned()].into(), ..ListFilter::default() };
        assert_eq!(rows(&list_filter), ["api.json [4]", "pods/a/ [1, 0]", "till.log [3, 2]"]);
    }

    #[test]
    fn a_rotated_log_can_be_taken_apart() {
        let list_filter = ListFilter { taken_apart: ["run/till.log".to_owned()].into(), ..ListFilter::default() };
        assert_eq!(rows(&list_filter)[4..], ["till.log [3, 2]", "  till.log.1 [3]", "  till.log [2]"]);
    }

    #[test]
    fn the_name_filter_ignores_case() {
        assert_eq!(rows(&ListFilter { name: " POST".to_owned(), ..ListFilter::default() }), ["pods/a/10_post.log [0]"]);
    }
}
