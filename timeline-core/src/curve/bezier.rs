//! Cubic Bézier arithmetic in one dimension.

/// The point at parameter `s` on the cubic with these control values.
pub(super) fn point([p0, p1, p2, p3]: [f64; 4], s: f64) -> f64 {
    let r = 1.0 - s;
    r * r * (r * p0 + 3.0 * s * p1) + s * s * (3.0 * r * p2 + s * p3)
}

/// The parameter at which the cubic through `0, x1, x2, 1` reaches `x`.
///
/// With `x1` and `x2` in [0, 1] the cubic never falls. Newton's steps are kept inside a shrinking
/// bracket, because its slope can be zero.
pub(super) fn solve(x1: f64, x2: f64, x: f64) -> f64 {
    let (mut low, mut high, mut s) = (0.0, 1.0, x);
    for _ in 0..64 {
        let error = point([0.0, x1, x2, 1.0], s) - x;
        if error.abs() < 1e-15 {
            break;
        }
        (low, high) = if error < 0.0 { (s, high) } else { (low, s) };
        let r = 1.0 - s;
        let slope = 3.0 * (r * r * x1 + 2.0 * r * s * (x2 - x1) + s * s * (1.0 - x2));
        let newton = s - error / slope;
        s = if newton > low && newton < high { newton } else { (low + high) / 2.0 };
    }
    s
}
