use tabia_board::{Board, Color, PerSide, PieceKind, Square};
use tabia_eval_machine::{
    EvalMachine, Name, Oracle, Part, PawnFacts, StandardOracle, Tally, Terms, Weight, Weights, part,
};
use tabia_lab::data::{Record, Sample, SideResult, Writer};
use tabia_lab::tune::{TuneError, Tuner, Tuning};
use tabia_lab::{Monitor, Target};
use tabia_nnue::{Network, NetworkEvaluator};

part! {
    /// A stranger's plug-in, with a linear term and a curved one.
    #[derive(Clone, Debug, Default)]
    struct Raiders {
        advanced_pawn: Weight,
        intruder: Weight,
    }
}

impl Terms for Raiders {
    fn terms(&self, side: Color, board: &Board, _: &PawnFacts, tally: &mut impl Tally) {
        let abroad = tabia_board::Bitboard(!0 << 32).relative_to(side) & board.by_side(side);
        let pawns = board.by_kind(PieceKind::Pawn);
        tally.term("advanced pawns", self.advanced_pawn * (abroad & pawns).len());
        tally.curve(
            "intruders",
            |sum| sum.max(0.0) * sum / 256.0,
            &[self.intruder * (abroad & !pawns).len()],
        );
    }
}

part! {
    /// A stranger's oracle, which computes its piece-square entries from two parameters.
    #[derive(Clone, Debug, Default)]
    struct Hunter {
        knight: Weight,
        per_step_from_king: Weight,
    }
}

impl Oracle for Hunter {
    fn program(&self, root: &Board) -> EvalMachine {
        static STANDARD: std::sync::LazyLock<EvalMachine> = std::sync::LazyLock::new(EvalMachine::default);
        let mut machine = STANDARD.clone();
        let table = std::sync::Arc::make_mut(&mut machine.piece_on_square_table);
        for side in Color::ALL {
            for square in Square::ALL {
                let entry = self.knight - self.per_step_from_king * square.distance(root.king(!side));
                table[(tabia_board::Piece::new(side, PieceKind::Knight), square)] += entry;
            }
        }
        machine
    }
}

/// Positions of random games, each with the score that `teacher` gives it.
fn taught_by(teacher: &impl Oracle, games: usize) -> Vec<u8> {
    let (mut writer, mut random) = (Writer::new(Vec::new()), fastrand::Rng::with_seed(3));
    for _ in 0..games {
        let mut next =
            |board: &Board| random.choice(&board.legal_moves()[..]).map(|&mv| board.play_unchecked(mv));
        for board in std::iter::successors(Some(Board::start()), &mut next).take(200).step_by(5) {
            let score = teacher.program(&board).explain(&board).total * board.side_to_move().sign();
            writer.write(&Sample::new(board, Some(score as i16), None)).unwrap();
        }
    }
    writer.finish().unwrap()
}

fn by_scores_alone() -> Tuner {
    Tuner::new().target(Target::new().scale(600.0)).regularization(0.0).epochs(12).threads(1)
}

fn tune(tuner: &Tuner, oracle: &mut impl Oracle, data: &[u8]) -> Result<Tuning, TuneError> {
    tuner.run(oracle, data, &Monitor::new(), |_| {}).map(Option::unwrap)
}

/// Every weight of the two is the same, give or take one for the machine's rounding.
fn assert_close(found: &impl Oracle, expected: &impl Oracle) {
    let numbers = |text: String| -> Vec<i32> {
        text.split(['(', ',', ')']).filter_map(|word| word.trim().parse().ok()).collect()
    };
    let (found, expected) =
        (numbers(Weights::of(found).to_string()), numbers(Weights::of(expected).to_string()));
    let far: Vec<_> =
        found.iter().zip(&expected).filter(|&(found, expected)| (found - expected).abs() > 1).collect();
    assert!(far.is_empty() && !found.is_empty(), "{far:?}");
}

