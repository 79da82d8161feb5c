//! The `audio` track in a file.

mod buses;
#[cfg(feature = "audio")]
mod effects;
mod volume;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, PlayableAsset, Time, Timeline, Track};

pub use buses::BusSection;
use volume::Volume;

use super::sound::Sound;
#[cfg(feature = "audio")]
use super::{AudioClip, AudioSource, VoiceLine};
use super::{AudioMixer, CrossFade, FASTEST, SoundLength, SoundName};
use crate::document::{KeyPath, Keyed, Localized, MapOr, Problem, quote};
use crate::kind::{
    AssetFile, ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, Subject,
    TrackDraft, TrackKind, try_all,
};

/// The track kind `audio`.
pub struct AudioKind;

/// Plays sounds.
#[derive(Deserialize, JsonSchema)]
pub struct AudioTrackSpec {
    /// One of the sequence's `buses`. Default: straight to the output.
    bus: Option<String>,
    /// A factor or decibels, such as `0.5` or `-6dB`, or `{ keys }` in sequence time.
    volume: Option<Keyed<Volume>>,
    /// From -1 (left) to 1 (right), or `{ keys }` in sequence time.
    pan: Option<Keyed<f64>>,
    /// The actor that the sounds come from, as heard from the camera or the host's listener.
    actor: Option<String>,
    /// Metres from the actor within which the sounds are at full volume. Default: 1.
    radius: Option<f64>,
    /// The law of eases and cross-fades. Default: `linear`.
    mix: Option<CrossFade>,
}

/// One sound.
#[derive(Deserialize, JsonSchema)]
pub struct AudioClipSpec {
    /// A WAV, AIFF, FLAC, MP3, AAC, M4A or Ogg file, or one for each locale.
    file: Option<Localized<String>>,
    /// The name of an event in the host's own sound engine, in place of `file`, or one for each locale.
    event: Option<Localized<String>>,
    /// The name of a sound that is still to come, in place of `file`. The clip is silent.
    placeholder: Option<String>,
    /// A factor or decibels, such as `0.5` or `-6dB`, or `{ keys }` in the clip's local time.
    volume: Option<Keyed<Volume>>,
}

/// What a clip plays.
pub struct ClipSound {
    name: SoundName,
    length: Option<Time>,
    file: Option<AssetFile>,
    /// `None` if only the host can play it.
    #[cfg(feature = "audio")]
    samples: Option<AudioSource>,
    volume: Option<Keyed<Volume>>,
}

impl ClipSound {
    fn named(name: SoundName, volume: Option<Keyed<Volume>>) -> Self {
        Self {
            name,
            length: None,
            file: None,
            #[cfg(feature = "audio")]
            samples: None,
            volume,
        }
    }

    /// Asks the host's decoder how long a file is, if it has one, or else reads the file, if this build can.
    fn open(mut self, load: &mut Load, file: AssetFile, at: &KeyPath) -> Outcome<Self> {
        if load.session.registry.decoder::<SoundLength>().is_some() {
            self.length = Some(load.registered::<SoundLength>(&file, at)?.0);
        }
        #[cfg(feature = "audio")]
        if self.length.is_none() {
            let samples = AudioSource::clone(&*load.decode(&file, at, AudioSource::from_asset)?);
            (self.length, self.samples) = (Some(samples.duration()), Some(samples));
        }
        Ok(Self { file: Some(file), ..self })
    }

    fn asset(&self, load: &mut Load, at: &KeyPath) -> Outcome<Arc<dyn PlayableAsset>> {
        let volume = volume::curve(load, self.volume.as_ref(), &at.key("volume"))?;
        let sound = Sound { name: self.name.clone(), length: self.length, volume };
        #[cfg(feature = "audio")]
        if let Some(samples) = &self.samples {
            return Ok(Arc::new(AudioClip::of(samples.clone(), sound)));
        }
        Ok(Arc::new(sound))
    }
}

impl TrackKind for AudioKind {
    type Track = AudioTrackSpec;
    type Clip = AudioClipSpec;
    type Source = Option<ClipSound>;
    const NAME: &'static str = "audio";
    const INFO: KindInfo = KindInfo::new()
        .with_colour([0x45, 0xb8, 0x8a])
        .with_subject(Subject::None)
        .playing("file", Media::Sound)
        .with_keyed(&[("volume", 1.0), ("pan", 0.0)]);

    fn prepare(&self, load: &mut Load, track: &TrackDraft<AudioTrackSpec>) -> Outcome {
        load.count_keyed(track.spec.volume.as_ref(), &track.at("volume"));
        load.count_keyed(track.spec.pan.as_ref(), &track.at("pan"));
        Ok(())
    }

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<AudioTrackSpec>,
        clip: ClipDraft<AudioClipSpec>,
    ) -> Outcome<ClipSource<Option<ClipSound>>> {
        if let Some(event) = &clip.spec.event {
            if clip.spec.file.is_some() || clip.spec.placeholder.is_some() {
                let problem = "a clip has just one of `file`, `event` and `placeholder`";
                return Err(load.error_in_key(&clip.at("event"), problem));
            }
            let name: Arc<str> = load.localized(event, &clip.at("event"))?.0.as_str().into();
            let playing = ClipSound::named(SoundName::Event(name.clone()), clip.spec.volume);
            return Ok(ClipSource::new(name, Some(playing)));
        }
        let file = match load.source_or_placeholder(
            clip.path(),
            ("file", clip.spec.file.as_ref()),
            clip.spec.placeholder.as_deref(),
        )? {
            Ok(file) => file,
            Err(name) => return Ok(ClipSource::new(name, None)),
        };
        let (written, at) = load.localized(file, &clip.at("file"))?;
        let file = load.file(written, &at)?;
        let name: Arc<str> = file.path().file_stem().unwrap_or_default().to_string_lossy().into();
        let playing = ClipSound::named(SoundName::File(file.path().into()), clip.spec.volume)
            .open(load, file, &at)?;
        let length = playing.length;
        Ok(length.into_iter().fold(ClipSource::new(name, Some(playing)), ClipSource::with_length))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<AudioTrackSpec>,
        clips: Vec<ResolvedClip<Option<ClipSound>>>,
    ) -> Outcome<Track> {
        let mixer = mixer(load, &track);
        let clips = try_all(clips.iter().map(|clip| build_clip(load, &track, clip)))?;
        let made = track.assemble(load, Arc::new(mixer?), clips)?;
        Ok(with_buses(load, made))
    }
}

