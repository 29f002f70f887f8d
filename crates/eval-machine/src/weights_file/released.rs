//! Recognising a complete weights file from an earlier release.
//!
//! Such a file is a complete evaluation. Terms that have been added since would, with their built-in weights, count
//! again what the file already counts. So they are set to zero when the file is applied.

use tabia_eval::Stamp;

/// The first table of the standard oracle, and the groups that it has.
const FIRST: &str = "base.material.value";
const GROUPS: [&str; 7] = ["base.", "scaling.", "class.", "root.", "choice.", "specialist.", "narrowing."];

/// The `fingerprint` of the table names of each release that had fewer tables than this one.
const RELEASES: [u64; 1] = [0x4adc_840c_7e0a_8e04];

/// The prefixes of the groups that `names` gives in full for an earlier release. Tables in those groups that the file
/// lacks are set to zero.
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

/// A hash of the names that does not depend on their order.
fn fingerprint<'a>(names: impl Iterator<Item = &'a str>) -> u64 {
    names.map(|name| Stamp::default().with_name(name).bits()).fold(0, u64::wrapping_add)
}
