//! viriformat, against its maker's crate, and when it is damaged.

use std::fs;
use std::io::Read;

use fastrand::Rng;
use tabia_board::{Board, CastlingNotation, Color, Move, MoveKind, PieceKind};
use tabia_eval::Score;
use tabia_lab::Monitor;
use tabia_lab::data::viriformat::{self, Game, GameError};
use tabia_lab::data::{Label, ReadError, Reader, Record, Sample, Shuffle, SideResult};

use ::viriformat::chess::board::{Board as TheirBoard, DrawType, GameOutcome, WinType};
use ::viriformat::dataformat::{Filter, Game as TheirGame, WDL};

use crate::data::bytes_of;
use crate::support::read_samples;

/// Random play that is fond of the rare kinds of move, from somewhere in a game of chess or of Chess960.
fn random_games(count: usize) -> Vec<Game> {
    let mut random = Rng::with_seed(3);
    let mut game = |_| {
        let chess960 = Board::double_chess960(random.u16(..960), random.u16(..960)).unwrap();
        let mut game = Game::new(if random.bool() { chess960 } else { Board::start() });
        let opening = random.usize(..30);
        for ply in 0..random.usize(40..200) {
            if ply == opening {
                game = Game::new(*game.end());
            }
            let moves = game.end().legal_moves();
            let rare = random.choice(Vec::from_iter(moves.iter().filter(|mv| mv.kind() != MoveKind::Normal)));
            let Some(mv) = rare.copied().or_else(|| random.choice(moves)) else { break };
            game.push(mv, Some(Score::new(random.i32(-900..900)))).unwrap();
        }
        game.set_winner([None, Some(Color::White), Some(Color::Black)][random.usize(..3)]);
        game
    };
    (0..count).map(&mut game).collect()
}

fn file_of(games: &[Game]) -> Vec<u8> {
    games.iter().flat_map(Game::to_bytes).collect()
}

fn records_of(games: &[Game]) -> Vec<u8> {
    bytes_of(&Vec::from_iter(games.iter().flat_map(Game::samples)))
}

/// The same game, made by the maker's crate from text.
fn theirs(game: &Game) -> TheirGame {
    let mut board = TheirBoard::new();
    board.set_from_fen(&game.start().shredder_fen().to_string(), true).unwrap();
    let mut theirs = TheirGame::new(&board);
    for (sample, mv) in game.moves() {
        let text = mv.uci(CastlingNotation::Chess960);
        let mv = board.legal_moves().into_iter().find(|mv| mv.display(true).to_string() == *text).unwrap();
        theirs.add_move(mv, sample.score.unwrap() * sample.board.side_to_move().sign() as i16);
        board.make_move_simple(mv);
    }
    theirs.set_outcome(match game.winner() {
        Some(Color::White) => GameOutcome::WhiteWin(WinType::Adjudication),
        Some(Color::Black) => GameOutcome::BlackWin(WinType::Adjudication),
        None => GameOutcome::Draw(DrawType::Adjudication),
    });
    theirs
}

#[test]
fn the_random_games_hold_every_kind_of_move() {
    let kinds: Vec<_> = random_games(60).iter().flat_map(Game::moves).map(|(_, mv)| mv.kind()).collect();
    let promotions = [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen];
    for kind in
        promotions.map(MoveKind::Promotion).into_iter().chain([MoveKind::Castling, MoveKind::EnPassant])
    {
        assert!(kinds.contains(&kind), "{kind:?}");
    }
}

#[test]
fn what_the_makers_crate_writes_is_read_and_has_our_bytes() {
    let (games, mut file) = (random_games(60), Vec::new());
    games.iter().for_each(|game| theirs(game).serialise_into(&mut file).unwrap());
    assert_eq!(Vec::from_iter(viriformat::Reader::new(&file[..]).map(Result::unwrap)), games);
    assert_eq!(file, file_of(&games));
}