#[test]
fn a_plug_in_is_tuned_on_top_of_a_network_that_is_held_still() {
    let on_network = |raiders: Raiders| {
        EvalMachine::with_network(NetworkEvaluator::new(Network::embedded())).plus_posn(raiders)
    };
    let teacher = on_network(Raiders { advanced_pawn: Weight::new(12, 30), ..Raiders::default() });
    let mut pupil = on_network(Raiders::default());
    let tuner = by_scores_alone().epochs(30).only("Raiders.advanced_pawn").threads(2);
    tune(&tuner, &mut pupil, &taught_by(&teacher, 60)).unwrap();
    assert_close(&pupil, &teacher);
}

#[test]
fn known_weights_of_a_strangers_plug_in_are_recovered_through_its_curve() {
    let with =
        |advanced_pawn, intruder| StandardOracle::default().plus_posn(Raiders { advanced_pawn, intruder });
    let teacher = with(Weight::new(-20, 35), Weight::new(45, 25));
    let mut pupil = with(Weight::default(), Weight::new(10, 10));
    let tuning = tune(&by_scores_alone().only("raiders"), &mut pupil, &taught_by(&teacher, 60)).unwrap();
    assert_close(&pupil, &teacher);
    assert_eq!((tuning.parameters, tuning.epochs.len()), (2, 13));
    assert!(tuning.epochs[12].held_out_loss < tuning.epochs[0].held_out_loss / 100.0);
    #[cfg(feature = "plot")]
    assert!(tuning.plot().contains("held out"));
}

#[test]
fn a_plug_in_of_an_adjusted_oracle_is_tuned_and_its_weights_alone_can_be_embedded() {
    let with = |advanced_pawn| {
        let raiders = Raiders { advanced_pawn, ..Raiders::default() };
        StandardOracle::default().adjusted_with(raiders, |root, machine, raiders| {
            if root.by_kind(PieceKind::Queen).any() {
                machine.extra_posn.push(raiders);
            }
        })
    };
    let (teacher, mut pupil) = (with(Weight::new(-20, 35)), with(Weight::default()));
    let tuner = by_scores_alone().only("Raiders.advanced");
    let text = tune(&tuner, &mut pupil, &taught_by(&teacher, 60)).unwrap().weights.to_string();
    assert_eq!(text.lines().count(), 2, "{text}");
    assert_close(&with(Weight::default()).with_weights(&text).unwrap(), &teacher);
    let error = StandardOracle::default().with_weights(&text).unwrap_err().to_string();
    assert_eq!(error, "line 2: there is no table named Raiders.advanced_pawn");
}

#[test]
fn known_parameters_of_a_strangers_oracle_are_recovered_through_its_tables() {
    let teacher = Hunter { knight: Weight::new(40, -30), per_step_from_king: Weight::new(12, 5) };
    let mut pupil = Hunter::default();
    tune(&by_scores_alone().epochs(30), &mut pupil, &taught_by(&teacher, 60)).unwrap();
    assert_close(&pupil, &teacher);
}

part! {
    /// Each of a side's pawns draws its knights on: a sum of far more than four weights.
    #[derive(Clone, Debug, Default)]
    struct Escort {
        by_file: [Weight; 8],
    }
}

impl Oracle for Escort {
    fn program(&self, root: &Board) -> EvalMachine {
        let mut machine = EvalMachine::default();
        let table = std::sync::Arc::make_mut(&mut machine.piece_on_square_table);
        for (side, square) in Color::ALL.into_iter().flat_map(|side| Square::ALL.map(|square| (side, square)))
        {
            for pawn in root.pieces(side, PieceKind::Pawn) {
                table[(tabia_board::Piece::new(side, PieceKind::Knight), square)] +=
                    self.by_file[pawn.file().index()] * (4 - square.distance(pawn) as i32);
            }
        }
        machine
    }
}

fn escort() -> Escort {
    Escort { by_file: [9, -4, 6, 0, -7, 3, 12, -2].map(|value| Weight::new(value, value)) }
}

