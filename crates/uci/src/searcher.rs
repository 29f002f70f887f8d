//! Tabia's own search as an engine.

use std::sync::Arc;

use tabia_board::{Board, Game};
use tabia_eval::{Evaluator, Score};
use tabia_search::{Event, Heuristics, Limits, MAX_THREADS, Policy, Report, Searcher, Tablebase};

use crate::{BoxedEngine, Engine, EngineOption, Reporter};

/// 32 TiB. The table itself rejects a size that the computer cannot allocate.
const MAX_HASH_MEBIBYTES: i32 = 1 << 25;

/// A searcher's options are `Threads`, `Hash` and `Clear Hash`. It also has hidden options: each tunable of the search,
/// the policy and the evaluator under its own name, the policy's switches, and each heuristic as `use_` followed by its
/// name.
impl<E: Evaluator + Clone + Send + 'static, P: Policy + Clone + Send + 'static> Engine for Searcher<E, P> {
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        self.search_with_events(game, limits, |event| match event {
            Event::Report(report) => reporter.report(report),
            Event::RootMove { depth, mv, number, .. } => reporter.current_move(depth, mv, number),
            Event::FewerThreads { threads, .. } => {
                reporter.remark(format_args!("error: the system would start only {threads} of the threads"));
            }
            _ => {}
        })
    }

    fn evaluate(&mut self, board: &Board) -> Option<Score> {
        // A copy, since preparing the searcher's own evaluator could change the next search.
        let mut evaluator = self.evaluator().clone();
        evaluator.prepare(board);
        Some(evaluator.evaluate(board))
    }

    fn new_game(&mut self) {
        self.clear();
    }

    fn options(&self) -> Vec<EngineOption<Self>> {
        let (threads, hash) = (self.threads() as i32, self.table_size() as i32);
        let mut options = vec![
            EngineOption::spin("Threads", threads, 1..=MAX_THREADS as i32, |searcher: &mut Self, threads| {
                Ok(searcher.set_threads(threads as usize)?)
            }),
            EngineOption::spin("Hash", hash, 1..=MAX_HASH_MEBIBYTES, |searcher: &mut Self, mebibytes| {
                Ok(searcher.set_table_size(mebibytes as usize)?)
            }),
            EngineOption::button("Clear Hash", |searcher: &mut Self| {
                searcher.clear();
                Ok(())
            }),
        ];
        // Listing the tunables needs a mutable searcher, hence the copy. The operating system commits no memory for the
        // copy's table, which is never touched.
        let mut copy = copy_of(self);
        options.extend(copy.all_tunables().into_iter().map(|tunable| {
            let set = move |searcher: &mut Self, value| Ok(searcher.set_tunable(tunable.name, value)?);
            EngineOption::tunable(tunable.name, tunable.value, tunable.min..=tunable.max, set)
                .description(tunable.description)
        }));
        options.extend(copy.policy_mut().switches().into_iter().map(|(name, is_on)| {
            let set = move |searcher: &mut Self, on| {
                let switches = searcher.policy_mut().switches().into_iter();
                switches.filter(|&(other, _)| other == name).for_each(|(_, is_on)| *is_on = on);
                Ok(())
            };
            EngineOption::check(name, *is_on, set).hidden()
        }));
        options.extend(Heuristics::all().iter_names().map(|(name, flag)| {
            let set = move |searcher: &mut Self, on| {
                let mut heuristics = searcher.heuristics();
                heuristics.set(flag, on);
                searcher.set_heuristics(heuristics);
                Ok(())
            };
            let name = format!("use_{}", name.to_ascii_lowercase());
            EngineOption::check(&name, self.heuristics().contains(flag), set).hidden()
        }));
        options
    }

    fn duplicate(&self) -> Option<BoxedEngine> {
        Some(BoxedEngine::new(copy_of(self)))
    }

    fn bench_depth(&self) -> u32 {
        15
    }

    fn set_tablebase(&mut self, tablebase: Option<Arc<dyn Tablebase>>) {
        Searcher::set_tablebase(self, tablebase);
    }

    fn filters_root_moves(&self) -> bool {
        true
    }
}

/// A searcher with the same evaluator, policy, tunables and heuristics.
fn copy_of<E: Evaluator + Clone, P: Policy + Clone>(searcher: &Searcher<E, P>) -> Searcher<E, P> {
    let mut copy = Searcher::new(searcher.evaluator().clone()).with_policy(searcher.policy().clone());
    copy.tunables_mut().clone_from(searcher.tunables());
    copy.set_heuristics(searcher.heuristics());
    copy
}
