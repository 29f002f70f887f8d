//! The ratios as a picture.

use std::io;
use std::path::Path;

use plotters::prelude::*;

use crate::comparison::Outcome;

const MET: RGBColor = RGBColor(58, 134, 90);
const SHORT: RGBColor = RGBColor(214, 96, 39);

/// Draws a bar for each ratio that has a target, and a mark at the target.
pub(crate) fn draw(outcomes: &[Outcome], path: &Path) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    // The axis runs upwards, and the table downwards.
    let bars: Vec<_> = outcomes.iter().rev().filter_map(|each| Some((each, each.target?))).collect();
    let widest = bars.iter().map(|(each, target)| each.ratio().max(*target)).fold(1.0, f64::max);
    let area = SVGBackend::new(path, (760, 72 + 24 * bars.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(220)
        .build_cartesian_2d(0.0..widest * 1.05, -0.5..bars.len().max(1) as f64 - 0.5)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .light_line_style(TRANSPARENT)
        .x_desc("Tabia's speed over the other's; the black mark is the target")
        .y_labels(bars.len() + 1)
        .y_label_formatter(&|&row| bars.get(row.round() as usize).map_or("", |bar| bar.0.measure).to_owned())
        .label_style(("sans-serif", 15))
        .draw()?;
    for (&(outcome, target), row) in bars.iter().zip((0..).map(f64::from)) {
        let color = if outcome.ratio() >= target { MET } else { SHORT };
        let bar = Rectangle::new([(0.0, row - 0.3), (outcome.ratio(), row + 0.3)], color.filled());
        chart.draw_series([bar])?;
        let mark = PathElement::new([(target, row - 0.45), (target, row + 0.45)], BLACK.stroke_width(2));
        chart.draw_series([mark])?;
    }
    area.present()
}
