//! The arithmetic of blending, on one value, keeping count of what went into it.

use glam::Quat;

use crate::scene::{PropertyValue, rotation};

#[derive(Clone)]
pub(super) struct Blended {
    value: PropertyValue,
    /// By the source's place. Those past the end are 0.
    shares: Vec<f32>,
}

/// How the numbers of a value combine.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Linear,
    Rotation,
}

impl Blended {
    /// All of one source.
    pub fn of(source: usize, value: PropertyValue) -> Self {
        let mut shares = vec![0.0; source + 1];
        shares[source] = 1.0;
        Self { value, shares }
    }

    pub fn value(&self) -> &PropertyValue {
        &self.value
    }

    pub fn share(&self, source: usize) -> f32 {
        self.shares.get(source).copied().unwrap_or(0.0)
    }

    pub fn is_stepped(&self) -> bool {
        self.value.kind().is_stepped()
    }

    pub fn mix(&self, other: &Self, amount: f32, space: Space) -> Self {
        if amount >= 1.0 || (self.is_stepped() && amount >= 0.5) {
            return other.clone();
        } else if self.is_stepped() {
            return self.clone();
        }
        let between = |from: f32, to: f32| from + (to - from) * amount;
        let value =
            space.join(&self.value, &other.value, between, |a, b| rotation::slerp(a, b, amount));
        Self { value, shares: self.join_shares(other, between) }
    }

    /// The difference that changes nothing, and comes from no source.
    pub fn nothing(&self, space: Space) -> Self {
        Self { value: space.difference(&self.value, &self.value), shares: Vec::new() }
    }

    pub fn add(&self, difference: &Self, space: Space) -> Self {
        let value = space.join(&self.value, &difference.value, |a, b| a + b, rotation::multiply);
        Self { value, shares: self.join_shares(difference, |a, b| a + b) }
    }

    fn join_shares(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let sources = 0..self.shares.len().max(other.shares.len());
        sources.map(|source| join(self.share(source), other.share(source))).collect()
    }
}

impl Space {
    pub fn difference(self, value: &PropertyValue, reference: &PropertyValue) -> PropertyValue {
        self.join(value, reference, |a, b| a - b, |a, b| rotation::multiply(b.conjugate(), a))
    }

    fn join(
        self,
        a: &PropertyValue,
        b: &PropertyValue,
        numbers: impl Fn(f32, f32) -> f32,
        rotations: impl Fn(Quat, Quat) -> Quat,
    ) -> PropertyValue {
        match (a, b) {
            (PropertyValue::Number(a), PropertyValue::Number(b)) => numbers(*a, *b).into(),
            _ if self == Self::Rotation => {
                rotations(Quat::from_slice(a.numbers()), Quat::from_slice(b.numbers()))
                    .to_array()
                    .into()
            }
            _ => {
                let pairs = a.numbers().iter().zip(b.numbers());
                PropertyValue::Vector(pairs.map(|(a, b)| numbers(*a, *b)).collect())
            }
        }
    }
}
