//! The iterations of a run.

use std::ops::{ControlFlow, Range};

use tabia_board::Color;

use super::output::Files;
use super::schedule::{Perturbation, Schedule};
use super::{Parameter, Spsa, SpsaSummary};
use crate::play::{Entrant, Finished, Plan, Seat, Table};
use crate::{JobError, Monitor, job};

impl Spsa {
    /// Tunes the entrant, and calls `on_iteration` on this thread after each iteration, which the monitor
    /// counts too.
    ///
    /// If the concurrency is higher than the number of pairs in an iteration, several iterations start from the same
    /// values, as on OpenBench's workers. Up to that number, the concurrency does not change the result.
    ///
    /// # Errors
    /// If the settings are invalid, the engine cannot be started or does not accept a parameter's whole range, or the
    /// output cannot be written or belongs to another run. A fault during play is not an error: the player at fault
    /// loses that game.
    ///
    /// # Panics
    /// If a player in this process panics, once every thread and engine has ended.
    pub fn run(
        &self,
        mut entrant: Entrant<'_>,
        monitor: &Monitor,
        mut on_iteration: impl FnMut(&SpsaSummary),
    ) -> Result<SpsaSummary, JobError> {
        self.check().map_err(JobError::Settings)?;
        let mut seat = || self.games.seat(&mut entrant, monitor);
        let mut tables = job::workers(self.games.concurrency, || Ok(Table::new([seat()?, seat()?])))?;
        let parameters = self.select(&mut tables[0].seats[0]).map_err(JobError::Settings)?;
        let mut summary = SpsaSummary::new(parameters.clone(), &tables[0].seats[0].player.preset());
        let plan = self.games.plan([(); 2].map(|()| entrant.name.clone()));
        let run = Run { spsa: self, plan, name: &entrant.name, parameters: &parameters };
        // A range that the engine does not take is better found now than hours into the run.
        run.set(&mut tables[0].seats[0], parameters.iter().map(|parameter| parameter.min))?;
        run.set(&mut tables[0].seats[0], parameters.iter().map(|parameter| parameter.max))?;

        let (inputs, settings) = (self.games.inputs(&[&entrant]), run.settings(&entrant.identity));
        let mut output = self
            .output
            .as_deref()
            .map(|path| Files::open(path, &inputs, &settings, &mut summary, monitor))
            .transpose()?;
        summary.resumed_iterations = summary.iterations;
        let (last, at_once) = (self.schedule.iterations, (tables.len() as u64).div_ceil(self.pairs()));
        monitor.set(summary.iterations, last, "iterations");
        while summary.iterations < last && !monitor.is_stopped() {
            let iterations = summary.iterations..last.min(summary.iterations + at_once);
            run.iterate(iterations, &mut tables, &mut summary, monitor, |summary| {
                output.iter_mut().try_for_each(|output| output.commit(summary))?;
                monitor.advance(1);
                on_iteration(summary);
                Ok(())
            })?;
        }
        Ok(summary)
    }
}

/// What all threads know of the run.
struct Run<'a> {
    spsa: &'a Spsa,
    plan: Plan<'a>,
    name: &'a str,
    parameters: &'a [Parameter],
}

impl Run<'_> {
    /// What must not change when the run is resumed.
    fn settings(&self, player: &str) -> Vec<String> {
        let Schedule { iterations, alpha, gamma, a_ratio } = self.spsa.schedule;
        let own = [
            format!("SPSA of {player}"),
            format!("{iterations} iterations of {} pairs", self.spsa.pairs()),
            format!("alpha {alpha}, gamma {gamma}, A ratio {a_ratio}"),
            format!("{} parameters", self.parameters.len()),
        ];
        own.into_iter()
            .chain(self.plan.settings())
            .chain(self.parameters.iter().map(Parameter::to_string))
            .collect()
    }

    fn set(&self, seat: &mut Seat<'_>, values: impl Iterator<Item = f64>) -> Result<(), JobError> {
        let set = |(parameter, value): (&Parameter, f64)| seat.player.set_parameter(&parameter.name, value);
        self.parameters
            .iter()
            .zip(values)
            .try_for_each(set)
            .map_err(|fault| JobError::Engine(self.name.into(), fault))
    }

    fn perturb(&self, summary: &SpsaSummary, iteration: u64) -> Vec<Perturbation> {
        // The openings use the random streams numbered up from 0, so count down from the top.
        let mut random = job::random_for(self.spsa.games.seed, u64::MAX - iteration);
        let perturb =
            |(parameter, value)| self.spsa.schedule.perturb(parameter, value, iteration, &mut random);
        summary.latest().map(perturb).collect()
    }

    /// Plays these iterations from the latest values. Each task is one game and not a pair, so that threads idle less
    /// at the end.
    fn iterate(
        &self,
        iterations: Range<u64>,
        tables: &mut [Table<'_>],
        summary: &mut SpsaSummary,
        monitor: &Monitor,
        mut on_iteration: impl FnMut(&SpsaSummary) -> Result<(), JobError>,
    ) -> Result<(), JobError> {
        let (pairs, first) = (self.spsa.pairs(), iterations.start);
        let perturbed: Vec<_> =
            iterations.clone().map(|iteration| self.perturb(summary, iteration)).collect();
        let perturbations = |iteration: u64| &perturbed[(iteration - first) as usize];
        let games =
            (first * pairs..iterations.end * pairs).flat_map(|pair| Color::ALL.map(|side| (pair, side)));
        let play = |table: &mut &mut Table<'_>, game @ (pair, _): (u64, Color), halt: &Monitor| {
            for (player, seat) in table.seats.iter_mut().enumerate() {
                self.set(seat, perturbations(pair / pairs).iter().map(|each| each.values[player]))?;
            }
            let opening = self.plan.opening(table, pair);
            self.plan.play(table, game, &opening, halt)
        };
        let (mut played, mut lead, mut faults) = (0, 0.0, Vec::new());
        job::in_order(
            tables.iter_mut().collect(),
            games,
            monitor,
            play,
            |Finished { result, fault, .. }| {
                // Wins less losses.
                (played, lead) = (played + 1, lead + f64::from(result as u8) - 1.0);
                faults.extend(fault.map(|(_, fault)| fault));
                if played % (2 * pairs) == 0 {
                    let values = (summary.latest().zip(perturbations(summary.iterations))).map(
                        |((parameter, value), each)| {
                            (value + lead * each.step).clamp(parameter.min, parameter.max)
                        },
                    );
                    summary.push(values.collect(), faults.len() as u64);
                    (lead, summary.latest_faults) = (0.0, std::mem::take(&mut faults));
                    on_iteration(summary)?;
                }
                Ok(ControlFlow::Continue(()))
            },
        )
    }
}
