// The search's lines and the evaluation's terms.

import { byId, element } from "./dom.js";
import { explain, heat_maps } from "./tabia.js";

export function showLines(report) {
  const thousands = (count) => `${Math.round(count / 1000).toLocaleString("en")}k`;
  const line = ({ score, moves }) => element("li", { title: moves }, element("b", {}, score), " ", moves);
  const speed = report?.speed ? `, ${thousands(report.speed)} nodes/s` : "";
  byId("effort").textContent = report ? `depth ${report.depth}${speed}` : "";
  byId("lines").replaceChildren(...(report?.lines ?? []).map(line));
  byId("searcher").hidden = !report?.lacksNetwork;
}

export function showExplanation(fen) {
  const { terms, total, reasons, plugins } = JSON.parse(explain(fen));
  const signed = (value) => (value > 0 ? `+${value}` : value);
  const row = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  const rows = terms
    .filter(({ scores }) => scores.some((score) => score !== 0))
    .map(({ name, scores: [white, black] }) => row(name, white, black, signed(white - black)));
  byId("terms").replaceChildren(...rows, row("total", "", "", signed(total)));
  const choices = [...reasons, `Plug-ins: ${plugins.join(", ")}`];
  byId("oracle").replaceChildren(...choices.map((text) => element("li", {}, text)));
  if (byId("maps").open) byId("heat-maps").src = `data:image/svg+xml,${encodeURIComponent(heat_maps(fen))}`;
}
