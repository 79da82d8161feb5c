use glam::Vec3;

/// What a solver aims at, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    #[doc(hidden)]
    pub target: Vec3,
    /// A point, and how much of the way to turn toward it.
    #[doc(hidden)]
    pub pole: Option<(Vec3, f32)>,
    #[doc(hidden)]
    pub weight: f32,
}

impl Goal {
    /// A target at full weight.
    pub fn new(target: Vec3) -> Self {
        Self { target, pole: None, weight: 1.0 }
    }

    /// Sets the point that an elbow or a knee points at, or that a head's top leans toward.
    #[must_use]
    pub fn with_pole(self, pole: Vec3) -> Self {
        Self { pole: Some((pole, 1.0)), ..self }
    }

    /// Sets how far the joints go from their pose to the solution, from 0 to 1.
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight: if weight > 0.0 { weight.min(1.0) } else { 0.0 }, ..self }
    }
}
