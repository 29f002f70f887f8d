//! An option as an engine declares it.

use std::ops::RangeInclusive;

/// No more choices than this are remembered, so that an engine cannot fill our memory.
const MAX_CHOICES: usize = 1 << 10;

pub(super) struct Declared {
    pub(super) name: String,
    kind: Kind,
}

enum Kind {
    Check,
    /// A bound that the engine leaves out is infinite. The option takes only integers unless its declaration has a
    /// fraction.
    Spin {
        default: Option<f64>,
        range: RangeInclusive<f64>,
        is_whole: bool,
    },
    Combo(Vec<String>),
    /// It takes any text.
    Other,
}

impl Declared {
    /// Reads the words after `option name`.
    pub(super) fn read<'a>(mut words: impl Iterator<Item = &'a str>) -> Self {
        let name = words.by_ref().take_while(|&word| word != "type").collect::<Vec<_>>().join(" ");
        let (kind, words) = (words.next(), Vec::from_iter(words));
        let number = |key| words.windows(2).find(|pair| pair[0] == key)?[1].parse::<f64>().ok();
        let kind = match kind {
            Some("check") => Kind::Check,
            Some("spin") => {
                let numbers @ [default, min, max] = ["default", "min", "max"].map(number);
                let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
                Kind::Spin { default, range, is_whole: numbers.iter().flatten().all(|n| n.fract() == 0.0) }
            }
            Some("combo") if words.contains(&"var") => {
                let choices = words.split(|&word| word == "var").skip(1).take(MAX_CHOICES);
                let before_default = |choice: &[&str]| {
                    choice.split(|&word| word == "default").next().unwrap_or_default().join(" ")
                };
                Kind::Combo(choices.map(before_default).collect())
            }
            _ => Kind::Other,
        };
        Self { name, kind }
    }

    /// The default and the range of a spin option that has both.
    pub(super) fn spin(&self) -> Option<(i32, RangeInclusive<i32>)> {
        let Kind::Spin { default, range, is_whole: true } = &self.kind else { return None };
        let whole = |number: f64| (f64::from(number as i32) == number).then_some(number as i32);
        Some((whole((*default)?)?, whole(*range.start())?..=whole(*range.end())?))
    }

    /// Returns the `setoption` line, in the engine's own spelling. An invalid value gives an error that says what the
    /// option accepts, since the engine would silently ignore the value and play with another setting.
    pub(super) fn set(&self, value: &str) -> Result<String, String> {
        let one_of = |choices: &[&str]| {
            let exact = choices.iter().find(|&&choice| choice == value);
            let choice = exact.or(choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)));
            choice.map(ToString::to_string).ok_or_else(|| format!("one of [{}]", choices.join(", ")))
        };
        let spelt = match &self.kind {
            Kind::Check => one_of(&["true", "false"]),
            Kind::Combo(choices) => one_of(&Vec::from_iter(choices.iter().map(String::as_str))),
            Kind::Spin { range, is_whole, .. } => match value.parse::<f64>() {
                // A seed may have more digits than a float keeps.
                Ok(number) if range.contains(&number) && value.parse::<i128>().is_ok() => {
                    Ok(value.to_owned())
                }
                Ok(number) if range.contains(&number) && (!is_whole || number.fract() == 0.0) => {
                    Ok(number.to_string())
                }
                _ => {
                    let kind = if *is_whole { "whole number" } else { "number" };
                    Err(format!("a {kind} from {} to {}", range.start(), range.end()))
                }
            },
            Kind::Other => Ok(value.replace(char::is_control, " ")),
        };
        match spelt {
            Ok(value) => Ok(format!("setoption name {} value {value}\n", self.name)),
            Err(wanted) => Err(format!("its option {:?} takes {wanted}, not {value:?}", self.name)),
        }
    }
}
