//! The counts as a picture.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Counts, Measure, NodeKind};

const CHART_SIZE: (u32, u32) = (320, 220);
const COLUMNS: usize = 3;
/// A share of fewer cases than this is mostly noise, and is not drawn.
const FEWEST_CASES: u64 = 100;

const KINDS: [(NodeKind, &str, RGBColor); 3] = [
    (NodeKind::Pv, "PV nodes", RGBColor(44, 140, 64)),
    (NodeKind::Cut, "cut nodes", RGBColor(31, 119, 180)),
    (NodeKind::All, "all nodes", RGBColor(214, 96, 39)),
];

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Counts {
    /// An SVG picture with a chart of each measure by depth. Points with fewer than 100 cases are left out.
    pub fn plot(&self) -> String {
        let mut svg = String::new();
        self.draw_all(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn points(&self) -> impl Iterator<Item = (Measure, NodeKind, (i32, f64))> {
        let sure = self.iter().filter(|(.., count)| count.cases >= FEWEST_CASES);
        sure.map(|(measure, kind, depth, count)| (measure, kind, (depth, count.percent())))
    }

    fn draw_all(&self, svg: &mut String) -> Drawn {
        let mut measures = Vec::from_iter(self.points().map(|point| point.0));
        measures.dedup();
        let rows = measures.len().div_ceil(COLUMNS).max(1);
        let size = (CHART_SIZE.0 * COLUMNS as u32, CHART_SIZE.1 * rows as u32);
        let page = SVGBackend::with_string(svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        for (index, (area, measure)) in page.split_evenly((rows, COLUMNS)).iter().zip(measures).enumerate() {
            self.draw(area, measure, index == 0)?;
        }
        page.present()
    }

    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, Shift>, measure: Measure, has_legend: bool) -> Drawn {
        let points = || self.points().filter(|point| point.0 == measure);
        let (deepest, highest) =
            points().fold((2, 0.1_f64), |most, (.., point)| (most.0.max(point.0), most.1.max(point.1)));
        let mut chart = ChartBuilder::on(area)
            .caption(measure.title(), ("sans-serif", 16))
            .margin(12)
            .x_label_area_size(32)
            .y_label_area_size(44)
            .build_cartesian_2d(1..deepest, 0.0..(1.05 * highest).min(100.0))?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_labels(8).y_labels(5).x_desc("depth").y_desc("%").draw()?;
        for (kind, label, color) in KINDS {
            let (line, style) =
                (points().filter(|point| point.1 == kind).map(|point| point.2), color.stroke_width(2));
            let series = chart.draw_series(LineSeries::new(line, style))?;
            series.label(label).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if has_legend {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::LowerRight)
                .background_style(WHITE)
                .draw()?;
        }
        Ok(())
    }
}
