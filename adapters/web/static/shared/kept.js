// What this browser remembers. Where storage is switched off, the page works on and forgets when it closes.

const meanwhile = new Map();

export function kept(name) {
  try {
    return meanwhile.get(name) ?? localStorage.getItem(`doomclock.${name}`) ?? "";
  } catch {
    return "";
  }
}

export function keep(name, value) {
  meanwhile.set(name, value);
  try {
    localStorage.setItem(`doomclock.${name}`, value);
  } catch {
    // `meanwhile` has it.
  }
}
