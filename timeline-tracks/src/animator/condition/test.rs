use indexmap::IndexMap;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Condition, ConditionError};
use crate::animator::Parameter::{self, Bool, Float, Trigger};

const PARAMETERS: [(&str, Parameter); 5] = [
    ("speed", Float(0.1)),
    ("armed", Bool(false)),
    ("hit", Trigger(true)),
    ("top speed", Float(4.0)),
    ("caf\u{e9}", Bool(true)),
];

fn check(text: &str) -> Result<bool, ConditionError> {
    let parameters: IndexMap<_, _> = PARAMETERS.map(|(name, it)| (name.to_owned(), it)).into();
    Ok(Condition::parse(text, &parameters)?.holds(&PARAMETERS.map(|(_, value)| value)))
}

#[test]
fn comparisons_use_the_precision_of_the_parameter() {
    for (text, holds) in [
        ("speed > 0.1", false),
        ("speed>=.1", true),
        ("speed == 1e-1", true),
        ("speed = 0.1", true),
        ("speed != 0.1", false),
        ("speed <= 0.1", true),
        ("-1 < speed", true),
        ("speed < 'top speed'", true),
        ("armed == FALSE", true),
        ("hit == true", true),
        ("cafe\u{301}", true),
    ] {
        assert_eq!(check(text), Ok(holds), "{text}");
    }
}

#[test]
fn not_binds_before_and_which_binds_before_or() {
    assert_eq!(check("hit or armed and armed"), Ok(true));
    assert_eq!(check("(hit || armed) && armed"), Ok(false));
    assert_eq!(check("NOT armed AND armed"), Ok(false));
    assert_eq!(check("!(armed&&armed)"), Ok(true));
    assert_eq!(check("not speed > 1"), Ok(true));
}

#[test]
fn each_mistake_is_named() {
    for (text, message) in [
        ("sped > 1", "no parameter \"sped\""),
        ("speed > 0,5", "decimal comma"),
        ("speed", "compare it"),
        ("speed >", "ends where a parameter or a value"),
        ("", "ends where"),
        ("speed > 1 armed", "expected `and` or `or`, found \"armed\""),
        ("(armed", "`)`"),
        ("armed > 1", "only be compared with each other"),
        ("not (armed or hit)", "use a bool"),
        ("hit == false", "use a bool"),
        ("speed > inf", "no parameter"),
        (&"(".repeat(100_000), "nested more than 32"),
    ] {
        let error = check(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_text_is_refused_or_keeps_its_meaning_in_brackets(words in prop::collection::vec(
        prop::sample::select(vec![
            "speed", "armed", "hit", " ", " and ", "||", "!", "(", ")", ">", "=", "1", "'", "\u{e9}", "&",
        ]),
        0..8,
    )) {
        let text = words.concat();
        if let Ok(holds) = check(&text) && !text.contains('\'') {
            prop_assert_eq!(check(&format!("({text})")), Ok(holds));
        }
    }
}
