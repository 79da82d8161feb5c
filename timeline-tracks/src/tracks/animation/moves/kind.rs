//! The keys of a `move` track and its clips.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, Fade, Time, Track};

use super::{Directions, Facing, Gait, Lead, MoveClip, Path, footfalls};
use crate::document::{KeyPath, ListOr, MapOr, Problem, is_keyword, quote};
use crate::kind::{
    ActorAsset, ActorOrMark, ClipDraft, ClipSource, KindInfo, Load, Media, Origin, Outcome,
    PlaceSpec, PositionSpec, ResolvedClip, TrackDraft, TrackKind,
};
use crate::scene::{Pose, Transform};
use crate::tracks::animation::spec::{footsteps, note_played};
use crate::tracks::animation::{Placement, find_animation, find_node, track_for};
use crate::tracks::camera::{Camera, warn_of_overridden};
use crate::tracks::light::Light;

/// How long a gait takes to fade in or out.
const GAIT_FADE: Time = Time::from_millis(250);
/// How long a move takes that goes nowhere, and so only turns.
const TURN: Time = Time::from_millis(500);
const MOST_PLACES: usize = 1000;

/// The `move` type of track.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveKind;

/// Takes an actor or a camera along smooth paths.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct MoveKeys {
    /// Who moves.
    actor: String,
}

/// Goes to a place, and stays there.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct MoveClipKeys {
    /// A mark, a position or `{ position, rotation }`, where the actor is at the clip's end.
    to: PlaceSpec,
    /// Marks or positions that the path passes through.
    via: Option<ListOr<String, Vec<PositionSpec>>>,
    /// Written like `to`. Default: where the actor is when the clip starts.
    from: Option<PlaceSpec>,
    /// A gait, in place or travelling. It is timed by the distance covered.
    animation: Option<String>,
    /// Metres a second, which gives the duration. Default: the gait's own.
    pace: Option<f64>,
    /// `path`, `keep`, or what to face: an actor, a mark or a position. Default: `path`, and `keep` for a camera or a light.
    face: Option<MapOr<PositionSpec, FacePoint>>,
}

/// A point on an actor.
#[derive(Deserialize, JsonSchema)]
struct FacePoint {
    /// Whom to face.
    actor: String,
    /// One of its nodes or humanoid roles, as it is at rest. Default: the actor itself.
    node: Option<String>,
    /// An offset in that frame. Default: `[0, 0, 0]`.
    position: Option<[f32; 3]>,
}

/// A `move` clip, read but not yet fitted to its neighbours.
pub(crate) struct MoveSource {
    directions: Directions,
    /// Whether its `face` is written.
    has_face: bool,
    /// The length that its path is expected to have.
    distance: f64,
}

#[derive(Default)]
struct EarlierMoves {
    /// By the address of the animation, so that all its uses share one measurement.
    gaits: HashMap<usize, Arc<Gait>>,
    /// For each actor, where its moves so far end, each with its `if`.
    arrivals: HashMap<String, Vec<(Vec3, Option<String>)>>,
}

