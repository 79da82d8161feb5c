//! Times as messages give them.

use timeline_core::Time;

/// A time and its unit, such as `1.25 s`. It is rounded to the millisecond, unless that would make it 0.
pub fn seconds(time: Time) -> String {
    let [text] = seconds_apart([time]);
    text
}

/// The same for times that one message compares. They get more decimals if two that differ would read alike.
pub fn seconds_apart<const N: usize>(times: [Time; N]) -> [String; N] {
    let spell = |time: Time, decimals: usize| {
        let digits = format!("{:.decimals$}", time.abs().as_secs_f64());
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        format!("{}{digits} s", if time < Time::ZERO && digits != "0" { "-" } else { "" })
    };
    let tells_apart = |&decimals: &usize| {
        times.iter().all(|&time| {
            let mut others = times.into_iter().chain([Time::ZERO]).filter(|&it| it != time);
            others.all(|other| spell(other, decimals) != spell(time, decimals))
        })
    };
    let decimals = (3..9).find(tells_apart).unwrap_or(9);
    times.map(|time| spell(time, decimals))
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn a_time_has_three_decimals_unless_it_needs_more_to_differ() {
        let at = Time::from_secs_f64;
        assert_eq!(
            [0.0, 10.0, 1.0 / 3.0, -2.5, -0.000_042_1].map(at).map(seconds),
            ["0 s", "10 s", "0.333 s", "-2.5 s", "-0.00004 s"]
        );
        assert_eq!(seconds_apart([4.000_21, 4.0, 4.0].map(at)), ["4.0002 s", "4 s", "4 s"]);
    }
}
