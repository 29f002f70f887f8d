//! Recognising a complete group of tables from an earlier release.
//!
//! Such a group was tuned as a whole. Terms that have been added to it since would, with their built-in weights, count
//! again what the file already counts. So they are set to zero when the file is applied.

use tabia_eval::Stamp;

/// The first table of the standard oracle, and the groups that it has.
const FIRST: &str = "base.material.value";
const GROUPS: [&str; 7] = ["base.", "scaling.", "class.", "root.", "choice.", "specialist.", "narrowing."];

/// Groups that had fewer tables in a release than they have now, with the `fingerprint` of those tables' names.
const RELEASED: [(&[&str], u64); 5] = [
    // Version 0.1.0 always wrote all its tables.
    (&GROUPS, 0x4adc_840c_7e0a_8e04),
    // Version 0.1.1.
    (&["base."], 0xb0e0_8f64_e159_caa9),
    (&["scaling."], 0xf094_93c7_54a4_3a0c),
    (&["class."], 0xa8a4_d7a4_8e3b_3451),
    (&["root."], 0x3a0e_0ba8_055b_ebe2),
];

/// The prefixes of the groups that `names` gives in full for an earlier release. Tables in those groups that the file
/// lacks are set to zero.
pub(super) fn groups_given_whole(names: &[&str]) -> Vec<String> {
    // An oracle that wraps the standard one puts its own field's name first.
    let prefixes = names.iter().filter_map(|name| name.strip_suffix(FIRST)).take(8).chain([""]);
    let mut whole = Vec::new();
    for prefix in prefixes {
        let standard = Vec::from_iter(names.iter().filter_map(|name| name.strip_prefix(prefix)));
        for (groups, expected) in RELEASED {
            let given = standard.iter().filter(|name| groups.iter().any(|group| name.starts_with(group)));
            if fingerprint(given.copied()) == expected {
                whole.extend(groups.iter().map(|group| format!("{prefix}{group}")));
            }
        }
    }
    whole
}

/// A hash of the names that does not depend on their order.
fn fingerprint<'a>(names: impl Iterator<Item = &'a str>) -> u64 {
    names.map(|name| Stamp::default().with_name(name).bits()).fold(0, u64::wrapping_add)
}
