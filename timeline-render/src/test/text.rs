use super::*;

fn set(lettering: &mut Lettering, text: &str, width: usize) -> Image {
    lettering.text(text, TextBox { plate: [0; 4], ..TextBox::new(20.0, [width, 200]) }).clone()
}

#[test]
fn hebrew_runs_from_the_right() {
    let mut lettering = Lettering::new();
    // A left-to-right override lays the letters down in the order that they are written.
    let read = set(&mut lettering, "שלום", 200);
    assert!(read == set(&mut lettering, "\u{202d}םולש\u{202c}", 200));
    assert!(read != set(&mut lettering, "\u{202d}שלום\u{202c}", 200));
}

#[test]
fn a_line_runs_the_way_of_its_text_and_not_of_its_speaker() {
    let line = Caption { speaker: Some("Al".into()), text: "מה?".into() }.directed();
    let mut lettering = Lettering::new();
    assert!(set(&mut lettering, &line, 200) == set(&mut lettering, "\u{202d}?המ :Al\u{202c}", 200));
}

#[test]
fn arabic_letters_join() {
    let mut lettering = Lettering::new();
    // Three of one letter take its initial, medial and final forms, which Unicode also has as characters.
    let joined = set(&mut lettering, "ببب", 200);
    assert!(joined == set(&mut lettering, "\u{fe91}\u{fe92}\u{fe90}", 200));
    assert!(joined != set(&mut lettering, "\u{fe8f}\u{fe8f}\u{fe8f}", 200));
    assert_eq!(lettering.missing().count(), 0);
}

#[test]
fn lines_wrap_at_spaces_or_inside_a_long_word_and_stop_at_the_room() {
    let lines = |text: &str| set(&mut Lettering::new(), text, 100).size()[1] / 29;
    assert_eq!(
        [" ", "to be", "to be or not", "a\n\n b", "notwithstanding", &"word ".repeat(5000)]
            .map(lines),
        [0, 1, 2, 2, 3, 6]
    );
}

#[test]
fn a_character_that_no_font_has_is_reported() {
    let mut lettering = Lettering::new();
    set(&mut lettering, "fine \u{50000}\u{1b}", 300);
    assert_eq!(lettering.missing().collect::<Vec<_>>(), ['\u{50000}']);
}

#[test]
fn a_given_font_comes_first_whatever_its_weight() {
    let mut bold = Lettering::with_font(dejavu::serif::bold().to_vec()).unwrap();
    assert!(set(&mut bold, "Hello", 200) != set(&mut Lettering::new(), "Hello", 200));
    // The serif face has no Hebrew.
    assert!(extent(&set(&mut bold, "שלום", 200)).is_some() && bold.missing().count() == 0);
    assert_eq!(Lettering::with_font(b"not a font".to_vec()).err(), Some(FontError));
}
