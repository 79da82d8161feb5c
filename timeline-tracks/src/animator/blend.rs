//! The shares that a blend tree gives its points. They are never negative, and add up to 1.

/// Shares `at` between its two neighbours on a line. Past either end, that end has it all.
pub fn along_line(at: f32, points: &[[f32; 2]], shares: &mut [f64]) {
    let places = || points.iter().map(|point| f64::from(point[0])).enumerate();
    let at = f64::from(at);
    let below = places().filter(|place| place.1 <= at).max_by(|a, b| a.1.total_cmp(&b.1));
    let above = places().filter(|place| place.1 > at).min_by(|a, b| a.1.total_cmp(&b.1));
    shares.fill(0.0);
    match (below, above) {
        (Some((low, from)), Some((high, to))) => {
            shares[high] = (at - from) / (to - from);
            shares[low] = 1.0 - shares[high];
        }
        (Some((only, _)), None) | (None, Some((only, _))) => shares[only] = 1.0,
        (None, None) => {}
    }
}

/// Gradient-band interpolation: a point's influence falls linearly toward each other point, and
/// the least of those counts. The points must be distinct.
pub fn across_plane(at: [f32; 2], points: &[[f32; 2]], shares: &mut [f64]) {
    for (point, share) in points.iter().zip(&mut *shares) {
        let from_point = |to: &[f32; 2]| [0, 1].map(|i| f64::from(to[i]) - f64::from(point[i]));
        let [x, y] = from_point(&at);
        let toward = |[u, v]: [f64; 2]| 1.0 - (x * u + y * v) / (u * u + v * v);
        let others = points.iter().filter(|&other| other != point);
        *share = others.map(from_point).map(toward).fold(1.0, f64::min).max(0.0);
    }
    // The nearest point has at least a half, unless it is so far away that the weight rounds to zero.
    let total: f64 = shares.iter().sum();
    if total > 0.0 {
        shares.iter_mut().for_each(|share| *share /= total);
    } else if let Some(first) = shares.first_mut() {
        *first = 1.0;
    }
}

#[cfg(test)]
mod test {
    use super::*;

    const CROSS: [[f32; 2]; 5] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

    fn plane(at: [f32; 2]) -> [f64; 5] {
        let mut shares = [0.0; 5];
        across_plane(at, &CROSS, &mut shares);
        shares
    }

    #[test]
    fn a_line_blends_neighbours_in_any_written_order_and_clamps() {
        let line = |at| {
            let mut shares = [9.0; 3];
            along_line(at, &[[2.0, 0.0], [0.0, 0.0], [4.0, 0.0]], &mut shares);
            shares
        };
        assert_eq!(line(0.5), [0.25, 0.75, 0.0]);
        assert_eq!(line(2.0), [1.0, 0.0, 0.0]);
        assert_eq!(line(-1.0), [0.0, 1.0, 0.0]);
        assert_eq!(line(7.0), [0.0, 0.0, 1.0]);
    }

    #[test]
    fn a_plane_is_exact_at_points_and_linear_along_an_axis() {
        assert_eq!(plane([0.0, 1.0]), [0.0, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(plane([0.25, 0.0]).map(|share| share > 0.0), [true, true, false, false, false]);
        assert_eq!(plane([0.25, 0.0])[..2], [0.75, 0.25]);
        assert_eq!(plane([1.0, 1.0]), [0.0, 0.5, 0.5, 0.0, 0.0]);
    }

    #[test]
    fn shares_of_a_plane_add_up_to_one_everywhere() {
        for at in [[0.3, -0.8], [50.0, 2.0], [f32::MAX, f32::MIN]] {
            assert!((plane(at).iter().sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }
}
