//! A sequence on a stage of its own, with an editor's transport.

mod branch;
mod sound;

use std::{collections::VecDeque, ops::Range};

use glam::Vec3;
use timeline_core::{Director, DirectorState, ParameterValue, Speed, Tick, Time, Wrap};
use timeline_tracks::{
    Sequence, Stage,
    scene::ActorId,
    stage::{PlayerId, Run, RunError, Script},
};

pub(crate) use branch::{Branch, Overrides};
use sound::Sound;
pub use sound::{Speaker, SpeakerSearch};

/// How many events are remembered.
const HISTORY: usize = 200;

/// Plays, scrubs and takes edits.
///
/// After a seek it shows what `timeline eval --at` prints for that time, animators included.
pub struct Preview {
    run: Run,
    overrides: Overrides,
    branch: Branch,
    revision: u64,
    stage_revision: u64,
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
    pub fn new(sequence: &Sequence) -> Result<Self, RunError> {
        let mut preview = Self {
            run: Run::new(sequence, Some(Script::new()))?,
            overrides: Overrides::default(),
            branch: Branch::of(sequence, &Overrides::default()),
            revision: 0,
            stage_revision: 0,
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
    pub fn open(&mut self, sequence: &Sequence) -> Result<(), RunError> {
        let old = std::mem::replace(self, Self::new(sequence)?);
        (self.sound, self.loops) = (old.sound, old.loops);
        (self.revision, self.stage_revision) = (old.revision + 1, old.stage_revision + 1);
        self.sound.detach(self.run.stage_mut());
        Ok(())
    }

    /// Shows an edited version of the sequence, without stopping.
    ///
    /// # Errors
    /// The stage refused the sequence, and the old one stays.
    pub fn reload(&mut self, sequence: &Sequence) -> Result<(), RunError> {
        self.run.reload(sequence, Some(Script::new()))?;
        let known = sequence.parameters();
        self.overrides.parameters.retain(|name, value| match known.default_of(name) {
            Some(default) => default.is_same_sort(value),
            None => known.flags().any(|flag| flag == name),
        });
        self.apply_overrides();
        Ok(())
    }

    fn apply_overrides(&mut self) {
        self.branch = Branch::of(self.run.sequence(), &self.overrides);
        self.revision += 1;
        self.stage_revision += 1;
        if self.is_playing {
            self.sync_director();
        } else {
            self.seek(self.time);
        }
    }

    /// The stage, to draw.
    pub fn stage(&self) -> &Stage {
        self.run.stage()
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// The director's name on the stage.
    pub fn id(&self) -> PlayerId {
        self.run.id()
    }

    /// What it plays.
    pub fn sequence(&self) -> &Sequence {
        self.run.sequence()
    }

    /// The director, to read its wait, speed, flags and weight.
    pub fn director(&self) -> &Director {
        self.run.director()
    }

    /// The actor on the stage that the sequence has this name for.
    pub(crate) fn actor_id(&self, name: &str) -> Option<ActorId> {
        self.stage().player(self.id()).ok()?.actor(name)
    }

    /// A number that changes with the sequence and with the overrides.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// A number that changes whenever the stage may look different.
    pub(crate) fn stage_revision(&self) -> u64 {
        self.stage_revision
    }

    pub(crate) fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    pub(crate) fn branch(&self) -> &Branch {
        &self.branch
    }

    /// Has seeks go by this choice at a wait, in place of its default.
    pub fn set_choice(&mut self, wait: &str, choice: &str) {
        self.overrides.choices.insert(wait.into(), choice.into());
        self.apply_overrides();
    }

    /// Gives a parameter or a flag a value, if the sequence has one of that name and sort.
    pub fn set_parameter(&mut self, name: &str, value: ParameterValue) {
        let id = self.id();
        if self.run.stage_mut().set_parameter(id, name, value.clone()).is_ok() {
            self.overrides.parameters.insert(name.into(), value);
            self.apply_overrides();
        }
    }

    /// Where an actor is at even steps through a span. It is for a preview that is not playing.
    pub(crate) fn trace(&mut self, actor: &str, span: Range<Time>, steps: i64) -> Vec<Vec3> {
        let (time, stage_revision, length) =
            (self.time, self.stage_revision, (span.end - span.start).flicks());
        let points = (0..=steps).filter_map(|step| {
            self.seek(span.start + Time::from_flicks(length / steps * step));
            Some(self.stage().scene().get(self.actor_id(actor)?)?.placement().position)
        });
        let points = points.collect();
        self.seek(time);
        self.stage_revision = stage_revision;
        points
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
        if self.time >= self.sequence().duration() && self.director().wait().is_none() {
            self.seek(Time::ZERO);
        }
        self.sound.attach(self.run.stage_mut());
        self.sync_director();
    }

    /// Holds the playhead and the animators.
    pub fn pause(&mut self) {
        self.is_playing = false;
        self.sync_director();
    }

    /// Moves the playhead. Markers that fire only once will fire again.
    pub fn seek(&mut self, to: Time) {
        self.time = to.clamp(Time::ZERO, Time::LIMIT);
        self.stage_revision += 1;
        let (time, mut director) = (self.time, self.run.director_mut());
        director.restart();
        // A loop would show the start in place of the last frame.
        let _ = director.set_wrap(Wrap::Hold);
        // A seek keeps the choices that have been made, as far as they lead toward its time.
        let turns = self.branch.turns.iter().filter(|_| !self.overrides.choices.is_empty());
        for turn in turns.take_while(|turn| turn.time < time) {
            if director.time() != turn.time {
                director.seek(turn.time);
            }
            director.run_clock(Time::ZERO);
            let _ = director.continue_wait(turn.choice.as_deref());
        }
        director.seek(time);
        drop(director);

        let stage = self.run.stage_mut();
        for actor in Vec::from_iter(stage.scene().iter().map(|(id, _)| id)) {
            if let Ok((player, node)) = stage.animator_node(actor)
                && let Ok(graph) = stage.graph_mut(player)
                && let Ok(mut node) = graph.node_mut(node)
            {
                node.set_time(time);
            }
        }
        self.sync_director();
        self.run.stage_mut().refresh();
        self.run.stage_mut().drain_events();
    }

    /// Makes the director agree with the transport. It never releases its actors.
    fn sync_director(&mut self) {
        let loops = self.loops && self.is_playing && self.sequence().duration() > Time::ZERO;
        let mut director = self.run.director_mut();
        let _ = director.set_wrap(if loops { Wrap::Loop } else { Wrap::Hold });
        if self.is_playing { director.resume() } else { director.pause() }
    }

    /// Whether play goes round at the end.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// Sets whether play goes round at the end, whatever the sequence's own `wrap`.
    pub fn set_loops(&mut self, loops: bool) {
        self.loops = loops;
        self.sync_director();
    }

    /// Sets how fast it plays.
    pub fn set_speed(&mut self, speed: Speed) {
        self.run.director_mut().set_speed(speed);
    }

    /// Sets the host's weight, from 0 to 1, and shows it at once.
    pub fn set_host_weight(&mut self, weight: f32) {
        let _ = self.run.director_mut().set_host_weight(weight.clamp(0.0, 1.0), Time::ZERO);
        self.run.stage_mut().refresh();
        self.stage_revision += 1;
    }

    /// Leaves the wait that the playhead is on, if any, and plays on.
    pub fn continue_wait(&mut self, choice: Option<&str>) {
        let wait = self.director().wait().map(|wait| wait.name().clone());
        if self.run.director_mut().continue_wait(choice).is_ok() {
            self.time = self.director().time();
            self.is_playing = true;
            self.sound.attach(self.run.stage_mut());
            self.sync_director();
            wait.zip(choice).into_iter().for_each(|(wait, choice)| self.set_choice(&wait, choice));
        }
    }

    /// Lets `elapsed` of real time pass.
    pub fn advance(&mut self, elapsed: Time) {
        self.sound.poll_speaker(self.run.stage_mut(), self.is_playing);
        if !self.is_busy() {
            return;
        }
        if self.is_playing {
            self.sound.adapt_latency(elapsed, self.run.stage_mut());
        }
        let step = self.sound.steer(elapsed);
        if !self.is_playing {
            // The sound that is on its way must be told of the pause.
            self.run.stage_mut().advance(Tick::new(step).with_game(Time::ZERO));
            self.run.stage_mut().drain_events();
            return self.sound.ring_out(elapsed, self.run.stage_mut());
        }
        let id = self.id();
        self.stage_revision += 1;
        self.run.stage_mut().advance(step);
        for event in self.run.stage_mut().drain_events().filter(|event| event.player() == id) {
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
        self.sound.detach(self.run.stage_mut());
        self.sound.set_speaker(speaker);
        if self.is_playing {
            self.sound.attach(self.run.stage_mut());
        }
    }

    /// Gives it a way to find another speaker. That is asked in each frame in which it has none.
    pub fn set_speaker_search(&mut self, search: SpeakerSearch) {
        self.sound.search = Some(search);
    }

    /// Exchanges speakers with another preview.
    pub(crate) fn swap_speakers(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.sound, &mut other.sound);
        for preview in [self, other] {
            preview.sound.detach(preview.run.stage_mut());
            if preview.is_playing {
                preview.sound.attach(preview.run.stage_mut());
            }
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
