use ratatui::{
    Terminal,
    backend::TestBackend,
    crossterm::event::{KeyCode, KeyEvent, KeyModifiers},
};
use timeline_core::{DirectorState, Speed, Time, Wrap};
use timeline_render::{Backdrop, Cast, Style};
use timeline_tracks::{sequence::Sequence, stage::Run};

use super::{Screen, draw};
use crate::{
    commands::play::keys::{self, Request},
    failure::Failure,
};

const SCENE: &str = "
name: gate
fps: 30
duration: 8
output_weight: { fade_in: 1 }
actors:
  guard: { model: CHARACTER, animator: idle }
  close: { position: [1, 1.1, 3.6], rotation: [-4, 15, 0], camera: { fov: 34 } }
tracks:
  - type: animation
    name: body
    actor: guard
    clips:
      - { animation: walk, end: 3, loop: true }
      - { animation: wave, start: 2, end: 7, loop: true, ease_out: 1 }
  - { type: camera, name: shots, clips: [{ actor: close, start: 1, end: 8 }] }
  - type: subtitle
    name: lines
    clips: [{ speaker: Guard, text: Who goes there?, start: 3, end: 5 }]
  - type: signal
    name: story
    markers:
      - { name: horn, time: 1, payload: { loud: true } }
      - { name: answer, type: wait, time: 5, choices: { friend: 6, foe: 7 }, default: friend }
";

struct Viewer {
    run: Run,
    screen: Screen,
}

impl Viewer {
    fn new(yaml: &str) -> Self {
        let model = format!("{:?}", timeline_fixtures::path("assets/character.glb"));
        let mut run =
            Run::new(&Sequence::from_yaml(&yaml.replace("CHARACTER", &model)).unwrap(), None)
                .unwrap();
        run.director_mut().set_holds_at_waits(true);
        Self { screen: Screen::new(&run), run }
    }

    fn wait(&mut self, millis: i64) -> &mut Self {
        self.run.advance(Time::from_millis(millis)).unwrap();
        self.screen.follow(&mut self.run, [0.0; 2]);
        self
    }

    fn key(&mut self, code: KeyCode) -> &mut Self {
        assert_eq!(keys::press(code.into(), &mut self.run, &mut self.screen), None);
        self.wait(0)
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |viewer, key| viewer.key(KeyCode::Char(key)))
    }

    fn millis(&self) -> f64 {
        (self.run.director().time().as_secs_f64() * 1000.0).round()
    }

    fn look(&mut self, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        // The first frame says how much room there is for the picture.
        terminal.draw(|frame| draw(frame.buffer_mut(), &mut self.screen, &self.run)).unwrap();
        let room = [self.screen.stage.width, 2 * self.screen.stage.height].map(usize::from);
        let style = Style { backdrop: Backdrop::None, ..Style::default() };
        let picture = Cast::new(&self.run, style).picture(self.run.stage(), self.screen.aspect);
        self.screen.picture = Some(picture.draw(self.screen.fit(room)));
        terminal.draw(|frame| draw(frame.buffer_mut(), &mut self.screen, &self.run)).unwrap();
        terminal.backend().to_string()
    }
}

#[test]
fn screen_shows_a_cross_fade_with_its_weights_events_and_levels() {
    let mut viewer = Viewer::new(SCENE);
    viewer.wait(2500);
    viewer.screen.follow(&mut viewer.run, [0.5, 0.1]);
    insta::assert_snapshot!("cross_fade", viewer.look(80, 24));
}

#[test]
fn wait_keeps_its_question_on_screen_and_offers_its_choices() {
    insta::assert_snapshot!("wait", Viewer::new(SCENE).wait(6000).look(120, 36));
}

#[test]
fn picture_has_the_shape_that_the_shots_are_composed_for_and_follows_a_reload() {
    let mut viewer = Viewer::new(&format!("aspect: 1/2{SCENE}"));
    viewer.look(120, 36);
    let [width, height] = viewer.screen.picture.as_ref().unwrap().size();
    assert!(width > 4 && 2 * width == height, "{width}×{height}");
    viewer.screen.reload(&Viewer::new(SCENE).run);
    assert_eq!(viewer.screen.fit([160, 160]), [160, 90]);
}

#[test]
fn help_fits_the_smallest_usual_terminal() {
    insta::assert_snapshot!("help", Viewer::new(SCENE).keys("?").look(80, 24));
}

