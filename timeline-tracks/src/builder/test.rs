use glam::Quat;
use serde_json::Value as Json;
use timeline_core::curve::EaseShape;
use timeline_core::{Curve, Ease, Extrapolation, FrameRate, Speed, Time, Wrap};

use super::*;
use crate::document::{Document, EaseSpec, Reader};
use crate::kind::OnFinish;
use crate::tracks::animation::Placement;

fn with_cast() -> SequenceBuilder {
    let moves = Animator::new()
        .parameter("pace", 0.0)
        .parameter("side", 0.0)
        .trigger("hit")
        .initial("stand")
        .state("stand", State::animation("idle").looping(true).speed(2))
        .state("go", State::blend("pace", [(0.0, "idle"), (1.0, "walk")]))
        .state(
            "turn",
            State::blend_2d(["pace", "side"], [([0.0, 0.0], "idle"), ([1.0, 0.0], "walk")]),
        )
        .transition(Transition::new("stand", "go").when("pace > 0.1").duration(0.25))
        .transition(Transition::new("any", "turn").when("hit").exit_time(0.5))
        .layer(
            AnimatorLayer::new("arms")
                .mask(["spine"])
                .additive(true)
                .weight("pace")
                .state("wave", State::animation("wave")),
        );
    let lens = Camera::new(40)
        .near(0.5)
        .far(50)
        .focus_distance(3)
        .f_stop(2)
        .look_at(Point::node("hero", "head"));
    let hinge = Node::new("hinge")
        .parent("frame")
        .position([0.5, 0.0, 0.0])
        .rotation(Quat::IDENTITY)
        .scale([1.0; 3])
        .morph([0.0]);
    let swing = Animation::new()
        .duration(2)
        .looping(false)
        .node_channel(
            "hinge",
            "rotation",
            [Key::new(0, [0.0; 3]).ease(Ease::Smooth), Key::new(2, [0.0, 90.0, 0.0])],
        )
        .channel(
            "glow",
            [
                Key::new(0, 0).out_tangent(1).out_weight(0.5),
                Key::new(1, 1).in_tangent(0).in_weight(0.5),
            ],
        )
        .marker(Marker::signal("creak", 1).payload([("loud", true)]));
    let duck = Duck::under(["voice"]).volume(Level::decibels(-6)).attack("100ms").release(1);
    Sequence::builder(timeline_fixtures::path("built"))
        .actor(
            "hero",
            Actor::model("assets/character.glb")
                .animator(moves)
                .external(true)
                .retarget(true)
                .role("head", "head")
                .map_node("skull", "head"),
        )
        .actor(
            "door",
            Actor::new()
                .node(Node::new("frame"))
                .node(hinge)
                .property("glow", 0)
                .position([0.0, 0.0, 2.0])
                .rotation([0.0, 90.0, 0.0]),
        )
        .actor("key", Actor::new().active(false).scale([2.0; 3]))
        .actor("lens", Actor::new().camera(lens))
        .animation("swing", swing)
        .animation("stroll", Animation::file("assets/character.glb").name("walk"))
        .bus("voice", Bus::new().effect(Effect::new("reverb").set("mix", 0.2)))
        .bus("music", Bus::new().volume(0.5).duck(duck))
        .bus("strings", Bus::new().parent("music"))
}

/// The loader refuses a key that it does not know, so this shows that each method writes one that it does.
#[test]
fn every_kind_of_track_is_built_with_the_keys_that_the_loader_reads() {
    let walk = Clip::animation("stroll")
        .id("walk")
        .name("in")
        .start(0)
        .end(3)
        .clip_in(0.1)
        .speed(0.7)
        .looping(true);
    let walk = walk
        .ease_in(0.2)
        .ease_in_curve(Ease::Linear)
        .ease_out("6f")
        .ease_out_curve(Ease::In(EaseShape::Quad));
    let layer = Track::animation_layer()
        .mask(["spine"])
        .additive(true)
        .weight(Level::keys([Key::new(0, 1)]));
    let hum = Clip::audio([("en", "assets/chime.wav")]).volume(0.5).reverse(true);
    let shot =
        Clip::sequence("gate.yaml").duration(1).origin(Frame::fixed([0.0; 3], Quat::IDENTITY));
    let built = with_cast()
        .name("all")
        .fps(29.97)
        .duration(6)
        .wrap(Wrap::None)
        .locale("en")
        .origin("door")
        .output_weight(1)
        .fade_in(0.5)
        .fade_out(0.5)
        .fade_curve(Ease::Linear)
        .property("fade", 0)
        .label("impact", 2.5)
        .set("x-note", "mine")
        .track(
            Track::animation("hero")
                .root_motion("hips")
                .placement(Placement::Restore)
                .clip(walk.from_mark([0.0; 3], [0.0; 3]))
                .layer(layer.clip(Clip::animation("wave"))),
        )
        .track(
            Track::animation("door").on_finish(OnFinish::Keep).clip(
                Clip::animation("swing").pre(Extrapolation::Hold).post(Extrapolation::PingPong),
            ),
        )
        .track(
            Track::audio()
                .bus("voice")
                .volume(1)
                .actor("door")
                .radius(2)
                .equal_power()
                .through_waits(true)
                .through_jumps(true)
                .clip(hum),
        )
        .track(Track::audio().bus("strings").pan(-0.5).locale("en").muted(true))
        .track(
            Track::own_property("fade")
                .clips([Clip::value(1).duration(1), Clip::keys([Key::new(1, 0)])]),
        )
        .track(
            Track::property("lens", "position")
                .placement(Placement::Keep)
                .keys([Key::new(0, [0.0, 1.0, 5.0])]),
        )
        .track(Track::activation("key").clip(Clip::active().during("walk")))
        .track(
            Track::control().muted(true).clip(shot.speed_keys([Key::new(0, 1), Key::new(1, 0.5)])),
        )
        .track(
            Track::camera()
                .clip(Clip::shot("lens").start(When::start_of("walk")).end(When::end_of("walk"))),
        )
        .track(
            Track::group().track(
                Track::subtitle()
                    .name("lines")
                    .clip(Clip::subtitle("Hm.").speaker("Hero").duration(When::frames(30))),
            ),
        )
        .track(Track::attach("key").placement(Placement::Keep).clip(
            Clip::attach_to("door").node("hinge").position([0.0; 3]).rotation([0.0; 3]).duration(1),
        ))
        .track(
            Track::look_at("hero", "head")
                .forward([0.0, 0.0, 1.0])
                .clip(Clip::target(Point::actor("door")).duration(1)),
        )
        .track(Track::two_bone("hero", "head").joints(["hips", "spine"]).clip(
            Clip::target(Point::on("door", None, [0.0; 3])).pole([0.0, 1.0, 0.0]).duration(1),
        ))
        .track(
            Track::custom("rumble")
                .actor("door")
                .data(1)
                .clip(Clip::data([("power", 0.5)]).duration(1)),
        )
        .track(Track::of_kind("subtitle").clip(Clip::other().set("text", "Ah.").duration(1)))
        .track(
            Track::signal()
                .marker(
                    Marker::signal("boom", "impact").once(true).retroactive(true).fire_on_stop(),
                )
                .marker(
                    Marker::wait("ask", 3)
                        .timeout(2)
                        .choice("yes", 4)
                        .choice("no", 5)
                        .default_choice("no"),
                )
                .marker(Marker::jump("again", 4.5, 4).times(2).if_flag("bored")),
        );
    let sequence = built.build().unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!((sequence.name(), sequence.timeline().tracks().len()), ("all", 17));
    assert_eq!(sequence.time("walk.end + 30f"), Ok(Time::from_millis(4001)));
}

