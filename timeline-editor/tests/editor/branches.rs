//! Previewing a route and parameters.

use timeline_render::Caption;

use crate::desk::Desk;

const OFFER: &str = "\
fps: 10
parameters: { armed: false }
tracks:
  - type: subtitle
    clips:
      - { text: Thanks, start: 8, duration: 2, if: offer == take }
  - type: subtitle
    clips:
      - { text: Keep it, start: 8, duration: 2, if: offer == refuse and not armed }
  - type: signal
    markers:
      - { type: wait, name: offer, time: 2, choices: { take: 2, refuse: 6 }, default: take }
      - { type: jump, time: 5, to: 8 }
";

fn lines(desk: &Desk) -> Vec<String> {
    Caption::all(desk.editor().preview().stage()).into_iter().map(|it| it.text).collect()
}

#[test]
fn seeks_go_by_the_picked_choice_and_parameters_and_the_lanes_show_what_is_off() {
    let mut desk = Desk::new(OFFER);
    desk.click("Branches");
    desk.enter("Playhead", "9");
    assert_eq!(lines(&desk), ["Thanks"]);
    assert!(desk.shows("Clip Keep it, turned off") && !desk.shows("Clip Thanks, turned off"));

    desk.click("Take refuse at offer");
    for time in ["9", "1", "8.5"] {
        desk.enter("Playhead", time);
    }
    assert_eq!(lines(&desk), ["Keep it"]);
    assert!(desk.shows("Clip Thanks, turned off") && !desk.shows("Clip Keep it, turned off"));

    desk.click("Preview armed");
    assert!(lines(&desk).is_empty() && desk.shows("Clip Keep it, turned off"));
    assert_eq!(desk.text(), OFFER);
}

#[test]
fn a_choice_is_led_elsewhere_by_its_handle_and_one_that_plays_on_goes_with_its_wait() {
    let mut desk = Desk::new(OFFER);
    desk.drag("Marker offer", 1.0);
    desk.drag("Lead refuse", 1.0);
    assert!(desk.text().contains("time: 3, choices: { take: 3, refuse: 7 }"), "{}", desk.text());
}