impl TrackKind for MoveKind {
    type Track = MoveKeys;
    type Clip = MoveClipKeys;
    type Source = MoveSource;
    const NAME: &'static str = "move";
    const INFO: KindInfo = KindInfo::new()
        .with_colour([0x5c, 0xc0, 0xb0])
        .playing("to", Media::Place)
        .naming(&[("from", Media::Place), ("via", Media::Path), ("animation", Media::Animation)]);
    const TIMELESS: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<MoveKeys>) -> Outcome {
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<MoveKeys>,
        clip: ClipDraft<MoveClipKeys>,
    ) -> Outcome<ClipSource<MoveSource>> {
        let (spec, actor) = (&clip.spec, load.actor(&track.spec.actor, &track.at("actor"))?);
        let checked = check_keys(load, &clip);
        let to = load.place(&spec.to, &clip.at("to"));
        let from = spec.from.as_ref().map(|it| load.place(it, &clip.at("from"))).transpose();
        let via = via(load, spec.via.as_ref(), &clip.at("via"));
        let facing =
            spec.face.as_ref().map(|it| facing(load, &actor, it, &clip.at("face"))).transpose();
        let gait = spec.animation.as_ref().map(|it| gait(load, &actor, it, &clip.at("animation")));
        let directions = Directions {
            to: to?,
            from: from?.unwrap_or_default(),
            via: via?,
            facing: facing?.unwrap_or(Facing::Path),
            is_aimed: false,
            eases: [Time::ZERO; 2],
            gait: gait.transpose()?,
            lead: Lead::Start(0.0),
        };
        checked?;
        let condition = &clip.common.condition;
        let distance = expected_distance(load, (&actor, track.is_muted()), &directions, condition);
        let length = match has_end(&clip) {
            true => Time::ZERO,
            false => time_to_cover(load, &clip, &actor, directions.gait.as_deref(), distance)?,
        };
        let name = match &spec.to {
            MapOr::Short(ListOr::Short(mark)) => format!("to {mark}"),
            _ => spec.animation.clone().unwrap_or(Self::NAME.into()),
        };
        let source = MoveSource { directions, has_face: spec.face.is_some(), distance };
        Ok(ClipSource::new(name, source).with_length(length))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<MoveKeys>,
        clips: Vec<ResolvedClip<MoveSource>>,
    ) -> Outcome<Track> {
        let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
        let is_lamp = actor.attachment::<Light>().is_some() && actor.rig().nodes().is_empty();
        let is_aimed = is_lamp || actor.attachment::<Camera>().is_some();
        warn_of_overridden(load, &actor, [!track.is_muted(), false], &track.at("actor"));
        // Each clip as it is written, for its times, its eases and its condition.
        let timed: Vec<Clip> = clips.iter().map(ResolvedClip::playing_nothing).collect();
        let walks_on = |next: usize| {
            let (Some(before), Some(after)) = (next.checked_sub(1), clips.get(next)) else {
                return false;
            };
            let (first, second) = (&clips[before].source().directions, &after.source().directions);
            let (a, b) = (&timed[before], &timed[next]);
            first.gait.as_ref().zip(second.gait.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
                && first.to.position.is_some()
                && second.from.position.is_none()
                && (a.end(), a.guard()) == (b.start(), b.guard())
                && a.ease_out().duration() + b.ease_in().duration() == Time::ZERO
        };
        let (mut played, mut walked) = (Vec::new(), 0.0);
        for (index, (clip, timed)) in clips.iter().zip(&timed).enumerate() {
            let MoveSource { directions, has_face, .. } = clip.source();
            let joins = [walks_on(index), walks_on(index + 1)];
            let lead = match joins {
                [true, _] => {
                    let start = clips[index - 1].source().directions.to.position;
                    let before = walked;
                    walked += distance_from(start.unwrap_or_default().into(), directions);
                    Lead::Start(before)
                }
                [false, goes_on] => {
                    walked = 0.0;
                    if goes_on { Lead::End } else { Lead::Start(0.0) }
                }
            };
            let directions = Directions {
                eases: [timed.ease_in().duration(), timed.ease_out().duration()],
                facing: if is_aimed && !has_face {
                    Facing::Keep
                } else {
                    directions.facing.clone()
                },
                is_aimed,
                lead,
                ..directions.clone()
            };
            // The written eases change the speed, so the built clip's eases are free to fade the gait.
            let fade = GAIT_FADE.min(Time::from_flicks(clip.duration().flicks() / 3));
            let [rise, fall] = joins.map(|it| {
                Fade::new(if it || directions.gait.is_none() { Time::ZERO } else { fade })
            });
            let asset = Arc::new(MoveClip(directions.into()));
            played.push(clip.playing(asset).with_ease_in(rise).with_ease_out(fall));
        }
        let asset = track_for(&actor, Some(Placement::Keep));
        let (arranged, written) =
            (track.arrange(load, played)?, |it: &Clip| clips[it.index()].source());
        let steps = footsteps(
            load,
            &arranged,
            (&asset, actor.name()),
            |clip| written(clip).directions.gait.as_deref().map_or(&[], Gait::markers),
            |clip, marker, end, budget| {
                let mut times =
                    footfalls::passes((clip, written(clip).distance), &actor, marker, budget)?;
                times.retain(|time| (Time::ZERO..=end).contains(time));
                Ok(times)
            },
        );
        let steps = steps.map_err(|problem| load.error(track.path(), problem))?;
        Ok(Track::new(track.name().clone(), Arc::new(asset))
            .with_clips(arranged)
            .with_markers(steps))
    }
}

