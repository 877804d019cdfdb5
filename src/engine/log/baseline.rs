//! A good run, from its first chunk until the shown log has been compared with it.

use logpleat_model::Contrast;

use super::{Log, Step};
use crate::{
    compare::{Comparer, Outcome, Run, Runs},
    index::Pace,
    source::ReadError,
};

pub struct Baseline {
    good: Log,
    comparer: Option<Comparer>,
}

fn runs<'a>(logs: [&'a Log; 2]) -> Option<Runs<'a>> {
    let [good, bad] = logs.map(|log| Some(Run { index: &log.index, analysis: log.analysis()? }));
    Some([good?, bad?])
}

impl Baseline {
    pub fn new(good: Log) -> Self {
        Self { good, comparer: None }
    }

    /// `bad` is analysed already.
    pub fn step(&mut self, bad: &Log) -> Result<Pace, ReadError> {
        match runs([&self.good, bad]) {
            Some(runs) => self.comparer.get_or_insert_with(|| Comparer::new(runs)).step(runs),
            None => Ok(if self.good.step_unseen()? == Step::Waiting { Pace::Waiting } else { Pace::Going }),
        }
    }

    /// Once it has ended.
    pub fn apply(&self, bad: &mut Log) -> Result<Contrast, ReadError> {
        bad.forget_baseline();
        let Some((runs, comparer)) = runs([&self.good, bad]).zip(self.comparer.as_ref()) else {
            return Ok(Contrast::default());
        };
        let Outcome { mut contrast, novelty, matches } = comparer.outcome(runs)?;
        contrast
            .remarks
            .extend(self.good.overview().warnings.iter().map(|warning| format!("Of the good run: {warning}")));
        bad.take_baseline(Outcome { contrast: contrast.clone(), novelty, matches });
        Ok(contrast)
    }
}

impl Log {
    /// Also ranks its findings again, with `good` as their baseline.
    pub fn compare_with(&mut self, good: Log) -> Result<Contrast, ReadError> {
        let mut baseline = Baseline::new(good);
        while baseline.step(self)? != Pace::Ended {}
        baseline.apply(self)
    }
}
