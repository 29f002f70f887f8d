//! Weights files that an earlier release wrote whole.
//!
//! Such a file is a complete evaluation. Terms that have been added since would count again, with their built-in
//! weights, what it already counts; so for that file they are zero.

use tabia_eval::Stamp;

/// The first table of the standard oracle, and the groups that it has.
const FIRST: &str = "base.material.value";
const GROUPS: [&str; 7] = ["base.", "scaling.", "class.", "root.", "choice.", "specialist.", "narrowing."];

/// The `fingerprint` of the tables of each release that has fewer than today's.
const RELEASES: [u64; 1] = [0x4adc_840c_7e0a_8e04];

/// The beginnings of the names that a file with these tables leaves at zero where it does not give them.
pub(super) fn groups_given_whole(names: &[&str]) -> Vec<String> {
    // An oracle that wraps the standard one puts its own field's name first.
    let prefixes = names.iter().filter_map(|name| name.strip_suffix(FIRST)).take(8);
    let groups = prefixes.map(|prefix| (prefix.len(), GROUPS.map(|group| format!("{prefix}{group}"))));
    let whole = groups.filter(|(length, groups)| {
        let standard = names.iter().filter(|name| groups.iter().any(|group| name.starts_with(group)));
        RELEASES.contains(&fingerprint(standard.map(|name| &name[*length..])))
    });
    whole.flat_map(|(_, groups)| groups).collect()
}

/// The same for any order.
fn fingerprint<'a>(names: impl Iterator<Item = &'a str>) -> u64 {
    names.map(|name| Stamp::default().with_name(name).bits()).fold(0, u64::wrapping_add)
}
