//! A whole UCI engine from a network of your own, trained by bullet or by `tabia train`.
//!
//! `cargo run --release --example network -- quantised.bin`

use std::error::Error;
use std::{env, io};

use tabia_nnue::{Network, NetworkEvaluator};
use tabia_search::Searcher;
use tabia_uci::Server;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("give the path of a network file")?;
    // To put the network inside the program: `Network::from_bytes(include_bytes!("quantised.bin"))`.
    let network = Network::load(path).map_err(|error| error.to_string())?;
    network.warning().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let searcher = Searcher::new(NetworkEvaluator::new(network));
    Server::new("My network", "Me", searcher).run(io::stdin(), io::stdout())?;
    Ok(())
}
