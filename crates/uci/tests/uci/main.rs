//! The server, with engines that an author might write.

mod engines;
mod fuzz;
mod options;

use std::io::Cursor;

use tabia_board::Game;
use tabia_search::{Limits, Report};
use tabia_uci::{Engine, Server};

/// An engine that is one function.
struct Scripted<F>(F);

impl<F: FnMut(&Game, &Limits, &mut dyn FnMut(&Report)) -> Report> Engine for Scripted<F> {
    fn search(&mut self, game: &Game, limits: &Limits, progress: &mut dyn FnMut(&Report)) -> Report {
        self.0(game, limits, progress)
    }
}

fn scripted(search: impl FnMut(&Game, &Limits, &mut dyn FnMut(&Report)) -> Report) -> Server<impl Engine> {
    Server::new("Test", "Nobody", Scripted(search))
}

fn replies(server: &mut Server<impl Engine>, commands: impl Into<Vec<u8>>) -> String {
    String::from_utf8(server.run(Cursor::new(commands.into()), Vec::new()).unwrap()).unwrap()
}
