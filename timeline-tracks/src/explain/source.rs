use timeline_core::Time;

use crate::scene::PropertyValue;

/// The part that a [`Source`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The value that the actor has when nothing drives it.
    Base,
    /// A value in the blend. The shares of these and of the base add up to 1.
    Blend,
    /// A difference from a clip's first frame, of which its share is added.
    Additive,
    /// A clip that has moved the actor itself. Each continues from those before, so none has a share.
    Move,
    /// An active clip that does not key the value.
    Unkeyed,
    /// An active clip on a layer whose mask leaves the value out.
    Masked,
}

impl Part {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Blend => "blend",
            Self::Additive => "additive",
            Self::Move => "move",
            Self::Unkeyed => "unkeyed",
            Self::Masked => "masked",
        }
    }
}

/// A sequence, animator, track, layer, state or clip on the way to a [`Source`].
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    name: String,
    factors: Vec<(&'static str, f32)>,
}

impl Step {
    pub(super) fn new(name: &str, factors: impl IntoIterator<Item = (&'static str, f32)>) -> Self {
        let factors = factors.into_iter().filter(|(_, factor)| (factor - 1.0).abs() > 1e-6);
        Self { name: name.into(), factors: factors.collect() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its raw weights that are not 1, each under a name such as `fade-in` or `cross-fade`.
    pub fn factors(&self) -> &[(&'static str, f32)] {
        &self.factors
    }
}

/// A clip, or the base value, with its share in a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    part: Part,
    path: Vec<Step>,
    time: Option<Time>,
    pub(super) value: Option<PropertyValue>,
    pub(super) share: f32,
}

impl Source {
    /// One whose share is not yet known.
    pub(super) fn new(
        part: Part,
        path: Vec<Step>,
        time: Option<Time>,
        value: Option<PropertyValue>,
    ) -> Self {
        Self { part, path, time, value, share: 0.0 }
    }

    /// The part that it plays.
    pub fn part(&self) -> Part {
        self.part
    }

    /// The way to it, from its sequence or animator down. The base has none.
    pub fn path(&self) -> &[Step] {
        &self.path
    }

    /// The time in its animation, if it is active.
    pub fn source_time(&self) -> Option<Time> {
        self.time
    }

    /// What it would give alone.
    pub fn value(&self) -> Option<&PropertyValue> {
        self.value.as_ref()
    }

    /// How much of it is in the result, after normalising and after all that lies over it.
    pub fn share(&self) -> f32 {
        self.share
    }
}
