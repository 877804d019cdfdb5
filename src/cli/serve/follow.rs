//! Reads a pipe, or a file that grows, is truncated or is rotated, into a [`Feed`].

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    mem,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use logpleat_engine::{Log, OpenError};
use logpleat_model::{framing::Head, served::FeedStatus, tail::Tail};
use same_file::Handle;

use super::feed::Feed;
use crate::input::file::FileSource;

const POLL_INTERVAL: Duration = Duration::from_millis(40);
const READ_BYTES: usize = 1 << 20;
/// One poll reads a file this many times at most, so that a busy file does not keep the others waiting.
const MAX_READS: usize = 256;
/// The half-written last line of a rotated file is shown as it is after this long.
const HALF_LINE_WAIT: Duration = Duration::from_secs(5);
/// A rotated file that was deleted is closed after it has been quiet for this long, which frees its space.
const DELETED_FILE_WAIT: Duration = Duration::from_secs(600);
/// A process may keep only so many files open. Past this, the rotated file that has been quiet longest is closed.
const MAX_ROTATED_FILES: usize = 64;

pub fn read_pipe(mut pipe: impl Read, feed: &Feed) -> io::Result<()> {
    let (mut buffer, mut head, mut size) = (vec![0; READ_BYTES], Head::default(), 0);
    loop {
        let bytes = match pipe.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => &buffer[..read?],
        };
        head.extend(bytes);
        let framing = head.framing();
        let from_code_unit = &bytes[(size % framing.line_feed().len() as u64) as usize..];
        let lines_end = framing.lines_end(from_code_unit);
        size += bytes.len() as u64;
        feed.append(bytes, FeedStatus { is_mid_line: lines_end != Some(from_code_unit.len()), ..Default::default() })?;
        if lines_end.is_some() {
            feed.serve_if_readable();
        }
    }
}

/// The file at a path, and those that were there before, because a writer may still have them open.
pub struct FollowedFile {
    path: PathBuf,
    current: OpenFile,
    /// Oldest first.
    rotated: Vec<OpenFile>,
    status: FeedStatus,
}

struct OpenFile {
    handle: Handle,
    tail: Tail,
    /// When the file last grew, or was rotated.
    active_at: Instant,
}

impl FollowedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let current = OpenFile { handle: open_handle(path)?, tail: Tail::default(), active_at: Instant::now() };
        Ok(Self { path: path.to_owned(), current, rotated: Vec::new(), status: FeedStatus::default() })
    }

    /// Returns only on an error, or at the end of a named pipe or an archive.
    pub fn follow(mut self, feed: &Feed) -> io::Result<()> {
        let file = self.current.handle.as_file();
        if !file.metadata()?.is_file() || is_archive(&self.path) {
            return read_pipe(file, feed);
        }
        loop {
            self.poll(feed, Instant::now())?;
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn poll(&mut self, feed: &Feed, now: Instant) -> io::Result<()> {
        let at_path = open_handle(&self.path);
        self.status.is_missing = at_path.is_err();
        if let Some(handle) = at_path.ok().filter(|handle| *handle != self.current.handle) {
            self.rotate_to(handle, feed, now)?;
        }
        // The size is looked at first, so that what a writer put in the old file comes before its lines in the new one.
        let waits_for_writer = !self.rotated.is_empty() && self.current.is_untouched()?;
        for file in &mut self.rotated {
            file.read_new_lines(feed, &mut self.status, now)?;
            if now - file.active_at >= HALF_LINE_WAIT {
                feed.append(&file.tail.end_line(&mut self.status), self.status)?;
            }
        }
        if !waits_for_writer {
            self.current.read_new_lines(feed, &mut self.status, now)?;
        }
        self.close_finished_files(feed, now)?;
        self.status.is_mid_line = self.rotated.iter().chain([&self.current]).any(|file| file.tail.has_half_line());
        feed.append(&[], self.status)?;
        feed.serve_if_readable();
        Ok(())
    }

    fn rotate_to(&mut self, handle: Handle, feed: &Feed, now: Instant) -> io::Result<()> {
        self.current.read_new_lines(feed, &mut self.status, now)?;
        let (tail, line_end) = self.current.tail.successor(&mut self.status);
        feed.append(&line_end, self.status)?;
        let next = match self.rotated.iter().position(|file| file.handle == handle) {
            Some(moved_back) => self.rotated.remove(moved_back),
            None => OpenFile { handle, tail, active_at: now },
        };
        self.rotated.push(OpenFile { active_at: now, ..mem::replace(&mut self.current, next) });
        Ok(())
    }

    fn close_finished_files(&mut self, feed: &Feed, now: Instant) -> io::Result<()> {
        self.rotated.retain(|file| now - file.active_at < DELETED_FILE_WAIT || !is_deleted(file.handle.as_file()));
        let quietest = (0..self.rotated.len()).min_by_key(|&at| self.rotated[at].active_at);
        match quietest.filter(|_| self.rotated.len() > MAX_ROTATED_FILES) {
            Some(at) => feed.append(&self.rotated.remove(at).tail.end_line(&mut self.status), self.status),
            None => Ok(()),
        }
    }
}

impl OpenFile {
    fn is_untouched(&self) -> io::Result<bool> {
        Ok(self.tail.offset() == 0 && self.handle.as_file().metadata()?.len() == 0)
    }

    fn read_new_lines(&mut self, feed: &Feed, status: &mut FeedStatus, now: Instant) -> io::Result<()> {
        let (mut file, mut bytes) = (self.handle.as_file(), Vec::new());
        for _ in 0..MAX_READS {
            let before = self.tail.offset();
            bytes.clear();
            file.seek(SeekFrom::Start(self.tail.read_offset()))?;
            file.take(READ_BYTES as u64).read_to_end(&mut bytes)?;
            feed.append(&self.tail.take(&bytes, status), *status)?;
            if self.tail.offset() == before {
                break;
            }
            self.active_at = now;
        }
        Ok(())
    }
}

fn open_handle(path: &Path) -> io::Result<Handle> {
    Handle::from_file(File::open(path)?)
}

fn is_archive(path: &Path) -> bool {
    let checked = FileSource::open_later(path).map(|source| Log::check(Box::new(source)));
    matches!(checked, Ok(Err(OpenError::NotText(kind))) if kind.is_bundle())
}

#[cfg(unix)]
fn is_deleted(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) == 0)
}

