//! The main worker: it holds the open log and answers the page's requests.

use js_sys::Date;
use logpleat_engine::Service;
use logpleat_model::{OpenParams, Reply};
use logpleat_wire::LogBlob;
use web_sys::Blob;

use crate::{
    blob_source::BlobSource, post_reply, refresh_timer::RefreshTimer, throttle::ReplyThrottle, wake_up,
    worker_pool::WorkerPool,
};

/// How long to work before looking for a newer message.
const SLICE_MILLIS: f64 = 10.0;

#[derive(Default)]
pub struct MainRole {
    pub service: Service,
    refresh_timer: RefreshTimer,
    throttle: ReplyThrottle,
    pool: Option<WorkerPool>,
    /// The newest log, from the message that opens it until it is shown.
    opening: Option<(Blob, OpenParams)>,
    /// The shown log, until a pool has been started for it.
    awaiting_pool: Option<(Blob, OpenParams)>,
}

impl MainRole {
    pub fn open(&mut self, id: u32, log: LogBlob, params: OpenParams, is_live: bool) {
        if is_live {
            self.opening = None;
            return self.service.open_live(id, Box::new(BlobSource::for_viewing(log)), &params.parse_options);
        }
        let blob = log.blob.clone();
        self.service.open(id, Box::new(BlobSource::for_viewing(log)), &params);
        self.opening = Some((blob, params));
    }

    pub fn compare(&mut self, id: u32, good_run: LogBlob) {
        // Replies about an earlier good run must reach the page before `Comparing` does.
        for reply in self.service.take_replies() {
            self.post(reply);
        }
        self.post(Reply::Comparing(id));
        self.service.compare(Box::new(BlobSource::for_viewing(good_run)));
    }

    pub fn work(&mut self) {
        let start = Date::now();
        if self.refresh_timer.take_if_due() {
            self.service.refresh_live();
        }
        self.work_until(start + SLICE_MILLIS);
        self.refresh_timer.add_work(Date::now() - start);
    }

    fn work_until(&mut self, deadline: f64) {
        loop {
            if !self.service.wants_scan_workers() {
                self.pool = None;
            }
            if let Some(pool) = &mut self.pool {
                pool.poll(&mut self.service);
            }
            let worked = self.service.step();
            for reply in self.service.take_replies() {
                let is_opened = matches!(reply, Reply::Opened { .. });
                let is_partial_overview = matches!(reply, Reply::PartlyAnalysed(_));
                if matches!(reply, Reply::Analysed(_)) {
                    self.refresh_timer.restart();
                }
                self.post(reply);
                if is_opened {
                    (self.pool, self.awaiting_pool) = (None, self.opening.take());
                }
                // Starting scan workers before the first overview would delay the first rows.
                if is_partial_overview
                    && self.service.wants_scan_workers()
                    && let Some((blob, params)) = self.awaiting_pool.take()
                {
                    self.pool = Some(WorkerPool::start(&blob, &params));
                }
            }
            if !worked {
                return;
            }
            if Date::now() >= deadline {
                return wake_up::soon();
            }
        }
    }

    fn post(&mut self, reply: Reply) {
        if self.throttle.allows(&reply, Date::now()) {
            post_reply(reply);
        }
    }
}
