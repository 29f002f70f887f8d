use tabia_formats::epd::{Record, Verdict};

#[test]
fn an_answer_is_judged_by_its_move_and_by_its_mate() {
    for (asked, played, mate, verdict) in [
        ("bm Ra7 Ra8", "Ra8", None, Verdict::Solved),
        ("bm Ra7", "Ra8", Some(9), Verdict::Missed),
        ("am Ra7", "Ra8", None, Verdict::Solved),
        ("am Ra7; dm 5", "Ra7", Some(5), Verdict::Missed),
        ("bm Ra7; dm 5", "Ra7", Some(6), Verdict::Solved),
        ("bm Ra7; dm 5", "Ra8", Some(5), Verdict::Solved),
        ("dm 5", "Ra8", None, Verdict::Missed),
        ("dm 5", "Ra8", Some(6), Verdict::LongerMate),
        ("dm 5", "Ra8", Some(-5), Verdict::WrongSideMate),
        ("bm #-5", "Ra8", Some(-4), Verdict::ShorterMate),
    ] {
        let record: Record = format!("4k3/8/8/8/8/8/8/R3K3 w - - {asked};").parse().unwrap();
        assert_eq!(record.judge(record.board().parse_san(played).ok(), mate), verdict, "{asked}, {played}");
    }
}
