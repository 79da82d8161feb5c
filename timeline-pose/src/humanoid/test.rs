use std::sync::Arc;

use super::*;
use crate::{RigBuilder, Transform};

/// A rig from chains of names. A chain starts at a node already made, and `{L}`, `{l}`, `{Left}`
/// or `{left}` in it makes it once for each side.
fn builder(chains: &[&str]) -> RigBuilder {
    let (mut rig, mut names) = (Rig::builder(), Vec::new());
    for (chain, side) in chains.iter().flat_map(|chain| [(chain, "Left"), (chain, "Right")]) {
        let chain = (chain.replace("{Left}", side).replace("{L}", &side[..1]))
            .replace("{left}", &side.to_lowercase())
            .replace("{l}", &side[..1].to_lowercase());
        let mut parent = None;
        for name in chain.split(" > ") {
            parent = names.iter().position(|known| known == name).or_else(|| {
                names.push(name.to_owned());
                Some(rig.node(name, parent, Transform::IDENTITY))
            });
        }
    }
    rig
}

fn rig(chains: &[&str]) -> Arc<Rig> {
    builder(chains).build().unwrap()
}

/// The names of the trunk's nodes and of the right side's, with `-` for an unfilled role.
fn summary(rig: &Rig) -> String {
    let humanoid = Humanoid::of(rig).unwrap();
    let roles = "hips spine chest upper_chest neck head right_shoulder right_upper_arm \
        right_lower_arm right_hand right_upper_leg right_lower_leg right_foot right_toes";
    let name = |role: &str| {
        humanoid.node(role.parse().unwrap()).map_or("-", |node| rig.nodes()[node].name())
    };
    roles.split(' ').map(name).collect::<Vec<_>>().join(",")
}

#[test]
fn mixamo_names_are_read_past_their_prefix() {
    let rig = rig(&[
        "Armature > m:Hips > m:Spine > m:Spine1 > m:Spine2 > m:Neck > m:Head > m:HeadTop_End",
        "m:Spine2 > m:{Left}Shoulder > m:{Left}Arm > m:{Left}ForeArm > m:{Left}Hand",
        "m:{Left}Hand > m:{Left}HandPinky1 > m:{Left}HandPinky2 > m:{Left}HandPinky3",
        "m:Hips > m:{Left}UpLeg > m:{Left}Leg > m:{Left}Foot > m:{Left}ToeBase > m:{Left}Toe_End",
    ]);
    assert_eq!(
        summary(&rig),
        "m:Hips,m:Spine,m:Spine1,m:Spine2,m:Neck,m:Head,m:RightShoulder,m:RightArm,\
         m:RightForeArm,m:RightHand,m:RightUpLeg,m:RightLeg,m:RightFoot,m:RightToeBase"
    );
    assert_eq!(rig.find_node_or_role("left_little_2"), rig.find_node("m:LeftHandPinky2"));
    assert_eq!(rig.find_node_or_role("root"), rig.find_node("Armature"));
}

#[test]
fn the_skeleton_that_moves_the_skin_wins_over_a_shallower_control_rig() {
    let mut rig = builder(&[
        "c:Hips > c:Spine > c:Neck > c:Head",
        "c:Spine > c:{Left}Arm > c:{Left}ForeArm > c:{Left}Hand",
        "c:Hips > c:{Left}UpLeg > c:{Left}Leg > c:{Left}Foot",
        "Scene > Armature > Hips > Spine > Neck > Head",
        "Spine > {Left}Arm > {Left}ForeArm > {Left}Hand",
        "Hips > {Left}UpLeg > {Left}Leg > {Left}Foot",
    ]);
    // The control rig has 16 nodes. No vertex is bound to the three after those, which end in the hips.
    for node in 19..34 {
        rig.bind(node, Transform::IDENTITY);
    }
    assert_eq!(
        summary(&rig.build().unwrap()),
        "Hips,Spine,-,-,Neck,Head,-,RightArm,RightForeArm,RightHand,RightUpLeg,RightLeg,RightFoot,-"
    );
}

#[test]
fn unreal_twist_and_ik_bones_have_no_role() {
    let rig = rig(&[
        "root > ik_foot_root > ik_foot_{l}",
        "root > pelvis > spine_01 > spine_02 > spine_03 > spine_04 > spine_05 > neck_01 > neck_02 > head",
        "spine_05 > clavicle_{l} > upperarm_{l} > lowerarm_{l} > lowerarm_twist_01_{l}",
        "lowerarm_{l} > hand_{l} > index_metacarpal_{l} > index_01_{l}",
        "pelvis > thigh_{l} > calf_{l} > foot_{l} > ball_{l}",
    ]);
    assert_eq!(
        summary(&rig),
        "pelvis,spine_01,spine_03,spine_05,neck_01,head,clavicle_r,upperarm_r,lowerarm_r,hand_r,\
         thigh_r,calf_r,foot_r,ball_r"
    );
    assert_eq!(rig.find_node_or_role("left_index_1"), rig.find_node("index_01_l"));
}

