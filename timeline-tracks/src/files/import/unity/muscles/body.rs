//! Unity's model of a human body, in our space: facing +Z, with its left at +X, in a T-pose.
//!
//! A muscle's value of ±1 turns a joint to a limit. Here the limits are Unity's defaults.

use std::sync::LazyLock;

use glam::DVec3;

const X: DVec3 = DVec3::X;
const Y: DVec3 = DVec3::Y;
const Z: DVec3 = DVec3::Z;

/// The unit of a clip's `RootT` on this body, in metres.
pub(super) const HUMAN_SCALE: f64 = 1.066;

#[derive(Clone)]
pub(super) struct Muscle {
    /// The name of its curve.
    pub name: String,
    pub axis: DVec3,
    /// The degrees that −1 and 1 stand for, without their signs.
    pub limits: [f64; 2],
}

#[derive(Clone, Default)]
pub(super) struct Joint {
    /// Its humanoid role.
    pub name: String,
    pub parent: Option<usize>,
    /// In the T-pose, in metres.
    pub position: DVec3,
    /// That of the bone which begins here, in kilograms.
    pub mass: f64,
    /// The turn from the T-pose when its muscles are at zero: an axis scaled by degrees.
    pub neutral: DVec3,
    pub swings: Vec<Muscle>,
    pub twist: Option<Muscle>,
}

struct Builder {
    joints: Vec<Joint>,
    /// `Left` or `Right`, while limbs are added. They are described as on the left.
    side: &'static str,
}

impl Builder {
    fn mirrored(&self, axis: DVec3) -> DVec3 {
        if self.side == "Right" { axis * DVec3::new(1.0, -1.0, -1.0) } else { axis }
    }

    fn last(&mut self) -> &mut Joint {
        self.joints.last_mut().expect("the hips come first")
    }

    /// Adds a joint below the latest one whose name ends with `parent`, which may be empty.
    fn joint(&mut self, name: &str, parent: &str, position: [f64; 3], mass: f64) -> &mut Self {
        let name = format!("{}_{name}", self.side.to_lowercase()).trim_start_matches('_').into();
        let parent = self.joints.iter().rposition(|it| it.name.ends_with(parent));
        let [x, y, z] = position;
        let position = DVec3::new(if self.side == "Right" { -x } else { x }, y, z);
        self.joints.push(Joint { name, parent, position, mass, ..Joint::default() });
        self
    }

    fn neutral(&mut self, turn: DVec3) -> &mut Self {
        self.last().neutral = self.mirrored(turn);
        self
    }

    fn muscle(&self, name: &str, axis: DVec3, limits: [f64; 2]) -> Muscle {
        Muscle { name: format!("{}{name}", self.side), axis: self.mirrored(axis), limits }
    }

    fn swing(&mut self, name: &str, axis: DVec3, limits: [f64; 2]) -> &mut Self {
        let muscle = self.muscle(name, axis, limits);
        self.last().swings.push(muscle);
        self
    }

    fn twist(&mut self, name: &str, axis: DVec3, limit: f64) -> &mut Self {
        self.last().twist = Some(self.muscle(name, axis, [limit; 2]));
        self
    }

    fn trunk(&mut self, part: &str, [nod, tilt, turn]: [&str; 3], limit: f64) -> &mut Self {
        self.swing(&format!("{part} {nod}"), -X, [limit; 2])
            .swing(&format!("{part} {tilt}Left-Right"), Z, [limit; 2])
            .twist(&format!("{part} {turn} Left-Right"), -Y, limit)
    }

