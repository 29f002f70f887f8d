use tabia_tt::{Bound, Record, SizeError, Table};

const KEY: u64 = 0x463b_9618_1691_fc9c;

fn record(best_move: u16, depth: u8, bound: Bound) -> Record {
    Record { best_move, depth, bound, ..Record::default() }
}

fn stored(table: &Table, key: u64) -> Option<Record> {
    table.probe(key).map(Record::from)
}

fn fill(table: &Table, keys: u64) {
    (0..keys).for_each(|key| table.store(key, record(1, 1, Bound::Exact)));
}

#[test]
fn key_zero_misses_until_it_is_stored() {
    let table = Table::default();
    assert_eq!(stored(&table, 0), None);
    table.store(0, record(7, 1, Bound::Lower));
    assert_eq!(stored(&table, 0), Some(record(7, 1, Bound::Lower)));
}

#[test]
fn a_static_eval_alone_is_stored_even_when_it_is_zero() {
    let table = Table::default();
    for static_eval in [0, -25] {
        let record = Record { static_eval, ..Record::default() };
        table.store(KEY, record);
        assert_eq!(stored(&table, KEY), Some(record));
    }
}

#[test]
fn a_table_of_any_size_holds_keys_that_differ_only_in_low_or_high_bits() {
    for mebibytes in [1, 3, 7] {
        let table = Table::new(mebibytes).unwrap();
        assert_eq!(table.mebibytes(), mebibytes);
        let keys = || (1..1000).flat_map(|number: u64| [number, number << 54, !number]);
        for key in keys() {
            table.prefetch(key);
            table.store(key, record(key as u16, 1, Bound::Exact));
        }
        assert!(keys().all(|key| stored(&table, key) == Some(record(key as u16, 1, Bound::Exact))));
    }
}

#[test]
fn a_record_with_no_move_keeps_the_old_move() {
    let table = Table::default();
    table.store(KEY, record(7, 5, Bound::Lower));
    table.store(KEY, record(0, 6, Bound::Upper));
    assert_eq!(stored(&table, KEY), Some(record(7, 6, Bound::Upper)));
}

#[test]
fn a_much_deeper_entry_yields_only_to_an_exact_score_or_a_later_search() {
    let deep = record(7, 10, Bound::Lower);
    for (new, later, replaces) in [
        (record(8, 6, Bound::Lower), false, false),
        (record(8, 7, Bound::Lower), false, true),
        (record(8, 1, Bound::Exact), false, true),
        (record(8, 1, Bound::Lower), true, true),
    ] {
        let table = Table::new(1).unwrap();
        table.store(KEY, deep);
        if later {
            table.next_age();
        }
        table.store(KEY, new);
        assert_eq!(stored(&table, KEY), Some(if replaces { new } else { deep }));
    }
}

#[test]
fn the_age_wraps_at_32() {
    let table = Table::new(1).unwrap();
    for search in 0..300_u32 {
        table.store(KEY, record(1, 1, Bound::Exact));
        assert_eq!(u32::from(table.probe(KEY).unwrap().age()), search % 32);
        table.next_age();
    }
}

#[test]
fn hashfull_counts_only_the_current_search() {
    let table = Table::new(1).unwrap();
    assert_eq!(table.hashfull(), 0);
    fill(&table, 1 << 15);
    assert!((450..550).contains(&table.hashfull()));
    fill(&table, 1 << 18);
    assert_eq!(table.hashfull(), 1000);
    table.next_age();
    assert_eq!(table.hashfull(), 0);
}

#[test]
fn clearing_on_any_number_of_threads_forgets_everything() {
    let table = Table::new(5).unwrap();
    for threads in [0, 1, 2, usize::MAX] {
        fill(&table, 10_000);
        table.clear(threads);
        assert!((0..10_000).all(|key| table.probe(key).is_none()));
    }
}

#[test]
fn resizing_gives_an_empty_table_of_the_new_size() {
    let mut table = Table::default();
    table.store(KEY, record(7, 1, Bound::Exact));
    table.resize(2).unwrap();
    assert_eq!((table.mebibytes(), stored(&table, KEY)), (2, None));
}

#[test]
fn a_bad_size_is_an_error_that_leaves_the_table_intact() {
    let mut table = Table::default();
    table.store(KEY, record(7, 1, Bound::Exact));
    assert_eq!(table.resize(0), Err(SizeError::Zero));
    assert!(matches!(table.resize(usize::MAX), Err(SizeError::Overflow { mebibytes: usize::MAX, .. })));
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    assert!(matches!(table.resize(1 << 30), Err(SizeError::ExceedsMemory { .. })));
    assert_eq!((table.mebibytes(), stored(&table, KEY)), (16, Some(record(7, 1, Bound::Exact))));
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[test]
fn the_memory_that_a_refusal_names_is_the_limit() {
    let Err(SizeError::ExceedsMemory { memory, .. }) = Table::new(1 << 30) else { panic!("a pebibyte fits") };
    let info = std::fs::read_to_string("/proc/meminfo").unwrap();
    let kibibytes: usize = info.split_whitespace().nth(1).unwrap().parse().unwrap();
    // A container may have less than its machine.
    assert!((16..=kibibytes / 1024).contains(&memory), "{memory} MiB of {kibibytes} KiB");
    assert!(matches!(Table::new(memory), Err(SizeError::ExceedsMemory { .. })));
}
