use timeline_tests::puppet::{Puppet, assert_near};
use timeline_tracks::Sequence;
use timeline_tracks::scene::PropertyValue;

use super::{camera, view};

/// When the second and the third shot begin. The leap's 2.25 s take 1.52 s more, which the ramp
/// loses: 0.8 of each second at the bottom, and half of that on the two slopes.
const LEAP: f64 = 2.8;
const ARRIVAL: f64 = LEAP + 2.25 + 0.8 * (1.4 + 0.5);
const END: f64 = ARRIVAL + 4.8;

fn play(file: &str) -> Puppet {
    Puppet::play(&Sequence::load(timeline_fixtures::path(file)).unwrap())
}

fn travel(puppet: &Puppet) -> f32 {
    puppet.stage.actor("courier").unwrap().placement().position.x
}

#[test]
fn three_shots_share_one_cast_and_match_across_their_cuts() {
    let mut film = play("film.yaml");
    let mut names: Vec<_> = film.stage.frame(film.player).unwrap().actors.into_keys().collect();
    names.sort();
    let cast = ["arrival/cam", "courier", "keeper", "leap/cam", "leaves", "road/cam", "timber"];
    assert_eq!(names, cast);
    for (cut, from, to) in [(LEAP, "road/cam", "leap/cam"), (ARRIVAL, "leap/cam", "arrival/cam")] {
        let [before, after] = [(cut - 1e-5, from), (cut + 1e-5, to)].map(|(clock, name)| {
            assert_eq!(camera(&film.run_to(clock, 1.0).stage), name);
            let courier = film.stage.actor("courier").unwrap();
            let foot = courier.world_position(courier.rig().find_node("left_foot").unwrap());
            (view(&film.stage).unwrap().shot(), foot)
        });
        assert!(before.0 != after.0 && before.1.distance(after.1) < 1e-3, "{before:?} {after:?}");
    }
}

#[test]
fn the_ramp_slows_the_leap_to_a_fifth_and_back() {
    let mut film = play("film.yaml");
    // The courier runs at 3 m/s throughout.
    for (time, speed) in [(0.3, 1.0), (0.95, 0.6), (1.5, 0.2), (2.4, 0.2), (2.85, 0.6), (3.4, 1.0)]
    {
        let [from, to] = [-0.01, 0.01].map(|by| travel(film.run_to(LEAP + time + by, 1.0)));
        assert!(((to - from) / 0.02 - 3.0 * speed).abs() < 0.01, "{from} to {to} at {time}");
    }
}

#[test]
fn a_slowed_shot_shows_its_own_frames_and_fires_its_signal_when_they_get_there() {
    let (mut film, mut alone) = (play("film.yaml"), play("film/leap.yaml"));
    // The shot has reached 1 s when the ramp is at its bottom, 1.2 s in, and 1.58 s as it ends.
    film.run_to(LEAP + 2.2, 1.0);
    alone.run_to(1.2, 1.0);
    let [slowed, own] = [&film, &alone].map(|it| it.stage.actor("courier").unwrap());
    for node in 0..own.rig().nodes().len() {
        assert_near(slowed.world_position(node), own.world_position(node).into());
    }
    let [slowed, own] = [&film, &alone].map(|it| view(&it.stage).unwrap().position());
    assert_near(slowed, own.into());
    // It lands 0.03 s of the shot before the ramp's end, where the speed is all but 1.
    let landed = film.run_to(END, 1.0).stage.events()[0].clone();
    assert_eq!((landed.name(), landed.path()), (Some("landed"), Some("leap")));
    assert!((landed.time().as_secs_f64() - (LEAP + 3.1 - 0.03)).abs() < 1e-3);
}

#[test]
fn each_shot_keys_its_own_lens() {
    let mut film = play("film.yaml");
    for (clock, lens) in [
        (0.2, [38.0, 10.0, 5.6]),
        (1.6, [30.0, 10.0, 5.6]),
        (LEAP + 1.0, [34.0, 10.0, 5.6]),
        (ARRIVAL + 1.1, [24.0 + 7.0 * 0.216, 8.6 - 4.1 * 0.75, 2.0]),
        (END, [31.0, 4.5, 2.0]),
    ] {
        let found = view(&film.run_to(clock, 1.0).stage).unwrap().lens();
        assert_near([found.fov, found.focus_distance, found.f_stop], lens);
    }
}

#[test]
fn it_fades_up_from_black_and_ends_on_black() {
    let mut film = play("film.yaml");
    let id = film.player;
    let halfway = END - (1.2 + 4.0 / 24.0) / 2.0;
    let fades = [(0.0, 1.0), (0.25, 0.5), (ARRIVAL, 0.0), (halfway, 0.5), (END - 0.1, 1.0)];
    for (clock, expected) in fades.into_iter().chain([(END + 5.0, 1.0)]) {
        let fade = film.run_to(clock, 1.0).stage.property(id, "fade");
        let Some(PropertyValue::Number(fade)) = fade else { panic!("{fade:?}") };
        assert_near([fade], [expected]);
    }
}
