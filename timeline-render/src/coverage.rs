//! Questions about what a camera sees, answered without shading.

use fearless_simd::{Level, dispatch};
use glam::Vec3;
use timeline_tracks::scene::ActorId;

use crate::draw::{Faces, Scene, TILE_HEIGHT, TILE_WIDTH, Visibility};
use crate::{Bounds, Picture, Viewpoint, object::Object};

/// Which actor is nearest at the centre of each pixel. Glass hides nothing.
#[derive(Clone, Debug)]
pub struct Coverage {
    size: [usize; 2],
    hits: Vec<Option<Hit>>,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    actor: ActorId,
    distance: f32,
    is_back: bool,
}

impl Coverage {
    fn new(objects: &[Object], view: &Viewpoint, size: [usize; 2], faces: Faces) -> Self {
        let scene = Scene::new(objects, view, size, faces);
        let ([width, height], mut visibility) = (size, Visibility::<1>::default());
        let mut hits = vec![None; width * height];
        for (band, hits) in hits.chunks_mut((width * TILE_HEIGHT).max(1)).enumerate() {
            for (column, mut bin) in scene.bins(band).into_iter().enumerate() {
                bin.triangles.retain(|triangle| triangle.object.paint.is_mostly_solid());
                visibility.clear(&bin.window, bin.closeness);
                dispatch!(Level::new(), simd => {
                    for (id, triangle) in (0..).zip(&bin.triangles) {
                        visibility.add(simd, triangle, &bin.window, id);
                    }
                });
                for (y, row) in hits.chunks_mut(width).enumerate() {
                    for (x, hit) in
                        row[column * TILE_WIDTH..].iter_mut().take(TILE_WIDTH).enumerate()
                    {
                        *hit = visibility.at(x, y).map(|(id, closeness)| Hit {
                            actor: bin.triangles[id].object.actor,
                            distance: closeness.recip(),
                            is_back: bin.triangles[id].is_back,
                        });
                    }
                }
            }
        }
        Self { size, hits }
    }

    /// The actor at a pixel, counted from the top left, and how far ahead of the camera it is there.
    pub fn at(&self, x: usize, y: usize) -> Option<(ActorId, f32)> {
        let hit = (*self.hits.get(y * self.size[0] + x).filter(|_| x < self.size[0])?)?;
        Some((hit.actor, hit.distance))
    }

    /// The share of the picture that an actor fills, from 0 to 1.
    pub fn share_of(&self, actor: ActorId) -> f32 {
        self.share(|hit| hit.actor == actor)
    }

    fn share(&self, counts: impl Fn(&Hit) -> bool) -> f32 {
        self.hits.iter().flatten().filter(|hit| counts(hit)).count() as f32
            / self.hits.len().max(1) as f32
    }
}

impl Picture {
    /// Which actor covers each pixel of an image of this size.
    pub fn coverage(&self, size: [usize; 2]) -> Coverage {
        Coverage::new(&self.objects, &self.viewpoint, size, Faces::Shown)
    }

    /// The actor that a point is inside: the one whose back faces lie in more than two thirds of all
    /// directions. A mesh need not be closed, and a room whose walls face inward holds nothing.
    pub fn enclosing(&self, point: Vec3) -> Option<ActorId> {
        let actors = self.objects.chunk_by(|a, b| a.actor == b.actor);
        let mut around =
            actors.filter(|own| own.iter().map(|it| it.bounds).collect::<Bounds>().contains(point));
        let found = around.find(|own| {
            let backs = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|direction| {
                let ahead = Viewpoint::looking_at(Vec3::ZERO, direction, 90.0);
                let view = Viewpoint { position: point, near: self.unit * 1e-5, ..ahead };
                Coverage::new(own, &view, [16, 16], Faces::Both).share(|hit| hit.is_back)
            });
            backs.sum::<f32>() / 6.0 > 2.0 / 3.0
        });
        found.map(|own| own[0].actor)
    }
}
