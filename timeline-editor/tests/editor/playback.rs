use egui::{Key, pos2};
use timeline_editor::Speaker;
use timeline_tracks::{
    kira::{
        AudioManager, AudioManagerSettings,
        backend::mock::{MockBackend, MockBackendSettings},
        track::{TrackBuilder, TrackHandle},
    },
    stage::Run,
    tracks::subtitle::SubtitleDriver,
};

use crate::desk::{Desk, SCENE, fixture, seconds};

fn time(desk: &Desk) -> f64 {
    desk.editor().preview().time().as_secs_f64()
}

fn glow(desk: &Desk) -> f32 {
    let scene = desk.editor().preview().stage().scene();
    scene.get(scene.find("lamp").unwrap()).unwrap().number("glow").unwrap()
}

#[test]
fn the_ruler_scrubs_by_frames() {
    let mut desk = Desk::new(SCENE);
    let y = desk.rect("Ruler").top() + 8.0;
    desk.drag_between(pos2(desk.x(1.0), y), pos2(desk.x(6.52), y));
    assert_eq!((time(&desk), glow(&desk)), (6.5, 0.5));
    desk.key(Key::ArrowLeft);
    assert_eq!(time(&desk), 6.4);
    desk.key(Key::ArrowUp);
    assert_eq!(time(&desk), 6.05);
}

#[test]
fn an_edit_shows_while_it_is_dragged() {
    let mut desk = Desk::new(SCENE);
    let lines = |desk: &Desk| {
        let driver = desk.editor().preview().stage().driver::<SubtitleDriver>();
        driver.map_or(0, |it| it.subtitles().len())
    };
    desk.enter("Playhead", "4");
    assert_eq!(lines(&desk), 0);
    let from = desk.rect("Clip Hello").center();
    desk.pull(from, pos2(desk.x(4.0), from.y));
    assert_eq!(lines(&desk), 1);
}

#[test]
fn the_hosts_weight_scales_the_output_and_outlasts_seeks_and_edits() {
    let mut desk = Desk::new(SCENE);
    let slider = desk.rect("Host weight slider");
    desk.drag_between(slider.right_center() - egui::vec2(4.0, 0.0), slider.center());
    assert_eq!(desk.editor().preview().director().host_weight(), 0.5);
    desk.enter("Playhead", "9");
    desk.drag("Clip Hello", 0.3);
    assert_eq!(glow(&desk), 0.5);
}

#[test]
fn it_plays_on_the_wall_clock_without_a_device_and_lists_events() {
    let mut desk = Desk::new(SCENE);
    desk.ui.state_mut().set_speaker(Err("unplugged".into()));
    desk.key(Key::Space);
    assert!(desk.shows("no sound: unplugged"));
    let before = time(&desk);
    desk.ui.run_steps(30);
    assert!((time(&desk) - before - 1.5).abs() < 1e-4, "{before} {}", time(&desk));
    desk.key(Key::Space);
    let paused = time(&desk);
    desk.click("Events");
    assert!(desk.shows("00:00:01:00  signal shake"));
    assert_eq!(time(&desk), paused);
}

#[test]
fn a_wait_asks_for_its_choice() {
    let wait = "{ type: wait, name: fare, time: 1f, choices: { pay: 8, refuse: 3 } }";
    let mut desk = Desk::new(&SCENE.replace("{ name: shake, time: 1 }", wait));
    desk.key(Key::Space);
    desk.wait();
    assert_eq!(time(&desk), 0.1);
    desk.click("pay");
    assert!((8.0..8.5).contains(&time(&desk)));
}

struct Track(TrackHandle);

impl Speaker for Track {
    fn track(&mut self) -> &mut TrackHandle {
        &mut self.0
    }
}

#[test]
fn sound_reaches_the_speaker_when_its_clip_does() {
    let clip = format!("{{ file: {:?}, start: 1 }}", fixture("assets/chime.wav"));
    let mut desk = Desk::new(&format!("tracks: [{{ type: audio, clips: [{clip}] }}]"));
    // One buffer for each of the desk's frames.
    let backend_settings = MockBackendSettings { sample_rate: 8000 };
    let settings =
        AudioManagerSettings { backend_settings, internal_buffer_size: 400, ..Default::default() };
    let mut mixer = AudioManager::<MockBackend>::new(settings).unwrap();
    let track = Track(mixer.add_sub_track(TrackBuilder::new()).unwrap());
    desk.ui.state_mut().set_speaker(Ok(Box::new(track)));
    desk.ui.key_press(Key::Space);
    let first_heard = (0..40).find_map(|_| {
        desk.ui.step();
        mixer.backend_mut().on_start_processing();
        mixer.backend_mut().process();
        (desk.editor().preview().levels().unwrap()[0] > 0.01).then(|| time(&desk))
    });
    assert!(first_heard.is_some_and(|time| (1.0..1.3).contains(&time)), "{first_heard:?}");
}

#[test]
fn the_fixture_scenes_open_and_show_what_eval_prints() {
    let mut desk = Desk::empty();
    for name in ["dialogue.yaml", "door.yaml", "film.yaml"] {
        desk.open(&fixture(name));
        assert!(desk.shows("No problems"), "{name}");
        let sequence = desk.editor().session().sequence().clone();
        for at in [5.5, 0.5, 4.0] {
            desk.enter("Playhead", &at.to_string());
            let run = Run::at(&sequence, seconds(at), 1.0).unwrap();
            let shown = desk.editor().preview().stage().scene();
            assert_eq!(shown.len(), run.stage().scene().len(), "{name} at {at}");
            for ((_, actor), (_, ours)) in run.stage().scene().iter().zip(shown.iter()) {
                assert_eq!(ours.name(), actor.name());
                let state =
                    |it: &timeline_tracks::scene::Actor| (it.placement(), it.matrices().to_vec());
                assert_eq!(state(ours), state(actor), "{} in {name} at {at}", actor.name());
            }
        }
    }
}

#[test]
fn a_nested_sequence_opens_from_its_clip_and_leads_back() {
    let mut desk = Desk::empty();
    desk.open(&fixture("film.yaml"));
    let at = desk.rect("Clip road").center();
    desk.click_at(at, egui::PointerButton::Primary);
    desk.click_at(at, egui::PointerButton::Primary);
    desk.settle();
    assert_eq!(desk.editor().session().path(), fixture("film/road.yaml"));
    desk.click("film.yaml");
    assert_eq!(desk.editor().session().path(), fixture("film.yaml"));
}

#[test]
fn play_stops_at_the_end_unless_it_loops() {
    let mut desk = Desk::new(SCENE);
    for (loops, span) in [(false, 10.0..=10.0), (true, 0.2..=0.9)] {
        if loops {
            desk.key(Key::L);
        }
        desk.enter("Playhead", "9.7");
        desk.key(Key::Space);
        desk.wait();
        assert!(span.contains(&time(&desk)), "{}", time(&desk));
        assert_eq!(desk.editor().preview().is_playing(), loops);
    }
}
