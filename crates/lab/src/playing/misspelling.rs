//! Suggesting what was meant by a name that an engine does not have.

/// The most names that a message lists.
const MOST_NAMES: usize = 5;

/// The end of a message about `unknown`: all the names if they are few, and otherwise those that are most like it.
pub(super) fn alternatives<'a>(unknown: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() <= MOST_NAMES {
        return format!("only [{}]", names.join(", "));
    }
    names.sort_unstable();
    names.dedup();
    let unknown = unknown.to_lowercase();
    let likeness = |name: &str| strsim::sorensen_dice(&unknown, &name.to_lowercase());
    let mut ranked = Vec::from_iter(names.into_iter().map(|name| (likeness(name), name)));
    ranked.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    let nearest = Vec::from_iter(ranked.into_iter().take(MOST_NAMES).map(|(_, name)| name));
    format!("and the nearest names are [{}]", nearest.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_many_names_the_most_alike_come_first_and_each_only_once() {
        let names =
            ["Threads", "Hash", "use_razoring", "use_null_move", "Ponder", "MultiPV", "use_null_move"];
        let message = alternatives("USE_NUL", names);
        assert!(message.starts_with("and the nearest names are [use_null_move, use_razoring, "), "{message}");
        assert_eq!(message.split(", ").count(), MOST_NAMES);
    }
}
