// Making elements. All text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function svgElement(name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  return made;
}

export const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let noticeTimer;

// Shows a message to the visitor. An error stays until it is dismissed.
export function notify(message, { isError = false } = {}) {
  byId("message").textContent = message;
  byId("notice").classList.toggle("error", isError);
  byId("notice").classList.toggle("shown", message !== "");
  clearTimeout(noticeTimer);
  if (message && !isError) noticeTimer = setTimeout(notify, 4000, "");
}
