//! Making tuned values the built-in ones, by rewriting their declarations.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use tabia_search::TunableValues;

use crate::job::At;
use crate::{JobError, Output};

/// Makes `values` the defaults in the source files that declare them with `tunables!`, each on a line of the form
/// `name = 70 in 20..=200;`. Only those numbers are rewritten. Returns how many changed.
///
/// # Errors
/// If a name is not declared exactly once, or its value is not a whole number in the declared range. No file is changed
/// in those cases. It also fails if a file cannot be read or written.
pub fn set_defaults(values: &TunableValues, sources: &[impl AsRef<Path>]) -> Result<usize, JobError> {
    let (sources, mut files) = (Vec::from_iter(sources.iter().map(AsRef::as_ref)), Vec::new());
    for (index, path) in sources.iter().enumerate() {
        let output = Output::reserve(path, &sources[..index])?;
        let text = fs::read_to_string(path).at(path)?;
        files.push((output, text.split_inclusive('\n').map(str::to_owned).collect::<Vec<_>>(), false));
    }
    let mut declarations = HashMap::<_, Vec<_>>::new();
    for (file, (_, lines, _)) in files.iter().enumerate() {
        for (line, text) in lines.iter().enumerate() {
            if let Some((name, declaration)) = Declaration::read(text) {
                declarations.entry(name.to_ascii_lowercase()).or_default().push((file, line, declaration));
            }
        }
    }
    let mut changed = 0;
    let rewrite = |name: &str, value: i32| {
        let Some(found) = declarations.get(&name.to_ascii_lowercase()) else {
            return Err(format!(
                "the source has no line `{name} = DEFAULT in MIN..=MAX;`. If it is not your own, tune with --only, or \
                 build the file in with EngineBuilder::tunable_values"
            ));
        };
        let [(file, line, Declaration { span, default, min, max })] = found.as_slice() else {
            return Err(format!("the source must have exactly one line `{name} = DEFAULT in MIN..=MAX;`"));
        };
        if !(min..=max).contains(&&value) {
            return Err(format!("{name} takes {min} to {max}, not {value}"));
        }
        if value != *default {
            let (_, lines, is_changed) = &mut files[*file];
            lines[*line].replace_range(span.clone(), &value.to_string());
            (*is_changed, changed) = (true, changed + 1);
        }
        Ok(())
    };
    values.apply(rewrite).map_err(|error| JobError::Settings(format!("the values do not fit: {error}")))?;
    for (output, lines, _) in files.iter().filter(|(.., is_changed)| *is_changed) {
        output.write(lines.concat())?;
    }
    Ok(changed)
}

struct Declaration {
    /// Where the default stands in its line.
    span: Range<usize>,
    default: i32,
    min: i32,
    max: i32,
}

impl Declaration {
    fn read(line: &str) -> Option<(&str, Self)> {
        let number = |text: &str| text.trim().replace('_', "").parse().ok();
        let (before, rest) = line.split("//").next()?.split_once('=')?;
        let (default, range) = rest.split_once(';')?.0.split_once("in")?;
        let (min, max) = range.split_once("..=")?;
        let start = before.len() + 1 + default.len() - default.trim_start().len();
        let span = start..start + default.trim().len();
        let name = before.split(|c: char| c.is_whitespace() || c == '{').rfind(|word| !word.is_empty())?;
        Some((name, Self { span, default: number(default)?, min: number(min)?, max: number(max)? }))
    }
}