#[test]
fn broken_edit_shows_its_place_over_the_last_good_version() {
    let mut viewer = Viewer::new(SCENE);
    viewer.screen.is_watching = true;
    viewer.screen.fault =
        Some(Failure::File(Sequence::from_yaml("fps: 30\nduraton: 8").unwrap_err()).to_string());
    insta::assert_snapshot!("broken_edit", viewer.wait(500).look(80, 24));
}

#[test]
fn any_size_of_terminal_is_drawn_without_control_characters() {
    let hostile = SCENE
        .replace("Who goes there?", "\"\\e[2J 誰だ\\a\"")
        .replace("name: gate", "name: \"\\e]0;x\"");
    for yaml in [&hostile, "duration: 0"] {
        let mut viewer = Viewer::new(yaml);
        viewer.wait(3500);
        for (keys, fault) in [("", None), ("?", None), ("?iiiii", Some("\x1b[1m".repeat(90)))] {
            viewer.keys(keys).screen.fault = fault;
            for (width, height) in [1, 2, 5, 9, 30, 64]
                .into_iter()
                .flat_map(|width| [0, 1, 2, 3, 12, 17].map(|height| (width, height)))
            {
                let shown = viewer.look(width, height);
                assert!(!shown.contains(['\x1b', '\x07']), "{width}x{height}");
            }
        }
    }
}

#[test]
fn scrubbing_and_stepping_move_the_playhead_by_their_strides() {
    let mut viewer = Viewer::new(SCENE);
    assert_eq!(
        viewer.wait(1210).key(KeyCode::Right).key(KeyCode::Right).key(KeyCode::Left).millis(),
        1710.0
    );
    assert_eq!(viewer.keys(",").wait(500).millis(), 1700.0);
    assert_eq!(viewer.keys("....,").millis(), 1800.0);
    assert_eq!([viewer.keys("nn").millis(), viewer.keys("pp").millis()], [3000.0, 1000.0]);
    assert_eq!(viewer.keys(" ").wait(100).millis(), 1100.0);
}

#[test]
fn speed_reverse_loop_and_weight_reach_the_director() {
    let mut viewer = Viewer::new("duration: 8");
    assert_eq!(viewer.keys("++-").wait(1000).millis(), 2000.0);
    assert_eq!(viewer.keys("rl[[[]").wait(1500).millis(), 7000.0);
    let director = viewer.run.director();
    assert_eq!((director.lap(), director.host_weight()), (-1, 0.8));
    assert_eq!(viewer.keys("l---------").run.director().speed(), Speed::new(-1, 8).unwrap());
    assert_eq!(viewer.run.director().wrap(), Wrap::Hold);
}

#[test]
fn wait_is_left_by_a_choice_by_its_default_or_by_a_skip() {
    let waiting = || {
        let mut viewer = Viewer::new(SCENE);
        assert_eq!(viewer.wait(9000).keys("3").run.director().state(), DirectorState::Waiting);
        viewer
    };
    assert_eq!(
        [
            waiting().keys("2").millis(),
            waiting().key(KeyCode::Enter).millis(),
            waiting().keys("s").millis()
        ],
        [7000.0, 6000.0, 8000.0]
    );
}

#[test]
fn released_sequence_can_be_scrubbed_and_played_again() {
    let mut viewer = Viewer::new("{ duration: 2, wrap: none }");
    assert_eq!(viewer.wait(3000).key(KeyCode::Left).millis(), 1500.0);
    assert_eq!(viewer.keys("x ").wait(250).millis(), 250.0);
    let interrupt = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(keys::press(interrupt, &mut viewer.run, &mut viewer.screen), Some(Request::Quit));
}

#[test]
fn reload_keeps_the_playhead_and_the_viewers_settings_and_fires_nothing() {
    let mut new = Viewer::new(SCENE);
    new.wait(2500).keys("l+[ ");
    new.screen.events.clear();
    let edited = Viewer::new(&SCENE.replace("time: 1,", "time: 1, retroactive: true,"));
    new.run.reload(edited.run.sequence(), None).unwrap();
    let director = new.run.director();
    assert_eq!(
        (director.state(), director.wrap(), director.host_weight()),
        (DirectorState::Paused, Wrap::Loop, 0.9)
    );
    assert_eq!(new.keys(" ").wait(100).millis(), 2700.0);
    assert!(new.screen.events.is_empty());
}