/// Short walks in game order, from roots that are far apart. All are scored by the machine of the walk's root.
fn walks_taught_by(teacher: &impl Oracle) -> Vec<u8> {
    let (mut writer, mut random) = (Writer::new(Vec::new()), fastrand::Rng::with_seed(4));
    let mut next =
        |board: &Board| random.choice(&board.legal_moves()[..]).map(|&mv| board.play_unchecked(mv));
    for plies in (40..120).cycle().take(800) {
        let walk = Vec::from_iter(std::iter::successors(Some(Board::start()), &mut next).skip(plies).take(5));
        let Some(machine) = walk.first().map(|root| teacher.program(root)) else { continue };
        for board in walk {
            let score = machine.explain(&board).total * board.side_to_move().sign();
            writer.write(&Sample::new(board, Some(score as i16), None)).unwrap();
        }
    }
    writer.finish().unwrap()
}

#[test]
fn long_sums_are_recovered_from_leaves_that_were_scored_by_their_roots_machine() {
    let data = walks_taught_by(&escort());
    let loss = |tuner: Tuner| tune(&tuner.epochs(0), &mut escort(), &data).unwrap().epochs[0].training_loss;
    assert!(loss(by_scores_alone().reach(7)) < loss(by_scores_alone()) / 10.0);
    let mut pupil = Escort::default();
    tune(&by_scores_alone().reach(7).epochs(30), &mut pupil, &data).unwrap();
    assert_close(&pupil, &escort());
}

#[test]
fn positions_that_go_through_a_temporary_file_give_the_same_result() {
    let data = taught_by(&escort(), 20);
    let [whole, part, none] = [u64::MAX, 10_000, 0].map(|bytes| {
        let mut pupil = Escort::default();
        let tuner = by_scores_alone().epochs(2).reach(12).memory_bytes(bytes);
        let tuning = tune(&tuner, &mut pupil, &data).unwrap();
        assert!(tuning.memory_bytes as u64 <= bytes && (tuning.disk_bytes == 0) == (bytes == u64::MAX));
        (Vec::from_iter(tuning.epochs.iter().map(|epoch| epoch.held_out_loss)), pupil.by_file)
    });
    assert!(whole == part && whole == none && whole.0[2] != whole.0[0], "{whole:?} {part:?} {none:?}");
}

#[test]
fn an_error_that_all_leaves_share_is_forgiven_by_the_share_that_is_set() {
    let mut writer = Writer::new(Vec::new());
    let board: Board = "r3k3/ppp5/8/8/8/8/5PPP/4K2R w - - 0 1".parse().unwrap();
    (0..20_000).for_each(|_| writer.write(&Sample::new(board, Some(300), None)).unwrap());
    let data = writer.finish().unwrap();
    let [none, half, all] = [0.0, 0.5, 1.0].map(|share| {
        let tuner = by_scores_alone().epochs(0).reach(1).shared_error(share);
        tune(&tuner, &mut Escort::default(), &data).unwrap().epochs[0].training_loss
    });
    assert!((half / none - 0.5).abs() < 1e-3 && all.abs() < none / 1e3, "{none} {half} {all}");
}

#[test]
fn a_long_sum_that_is_kept_from_another_root_is_refused_by_name() {
    #[derive(Default)]
    struct Keeper(Escort, std::sync::OnceLock<EvalMachine>);
    impl Part for Keeper {
        fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
            self.0.visit(name, visitor);
        }

        fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
            self.0.visit_mut(name, visitor);
        }
    }
    impl Oracle for Keeper {
        fn program(&self, _: &Board) -> EvalMachine {
            self.1.get_or_init(|| self.0.program(&Board::start())).clone()
        }
    }
    let refusal = tune(&by_scores_alone(), &mut Keeper::default(), &taught_by(&escort(), 5));
    assert!(matches!(refusal, Err(TuneError::Untraceable(name)) if name == "piece squares"));
}

#[test]
fn known_weights_of_the_base_and_of_a_class_are_recovered() {
    let mut teacher = StandardOracle::default();
    let changes = "tabia-weights 1\nbase.material.bishop_pair = (90, -10)\nclass.short_against_long.posn.tempo = (60, 40)";
    assert!(changes.parse::<Weights>().unwrap().apply(&mut teacher).unwrap().unknown.is_empty());
    let mut pupil = StandardOracle::default();
    let tuner = by_scores_alone()
        .epochs(10)
        .only("base.material.bishop_pair")
        .only("class.short_against_long.posn.tempo");
    tune(&tuner, &mut pupil, &taught_by(&teacher, 240)).unwrap();
    assert_close(&pupil, &teacher);
}

