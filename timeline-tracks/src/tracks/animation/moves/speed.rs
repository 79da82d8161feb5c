//! How far along its path a move is at a time.

/// The share of the way covered after `elapsed` of `duration` seconds. The speed rises smoothly over
/// the first ease, stays level, and falls over the second.
pub(in crate::tracks::animation) fn progress(elapsed: f64, duration: f64, eases: [f64; 2]) -> f64 {
    let squeeze = (duration / (eases[0] + eases[1])).min(1.0);
    let [rise, fall] = eases.map(|ease| ease * squeeze);
    // The integral of 3u² − 2u³, which over a whole ease is half of what full speed covers.
    let eased = |time: f64, ease: f64| {
        let u = time / ease;
        ease * u * u * u * (1.0 - u / 2.0)
    };
    let whole = duration - (rise + fall) / 2.0;
    let covered = match duration - elapsed {
        left if left <= 0.0 => return 1.0,
        _ if elapsed < rise => eased(elapsed, rise),
        left if left < fall => whole - eased(left, fall),
        _ => elapsed - rise / 2.0,
    };
    covered / whole
}
