//! A part of another source, as the member of an archive is.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use super::{ReadError, Source, Spool};

/// One this small is read once, whole.
const CACHED_BYTES: u64 = 1 << 20;

pub struct Slice {
    whole: Rc<dyn Source>,
    range: Range<u64>,
    shortfall: Option<String>,
    cache: OnceCell<Result<Vec<u8>, ReadError>>,
}

impl Slice {
    pub fn new(whole: Rc<dyn Source>, range: Range<u64>, shortfall: Option<String>) -> Self {
        Self { whole, range, shortfall, cache: OnceCell::new() }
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
        let read = || {
            let mut bytes = Vec::new();
            self.whole.read_range(self.range.clone(), &mut bytes).map(|()| bytes)
        };
        self.cache.get_or_init(read).as_ref().map_err(ReadError::clone)?.read_at(offset, buffer)
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        self.whole.spool()
    }
}
