//! The words of a layout.

use tabia_nnue::Layout;

fn layout(text: &str) -> Layout {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn a_layout_as_people_type_it_is_the_clean_one() {
    let clean = "width=384 crelu king-buckets=0 0 1 2 3 3 4 4 5... mirrored output-buckets=8";
    let pasted =
        format!("KING_BUCKETS: [\r\n  0, 0, 1, 2,\r\n  3, 3, 4, 4,\r\n{}];", "  5, 5, 5, 5,\r\n".repeat(6));
    for typed in [
        "\u{feff} Mirrored, activation = CReLU; king-buckets 0 0 1 2 / 3 3 4 4 / 5 …  Output-Buckets=8\twidth:384\n",
        &format!("{pasted} mirrored crelu output_buckets=8 width=384 qa=255 l1w=i16:transposed"),
    ] {
        assert_eq!(layout(typed).to_string(), clean);
    }
    assert_eq!(layout(""), Layout::default());
}

#[test]
fn any_layout_is_read_back_from_its_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let words = [
        "width=40",
        "pairwise",
        "mirrored=a-d",
        "extra-inputs=my-own*77",
        "output-buckets=5",
        "layer-activation=relu",
        "qa=181",
        "qb=2",
        "scale=9",
        "l0w=f32:transposed",
        "l0b=i8*3",
        "l1w=i32:untransposed",
        "l1b=64",
        "layers=8 4 l3w=i16*64",
    ];
    for _ in 0..2000 {
        let mut text = Vec::from_iter(words.into_iter().filter(|_| random.bool())).join(" ");
        text += " king-buckets=";
        (0..random.usize(1..=64)).for_each(|_| text += ["0 ", "1 ", "63 "][random.usize(..3)]);
        let first = layout(&(text + "..."));
        assert_eq!(layout(&first.to_string()), first);
    }
}

#[test]
fn a_text_that_is_no_layout_is_refused_with_the_cause() {
    for (text, cause) in [
        ("buckets=8", "no word \"buckets\""),
        ("threats inputs=a*1", "at most"),
        ("inputs=a*1 mirrored", "extra-inputs keeps"),
        ("inputs=é*1", "takes a name"),
        ("inputs=a", "from 1 to 1048576"),
        ("width=0", "width takes whole numbers from 1 to 8192"),
        ("width=", "width takes whole numbers"),
        ("qa=255 64", "qa takes one number"),
        ("crelu screlu", "activation is given twice"),
        ("activation=gelu", "screlu, crelu or relu"),
        ("screlu pairwise", "pairwise goes with crelu"),
        ("pairwise width=15", "even"),
        ("king-buckets=0 0 1 1 mirrored", "and has 4"),
        (&format!("king-buckets={}", "0 ".repeat(32)), "32 with the word mirrored"),
        ("layers=16 32 1", "leave out the last 1"),
        ("layers=2 2 2 2 2", "at most 4"),
        ("l2w=f32", "no l2w"),
        ("layers=8 l2w=i8", "l2w needs its scale"),
        ("l1w=i8*64", "as qb"),
        ("l1w=f64", "l1w takes"),
        ("untransposed", "l1w=untransposed"),
        (&" ".repeat(4097), "4096"),
    ] {
        let message = text.parse::<Layout>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
