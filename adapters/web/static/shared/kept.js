// What this browser, or this tab alone, remembers. Where storage is off, the page works on and forgets when it closes.

/** @returns {[(name: string) => string, (name: string, value: string) => void]} */
function memory(storage) {
  const unstored = new Map();

  function read(name) {
    try {
      return unstored.get(name) ?? window[storage].getItem(`doomclock.${name}`) ?? "";
    } catch {
      return "";
    }
  }

  function write(name, value) {
    try {
      window[storage].setItem(`doomclock.${name}`, value);
      unstored.delete(name);
    } catch {
      unstored.set(name, value);
    }
  }

  return [read, write];
}

export const [kept, keep] = memory("localStorage");
export const [keptInTab, keepInTab] = memory("sessionStorage");
