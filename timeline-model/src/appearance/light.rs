use glam::Vec3;

/// A light on a node. It shines down the node's −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The node that carries it. `None` is the actor itself.
    pub node: Option<usize>,
    /// Its shape.
    pub kind: LightKind,
    /// Linear RGB.
    pub colour: Vec3,
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing. May be infinite.
    pub range: f32,
    /// For a spot, the angles from its axis at which it starts and ends fading, in radians.
    pub cone: [f32; 2],
}

/// The shape of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightKind {
    /// Parallel rays from far away.
    Directional,
    /// Rays from a point, in every direction.
    Point,
    /// Rays from a point, within a cone.
    Spot,
}

/// One of the values of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its field")]
pub enum LightValue {
    Colour,
    Intensity,
    Range,
    InnerCone,
    OuterCone,
}

impl Light {
    /// Sets a value. Numbers of the wrong count are ignored.
    pub fn set(&mut self, value: LightValue, numbers: &[f32]) {
        match (value, numbers) {
            (LightValue::Colour, &[r, g, b]) => self.colour = Vec3::new(r, g, b),
            (LightValue::Intensity, &[number]) => self.intensity = number,
            (LightValue::Range, &[number]) => self.range = number,
            (LightValue::InnerCone, &[number]) => self.cone[0] = number,
            (LightValue::OuterCone, &[number]) => self.cone[1] = number,
            _ => {}
        }
    }
}
