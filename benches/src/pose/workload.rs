//! What is played, and by how many characters.

use std::path::Path;
use std::sync::Arc;

use timeline_tracks::kind::Registry;
use timeline_tracks::scene::Rig;
use timeline_tracks::sequence::{Loader, Sequence};
use timeline_tracks::tracks::animation::Model;

use super::{Humanoid, baseline};
use crate::Error;

/// A looping 4 s sequence with one actor, `hero`, and the same clips for the baseline.
pub struct Workload {
    pub(super) sequence: Sequence,
    pub(super) characters: usize,
    /// Whether every step starts from a random time.
    pub(super) seeks: bool,
    pub(super) rig: Arc<Rig>,
    pub(super) clips: Arc<[baseline::Clip; 2]>,
    /// With an animator the two clips cross-fade over the lap and lie over it at half weight.
    /// Without one they are blended 0.3 to 0.7.
    pub(super) animator: Option<Arc<baseline::Clip>>,
}

impl Workload {
    /// Fully keyed humanoids that blend two clips, each at a phase of its own.
    ///
    /// # Errors
    /// The sequence could not be loaded.
    pub fn humanoid(characters: usize, seeks: bool) -> Result<Self, Error> {
        let text = "
wrap: loop
actors: { hero: { model: humanoid } }
tracks:
  - type: animation
    actor: hero
    clips: [{ animation: a }]
    layers: [{ weight: 0.7, clips: [{ animation: b }] }]";
        let generated = Registry::builtin().with_decoder(|_| {
            Humanoid::default().model().map_err(|error| error.to_string().into())
        });
        let sequence =
            Loader::new().with_registry(generated).load_contents("humanoid.yaml", text)?;
        Ok(Self { seeks, ..Self::new(sequence, characters, ["a", "b"], None)? })
    }

    /// One character from a file, with a cross-fade between two clips at half weight over an
    /// animator that loops a third.
    ///
    /// # Errors
    /// The file or one of the animations could not be loaded.
    pub fn cross_fade(model: &Path, [idle, from, to]: [&str; 3]) -> Result<Self, Error> {
        let text = format!(
            "
wrap: loop
output_weight: 0.5
actors: {{ hero: {{ model: {model:?}, animator: {idle} }} }}
tracks:
  - type: animation
    actor: hero
    clips:
      - {{ animation: {from}, start: 0, duration: 4, loop: true, ease_out: {{ duration: 4, curve: linear }} }}
      - {{ animation: {to}, start: 0, duration: 4, loop: true }}"
        );
        Self::new(Sequence::from_yaml(&text)?, 1, [from, to], Some(idle))
    }

    /// The same for this many characters, each at a phase of its own.
    #[must_use]
    pub fn times(self, characters: usize) -> Self {
        Self { characters, ..self }
    }

    fn new(
        sequence: Sequence,
        characters: usize,
        [a, b]: [&str; 2],
        idle: Option<&str>,
    ) -> Result<Self, Error> {
        let hero = sequence.actor("hero").ok_or("the sequence has no hero")?;
        let (rig, model) =
            (hero.rig().clone(), hero.attachment::<Model>().ok_or("the hero has no model")?);
        let copy = |name| {
            baseline::Clip::new(model.animation(name).ok_or("an animation is missing")?, &rig)
        };
        let (clips, animator) =
            (Arc::new([copy(a)?, copy(b)?]), idle.map(copy).transpose()?.map(Arc::new));
        Ok(Self { sequence, characters, seeks: false, rig, clips, animator })
    }
}
