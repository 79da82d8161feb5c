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
