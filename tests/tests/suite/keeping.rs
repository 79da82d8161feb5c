//! What `on_finish: keep` leaves does not fade out and snap back.

use timeline_tests::puppet::{Puppet, assert_near, load, seconds};
use timeline_tracks::scene::Pose;

const CAST: &str = "
animations:
  lift: { channels: [{ node: a, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [8, 0, 0] }] }] }
  push: { channels: [{ node: b, property: position, keys: [{ time: 0, value: [4, 0, 0] }] }] }
  rest: { channels: [{ node: a, property: position, keys: [{ time: 0, value: [2, 0, 0] }] }] }";
const HERO: &str = "actors: { hero: { nodes: [{ name: a }, { name: b }] } }";
const FADE: &str = "output_weight: { fade_out: 2, curve: linear }";

/// Four seconds in which `a` is lifted to 8 and kept, and `b` is pushed to 4 and not.
fn scene(top: &str, track: &str) -> String {
    format!(
        "{CAST}
{top}
wrap: none
tracks:
  - {{ type: animation, actor: hero, on_finish: keep, clips: [{{ animation: lift, duration: 4 }}], {track} }}
  - {{ type: animation, actor: hero, clips: [{{ animation: push, duration: 4 }}] }}"
    )
}

fn both(puppet: &Puppet) -> [f32; 2] {
    ["a", "b"].map(|node| puppet.local(node).position.x)
}

/// Checks that `a` stays at `kept` while `b` fades from 2 s to 4 s.
#[track_caller]
fn assert_holds(mut puppet: Puppet, kept: f32) {
    for (clock, pushed) in [(2.0, 4.0), (2.5, 3.0), (3.0, 2.0), (3.75, 0.5), (4.0, 0.0), (9.0, 0.0)]
    {
        assert_near(both(puppet.run_to(clock, 0.25)), [kept, pushed]);
    }
}

const TRACKS: [(&str, f32); 4] =
    [("", 8.0), ("weight: 0.25", 2.0), ("additive: true", 8.0), ("mask: [a]", 8.0)];

#[test]
fn a_fade_out_leaves_kept_values_alone() {
    for (track, kept) in TRACKS {
        assert_holds(Puppet::new(&scene(&format!("{HERO}\n{FADE}"), track)), kept);
    }
}

#[test]
fn a_nested_fade_out_or_ease_out_leaves_kept_values_alone() {
    let eased = "ease_out: { duration: 2, curve: linear }";
    for (track, kept) in TRACKS {
        for (fade, ease) in [(FADE, ""), ("", eased)] {
            for duration in [4, 6] {
                let parent = format!(
                    "{HERO}\nwrap: none\nduration: {duration}
tracks: [{{ type: control, clips: [{{ sequence: child.yaml, {ease} }}] }}]"
                );
                let child = scene(&format!("{HERO}\n{fade}"), track);
                assert_holds(Puppet::play(&load(&parent, &child)), kept);
            }
        }
    }
}

#[test]
fn the_fade_of_a_stop_leaves_kept_values_alone() {
    let mut puppet = Puppet::new(&scene(&format!("{HERO}\n{FADE}"), ""));
    puppet.advance(0.5).director().stop_over(seconds(1.0));
    for pushed in [2.0, 0.0, 0.0] {
        assert_near(both(puppet.advance(0.5)), [4.0, pushed]);
    }
}

#[test]
fn a_kept_value_that_the_animator_or_the_host_will_hide_fades_to_theirs() {
    let animated = HERO.replace("nodes:", "animator: rest, nodes:");
    let animated = Puppet::new(&scene(&format!("{animated}\n{FADE}"), ""));
    let mut supplied = Puppet::new(&scene(&format!("{HERO}\n{FADE}"), ""));
    let (mut pose, mut a) = (Pose::rest(supplied.hero().rig()), supplied.local("a"));
    a.position.x = 2.0;
    pose.set_local(0, a);
    supplied.stage.actor_mut("hero").unwrap().supply_pose(Some(&pose)).unwrap();
    for mut puppet in [animated, supplied] {
        let lifted = [2.0, 3.0, 3.5, 5.0].map(|clock| both(puppet.run_to(clock, 0.25))[0]);
        assert_near(lifted, [8.0, 5.0, 3.5, 2.0]);
    }
}

#[test]
fn a_kept_limb_outlasts_a_fade_out_also_under_a_control_track_that_keeps() {
    let arm = "actors:
  hero: { nodes: [{ name: a }, { name: b, parent: a, position: [1, 0, 0] }, { name: c, parent: b, position: [1, 0, 0] }] }";
    let reach = "type: ik, actor: hero, node: c, clips: [{ target: [0, 1, 1], duration: 4 }]";
    let child = format!("{arm}\ntracks: [{{ {reach} }}]");
    for track in [reach, "type: control, clips: [{ sequence: child.yaml }]"] {
        for (on_finish, hand) in [("keep", [0.0, 1.0, 1.0]), ("restore", [2.0, 0.0, 0.0])] {
            let text = format!(
                "{arm}\n{FADE}\nwrap: none\ntracks: [{{ {track}, on_finish: {on_finish} }}]"
            );
            let mut puppet = Puppet::play(&load(&text, &child));
            for clock in [3.99999, 5.0] {
                assert_near(puppet.run_to(clock, 1.0).hero().world_position(2), hand);
            }
        }
    }
}

