//! Tests of the speed-ups for large logs: scan workers, partial overviews and shape keys.

use logpleat_model::{OpenParams, ParseOptions, Reply};
use proptest::prelude::*;

use super::{
    logs,
    properties::{any_log, seeded},
    read,
};
use crate::{Log, ScanStep, ScanWorker, Service};

proptest! {
    #![proptest_config(seeded())]

    /// Each turn is a step of one worker, its failure, or a step of the log.
    #[test]
    fn results_do_not_depend_on_worker_count_speed_or_failure(
        bytes in any_log(),
        count in 1..4_usize,
        chunk_bytes in 1..400_u64,
        turns in prop::collection::vec((0..4_usize, prop::bool::weighted(0.05)), 0..300),
    ) {
        let mut log = Log::open(Box::new(bytes.clone()), &OpenParams::default()).unwrap();
        prop_assume!(log.index.text.is_unconverted);
        let worker = || ScanWorker::new(Box::new(bytes.clone()), &ParseOptions::default()).unwrap();
        let mut workers: Vec<(ScanWorker, Option<u64>)> = (0..count).map(|_| (worker(), None)).collect();
        for (turn, fails) in turns {
            match workers.get_mut(turn) {
                None => _ = log.step_by(chunk_bytes as usize).unwrap(),
                Some((worker, end @ None)) => {
                    let scan_job = log.scheduler.assign_job(&log.index, count as u64, 1).unwrap_or_default();
                    (*end, worker.chunk_bytes) = (Some(scan_job.end), chunk_bytes);
                    worker.begin(scan_job);
                }
                Some((worker, end)) => match worker.step().unwrap() {
                    ScanStep::Part(chunk) if !fails => log.scheduler.receive_chunk(&chunk),
                    _ => log.scheduler.end_job(end.take().unwrap()),
                },
            }
        }
        workers.iter().filter_map(|worker| worker.1).for_each(|end| log.scheduler.end_job(end));
        let (parallel, alone) = (log.finish(chunk_bytes as usize).unwrap(), read(&bytes));
        prop_assert_eq!(parallel.overview(), alone.overview());
        prop_assert!(parallel.lines().eq(alone.lines()));
    }
}

#[test]
fn a_chunk_from_a_worker_is_not_scanned_again() {
    let (real, parallel) = ("level=info msg=up\n".repeat(9), "level=warn msg=up\n".repeat(9));
    let mut log = Log::open(Box::new(real.into_bytes()), &OpenParams::default()).unwrap();
    let mut worker = ScanWorker::new(Box::new(parallel.into_bytes()), &ParseOptions::default()).unwrap();
    worker.begin(log.scheduler.assign_job(&log.index, 1, 1).unwrap());
    while let ScanStep::Part(chunk) = worker.step().unwrap() {
        log.scheduler.receive_chunk(&chunk);
    }
    let counts = log.finish(100).unwrap().progress().counts;
    assert_eq!((counts.warnings(), counts.total()), (5, 9));
}

#[test]
fn a_long_read_gives_a_partial_overview_first() {
    let (mut service, log) = (Service::default(), logs::oven());
    service.open(1, Box::new(log.repeat(6_000_000 / log.len()).into_bytes()), &OpenParams::default());
    let partial = loop {
        assert!(service.step());
        match service.take_replies().into_iter().find(|reply| matches!(reply, Reply::Glimpsed(_) | Reply::Analysed(_)))
        {
            Some(Reply::Glimpsed(partial)) => break partial,
            other => assert_eq!(other, None),
        }
    };
    assert!(partial.is_partial && partial.findings.is_empty());
    assert!(partial.timeline.is_some() && !partial.patterns.is_empty() && !partial.sections.is_empty());
}

#[test]
fn shape_keys_do_not_change_results_past_the_cap_on_shapes() {
    let name = |number: usize| {
        (0..4).map(|digit| char::from(b'a' + (number / 26_usize.pow(digit) % 26) as u8)).collect::<String>()
    };
    let line = |number: usize| match number % 50 {
        0 => format!("level=info msg=tick rack={}\n", number / 55_000),
        1 => format!("level=warn msg=\"{} is hot\" tray={number}\n", name(number)),
        _ => format!("level=info msg={} tray={number}\n", name(number)),
    };
    let bytes = (0..60_000).map(line).collect::<String>().into_bytes();
    let open = || Log::open(Box::new(bytes.clone()), &OpenParams::default()).unwrap();
    let (in_one_chunk, in_many) = (open().finish(bytes.len()).unwrap(), open().finish(20_000).unwrap());
    assert_eq!(in_many.index.shapes.all.iter().filter(|shape| shape.is_overflow).count(), 2);
    assert!(in_many.index.shapes.all == in_one_chunk.index.shapes.all);
    assert!(in_many.index.columns == in_one_chunk.index.columns);
    // The first shape's field takes a second value only long after the cap is hit.
    assert_eq!(in_many.index.shapes.get(0).constant_field(0), None);
}
