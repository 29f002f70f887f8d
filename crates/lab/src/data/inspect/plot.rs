//! A survey as a picture of four charts.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::survey::{FULL_PHASE, Survey, predicted};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const DATA: RGBColor = RGBColor(31, 119, 180);
const CURVE: RGBColor = RGBColor(214, 96, 39);
/// The bars on each side of a score of zero.
const BARS: i32 = 25;

impl Survey {
    /// An SVG picture of the scores, the results that go with them, the phases and the squares of the mover's king.
    pub fn plot(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let page = SVGBackend::with_string(svg, (960, 760)).into_drawing_area();
        page.fill(&WHITE)?;
        let areas = page.split_evenly((2, 2));
        let (width, bins) = self.score_bins();
        let middles = || (-BARS..).map(|bar| f64::from(bar * width));
        let scores = middles().zip(bins.iter().map(|counts| counts.iter().sum()));
        self.draw_bars(
            &areas[0],
            ["Scores", "centipawns for the mover"],
            width.into(),
            &Vec::from_iter(scores),
        )?;
        self.draw_results(&areas[1], &Vec::from_iter(middles().zip(bins)))?;
        let phases = Vec::from_iter((0..=FULL_PHASE).map(|phase| (phase as f64, self.phases[phase])));
        self.draw_bars(&areas[2], ["Phases", "0 is kings and pawns, 24 all pieces"], 1.0, &phases)?;
        self.draw_kings(&areas[3])?;
        page.present()
    }

    /// Returns the width of a bar in centipawns, and each bar's counts. The bars span all but the rarest scores.
    fn score_bins(&self) -> (i32, Vec<[u64; 4]>) {
        let reach = [0.005, 0.995].map(|share| i32::from(self.score_quantile(share).unwrap_or(0)).abs());
        let width = (reach[0].max(reach[1]) / BARS / 5 + 1) * 5;
        let mut bins = vec![[0; 4]; 2 * BARS as usize + 1];
        for (score, counts) in self.scores() {
            let bar = (i32::from(score) + width / 2).div_euclid(width) + BARS;
            if let Some(bin) = usize::try_from(bar).ok().and_then(|bar| bins.get_mut(bar)) {
                bin.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            }
        }
        (width, bins)
    }

    fn percent(&self, count: u64) -> f64 {
        100.0 * count as f64 / self.positions().max(1) as f64
    }

    fn draw_bars(&self, area: &Area<'_>, [title, unit]: [&str; 2], width: f64, bars: &[(f64, u64)]) -> Drawn {
        let highest = bars.iter().map(|&(_, count)| self.percent(count)).fold(1.0, f64::max);
        let span = bars[0].0 - width / 2.0..bars[bars.len() - 1].0 + width / 2.0;
        let mut chart = frame(area, title).build_cartesian_2d(span, 0.0..highest * 1.05)?;
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .x_label_formatter(&whole)
            .x_desc(unit)
            .y_desc("% of positions")
            .draw()?;
        let bar = |&(middle, count): &(f64, u64)| {
            Rectangle::new(
                [(middle - 0.45 * width, 0.0), (middle + 0.45 * width, self.percent(count))],
                DATA.filled(),
            )
        };
        chart.draw_series(bars.iter().map(bar)).map(drop)
    }

    fn draw_results(&self, area: &Area<'_>, bins: &[(f64, [u64; 4])]) -> Drawn {
        let fit = self.fit();
        let title = fit.map_or("No position has both a score and a result".to_owned(), |fit| {
            format!("Results by score, and the curve of scale {:.0}", fit.scale)
        });
        let mut chart =
            frame(area, &title).build_cartesian_2d(bins[0].0..bins[bins.len() - 1].0, 0.0..1.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT).x_label_formatter(&whole);
        mesh.x_desc("centipawns for the mover").y_desc("mean points").draw()?;
        let Some(fit) = fit else { return Ok(()) };
        let curve = bins.iter().map(|&(score, _)| (score, predicted(score, fit.scale)));
        chart.draw_series(LineSeries::new(curve, CURVE.stroke_width(2)))?;
        let dot = |&(score, [losses, draws, wins, _]): &(f64, [u64; 4])| {
            let (points, games) = (wins as f64 + draws as f64 / 2.0, losses + draws + wins);
            (games > 0).then(|| Circle::new((score, points / games as f64), 3, DATA.filled()))
        };
        chart.draw_series(bins.iter().filter_map(dot)).map(drop)
    }

    fn draw_kings(&self, area: &Area<'_>) -> Drawn {
        let title = "The mover's king, in % of positions";
        let mut chart = frame(area, title).build_cartesian_2d(0.5..8.5, 0.5..8.5)?;
        let file = |&place: &f64| char::from(b'a' + (place.round() as u8).clamp(1, 8) - 1).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().x_labels(8).y_labels(8).x_label_formatter(&file).y_label_formatter(&whole);
        mesh.y_desc("rank, from the mover's side").draw()?;
        let most = self.king_squares.into_iter().max().unwrap_or(0).max(1) as f64;
        for (square, &count) in (0..).zip(&self.king_squares) {
            let (x, y) = (f64::from(square % 8 + 1), f64::from(square / 8 + 1));
            // The square root keeps the rare squares visible beside the common ones.
            let shade = (count as f64 / most).sqrt();
            let ink = if shade > 0.7 { &WHITE } else { &BLACK };
            let style = ("sans-serif", 13).into_font().color(ink).pos(Pos::new(HPos::Center, VPos::Center));
            chart.draw_series([Rectangle::new(
                [(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)],
                DATA.mix(shade).filled(),
            )])?;
            chart.draw_series([Text::new(format!("{:.1}", self.percent(count)), (x, y), style)])?;
        }
        Ok(())
    }
}

fn frame<'a, 'b, 'c>(area: &'a Area<'c>, title: &str) -> ChartBuilder<'a, 'b, SVGBackend<'c>> {
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, ("sans-serif", 18)).margin(16).x_label_area_size(40).y_label_area_size(52);
    builder
}

fn whole(value: &f64) -> String {
    format!("{value:.0}")
}