const ARM: &str = "
animations:
  lower: { channels: [{ node: a, property: rotation, keys: [{ time: 0, value: [0, 0, -90] }] },
                      { node: b, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }] }] }
actors:
  hero: { nodes: [{ name: a }, { name: b, parent: a, position: [1, 0, 0] }, { name: c, parent: b, position: [1, 0, 0] }] }
  key:";

/// The arm reaches in a nested sequence from 1 s to 3 s, holds a key until 4 s, and is lowered from 5 s.
fn reaching(track: &str, clip: &str, child_top: &str) -> Puppet {
    let (outer, inner) = if track == "control" { ("keep", "restore") } else { ("restore", "keep") };
    let child = format!(
        "{ARM}\n{child_top}
tracks: [{{ type: ik, actor: hero, node: c, on_finish: {inner}, clips: [{{ target: [0, 1, 1], duration: 2 }}] }}]"
    );
    let parent = format!(
        "{ARM}\nwrap: none\nduration: 9
tracks:
  - {{ type: control, on_finish: {outer}, clips: [{{ sequence: child.yaml, start: 1, {clip} }}] }}
  - {{ type: attach, actor: key, clips: [{{ to: hero, node: c, end: 4 }}] }}
  - {{ type: animation, actor: hero, clips: [{{ animation: lower, start: 5, end: 7, ease_in: 1 }}] }}"
    );
    Puppet::play(&load(&parent, &child))
}

#[test]
fn a_nested_sequence_leaves_a_kept_limb_beneath_later_clips_in_play_a_seek_and_a_save() {
    let (rest, reached, lowered) = ([2.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0, -2.0, 0.0]);
    let fade = "output_weight: { fade_out: 1 }";
    for (track, clip, top) in [("ik", "", ""), ("control", "ease_out: 1", ""), ("ik", "", fade)] {
        let mut played = reaching(track, clip, top);
        let hands = [(0.5, rest), (2.5, reached), (3.0, reached), (5.0, reached), (6.5, lowered)];
        for (clock, hand) in hands.into_iter().chain([(8.0, reached), (10.0, reached)]) {
            let mut sought = reaching(track, clip, top);
            for puppet in [played.run_to(clock, 0.7), sought.seek(clock)] {
                assert_near(puppet.hero().world_position(2), hand);
                assert_near(
                    puppet.stage.actor("key").unwrap().placement().position,
                    if clock > 4.0 { reached } else { hand },
                );
            }
        }

        let (mut saved, mut restored) = (reaching(track, clip, top), reaching(track, clip, top));
        restored.stage.restore(&saved.run_to(4.5, 9.0).stage.save()).unwrap();
        assert_near(restored.advance(0.0).hero().world_position(2), reached);
        assert_near(restored.seek(0.5).hero().world_position(2), rest);
    }
}

#[test]
fn a_limb_that_is_kept_at_half_weight_stays_at_half_weight() {
    let mut puppet = reaching("ik", "ease_out: 1", "output_weight: { value: 0.5 }");
    let half = puppet.run_to(1.5, 1.0).hero().world_position(2);
    assert!(half.x > 0.5 && half.y > 0.3, "{half}");
    for clock in [2.0, 2.1, 2.9, 4.0] {
        assert_near(puppet.run_to(clock, 1.0).hero().world_position(2), half.to_array());
    }
}

#[test]
fn a_kept_placement_follows_the_hosts_weight_after_the_fade_has_ended() {
    let mut puppet = Puppet::new(&format!(
        "actors: {{ hero: , other: }}\nduration: 4\n{FADE}
tracks:
  - {{ type: property, actor: hero, property: position, clips: [{{ value: [8, 0, 0], duration: 1 }}] }}
  - {{ type: property, actor: other, property: position, clips: [{{ value: [1, 0, 0], duration: 1 }}] }}"
    ));
    assert_near(puppet.run_to(6.0, 0.5).position(), [8.0, 0.0, 0.0]);
    puppet.director().set_host_weight(0.0, seconds(2.0)).unwrap();
    for x in [6.0, 4.0, 2.0, 0.0] {
        assert_near(puppet.advance(0.5).position(), [x, 0.0, 0.0]);
    }
}

#[test]
fn a_stop_during_the_fade_in_keeps_what_was_showing() {
    let top = format!("{HERO}\noutput_weight: {{ fade_in: 4, curve: linear }}");
    for fade in [0.0, 1.0] {
        let mut stage = timeline_tracks::Stage::new();
        let id = stage.play(&load(&scene(&top, ""), "")).unwrap();
        stage.advance(seconds(2.0));
        stage.director_mut(id).unwrap().stop_over(seconds(fade));
        for _ in 0..3 {
            stage.advance(seconds(0.5));
            assert_near([stage.actor("hero").unwrap().pose().local(0).position.x], [4.0]);
        }
    }
}

#[test]
fn an_end_in_reverse_keeps_the_first_values_whole_through_the_fade_in() {
    let top = format!("{HERO}\noutput_weight: {{ fade_in: 1 }}");
    let mut stage = timeline_tracks::Stage::new();
    let id = stage
        .play(&load(&scene(&top, "").replace("animation: lift", "animation: rest"), ""))
        .unwrap();
    stage.advance(seconds(2.0));
    stage.director_mut(id).unwrap().set_speed(-1);
    stage.advance(seconds(3.0));
    assert_near([stage.actor("hero").unwrap().pose().local(0).position.x], [2.0]);
}
