//! The ratios as a picture.

use std::io;
use std::path::Path;

use plotters::prelude::*;

use crate::comparison::Outcome;

const FASTER: RGBColor = RGBColor(58, 134, 90);
const SLOWER: RGBColor = RGBColor(214, 96, 39);

/// Draws a bar for each ratio, and a line at equal speed.
pub(crate) fn draw(outcomes: &[Outcome], path: &Path) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    // The axis runs upwards, and the table downwards.
    let bars: Vec<_> = outcomes.iter().rev().collect();
    let widest = bars.iter().map(|each| each.ratio()).fold(1.0, f64::max);
    let area = SVGBackend::new(path, (760, 72 + 24 * bars.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(330)
        .build_cartesian_2d(0.0..widest * 1.05, -0.5..bars.len().max(1) as f64 - 0.5)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .light_line_style(TRANSPARENT)
        .x_desc("Tabia's speed over that of the fastest other")
        .y_labels(bars.len() + 1)
        .y_label_formatter(&|&row| bars.get(row.round() as usize).map_or("", |bar| bar.measure).to_owned())
        .label_style(("sans-serif", 15))
        .draw()?;
    for (outcome, row) in bars.iter().zip((0..).map(f64::from)) {
        let color = if outcome.ratio() >= 1.0 { FASTER } else { SLOWER };
        let bar = Rectangle::new([(0.0, row - 0.3), (outcome.ratio(), row + 0.3)], color.filled());
        chart.draw_series([bar])?;
    }
    chart.draw_series([PathElement::new(
        [(1.0, -0.5), (1.0, bars.len() as f64 - 0.5)],
        BLACK.stroke_width(2),
    )])?;
    area.present()
}
