//! Which rows a bundle's files make: folders, and logs with their rotated parts.

use std::{cmp::Reverse, collections::BTreeSet};

use logpleat_model::{Member, MemberState, SortOn};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub path: String,
    pub label: String,
    pub depth: usize,
    pub is_folder: bool,
    /// Those in a folder, or the parts of a log, oldest first.
    pub members: Vec<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Narrowing {
    /// A part of the path.
    pub name: String,
    pub is_troubled_first: bool,
    pub closed: BTreeSet<String>,
}

pub fn nodes(members: &[Member], narrowing: &Narrowing, is_searched: bool) -> Vec<Node> {
    let member = |at: &u32| &members[*at as usize];
    let mut order: Vec<u32> = (0..members.len() as u32).filter(|at| member(at).state != MemberState::Archive).collect();
    order.sort_on(|at| {
        let (log, age) = member(at).rotation();
        (natural(if member(at).may_be_log() { log } else { &member(at).path }), age)
    });
    let is_same_log = |one: &u32, next: &u32| {
        [one, next].iter().all(|at| member(at).may_be_log())
            && member(one).rotation().0 == member(next).rotation().0
            && member(one).rotation().1 != member(next).rotation().1
    };
    let path = |parts: &[u32]| if parts.len() > 1 { member(&parts[0]).rotation().0 } else { &member(&parts[0]).path };
    let (mut logs, name): (Vec<&[u32]>, _) =
        (order.chunk_by(is_same_log).collect(), narrowing.name.trim().to_lowercase());
    let shared = shared_folders(logs.iter().map(|parts| path(parts)));
    logs.retain(|parts| {
        path(parts).to_lowercase().contains(&name) && (!is_searched || parts.iter().any(|at| member(at).hits > Some(0)))
    });
    let leaf = |parts: &[u32], from: usize, depth| Node {
        path: path(parts).to_owned(),
        label: path(parts)[from..].to_owned(),
        depth,
        is_folder: false,
        members: parts.to_vec(),
    };
    if narrowing.is_troubled_first {
        logs.sort_on(|parts| Reverse(parts.iter().map(|at| member(at).trouble()).max()));
        return logs.into_iter().map(|parts| leaf(parts, shared, 0)).collect();
    }
    let mut nodes = Vec::new();
    // What is left to list, last first: logs, how much of their paths is listed, and their depth.
    let mut waiting = vec![(&logs[..], shared, 0)];
    while let Some((logs, from, depth)) = waiting.pop() {
        let Some(first) = logs.first() else { continue };
        let folder = path(first)[from..].find('/').map(|slash| &path(first)[..=from + slash]);
        let (inside, after) = logs.split_at(
            folder.map_or(1, |folder| logs.iter().take_while(|parts| path(parts).starts_with(folder)).count()),
        );
        waiting.push((after, from, depth));
        if inside.len() == 1 {
            nodes.push(leaf(first, from, depth));
            continue;
        }
        // Folders that hold only each other make one row.
        let folder = &path(first)[..shared_folders(inside.iter().map(|parts| path(parts)))];
        nodes.push(Node {
            path: folder.to_owned(),
            label: folder[from..].to_owned(),
            depth,
            is_folder: true,
            members: inside.concat(),
        });
        waiting.extend((!narrowing.closed.contains(folder)).then_some((inside, folder.len(), depth + 1)));
    }
    nodes
}

/// The length of the folders that all the paths start with.
fn shared_folders<'a>(mut paths: impl Iterator<Item = &'a str>) -> usize {
    let first = paths.next().unwrap_or_default().as_bytes();
    let alike = paths.map(|path| path.bytes().zip(first).take_while(|(one, other)| one == *other).count()).min();
    first[..alike.unwrap_or(first.len())].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)
}

/// A key that puts `9_test` before `10_post`.
fn natural(path: &str) -> Vec<u8> {
    let runs = path.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    runs.flat_map(|run| {
        run[0].is_ascii_digit().then_some([b'0', run.len() as u8]).into_iter().flatten().chain(run.iter().copied())
    })
    .collect()
}
