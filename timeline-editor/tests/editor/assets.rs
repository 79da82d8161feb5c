//! The list of assets, and dragging from it.

use egui::pos2;
use egui_kittest::kittest::Queryable;

use crate::desk::Desk;

fn fetch(desk: &mut Desk, search: &str, asset: &str, to: egui::Pos2) {
    desk.enter("Search assets", search);
    desk.wait_until_shown(&format!("Asset {asset}"));
    // The fixtures are in the desk's project too, and are listed after its own files.
    let name = format!("Asset {asset}");
    let rows = desk.ui.query_all_by_label(&name);
    let from = rows.map(|it| it.rect().center()).min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    desk.drag_between(from, to);
}

#[test]
fn a_scene_is_cast_and_voiced_by_dragging_and_reads_as_if_typed() {
    let mut desk = Desk::with_assets("", &["character.glb", "voice/hail.en.wav", "chime.wav"]);
    let ground = desk.on_stage([1.0, 0.0, 2.0]);
    fetch(&mut desk, "character", "character.glb", ground);
    desk.enter("Rename actors.character", "ada");
    desk.enter("Playhead", "1");
    let ada = desk.on_stage([1.0, 1.2, 2.0]);
    fetch(&mut desk, "wave", "wave", ada);
    fetch(&mut desk, "hail.en", "hail.en.wav", ada);
    desk.enter("text", "Who goes there?");
    let lane = pos2(desk.x(5.0), desk.at("Track audio 2").y);
    fetch(&mut desk, "chime", "chime.wav", lane);
    let expected = "\
fps: 30

actors:
  ada: { model: character.glb, position: [1, 0, 2], animator: idle }

tracks:
  - type: animation
    actor: ada
    clips:
      - { animation: wave, start: 1, ease_in: 0.2, ease_out: 0.2 }
  - type: audio
    clips:
      - { id: hail, file: hail.en.wav, start: 1 }
      - { file: chime.wav, start: 5 }
  - type: lip_sync
    actor: ada
    clips:
      - { during: hail }
  - type: subtitle
    clips:
      - { during: hail, speaker: Ada, text: Who goes there? }
";
    assert_eq!(desk.text().replace('"', ""), expected);
}

#[test]
fn an_animation_from_another_file_is_declared() {
    let text = "actors:\n  ada: { model: character.glb, animator: idle }\n";
    let mut desk = Desk::with_assets(text, &["character.glb", "moves.glb"]);
    desk.click("Assets");
    let ada = desk.at("Actor ada");
    // Picking a model up reads it, after which its animations are found.
    let nowhere = desk.at("Search assets");
    fetch(&mut desk, "moves", "moves.glb", nowhere);
    fetch(&mut desk, "bow", "bow", ada);
    assert!(
        desk.text().contains("animations:\n  bow: { file: moves.glb, name: bow }\n"),
        "{}",
        desk.text()
    );
    assert!(desk.text().contains("- { animation: bow, start: 0,") && desk.shows("No problems"));
}

#[test]
fn a_line_that_runs_past_the_end_still_moves_the_mouth() {
    let text = "duration: 1\nactors:\n  ada: { model: character.glb, animator: idle }\n";
    let mut desk = Desk::with_assets(text, &["character.glb", "voice/hail.en.wav"]);
    desk.click("Assets");
    let ada = desk.at("Actor ada");
    fetch(&mut desk, "hail.en", "hail.en.wav", ada);
    assert!(desk.text().contains("type: lip_sync"), "{}", desk.text());
}

#[test]
fn a_file_of_one_motion_is_played_by_the_character_that_it_is_dropped_on() {
    let chain = |names: &[&str], offset: &str| {
        let joints = names.iter().map(|it| format!("JOINT {it} {{ OFFSET {offset} CHANNELS 0 "));
        format!(
            "{}End Site {{ OFFSET {offset} }} {}",
            String::from_iter(joints),
            "} ".repeat(names.len())
        )
    };
    let limbs = [
        chain(&["Spine", "Neck", "Head"], "0 0.2 0"),
        chain(&["LeftUpLeg", "LeftLeg", "LeftFoot"], "0.03 -0.3 0"),
        chain(&["RightUpLeg", "RightLeg", "RightFoot"], "-0.03 -0.3 0"),
    ];
    let capture = format!(
        "HIERARCHY\nROOT Hips {{ OFFSET 0 1.2 0 CHANNELS 1 Yrotation {} }}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n45\n",
        limbs.concat()
    );
    let text = "actors:\n  ada: { model: character.glb, animator: idle }\n";
    let mut desk = Desk::with_assets(text, &["character.glb"]);
    std::fs::write(desk.folder.path().join("twirl.bvh"), capture).unwrap();
    desk.click("Assets");
    let ada = desk.at("Actor ada");
    fetch(&mut desk, "twirl", "twirl.bvh", ada);
    let text = desk.text();
    assert!(text.contains("retarget: true") && text.contains("- { animation: twirl,"), "{text}");
    assert_eq!(desk.editor().session().view().declared("actors"), ["ada"]);
}
