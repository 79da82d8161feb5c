//! Decimal text read without passing through a float.

use super::TimeError;

/// Digits past this bound are dropped, which leaves room to multiply by the flicks in a second.
const MANTISSA_BOUND: i128 = 10_i128.pow(26);

/// `mantissa × 10^exponent`.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    mantissa: i128,
    exponent: i64,
}

impl Decimal {
    pub(super) fn parse(text: &str) -> Result<Self, TimeError> {
        Self::read(text.trim()).ok_or_else(|| TimeError::NotANumber(text.to_owned()))
    }

    fn read(text: &str) -> Option<Self> {
        let (digits, mut exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, i64::from(exponent.parse::<i32>().ok()?)),
            None => (text, 0),
        };
        let sign = if digits.starts_with('-') { -1 } else { 1 };
        let digits = digits.strip_prefix(['-', '+']).unwrap_or(digits);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        exponent -= fraction.len() as i64;
        let mut mantissa = 0;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = i128::from(digit.to_digit(10)?);
            if mantissa < MANTISSA_BOUND {
                mantissa = mantissa * 10 + digit;
            } else {
                exponent += 1;
            }
        }
        Some(Self { mantissa: sign * mantissa, exponent: if mantissa == 0 { 0 } else { exponent } })
    }

    /// The nearest whole number to `self × factor`, or `None` when it overflows.
    pub(super) fn times(self, factor: i64) -> Option<i128> {
        let product = self.mantissa.checked_mul(i128::from(factor))?;
        let power = power_of_ten(self.exponent);
        if self.exponent >= 0 {
            product.checked_mul(power?)
        } else {
            Some(power.map_or(0, |power| (product + product.signum() * (power / 2)) / power))
        }
    }

    /// Numerator and denominator, rounded to the 18 digits that each can hold.
    pub(super) fn ratio(mut self) -> Option<(i64, i64)> {
        if self.exponent >= 0 {
            return Some((self.times(1)?.try_into().ok()?, 1));
        }
        while self.exponent < 0 && (self.exponent < -18 || self.mantissa.abs() >= 10_i128.pow(18)) {
            self.mantissa = (self.mantissa + self.mantissa.signum() * 5) / 10;
            self.exponent += 1;
            if self.mantissa == 0 {
                return None;
            }
        }
        Some((self.mantissa.try_into().ok()?, power_of_ten(self.exponent)?.try_into().ok()?))
    }
}

fn power_of_ten(exponent: i64) -> Option<i128> {
    10_i128.checked_pow(exponent.unsigned_abs().try_into().ok()?)
}
