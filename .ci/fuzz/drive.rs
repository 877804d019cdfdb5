use logpleat_engine::Service;
use logpleat_model::{OpenParams, Reply, Request, RowKey, RowTarget, RowsRequest, View};

/// Opens the bytes as the page would, and asks for rows, a search hit and a line's details.
pub fn show(bytes: Vec<u8>, params: &OpenParams, view: &View, at: Option<RowKey>) {
    let mut service = Service::default();
    service.open(1, Box::new(bytes), params);
    let rows =
        |target: RowTarget| Request::Rows(Box::new(RowsRequest { ticket: 1, view: view.clone(), target, rows_per_side: 40 }));
    for request in [
        Request::StopSharing,
        rows(at.map_or(RowTarget::Index(0), RowTarget::Key)),
        rows(RowTarget::HitFrom(1)),
        Request::Detail(1),
    ] {
        service.handle(request);
        while service.step() {
            // An excerpt may rightly claim millions of absent lines, which is slow and finds nothing.
            if service
                .take_replies()
                .iter()
                .any(|reply| matches!(reply, Reply::Progress(progress) if progress.last_line > 100_000))
            {
                return;
            }
        }
    }
}
