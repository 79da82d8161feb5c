//! A sequence on a stage of its own, with an editor's transport.

mod sound;

use std::collections::VecDeque;

use timeline_core::{Director, DirectorState, Speed, Tick, Time, Wrap};
use timeline_tracks::{
    Sequence, Stage,
    stage::{Play, PlayerId, StageError},
};

use sound::Sound;
pub use sound::Speaker;

/// How many events are remembered.
const HISTORY: usize = 200;

/// Plays, scrubs and takes edits.
///
/// After a seek it shows what `timeline eval --at` prints for that time, animators included.
pub struct Preview {
    stage: Stage,
    id: PlayerId,
    sequence: Sequence,
    /// Unlike the director's, it can stand beyond the end, where the next clip is to go.
    time: Time,
    is_playing: bool,
    loops: bool,
    sound: Sound,
    events: VecDeque<(Time, String)>,
}

impl Preview {
    /// Paused at 0, and silent until it is given a [speaker](Self::set_speaker).
    ///
    /// # Errors
    /// The stage refused the sequence.
    pub fn new(sequence: &Sequence) -> Result<Self, StageError> {
        let mut stage = Stage::new();
        let id = stage.play_with(sequence, &Play::new().stand_ins())?;
        let mut preview = Self {
            stage,
            id,
            sequence: sequence.clone(),
            time: Time::ZERO,
            is_playing: false,
            loops: false,
            sound: Sound::default(),
            events: VecDeque::new(),
        };
        preview.seek(Time::ZERO);
        Ok(preview)
    }

    /// Shows another sequence from its start, on the same speaker.
    ///
    /// # Errors
    /// The stage refused the sequence, and the old one stays.
    pub fn open(&mut self, sequence: &Sequence) -> Result<(), StageError> {
        let old = std::mem::replace(self, Self::new(sequence)?);
        (self.sound, self.loops) = (old.sound, old.loops);
        self.sound.detach(&mut self.stage);
        Ok(())
    }

    /// Shows an edited version of the sequence, without stopping.
    ///
    /// # Errors
    /// The stage refused the sequence, and the old one stays.
    pub fn reload(&mut self, sequence: &Sequence) -> Result<(), StageError> {
        self.stage.reload(self.id, sequence)?;
        self.sequence = sequence.clone();
        if self.is_playing {
            self.settle();
        } else {
            self.seek(self.time);
        }
        Ok(())
    }

    /// The stage, to draw.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The director's name on the stage.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// What it plays.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// The director, to read its wait, speed, flags and weight.
    pub fn director(&self) -> &Director {
        self.stage.director(self.id).expect("nothing removes the preview's director")
    }

    fn command<R>(&mut self, give: impl FnOnce(&mut Director) -> R) -> R {
        give(&mut self.stage.director_mut(self.id).expect("nothing removes the preview's director"))
    }

    /// The playhead.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Whether it is playing, or standing on a wait that it has played to.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether it needs [`advance`](Self::advance) on every frame.
    pub fn is_busy(&self) -> bool {
        self.is_playing || self.sound.is_attached()
    }

    /// Plays on, or from the start if the playhead is at the end.
    pub fn play(&mut self) {
        self.is_playing = true;
        if self.time >= self.sequence.duration() && self.director().wait().is_none() {
            self.seek(Time::ZERO);
        }
        self.sound.attach(&mut self.stage);
        self.settle();
    }

    /// Holds the playhead and the animators.
    pub fn pause(&mut self) {
        self.is_playing = false;
        self.settle();
    }

