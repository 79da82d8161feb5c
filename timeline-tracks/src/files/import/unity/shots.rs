//! Which of a scene's cameras is live, where a timeline's shot does not name just one.

use std::ops::Range;

use super::actors::ActorKey;
use super::asset::Data;
use super::cameras::{field, virtual_camera};
use super::scene::{Id, Scene};
use super::survey::{Spans, Survey};
use super::{Import, class};
use crate::document::Value;
use crate::files::import::draft::{Fields, number};
use crate::files::import::grid::Grid;

/// The most shots that one looping sequencer is followed for.
const MAX_SHOTS: usize = 1000;

/// The script of a camera that has no lens of its own, and chooses among the cameras below it.
pub(super) fn manager(scene: &Scene, object: Id) -> Option<Id> {
    let is_manager = |&script: &Id| {
        let has = |name| !field(scene.fields(script), name).is_null();
        has("Priority") && has("StandbyUpdate") && !has("Lens")
    };
    scene.hierarchy.components(object, class::SCRIPT).find(is_manager)
}

fn cinemachine_script(scene: &Scene, object: Id) -> Option<Id> {
    virtual_camera(scene, object).or(manager(scene, object))
}

fn priority(fields: &Value) -> i64 {
    fields.get("Priority").map_or(fields.whole("m_Priority"), |it| {
        it.whole("m_Value") * i64::from(it.is_on("Enabled"))
    })
}

/// For one of Unity's own cameras that fills the screen: its depth, of which the greatest is drawn last,
/// and whether it is the main one.
fn whole_view(scene: &Scene, object: Id) -> Option<(i64, bool)> {
    let own = scene.fields(scene.enabled(object, class::CAMERA).next()?);
    let is_main = scene.fields(object).text("m_TagString") == "MainCamera";
    let area = own.field("m_NormalizedViewPortRect");
    let is_inset =
        ["width", "height"].iter().any(|side| area.number(side).is_some_and(|it| it < 1.0));
    // These clear flags, and this type in the universal pipeline, draw over another camera's picture.
    let mut scripts = scene.hierarchy.components(object, class::SCRIPT);
    let is_overlay =
        own.whole("m_ClearFlags") > 2 || scripts.any(|it| scene.fields(it).is_on("m_CameraType"));
    let is_seen = own.field("m_TargetTexture").id() == 0 && !own.is_on("m_TargetDisplay");
    let depth = (own.number("m_Depth").unwrap_or(0.0) * 1000.0) as i64;
    (is_seen && (is_main || !(is_inset || is_overlay))).then_some((depth, is_main))
}

/// A sequencer's instructions, each with the camera below it that it shows. Version 2 calls a
/// sequencer a blend list.
fn instructions(scene: &Scene, object: Id) -> Vec<(Id, &Value)> {
    let Some(script) = manager(scene, object) else { return Vec::new() };
    let listed = field(scene.fields(script), "Instructions").as_list().unwrap_or_default();
    let timed = listed.iter().filter(|it| !field(it, "Hold").is_null());
    let shown = timed.filter_map(|it| {
        let camera = scene.game_object(script, it.reference(&["m_VirtualCamera", "Camera"])?)?;
        scene.hierarchy.lineage(camera).skip(1).any(|it| it == object).then_some((camera, it))
    });
    shown.collect()
}

/// The curve of one of Cinemachine's styles of blend, unless that is the default.
fn curve_of(blend: &Value) -> Option<Value> {
    let [leaving, arriving] = match field(blend, "Style").spelling()? {
        "2" => [1.4, 0.0],
        "3" => [0.0, 1.4],
        "4" => [0.0, 3.0],
        "5" => [3.0, 0.0],
        "6" => return Some("linear".into()),
        _ => return None,
    };
    let thirds = [1.0, leaving, 2.0, 3.0 - arriving];
    Some(thirds.map(|it: f64| number((it / 3.0 * 1e6).round() / 1e6)).into_iter().collect())
}

impl Import {
    /// The camera with a lens that shows first when this object is live.
    pub(super) fn first_camera(&mut self, mut object: Id) -> Id {
        let scene = &self.scene;
        while manager(scene, object).is_some() {
            let ranked = scene.hierarchy.children(object).iter().rev().filter_map(|&child| {
                let script = cinemachine_script(scene, child)?;
                Some((child, (scene.is_active(child), priority(scene.fields(script)))))
            });
            object = match (instructions(scene, object).first(), ranked.max_by_key(|it| it.1)) {
                (Some(&(first, _)), _) => first,
                (None, Some((child, _))) => {
                    let note = "it chose among its cameras as it ran, and now keeps to one";
                    self.notes.add("camera", scene.name(object), note);
                    child
                }
                (None, None) => break,
            };
        }
        object
    }

    /// Adds the actor for the camera that shows first when this object is live.
    fn camera_actor(&mut self, object: Id) -> String {
        let camera = self.first_camera(object);
        let name = self.actors.name(ActorKey::Bound(camera), self.scene.name(camera), &self.scene);
        self.actors.all[&name].camera.get_or_insert_default();
        name
    }

