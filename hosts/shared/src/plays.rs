//! Starting sequences, and the commands that a host gives them.

use serde::Serialize;
use timeline_tracks::document::{Problem, normalize};
use timeline_tracks::kind::{ActorAsset, SequenceAsset};
use timeline_tracks::scene::Actor;
use timeline_tracks::stage::{Frame, Play};
use timeline_tracks::timeline_core::{
    Director, DirectorState, ParameterValue, Speed, UpdateMode, Wrap,
};
use timeline_tracks::{Sequence, Time};

use crate::host::check_span;
use crate::{Error, ErrorKind, Handle, Host, Result};

/// How a sequence is to be played.
#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// The actors of the stage that play these parts. Other parts are found by name, or added.
    pub bind: Vec<(String, Handle)>,
    /// Values for parameters and flags.
    pub set: Vec<(String, ParameterValue)>,
    /// Higher lies over lower, and of equals the later lies over the earlier.
    pub priority: i32,
    /// Adds a stand-in for each `external` actor that is not on the stage, as the command line does.
    pub stand_ins: bool,
    /// Leaves each wait at once by its default, as `timeline eval` does without a script.
    pub passes_waits: bool,
    /// The clock that it follows.
    pub update_mode: UpdateMode,
    /// Gives it actors of its own, which go with it, for the parts that are neither bound nor `external`.
    pub private_actors: bool,
    /// Removes it once it has finished, or a stop has faded out. Its last events outlive it.
    pub removes_itself: bool,
}

/// A command to a play. It shows from the next step or refresh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport<'a> {
    /// Holds the playhead.
    Pause,
    /// Ends a pause.
    Resume,
    /// Plays again from the start, in any state.
    Restart,
    /// Moves the playhead. Of the signals passed, only retroactive ones fire.
    Seek(Time),
    /// Runs to this time, or to the end, as watching would: at once and in silence.
    Skip(Option<Time>),
    /// Fades out over this long, or over the sequence's own fade, and lets go of the actors.
    Stop(Option<Time>),
    /// Leaves a wait by this choice, or by its default.
    Continue(Option<&'a str>),
    /// Sets the speed, to the nearest billionth. A negative one plays in reverse.
    Speed(f64),
    /// Leads the host's weight to this value over this long.
    Weight(f32, Time),
    /// Overrides what the sequence does at its end.
    Wrap(Wrap),
    /// Moves the play over or under the others.
    Priority(i32),
}

/// How a play stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// Whether it is playing, paused, waiting, finished or stopped.
    pub state: DirectorState,
    /// The playhead.
    pub time: Time,
    /// The sequence's length.
    pub duration: Time,
    /// How many loops have been completed.
    pub lap: i64,
    /// How fast the playhead follows the clock.
    pub speed: f64,
    /// The sequence's fades times the host's weight.
    pub weight: f32,
    /// Whether it has let go of its actors.
    pub is_released: bool,
}

/// The wait that a playhead is held on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Wait<'a> {
    /// Its marker's name.
    pub name: &'a str,
    /// What it can be left by.
    pub choices: Vec<&'a str>,
    /// The choice that a plain `continue` takes.
    pub default: Option<&'a str>,
}

impl Host {
    /// Starts a sequence. It shows from the next step, which may be of zero length.
    pub fn play(&mut self, sequence: &Sequence, options: &PlayOptions) -> Result<Handle> {
        let mut play = Play::new().priority(options.priority).update_mode(options.update_mode);
        for (part, actor) in &options.bind {
            play = play.bind(part, self.actor_id(*actor)?);
        }
        for (name, value) in &options.set {
            play = play.set(name, value.clone());
        }
        if options.stand_ins {
            play = play.stand_ins();
        }
        if options.private_actors {
            play = play.private_actors();
        }
        if options.removes_itself {
            play = play.remove_when_done();
        }
        let id = self.stage.play_with(sequence, &play)?;
        if options.passes_waits {
            self.stage.director_mut(id)?.set_holds_at_waits(false);
        }
        self.sweep_handles();
        Ok(self.plays.handle(id))
    }

    /// Gives a play an edited version of its sequence, and shows it at once.
    pub fn reload(&mut self, play: Handle, sequence: &Sequence) -> Result {
        self.stage.reload(self.play_id(play)?, sequence)?;
        self.sweep_handles();
        Ok(())
    }

    /// Takes a play off the stage, with its private actors. One that still plays is stopped, with no fade.
    pub fn remove_play(&mut self, play: Handle) -> Result {
        Ok(self.stage.remove(self.play_id(play)?)?)
    }

    /// Every play on the stage, from the oldest.
    pub fn plays(&mut self) -> Vec<Handle> {
        let directors = self.stage.players().filter(|player| player.director().is_some());
        let mut ids: Vec<_> = directors.map(|player| (player.identity(), player.id())).collect();
        ids.sort_unstable();
        ids.into_iter().map(|(_, id)| self.plays.handle(id)).collect()
    }

    /// Gives a play a command.
    pub fn command(&mut self, play: Handle, command: Transport) -> Result {
        let id = self.play_id(play)?;
        let mut director = self.stage.director_mut(id)?;
        match command {
            Transport::Pause => director.pause(),
            Transport::Resume => director.resume(),
            Transport::Restart => director.restart(),
            Transport::Seek(to) => director.seek(check_time(to)?),
            Transport::Skip(None) => director.skip(),
            Transport::Skip(Some(to)) => director.skip_to(check_time(to)?),
            Transport::Stop(None) => director.stop(),
            Transport::Stop(Some(fade)) => director.stop_over(check_span("a fade", fade)?),
            Transport::Continue(choice) => {
                director.continue_wait(choice.map(normalize).as_deref())?;
            }
            Transport::Speed(speed) => director.set_speed(exact_speed(speed)?),
            Transport::Weight(weight, over) => {
                director.set_host_weight(weight, check_span("a fade", over)?)?;
            }
            Transport::Wrap(wrap) => director.set_wrap(wrap)?,
            Transport::Priority(priority) => {
                drop(director);
                self.stage.set_priority(id, priority)?;
            }
        }
        Ok(())
    }

