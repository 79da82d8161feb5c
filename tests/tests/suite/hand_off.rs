//! Taking an actor from its animator, and giving it back where the sequence left it.

use timeline_tests::puppet::{Puppet, assert_near, load, yaw};
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::Transform;

#[test]
fn a_clip_eases_from_the_animator_and_back_to_it_with_no_rest_pose() {
    let mut puppet = Puppet::new("
duration: 6
wrap: none
animations:
  low: { channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 10, 0] }] }] }
  high: { channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 30, 0] }] }] }
  bent: { channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 90, 0] }] }] }
actors:
  hero:
    nodes: [{ name: elbow }]
    animator:
      parameters: { raised: false }
      states: { low: { animation: low }, high: { animation: high } }
      transitions: [{ from: low, to: high, when: raised, duration: 0 }]
tracks:
  - type: animation
    actor: hero
    clips:
      - { animation: bent, start: 1, end: 5, ease_in: { duration: 1, curve: linear }, ease_out: { duration: 1, curve: linear } }");
    let mut samples = Vec::new();
    for time in [1.0, 1.5, 2.0, 3.0, 4.0, 4.5, 5.0, 7.0] {
        puppet.run_to(time, 0.25);
        if time == 3.0 {
            puppet.stage.animator_mut("hero").unwrap().set("raised", true).unwrap();
            continue;
        }
        let output = puppet.stage.graph(puppet.player).unwrap().outputs().next().unwrap();
        samples.push((output.evaluated_weight().value(), yaw(puppet.local("elbow"))));
    }
    assert_near(std::array::from_fn(|i| samples[i].0), [0.0, 0.5, 1.0, 1.0, 0.5, 0.0, 0.0]);
    assert_near(std::array::from_fn(|i| samples[i].1), [10.0, 50.0, 90.0, 90.0, 60.0, 30.0, 30.0]);
}

#[test]
fn root_motion_leaves_the_actor_where_it_walked_to_whether_watched_or_skipped() {
    let text = "
wrap: none
animations:
  idle: { channels: [{ node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }] }] }
  go: { channels: [{ node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [0, 0, 3] }] }] }
actors:
  hero: { nodes: [{ name: root }], position: [10, 0, 5], rotation: [0, 90, 0], animator: idle }
tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: go }] }]";
    let mut watched = Puppet::new(text);
    for (time, x) in [(0.0, 10.0), (1.0, 11.5), (2.0, 13.0), (3.0, 13.0)] {
        assert_near(watched.run_to(time, 0.1).position(), [x, 0.0, 5.0]);
        assert_near(watched.hero().world_position(0), [x, 0.0, 5.0]);
        assert_near([yaw(watched.hero().placement())], [90.0]);
    }
    let mut skipped = Puppet::new(text);
    skipped.advance(0.5).director().skip();
    assert_eq!(skipped.advance(1.0).hero().placement(), watched.hero().placement());
}

/// The hero starts at x = 1. Two clips slide it from 2 to 4 and hold it at 8, with a gap between.
fn slides(top: &str, track: &str) -> String {
    format!("
{top}
duration: 8
animations:
  slide: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [2, 0, 0] }}, {{ time: 2, value: [4, 0, 0] }}] }}] }}
  stand: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [8, 0, 0] }}] }}] }}
actors:
  hero: {{ position: [1, 0, 0] }}
  door: {{ position: [0, 0, 10], rotation: [0, 90, 0] }}
tracks:
  - type: animation
    actor: hero
    {track}
    clips:
      - {{ animation: slide, start: 1, ease_out: 1 }}
      - {{ animation: stand, start: 4, end: 8, ease_in: 2 }}")
}

fn xs<const N: usize>(puppet: &mut Puppet, times: [f64; N]) -> [f32; N] {
    times.map(|time| puppet.run_to(time, 0.3).position().x)
}

#[test]
fn a_kept_placement_stays_through_ease_outs_gaps_the_fade_out_and_the_end() {
    let mut puppet = Puppet::new(&slides("wrap: none\noutput_weight: { fade_out: 1 }", ""));
    assert_near(xs(&mut puppet, [0.5, 2.5, 3.5, 5.0, 7.5, 9.0]), [1.0, 3.5, 4.0, 6.0, 8.0, 8.0]);
    assert_near(puppet.hero().base_placement().position, [8.0, 0.0, 0.0]);
}

#[test]
fn a_restored_placement_blends_like_any_channel() {
    let mut puppet =
        Puppet::new(&slides("wrap: none\noutput_weight: { fade_out: 1 }", "placement: restore"));
    assert_near(xs(&mut puppet, [0.5, 2.5, 3.5, 5.0, 7.5, 9.0]), [1.0, 2.25, 1.0, 4.5, 4.5, 1.0]);
}

#[test]
fn seeking_back_before_a_kept_placement_undoes_it() {
    let mut puppet = Puppet::new(&slides("", ""));
    assert_near([7.0, 3.5, 0.5].map(|time| puppet.seek(time).position().x), [8.0, 4.0, 1.0]);
}

