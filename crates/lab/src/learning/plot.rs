//! The losses of a run as a picture.

use plotters::prelude::*;

use super::Epoch;

/// An SVG chart of the training and the held-out loss after each epoch.
pub(crate) fn plot(epochs: &[Epoch]) -> String {
    let mut svg = String::new();
    // The loss at the start would flatten the rest of the curve.
    let epochs = if epochs.len() > 2 && epochs[0].number == 0 { &epochs[1..] } else { epochs };
    draw(epochs, &mut svg).expect("drawing into a string cannot fail");
    svg
}

fn draw(epochs: &[Epoch], svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
    let losses = || {
        epochs
            .iter()
            .flat_map(|epoch| [epoch.training_loss, epoch.held_out_loss])
            .filter(|loss| loss.is_finite())
    };
    let (lowest, highest) =
        (losses().reduce(f64::min).unwrap_or(0.0), losses().reduce(f64::max).unwrap_or(1.0));
    let margin = (highest - lowest).max(1e-6) / 20.0;
    let area = SVGBackend::with_string(svg, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart =
        ChartBuilder::on(&area).margin(16).x_label_area_size(40).y_label_area_size(76).build_cartesian_2d(
            0..epochs.last().map_or(1, |epoch| epoch.number.max(1)),
            lowest - margin..highest + margin,
        )?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .x_desc("epoch")
        .y_desc("loss")
        .y_label_formatter(&|loss| format!("{loss:.5}"))
        .draw()?;
    for (label, color, is_held_out) in
        [("training", RGBColor(31, 119, 180), false), ("held out", RGBColor(214, 96, 39), true)]
    {
        let points = epochs
            .iter()
            .map(|epoch| (epoch.number, if is_held_out { epoch.held_out_loss } else { epoch.training_loss }));
        let style = color.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points, style))?
            .label(label)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .draw()?;
    area.present()
}
