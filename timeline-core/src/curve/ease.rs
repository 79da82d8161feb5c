//! Shapes that lead from 0 to 1.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::str::FromStr;

use super::{Curve, CurveError, bezier};
use crate::time::Time;

/// How a change from 0 to 1 is spread over its time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// At an even pace.
    Linear,
    /// All at once, at the end.
    Step,
    /// `3u² − 2u³`: flat at both ends.
    Smooth,
    /// The shape at the start.
    In(EaseShape),
    /// The shape, mirrored, at the end.
    Out(EaseShape),
    /// The shape at both ends.
    InOut(EaseShape),
    /// The control points `[x1, y1, x2, y2]` of a cubic from (0, 0) to (1, 1). Made by [`Ease::bezier`].
    #[non_exhaustive]
    Bezier(Box<[f64; 4]>),
    /// Whatever this curve does during its first second.
    Keyed(Curve),
}

/// The families of named eases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EaseShape {
    /// A quarter of a cosine.
    Sine,
    /// `u²`.
    Quad,
    /// `u³`.
    Cubic,
    /// `u⁴`.
    Quart,
    /// `u⁵`.
    Quint,
    /// Ten doublings.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Draws back by a tenth first.
    Back,
    /// A growing swing.
    Elastic,
    /// Growing hops.
    Bounce,
}

const SHAPES: [(&str, EaseShape); 10] = [
    ("sine", EaseShape::Sine),
    ("quad", EaseShape::Quad),
    ("cubic", EaseShape::Cubic),
    ("quart", EaseShape::Quart),
    ("quint", EaseShape::Quint),
    ("expo", EaseShape::Expo),
    ("circ", EaseShape::Circ),
    ("back", EaseShape::Back),
    ("elastic", EaseShape::Elastic),
    ("bounce", EaseShape::Bounce),
];

/// The keywords of CSS, with its control points.
const CSS: [(&str, [f64; 4]); 4] = [
    ("ease", [0.25, 0.1, 0.25, 1.0]),
    ("ease_in", [0.42, 0.0, 1.0, 1.0]),
    ("ease_out", [0.0, 0.0, 0.58, 1.0]),
    ("ease_in_out", [0.42, 0.0, 0.58, 1.0]),
];

impl Ease {
    /// The cubic from (0, 0) to (1, 1) with control points `[x1, y1, x2, y2]`.
    ///
    /// # Errors
    /// `x1` or `x2` is outside [0, 1], or a number is not finite.
    pub fn bezier(points: [f64; 4]) -> Result<Self, CurveError> {
        let [x1, y1, x2, y2] = points;
        let valid = (0.0..=1.0).contains(&x1)
            && (0.0..=1.0).contains(&x2)
            && y1.is_finite()
            && y2.is_finite();
        valid.then(|| Self::Bezier(Box::new(points))).ok_or(CurveError::BadBezier)
    }

    /// The usual spelling of every named ease.
    pub fn names() -> impl Iterator<Item = String> {
        let plain = ["linear", "step", "smooth"].into_iter().chain(CSS.map(|(name, _)| name));
        let shaped = SHAPES
            .into_iter()
            .flat_map(|(shape, _)| ["in", "out", "in_out"].map(|end| format!("{end}_{shape}")));
        plain.map(str::to_owned).chain(shaped)
    }

    /// The share of the change made by `u`, which is clamped to [0, 1]. Some eases overshoot.
    #[inline(always)]
    pub fn apply(&self, u: f64) -> f64 {
        let u = u.clamp(0.0, 1.0);
        match self {
            Self::Linear => u,
            Self::Smooth => u * u * (3.0 - 2.0 * u),
            _ => self.apply_shaped(u),
        }
    }

    #[inline(never)]
    fn apply_shaped(&self, u: f64) -> f64 {
        match self {
            Self::Keyed(curve) => curve.value_at(Time::from_secs_f64(u)),
            _ if u == 0.0 || u == 1.0 => u,
            Self::Linear | Self::Smooth => self.apply(u),
            Self::Step => 0.0,
            Self::In(shape) => shape.rise(u),
            Self::Out(shape) => 1.0 - shape.rise(1.0 - u),
            Self::InOut(shape) if u < 0.5 => shape.rise(2.0 * u) / 2.0,
            Self::InOut(shape) => 1.0 - shape.rise(2.0 - 2.0 * u) / 2.0,
            Self::Bezier(points) => {
                let [x1, y1, x2, y2] = **points;
                bezier::point([0.0, y1, y2, 1.0], bezier::solve(x1, x2, u))
            }
        }
    }
}

impl EaseShape {
    fn rise(self, u: f64) -> f64 {
        let square = u * u;
        match self {
            Self::Sine => 1.0 - libm::cos(u * FRAC_PI_2),
            Self::Quad => square,
            Self::Cubic => square * u,
            Self::Quart => square * square,
            Self::Quint => square * square * u,
            Self::Expo => libm::exp2(10.0 * (u - 1.0)),
            Self::Circ => 1.0 - libm::sqrt(1.0 - square),
            Self::Back => square * (u + 1.70158 * (u - 1.0)),
            Self::Elastic => libm::exp2(10.0 * (u - 1.0)) * libm::cos((u - 1.0) * TAU / 0.3),
            Self::Bounce => {
                // Four parabolic hops on an axis of 2.75, each half as wide as the next.
                let x = 2.75 * (1.0 - u);
                let hop = |(centre, half): (f64, f64)| half * half - (x - centre) * (x - centre);
                [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)]
                    .into_iter()
                    .map(hop)
                    .fold(0.0, f64::max)
            }
        }
    }
}

/// Reads a name in any case and with any separators: `in_out_quad`, `quad-in-out` and `easeInOutQuad` are one ease.
impl FromStr for Ease {
    type Err = CurveError;

    fn from_str(text: &str) -> Result<Self, CurveError> {
        let squeeze = |name: &str| name.to_ascii_lowercase().replace(['_', '-', ' '], "");
        let name = squeeze(text);
        if let Some((_, points)) = CSS.into_iter().find(|(css, _)| squeeze(css) == name) {
            return Self::bezier(points);
        }
        let name = name.strip_prefix("ease").unwrap_or(&name);
        let shaped = |(word, shape): (&str, EaseShape)| match name
            .strip_suffix(word)
            .or(name.strip_prefix(word))?
        {
            "in" => Some(Self::In(shape)),
            "out" => Some(Self::Out(shape)),
            "inout" => Some(Self::InOut(shape)),
            _ => None,
        };
        match name {
            "linear" => Ok(Self::Linear),
            "step" => Ok(Self::Step),
            "smooth" | "smoothstep" => Ok(Self::Smooth),
            _ => SHAPES
                .into_iter()
                .find_map(shaped)
                .ok_or_else(|| CurveError::UnknownEase(text.to_owned())),
        }
    }
}
