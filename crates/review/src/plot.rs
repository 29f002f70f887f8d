//! Plotting the winning chances of reviewed games.

use std::iter;

use plotters::coord::Shift;
use plotters::prelude::*;
use tabia_board::Color as Side;

use crate::{Mark, Review, ReviewedMove, winning_chances};

const PANEL: (u32, u32) = (760, 280);
const MARKS: [(Mark, RGBColor, u32); 3] = [
    (Mark::Inaccuracy, RGBColor(86, 180, 233), 3),
    (Mark::Mistake, RGBColor(230, 159, 0), 4),
    (Mark::Blunder, RGBColor(200, 40, 40), 6),
];

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// An SVG chart for each review, under its title: White's winning chances after each move, with the marked moves.
pub fn plot(reviews: &[(String, Review)]) -> String {
    let mut svg = String::new();
    draw(reviews, &mut svg).expect("drawing into a string cannot fail");
    svg
}

fn draw(reviews: &[(String, Review)], svg: &mut String) -> Drawn {
    let panels = reviews.len().max(1);
    let area = SVGBackend::with_string(svg, (PANEL.0, PANEL.1 * panels as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    for (panel, (title, review)) in area.split_evenly((panels, 1)).iter().zip(reviews) {
        // XML cannot represent these characters.
        let title = title.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        draw_game(panel, &title, &review.moves)?;
    }
    area.present()
}

fn draw_game(area: &DrawingArea<SVGBackend<'_>, Shift>, title: &str, moves: &[ReviewedMove]) -> Drawn {
    let number = |mv: &ReviewedMove| {
        f64::from(mv.board.move_number()) + if mv.board.side_to_move() == Side::White { 0.0 } else { 0.5 }
    };
    let point = |mv: &ReviewedMove| (number(mv), winning_chances(mv.score));
    let start = moves.first().map_or((0.5, 50.0), |mv| (number(mv) - 0.5, winning_chances(mv.best_score)));
    let end = moves.last().map_or(1.0, number).max(start.0 + 0.5);
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 18))
        .margin(12)
        .x_label_area_size(36)
        .y_label_area_size(52)
        .build_cartesian_2d(start.0..end, 0.0..100.0)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .x_desc("move")
        .y_desc("White's winning chances")
        .x_label_formatter(&|number| number.to_string())
        .y_label_formatter(&|chances| format!("{chances:.0}%"))
        .draw()?;
    let curve = || iter::once(start).chain(moves.iter().map(point));
    let lead: Vec<_> = curve().chain([(end, 50.0), (start.0, 50.0)]).collect();
    chart.draw_series([Polygon::new(lead, BLACK.mix(0.12))])?;
    chart.draw_series(LineSeries::new(curve(), BLACK.stroke_width(2)))?;
    for (mark, color, radius) in MARKS {
        let marked = moves.iter().filter(|mv| mv.mark == Some(mark));
        chart
            .draw_series(marked.map(|mv| Circle::new(point(mv), radius, color.filled())))?
            .label(mark.to_string())
            .legend(move |(x, y)| Circle::new((x + 10, y), radius, color.filled()));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerLeft)
        .background_style(WHITE.mix(0.8))
        .draw()
}
