//! A director's state as plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::host_weight::{HostWeight, Seek};
use super::playhead::{PlaybackInfo, Playhead, PlayheadSave};
use super::{Change, Director, DirectorError};
use crate::graph::{UpdateMode, Wrap};
use crate::timeline::{Outline, Timeline};

/// The version of [`DirectorSave`] that is written, and the only one that is read.
const VERSION: u32 = 1;

/// All that a [`Director`] needs to go on exactly as it would have. It works with any serde format.
///
/// It does not hold the state of a user's own behaviours, nor changes made to the graph by hand.
/// The default is empty: room for [`Director::save_into`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DirectorSave {
    version: u32,
    /// See [`Timeline::fingerprint`]. It is text, as some readers of JSON round large numbers.
    fingerprint: Arc<str>,
    wrap: Wrap,
    host_weight: HostWeight,
    last_seek: Option<Seek>,
    playhead: PlayheadSave,
    /// Saves from release 0.1.0 have none of the rest.
    update_mode: Option<UpdateMode>,
    holds_at_waits: Option<bool>,
    outline: Option<Arc<Outline>>,
}

impl DirectorSave {
    fn validate(&self, info: &PlaybackInfo) -> Result<(), DirectorError> {
        let mut weights = self.last_seek.iter().map(|seek| &seek.weight).chain([&self.host_weight]);
        let is_whole = weights.all(HostWeight::is_valid) && self.playhead.fits(info);
        if is_whole { Ok(()) } else { Err(DirectorError::DamagedSave) }
    }
}

impl Director {
    /// Its state, without the events that have not been drained.
    pub fn save(&self) -> DirectorSave {
        let mut save = DirectorSave::default();
        self.save_into(&mut save);
        save
    }

    /// The same in the memory of an earlier save. For a timeline it allocates nothing once that has room.
    pub fn save_into(&self, save: &mut DirectorSave) {
        (save.version, save.fingerprint, save.wrap) = (VERSION, self.fingerprint(), self.info.wrap);
        (save.host_weight, save.last_seek) = (self.host_weight, self.last_seek);
        (save.update_mode, save.holds_at_waits) =
            (Some(self.graph.update_mode()), Some(self.info.holds_at_waits));
        save.outline = self.info.timeline.as_ref().map(|timeline| timeline.saved().1.clone());
        self.playhead.save_into(&mut save.playhead);
    }

    /// Whether [`restore`](Self::restore) would take a save.
    ///
    /// # Errors
    /// The save has another version, is of an asset with other clips or markers, or is damaged.
    pub fn check_save(&self, save: &DirectorSave) -> Result<(), DirectorError> {
        if save.version != VERSION {
            Err(DirectorError::SaveVersion(save.version))
        } else if save.fingerprint != self.fingerprint() {
            Err(DirectorError::AssetChanged)
        } else if save.wrap == Wrap::Loop && !self.can_loop() {
            Err(DirectorError::DamagedSave)
        } else {
            save.validate(&self.info)
        }
    }

    /// Whether [`restore_edited`](Self::restore_edited) would take a save.
    ///
    /// # Errors
    /// The save has another version or is damaged. Or the asset has changed, and is no timeline or
    /// was saved by release 0.1.0.
    pub fn check_edited_save(&self, save: &DirectorSave) -> Result<(), DirectorError> {
        self.edited_since(save).map(drop)
    }

    /// Goes on from a save, its clock included. Nothing fires, and nothing that had fired fires again.
    ///
    /// # Errors
    /// As for [`check_save`](Self::check_save).
    pub fn restore(&mut self, save: &DirectorSave) -> Result<(), DirectorError> {
        self.check_save(save)?;
        self.restore_unedited(save);
        Ok(())
    }

    /// The same with a timeline that may have been edited since the save, by the rules of
    /// [`reloaded`](Self::reloaded). It returns what it has had to adapt.
    ///
    /// # Errors
    /// As for [`check_edited_save`](Self::check_edited_save).
    pub fn restore_edited(&mut self, save: &DirectorSave) -> Result<Vec<Change>, DirectorError> {
        let Some(old_info) = self.edited_since(save)? else {
            self.restore_unedited(save);
            return Ok(Vec::new());
        };
        let is_overridden = save.outline.as_ref().is_some_and(|it| it.wrap != save.wrap);
        self.info.wrap = match is_overridden && (save.wrap != Wrap::Loop || self.can_loop()) {
            true => save.wrap,
            false => self.info.timeline.as_ref().map_or(Wrap::Hold, Timeline::wrap),
        };
        let mut old = Playhead::new(&old_info);
        old.restore(&save.playhead, &old_info);
        self.playhead = Playhead::new(&self.info);
        let (playhead, mut cx) = self.playhead_mut();
        playhead.take_over(cx.info, &old, &old_info);
        playhead.take_over_windows((&old, &old_info), &mut cx);
        self.restore_settings(save);
        Ok(self.playhead.changes_from(&self.info, &old, &old_info))
    }

    /// What the save knows of the timeline that it was made with, if that is not the one here.
    fn edited_since(&self, save: &DirectorSave) -> Result<Option<PlaybackInfo>, DirectorError> {
        let both = save
            .outline
            .as_ref()
            .zip(self.info.timeline.as_ref())
            .filter(|_| save.version == VERSION);
        let Some((outline, _)) =
            both.filter(|(old, new)| old.wrap != new.wrap() || save.fingerprint != new.saved().0)
        else {
            return self.check_save(save).map(|()| None);
        };
        let info = PlaybackInfo::outlined(outline, save.wrap).ok_or(DirectorError::DamagedSave)?;
        save.validate(&info).map(|()| Some(info))
    }

    fn restore_unedited(&mut self, save: &DirectorSave) {
        self.info.wrap = save.wrap;
        self.playhead.restore(&save.playhead, &self.info);
        self.restore_settings(save);
    }

    /// Restores all but the playhead and the wrap, once those are in place.
    fn restore_settings(&mut self, save: &DirectorSave) {
        (self.host_weight, self.last_seek) = (save.host_weight, save.last_seek);
        self.info.holds_at_waits = save.holds_at_waits.unwrap_or(self.info.holds_at_waits);
        self.graph.set_update_mode(save.update_mode.unwrap_or(self.graph.update_mode()));
        self.follow_conditions();
        self.resume_at_clock();
        self.released_at = None;
        self.end_steady_span();
    }

    fn fingerprint(&self) -> Arc<str> {
        match &self.info.timeline {
            Some(timeline) => timeline.saved().0.clone(),
            None => format!("{:016x}", self.info.length.flicks().cast_unsigned()).into(),
        }
    }
}