#[test]
fn the_makers_crate_finds_the_same_positions_scores_and_results_in_what_we_write() {
    let games = random_games(60);
    let (file, mut records) = (file_of(&games), Vec::new());
    let quiet = Filter { filter_tactical: true, filter_check: true, ..Filter::UNRESTRICTED };
    let mut rest = &file[..];
    while !rest.is_empty() {
        let keep = |record| {
            records.extend_from_slice(bulletformat::BulletFormat::as_bytes_slice(&[record]));
            Ok(())
        };
        TheirGame::deserialise_from(&mut rest, Vec::new())
            .unwrap()
            .splat_to_bulletformat(keep, &quiet)
            .unwrap();
    }
    assert_eq!(records.len(), records_of(&games).len());
    assert!(records == records_of(&games));
}

#[test]
fn a_start_keeps_its_en_passant_square_and_counters_up_to_their_limits() {
    let position = "r3k2r/8/8/8/3pP3/8/8/R3K2R b Kq e3";
    for (written, read) in [("7 300", "7 300"), ("300 70000", "100 65535")] {
        let bytes = Game::new(format!("{position} {written}").parse().unwrap()).to_bytes();
        let game = viriformat::Reader::new(&bytes[..]).next().unwrap().unwrap();
        assert_eq!(game.start().to_string(), format!("{position} {read}"));
        let theirs = TheirGame::deserialise_from(&mut &bytes[..], Vec::new()).unwrap();
        assert_eq!(
            (theirs.initial_position().ep_sq().unwrap().to_string(), theirs.outcome()),
            ("e3".into(), WDL::Draw)
        );
    }
}

#[test]
fn a_mate_score_or_none_teaches_nothing() {
    let mut game = Game::new(Board::start());
    for (text, score) in [("e4", None), ("e5", Some(Score::mated_in(4))), ("Nf3", Some(Score::new(12)))] {
        game.push(game.end().parse_san(text).unwrap(), score).unwrap();
    }
    assert_eq!(Vec::from_iter(game.moves().map(|(sample, _)| sample.score.unwrap())), [32767, -32767, 12]);
    assert_eq!(game.samples().count(), 1);
}

#[test]
fn a_file_cut_at_any_byte_gives_the_games_before_the_cut_and_its_place() {
    let games = random_games(3);
    let (file, whole) = (file_of(&games), file_of(&games[..2]).len());
    for length in whole + 1..file.len() {
        let mut read: Vec<_> = viriformat::Reader::new(&file[..length]).collect();
        let Some(Err(ReadError::Game { index: 2, offset, cause: GameError::Truncated, .. })) = read.pop()
        else {
            panic!("{length}");
        };
        assert!((whole.max(length - 31)..=length).contains(&(offset as usize)));
        assert_eq!(Vec::from_iter(read.into_iter().map(Result::unwrap)), games[..2]);
    }
}

#[test]
fn a_changed_byte_costs_at_most_its_own_game() {
    let (games, mut random, mut refused) = (random_games(3), Rng::with_seed(4), 0);
    let second = file_of(&games[..1]).len()..file_of(&games[..2]).len();
    for _ in 0..500 {
        let mut file = file_of(&games);
        file[random.usize(second.clone())] = random.u8(..);
        let read: Vec<_> = viriformat::Reader::new(&file[..]).collect();
        assert_eq!(
            [read.first(), read.last()].map(|game| game.unwrap().as_ref().unwrap()),
            [&games[0], &games[2]]
        );
        if let Err(ReadError::Game { index, offset, .. }) = read[1] {
            assert!(index == 1 && second.contains(&(offset as usize)));
            refused += 1;
        }
    }
    assert!(refused > 150, "{refused}");
}

#[test]
fn a_game_past_the_limit_is_refused() {
    let mut game = Game::new(Board::start());
    let mut shuffle = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle();
    let mut read_with = |plies| {
        shuffle
            .by_ref()
            .take(plies)
            .for_each(|text| game.push(game.end().parse_san(text).unwrap(), None).unwrap());
        viriformat::Reader::new(&game.to_bytes()[..]).next().unwrap()
    };
    assert!(read_with(viriformat::MAX_PLIES).is_ok());
    assert!(matches!(read_with(1), Err(ReadError::Game { cause: GameError::TooLong, .. })));
}