    fn arm(&mut self) {
        self.joint("shoulder", "upper_chest", [0.06, 1.44, -0.035], 0.5)
            .swing(" Shoulder Down-Up", Z, [15.0, 30.0])
            .swing(" Shoulder Front-Back", Y, [15.0; 2]);
        self.joint("upper_arm", "shoulder", [0.19, 1.435, -0.06], 2.0)
            .neutral(DVec3::new(0.0, -28.8, -39.1))
            .swing(" Arm Down-Up", Z, [60.0, 100.0])
            .swing(" Arm Front-Back", Y, [100.0; 2])
            .twist(" Arm Twist In-Out", -X, 90.0);
        self.joint("lower_arm", "upper_arm", [0.46, 1.435, -0.06], 1.5)
            .neutral(-80.0 * Y)
            .swing(" Forearm Stretch", Y, [80.0; 2])
            .twist(" Forearm Twist In-Out", -X, 90.0);
        self.joint("hand", "lower_arm", [0.74, 1.435, -0.06], 0.5)
            .swing(" Hand Down-Up", Z, [80.0; 2])
            .swing(" Hand In-Out", Y, [40.0; 2]);
        // Each with its place across the hand, its neutral spread, and the limit of its spread.
        let fingers = [
            ("Middle", -0.06, -4.0_f64, 7.5),
            ("Index", -0.03, -9.0, 20.0),
            ("Ring", -0.085, 4.0, 7.5),
            ("Little", -0.11, 9.0, 20.0),
        ];
        for (finger, z, spread, limit) in fingers {
            let joints = [0.86, 0.9, 0.935, 0.965].map(|x| [x, 1.435, z]);
            let neutral = [DVec3::new(0.0, spread, -33.0), -36.0 * Z];
            let spread = (spread.signum() * Y, limit);
            self.finger(finger, joints, neutral, spread, (Z, [[50.0; 2], [45.0; 2]]));
        }
        let joints = [0.0, 1.0, 2.0, 3.0].map(|it| {
            (DVec3::new(0.775, 1.415, -0.03) + DVec3::new(0.033, -0.019, 0.019) * it).to_array()
        });
        let (spread, stretch) = (DVec3::new(-0.5, 0.0, 0.866), DVec3::new(-0.433, -0.866, -0.25));
        let neutral = [DVec3::new(-18.0, -20.0, -4.0), -23.0 * stretch];
        self.finger("Thumb", joints, neutral, (spread, 25.0), (stretch, [[20.0; 2], [40.0, 35.0]]));
    }

    /// `neutral` and the limits of `stretch` are for the first joint, and then for the other two.
    fn finger(
        &mut self,
        finger: &str,
        positions: [[f64; 3]; 4],
        neutral: [DVec3; 2],
        spread: (DVec3, f64),
        stretch: (DVec3, [[f64; 2]; 2]),
    ) {
        for (place, number) in (0..3).zip(1..) {
            let (name, later) = (format!("{}_{number}", finger.to_lowercase()), place.min(1));
            self.joint(&name, if place == 0 { "hand" } else { "" }, positions[place], 0.0)
                .neutral(neutral[later])
                .swing(&format!("Hand.{finger}.{number} Stretched"), stretch.0, stretch.1[later]);
            if place == 0 {
                self.swing(&format!("Hand.{finger}.Spread"), spread.0, [spread.1; 2]);
            }
        }
        self.joint(END, "", positions[3], 0.0);
    }

    fn leg(&mut self) {
        self.joint("upper_leg", "hips", [0.09, 0.93, 0.0], 10.0)
            .neutral(-30.0 * X)
            .swing(" Upper Leg Front-Back", X, [90.0, 50.0])
            .swing(" Upper Leg In-Out", Z, [60.0; 2])
            .twist(" Upper Leg Twist In-Out", Y, 60.0);
        self.joint("lower_leg", "", [0.09, 0.525, -0.005], 4.0)
            .neutral(80.0 * X)
            .swing(" Lower Leg Stretch", -X, [80.0; 2])
            .twist(" Lower Leg Twist In-Out", Y, 90.0);
        self.joint("foot", "", [0.09, 0.105, -0.025], 0.8)
            .swing(" Foot Up-Down", X, [50.0; 2])
            .swing(" Foot Twist In-Out", Z, [30.0; 2]);
        self.joint("toes", "", [0.09, 0.0, 0.1], 0.2).swing(" Toes Up-Down", X, [50.0; 2]);
        self.joint(END, "", [0.09, 0.0, 0.2], 0.0);
    }
}

/// How the name ends of a joint that only marks the tip of its parent's bone.
pub(super) const END: &str = "end";

/// The joints in depth-first order, so that each one's bone leads to the next, unless it is an end.
pub(super) static JOINTS: LazyLock<Vec<Joint>> = LazyLock::new(joints);

fn joints() -> Vec<Joint> {
    let (back, neck) = (["Front-Back", "", "Twist"], ["Nod Down-Up", "Tilt ", "Turn"]);
    let mut body = Builder { joints: Vec::new(), side: "" };
    body.joint("hips", "", [0.0, 1.0, 0.0], 12.0);
    body.joint("spine", "", [0.0, 1.095, -0.01], 2.5).trunk("Spine", back, 40.0);
    body.joint("chest", "", [0.0, 1.21, -0.025], 12.0).trunk("Chest", back, 40.0);
    body.joint("upper_chest", "", [0.0, 1.345, -0.04], 12.0).trunk("UpperChest", back, 20.0);
    body.joint("neck", "", [0.0, 1.495, -0.03], 1.0).trunk("Neck", neck, 40.0);
    body.joint("head", "", [0.0, 1.6, 0.0], 4.0).trunk("Head", neck, 40.0);
    body.joint(END, "", [0.0, 1.78, 0.0], 0.0);
    for limb in [Builder::arm, Builder::leg] {
        for side in ["Left", "Right"] {
            body.side = side;
            limb(&mut body);
        }
    }
    body.joints
}