fn has_end(clip: &ClipDraft<MoveClipKeys>) -> bool {
    let common = &clip.common;
    common.duration.is_some() || common.end.is_some() || common.during.is_some()
}

fn check_keys(load: &mut Load, clip: &ClipDraft<MoveClipKeys>) -> Outcome {
    let common = &clip.common;
    let refused = [
        ("reverse", common.reverse == Some(true), "swap its `from` and its `to`"),
        ("clip_in", common.clip_in.is_some(), "give it a `from`"),
        ("pre", common.pre.is_some(), "the actor stands where it is until the move starts"),
        ("post", common.post.is_some(), "the actor stays where the move ends"),
    ];
    let mut outcome = Ok(());
    for (key, _, hint) in refused.into_iter().filter(|it| it.1) {
        let problem = Problem::new(format!("a move takes no `{key}`")).with_hint(hint);
        outcome = Err(load.error_in_key(&clip.at(key), problem));
    }
    match clip.spec.pace {
        Some(pace) if pace <= 0.0 => {
            Err(load.error(&clip.at("pace"), format!("a pace is above 0, not {pace}")))
        }
        Some(_) if has_end(clip) => {
            let problem = Problem::new("this clip has an end, so its `pace` does nothing");
            load.warn_of_key(&clip.at("pace"), problem.with_hint("keep one of them"));
            outcome
        }
        _ => outcome,
    }
}

fn via(
    load: &mut Load,
    spec: Option<&ListOr<String, Vec<PositionSpec>>>,
    at: &KeyPath,
) -> Outcome<Vec<Vec3>> {
    let is_number =
        |it: &PositionSpec| matches!(it, ListOr::Short(it) if it.parse::<f32>().is_ok());
    let places = match spec {
        None => Vec::new(),
        Some(ListOr::Short(mark)) => vec![load.mark(mark, at)],
        Some(ListOr::List(all)) if all.len() > MOST_PLACES => {
            return Err(load.error(at, format!("a path is past the limit of {MOST_PLACES} places")));
        }
        Some(ListOr::List(all)) if all.iter().any(is_number) => {
            let problem = Problem::new("`via` is a list of places, and this is a list of numbers");
            return Err(load.error(at, problem.with_hint("write one position as `[[x, y, z]]`")));
        }
        Some(ListOr::List(all)) => all
            .iter()
            .enumerate()
            .map(|(index, it)| load.place(&MapOr::Short(it.clone()), &at.index(index)))
            .collect(),
    };
    places.into_iter().map(|place| Ok(place?.transform().position)).collect()
}

