//! Reads a pipe, or a file that grows, is truncated or is rotated, into a [`Feed`].

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use logpleat_model::served::FeedEvent;
use same_file::Handle;

use super::feed::Feed;

const POLL_INTERVAL: Duration = Duration::from_millis(40);
const READ_BYTES: usize = 1 << 20;
/// A file that was truncated may have grown past its old size by the next look, so its last bytes are compared.
const TAIL_BYTES: usize = 256;

pub fn read_pipe(mut pipe: impl Read, feed: &Feed) -> io::Result<()> {
    let mut buffer = vec![0; READ_BYTES];
    loop {
        match pipe.read(&mut buffer)? {
            0 => return Ok(()),
            read => feed.append(&buffer[..read])?,
        }
    }
}

pub struct FollowedFile {
    path: PathBuf,
    file: Handle,
    offset: u64,
    /// The bytes just before `offset`.
    tail: Vec<u8>,
    is_missing: bool,
}

impl FollowedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = Handle::from_file(File::open(path)?)?;
        Ok(Self { path: path.to_owned(), file, offset: 0, tail: Vec::new(), is_missing: false })
    }

    /// Returns only on an error, or at the end of a named pipe.
    pub fn follow(mut self, feed: &Feed) -> io::Result<()> {
        if !self.file.as_file().metadata()?.is_file() {
            return read_pipe(self.file.as_file(), feed);
        }
        loop {
            self.poll(feed)?;
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn poll(&mut self, feed: &Feed) -> io::Result<()> {
        // The path is looked at first, so that all that the old file got before its rotation is read below.
        let at_path = Self::open(&self.path);
        let has_text = at_path
            .as_ref()
            .is_ok_and(|other| other.file.as_file().metadata().is_ok_and(|metadata| metadata.len() > 0));
        while self.read_more(feed)? {}
        match at_path {
            // The writer keeps to the old file until it has opened the new one.
            Ok(other) if other.file != self.file && has_text => {
                *self = other;
                feed.restart(FeedEvent::Rotated)?;
            }
            Err(_) if !std::mem::replace(&mut self.is_missing, true) => feed.report(FeedEvent::Removed),
            _ => {}
        }
        Ok(())
    }

    /// Returns whether there may be more to read.
    fn read_more(&mut self, feed: &Feed) -> io::Result<bool> {
        let (mut file, mut bytes) = (self.file.as_file(), Vec::new());
        file.seek(SeekFrom::Start(self.offset - self.tail.len() as u64))?;
        file.take(READ_BYTES as u64).read_to_end(&mut bytes)?;
        let Some(new) = bytes.strip_prefix(&self.tail[..]) else {
            (self.offset, self.tail) = (0, Vec::new());
            return feed.restart(FeedEvent::Truncated).map(|()| true);
        };
        if !new.is_empty() {
            feed.append(new)?;
        }
        (self.offset, self.tail) =
            (self.offset + new.len() as u64, bytes[bytes.len().saturating_sub(TAIL_BYTES)..].to_vec());
        Ok(bytes.len() == READ_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn no_line_is_lost_or_joined_across_a_rotation_and_a_truncation() {
        let (folder, feed) = (tempfile::tempdir().unwrap(), Feed::new().unwrap());
        let path = folder.path().join("oven.log");
        let mut writer = File::create(&path).unwrap();
        let mut followed = FollowedFile::open(&path).unwrap();
        let mut poll = || {
            (0..2).for_each(|_| followed.poll(&feed).unwrap());
            feed.read(0, 0).unwrap()
        };
        writer.write_all(b"one\n").unwrap();
        fs::rename(&path, folder.path().join("old")).unwrap();
        assert_eq!(poll().1.last_event, Some(FeedEvent::Removed));
        writer.write_all(b"half").unwrap();
        fs::write(&path, "two\n").unwrap();
        assert_eq!(poll().1.last_event, Some(FeedEvent::Rotated));
        fs::write(&path, "three, and longer\n").unwrap();
        let (bytes, status) = poll();
        assert_eq!(
            (&bytes[..], status.last_event),
            (&b"one\nhalf\ntwo\nthree, and longer\n"[..], Some(FeedEvent::Truncated))
        );
    }
}
