#![no_main]

use logpleat_engine::Log;
use logpleat_model::{FoldDefault, Folds, OpenParams, View};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(log) = Log::read(Box::new(bytes.to_vec())) else { return };
    assert_eq!(log.lines().filter(Result::is_ok).count() as u32, log.summary().lines);
    let default = if bytes.len().is_multiple_of(2) { FoldDefault::AllOpen } else { FoldDefault::Suggested };
    logpleat_fuzz::show(
        bytes.to_vec(),
        &OpenParams::default(),
        &View { folds: Folds::all(default), ..View::default() },
        None,
    );
});
