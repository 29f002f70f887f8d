use std::sync::Barrier;
use std::thread;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabia_tt::{Bound, Entry, Record};

const BOUNDS: [Bound; 4] = [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact];

prop_compose! {
    fn records()(
        (best_move, score, static_eval, depth, was_pv) in any::<(u16, i16, i16, u8, bool)>(),
        bound in prop::sample::select(&BOUNDS),
    ) -> Record {
        Record { best_move, score, static_eval, depth, bound, was_pv }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn every_field_round_trips(key: u64, record in records(), age: u8) {
        let entry = Entry::new();
        entry.save(key, record, age);
        let hit = entry.probe(key).unwrap();
        prop_assert_eq!((Record::from(hit), hit.age()), (record, age % 32));
    }

    #[test]
    fn a_key_that_differs_in_one_bit_misses(key: u64, record in records(), bit in 0..64) {
        let entry = Entry::new();
        entry.save(key, record, 0);
        prop_assert_eq!(entry.probe(key ^ (1_u64 << bit)), None);
    }
}

#[test]
fn each_field_has_its_documented_bits() {
    let blank = Record::default();
    for (record, age, bits) in [
        (Record { best_move: 0xabcd, ..blank }, 0, 0xabcd_0000_0000_0000),
        (Record { score: -2, ..blank }, 0, 0x0000_fffe_0000_0000),
        (Record { static_eval: -3, ..blank }, 0, 0x0000_0000_fffd_0000),
        (Record { depth: 0xfe, ..blank }, 0, 0x0000_0000_0000_fe00),
        (Record { was_pv: true, ..blank }, 0, 0b1000_0000),
        (Record { bound: Bound::Upper, ..blank }, 0, 0b0010_0000),
        (Record { bound: Bound::Lower, ..blank }, 0, 0b0100_0000),
        (Record { bound: Bound::Exact, ..blank }, 0, 0b0110_0000),
        (blank, 31, 0b0001_1111),
        (blank, 32, 0),
    ] {
        let (entry, key) = (Entry::new(), 0x0123_4567_89ab_cdef);
        entry.save(key, record, age);
        assert_eq!((entry.data(), entry.signature()), (bits, key ^ bits), "{record:?}");
        assert_eq!(entry.probe(key).unwrap().bits(), bits);
    }
}

#[test]
fn an_empty_entry_does_not_match_key_zero() {
    assert_eq!(Entry::new().probe(0), None);
}

#[test]
fn many_threads_on_a_few_entries_never_see_a_mixed_one() {
    const THREADS: u64 = 8;
    let key_of = |number: u64| (number % 16 + 1).wrapping_mul(0x2545_f491_4f6c_dd1d);
    let record_of = |key: u64| Record {
        best_move: key as u16,
        score: (key >> 16) as i16,
        static_eval: (key >> 32) as i16,
        depth: (key >> 48) as u8,
        ..Record::default()
    };
    let entries = [Entry::new(), Entry::new(), Entry::new()];
    let start = Barrier::new(THREADS as usize);
    let hammer = |thread: u64| {
        start.wait();
        let mut hits = 0;
        for (round, entry) in (thread..500_000).zip(entries.iter().cycle()) {
            entry.save(key_of(round), record_of(key_of(round)), 0);
            for key in [key_of(round), key_of(round + thread)] {
                if let Some(hit) = entry.probe(key) {
                    assert_eq!(Record::from(hit), record_of(key));
                    hits += 1;
                }
            }
        }
        assert!(hits > 0);
    };
    thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || hammer(thread));
        }
    });
}
