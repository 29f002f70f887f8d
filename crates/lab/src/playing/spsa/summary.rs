//! The history of the parameters' values.

use tabia_search::TunableValues;

use super::Parameter;
use crate::play::GameFault;

/// A run so far: each parameter's value after each iteration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpsaSummary {
    /// The parameters that are tuned, with their starting values.
    pub parameters: Vec<Parameter>,
    /// The iterations that are done.
    pub iterations: u64,
    /// How many iterations were done by earlier runs.
    pub resumed_iterations: u64,
    /// The games that ended by a crash, a hang, an illegal move or running out of time.
    pub faults: u64,
    /// The faults in the latest iteration.
    pub latest_faults: Vec<GameFault>,
    paths: Vec<Vec<f64>>,
    /// The entrant's preset values that are not tuned.
    fixed: Vec<(String, f64)>,
}

impl SpsaSummary {
    pub(super) fn new(parameters: Vec<Parameter>, preset: &TunableValues) -> Self {
        let is_tuned = |name| parameters.iter().any(|parameter| parameter.name.eq_ignore_ascii_case(name));
        let fixed = preset
            .iter()
            .filter(|&(name, _)| !is_tuned(name))
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        let paths = parameters.iter().map(|parameter| vec![parameter.value]).collect();
        Self {
            parameters,
            iterations: 0,
            resumed_iterations: 0,
            faults: 0,
            latest_faults: Vec::new(),
            paths,
            fixed,
        }
    }

    /// Each parameter with its value at the start and after each iteration, not rounded.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = (&Parameter, &[f64])> {
        self.parameters.iter().zip(self.paths.iter().map(Vec::as_slice))
    }

    /// The latest values, rounded for integer parameters. After them come the entrant's
    /// [other preset values](crate::play::Player::preset), such as those from an earlier stage of tuning.
    pub fn values(&self) -> TunableValues {
        self.values_after(self.iterations)
    }

    pub(super) fn values_after(&self, iterations: u64) -> TunableValues {
        // Adding zero turns -0 into 0.
        let round = |parameter: &Parameter, value: f64| {
            if parameter.is_integer { value.round() + 0.0 } else { value }
        };
        let tuned = self
            .paths()
            .map(|(parameter, path)| (parameter.name.clone(), round(parameter, path[iterations as usize])));
        tuned.chain(self.fixed.iter().cloned()).collect()
    }

    pub(super) fn latest(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.paths().map(|(parameter, path)| (parameter, path[path.len() - 1]))
    }

    /// Adds an iteration that ended at these values.
    pub(super) fn push(&mut self, values: Vec<f64>, faults: u64) {
        self.paths.iter_mut().zip(values).for_each(|(path, value)| path.push(value));
        self.iterations += 1;
        self.faults = self.faults.saturating_add(faults);
    }
}
