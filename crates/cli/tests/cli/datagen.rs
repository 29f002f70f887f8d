//! `datagen` with a UCI engine, a book and viriformat.

use crate::shell::Shell;

#[test]
fn a_uci_engine_makes_data_from_a_book_in_either_format_and_train_takes_both() {
    let shell = Shell::with("engine.sh scores.txt");
    shell.succeed("cut -d '|' -f 1 scores.txt > book.epd");
    let job = "tabia datagen --engine ./engine.sh,Hash=1 --book book.epd --depth 2";
    shell.succeed(&format!(
        "{job} games.vf -p 100; {job} games.vf -p 400 --threads 2; {job} games.bin -p 400"
    ));
    shell.succeed("tabia label games.vf -o unpacked.bin; cmp unpacked.bin games.bin");
    assert!(shell.read("games.vf").len() * 3 < shell.read("games.bin").len());
    let positions = format!("\n{} positions;", shell.read("games.bin").len() / 32);
    for data in ["games.vf", "games.bin"] {
        let run = shell.succeed(&format!("tabia train {data} -o net.bin --width 16 --epochs 1"));
        assert!(run.output.contains(&positions) && run.errors.is_empty(), "{run:?}");
    }
    assert!(shell.succeed("tabia shuffle games.vf -o mixed.vf").errors.contains("not viriformat"));

    shell.refuse("tabia shuffle games.vf -o games.vf", "whole games");
    shell.succeed("gzip -c games.vf > games.vf.gz");
    shell.refuse("tabia shuffle games.vf.gz -o games.vf.gz", "whole games");

    shell.refuse(&format!("{job} games.vf --format bulletformat"), "viriformat");
    shell.refuse(&format!("{job} other.bin --frozen"), "cannot be used with");
    shell.refuse("tabia datagen other.bin --engine ./missing", "cannot be started");
    shell.succeed("echo '# rebuilt' >> engine.sh");
    shell.refuse(&format!("{job} games.vf"), "player ./engine.sh");
}
