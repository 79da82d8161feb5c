//! One lane of clips and markers.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{Cause, Clip, Clips, Condition, Leap, Marker, Moment, RunThroughOffset};
use crate::asset::{OutputBinding, TrackAsset};
use crate::time::Time;

/// Clips and markers, with the [`TrackAsset`] that mixes them.
#[derive(Clone)]
pub struct Track {
    pub(super) name: Arc<str>,
    kind: Arc<str>,
    asset: Arc<dyn TrackAsset>,
    pub(super) outputs: Vec<OutputBinding>,
    clips: Clips,
    markers: Vec<Arc<Marker>>,
    muted: bool,
    guard: Option<Arc<Condition>>,
    through_waits: bool,
    through_jumps: bool,
    data: Option<Arc<dyn Any + Send + Sync>>,
}

impl Track {
    /// An empty track.
    pub fn new(name: impl Into<Arc<str>>, asset: Arc<dyn TrackAsset>) -> Self {
        let (name, outputs) = (name.into(), asset.outputs());
        let kind = outputs.first().map_or("control", |output| output.kind().name()).into();
        let own = |output: OutputBinding| {
            if output.kind() == crate::OutputKind::SCRIPT { output.or_named(&name) } else { output }
        };
        Self {
            outputs: outputs.into_iter().map(own).collect(),
            name,
            kind,
            asset,
            clips: Clips::default(),
            markers: Vec::new(),
            muted: false,
            guard: None,
            through_waits: false,
            through_jumps: false,
            data: None,
        }
    }

    /// Leaves a value on it for a driver to find, where its asset has no place for one.
    #[doc(hidden)]
    #[must_use]
    pub fn with_data(self, data: impl Any + Send + Sync) -> Self {
        Self { data: Some(Arc::new(data)), ..self }
    }

    /// That value, if it is a `T`.
    #[doc(hidden)]
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.data.as_deref()?.downcast_ref()
    }

    /// Sets the type that listings show. The default is the name of its output's kind.
    #[must_use]
    pub fn with_kind(self, kind: impl Into<Arc<str>>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Sets the clips.
    #[must_use]
    pub fn with_clips(self, clips: Clips) -> Self {
        Self { clips, ..self }
    }

    /// Adds markers. Those at one instant fire in the order that they are added.
    #[must_use]
    pub fn with_markers(mut self, markers: impl IntoIterator<Item = Marker>) -> Self {
        self.markers.extend(markers.into_iter().map(Arc::new));
        self
    }

    /// Says whether the track is left out of play: its clips, its markers and its share in the length.
    #[must_use]
    pub fn with_muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Has it play only while a condition holds, and any that it had before. Otherwise it is as if muted.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Arc<Condition>>) -> Self {
        Self { guard: Condition::both(self.guard, condition.into()), ..self }
    }

    /// What must hold for it to play.
    pub fn guard(&self) -> Option<&Arc<Condition>> {
        self.guard.as_ref()
    }

    /// The track as it plays while the conditions that `holds` picks are met.
    pub(super) fn variant(&self, holds: &dyn Fn(&Condition) -> bool) -> Self {
        let is_met = |guard: Option<&Arc<Condition>>| guard.is_none_or(|it| holds(it));
        let muted = self.muted || !is_met(self.guard());
        let varies = |clip: &Clip| {
            clip.guard().is_some()
                || clip.asset.as_timeline().is_some_and(|it| !it.guards().is_empty())
        };
        let clips = match muted || self.clips.iter().any(varies) {
            true => self.clips.variant(|clip| !muted && is_met(clip.guard()), holds),
            false => self.clips.clone(),
        };
        Self { muted, clips, guard: None, ..self.clone() }
    }

    /// Says whether its clips run on while the playhead waits, and keep their phase afterwards.
    #[must_use]
    pub fn with_through_waits(self, through_waits: bool) -> Self {
        Self { through_waits, ..self }
    }

    /// Says whether a clip that is active on both sides of a jump runs on across it.
    #[must_use]
    pub fn with_through_jumps(self, through_jumps: bool) -> Self {
        Self { through_jumps, ..self }
    }

    /// The track's name.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// The type that listings show.
    pub fn kind(&self) -> &Arc<str> {
        &self.kind
    }

    /// What makes its mixer.
    pub fn asset(&self) -> &Arc<dyn TrackAsset> {
        &self.asset
    }

    /// What makes its mixer, if that has this type.
    pub fn asset_as<T: TrackAsset>(&self) -> Option<&T> {
        (&*self.asset as &dyn Any).downcast_ref()
    }

    /// Its output; none if it forwards those of its clips.
    pub fn output(&self) -> Option<&OutputBinding> {
        self.outputs.first()
    }

    /// Its clips.
    #[inline]
    pub fn clips(&self) -> &Clips {
        &self.clips
    }

    /// Its markers, in the order that they were added.
    pub fn markers(&self) -> &[Arc<Marker>] {
        &self.markers
    }

    /// Whether it is left out of play.
    pub fn is_muted(&self) -> bool {
        self.muted
    }

    /// Whether its clips run on while the playhead waits.
    pub fn runs_through_waits(&self) -> bool {
        self.through_waits
    }

    /// Whether its clips run on across a jump.
    pub fn runs_through_jumps(&self) -> bool {
        self.through_jumps
    }

    /// The clips that are active at a moment, in port order.
    pub fn clips_at<'a>(
        &'a self,
        moment: &'a Moment,
    ) -> impl Iterator<Item = ActiveClip<'a>> + Clone {
        self.clips.active_at(moment.activation).map(|(port, _)| self.clip_at(port, moment))
    }

    /// One clip at a moment, taken to be active.
    #[inline]
    pub(super) fn clip_at<'a>(&'a self, port: usize, moment: &'a Moment) -> ActiveClip<'a> {
        let clip = &self.clips[port];
        let ahead = self.offset_of(clip, &moment.offsets);
        let elapsed = if moment.activation == moment.time
            && (clip.start..clip.end()).contains(&moment.time)
        {
            moment.time - clip.start
        } else {
            clip.piece_at(moment.activation).elapsed_at(moment.time)
        } + ahead;
        ActiveClip { track: self, clip, moment, port, ahead, elapsed }
    }

    #[inline]
    pub(super) fn runs_through(&self, cause: Cause) -> bool {
        match cause {
            Cause::Wait => self.through_waits,
            Cause::Jump => self.through_jumps,
        }
    }

    /// How far ahead of the playhead one of this track's clips has run.
    #[inline]
    pub(super) fn offset_of(&self, clip: &Clip, offsets: &[RunThroughOffset]) -> Time {
        let counts = |offset: &&RunThroughOffset| {
            self.runs_through(offset.cause)
                && offset.lies_within(&clip.active)
                && (clip.is_looping() || !offset.lapped)
        };
        offsets.iter().filter(counts).map(|offset| offset.amount).sum()
    }

    /// Whether an offset reaches the timeline that one of this track's clips nests.
    #[inline]
    pub(super) fn passes_to_nested(&self, clip: &Clip, offset: &RunThroughOffset) -> bool {
        !self.runs_through(offset.cause) && offset.lies_within(&clip.active)
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Track")
            .field("name", &self.name)
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}