fn facing(
    load: &mut Load,
    own: &ActorAsset,
    spec: &MapOr<PositionSpec, FacePoint>,
    at: &KeyPath,
) -> Outcome<Facing> {
    let (actor, offset) = match spec {
        MapOr::Short(ListOr::Short(word)) if is_keyword(word, "path") => return Ok(Facing::Path),
        MapOr::Short(ListOr::Short(word)) if is_keyword(word, "keep") => return Ok(Facing::Keep),
        MapOr::Short(ListOr::List(point)) => {
            return Ok(Facing::Point { position: (*point).into(), is_mark: false });
        }
        MapOr::Short(ListOr::Short(name)) => match load.actor_or_mark(name, at)? {
            ActorOrMark::Actor(actor) => (actor, Vec3::ZERO),
            ActorOrMark::Mark(mark) => {
                return Ok(Facing::Point { position: mark.transform().position, is_mark: true });
            }
        },
        MapOr::Map(FacePoint { actor, node, position }) => {
            let actor = load.actor(actor, &at.key("actor"))?;
            let node = node.as_ref().map(|node| find_node(load, &actor, node, &at.key("node")));
            let at_rest = |node| Pose::rest(actor.rig()).model(node);
            let frame = node.transpose()?.map(at_rest).unwrap_or_default();
            let offset = frame.transform_point(position.unwrap_or_default().into())
                * actor.placement().scale;
            (actor, offset)
        }
    };
    if actor.name() == own.name() {
        return Err(load.error(at, format!("{} cannot face itself", quote(own.name()))));
    }
    Ok(Facing::Actor { name: actor.name().into(), rig: actor.rig().clone(), offset })
}

fn gait(load: &mut Load, actor: &ActorAsset, name: &str, at: &KeyPath) -> Outcome<Arc<Gait>> {
    let clip = find_animation(load, actor, name, at)?;
    note_played(load, actor, &clip);
    let known = load.state::<EarlierMoves>().gaits.entry(Arc::as_ptr(&clip).addr());
    Ok(known.or_insert_with(|| Arc::new(Gait::new(clip))).clone())
}

fn distance_from(start: Vec3, directions: &Directions) -> f64 {
    let end = directions.to.position.map_or(start, Vec3::from);
    let points: Vec<Vec3> =
        [start].into_iter().chain(directions.via.iter().copied()).chain([end]).collect();
    Path::new(points.len(), |index| points[index].as_dvec3()).length()
}

/// The length of a clip's path, if the actor is where the move written before leaves it, or else where
/// it is declared. A move with another condition than this one's is an alternative, and does not count.
fn expected_distance(
    load: &mut Load,
    (actor, is_muted): (&ActorAsset, bool),
    directions: &Directions,
    condition: &Option<String>,
) -> f64 {
    let frame: Transform =
        load.declared_frame(load.marks.frame, actor.attachment::<Origin>().as_deref());
    let arrivals = load.state::<EarlierMoves>().arrivals.entry(actor.name().into()).or_default();
    let last = arrivals
        .iter()
        .rfind(|(_, theirs)| theirs.is_none() || condition.is_none() || theirs == condition);
    let declared = frame.inverse_transform_point(actor.placement().position);
    let start =
        directions.from.position.map(Vec3::from).or(last.map(|it| it.0)).unwrap_or(declared);
    arrivals.extend(
        (!is_muted).then(|| (directions.to.position.map_or(start, Vec3::from), condition.clone())),
    );
    distance_from(start, directions)
}

/// How long a move takes that has its pace between its eases.
fn time_to_cover(
    load: &mut Load,
    clip: &ClipDraft<MoveClipKeys>,
    actor: &ActorAsset,
    gait: Option<&Gait>,
    distance: f64,
) -> Outcome<Time> {
    let own = gait.map(|gait| gait.on(actor.rig())).and_then(|gait| {
        Some(gait.pace()? * f64::from((gait.direction? * actor.placement().scale).length()))
    });
    match (clip.spec.pace.or(own), &clip.spec.animation) {
        _ if distance < 1e-3 => Ok(TURN),
        (Some(pace), _) => {
            let eases = clip.eases(load)?.as_secs_f64();
            Ok(Time::from_secs_f64((distance / pace + eases / 2.0).max(eases).min(1e9)))
        }
        (None, name) => {
            let cause =
                name.as_ref().map_or("this move has no gait to take a pace from".into(), |name| {
                    format!("{} neither travels nor steps, so it has no pace", quote(name))
                });
            let hint = "give the clip a `pace`, a `duration` or an `end`";
            Err(load.error(clip.path(), Problem::new(cause).with_hint(hint)))
        }
    }
}
