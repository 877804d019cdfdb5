#![no_main]

use logpleat_engine::{Bundle, BundleOutput, Log, Source};
use logpleat_model::BundleRequest;

// The whole is listed as an archive, and its halves are merged and compared.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (one, other) = bytes.split_at(bytes.len() / 2);
    let source = |bytes: &[u8]| Box::new(bytes.to_vec()) as Box<dyn Source>;
    let mut bundle = Bundle::new([one, other, bytes].map(|bytes| ("a.log".to_owned(), source(bytes))).into());
    bundle.handle(BundleRequest::Compose(vec![(0, 0), (1, -5000)]));
    while !matches!(bundle.step(), BundleOutput::Idle) {}
    if let (Ok(good), Ok(mut bad)) = (Log::read(source(one)), Log::read(source(other))) {
        bad.compare_with(good).unwrap();
    }
});
