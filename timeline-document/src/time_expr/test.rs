use super::*;

struct Labels(&'static [&'static str]);

impl Names for Labels {
    type Meaning = &'static str;

    fn find(&self, name: &str) -> Option<&'static str> {
        self.0.iter().copied().find(|&label| label == name)
    }

    fn unknown(&self, name: &str) -> Problem {
        Problem::unknown("label", name, self.0)
    }
}

fn parse(spelling: &str, fps: &str) -> Result<TimeSum<&'static str>, Problem> {
    let labels = Labels(&["impact", "door", "door-open", "door-2", "first step", "2nd", "1.end"]);
    TimeExpr::new(spelling).parse(fps.parse().unwrap(), &labels)
}

#[test]
fn every_spelling_of_one_and_a_half_seconds_is_the_same_time() {
    let spellings = [
        "1.5",
        "1.5s",
        "1.5 S",
        "+1.5",
        "15e-1",
        "15E-1 s",
        "1500ms",
        "1.5e3 ms",
        "36f",
        "36 F",
        "36 frames",
        "00:00:01:12",
        "1+.5",
        "2 - 5e-1",
        "1s+12f",
        "2 + -0.5",
        "2 − 12f",
    ];
    for spelling in spellings {
        let sum = parse(spelling, "24").unwrap();
        assert_eq!((sum.offset, sum.terms), (Time::from_millis(1500), vec![]), "{spelling}");
    }
}

#[test]
fn drop_frame_timecode_skips_two_labels_a_minute() {
    let fps: FrameRate = "29.97".parse().unwrap();
    assert_eq!(parse("00:01:00;02", "29.97").unwrap().offset, fps.time_of(1800));
    assert_eq!(parse("00:10:00;00", "29.97").unwrap().offset, fps.time_of(17_982));
    assert_eq!(parse("00:10:00:00", "29.97").unwrap().offset, fps.time_of(18_000));
    assert!(parse("00:01:00;01", "29.97").is_err());
}

#[test]
fn longest_name_wins_where_a_name_contains_a_sign() {
    let terms = |spelling| parse(spelling, "30").map(|sum| (sum.terms, sum.offset)).unwrap();
    assert_eq!(terms("door-open-1"), (vec![("door-open", 1)], -Time::SECOND));
    assert_eq!(terms("door-2"), (vec![("door-2", 1)], Time::ZERO));
    assert_eq!(terms("door - 2"), (vec![("door", 1)], Time::from_secs(-2)));
    assert_eq!(terms("first step+30f"), (vec![("first step", 1)], Time::SECOND));
    assert_eq!(terms("1.end - 2nd"), (vec![("1.end", 1), ("2nd", -1)], Time::ZERO));
}

#[test]
fn bad_spelling_is_named_for_what_it_is() {
    let cases = [
        ("0,5", "`0,5` has a decimal comma"),
        ("impact + 0,5 s", "`impact + 0,5 s` has a decimal comma"),
        ("impcat + 2f", "unknown label `impcat`"),
        ("door-shut", "unknown label `shut`"),
        ("gate-open + 1", "unknown label `gate-open`"),
        ("impact +", "`impact +` is not a whole time"),
        ("2 min", "`2 min` is not a time"),
        ("1:30", "`1:30` is not a time"),
        (".inf", "`.inf` is not a finite number"),
        ("1e9", "`1e9` is out of range: times must be within ±10 years"),
    ];
    for (spelling, message) in cases {
        assert_eq!(parse(spelling, "30").unwrap_err().message(), message);
    }
}

#[test]
fn bare_seconds_are_the_same_time_as_with_their_unit() {
    let sevenths = (1..2000).map(|count| format!("{:.*}", count % 9, count as f64 / 7.0));
    let edges = ["99999999", "999999999", ".0000001", "0.000005", "5.", "007", ".", "1.2.3"];
    for bare in sevenths.chain(edges.map(String::from)) {
        assert_eq!(parse(&bare, "30").ok(), parse(&format!("{bare}s"), "30").ok(), "{bare}");
    }
}

#[test]
fn time_of_a_subtitle_file_is_hinted_as_seconds() {
    let cases = [
        ("00:00:01,500", "1.5"),
        ("00:00:01.500", "1.5"),
        ("1:30", "90"),
        ("01:00:00,000", "3600"),
    ];
    for (written, seconds) in cases {
        assert_eq!(super::clock_seconds(written).as_deref(), Some(seconds));
    }
    assert_eq!(super::clock_seconds("1,5"), None);
}