#[test]
fn a_stop_with_a_fade_does_not_slide_the_actor_back() {
    let mut puppet = Puppet::new(&slides("", ""));
    puppet.advance(3.0).director().stop_over(timeline_tests::puppet::seconds(0.5));
    assert_near(xs(&mut puppet, [3.25, 3.5, 5.0]), [4.0, 4.0, 4.0]);
}

#[test]
fn a_looping_clip_leaves_the_actor_at_its_last_place_not_its_first() {
    let text = slides("", "").replace("start: 1, ease_out: 1", "start: 1, duration: 2, loop: true");
    assert_near(Puppet::new(&text).seek(3.5).position(), [4.0, 0.0, 0.0]);
}

#[test]
fn an_animator_that_keys_the_placement_gets_it_back() {
    let text = slides("", "").replace("position: [1, 0, 0]", "animator: stand");
    assert_near(Puppet::new(&text).run_to(3.5, 0.5).position(), [8.0, 0.0, 0.0]);
}

#[test]
fn an_origin_is_read_once_at_the_start() {
    let mut puppet = Puppet::new(&slides("origin: door", ""));
    assert_near(puppet.advance(2.0).position(), [0.0, 0.0, 7.0]);
    puppet.stage.actor_mut("door").unwrap().set_placement(Transform::from_position(Vec3::Y));
    assert_near(puppet.advance(1.5).position(), [0.0, 0.0, 6.0]);
    puppet.director().restart();
    assert_near(puppet.advance(2.0).position(), [3.0, 1.0, 0.0]);
}

#[test]
fn an_actor_may_have_an_origin_of_its_own() {
    let text = slides("", "").replace("position: [1, 0, 0]", "origin: { position: [0, 5, 0] }");
    assert_near(Puppet::new(&text).seek(2.0).position(), [3.0, 5.0, 0.0]);
}

#[test]
fn a_nested_sequence_leaves_the_actor_in_its_clips_origin_after_it_ends() {
    let parent = "
duration: 12
actors: { hero: , gate: { position: [0, 3, 0] } }
tracks: [{ type: control, clips: [{ sequence: child.yaml, start: 1, origin: gate }] }]";
    let mut puppet = Puppet::play(&load(parent, &slides("output_weight: { fade_out: 1 }", "")));
    assert_near(puppet.seek(3.0).position(), [3.0, 3.0, 0.0]);
    assert_near(puppet.seek(11.0).position(), [8.0, 3.0, 0.0]);
    assert_near(puppet.seek(0.5).position(), [0.0, 0.0, 0.0]);
}

#[test]
fn only_a_track_that_keeps_leaves_its_values_behind() {
    let mut puppet = Puppet::new("
wrap: none
animations:
  a: { channels: [{ node: a, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [3, 0, 0] }] }] }
  b: { channels: [{ node: b, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [5, 0, 0] }] }] }
actors: { hero: { nodes: [{ name: a }, { name: b }] } }
tracks:
  - { type: animation, actor: hero, on_finish: keep, clips: [{ animation: a }] }
  - { type: animation, actor: hero, clips: [{ animation: b }] }");
    puppet.advance(2.0);
    assert_near(["a", "b"].map(|node| puppet.local(node).position.x), [3.0, 0.0]);
}

#[test]
fn a_nested_track_that_keeps_leaves_its_values_for_the_rest_of_the_parent() {
    let cast = "actors: { hero: { properties: { glow: 0, heat: 0 } } }";
    let child = format!("{cast}
tracks:
  - {{ type: property, actor: hero, property: glow, on_finish: keep, keys: &rise [{{ time: 0, value: 1 }}, {{ time: 2, value: 5 }}] }}
  - {{ type: property, actor: hero, property: heat, keys: *rise }}");
    let parent = format!(
        "{cast}
duration: 5
wrap: none
tracks: [{{ type: control, clips: [{{ sequence: child.yaml, start: 1, duration: 1 }}] }}]"
    );
    let mut puppet = Puppet::play(&load(&parent, &child));
    let values = |puppet: &Puppet| ["glow", "heat"].map(|name| puppet.hero().number(name).unwrap());
    assert_eq!(
        [3.0, 1.5, 0.5].map(|time| values(puppet.seek(time))),
        [[3.0, 0.0], [2.0, 2.0], [0.0, 0.0]]
    );
    assert_eq!(values(puppet.advance(9.0)), [3.0, 0.0]);

    let keeping = load(&parent.replace("type: control", "type: control, on_finish: keep"), &child);
    assert_eq!(values(Puppet::play(&keeping).seek(3.0)), [3.0, 3.0]);
    let mut stopped = Puppet::play(&keeping);
    stopped.advance(1.5).director().stop();
    assert_eq!(values(stopped.advance(1.0)), [2.0, 2.0]);
}

#[test]
fn a_save_remembers_where_the_origin_was() {
    let mut puppet = Puppet::new(&slides("origin: door", ""));
    puppet.advance(2.0).stage.actor_mut("door").unwrap().set_placement(Transform::IDENTITY);
    let save = puppet.stage.save();
    let mut fresh = Puppet::new(&slides("origin: door", ""));
    fresh.stage.restore(&save).unwrap();
    assert_near(fresh.advance(1.5).position(), [0.0, 0.0, 6.0]);
}
