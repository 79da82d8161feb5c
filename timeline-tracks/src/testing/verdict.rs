//! Decides whether a test's runs are those that a snapshot holds.
//!
//! Sums that agree settle it. Where they do not, the snapshot's own copy of the sequence is played
//! beside the present one, and every number is held against the tolerance. That copy needs the
//! assets as they were, so if one has changed what it plays, the sums decide.

use super::{
    Difference, Plan, Revision, Snapshot, TestError, comparison, diff,
    snapshot::{Inputs, Margin},
    take::Takes,
    words::capped,
};
use crate::{
    document::quote,
    sequence::{Sequence, TestSpec},
};

/// One version of a sequence, and how one of its tests plays it.
pub(super) struct LoadedTest {
    pub revision: Revision,
    /// `None` for the default test.
    spec: Option<TestSpec>,
    /// In the test's locale.
    pub sequence: Sequence,
    pub plan: Plan,
}

impl LoadedTest {
    pub fn new(mut revision: Revision, spec: Option<&TestSpec>) -> Result<Self, TestError> {
        if let Some(spec) = spec.filter(|spec| !spec.set.is_empty()) {
            revision = Revision::build(&revision.loader.clone().for_test(spec), revision.document)?;
        }
        let sequence = revision.in_locale(spec.and_then(|spec| spec.locale.as_deref()))?;
        let plan = spec.map(|spec| Plan::read(spec, &sequence, &revision.loader)).transpose()?;
        Ok(Self { revision, spec: spec.cloned(), sequence, plan: plan.unwrap_or_default() })
    }

    /// Plays the test, and adds to `notes` what a limit has left out.
    pub fn record(&mut self, notes: &mut Vec<String>) -> Result<Snapshot, TestError> {
        if !self.plan.takes_every_frame() {
            return self.plan.record(&self.sequence);
        }
        let takes = self.takes()?;
        notes.extend_from_slice(&takes.notes);
        Ok(Snapshot::of_summary(takes.summarize(&self.plan)?, &self.plan, &self.sequence))
    }

    /// The files that have been read for it.
    pub fn inputs(&self) -> Inputs {
        let (loader, own) = (&self.revision.loader, self.revision.document.file());
        let script = self.spec.as_ref().and_then(|spec| spec.script.as_ref());
        let script =
            script.and_then(|name| Some(loader.file(own).sibling(name).ok()?.path().into()));
        Inputs::of(loader, own, self.revision.files().into_iter().chain(script))
    }

    /// How `snapshot`, which was recorded from this, differs from `stored`.
    pub fn difference(
        &mut self,
        snapshot: &Snapshot,
        stored: &Snapshot,
    ) -> Result<Option<Difference>, TestError> {
        const MOST_CAUSES: usize = 5;
        if snapshot.compare_within(stored, Margin::Rounding).is_ok() {
            return Ok(None);
        }
        let (loader, file) =
            (self.revision.loader.clone(), self.revision.document.file().to_owned());
        let assets = stored.inputs.changed_assets(&loader, &file);
        let earlier = stored.inputs.earlier(&loader, &file);
        let has_same_assets = stored.inputs.is_known() && assets.is_empty();
        // With the same files, only another build of the engine can have moved a number.
        let margin = if has_same_assets { Margin::EveryNumber } else { Margin::OneNumber };
        let by_sums = |margin| {
            let changed =
                assets.iter().take(MOST_CAUSES).map(|it| format!("{} has changed", quote(it)));
            Ok(snapshot.compare_within(stored, margin).err().map(|it| it.after(changed)))
        };
        let Some(earlier) = earlier.filter(|_| snapshot.is_summary()) else {
            return by_sums(margin);
        };
        let earlier = Revision::load(&earlier, &file).ok().and_then(|it| self.same_test_of(it));
        let Some(mut earlier) = earlier else { return by_sums(Margin::OneNumber) };
        let Ok(found) = earlier.compare(self) else { return by_sums(Margin::OneNumber) };

        // The copy stands for the snapshot only as long as it still plays what the snapshot holds.
        let is_faithful = (has_same_assets && found.is_some())
            || earlier
                .record(&mut Vec::new())
                .is_ok_and(|it| it.compare_within(stored, margin).is_ok());
        if !is_faithful {
            return by_sums(Margin::OneNumber);
        }
        let Some(difference) = found else { return Ok(None) };
        let changes =
            diff::changes([&mut earlier.revision, &mut self.revision]).unwrap_or_default();
        let causes = changes.iter().map(ToString::to_string);
        let causes = capped(causes, MOST_CAUSES, |more| format!("and {more} more edits"));
        Ok(Some(difference.after(causes)))
    }

    fn takes(&mut self) -> Result<Takes, TestError> {
        if self.spec.is_none() {
            let locales = self.revision.other_locales()?;
            return self.revision.takes(&locales, |_| Plan::new());
        }
        let mut takes = Takes::default();
        takes.add(&self.plan, &self.sequence, None)?;
        Ok(takes)
    }

    /// This test as another version of the sequence has it, but with this one's tolerance.
    fn same_test_of(&self, revision: Revision) -> Option<Self> {
        let spec = match &self.spec {
            Some(own) => {
                Some(revision.sequence().tests().iter().find(|it| it.name == own.name)?.clone())
            }
            None => None,
        };
        let mut other = Self::new(revision, spec.as_ref()).ok()?;
        other.plan.tolerance = self.plan.tolerance;
        other.plan.takes_every_frame().then_some(other)
    }

    fn compare(&mut self, new: &mut Self) -> Result<Option<Difference>, TestError> {
        let [old, new] = match self.spec {
            None => Revision::paired_takes([&mut self.revision, &mut new.revision])?,
            Some(_) => [self.takes()?, new.takes()?],
        };
        comparison::compare(&old, &new)
    }
}
