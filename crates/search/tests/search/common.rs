use tabia_board::{Board, Game};
use tabia_eval::Score;
use tabia_search::{Limits, Report, Searcher};

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub(crate) const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
pub(crate) const ROOK_ENDING: &str = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1";
pub(crate) const MATE_IN_TWO: &str = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1";

/// Far more than any test needs. It turns a limit that does not work into a failure and not a hang.
pub(crate) const TOO_MANY_NODES: u64 = 20_000_000;

pub(crate) fn board(fen: &str) -> Board {
    fen.parse().unwrap()
}

/// The game of these moves, in SAN.
pub(crate) fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(board(fen));
    for text in moves.split_whitespace() {
        game.play(game.board().parse_san(text).unwrap()).unwrap();
    }
    game
}

/// A new standard searcher's result, with each report on the way checked.
pub(crate) fn search(game: impl Into<Game>, limits: &Limits) -> Report {
    let (game, mut last_lines) = (game.into(), Vec::new());
    let report = Searcher::default().search_with_progress(&game, limits, |report| {
        assert_sound(game.board(), report);
        last_lines.clone_from(&report.lines);
    });
    assert_eq!(report.lines, last_lines);
    report
}

/// The lines are legal, best first and all different, and each exact mate is played out to its end.
pub(crate) fn assert_sound(root: &Board, report: &Report) {
    assert!(!report.lines.is_empty(), "{root}");
    assert!(report.lines.is_sorted_by(|better, worse| better.score >= worse.score), "{root}: {report:?}");
    for (index, line) in report.lines.iter().enumerate() {
        assert_eq!(line.moves.is_empty(), root.count_moves() == 0, "{root}: {line:?}");
        assert!(
            report.lines[..index].iter().all(|other| other.moves[0] != line.moves[0]),
            "{root}: {report:?}"
        );
        let end = line.moves.iter().try_fold(*root, |board, &mv| board.play(mv));
        let end = end.unwrap_or_else(|error| panic!("{root}: {line:?}: {error}"));
        if let Some(plies) = line.score.mate_plies().filter(|_| line.bound == tabia_search::ScoreBound::Exact)
        {
            assert!(line.moves.len() == plies && end.is_checkmate(), "{root}: {line:?}");
        }
    }
}

pub(crate) fn material(board: &Board) -> Score {
    let values = board.placement().map(|(piece, _)| piece.kind().exchange_value() * piece.color().sign());
    Score::new(values.sum::<i32>() * board.side_to_move().sign())
}

/// Material with noise, so that few positions tie and a wrong leaf shows in the root's score.
pub(crate) fn noisy_material(board: &Board) -> Score {
    material(board) + (board.key() % 201) as i32 - 100
}

/// Positions from seeded random games, each with a legal move.
pub(crate) fn random_positions(root: &str, count: usize, most_plies: u32) -> Vec<Board> {
    let mut random = fastrand::Rng::with_seed(1);
    let play = || {
        (0..random.u32(..=most_plies)).try_fold(board(root), |board, _| {
            let moves = board.legal_moves();
            let child = board.play_unchecked(moves[random.u32(..) as usize % moves.len()]);
            (child.count_moves() > 0).then_some(child)
        })
    };
    std::iter::repeat_with(play).flatten().take(count).collect()
}
