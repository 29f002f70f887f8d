//! The server, with engines that an author might write.

mod book;
mod engines;
mod evaluation;
mod options;
mod strength;
mod tunables;

use std::io::Cursor;

use tabia_board::Game;
use tabia_search::{Limits, Report};
use tabia_uci::{Engine, Reporter, Server};

/// An engine that is one function.
struct Scripted<F>(F);

impl<F: FnMut(&Game, &Limits, &mut Reporter<'_>) -> Report> Engine for Scripted<F> {
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        self.0(game, limits, reporter)
    }
}

fn scripted(search: impl FnMut(&Game, &Limits, &mut Reporter<'_>) -> Report) -> Server<impl Engine> {
    Server::new("Test", "Nobody", Scripted(search))
}

fn replies(server: &mut Server<impl Engine>, commands: impl Into<Vec<u8>>) -> String {
    String::from_utf8(server.run(Cursor::new(commands.into()), Vec::new()).unwrap()).unwrap()
}
