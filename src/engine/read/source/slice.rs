//! A byte range of another source, such as a member of an archive.

use std::{cell::RefCell, ops::Range, rc::Rc};

use super::{ReadError, Source, Spool};

/// A slice up to this size is read in one call and cached.
const CACHED_BYTES: u64 = 1 << 20;

pub struct Slice {
    whole: Rc<dyn Source>,
    range: Range<u64>,
    truncation_reason: Option<String>,
    cache: RefCell<Vec<u8>>,
}

impl Slice {
    pub fn new(whole: Rc<dyn Source>, range: Range<u64>, truncation_reason: Option<String>) -> Self {
        Self { whole, range, truncation_reason, cache: RefCell::default() }
    }
}

impl Source for Slice {
    fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        if self.size() > CACHED_BYTES {
            return self.whole.read_at(self.range.start + offset, buffer);
        }
        let mut bytes = self.cache.take();
        if bytes.is_empty() {
            self.whole.read_range(self.range.clone(), &mut bytes)?;
        }
        self.cache.replace(bytes);
        self.cache.borrow().read_at(offset, buffer)
    }

    fn release_memory(&self) {
        self.cache.take();
        self.whole.release_memory();
    }

    fn truncation_reason(&self) -> Option<String> {
        self.truncation_reason.clone()
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        self.whole.spool()
    }
}