    /// Moves the playhead. Markers that fire only once will fire again.
    pub fn seek(&mut self, to: Time) {
        self.time = to.clamp(Time::ZERO, Time::LIMIT);
        let time = self.time;
        self.command(|director| {
            director.restart();
            // A loop would show the start in place of the last frame.
            let _ = director.set_wrap(Wrap::Hold);
            director.seek(time);
        });
        let actors: Vec<_> = self.stage.scene().iter().map(|(id, _)| id).collect();
        for actor in actors {
            if let Ok((player, node)) = self.stage.animator_node(actor)
                && let Ok(graph) = self.stage.graph_mut(player)
                && let Ok(mut node) = graph.node_mut(node)
            {
                node.set_time(time);
            }
        }
        self.settle();
        self.stage.refresh();
        self.stage.drain_events();
    }

    /// Makes the director agree with the transport. It never releases its actors.
    fn settle(&mut self) {
        let is_playing = self.is_playing;
        let loops = self.loops && is_playing && self.sequence.duration() > Time::ZERO;
        self.command(|director| {
            let _ = director.set_wrap(if loops { Wrap::Loop } else { Wrap::Hold });
            if is_playing { director.resume() } else { director.pause() }
        });
    }

    /// Whether play goes round at the end.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// Sets whether play goes round at the end, whatever the sequence's own `wrap`.
    pub fn set_loops(&mut self, loops: bool) {
        self.loops = loops;
        self.settle();
    }

    /// Sets how fast it plays.
    pub fn set_speed(&mut self, speed: Speed) {
        self.command(|director| director.set_speed(speed));
    }

    /// Sets the host's weight, from 0 to 1, and shows it at once.
    pub fn set_host_weight(&mut self, weight: f32) {
        let _ = self.command(|it| it.set_host_weight(weight.clamp(0.0, 1.0), Time::ZERO));
        self.stage.refresh();
    }

    /// Sets a flag that jumps depend on.
    pub fn set_flag(&mut self, name: &str, value: bool) {
        self.command(|director| director.set_flag(name, value));
    }

    /// Leaves the wait that the playhead is on, if any, and plays on.
    pub fn continue_wait(&mut self, choice: Option<&str>) {
        if self.command(|director| director.continue_wait(choice)).is_ok() {
            self.time = self.director().time();
            self.is_playing = true;
            self.sound.attach(&mut self.stage);
            self.settle();
        }
    }

    /// Lets `elapsed` of real time pass.
    pub fn advance(&mut self, elapsed: Time) {
        if !self.is_busy() {
            return;
        }
        if self.is_playing {
            self.sound.keep_pace(elapsed, &mut self.stage);
        }
        let step = self.sound.steer(elapsed);
        if !self.is_playing {
            // The sound that is on its way must be told of the pause.
            self.stage.advance(Tick::new(step).with_game(Time::ZERO));
            self.stage.drain_events();
            return self.sound.ring_out(elapsed, &mut self.stage);
        }
        self.stage.advance(step);
        for event in self.stage.drain_events().filter(|event| event.player() == self.id) {
            let text = format!("{} {}", event.kind().name(), event.name().unwrap_or_default());
            if self.events.len() == HISTORY {
                self.events.pop_front();
            }
            self.events.push_back((event.time(), text.trim_end().to_owned()));
        }
        self.time = self.director().time();
        if self.director().state() == DirectorState::Finished {
            self.pause();
        }
    }

    /// The latest events that playing has fired, oldest first, with their times.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = (Time, &str)> {
        self.events.iter().map(|(time, text)| (*time, text.as_str()))
    }

    /// Gives it somewhere to be heard, or the reason why there is nowhere.
    pub fn set_speaker(&mut self, speaker: Result<Box<dyn Speaker>, String>) {
        self.sound.detach(&mut self.stage);
        self.sound = Sound::new(speaker);
        if self.is_playing {
            self.sound.attach(&mut self.stage);
        }
    }

    /// The level of each channel, from 0 to 1, if there is a speaker.
    pub fn levels(&self) -> Option<[f32; 2]> {
        self.sound.levels()
    }

    /// What went wrong with the sound, once.
    pub fn take_warning(&mut self) -> Option<String> {
        self.sound.take_warning()
    }
}
