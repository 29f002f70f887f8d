//! An oracle's weights as a vector of numbers, and back.

use tabia_eval_machine::{Name, Oracle, Tapered, Weight, tape};

use super::TuneError;

/// A middlegame and an endgame value.
pub(super) type Pair = [f32; 2];

pub(super) const MAX_COUNT: usize = tape::MAX_PARAMETERS;
/// The largest magnitude that a weights file can hold.
const MAX_VALUE: f32 = 30_000.0;

/// Numbers the chosen weights so that traces lead back to them, makes constants of the others, and returns
/// the chosen ones' values.
pub(super) fn tag(oracle: &mut dyn Oracle, only: &[String]) -> Result<Vec<Pair>, TuneError> {
    let tables = oracle.tables();
    let mut prefixes = only.iter().map(String::as_str).chain([""]);
    if let Some(prefix) = prefixes.find(|prefix| !tables.iter().any(|(name, _)| begins(name, prefix))) {
        return Err(TuneError::NoSuchWeight(prefix.to_owned()));
    }
    let mut values = Vec::new();
    visit(oracle, only, |weight| {
        *weight = weight.as_parameter(values.len().min(MAX_COUNT - 1) as u32);
        values.push(pair(weight.value()));
    });
    if values.len() > MAX_COUNT { Err(TuneError::TooManyWeights(values.len())) } else { Ok(values) }
}

/// Writes values back, in the order that `tag` gave them.
pub(super) fn store(oracle: &mut dyn Oracle, only: &[String], values: &[Pair]) {
    let whole = |value: f32| value.round().clamp(-MAX_VALUE, MAX_VALUE) as i32;
    let mut weights =
        values.iter().map(|&[middlegame, endgame]| Weight::new(whole(middlegame), whole(endgame)));
    visit(oracle, only, |weight| *weight = weights.next().unwrap_or(*weight));
}

pub(super) fn pair(value: Tapered) -> Pair {
    [value.middlegame() as f32, value.endgame() as f32]
}

fn visit(oracle: &mut dyn Oracle, only: &[String], mut chosen: impl FnMut(&mut Weight)) {
    oracle.visit_mut(&Name::ROOT, &mut |name, weights| {
        let is_chosen = is_chosen(&name.to_string(), only);
        for weight in weights {
            *weight = weight.value().into();
            if is_chosen {
                chosen(weight);
            }
        }
    });
}

pub(super) fn is_chosen(name: &str, only: &[String]) -> bool {
    only.is_empty() || only.iter().any(|prefix| begins(name, prefix))
}

fn begins(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
