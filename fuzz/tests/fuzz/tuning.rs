//! The files of SPSA: its parameters, and the values that it finds.

use tabia::lab::spsa::Parameter;
use tabia::search::TunableValues;

use crate::campaign::mutate;

#[test]
fn any_line_of_a_parameter_that_is_read_is_sound_and_is_written_back() {
    let sound = [
        "margin, int, 70, 20, 220, 10, 0.002",
        "Lmr Base, float, 0.75, 0.1, 2, 0.1, 2e-3",
        "held,5,0,9,0,0.0020",
    ];
    mutate("parameters", &sound.map(str::as_bytes), |bytes| {
        let Ok(parameter) = String::from_utf8_lossy(bytes).parse::<Parameter>() else { return false };
        assert!((parameter.min..=parameter.max).contains(&parameter.value) && parameter.c_end >= 0.0);
        assert_eq!(parameter.to_string().parse(), Ok(parameter));
        true
    });
}

#[test]
fn any_values_that_are_read_are_written_back() {
    let sound =
        ["tabia-tunables 1 # tuned\nrazoring_margin = 312\nLmr Base = -0.75\n", "margin, 70\nother, 2.5\n"];
    mutate("tunables", &sound.map(str::as_bytes), |bytes| {
        let Ok(values) = String::from_utf8_lossy(bytes).parse::<TunableValues>() else { return false };
        assert!(values.to_string().parse::<TunableValues>().unwrap().iter().eq(values.iter()));
        true
    });
}