#[cfg(not(unix))]
fn is_deleted(_: &File) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use logpleat_model::served::Restart;
    use tempfile::TempDir;

    use super::*;

    /// A followed file in a folder of its own, with a clock that the test moves.
    struct Scene {
        folder: TempDir,
        followed: FollowedFile,
        feed: Feed,
        now: Instant,
    }

    impl Scene {
        /// Also returns a writer that does not append, as `program > file` gives.
        fn start(first: &str) -> (Self, File) {
            let folder = tempfile::tempdir().unwrap();
            let mut writer = File::create(folder.path().join("log")).unwrap();
            writer.write_all(first.as_bytes()).unwrap();
            let followed = FollowedFile::open(&folder.path().join("log")).unwrap();
            let mut scene = Self { folder, followed, feed: Feed::new().unwrap(), now: Instant::now() };
            scene.poll();
            (scene, writer)
        }

        fn create(&self) -> File {
            File::create(self.folder.path().join("log")).unwrap()
        }

        fn rename(&self, from: &str, to: &str) {
            fs::rename(self.folder.path().join(from), self.folder.path().join(to)).unwrap();
        }

        fn poll(&mut self) -> (String, FeedStatus) {
            self.followed.poll(&self.feed, self.now).unwrap();
            let (bytes, status) = self.feed.read(0, 0).unwrap();
            (String::from_utf8(bytes).unwrap(), status)
        }

        fn write(&mut self, mut writer: &File, text: &str) -> (String, FeedStatus) {
            writer.write_all(text.as_bytes()).unwrap();
            self.poll()
        }
    }

    #[test]
    fn rotated_files_are_drained_and_half_lines_of_two_files_are_not_joined() {
        let (mut scene, first) = Scene::start("one\nha");
        scene.rename("log", "log.1");
        let second = scene.create();
        let (text, status) = scene.write(&second, "two\nthr");
        assert_eq!((&text[..], status.restart, status.is_mid_line), ("one\ntwo\n", Some((Restart::Rotated, 1)), true));
        assert_eq!(scene.write(&first, "lf\n").0, "one\ntwo\nhalf\n");
        scene.rename("log", "log.2");
        let third = scene.create();
        scene.write(&third, "four\n");
        scene.write(&second, "ee\n");
        scene.now += 2 * DELETED_FILE_WAIT;
        scene.poll();
        let (text, status) = scene.write(&first, "late\n");
        assert_eq!((&text[..], status.is_mid_line), ("one\ntwo\nhalf\nfour\nthree\nlate\n", false));
    }

    #[test]
    fn the_last_line_of_a_rotated_file_is_shown_although_it_never_ends() {
        let (mut scene, _) = Scene::start("one\nhalf");
        scene.rename("log", "log.1");
        scene.write(&scene.create(), "two\n");
        scene.now += HALF_LINE_WAIT;
        assert_eq!(scene.poll().0, "one\ntwo\nhalf\n");
    }

    #[test]
    fn a_rotation_is_put_before_the_first_line_of_the_new_file() {
        let (mut scene, first) = Scene::start("one\n");
        scene.rename("log", "log.1");
        let second = scene.create();
        assert_eq!(scene.write(&first, "two\n").1.restart, None);
        assert_eq!(scene.write(&second, "three\nfour\n").1.restart, Some((Restart::Rotated, 2)));
    }

    #[test]
    fn a_file_that_comes_back_is_no_longer_missing_and_is_not_read_again() {
        let (mut scene, writer) = Scene::start("one\n");
        scene.rename("log", "away");
        assert!(scene.poll().1.is_missing);
        scene.rename("away", "log");
        assert!(!scene.poll().1.is_missing);
        scene.rename("log", "away");
        scene.write(&scene.create(), "two\n");
        scene.rename("away", "log");
        assert_eq!(scene.write(&writer, "three\n").0, "one\ntwo\nthree\n");
    }

    #[test]
    fn copytruncate_under_a_writer_that_does_not_append_feeds_no_hole() {
        let (mut scene, writer) = Scene::start("one\n");
        writer.set_len(0).unwrap();
        scene.write(&writer, "two\n");
        writer.set_len(0).unwrap();
        scene.poll();
        let (text, status) = scene.write(&writer, "three\n");
        assert_eq!((&text[..], status.restart), ("one\ntwo\nthree\n", Some((Restart::Truncated, 2))));
    }

    #[test]
    fn a_followed_archive_is_read_once_and_unchanged() {
        let (folder, feed, zip) = (tempfile::tempdir().unwrap(), Feed::new().unwrap(), b"PK\x03\x04\0\n\0\0end");
        fs::write(folder.path().join("logs.zip"), zip).unwrap();
        FollowedFile::open(&folder.path().join("logs.zip")).unwrap().follow(&feed).unwrap();
        feed.end(true);
        assert_eq!(feed.read(0, 0).unwrap().0, zip);
    }
}
