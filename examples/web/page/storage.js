// What survives a reload. Each tab has its own copy, and a new tab starts from the latest of any.

// A change to the form of what is stored needs a new number, and a way to read the old.
const PREFIX = "tabia 1 ";
const STORES = ["sessionStorage", "localStorage"];

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

// Says whether the browser took it. It may forbid storage, or have too little.
export function keep(name, value) {
  const text = JSON.stringify(value);
  try {
    for (const store of STORES) window[store].setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}