/// A clip at a [`Moment`] when it is active.
#[derive(Clone, Copy, Debug)]
pub struct ActiveClip<'a> {
    track: &'a Track,
    clip: &'a Clip,
    moment: &'a Moment,
    port: usize,
    /// What it has run on through waits and jumps.
    ahead: Time,
    /// The time into the clip, after extrapolation and with `ahead`.
    pub(crate) elapsed: Time,
}

impl<'a> ActiveClip<'a> {
    /// The clip.
    #[inline]
    pub fn clip(&self) -> &'a Clip {
        self.clip
    }

    /// Its place in the track's [`Clips`], which is its port on the mixer.
    pub fn port(&self) -> usize {
        self.port
    }

    /// The time in the source, before wrapping or clamping.
    #[inline]
    pub fn local_time(&self) -> Time {
        self.clip.local_time_after(self.elapsed)
    }

    /// The time in the source, wrapped or clamped.
    pub fn source_time(&self) -> Time {
        self.clip.source_time_of(self.local_time())
    }

    /// The raw weight, before normalising.
    #[inline]
    pub fn weight(&self) -> f32 {
        let (clip, Moment { time, activation, .. }) = (self.clip, self.moment);
        // Rounding in a nested timeline can put the time a few flicks beyond a clip that the activation time is inside.
        clip.weight_at(if (clip.start..clip.end()).contains(activation) {
            (*time).clamp(clip.start, clip.end())
        } else {
            *time
        })
    }

    /// The moment inside the clip's source, for a clip that plays a timeline. It has no route.
    pub fn inner_moment(&self) -> Moment {
        let mut inner = Moment::default();
        self.write_inner_time(&mut inner);
        inner
    }

    /// The same with the route, as far as that has led through this lap of the clip's source.
    #[doc(hidden)]
    pub fn write_inner_moment(&self, inner: &mut Moment) {
        self.write_inner_time(inner);
        let (clip, outer) = (self.clip, self.moment);
        inner.route.clear(2 * outer.route.room());
        if outer.route.is_empty() || clip.is_reversed() {
            return;
        }
        let (length, lap) = (clip.source_length().unwrap_or(Time::MAX), inner.lap);
        let within =
            |time: Time| (clip.local_time_at(time) - length * lap).clamp(Time::ZERO, length);
        let leaps = outer.legs().filter_map(|leg| Some((within(leg.end), within(leg.landing?))));
        leaps
            .filter(|(from, to)| from != to)
            .for_each(|(from, to)| inner.route.push(Leap::new(from, to)));
    }

    fn write_inner_time(&self, inner: &mut Moment) {
        let (clip, outer) = (self.clip, self.moment);
        let length = clip.source_length().unwrap_or(Time::MAX);
        let local_at =
            |time: Time| clip.local_time_after(clip.piece_at(time).elapsed_at(time) + self.ahead);
        let lap_of = |local: Time| if clip.is_looping() { local.laps(length) } else { 0 };
        let activation = if outer.activation == outer.time {
            self.local_time()
        } else {
            local_at(outer.activation)
        };
        let lap = lap_of(activation);
        let within = |local: Time| (local - length * lap).clamp(Time::ZERO, length);
        inner.place(within(self.local_time()), within(activation), length);

        inner.lap = lap;
        inner.offsets.clear();
        inner.offsets.reserve(outer.offsets.capacity());
        for offset in
            outer.offsets.iter().filter(|offset| self.track.passes_to_nested(clip, offset))
        {
            let ends = [local_at(offset.first), local_at(offset.last)];
            let lapped = ends.iter().any(|end| lap_of(*end) != lap);
            let [a, b] = if lapped { [Time::ZERO, length] } else { ends.map(within) }
                .map(|end| end.min(length - Time::FLICK));
            let amount = offset.amount * clip.rate_after(offset.first - clip.start);
            inner.offsets.push(RunThroughOffset {
                first: a.min(b),
                last: a.max(b),
                lapped: lapped || offset.lapped,
                amount,
                ..*offset
            });
        }
    }
}