/// Makes one clip, and warns if it can make no sound.
fn build_clip(
    load: &mut Load,
    track: &TrackDraft<AudioTrackSpec>,
    clip: &ResolvedClip<Option<ClipSound>>,
) -> Outcome<Clip> {
    let made = match clip.source() {
        Some(playing) => clip.playing(playing.asset(load, clip.path())?),
        None => clip.playing_nothing(),
    };
    #[cfg(feature = "audio")]
    if let Some(id) = clip.id() {
        let file = clip.source().as_ref().and_then(|it| it.file.as_ref());
        VoiceLine::note(load, id, track, &made, file);
    }
    let Some(ClipSound { length, volume, .. }) = clip.source() else { return Ok(made) };
    let is_off = |volume: &Option<Keyed<Volume>>| matches!(volume, Some(MapOr::Short(Volume(0.0))));
    let (at, cause) = if made.speed().as_f64() > FASTEST {
        (clip.at("speed"), "sound is silent beyond 16 times its speed")
    } else if length.is_some_and(|length| made.clip_in() >= length) && !made.is_looping() {
        (clip.at("clip_in"), "it begins past the end of its file")
    } else if is_off(&track.spec.volume) {
        (track.at("volume"), "its track's volume is 0")
    } else if is_off(volume) {
        (clip.at("volume"), "its volume is 0")
    } else {
        return Ok(made);
    };
    if !track.is_muted() && made.duration() > Time::ZERO {
        load.warn(&at, format!("{} makes no sound: {cause}", quote(clip.name())));
    }
    Ok(made)
}

/// Leaves the sequence's buses on a track that can make sound: an audio track, or one that nests others.
pub(crate) fn with_buses(load: &mut Load, track: Track) -> Track {
    buses::all(load).into_iter().fold(track, Track::with_data)
}

/// Whether any clip, nested ones too, plays an event of the host's sound engine.
#[cfg(feature = "testing")]
pub(crate) fn has_events(timeline: &Timeline) -> bool {
    timeline.tracks().iter().flat_map(|track| track.clips().iter()).any(|clip| {
        let is_event =
            Sound::of_clip(clip).is_some_and(|it| matches!(it.name, SoundName::Event(_)));
        is_event || clip.asset().as_timeline().is_some_and(has_events)
    })
}

/// The name of a sound in `timeline` that is heard at its own speed, but not at `speed` times that.
pub(crate) fn silenced_by(timeline: &Timeline, speed: f64) -> Option<&str> {
    fn find(timeline: &Timeline, inner: f64, outer: f64) -> Option<&str> {
        let tracks = timeline.tracks().iter().filter(|track| !track.is_muted());
        tracks.flat_map(|track| track.clips().iter()).find_map(|clip| {
            let inner = inner * clip.speed().as_f64();
            let is_lost = inner <= FASTEST && inner * outer > FASTEST;
            match clip.asset().as_timeline() {
                Some(nested) => find(nested, inner, outer),
                None => (is_lost && Sound::of_clip(clip).is_some()).then(|| &**clip.name()),
            }
        })
    }
    (speed > 1.0).then(|| find(timeline, 1.0, speed)).flatten()
}

fn mixer(load: &mut Load, track: &TrackDraft<AudioTrackSpec>) -> Outcome<AudioMixer> {
    let spec = &track.spec;
    let volume = volume::curve(load, spec.volume.as_ref(), &track.at("volume"));
    let in_range = |&pan: &f64| within(pan, -1.0, 1.0, "a pan");
    let pan = spec.pan.as_ref().map(|pan| load.curve(pan, &track.at("pan"), in_range));
    let actor = spec.actor.as_deref().map(|it| load.actor(it, &track.at("actor")).map(|_| it));
    let radius =
        spec.radius.map(|it| load.check(&track.at("radius"), within(it, 0.001, 1e6, "a radius")));
    let bus = spec.bus.as_ref().map(|bus| buses::find(load, bus, &track.at("bus")));
    if radius.is_some() && actor.is_none() {
        load.warn_of_key(&track.at("radius"), "`radius` has no effect without `actor`");
    }
    Ok(AudioMixer {
        volume: volume?,
        pan: pan.transpose()?,
        cross_fade: spec.mix.unwrap_or_default(),
        actor: actor.transpose()?.map(Arc::from),
        radius: radius.transpose()?.map(|radius| radius as f32),
        bus: bus.transpose()?,
    })
}

fn within(value: f64, least: f64, most: f64, what: &str) -> Result<f64, Problem> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(format!("{what} is from {least} to {most}, not {value}").into())
    }
}

#[cfg(feature = "audio")]
impl AudioSource {
    /// Opens a file of an [`AssetSource`](crate::kind::AssetSource).
    ///
    /// # Errors
    /// The file is missing, or is not a sound that can be read.
    pub fn from_asset(file: &AssetFile) -> Result<Self, Problem> {
        Self::from_reader(file.path().display().to_string(), file.open()?)
            .map_err(|error| error.to_string().into())
    }
}
