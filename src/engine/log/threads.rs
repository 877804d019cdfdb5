//! Reads a log with a scan worker on each of several threads.

use std::{
    ops::Range,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use logpleat_model::{OpenParams, ParseOptions, Progress};

use super::{CHUNK_BYTES, Log, LogStep, ScanWorker};
use crate::{
    read::{
        index::{OpenError, ScannedChunk},
        source::{ReadError, Source},
    },
    share::{ChunkFilter, FilteredChunk},
};

/// Opens the same bytes anew for each thread, because a [`Source`] stays on one.
type OpenSource<'a> = &'a (dyn Fn() -> Box<dyn Source> + Sync);
/// A byte range, and the log's shape keys if they have just become known.
type ThreadJob = (Range<u64>, Option<Vec<u64>>);

/// How [`Log::read_on_threads`] uses threads.
#[derive(Clone, Copy, Debug)]
pub struct ThreadOptions {
    /// The most threads to start.
    pub threads: usize,
    /// The log will be masked or exported, so the threads begin the search for its secrets too.
    pub will_mask: bool,
}

enum ThreadReport {
    Chunk(Box<ScannedChunk>, Option<FilteredChunk>),
    /// The thread with this index has ended the job that ends at this offset.
    Idle(usize, u64),
}

impl Log {
    /// Like [`Log::read_with_options`], but a large, plain file is scanned on several threads.
    ///
    /// `open` must give the same bytes each time. `on_progress` is called every few milliseconds.
    pub fn read_on_threads(
        open: OpenSource,
        options: ParseOptions,
        threads: ThreadOptions,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, OpenError> {
        let mut log = Self::open(open(), &OpenParams { packing: None, parse_options: options })?;
        if threads.threads > 1 && log.wants_scan_workers() {
            log.scan_on_threads(open, threads, on_progress)?;
        }
        while log.analysis().is_none() {
            let was_reading = log.is_reading();
            log.step_in_background()?;
            if was_reading {
                on_progress(log.progress());
            }
        }
        Ok(log)
    }

    fn scan_on_threads(
        &mut self,
        open: OpenSource,
        ThreadOptions { threads, will_mask }: ThreadOptions,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<(), ReadError> {
        let (options, (report, reports)) = (&self.parse_options().clone(), mpsc::channel());
        thread::scope(|scope| {
            let start = |at: usize| {
                let ((sender, jobs), report) = (mpsc::channel(), report.clone());
                scope.spawn(move || {
                    let (worker, filter) = (ScanWorker::new(open(), options).ok(), will_mask.then(ChunkFilter::new));
                    scan_jobs(worker, filter, at, &jobs, &report)
                });
                // The flag says whether the thread has the shape keys.
                (sender, false)
            };
            let (mut workers, mut idle): (Vec<(Sender<ThreadJob>, bool)>, Vec<usize>) =
                ((0..threads).map(start).collect(), (0..threads).collect());
            while self.is_reading() {
                while let Some(&at) = idle.last()
                    && let Some(job) = self.scheduler.assign_job(&self.index, threads as u64, CHUNK_BYTES as u64)
                {
                    let (sender, has_keys) = &mut workers[at];
                    let keys = self.index.shapes.shape_keys.as_ref().filter(|_| !std::mem::replace(has_keys, true));
                    _ = sender.send((job, keys.map(|keys| keys.iter().copied().collect())));
                    idle.pop();
                }
                let is_waiting = self.step_in_background()? == LogStep::Waiting;
                on_progress(self.progress());
                for report in is_waiting.then(|| reports.recv().ok()).flatten().into_iter().chain(reports.try_iter()) {
                    match report {
                        ThreadReport::Chunk(chunk, filtered) => {
                            self.share_cache.get_mut().filtered_chunks.extend(filtered.map(|it| (chunk.start, it)));
                            self.scheduler.add_chunk(*chunk);
                        }
                        ThreadReport::Idle(at, end) => {
                            self.scheduler.end_job(end);
                            idle.push(at);
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

/// After an error the job is given up. The log then scans that part itself, and reports the error.
fn scan_jobs(
    mut worker: Option<ScanWorker>,
    mut filter: Option<ChunkFilter>,
    at: usize,
    jobs: &Receiver<ThreadJob>,
    report: &Sender<ThreadReport>,
) {
    for (job, shape_keys) in jobs {
        if let Some(worker) = &mut worker {
            shape_keys.into_iter().for_each(|keys| worker.set_shape_keys(keys));
            worker.begin(job.clone());
            while let Ok(Some(chunk)) = worker.scan_next() {
                let filtered = filter.as_mut().zip(worker.text_of(&chunk)).map(|(filter, text)| filter.filter(text));
                _ = report.send(ThreadReport::Chunk(chunk.into(), filtered));
            }
        }
        _ = report.send(ThreadReport::Idle(at, job.end));
    }
}
