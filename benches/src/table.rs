//! Prints results as a Markdown table, each against its target.

use std::fmt;

/// What a figure has to be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
    /// It is given for comparison.
    None,
}

/// One measurement.
#[derive(Debug)]
pub struct Row<'a> {
    /// What was measured.
    pub work: &'a str,
    /// The engine's figure, and the one that it is set beside, if any.
    pub sides: (f64, Option<f64>),
    /// The unit of both.
    pub unit: &'a str,
    /// The ratio of the sides, the way round that the target has it.
    pub ratio: Option<f64>,
    /// For the ratio, or else for the engine's figure.
    pub target: Target,
}

/// The lines above the rows.
pub const HEAD: &str =
    "| work | ours | beside | ratio | target |\n| --- | ---: | ---: | ---: | --- |";

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, sides: (ours, beside), unit, ratio, target } = *self;
        let amount = |value: f64| format!("{value:.0$} {unit}", usize::from(value < 100.0));
        let (judged, suffix) = ratio.map_or((ours, format!(" {unit}")), |it| (it, String::new()));
        let verdict = |is_met| if is_met { "met" } else { "**missed**" };
        let target = match target {
            Target::AtLeast(least) => format!("≥ {least}{suffix}, {}", verdict(judged >= least)),
            Target::AtMost(most) => format!("≤ {most}{suffix}, {}", verdict(judged <= most)),
            Target::None => String::new(),
        };
        let beside = beside.map(amount).unwrap_or_default();
        let ratio = ratio.map(|ratio| format!("{ratio:.0$}", if ratio < 3.0 { 2 } else { 1 }));
        write!(
            f,
            "| {work} | {} | {beside} | {} | {target} |",
            amount(ours),
            ratio.unwrap_or_default()
        )
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn a_row_is_judged_by_its_ratio_or_else_by_its_own_figure() {
        let (sides, target) = ((500.0, Some(6950.0)), Target::AtLeast(14.0));
        let row = Row { work: "W1", sides, unit: "ns", ratio: Some(13.9), target };
        assert_eq!(row.to_string(), "| W1 | 500 ns | 6950 ns | 13.9 | ≥ 14, **missed** |");
        let row = Row { sides: (12.0, None), ratio: None, target: Target::AtMost(50.0), ..row };
        assert_eq!(row.to_string(), "| W1 | 12.0 ns |  |  | ≤ 50 ns, met |");
    }
}
