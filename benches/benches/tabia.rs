//! Every workload under Criterion, to follow one change at a time.
//!
//! `cargo bench -p tabia-benches -- perft`; with `--features peers`, other libraries' perft runs too.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
#[cfg(feature = "peers")]
use tabia_benches::peers;
use tabia_benches::table::{self, Pace};
use tabia_benches::{Contestant, notation, perft, search};

const TABLE_MEBIBYTES: usize = 256;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let filled = table::filled(TABLE_MEBIBYTES);
    let [vector, portable] = search::evaluate_network();
    let ours = [
        ("perft, bulk", perft::bulk()),
        ("perft, every move", perft::every_move()),
        ("make", perft::make()),
        ("exchange", perft::exchange()),
        ("table probe", table::probe(filled.clone(), Pace::OneAtATime)),
        ("table store", table::store(filled)),
        ("evaluation", search::evaluate()),
        ("network", vector),
        ("network", portable),
        ("search", search::search("Tabia", 1)),
        ("read FEN", notation::read_fen()),
        ("write FEN", notation::write_fen()),
        ("read SAN", notation::read_san()),
        ("write SAN", notation::write_san()),
        ("read PGN", notation::read_pgn()),
    ];
    for (workload, contestant) in ours {
        measure(&mut criterion, workload, contestant);
    }
    #[cfg(feature = "peers")]
    for (workload, peers) in
        [("perft, bulk", peers::bulk_perft()), ("perft, every move", peers::every_move_perft())]
    {
        peers.into_iter().for_each(|peer| measure(&mut criterion, workload, peer));
    }
    criterion.final_summary();
}

fn measure(criterion: &mut Criterion, workload: &str, mut contestant: Contestant) {
    let mut group = criterion.benchmark_group(workload);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(contestant.run_all().work));
    group.bench_function(contestant.name, |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| contestant.run_all().time).sum());
    });
}
