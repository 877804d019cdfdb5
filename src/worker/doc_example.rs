use logpleat_engine::Service;
use logpleat_model::{OpenParams, Reply};

use crate::throttle::ReplyThrottle;

#[test]
fn a_log_is_opened_and_analysed() {
    let (mut service, mut throttle, mut posted) = (Service::default(), ReplyThrottle::default(), Vec::new());
    service.open(1, Box::new(b"INFO starting\nERROR out of flour\n".to_vec()), &OpenParams::default());
    while service.step() {
        let now_millis = 1000.0;
        posted.extend(service.take_replies().into_iter().filter(|reply| throttle.allows(reply, now_millis)));
    }
    assert!(matches!(posted[0], Reply::Opened { log: 1, .. }));
    assert!(posted.iter().any(|reply| matches!(reply, Reply::Analysed(_))));
}
