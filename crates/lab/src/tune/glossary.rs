//! The distinct weights that the machines hold, each as a combination of the oracle's parameters.
//!
//! An oracle may make every weight from several parameters, such as a base and a class's addition. Naming
//! each combination once keeps a position as small, and a pass as fast, as if it had been one parameter.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use tabia_eval_machine::{Tapered, Weight};

use super::model::{Curve, Pair};
use super::shard::LINEAR;
use super::tokens::Term;

/// Parameters with their factors; the unused places have a factor of zero.
type Recipe = [(u16, i16); Weight::MAX_SOURCES];

/// The first two weights are (1, 0) and (0, 1), of which any constant is a sum.
const UNITS: [Pair; 2] = [[1.0, 0.0], [0.0, 1.0]];

/// The recipe of each weight after the units, and the curves.
#[derive(Default)]
pub(super) struct Catalogue {
    recipes: Vec<Recipe>,
    indices: FxHashMap<Recipe, u32>,
    pub(super) curves: Vec<Curve>,
}

impl Catalogue {
    /// Puts weights that are made alike side by side, which shortens the steps between those of one
    /// position. Returns the new index for each old one.
    pub(super) fn sort(&mut self) -> Vec<u32> {
        let shape = |recipe: &Recipe| {
            recipe.map(|(parameter, factor)| {
                (factor, if factor == 0 { 0 } else { parameter.wrapping_sub(recipe[0].0) })
            })
        };
        self.recipes.sort_by_key(|recipe| (shape(recipe), recipe[0].0));
        let mut new_indices: Vec<u32> = (0..).take(UNITS.len() + self.recipes.len()).collect();
        for (recipe, index) in self.recipes.iter().zip(UNITS.len() as u32..) {
            new_indices[self.indices[recipe] as usize] = index;
        }
        new_indices
    }

    /// The value of every weight, padded with zeros to a power of two.
    pub(super) fn weights(&self, parameters: &[Pair]) -> Vec<Pair> {
        let value = |recipe: &Recipe| {
            [0, 1].map(|phase| {
                used(recipe).map(|(parameter, factor)| factor * parameters[parameter][phase]).sum()
            })
        };
        let mut weights: Vec<Pair> = UNITS.into_iter().chain(self.recipes.iter().map(value)).collect();
        weights.resize(weights.len().next_power_of_two(), [0.0; 2]);
        weights
    }

    /// The chain rule, back from the weights to the parameters.
    pub(super) fn add_gradient(&self, by_weight: &[Pair], scale: f32, by_parameter: &mut [Pair]) {
        for (recipe, slope) in self.recipes.iter().zip(&by_weight[UNITS.len()..]) {
            for (parameter, factor) in used(recipe) {
                by_parameter[parameter][0] += scale * factor * slope[0];
                by_parameter[parameter][1] += scale * factor * slope[1];
            }
        }
    }
}

fn used(recipe: &Recipe) -> impl Iterator<Item = (usize, f32)> {
    recipe
        .iter()
        .take_while(|source| source.1 != 0)
        .map(|&(parameter, factor)| (parameter.into(), factor.into()))
}

/// One thread's way into the shared catalogue, with a memory of what it has looked up.
pub(super) struct Glossary<'a> {
    catalogue: &'a Mutex<Catalogue>,
    parameters: &'a [Pair],
    /// Each recipe's index and its value before tuning.
    known: FxHashMap<u128, (u32, Tapered)>,
    curves: Vec<Curve>,
}

impl<'a> Glossary<'a> {
    pub(super) fn new(catalogue: &'a Mutex<Catalogue>, parameters: &'a [Pair]) -> Self {
        Self { catalogue, parameters, known: FxHashMap::default(), curves: Vec::new() }
    }

    /// Adds `sign` times a weight to `terms`, as a multiple of a recipe and a constant.
    pub(super) fn expand(&mut self, weight: Weight, sign: i32, terms: &mut Vec<Term>) -> Option<()> {
        let (sources, mut constant) = (weight.sources()?, weight.value());
        if let Some((_, common)) = sources.clone().next() {
            // Five times a weight is the same recipe as the weight itself.
            let is_multiple = sources.clone().all(|(_, factor)| factor == common);
            let multiple = if is_multiple { common } else { 1 };
            let recipe = sources.map(|(parameter, factor)| (parameter, if is_multiple { 1 } else { factor }));
            let (index, value) = self.look_up(recipe)?;
            terms.push((index, sign * i32::from(multiple)));
            constant -= value * i32::from(multiple);
        }
        if constant != Tapered::ZERO {
            terms.extend([
                (0, constant.middlegame().saturating_mul(sign)),
                (1, constant.endgame().saturating_mul(sign)),
            ]);
        }
        Some(())
    }

    /// The number of a curve, unless there are too many.
    pub(super) fn curve(&mut self, curve: Curve) -> Option<u8> {
        // One function may have two addresses, which only costs a second number.
        let find = |curves: &[Curve]| curves.iter().position(|&known| std::ptr::fn_addr_eq(known, curve));
        if find(&self.curves).is_none() {
            let curves = &mut self.catalogue.lock().unwrap_or_else(PoisonError::into_inner).curves;
            curves.extend(find(curves).is_none().then_some(curve));
            self.curves.clone_from(curves);
        }
        u8::try_from(find(&self.curves)?).ok().filter(|&number| number != LINEAR)
    }

    fn look_up(&mut self, sources: impl Iterator<Item = (u16, i16)> + Clone) -> Option<(u32, Tapered)> {
        // This runs for every term of every position, and one integer hashes far faster than eight.
        let key = sources.clone().fold(0, |key, (parameter, factor)| {
            key << 32 | u128::from(parameter) << 16 | u128::from(factor as u16)
        });
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        let mut recipe = Recipe::default();
        recipe.iter_mut().zip(sources).for_each(|(place, source)| *place = source);
        let mut value = Tapered::ZERO;
        for (parameter, factor) in used(&recipe) {
            let [middlegame, endgame] = self.parameters.get(parameter)?;
            value += Tapered::new(*middlegame as i32, *endgame as i32) * factor as i32;
        }
        let Catalogue { recipes, indices, .. } =
            &mut *self.catalogue.lock().unwrap_or_else(PoisonError::into_inner);
        let index = *indices.entry(recipe).or_insert_with(|| {
            recipes.push(recipe);
            (UNITS.len() + recipes.len() - 1) as u32
        });
        self.known.insert(key, (index, value));
        Some((index, value))
    }
}
