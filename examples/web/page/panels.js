// The search's lines and the evaluation's terms. All text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

export function showLines(report) {
  const thousands = (count) => `${Math.round(count / 1000).toLocaleString("en")}k`;
  const line = ({ score, moves }) => element("li", element("b", score), " ", moves);
  const speed = report?.speed ? `, ${thousands(report.speed)} nodes a second` : "";
  byId("effort").textContent = report ? `depth ${report.depth}${speed}` : "";
  byId("lines").replaceChildren(...(report?.lines ?? []).map(line));
}

export function showExplanation({ explanation: { terms, total, reasons, plugins }, heat_maps }) {
  const signed = (value) => (value > 0 ? `+${value}` : value);
  const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));
  const rows = terms
    .filter(({ scores }) => scores.some((score) => score !== 0))
    .map(({ name, scores: [white, black] }) => row(name, white, black, signed(white - black)));
  byId("terms").replaceChildren(...rows, row("total", "", "", signed(total)));
  byId("oracle").replaceChildren(...[...reasons, `Plug-ins: ${plugins.join(", ")}`].map((text) => element("li", text)));
  byId("heat-maps").src = `data:image/svg+xml,${encodeURIComponent(heat_maps)}`;
}
