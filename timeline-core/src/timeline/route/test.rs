use super::*;

fn leap(from: i64, to: i64) -> Leap {
    Leap::new(Time::from_secs(from), Time::from_secs(to))
}

fn spelt_out(route: &Route) -> Vec<Leap> {
    let rounds = |(cycle, rounds): (&[Leap], u64)| cycle.repeat(rounds as usize);
    route.cycles().flat_map(rounds).map(|leap| leap.once()).collect()
}

#[test]
fn a_route_is_its_leaps_however_they_are_stored() {
    let leaps = [leap(3, 1), leap(5, 2), leap(4, 0), Leap::seam(Time::from_secs(9))];
    let (mut route, mut plain, mut dice) = (Route::default(), Vec::new(), 1_u64);
    for step in 0..3000 {
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        if dice >> 59 == 0 {
            plain.truncate(plain.len() * (dice >> 40) as usize % (plain.len() + 1));
            route.truncate(plain.len() as u64);
        } else {
            plain.push(leaps[step % (1 + step / 40 % 4)]);
            route.push(plain[plain.len() - 1]);
        }
        assert_eq!(spelt_out(&route), plain);
        assert!(route.fits(Time::from_secs(9)));
        let last = |route: &Route| route.legs(Time::SECOND).last();
        assert_eq!(last(&route), last(&Route(plain.clone())));
    }
}

#[test]
fn a_loop_that_runs_on_takes_no_more_room() {
    let mut route = Route::default();
    route.push(leap(1, 2));
    (0..10_000).for_each(|step| route.push([leap(4, 6), leap(8, 3)][step % 2]));
    assert_eq!(route.0.len(), 3);
    let legs =
        route.legs(Time::from_secs(4)).map(|leg| [leg.start, leg.end].map(|it| it.as_secs_f64()));
    assert!(legs.eq([[0.0, 1.0], [2.0, 4.0], [6.0, 8.0], [3.0, 4.0], [6.0, 8.0], [3.0, 4.0]]));
}
