//! A ratio means something only if both sides do the same work, and the race counts it right.

use std::time::Duration;

use tabia_benches::{Contestant, Lap, perft, race};

#[test]
fn a_race_adds_up_the_best_run_of_each_lap() {
    let mut runs = [0; 2];
    let erratic = Contestant::self_timed("erratic", 2, move |lap| {
        runs[lap] += 1;
        Lap { work: 10, time: Duration::from_secs(if runs[lap] == lap + 1 { 1 } else { 5 }) }
    });
    let best = race(&mut [erratic], Duration::ZERO)[0];
    assert_eq!((best.work, best.time), (20, Duration::from_secs(2)));
}

#[test]
fn both_perfts_reach_the_published_number_of_leaves() {
    assert_eq!(
        perft::bulk().run_all().work,
        4_865_609 + 4_085_603 + 674_624 + 422_333 + 2_103_487 + 3_894_594
    );
    assert_eq!(perft::every_move().run_all().work, 197_281 + 97_862 + 43_238 + 9_467 + 62_379 + 89_890);
}

#[test]
fn every_peer_does_as_much_work_as_tabia() {
    use tabia_benches::{alpha_beta, fastest_peers, notation, peer_boards, peers};
    for (mut ours, peers) in [
        (perft::bulk(), peers::bulk_perft()),
        (perft::every_move(), peers::every_move_perft()),
        (alpha_beta::search::<tabia_board::Board>(), peer_boards::searches()),
        (notation::read_pgn(), peers::read_pgn()),
        (perft::bulk(), fastest_peers::bulk_perft()),
        (perft::every_move(), fastest_peers::every_move_perft()),
        (alpha_beta::search::<tabia_board::Board>(), fastest_peers::searches()),
        (notation::read_pgn(), fastest_peers::read_pgn()),
    ] {
        let work = ours.run_all().work;
        for mut peer in peers {
            assert_eq!(peer.run_all().work, work, "{peer:?}");
        }
    }
}
