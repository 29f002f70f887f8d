//! The UCI options for Syzygy tablebases.

use std::env;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tabia_board::Game;
use tabia_eval::Evaluator;
use tabia_search::{Limits, Policy, Searcher, Tablebase};
use tabia_syzygy::Syzygy;
use tabia_uci::{Engine, EngineOption, Server};

struct Settings {
    tables: Option<Syzygy>,
    probe_limit: usize,
    fifty_move_rule: bool,
    checksums: bool,
    /// The tables to choose the root's moves by, for an engine that does not do so itself.
    for_root: Option<Syzygy>,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Settings>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Settings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes a setting, and hands the engine the tables as they now are.
    fn amend(&self, engine: &mut impl Engine, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.lock();
        change(&mut settings);
        let tables = settings.tables.clone().map(|tables| tables.checksums(settings.checksums));
        let tables = tables
            .map(|tables| tables.probe_limit(settings.probe_limit).fifty_move_rule(settings.fifty_move_rule));
        engine.set_tablebase(tables.clone().map(|tables| Arc::new(tables) as _));
        settings.for_root = tables.filter(|_| !engine.filters_root_moves());
    }

    /// A line for each file that has turned out to be damaged since the last call.
    fn faults(&self) -> Vec<String> {
        let errors = self.lock().tables.as_ref().map(Syzygy::take_errors).unwrap_or_default();
        errors.iter().map(|error| format!("error: {error}")).collect()
    }
}

pub(super) fn add_options<S: Engine>(server: Server<S>) -> Server<S> {
    let settings = Settings {
        tables: None,
        probe_limit: Syzygy::MAX_PIECES,
        fifty_move_rule: true,
        checksums: true,
        for_root: None,
    };
    let shared = Shared(Arc::new(Mutex::new(settings)));
    let [for_limit, for_rule, for_checksums] = [(); 3].map(|()| shared.clone());
    let most = Syzygy::MAX_PIECES as i32;
    server
        .option(path_option(shared.clone()))
        .option(EngineOption::spin("SyzygyProbeLimit", most, 0..=most, move |engine, pieces| {
            for_limit.amend(engine, |settings| settings.probe_limit = pieces as usize);
            Ok(())
        }))
        .option(EngineOption::check("Syzygy50MoveRule", true, move |engine, applies| {
            for_rule.amend(engine, |settings| settings.fifty_move_rule = applies);
            Ok(())
        }))
        .option(EngineOption::check("SyzygyChecksums", true, move |engine, are_read| {
            for_checksums.amend(engine, |settings| settings.checksums = are_read);
            Ok(())
        }))
        .search_through(move |engine, game, limits, reporter| {
            let narrowed = shared.lock().for_root.as_ref().and_then(|tables| narrow(tables, game, limits));
            let report = engine.search(game, narrowed.as_ref().unwrap_or(limits), reporter);
            shared.faults().iter().for_each(|fault| reporter.remark(fault));
            report
        })
}

pub(super) fn probe_depth_option<E: Evaluator, P: Policy>() -> EngineOption<Searcher<E, P>> {
    EngineOption::spin("SyzygyProbeDepth", 1, 1..=100, |searcher: &mut Searcher<E, P>, depth| {
        searcher.set_tablebase_depth(depth as u32);
        Ok(())
    })
}

/// Takes folders separated as in `PATH`. If they are refused, the tables in use stay.
fn path_option<S: Engine>(shared: Shared) -> EngineOption<S> {
    EngineOption::path("SyzygyPath", move |engine, folders| {
        let open = |folders| {
            Syzygy::open_lenient(env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()))
        };
        let tables = folders.map(open).transpose()?;
        let found = tables.as_ref().map(|tables| {
            let (wdl, dtz, pieces) = (tables.wdl_tables(), tables.dtz_tables(), tables.max_pieces());
            format!("found {wdl} WDL and {dtz} DTZ tables, for up to {pieces} pieces")
        });
        shared.amend(engine, |settings| settings.tables = tables);
        Ok(found.map(|found| [shared.faults(), vec![found]].concat().join("\n")))
    })
}

/// Restricts the root moves to those with the best tablebase result. Returns `None` if the tables do not apply or
/// several lines are wanted.
fn narrow(tables: &Syzygy, game: &Game, limits: &Limits) -> Option<Limits> {
    if limits.ignores_tablebase
        || limits.multi_pv > Some(1)
        || game.board().occupied().len() > tables.max_pieces()
    {
        return None;
    }
    let mut moves = limits.moves(game.board()).to_vec();
    tables.filter_root(game, &mut moves).or_else(|| tables.filter_root_by_result(game, &mut moves))?;
    Some(limits.clone().root_moves(moves))
}