#[test]
fn a_biped_may_hang_legs_from_the_spine_and_arms_from_the_neck() {
    let rig = rig(&[
        "B > B Pelvis > B Spine > B Spine1 > B Neck > B Head",
        "B Neck > B {L} Clavicle > B {L} UpperArm > B {L} Forearm > B {L} Hand",
        "B Spine > B {L} Thigh > B {L} Calf > B {L} Foot > B {L} Toe0",
    ]);
    assert_eq!(
        summary(&rig),
        "B Pelvis,B Spine,B Spine1,-,B Neck,B Head,B R Clavicle,B R UpperArm,B R Forearm,B R Hand,\
         B R Thigh,B R Calf,B R Foot,B R Toe0"
    );
}

#[test]
fn rigify_calls_its_whole_column_spine() {
    let rig = rig(&[
        "spine > spine.001 > spine.002 > spine.003 > spine.004 > spine.005 > spine.006",
        "spine.003 > shoulder.{L} > upper_arm.{L} > upper_arm.{L}.001 > forearm.{L} > hand.{L}",
        "spine > pelvis.{L}",
        "spine > thigh.{L} > shin.{L} > foot.{L} > toe.{L}",
    ]);
    assert_eq!(
        summary(&rig),
        "spine,spine.001,spine.002,spine.003,spine.004,spine.006,shoulder.R,upper_arm.R,forearm.R,\
         hand.R,thigh.R,shin.R,foot.R,toe.R"
    );
}

#[test]
fn bones_may_be_named_for_the_joints_they_start_at() {
    let rig = rig(&[
        "pelvis > spine1 > neck > head",
        "spine1 > {left}_collar > {left}_shoulder > {left}_elbow > {left}_wrist > {left}_hand",
        "pelvis > {left}_hip > {left}_knee > {left}_ankle > {left}_foot",
    ]);
    assert_eq!(
        summary(&rig),
        "pelvis,spine1,-,-,neck,head,right_collar,right_shoulder,right_elbow,right_wrist,\
         right_hip,right_knee,right_ankle,right_foot"
    );
}

#[test]
fn a_side_may_be_one_letter_joined_to_the_name() {
    let rig = rig(&[
        "hip > abdomen > chest > neck > head",
        "chest > {l}Collar > {l}ShldrBend > {l}ShldrTwist > {l}ForearmBend > {l}Hand",
        "hip > pelvis > {l}femur > {l}tibia > {l}foot > {l}toes",
    ]);
    assert_eq!(
        summary(&rig),
        "hip,abdomen,chest,-,neck,head,rCollar,rShldrBend,rForearmBend,rHand,rfemur,rtibia,rfoot,rtoes"
    );
}

#[test]
fn numbered_joints_are_told_apart_by_their_order() {
    let rig = rig(&[
        "torso_1 > torso_2 > neck_1 > neck_2",
        "torso_2 > arm_{L}_4 > arm_{L}_3 > arm_{L}_2",
        "torso_1 > leg_{L}_1 > leg_{L}_2 > leg_{L}_3 > leg_{L}_5",
    ]);
    assert_eq!(
        summary(&rig),
        "torso_1,torso_2,-,-,neck_1,neck_2,-,arm_R_4,arm_R_3,arm_R_2,leg_R_1,leg_R_2,leg_R_3,leg_R_5"
    );
}

#[test]
fn given_roles_win_and_guide_the_guesses() {
    let mut rig = builder(&["a > b > c > d > head", "a > e > f", "a > g", "c > h", "c > i"]);
    rig.role("left_upper_leg", "e").role("RightUpperLeg", "g").role("head", "d").role("neck", "");
    rig.role("left_upper_arm", "h").role("right upper arm", "i");
    assert_eq!(summary(&rig.build().unwrap()), "a,b,c,-,-,d,-,i,-,-,g,-,-,-");
}

#[test]
fn a_door_has_no_roles() {
    assert_eq!(Humanoid::of(&rig(&["frame > hinge > handle"])).unwrap().iter().count(), 0);
}

#[test]
fn wrong_overrides_are_errors() {
    let error = |roles: &[(&str, &str)]| {
        let mut rig = builder(&["a > b"]);
        for &(role, node) in roles {
            rig.role(role, node);
        }
        Humanoid::of(&rig.build().unwrap()).unwrap_err()
    };
    assert!(matches!(error(&[("tail", "a")]), RoleError::UnknownRole { .. }));
    assert!(matches!(error(&[("head", "z")]), RoleError::UnknownNode { .. }));
    assert!(matches!(error(&[("head", "a"), ("neck", "a")]), RoleError::TwoRoles { .. }));
}

#[test]
fn every_role_parses_from_its_own_name() {
    assert_eq!(Role::all().count(), 7 + 2 * (8 + 15));
    assert!(Role::all().all(|role| role.to_string().parse() == Ok(role)));
}
