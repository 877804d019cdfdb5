//! Makes what leaves the tab: links, the data of HTML files, Markdown and plain lines. All of it is masked here.

mod edited_source;
mod markdown;
mod mask;
mod masked_log;
mod packed;
mod secrets;
mod summary;
mod survey;
mod writer;

use logpleat_model::{CHAT_LINK_LIMIT, Extent, LineNo, Product, ShareReply, ShareRequest, Shared};

pub use packed::unpack;
pub use survey::Survey;

use self::{
    mask::Masker,
    masked_log::MaskedLog,
    writer::{Refusal, Writer},
};
use crate::view::{Picked, Subject};

/// GitHub takes 65,536 characters in a comment.
const MARKDOWN_LIMIT: usize = 60_000;
/// No more lines than this are tried for a chat link or for Markdown.
const MAX_FITTED_LINES: usize = 2000;

enum Stage {
    Surveying,
    Summarising(Box<MaskedLog>),
    Writing(Box<Writer>),
    Fitting(Box<Fitter>),
}

pub struct Sharing {
    request: ShareRequest,
    stage: Stage,
}

impl Sharing {
    pub fn new(request: ShareRequest) -> Self {
        Self { request, stage: Stage::Surveying }
    }

    /// Whether it needs the whole log read. A link with no log text in it does not.
    pub fn needs_log(&self) -> bool {
        let link = &self.request.link;
        let view = &link.view;
        let notes = view.marks.iter().map(|mark| &mark.note);
        let mut texts = [&view.search, &link.reading.layout]
            .into_iter()
            .chain(&view.filter.queries)
            .chain(&view.highlights)
            .chain(notes);
        self.request.product != Product::Pointer || texts.any(|text| !text.is_empty())
    }

    /// It has ended when it gives `Done` or `Failed`. The `survey` is kept from one share of a log to the next.
    pub fn step(&mut self, subject: Subject, survey: &mut Survey) -> ShareReply {
        self.try_step(subject, survey).unwrap_or_else(|refusal| ShareReply::Failed(refusal.0))
    }

    fn try_step(&mut self, subject: Subject, survey: &mut Survey) -> Result<ShareReply, Refusal> {
        let (index, request) = (subject.index, &self.request);
        let working = |from: f64, share: f64| ShareReply::Working { percent: (from + share * 50.0).min(99.0) as u8 };
        if self.needs_log() && survey.finder.is_none() {
            survey.step(index)?;
            return Ok(working(0.0, survey.progress(index)));
        }
        self.stage = match std::mem::replace(&mut self.stage, Stage::Surveying) {
            Stage::Surveying => {
                let masker = Masker::new(&request.masking).map_err(Refusal)?;
                if request.product == Product::Summary {
                    self.stage = Stage::Summarising(Box::new(MaskedLog::new(index, masker, survey)));
                    return Ok(working(50.0, 0.0));
                }
                let Some(extent) = request.product.extent() else {
                    return Ok(ShareReply::Done(writer::pointer(masker, survey, request)));
                };
                let picked = Picked::new(subject, &request.link.view, extent)?;
                match request.product {
                    Product::Link(Extent::Chat) => Fitter::start(subject, request, picked, masker, CHAT_LINK_LIMIT),
                    Product::Markdown(_) => Fitter::start(subject, request, picked, masker, MARKDOWN_LIMIT),
                    product => Stage::Writing(Writer::new(index, picked, product, masker)?.into()),
                }
            }
            Stage::Summarising(mut masked) => {
                if masked.step(index, survey)? {
                    return writer::summary(subject, *masked, survey, request).map(ShareReply::Done);
                }
                Stage::Summarising(masked)
            }
            Stage::Writing(mut writer) => {
                if writer.step(index, survey)? {
                    return writer.finish(index, survey, request).map(ShareReply::Done);
                }
                Stage::Writing(writer)
            }
            Stage::Fitting(mut fitter) => match fitter.step(subject, survey, request)? {
                Some(shared) => return Ok(ShareReply::Done(shared)),
                None => Stage::Fitting(fitter),
            },
        };
        Ok(match &mut self.stage {
            Stage::Writing(writer) => writer.take_part().map_or(working(50.0, writer.progress()), ShareReply::Part),
            Stage::Summarising(masked) => working(50.0, masked.progress(index)),
            _ => working(50.0, 0.5),
        })
    }
}

/// Searches for the most lines that keep the product within a length.
struct Fitter {
    picked: Picked,
    ranked: Vec<LineNo>,
    masker: Masker,
    limit: usize,
    /// This many lines are known to fit, and this many not to.
    bounds: (usize, usize),
    best: Option<Shared>,
}

impl Fitter {
    fn start(subject: Subject, request: &ShareRequest, picked: Picked, masker: Masker, limit: usize) -> Stage {
        let place =
            request.link.at.or(subject.analysis.and_then(|analysis| analysis.overview.failure)).map_or(1, |at| at.line);
        let ranked = picked.ranked(subject, &request.link.view, place, MAX_FITTED_LINES);
        Stage::Fitting(Box::new(Self { bounds: (0, ranked.len() + 1), picked, ranked, masker, limit, best: None }))
    }

    fn step(&mut self, subject: Subject, survey: &Survey, request: &ShareRequest) -> Result<Option<Shared>, Refusal> {
        // It starts low, because each try costs by its size.
        let count = self.bounds.0.midpoint(self.bounds.1).min(self.bounds.0 * 2 + 64);
        let picked = self.picked.with_lines(&self.ranked[..count]);
        let mut writer = Writer::new(subject.index, picked, request.product, self.masker.clone())?;
        while !writer.step(subject.index, survey)? {}
        let shared = writer.finish(subject.index, survey, request)?;
        if shared.text.len() <= self.limit {
            (self.bounds.0, self.best) = (count, Some(shared));
        } else {
            self.bounds.1 = count;
        }
        if self.bounds.0 + 1 < self.bounds.1 {
            return Ok(None);
        }
        let no_room =
            || Refusal("Not even one line fits beside the view. Clear the search, or fold all again.".to_owned());
        self.best.take().map(Some).ok_or_else(no_room)
    }
}
