use fastrand::Rng;
use tabia_eval::Score;
use tabia_search::{Line, Report, TimeManager};

use crate::{replies, scripted};

const HEADS: &str = "go,go,go ponder,go infinite,position startpos moves,position fen,position,setoption name,\
                     setoption,stop,ponderhit,isready,ucinewgame,uci,spsa,d,debug";
const WORDS: &str = "wtime btime winc binc movestogo depth nodes mate movetime searchmoves infinite ponder name \
                     value MultiPV UCI_Chess960 OwnBook Move Overhead true moves fen startpos e2e4 e7e5 e1g1 \
                     a7a8q 0000 0 1 -1 7 1e308 NaN 18446744073709551616 w b KQkq - é İ \u{a0} \t \r \0 \
                     r3k2r/P7/8/8/8/8/8/R3K2R 7k/6Q1/6K1/8/8/8/8/8";

#[test]
fn random_commands_never_panic_and_each_go_and_isready_gets_one_answer() {
    let (heads, words): (Vec<_>, Vec<_>) = (HEADS.split(',').collect(), WORDS.split(' ').collect());
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let (mut input, mut searches, mut pings) = (Vec::new(), 0, 0);
        for _ in 0..100 {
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
        let mut server = scripted(|_, limits, _| {
            let report = Report::new(1, vec![Line::new(Score::DRAW, vec![limits.root_moves[0]])]);
            TimeManager::start(limits).should_deepen(&report);
            report
        });
        let output = replies(&mut server, input);
        let count = |start| output.lines().filter(|line| line.starts_with(start)).count();
        assert_eq!((count("bestmove"), count("readyok")), (searches, pings), "seed {seed}");
        assert!(!output.contains("panicked"), "seed {seed}");
    }
}
