//! Shows how well the search orders its moves, and how often each pruning rule is wrong.
//!
//! `cargo run --release --example measure_tree -- openings.epd 1000000 tree.svg`

use std::error::Error;
use std::{env, fs};

use tabia::formats::{Input, epd};
use tabia::lab::tree::TreeStatistics;
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::{Limits, Searcher};

fn main() -> Result<(), Box<dyn Error>> {
    let [positions, nodes, picture] = &Vec::from_iter(env::args().skip(1))[..] else {
        return Err("give a file of positions, the nodes for each, and the SVG file to write".into());
    };
    // To measure an idea of yours, give the tuple `(YourIdea, TreeStatistics::default())`.
    let mut searcher =
        Searcher::new(NetworkEvaluator::new(Network::embedded())).with_policy(TreeStatistics::default());
    for record in epd::Reader::new(Input::open(positions)?) {
        searcher.clear();
        searcher.search(*record?.board(), &Limits::new().nodes(nodes.parse()?));
    }
    print!("{}", searcher.policy().counts());
    Ok(fs::write(picture, searcher.policy().counts().plot())?)
}
