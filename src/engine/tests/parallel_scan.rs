//! Tests of the speed-ups for large logs: scan workers, partial overviews and shape keys.

use logpleat_model::{OpenParams, ParseOptions, Reply};
use proptest::prelude::*;

use super::{
    logs,
    properties::{any_log, seeded},
    read,
};
use crate::{Log, LogMasker, ScanStep, ScanWorker, Service, Source, ThreadOptions};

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
fn threads_change_neither_the_analysis_nor_what_is_masked() {
    // Each secret is quoted again with no context.
    let message = |n: u32| match n % 1500 {
        700 => format!("password=rye{n}Life"),
        701 => format!("using rye{}Life", n - 1),
        _ => format!("tray {n} {}", "x".repeat(900)),
    };
    let bytes =
        logs::lines(0..14_000, |n| logs::line(n, ["info", "warn"][n as usize % 2], &message(n), "")).into_bytes();
    let (mut calls, threads) = (0, ThreadOptions { threads: 3, will_mask: true });
    let open = || Box::new(bytes.clone()) as Box<dyn Source>;
    let log = Log::read_on_threads(&open, ParseOptions::default(), threads, &mut |_| calls += 1).unwrap();
    assert!(calls > 1 && log.summary() == read(&bytes).summary());
    assert!(log.share_cache.borrow().filtered_chunks.len() > 3);
    let mut masker = LogMasker::new(&Default::default()).unwrap();
    masker.scan(&log).unwrap();
    let secrets: Vec<String> = (700..14_000).step_by(1500).map(|n| masker.mask_text(&message(n + 1))).collect();
    assert!(secrets.len() == 9 && secrets.iter().all(|text| !text.contains("rye")), "{secrets:?}");
}

#[test]
fn a_long_read_gives_a_partial_overview_first() {
    let (mut service, log) = (Service::default(), logs::oven());
    service.open(1, Box::new(log.repeat(6_000_000 / log.len()).into_bytes()), &OpenParams::default());
    let partial = loop {
        assert!(service.step());
        match service
            .take_replies()
            .into_iter()
            .find(|reply| matches!(reply, Reply::PartlyAnalysed(_) | Reply::Analysed(_)))
        {
            Some(Reply::PartlyAnalysed(partial)) => break partial,
            other => assert_eq!(other, None),
        }
    };
    assert!(partial.is_partial && partial.findings.is_empty());
    assert!(partial.timeline.is_some() && !partial.patterns.is_empty());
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
