use super::*;

fn gains<const N: usize>(attack: i64, release: i64, clips: &[[i64; 2]], at: [i64; N]) -> [f64; N] {
    let ms = Time::from_millis;
    let duck = Duck { under: Vec::new(), volume: 0.2, attack: ms(attack), release: ms(release) };
    let heard = clips.iter().map(|&[start, end]| ms(start)..ms(end)).collect();
    let mut ducking = Ducking { heard, ..Ducking::new(&duck) };
    ducking.slope_through(Time::ZERO..ms(10_000), 1.0);
    at.map(|time| (f64::from(ducking.gain_at(ms(time))) * 1e6).round() / 1e6)
}

#[test]
fn the_attack_begins_with_the_clip_and_the_release_at_its_end() {
    let at = [0, 1000, 1050, 1100, 2000, 2200, 2400, 9000];
    assert_eq!(gains(100, 400, &[[1000, 2000]], at), [1.0, 1.0, 0.6, 0.2, 0.2, 0.6, 1.0, 1.0]);
}

#[test]
fn a_clip_that_comes_during_the_release_attacks_from_where_it_has_got_to() {
    assert_eq!(gains(100, 400, &[[0, 1000], [1200, 2000]], [1200, 1225, 1250]), [0.6, 0.4, 0.2]);
}

#[test]
fn a_clip_shorter_than_the_attack_ducks_only_part_of_the_way() {
    assert_eq!(gains(100, 400, &[[0, 50]], [50, 150, 250]), [0.6, 0.8, 1.0]);
}