    /// Makes a clip of a sequencer into one for each of its shots, and leaves any other clip alone.
    /// No shot begins in the last `blend_out` seconds. `starts` are those of the track's clips.
    pub(super) fn sequenced(
        &mut self,
        (mut clip, object): (Fields, Id),
        (span, blend_out): (Range<f64>, f64),
        (grid, starts): (Grid, &[f64]),
    ) -> Vec<Fields> {
        let scene = &self.scene;
        let is_on = |script| field(scene.fields(script), "Loop").as_bool() == Some(true);
        let (loops, listed) =
            (manager(scene, object).is_some_and(is_on), instructions(scene, object));
        let count = if loops { listed.len().max(MAX_SHOTS) } else { listed.len() };
        let (mut shots, mut start) = (Vec::<(Id, Range<f64>, Option<Value>)>::new(), span.start);
        for &(camera, step) in listed.iter().cycle().take(count) {
            let seconds = |of, name| field(of, name).as_f64().unwrap_or(0.0).max(0.0);
            let blend = field(step, "Blend");
            let is_cut = field(blend, "Style").spelling() == Some("0");
            // Only a loop has a shot before its first.
            let has_blend = !is_cut && (loops || !shots.is_empty());
            let arrived = start + if has_blend { seconds(blend, "Time") } else { 0.0 };
            match shots.last_mut() {
                Some(_) if start >= span.end - blend_out - 1e-6 => break,
                Some(last) if last.0 == camera => {}
                last => {
                    let curve = curve_of(blend).filter(|_| last.is_some() && has_blend);
                    last.into_iter().for_each(|last| last.1.end = arrived.min(span.end));
                    shots.push((camera, start..span.end, curve));
                }
            }
            start = arrived + seconds(step, "Hold");
        }
        shots.retain(|shot| !shot.1.is_empty());
        if listed.len() < 2 || shots.is_empty() {
            return vec![clip];
        }
        let mut starts = [starts, &Vec::from_iter(shots.iter().map(|it| it.1.start))].concat();
        starts.sort_by(f64::total_cmp);
        let (ease_in, ease_out) = (clip.remove("ease_in"), clip.remove("ease_out"));
        let last = shots.len() - 1;
        let written = shots.into_iter().enumerate().map(|(place, (camera, span, curve))| {
            let mut shot = Fields::default().with("actor", &*self.camera_actor(camera));
            grid.set_range(&mut shot, &span, &starts);
            let curve = curve.map(|curve| Fields::default().with("curve", curve).into());
            shot.with_some("ease_in", if place == 0 { ease_in.clone() } else { curve })
                .with_some("ease_out", ease_out.clone().filter(|_| place == last))
        });
        written.collect()
    }

    /// A track for what the scene shows where no shot does: the active virtual camera with the
    /// highest priority, or else its own camera.
    pub(super) fn scene_cameras(
        &mut self,
        survey: &Survey,
        grid: Grid,
        length: f64,
    ) -> Option<Fields> {
        let (scene, whole) = (&self.scene, Spans::over(0.0..length));
        if length <= 0.0
            || survey.shots.0.first().is_some_and(|it| it.start <= 1e-6 && it.end >= length - 1e-6)
        {
            return None;
        }
        let rank = |object: Id| {
            let is_inner = scene
                .hierarchy
                .lineage(object)
                .skip(1)
                .any(|it| cinemachine_script(scene, it).is_some());
            let Some(script) = cinemachine_script(scene, object) else {
                // Of equal depths, one that the timeline turns on is the one meant.
                let is_timed =
                    scene.hierarchy.lineage(object).any(|it| survey.active.contains_key(&it));
                return whole_view(scene, object)
                    .map(|(depth, is_main)| (false, depth, is_timed, is_main));
            };
            let own = scene.fields(script);
            (!is_inner && own.text("m_Enabled") != "0").then_some((
                true,
                priority(own),
                false,
                false,
            ))
        };
        let mut candidates = Vec::new();
        for (object, rank) in
            scene.of_class(class::GAME_OBJECT).filter_map(|it| Some((it, rank(it)?)))
        {
            let spans =
                scene.hierarchy.lineage(object).fold(whole.clone(), |spans, it| {
                    match survey.active.get(&it) {
                        Some(own) => spans.within(own),
                        None if scene.is_active(it) => spans,
                        None => Spans::default(),
                    }
                });
            candidates.extend(spans.0.into_iter().map(|span| (rank, span, object)));
        }
        let mut edges: Vec<f64> =
            candidates.iter().flat_map(|(_, span, _)| [span.start, span.end]).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup_by(|a, b| *a - *b < 1e-6);
        let mut shots: Vec<(Id, Range<f64>)> = Vec::new();
        for pair in edges.windows(2) {
            // Of equals, the one that was turned on last wins.
            let live = candidates
                .iter()
                .filter(|candidate| candidate.1.contains(&pair[0].midpoint(pair[1])));
            let Some(&(.., object)) =
                live.max_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)))
            else {
                continue;
            };
            match shots.last_mut().filter(|last| last.0 == object && last.1.end == pair[0]) {
                Some(last) => last.1.end = pair[1],
                None => shots.push((object, pair[0]..pair[1])),
            }
        }
        if shots.len() > 1 {
            self.notes.add(
                "track",
                "scene cameras",
                "it cuts where Cinemachine's brain would blend",
            );
        }
        let starts: Vec<f64> = shots.iter().map(|(_, span)| span.start).collect();
        let clips = shots.into_iter().flat_map(|(object, span)| {
            let mut clip = Fields::default().with("actor", &*self.camera_actor(object));
            grid.set_range(&mut clip, &span, &starts);
            self.sequenced((clip, object), (span, 0.0), (grid, &starts))
        });
        let track = Fields::default().with("type", "camera").with("name", "scene cameras");
        Some(track.with_list("clips", clips.collect())).filter(|track| track.has("clips"))
    }
}
