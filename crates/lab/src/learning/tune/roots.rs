//! Finding roots and their leaves in records that are in game order.
//!
//! A record stores neither its game nor the side to move, but both can be inferred. The next positions of a game, or of
//! a search, differ from it by only a few pieces once they are flipped to the same orientation.

use tabia_board::{Board, Color, PieceKind};

/// A position, and the points that White's score there should predict.
pub(super) type Leaf = (Board, f32);

/// Divides positions into runs of at most `longest`. The first position of a run is its root, and the others are
/// flipped to the root's orientation.
pub(super) fn runs(positions: impl Iterator<Item = Leaf>, reach: usize, longest: usize) -> Vec<Vec<Leaf>> {
    let mut runs: Vec<Vec<Leaf>> = Vec::new();
    for (board, points) in positions {
        let ways = [(board, points), (board.mirrored(), 1.0 - points)];
        if let Some(run) = runs.last_mut().filter(|run| reach > 0 && run.len() < longest)
            && let [straight, turned] = ways.each_ref().map(|(board, _)| plies_between(&run[0].0, board))
            && straight.min(turned) <= reach
        {
            run.push(ways[usize::from(turned < straight)]);
        } else {
            // A record always has White to move. Tables that differ by colour would be fitted as the mover's and the
            // opponent's, so half the roots have their colours flipped.
            runs.push(vec![ways[board.key() as usize % 2]]);
        }
    }
    runs
}

/// Estimates the fewest plies from one board to another: one for each piece on a new square or, if that is more, one
/// for each piece that is gone.
fn plies_between(root: &Board, leaf: &Board) -> usize {
    let moves = |side| {
        let arrivals = |&kind: &PieceKind| (leaf.pieces(side, kind) & !root.pieces(side, kind)).len();
        // In an ending few pieces can move, so a king's walk is counted step by step.
        PieceKind::ALL[..5].iter().map(arrivals).sum::<usize>() + root.king(side).distance(leaf.king(side))
    };
    (moves(Color::White) + moves(Color::Black)).max(root.occupied().len().abs_diff(leaf.occupied().len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As records give them: with White to move, and the mover's points.
    fn game() -> (Vec<Board>, Vec<Leaf>) {
        let mut boards = vec![Board::start()];
        for text in "e4 c5 Nf3 d6 Bc4 Nf6 Nc3 e6 d3 Be7".split(' ') {
            let board = boards[boards.len() - 1];
            boards.push(board.play_unchecked(board.parse_san(text).unwrap()));
        }
        boards.remove(0);
        let record = |board: &Board| match board.side_to_move() {
            Color::White => (*board, 0.75),
            Color::Black => (board.mirrored(), 0.25),
        };
        let records = boards.iter().map(record).collect();
        (boards, records)
    }

    #[test]
    fn the_leaves_of_a_root_are_turned_its_way_until_one_is_out_of_reach() {
        let (boards, records) = game();
        let runs = runs(records.into_iter(), 3, 100);
        assert_eq!(Vec::from_iter(runs.iter().map(Vec::len)), [4, 4, 2]);
        for (run, boards) in runs.iter().zip(boards.chunks(4)) {
            let is_turned = run[0].0 != boards[0];
            let expected = |board: &Board| if is_turned { (board.mirrored(), 0.25) } else { (*board, 0.75) };
            assert_eq!(*run, Vec::from_iter(boards.iter().map(expected)));
        }
    }

    #[test]
    fn with_no_reach_each_record_is_its_own_root_and_no_run_is_too_long() {
        assert_eq!(runs(game().1.into_iter(), 0, 100).len(), 10);
        assert_eq!(runs(game().1.into_iter(), 50, 5).len(), 2);
    }
}
