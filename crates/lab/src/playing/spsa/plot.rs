//! The parameters' paths as a picture.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Parameter, SpsaSummary};

const CHART_SIZE: (u32, u32) = (360, 220);
const MAX_COLUMNS: usize = 3;

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl SpsaSummary {
    /// An SVG picture with a chart of each parameter's path.
    pub fn plot(&self) -> String {
        let mut svg = String::new();
        draw_all(self, &mut svg).expect("drawing into a string cannot fail");
        svg
    }
}

/// A chart for each parameter, as their units have nothing in common.
fn draw_all(summary: &SpsaSummary, svg: &mut String) -> Drawn {
    let columns = summary.paths().len().clamp(1, MAX_COLUMNS);
    let rows = summary.paths().len().div_ceil(columns).max(1);
    let size = (CHART_SIZE.0 * columns as u32, CHART_SIZE.1 * rows as u32);
    let area = SVGBackend::with_string(svg, size).into_drawing_area();
    area.fill(&WHITE)?;
    for (cell, (parameter, path)) in area.split_evenly((rows, columns)).iter().zip(summary.paths()) {
        draw(cell, parameter, path)?;
    }
    area.present()
}

fn draw(area: &DrawingArea<SVGBackend<'_>, Shift>, parameter: &Parameter, path: &[f64]) -> Drawn {
    let [lowest, highest] = [f64::min, f64::max].map(|pick| path.iter().copied().fold(path[0], pick));
    // A path that moves less than its perturbation is only noise, and should look flat.
    let margin = parameter.c_end.max(highest.abs().max(lowest.abs()) * 1e-6).max(1e-9) / 2.0;
    let last = path.len() - 1;
    let mut chart = ChartBuilder::on(area)
        .caption(&parameter.name, ("sans-serif", 16))
        .margin(14)
        .x_label_area_size(32)
        .y_label_area_size(48)
        .build_cartesian_2d(0..last.max(1), lowest - margin..highest + margin)?;
    chart
        .configure_mesh()
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .x_labels(6)
        .y_labels(6)
        .x_desc("iteration")
        .draw()?;
    // More points than pixels would only make the file large.
    let shown = (0..last).step_by(last / CHART_SIZE.0 as usize + 1).chain([last]);
    let style = RGBColor(31, 119, 180).stroke_width(2);
    chart.draw_series(LineSeries::new(shown.map(|iteration| (iteration, path[iteration])), style))?;
    Ok(())
}
