//! One quick game, and the positions that are taken from it.

use std::collections::HashSet;

use tabia_board::{Board, Game};

use crate::player::{Player, is_quiet};

/// A change of the score by so many centipawns shows that a move was a blunder.
const BLUNDER: i32 = 120;
/// A game may take back up to so many, which keeps it level for long enough to reach an ending.
const MOST_TAKE_BACKS: usize = 16;
/// A game is soon given up beyond this score, and with no capture or pawn move for so many plies.
const DECIDED: i32 = 500;
const SHUFFLING_PLIES: u16 = 24;

/// Plays from one of the `openings`, the start position or a double Fischer random one, after some random moves.
/// For each move, `take` gets the position and some of the search's `leaves`, so far as they are quiet and new.
pub(crate) fn play(
    player: &mut Player,
    openings: &[Board],
    depth: i32,
    leaves: usize,
    mut take: impl FnMut(&Board),
) {
    let Some(mut game) = opening(player, openings) else { return };
    let (mut scores, mut blunders, mut taken) = (Vec::<i32>::new(), Vec::new(), HashSet::new());
    let take_backs = player.random.usize(..=MOST_TAKE_BACKS);
    while game.board().halfmove_clock() < SHUFFLING_PLIES && !game.board().has_insufficient_material() {
        let board = *game.board();
        let repeats = |mv| game.reversible_boards().iter().any(|old| old.key() == board.likely_key_after(mv));
        let is_allowed = |mv| !blunders.contains(&(board.key(), mv)) && !repeats(mv);
        let Some((mv, score)) = player.choose(&board, depth, is_allowed) else { return };
        let drawn = (0..3 * leaves).filter_map(|_| player.random.choice(&player.leaves));
        let is_wanted = |position: &&Board| is_quiet(position) && taken.insert(position.key());
        [&board].into_iter().chain(drawn).filter(is_wanted).take(1 + leaves).for_each(&mut take);

        // A rise is the fault of the opponent's last move, and a fall that of the mover's own.
        let change = scores.last().map_or(0, |last| score + last);
        let plies = if change > 0 { 1 } else { 2 };
        if change.abs() > BLUNDER && blunders.len() < take_backs && scores.len() >= plies {
            scores.truncate(scores.len() - plies);
            let blunder = (0..plies).filter_map(|_| game.undo()).last();
            blunders.extend(blunder.map(|mv| (game.board().key(), mv)));
        } else if (score.abs() > DECIDED && player.random.u8(..8) == 0) || game.play(mv).is_err() {
            return;
        } else {
            scores.push(score);
        }
    }
}

fn opening(player: &mut Player, openings: &[Board]) -> Option<Game> {
    let random = &mut player.random;
    let (start, plies) = match random.u8(..8) {
        0 => (Board::double_chess960(random.u16(..960), random.u16(..960)).ok()?, random.u32(..3)),
        1..6 if !openings.is_empty() => (*random.choice(openings)?, random.u32(1..4)),
        _ => (Board::start(), random.u32(4..10)),
    };
    tabia_engine::play_random_moves(Game::new(start), plies, |moves| random.u32(..moves))
}
