//! UCI commands.

use std::io::Cursor;

use tabia::Game;
use tabia::uci::{Engine, Limits, Line, Report, Reporter, Score, Server, TimeManager};

use crate::campaign::{for_each_seed, inputs};
use crate::player::Player;

/// In each run of a server.
const COMMANDS: u64 = 100;

const HEADS: &str = "go,go,go ponder,go infinite,position startpos moves,position fen,position,setoption name,\
                     setoption,stop,ponderhit,isready,ucinewgame,uci,spsa,d,debug";
const WORDS: &str = "wtime btime winc binc movestogo depth nodes mate movetime searchmoves infinite ponder name \
                     value MultiPV UCI_Chess960 OwnBook Move Overhead true moves fen startpos e2e4 e7e5 e1g1 \
                     a7a8q 0000 0 1 -1 7 1e308 NaN 18446744073709551616 w b KQkq - é İ \u{a0} \t \r \0 \
                     r3k2r/P7/8/8/8/8/8/R3K2R 7k/6Q1/6K1/8/8/8/8/8";

/// Answers at once, whatever the limits.
struct Hasty<'a>(&'a mut Player);

impl Engine for Hasty<'_> {
    fn search(&mut self, game: &Game, limits: &Limits, _: &mut Reporter<'_>) -> Report {
        self.0.play(game.board());
        let report = Report::new(1, vec![Line::new(Score::DRAW, vec![limits.moves(game.board())[0]])]);
        TimeManager::start(limits).should_deepen(&report);
        report
    }
}

#[test]
fn random_commands_never_panic_and_each_go_and_isready_gets_one_answer() {
    let (heads, words): (Vec<_>, Vec<_>) = (HEADS.split(',').collect(), WORDS.split(' ').collect());
    let mut player = Player::new();
    for_each_seed(inputs() / COMMANDS, |random| {
        let (mut input, mut searches, mut pings) = (Vec::new(), 0, 0);
        for _ in 0..COMMANDS {
            let head = *random.choice(&heads).unwrap();
            searches += usize::from(head.starts_with("go"));
            pings += usize::from(head == "isready");
            input.extend(head.bytes());
            for _ in 0..random.usize(..7) {
                input.push(b' ');
                input.extend(random.choice(&words).unwrap().bytes());
                input.extend((random.u8(..20) == 0).then(|| random.u8(b'\n' + 1..)));
            }
            input.push(b'\n');
        }
        let output = Server::new("Test", "Nobody", Hasty(&mut player)).run(Cursor::new(input), Vec::new());
        let output = String::from_utf8(output.unwrap()).unwrap();
        let count = |start| output.lines().filter(|line| line.starts_with(start)).count();
        assert_eq!((count("bestmove"), count("readyok")), (searches, pings));
        assert!(!output.contains("panicked"), "{output}");
    });
    println!("UCI: {} commands", inputs());
}
