//! Iterative deepening: the root is searched to depth 1, then 2, and so on. The early iterations cost little, fill the
//! tables that order the moves, and leave a move to play whenever the search has to stop.

use std::sync::atomic::Ordering::Relaxed;

use tabia_board::Move;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::voting::Vote;
use crate::{Event, Line, MAX_DEPTH, Policy, Report, StopReason, TimeManager};

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// The first thread's search: deepens until the time manager stops it, and reports each iteration.
    pub(crate) fn lead(&mut self) -> Report {
        let root = self.shared.root;
        if let (Some(time), 1) = (&mut self.time, root.moves.len()) {
            time.hurry();
        }
        self.tell_search_begins();
        let mut report = self.report(0);
        for depth in (1..=MAX_DEPTH).filter(|_| !root.moves.is_empty()) {
            self.search_short_mates();
            self.iterate(depth);
            if self.stopped {
                break;
            }
            report = self.report(depth);
            (self.listener)(Event::Report(&report));
            if !self.should_deepen(&report) {
                report.stop_reason = self.stop_reason();
                return report;
            }
        }
        // An unfinished iteration may have found a better move, but it has no complete set of MultiPV lines. Nor does
        // it prove a loss, since a move that it did not reach may resist for longer.
        let mut last = self.report(report.depth);
        last.stop_reason = self.stop_reason();
        if root.multi_pv > 1 && report.depth == 0 {
            last.lines = led_by(report.lines, last.best_move());
        } else if root.multi_pv > 1 || last.score().is_loss() {
            last.lines = report.lines;
        } else if last.lines != report.lines {
            last.depth += 1;
        }
        (self.listener)(Event::Report(&last));
        last
    }

    fn stop_reason(&self) -> Option<StopReason> {
        if self.shared.root.moves.is_empty() {
            Some(StopReason::GameOver)
        } else {
            self.time.as_ref()?.stop_reason()
        }
    }

    /// A helper thread's search: deepens and fills the TT until the first thread is done, then votes for its best line.
    pub(crate) fn assist(&mut self) {
        self.tell_search_begins();
        let mut depth = 0;
        while depth < MAX_DEPTH && !self.stopped && !self.shared.root.moves.is_empty() {
            self.iterate(depth + 1);
            depth += u32::from(!self.stopped);
        }
        self.publish_nodes();
        if let (Some(line), Ok(mut votes)) = (self.lines().next(), self.shared.votes.lock()) {
            votes.push(Vote { line, depth });
        }
    }

    fn iterate(&mut self, depth: u32) {
        self.root_moves.reopen();
        self.iteration = depth;
        self.tell_iteration_begins();
        while self.root_moves.pv_index < self.shared.root.multi_pv {
            self.aspiration_search(depth as i32);
            if self.stopped {
                return;
            }
            self.root_moves.finish_line();
        }
    }

    /// The root's lines, best first, with scores in the evaluator's centipawns.
    fn lines(&self) -> impl Iterator<Item = Line> {
        self.root_moves.lines().map(|mut line| {
            line.score = self.scale.to_evaluator(line.score);
            line
        })
    }

    fn report(&mut self, depth: u32) -> Report {
        let (root, board) = (self.shared.root, self.shared.root.game.board());
        let mut lines: Vec<Line> = self.lines().take(root.multi_pv).collect();
        if lines.is_empty() {
            lines
                .push(Line::new(if board.in_check() { Score::mated_in(0) } else { Score::DRAW }, Vec::new()));
        }
        let mut report = Report::new(depth, lines);
        report.selective_depth = self.selective_depth as u32;
        report.nodes = self.publish_nodes();
        report.time = self.time.as_ref().map(TimeManager::elapsed).unwrap_or_default();
        report.hashfull = self.shared.table.hashfull();
        report.tablebase_hits = self.shared.counters.tablebase_hits.load(Relaxed)
            + u64::from(root.moves.first().is_some_and(|ranked| ranked.verdict.is_some()));
        report.best_move_effort = self.root_moves.best_move_effort();
        report
    }
}

/// Puts the best move found so far first among lines that have not been searched.
fn led_by(mut lines: Vec<Line>, best: Option<Move>) -> Vec<Line> {
    let place = lines.iter().position(|line| line.moves.first().copied() == best);
    lines.swap(0, place.unwrap_or(0));
    lines[0].moves = best.into_iter().collect();
    lines
}