#[test]
fn data_that_is_empty_cut_short_or_all_damaged_is_refused_and_changes_nothing() {
    let mut oracle = Hunter::default();
    let sound = taught_by(&oracle, 5);
    assert!(matches!(
        tune(&Tuner::new(), &mut oracle, &[]),
        Err(TuneError::TooLittleData { records: 0, .. })
    ));
    assert!(matches!(tune(&Tuner::new(), &mut oracle, &sound[1..]), Err(TuneError::Read(_))));
    let rubbish = tune(&Tuner::new(), &mut oracle, &[0xff; 200 * Record::SIZE]);
    assert!(matches!(rubbish, Err(TuneError::TooLittleData { records: 200, usable: 0, .. })));
    assert!(rubbish.unwrap_err().to_string().contains("record 0 is damaged"));
    assert!(matches!(
        tune(&Tuner::new().only("bishop"), &mut oracle, &sound),
        Err(TuneError::NoSuchWeight(_))
    ));
    assert!(matches!(
        tune(&Tuner::new().target(Target::new().score_share(f32::NAN)), &mut oracle, &sound),
        Err(TuneError::Settings(_))
    ));
    assert_eq!((oracle.knight, oracle.per_step_from_king), Default::default());
}

#[test]
fn damaged_records_and_mate_scores_are_counted_and_left_out() {
    let (mut oracle, tuner) = (Hunter::default(), Tuner::new().epochs(1));
    let mut data = taught_by(&oracle, 5);
    let clean = tune(&tuner, &mut oracle, &data).unwrap();
    let mut writer = Writer::new(Vec::new());
    writer.write(&Sample::new(Board::start(), Some(31_000), Some(SideResult::Win))).unwrap();
    writer.write(&Sample::new(Board::start(), None, None)).unwrap();
    data.extend(writer.finish().unwrap());
    data.extend([0xff; 2 * Record::SIZE]);
    let dirty = tune(&tuner, &mut oracle, &data).unwrap();
    assert_eq!((dirty.positions, dirty.recognized), (clean.positions, clean.recognized));
    assert_eq!((dirty.skipped.bad, dirty.skipped.mate_scores), (3, clean.skipped.mate_scores + 1));
}

#[test]
fn a_weight_for_each_colour_does_not_learn_whose_turn_it_is() {
    part! {
        #[derive(Clone, Debug, Default)]
        struct Bias {
            by_colour: PerSide<Weight>,
        }
    }
    impl Terms for Bias {
        fn terms(&self, side: Color, _: &Board, _: &PawnFacts, tally: &mut impl Tally) {
            tally.term("bias", self.by_colour[side]);
        }
    }
    // The teacher favours the mover, who in a record is always White.
    let mut teacher = StandardOracle::default();
    "tabia-weights 1\nbase.posn.tempo = (90, 90)".parse::<Weights>().unwrap().apply(&mut teacher).unwrap();
    let mut pupil = StandardOracle::default().plus_posn(Bias::default());
    tune(&by_scores_alone().only("bias"), &mut pupil, &taught_by(&teacher, 60)).unwrap();
    let score = |board: &Board| pupil.program(board).explain(board).total;
    let for_white = (score(&Board::start()) + score(&Board::start().mirrored())) / 2;
    assert!(for_white.abs() < 15, "{for_white}");
}

#[test]
fn a_stopped_run_keeps_what_it_has_learnt() {
    let data = taught_by(&Hunter { knight: Weight::new(80, 80), ..Hunter::default() }, 10);
    let (mut pupil, monitor) = (Hunter::default(), Monitor::new());
    let stop_after_one = |epoch: &tabia_lab::Epoch| {
        if epoch.number == 1 {
            monitor.stop()
        }
    };
    let tuning =
        by_scores_alone().epochs(1000).run(&mut pupil, &data[..], &monitor, stop_after_one).unwrap().unwrap();
    assert_eq!(tuning.epochs.len(), 2);
    assert!(pupil.knight.value().middlegame() > 0);
}
