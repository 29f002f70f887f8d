//! The commands, flags and UCI options of each release are all still there.

use std::fs;

use crate::shell::{FIXTURES, Shell, VERSIONS};
use crate::tabia;

fn assert_none_is_gone(list: &str, now: &str, is_kept: fn(&str, &str) -> bool) {
    for release in ["77813e5"].into_iter().chain(VERSIONS) {
        let released = fs::read_to_string(format!("{FIXTURES}/{release}/{list}")).unwrap();
        let gone: Vec<_> = released.lines().filter(|old| !now.lines().any(|new| is_kept(old, new))).collect();
        assert!(!released.is_empty() && gone.is_empty(), "in {release}, and now gone or narrower: {gone:#?}");
    }
}

#[test]
fn no_released_command_or_flag_is_gone() {
    let now = Shell::with("flags.txt").succeed("sh \"$FIXTURES/flags.sh\"").output;
    assert_none_is_gone("flags.txt", &now, |old, new| old == new);
}

/// Whether an option has the same name, type and default, and takes every value that it took.
fn takes_as_much(old: &str, new: &str) -> bool {
    let head = |line: &str| line.split(" min ").next()?.split(" var ").next().map(str::to_owned);
    let bound = |line: &str, name| line.split(name).nth(1)?.split(' ').next()?.parse::<i64>().ok();
    head(old) == head(new)
        && bound(new, " min ") <= bound(old, " min ")
        && bound(new, " max ") >= bound(old, " max ")
        && old.split(" var ").skip(1).all(|choice| new.split(" var ").any(|offered| offered == choice))
}

#[test]
fn no_released_option_is_gone_or_takes_less() {
    assert_none_is_gone("options.txt", &tabia(&[], "uci").output, takes_as_much);
}
