//! The arguments of `go`.

use std::time::Duration;

use tabia_board::{Board, Color, PerSide};
use tabia_engine::{Clock, Limits, StopHandle};

use crate::settings::Settings;
use crate::text::quoted;

#[derive(Debug, Default)]
pub(crate) struct Go {
    /// The handle is created when the line is read, so that a `stop` that arrives before the search starts is not lost.
    pub(crate) handle: StopHandle,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    pub(crate) perft: Option<u64>,
    pub(crate) search_moves: Vec<String>,
    /// The first thing that was wrong with the line.
    pub(crate) fault: Option<String>,
    clocks: PerSide<Option<u64>>,
    increments: PerSide<Option<u64>>,
    moves_to_go: Option<u64>,
    depth: Option<u64>,
    nodes: Option<u64>,
    mate: Option<u64>,
    move_time: Option<u64>,
}

impl Go {
    pub(crate) fn parse(text: &str) -> Self {
        let (mut go, text) = (Self::default(), text.to_ascii_lowercase());
        let mut words = text.split_whitespace().peekable();
        let mut in_moves = false;
        while let Some(word) = words.next() {
            if let Some(field) = go.field(word) {
                let value = words.peek().and_then(|word| number(word));
                // A limit that cannot be read must not become no limit.
                *field = Some(value.unwrap_or(0));
                match value {
                    Some(_) => drop(words.next()),
                    None => go.complain(format!("go {word} needs a number")),
                }
                continue;
            }
            match word {
                "infinite" => go.infinite = true,
                "ponder" => (go.ponder, go.handle) = (true, StopHandle::pondering()),
                "searchmoves" => in_moves = true,
                _ if in_moves => go.search_moves.push(word.to_owned()),
                _ => go.complain(format!("go does not take {}", quoted(word))),
            }
        }
        go
    }

    fn field(&mut self, word: &str) -> Option<&mut Option<u64>> {
        Some(match word {
            "wtime" => &mut self.clocks[Color::White],
            "btime" => &mut self.clocks[Color::Black],
            "winc" => &mut self.increments[Color::White],
            "binc" => &mut self.increments[Color::Black],
            "movestogo" => &mut self.moves_to_go,
            "depth" => &mut self.depth,
            "nodes" => &mut self.nodes,
            "mate" => &mut self.mate,
            "movetime" => &mut self.move_time,
            "perft" => &mut self.perft,
            _ => return None,
        })
    }

    fn complain(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }

    /// Whether the search has no limit, so that only `stop` is sure to end it.
    pub(crate) fn is_endless(&self) -> bool {
        let (white, black) = (self.clocks[Color::White], self.clocks[Color::Black]);
        let limits = [white, black, self.depth, self.nodes, self.mate, self.move_time, self.perft];
        self.infinite || limits.iter().all(Option::is_none)
    }

    /// Whether `bestmove` has to wait for `stop` or `ponderhit`.
    pub(crate) fn must_wait(&self) -> bool {
        !self.handle.is_stopped() && self.perft.is_none() && (self.infinite || self.handle.is_pondering())
    }

    /// Whether the client wants analysis, so that a book move would not be an answer.
    pub(crate) fn is_analysis(&self) -> bool {
        self.is_endless() || self.mate.is_some() || !self.search_moves.is_empty()
    }

    pub(crate) fn limits(&self, board: &Board, settings: &Settings) -> Limits {
        let mut limits = Limits::new().multi_pv(settings.multi_pv).stop_handle(self.handle.clone());
        limits.depth = self.depth.map(narrow);
        limits.nodes = self.nodes;
        limits.mate = self.mate.map(narrow);
        limits.time = self.move_time.map(Duration::from_millis);
        limits.clock = self.clock(board.side_to_move()).map(|clock| clock.overhead(settings.overhead));
        limits.root_moves(self.search_moves.iter().flat_map(|text| board.parse_uci(text)))
    }

    fn clock(&self, mover: Color) -> Option<Clock> {
        // If only the opponent's time is given, it is still a better guess at ours than "for ever".
        let remaining = self.clocks[mover].or(self.clocks[!mover]).filter(|_| !self.infinite)?;
        let mut clock = Clock::new(Duration::from_millis(remaining));
        clock.increment = Duration::from_millis(self.increments[mover].unwrap_or(0));
        clock.moves_to_go = self.moves_to_go.filter(|&moves| moves > 0).map(narrow);
        Some(clock)
    }
}

/// Parses a limit leniently, because clients send fractions and negative clocks. A negative number counts as zero.
fn number(word: &str) -> Option<u64> {
    word.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value as u64)
}

fn narrow(value: u64) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}