/// A pipe that deals out a byte at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

#[test]
fn the_reader_of_records_knows_games_by_their_content_even_if_the_first_is_damaged() {
    let games = random_games(20);
    let mut file = file_of(&games);
    file[30] = 9;
    let mut reader = Reader::new(Trickle(&file));
    let batch = reader.batch(usize::MAX).unwrap().unwrap();
    let mut read = batch.samples();
    assert!(
        read.next().unwrap().unwrap_err().to_string().starts_with("game 0 is damaged at byte 0: 9 is not")
    );
    assert!(bytes_of(&Vec::from_iter(read.map(Result::unwrap))) == records_of(&games[1..]));
}

#[test]
fn bytes_that_could_begin_either_format_are_read_as_what_follows_shows() {
    // With the kings in these corners a header is a record too.
    let corners: Board = "k7/8/8/8/8/8/1P6/K7 w - - 0 1".parse().unwrap();
    let mut game = Game::new(corners);
    let mv: Move = corners.parse_san("b3").unwrap();
    game.push(mv, Some(Score::new(5))).unwrap();
    let bytes = game.to_bytes();
    assert!(Record::from_bytes(*bytes.first_chunk().unwrap()).decode().is_ok());
    assert!(Reader::new(&bytes[..]).map(Result::unwrap).eq(game.samples()));

    // A score of 64 says "no en passant", and the empty half of a board "no more moves".
    let high = Sample::new("k7/8/1P6/K7/8/8/8/8 w - -".parse().unwrap(), Some(64), Some(SideResult::Win));
    for count in 1..5 {
        let samples = vec![high; count];
        assert_eq!(Vec::from_iter(Reader::new(&bytes_of(&samples)[..]).map(Result::unwrap)), samples);
    }
}

#[test]
fn jobs_take_games_as_they_take_their_records() {
    let (folder, games) = (tempfile::tempdir().unwrap(), random_games(40));
    let path = |name: &str| folder.path().join(name);
    fs::write(path("games"), file_of(&games)).unwrap();
    fs::write(path("records"), records_of(&games)).unwrap();
    let outputs = ["games", "records"].map(|input| {
        let [labelled, shuffled] = ["labelled", "shuffled"].map(|name| path(&format!("{input}-{name}")));
        Label::import().run(path(input), &labelled, &Monitor::new()).unwrap();
        Shuffle::new().run(&[path(input)], &shuffled, &Monitor::new()).unwrap();
        (read_samples(&labelled), read_samples(&shuffled))
    });
    assert!(outputs[0].0.len() > 2000 && outputs[0] == outputs[1]);
}

#[test]
fn label_saves_the_games_before_a_cut() {
    let (folder, games) = (tempfile::tempdir().unwrap(), random_games(4));
    let [input, output] = ["input", "output"].map(|name| folder.path().join(name));
    let file = file_of(&games);
    fs::write(&input, &file[..file.len() - 9]).unwrap();
    let summary = Label::import().run(&input, &output, &Monitor::new()).unwrap();
    assert!(fs::read(output).unwrap() == records_of(&games[..3]));
    let place = format!("game 3 is damaged at byte {}: it is cut short", file.len() - 12);
    assert_eq!(summary.skipped.first_bad, Some(place));
}

#[test]
fn a_game_with_mate_scores_gives_the_same_samples_through_pgn() {
    let mut game = Game::new(Board::start());
    for score in [Some(Score::new(31)), Some(Score::mated_in(4)), Some(Score::mate_in(3)), None] {
        game.push(game.end().legal_moves()[0], score).unwrap();
    }
    game.set_winner(Some(Color::White));
    let mut text = Vec::new();
    game.to_pgn().write_to(&mut text).unwrap();
    let samples = crate::label::import(str::from_utf8(&text).unwrap()).unwrap().1;
    assert_eq!((samples.len(), bytes_of(&samples)), (1, records_of(&[game])));
}