    /// A play's director.
    pub fn director(&self, play: Handle) -> Result<&Director> {
        Ok(self.stage.director(self.play_id(play)?)?)
    }

    /// The sequence that a play plays.
    pub fn sequence(&self, play: Handle) -> Result<&SequenceAsset> {
        let sequence = self.stage.player(self.play_id(play)?)?.sequence();
        sequence.ok_or_else(|| Error::new(ErrorKind::Refused, "the play has no sequence"))
    }

    /// How a play stands.
    pub fn status(&self, play: Handle) -> Result<Status> {
        let director = self.director(play)?;
        Ok(Status {
            state: director.state(),
            time: director.time(),
            duration: director.length().unwrap_or(Time::MAX),
            lap: director.lap(),
            speed: director.speed().as_f64(),
            weight: director.gain(),
            is_released: director.is_released(),
        })
    }

    /// The wait that a play is held on, if any.
    pub fn wait(&self, play: Handle) -> Result<Option<Wait<'_>>> {
        Ok(self.director(play)?.wait().map(|marker| Wait {
            name: marker.name(),
            choices: marker.choices().iter().map(|(name, _)| &**name).collect(),
            default: marker.default_choice(),
        }))
    }

    /// The actor that plays a part.
    pub fn part(&mut self, play: Handle, name: &str) -> Result<Handle> {
        let declared = self.sequence(play)?;
        let player = self.stage.player(self.play_id(play)?)?;
        let Some(id) = declared.actor(name).and_then(|part| player.actor(part.name())) else {
            let names = declared.actors().filter(|part| !part.is_own()).map(ActorAsset::name);
            return Err(Error::new(ErrorKind::NotFound, Problem::unknown("actor", name, names)));
        };
        Ok(self.actors.handle(id))
    }

    /// Each part's name, with the actor that plays it, in the sequence's order. Actors that have gone are left out.
    pub fn cast(&mut self, play: Handle) -> Result<Vec<(String, Handle)>> {
        let player = self.stage.player(self.play_id(play)?)?;
        let parts = player.sequence().into_iter().flat_map(SequenceAsset::actors);
        let cast = parts.filter(|part| !part.is_own()).filter_map(|part| {
            let id = player.actor(part.name()).filter(|id| self.stage.actor(*id).is_ok())?;
            Some((part.name().to_owned(), self.actors.handle(id)))
        });
        Ok(cast.collect())
    }

    /// What holds a sequence's own properties, such as `fade`, if it has any.
    pub fn own_properties(&self, play: Handle) -> Result<Option<&Actor>> {
        let own = self.stage.player(self.play_id(play)?)?.actor(ActorAsset::OWN);
        Ok(own.and_then(|id| self.stage.scene().get(id)))
    }

    /// A parameter's or a flag's value.
    pub fn parameter(&self, play: Handle, name: &str) -> Result<&ParameterValue> {
        let known = self.sequence(play)?.parameters();
        let Some(default) = known.default_of(name) else {
            let names = known.declared().map(|(name, _)| name).chain(known.flags());
            let problem = Problem::unknown("parameter", name, names);
            return Err(Error::new(ErrorKind::NotFound, problem));
        };
        let given = self.director(play)?.parameter(&normalize(name));
        Ok(given.filter(|value| value.is_same_sort(default)).unwrap_or(default))
    }

    /// Gives a parameter or a flag a value of its own sort.
    pub fn set_parameter(&mut self, play: Handle, name: &str, value: ParameterValue) -> Result {
        self.parameter(play, name)?;
        Ok(self.stage.set_parameter(self.play_id(play)?, name, value)?)
    }

    /// Which channels of a play's animations do nothing on the skeletons that play its parts.
    pub fn warnings(&self, play: Handle) -> Result<&[String]> {
        Ok(self.stage.warnings(self.play_id(play)?)?)
    }

    /// A play and its actors as they stand, with the events that have not been taken.
    pub fn frame(&self, play: Handle) -> Result<Frame> {
        Ok(self.stage.frame(self.play_id(play)?)?)
    }

    /// The same, as a line of `timeline eval`.
    pub fn frame_json(&self, play: Handle) -> Result<String> {
        serde_json::to_string(&self.frame(play)?)
            .map_err(|error| Error::new(ErrorKind::Refused, error))
    }
}

/// A game works its speeds out in floats, whose last digits no ratio of two integers can hold.
fn exact_speed(speed: f64) -> Result<Speed> {
    const PARTS: i64 = 1_000_000_000;
    if speed.abs() <= 1e9 {
        return Ok(Speed::new((speed * PARTS as f64).round() as i64, PARTS)?);
    }
    Err(Error::new(ErrorKind::Value, format!("a speed is within a billion of 0, not {speed}")))
}

fn check_time(time: Time) -> Result<Time> {
    if time.is_within_limit() {
        return Ok(time);
    }
    Err(Error::new(ErrorKind::Value, format!("a time is within ten years of 0, not {time} s")))
}
