//! A director's state as plain data.

use serde::{Deserialize, Serialize};

use super::host_weight::{HostWeight, Seek};
use super::playhead::PlayheadSave;
use super::{Director, DirectorError};
use crate::graph::Wrap;

/// The version of [`DirectorSave`] that is written, and the only one that is read.
const VERSION: u32 = 1;

/// All that a [`Director`] needs to go on exactly as it would have. It works with any serde format.
///
/// It does not hold the state of a user's own behaviours, nor changes made to the graph by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DirectorSave {
    version: u32,
    /// See [`Timeline::fingerprint`](crate::Timeline::fingerprint). It is text, as some readers of JSON round large numbers.
    fingerprint: String,
    wrap: Wrap,
    host_weight: HostWeight,
    last_seek: Option<Seek>,
    playhead: PlayheadSave,
}

impl Director {
    /// Its state, without the events that have not been drained.
    pub fn save(&self) -> DirectorSave {
        DirectorSave {
            version: VERSION,
            fingerprint: self.fingerprint(),
            wrap: self.info.wrap,
            host_weight: self.host_weight,
            last_seek: self.last_seek,
            playhead: self.playhead.save(),
        }
    }

    /// Whether [`restore`](Self::restore) would take a save.
    ///
    /// # Errors
    /// The save has another version, is of an asset with other clips or markers, or is damaged.
    pub fn check_save(&self, save: &DirectorSave) -> Result<(), DirectorError> {
        if save.version != VERSION {
            return Err(DirectorError::SaveVersion(save.version));
        } else if save.fingerprint != self.fingerprint() {
            return Err(DirectorError::AssetChanged);
        }
        let can_wrap = save.wrap != Wrap::Loop || self.can_loop();
        let mut weights = save.last_seek.iter().map(|seek| &seek.weight).chain([&save.host_weight]);
        let is_whole =
            can_wrap && weights.all(HostWeight::is_valid) && save.playhead.fits(&self.info);
        if is_whole { Ok(()) } else { Err(DirectorError::DamagedSave) }
    }

    /// Goes on from a save, its clock included. Nothing fires, and nothing that had fired fires again.
    ///
    /// # Errors
    /// As for [`check_save`](Self::check_save).
    pub fn restore(&mut self, save: &DirectorSave) -> Result<(), DirectorError> {
        self.check_save(save)?;
        self.set_wrap(save.wrap)?;
        (self.host_weight, self.last_seek) = (save.host_weight, save.last_seek);
        self.playhead.restore(&save.playhead, &self.info);
        self.follow_conditions();
        self.course.restart_at(self.playhead.clock);
        self.retired = false;
        Ok(())
    }

    fn fingerprint(&self) -> String {
        let own = self.info.length.flicks().cast_unsigned();
        format!("{:016x}", self.info.timeline.as_ref().map_or(own, crate::Timeline::fingerprint))
    }
}
