//! Limits the rate of interim replies, which a later reply replaces anyway.

use logpleat_model::{Reply, ShareReply};

/// Each interim reply makes the page fetch and draw its rows again.
const MIN_INTERVAL_MILLIS: f64 = 200.0;

/// Remembers when each kind of interim reply was last posted.
#[derive(Default)]
pub struct ReplyThrottle {
    last_progress: f64,
    last_hits: f64,
    last_share: f64,
    had_hits: bool,
}

impl ReplyThrottle {
    /// Returns whether to post `reply`. A final reply is always posted.
    pub fn allows(&mut self, reply: &Reply, now_millis: f64) -> bool {
        let last_posted = match reply {
            Reply::Opened { .. } => {
                self.last_progress = 0.0;
                return true;
            }
            Reply::Progress(progress) if progress.reading => &mut self.last_progress,
            Reply::Share { reply: ShareReply::Working { .. }, .. } => &mut self.last_share,
            Reply::Hits(hits) => {
                let had_hits = std::mem::replace(&mut self.had_hits, hits.lines > 0);
                // The first hits are never held back.
                if hits.complete || had_hits != self.had_hits {
                    return true;
                }
                &mut self.last_hits
            }
            _ => return true,
        };
        if now_millis - *last_posted < MIN_INTERVAL_MILLIS {
            return false;
        }
        *last_posted = now_millis;
        true
    }
}

#[cfg(test)]
mod tests {
    use logpleat_model::{Fingerprint, Hits, Progress};

    use super::*;

    fn progress(reading: bool) -> Reply {
        Reply::Progress(Progress { reading, ..Progress::default() })
    }

    fn hits(lines: u32, complete: bool) -> Reply {
        Reply::Hits(Hits { lines, complete, ..Hits::default() })
    }

    /// Each reply comes with its time, and with whether it should be posted.
    #[track_caller]
    fn check(replies: &[(u32, Reply, bool)]) {
        let mut throttle = ReplyThrottle::default();
        for (millis, reply, is_posted) in replies {
            assert_eq!(throttle.allows(reply, 1e6 + f64::from(*millis)), *is_posted, "at {millis} ms: {reply:?}");
        }
    }

    #[test]
    fn interim_progress_is_throttled_but_final_progress_is_not() {
        check(&[
            (0, progress(true), true),
            (199, progress(true), false),
            (200, progress(true), true),
            (201, progress(false), true),
        ]);
    }

    #[test]
    fn the_first_progress_of_a_new_log_is_posted() {
        let opened = Reply::Opened { log: 2, fingerprint: Fingerprint::default(), count: None };
        check(&[(0, progress(true), true), (1, opened, true), (2, progress(true), true)]);
    }

    #[test]
    fn the_first_and_the_final_hits_are_posted() {
        check(&[
            (0, hits(0, false), true),
            (1, hits(0, false), false),
            (2, hits(1, false), true),
            (3, hits(2, false), false),
            (4, hits(3, true), true),
        ]);
    }

    #[test]
    fn each_kind_of_reply_has_its_own_interval() {
        let share = || Reply::Share { ticket: 1, reply: ShareReply::Working { percent: 5 } };
        check(&[(0, progress(true), true), (1, share(), true), (2, hits(0, false), true), (3, share(), false)]);
    }
}