#[test]
fn builder_writes_what_an_author_would() {
    let clip = Clip::animation("walk").start("impact").speed(0.7_f32).ease_in(0.5).looping(true);
    let built = Sequence::builder("a")
        .fade_out(Time::from_millis(250))
        .actor("fox", Actor::model("old.glb"))
        .actor("fox", Actor::model("fox.glb").position([0.1, 0.0, 2.0]))
        .track(Track::animation("fox").clip(clip.post(Extrapolation::PingPong)));
    let written = "
output_weight: { fade_out: 0.25 }
actors: { fox: { model: fox.glb, position: [0.1, 0.0, 2.0] } }
tracks:
  - type: animation
    actor: fox
    clips: [{ animation: walk, start: impact, speed: 0.7, ease_in: { duration: 0.5 }, loop: true, post: ping_pong }]";
    let json = |document: Document| -> Json { serde_json::to_value(document.root()).unwrap() };
    let parsed = crate::files::yaml::parse("a", written.as_bytes()).unwrap();
    assert_eq!(json(built.into_document()), json(parsed));
}

#[test]
fn times_and_rates_come_through_exactly() {
    let mut flicks = 1;
    while Time::from_flicks(flicks).is_within_limit() {
        let time = Time::from_flicks(flicks);
        let sequence =
            Sequence::builder("a").duration(time).label("before", -time).build().unwrap();
        assert_eq!((sequence.duration(), sequence.time("before")), (time, Ok(-time)));
        flicks = flicks * 7 + 3;
    }
    let third = Clip::active().duration(3).speed(Speed::new(1, 3).unwrap());
    let sequence = Sequence::builder("a")
        .fps(FrameRate::new(24_000, 1001).unwrap())
        .actor("a", Actor::new())
        .track(Track::activation("a").clip(third))
        .build()
        .unwrap();
    assert_eq!(sequence.time("24f"), Ok(Time::from_millis(1001)));
    let clip = sequence.timeline().tracks()[0].clips().iter().next().unwrap();
    assert_eq!(clip.speed(), Speed::new(1, 3).unwrap());
}

#[test]
fn every_ease_reads_back_as_itself() {
    let key = |seconds, value| timeline_core::Key::new(Time::from_secs(seconds), value);
    let drawn = Curve::new([key(0, 0.0).with_out_tangent(2.0).with_out_weight(0.25), key(1, 1.0)]);
    let others = [Ease::bezier([0.1, 0.2, 0.3, 1.5]).unwrap(), Ease::Keyed(drawn.unwrap())];
    for ease in Ease::names().map(|name| name.parse().unwrap()).chain(others) {
        let value = fields::IntoValue::into_value(ease.clone());
        let read = Reader::default().read(&value, &crate::document::KeyPath::root("a"));
        assert_eq!(read, Some(EaseSpec(ease)));
    }
}

#[test]
fn mistakes_are_all_reported_with_their_key_paths() {
    let errors = Sequence::builder("intro")
        .actor("lamp", Actor::new().position([f32::NAN, 0.0, 0.0]))
        .track(Track::activation("lmap").clip(Clip::active().duration(1)))
        .build()
        .unwrap_err()
        .to_string();
    assert!(errors.contains("intro: actors.lamp.position[0]: error"), "{errors}");
    assert!(errors.contains("intro: tracks[0].actor: error: unknown actor `lmap`"), "{errors}");
}
