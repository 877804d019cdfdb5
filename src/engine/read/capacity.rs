//! Decides what a full table keeps: the grave, the frequent and the late. Every cap that could hide an incident asks here.

use logpleat_model::LineNo;

/// An entry's claim to a place.
#[derive(Clone, Copy)]
pub struct Claim {
    pub gravity: u8,
    /// How often it occurs, or how long it lasted.
    pub weight: u64,
    /// Its last line.
    pub last: LineNo,
}

type OrderKey = fn(&Claim) -> (u64, LineNo);

/// Says for each entry whether it is among the `room` that stay.
///
/// Four orders take turns, so that no kind of entry crowds out the others: the gravest from the end of the log, the
/// gravest from its start, the weightiest, and the latest.
pub fn choose(claims: &[Claim], room: usize) -> Vec<bool> {
    if claims.len() <= room {
        return vec![true; claims.len()];
    }
    let keys: [OrderKey; 4] = [
        |claim| (claim.gravity.into(), claim.last),
        |claim| (claim.gravity.into(), !claim.last),
        |claim| (claim.weight, claim.last),
        |claim| (0, claim.last),
    ];
    let mut orders = keys.map(|key| {
        // Each key is one number that ends in the entry's index. No order gets further than `room` entries.
        let packed = |(at, (first, second)): (u32, (u64, LineNo))| {
            u128::from(!first) << 64 | u128::from(!second) << 32 | u128::from(at)
        };
        let mut order: Vec<u128> = (0..).zip(claims.iter().map(key)).map(packed).collect();
        order.select_nth_unstable(room).0.sort_unstable();
        order[..room].iter().map(|&packed| packed as u32 as usize).collect::<Vec<_>>().into_iter()
    });
    let mut stays = vec![false; claims.len()];
    for turn in 0..room {
        if let Some(next) = orders[turn % keys.len()].find(|&at| !stays[at]) {
            stays[next] = true;
        }
    }
    stays
}

/// Keeps `room` of the entries, in their order.
pub fn retain<T>(entries: &mut Vec<T>, room: usize, claim: impl FnMut(&T) -> Claim) {
    if entries.len() > room {
        let mut stays = choose(&entries.iter().map(claim).collect::<Vec<_>>(), room).into_iter();
        entries.retain(|_| stays.next().unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grave_the_frequent_and_the_late_displace_the_rest() {
        let mut lines: Vec<LineNo> = (1..=100).collect();
        let claim =
            |&last: &LineNo| Claim { gravity: u8::from((20..30).contains(&last)), weight: u64::from(last == 50), last };
        retain(&mut lines, 4, claim);
        assert_eq!(lines, [20, 29, 50, 100]);
    }
}
