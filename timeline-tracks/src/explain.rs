//! Says which clips, layers, fades and animator states made a value, and with what shares.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::explain::{Explanation, Subject};
//! use timeline_tracks::sequence::Sequence;
//! use timeline_tracks::stage::Stage;
//!
//! let sequence = Sequence::from_yaml(
//!     "
//! output_weight: 0.25
//! actors: { lamp: { properties: { glow: 1 } } }
//! tracks:
//!   - { type: property, actor: lamp, property: glow, clips: [{ value: 9, duration: 2 }] }
//! ",
//! )?;
//! let mut stage = Stage::new();
//! stage.play(&sequence)?;
//! stage.advance(Time::SECOND);
//!
//! let glow = &Subject::find(stage.scene(), "lamp.glow")?[0];
//! let explanation = Explanation::new(&stage, glow).unwrap();
//! let shares: Vec<f32> = explanation.sources().iter().map(|source| source.share()).collect();
//! assert_eq!((explanation.value().numbers(), &shares[..]), (&[3.0][..], &[0.75, 0.25][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blend;
mod source;
mod subject;
#[cfg(test)]
mod test;
mod trace;
mod visible;

pub use source::{Part, Source, Step};
pub use subject::Subject;

use crate::scene::PropertyValue;
use crate::stage::Stage;
use crate::tracks::animation::AnimationDriver;
use blend::Blended;
use trace::Trace;

/// How one value of one actor came about in the stage's last step.
#[derive(Clone, Debug)]
pub struct Explanation {
    value: PropertyValue,
    blended: Option<PropertyValue>,
    sources: Vec<Source>,
    other_tracks: Vec<String>,
}

impl Explanation {
    /// `None` if the subject's actor has left the stage.
    pub fn new(stage: &Stage, subject: &Subject) -> Option<Self> {
        let actor = stage.scene().get(subject.actor())?;
        if let Some(node) = subject.shown_node() {
            let sources = visible::sources(stage, subject.actor(), actor, node);
            let value = actor.is_visible(node).into();
            return Some(Self { value, blended: None, sources, other_tracks: Vec::new() });
        }
        let (value, base) = (subject.read(actor.pose()), subject.read_base(actor));
        let mut trace = Trace::new(subject, actor, base.clone());
        let mut blended = Blended::of(0, base);
        let driver = stage.driver::<AnimationDriver>();
        let plans = driver.into_iter().flat_map(|it| it.plans_on(subject.actor()));
        for (player, plan) in plans.filter_map(|(id, plan)| Some((stage.player(id).ok()?, plan))) {
            if !player.has_released {
                blended = trace.output(player, plan, blended);
            }
        }
        let blended = trace.settle(blended, &value);
        let sources = trace.finish(&blended);
        let is_moved = sources.iter().any(|source| source.part() == Part::Move);
        let is_corrected = !is_moved && !subject.agree(blended.value(), &value);

        let mut other_tracks = Vec::new();
        if is_moved || is_corrected {
            for player in stage.players() {
                trace::other_tracks(player, subject.actor(), &mut other_tracks);
            }
        }
        let blended = is_corrected.then(|| blended.value().clone());
        Some(Self { value, blended, sources, other_tracks })
    }

    /// The value as the stage evaluated it. A rotation is a quaternion.
    pub fn value(&self) -> &PropertyValue {
        &self.value
    }

    /// All that has a bearing on it, from the lowest to the highest.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// What the sources come to, if a constraint or a pose job then made something else of it.
    pub fn before_correction(&self) -> Option<&PropertyValue> {
        self.blended.as_ref()
    }

    /// Where shares do not account for the value: the actor's active tracks of other kinds, such
    /// as `ik` and `attach`.
    pub fn other_tracks(&self) -> &[String] {
        &self.other_tracks
    }
}
